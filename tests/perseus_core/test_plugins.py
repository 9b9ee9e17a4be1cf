import hashlib
import json
import subprocess
import sys

import pytest

from perseus_core import EVENTS, Directive, Engine, Param, hookimpl

OURS = """
from perseus_core import Directive, hookimpl
def resolve(call, ctx):
    {body}
@hookimpl
def perseus_directives():
    return [Directive({name!r}, resolve, effects={effects!r})]
"""
PUBLISHED = """
from perseus.registry import DirectiveSpec
def greet(args, cfg, workspace):
    return f"{args}|{cfg['render']['default_tier']}|{cfg['mine']['x']}|{workspace.name}"
REGISTER = {
    "@greet": DirectiveSpec("@greet", greet, [], "inline", "acw"),
    "@shell": DirectiveSpec("@shell", lambda args: "ran", [], "inline", "a", executes_shell=True),
}
"""


def drop_in(project, name, code):
    return project.write(project.perseus_home / name, code)


def ours(project, body, name="mine", effects=("read",)):
    return drop_in(project, f"plugins/{name}.py", OURS.format(body=body, name=name, effects=effects))


def test_a_published_plugin_works_unchanged_and_is_gated(project):
    drop_in(project, "plugins/greet.py", PUBLISHED)
    project.configure({"mine": {"x": 7}})
    lines = project.render('@greet "a b" k=v @tier:1\n@shell\n').text.splitlines()
    assert lines[0] == '"a b" k=v|3|7|project'
    assert "was not run" in lines[1]


def test_published_validators_formats_and_hooks(project):
    drop_in(project, "validators/even.py", "def validate(value, schema_def):\n    return value % 2 == 0, 'odd'\n")
    drop_in(
        project, "formats/loud.py", "def render(md, meta):\n    return md.upper() + meta['directives'][0]['name']\n"
    )
    drop_in(
        project, "hooks/log.py", "def on_render_complete(p):\n    open('seen', 'w').write(str(p['directive_count']))\n"
    )
    project.write("n.json", '{"a": 2, "b": 3}')
    project.write_source('@read n.json path=a schema="plugin:even"\n@read n.json path=b schema="plugin:even"\n')
    assert project.cli("render", "-f", "loud").stdout.endswith("ODD\n```\nread")
    assert (project.root / "seen").read_text() == "2"


def test_a_manifest_binds_where_there_is_one(project):
    file = ours(project, "return 'loaded'")
    drop_in(
        project, "plugins/MANIFEST.toml", f'[plugins.mine]\nhash = "{hashlib.sha256(file.read_bytes()).hexdigest()}"\n'
    )
    assert project.render("@mine").text == "loaded\n"
    ours(project, "return 'changed'")
    document = project.render("@mine")
    assert document.text == "@mine"
    assert "hash differs" in document.diagnostics[0].message


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("raise KeyError('boom')", "KeyError"),
        ("return None", "returned NoneType"),
        ("raise SystemExit(3)", "SystemExit"),
        ("import time; time.sleep(400)", "plugins.timeout_s"),
        ("while True: pass", "plugins.timeout_s"),
        ("return ctx.read_text('../outside')", "outside the workspace"),
        ("return ctx.run('touch ran').stdout", "may not run commands"),
    ],
)
def test_a_broken_plugin_is_a_warning_in_its_place(project, body, said):
    project.configure_user({"plugins": {"timeout_s": 2}})
    ours(project, body)
    project.write_source("before\n@mine\nafter\n")
    done = project.cli("render")
    before, warning, after = done.stdout.splitlines()
    assert (done.returncode, before, warning[:3], after) == (0, "before", "> ⚠", "after")
    assert said in done.stderr


def test_what_a_plugin_prints_stays_off_stdout(project):
    ours(project, "import os; print('noise'); os.system('echo more noise'); return 'value'")
    drop_in(project, "plugins/loud.py", "print('noise on import')")
    project.write_source("@mine\n")
    assert project.cli("render").stdout == "value\n"


def test_a_plugins_commands_are_gated_and_can_be_approved(project):
    ours(project, "return ctx.run('echo ran').stdout.strip()", effects=("shell",))
    assert "was not run" in project.render("@mine").text
    project.cli("trust", "allow", "--yes")
    assert project.render("@mine").text == "ran\n"


def test_built_ins_win_a_clash_and_the_listing_shows_losers_and_errors(project):
    ours(project, "return 'impostor'", name="env")
    drop_in(project, "plugins/bad.py", "def broken(:")
    assert project.render("@env NOPE fallback=real").text == "real\n"
    listing = json.loads(project.cli("plugins", "--json").stdout)
    assert listing["clashes"] == [
        {"kind": "directives", "name": "env", "winner": "perseus-directive-env", "loser": "plugins/env.py"}
    ]
    assert ["SyntaxError" in error for error in listing["errors"]] == [True]


def test_a_drop_in_can_add_a_command(project):
    code = "import click\nfrom perseus_core import hookimpl\n@hookimpl\ndef perseus_commands():\n"
    drop_in(project, "plugins/c.py", code + "    return [click.Command('wave', callback=lambda: print('hi'))]\n")
    assert project.cli("wave").stdout == "hi\n"
    assert "wave" in project.cli("--help").stdout


def test_all_six_events_fire_although_another_listener_fails(project):
    seen = []

    class Broken:
        @hookimpl
        def on_render_start(self):
            raise RuntimeError

        @hookimpl
        def perseus_directives(self):
            return [Directive("crash", lambda call, ctx: 1 / 0)]

    def listener(event):
        return hookimpl(lambda self, payload: seen.append((event, sorted(payload))))

    project.register(Broken())
    project.register(type("Listener", (), {event: listener(event) for event in EVENTS})())
    project.render("@env HOME @cache\n@env HOME @cache\n@crash\n")
    assert dict(seen) == {
        "on_render_start": ["source_path", "timestamp", "workspace"],
        "on_cache_miss": ["cache_key", "directive_name"],
        "on_cache_hit": ["age_s", "cache_key", "directive_name"],
        "on_directive_resolved": ["args", "cache_hit", "duration_ms", "name", "result_truncated"],
        "on_directive_error": ["args", "error", "name", "traceback_truncated"],
        "on_render_complete": [
            "cache_hits", "cache_misses", "directive_count", "duration_ms", "output_path", "source_path", "workspace"
        ],
    }  # fmt: skip


def test_an_engine_is_refreshed_only_when_something_changed(project):
    engine = project.engine()
    engine.render(text="@perseus\n@mine\n")
    assert engine.refreshed() is engine
    ours(project, "return 'new'")
    assert engine.refreshed().invoke("mine").output == "new"


def test_a_refreshed_engine_still_leaves_the_workspaces_config_unread(project):
    project.configure({"render": {"parallel_queries": True}})
    engine = Engine(project.root, environ=project.engine().environ, workspace_config=False)
    project.configure_user({"render": {"parallel_queries": False}})
    fresh = engine.refreshed()
    assert fresh is not engine and fresh.config.workspace.data == {}


def test_a_small_render_imports_only_what_it_uses(project):
    project.write("app.json", '{"port": 1}')
    project.write_source("@date\n@env HOME\n@read app.json path=port\n")
    project.cli("render")
    probe = "import atexit, sys, perseus_core.__main__ as cli; atexit.register(lambda: print(*sys.modules)); cli.main()"
    done = subprocess.run(
        [sys.executable, "-c", probe, "render"], cwd=project.root, env=project.env, capture_output=True, text=True
    )
    loaded = set(done.stdout.splitlines()[-1].split())
    directives = {name.partition(".")[0] for name in loaded if name.startswith("perseus_directive_")}
    assert directives == {"perseus_directive_date", "perseus_directive_env", "perseus_directive_read"}
    heavy = {"mcp", "tiktoken", "asyncio", "http.client", "urllib.request", "httpx", "httpx2", "requests", "yaml"}
    heavy |= {"platformdirs", "importlib_metadata", "sqlite3", "subprocess", "logging", "rich", "click"}
    assert loaded & heavy == set()


def test_a_scaffolded_pack_passes_its_own_test(project):
    assert project.cli("plugins", "new", "line-count").returncode == 0
    argv = [sys.executable, "-m", "pytest", "-q", "--basetemp", project.home / "tmp"]
    done = subprocess.run(argv, cwd=project.root / "line-count", env=project.env, capture_output=True, text=True)
    assert "1 passed" in done.stdout
    assert project.cli("plugins", "new", "read").returncode == 2


def test_shell_completion(project):
    project.env |= {"_PERSEUS_COMPLETE": "bash_complete", "COMP_WORDS": "perseus ren", "COMP_CWORD": "1"}
    assert project.cli().stdout == "plain,render\n"


def test_a_declared_path_is_confined_even_if_the_plugin_opens_it_itself(project):
    class Careless:
        @hookimpl
        def perseus_directives(self):
            params = (Param("path", positional=True, role="path"),)
            return [Directive("cat", lambda call, ctx: (ctx.workspace / call["path"]).read_text(), params=params)]

    project.register(Careless())
    project.write("../outside", "private text")
    assert "outside the workspace" in project.render("@cat ../outside").text


def test_the_help_is_short_and_says_how_to_list_the_rest(project):
    short, whole = (project.cli(flag).stdout for flag in ("--help", "--help-all"))
    assert len(short.splitlines()) <= 35
    assert "--help-all" in short
    assert ("  doctor " in short, "  ledger " in short, "  ledger " in whole) == (True, False, True)


def test_a_newer_built_in_yields_to_a_plugin_and_to_an_alias(project):
    ours(project, "return 'the plugin'", name="commands")
    code = "import click\nfrom perseus_core import hookimpl\n@hookimpl\ndef perseus_commands():\n"
    drop_in(project, "plugins/c.py", code + "    return [click.Command('rules', callback=lambda: print('mine'))]\n")
    project.configure({"directives": {"aliases": {"@toolchain": "@env NOPE fallback=alias"}}})
    assert project.render("@commands\n@toolchain\n").text == "the plugin\nalias\n"
    assert project.cli("rules").stdout == "mine\n"
