import json
import subprocess

import pytest

from perseus_core import process_is_alive
from tests.plugins.assistants.refresh.support import eventually

RULES = "# Rules\n\nNever push to main.\n\n"


def call(project, host="claude-code", cwd=None, **payload):
    done = project.cli("hook", host, stdin=json.dumps({"cwd": str(project.root)} | payload), cwd=cwd)
    assert done.returncode == 0, done.stderr
    return done


def context(project, host="claude-code", **payload):
    if not (stdout := call(project, host, **payload).stdout):
        return ""
    reply = json.loads(stdout)
    return list(reply.get("hookSpecificOutput", reply).values())[-1]


SHAPE_A = {"hookSpecificOutput": {"hookEventName": "SessionStart", "additionalContext": "Café.\n"}}
SHAPES = {
    "claude-code": SHAPE_A,
    "codex": SHAPE_A,
    "gemini-cli": SHAPE_A,
    "cursor": {"additional_context": "Café.\n"},
    "copilot": {"additionalContext": "Café.\n"},
    "hermes": {"context": "Café.\n"},
}


@pytest.mark.parametrize("host", SHAPES)
def test_it_answers_in_the_hosts_shape_for_the_folder_that_the_host_names(project, host):
    project.write_source("Café.\n")
    (project.root / "src").mkdir()
    done = project.cli("hook", host, stdin=json.dumps({"cwd": str(project.root / "src")}), cwd=project.home)
    assert json.loads(done.stdout) == SHAPES[host]


@pytest.mark.parametrize("host", ["claude-code", "codex", "hermes"])
def test_a_render_of_12000_characters_comes_under_the_cap(project, host):
    project.write("log.txt", "é line of a long log\n" * 580)
    project.write_source(f"@read log.txt\n\n{RULES}")
    assert len(project.render().text) > 12_000
    text = context(project, host)
    assert 8_000 < len(text.encode() if host == "codex" else text) < 10_000
    assert "`@read log.txt` left out" in text
    assert "`perseus render .perseus/context.md` prints it all" in text
    assert "Never push to main." in text


def test_too_much_prose_is_cut_too(project):
    project.write_source("".join(f"Rule {number} is a rule.\n" for number in range(700)))
    text = context(project)
    assert (len(text) < 10_000, text.startswith("Rule 0"), "prints it all" in text) == (True, True, True)


def test_it_does_nothing_outside_a_project(project):
    (project.root / ".perseus").rmdir()
    project.commit()
    project.write(project.perseus_home / "context.md", "@perseus\nNot a project's.\n")
    for folder in (project.root, project.home):
        done = project.cli("hook", "hermes", stdin=json.dumps({"cwd": str(folder)}))
        assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_it_writes_nothing_in_the_project(project):
    project.write(".perseus/pack.yaml", "version: 1\nrenders: [{source: .perseus/context.md, output: CLAUDE.md}]\n")
    project.write_source("@git\n\n@tree . @cache ttl=60\n")
    project.commit("A commit")
    before = {path: path.stat().st_mtime_ns for path in project.root.rglob("*")}
    assert "A commit" in context(project, session_id="../../project/x")
    assert {path: path.stat().st_mtime_ns for path in project.root.rglob("*")} == before


def test_a_clones_commands_need_an_approval_even_with_the_variable(project):
    project.env["PERSEUS_ALLOW_DANGEROUS"] = "1"
    project.configure({"render": {"allow_query_shell": True}})
    project.write_source('@query "touch ../ran; echo done"\n')
    assert "perseus trust allow" in call(project).stderr
    assert not (project.home / "ran").exists()
    project.cli("trust", "allow", "--yes")
    assert "done" in context(project)


@pytest.mark.parametrize("stdin", ["", "not json", "[1]", '{"cwd": 7, "extra": 3, "workspace_roots": "x"}'])
def test_bad_input_means_the_current_folder(project, stdin):
    project.write_source("Café.\n")
    assert json.loads(project.cli("hook", "codex", stdin=stdin).stdout) == SHAPE_A


@pytest.mark.parametrize("arguments", [[], ["nobody"], ["rovodev"], ["--what"]])
def test_bad_usage_never_exits_2(project, arguments):
    project.write_source("Hello.\n")
    done = project.cli("hook", *arguments)
    assert (done.returncode, done.stdout, "error" in done.stderr) == (0, "", True)


def test_a_broken_config_is_one_line_for_the_assistant(project):
    project.write_source("Hello.\n")
    project.write(".perseus/config.yaml", "render: [unclosed\n")
    done = call(project)
    assert "could not render" in json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]
    assert "config.yaml" in done.stderr


def test_a_caller_that_keeps_stdin_open_gets_its_answer(project):
    project.write_source("Café.\n")
    pipe = subprocess.PIPE
    argv = project.command("hook", "codex")
    with subprocess.Popen(argv, 0, stdin=pipe, stdout=pipe, cwd=project.home, env=project.env) as hook:
        hook.stdin.write(json.dumps({"cwd": str(project.root)}).encode())
        assert (hook.wait(60), json.loads(hook.stdout.read())) == (0, SHAPE_A)


def test_a_slow_command_is_stopped_and_what_follows_still_arrives(project):
    project.open_gates()
    project.configure({"hook": {"timeout_s": 1}})
    project.write("rules.md", RULES)
    project.write_source('@query "echo $$ > ../pid; exec sleep 600"\n\n@include rules.md\n')
    text = context(project)
    assert "ran out" in text
    assert "Never push to main." in text
    eventually(lambda: not process_is_alive(int((project.home / "pid").read_text())))


def test_a_plugin_that_prints_and_hangs_spoils_nothing(project):
    project.configure({"hook": {"timeout_s": 0.1}})
    code = "import os, time\ndef on_render_start(payload):\n    os.write(1, b'noise')\n    time.sleep(600)\n"
    project.write(project.perseus_home / "hooks/slow.py", code)
    project.write_source("Hello.\n")
    assert "ran out of time" in context(project, session_id="a")
    later = call(project, session_id="a", hook_event_name="PostToolUse")
    assert (later.stdout, later.stderr) == ("", "")


def test_only_what_the_loaded_file_lacks_is_sent(project):
    project.write("version.txt", "1.0")
    project.write("tree/a.py", "")
    project.write_source(f"{RULES}## Files\n\n@tree tree\n\n## State\n\nThe version:\n\n@read version.txt\n\nBye.\n")
    project.cli("render", "-f", "claude-md")
    assert context(project) == ""
    assert "Never push to main." in context(project, "codex")
    project.write("version.txt", "2.0")
    lead, body = context(project).split("\n\n", 1)
    assert "differs from CLAUDE.md" in lead
    assert body == "# Rules\n\n## State\n\nThe version:\n\n```text\n2.0\n```\n"


@pytest.mark.parametrize(
    ("host", "files", "is_sent"),
    [
        ("claude-code", {"AGENTS.md": RULES}, False),
        ("claude-code", {"AGENTS.md": RULES, "CLAUDE.md": "Hides it.\n"}, True),
        ("claude-code", {"AGENTS.md": RULES, "CLAUDE.md": "See @AGENTS.md\n"}, False),
        ("claude-code", {".claude/rules/a.md": f"---\npaths: [src]\n---\n{RULES}"}, True),
        ("codex", {"AGENTS.md": "filler\n" * 5000 + RULES}, True),
        ("hermes", {".hermes.md": RULES}, False),
        ("hermes", {".hermes.md": f"{RULES}Dropped over a\u200djoiner.\n"}, True),
    ],
)
def test_a_file_counts_only_if_the_host_really_loads_it(project, host, files, is_sent):
    project.write_source(RULES)
    for name, text in files.items():
        project.write(name, text)
    assert ("Never push" in context(project, host)) == is_sent


def test_a_resumed_session_hears_only_what_changed(project):
    project.write("version.txt", "1.0")
    project.write_source(f"{RULES}Version @{{read version.txt}}.\n")
    assert "Never push" in context(project, session_id="a", source="startup")
    assert context(project, session_id="a", source="resume") == ""
    project.write("version.txt", "2.0")
    assert context(project, session_id="a", source="resume").endswith("right.\n\n# Rules\n\nVersion 2.0.\n")
    assert "Never push" in context(project, session_id="a", source="compact")
    assert "Never push" in context(project, session_id="b", source="resume")


@pytest.mark.parametrize(("guest", "payload"), [("cursor", {"cursor_version": "2"}), ("copilot", {"sessionId": "s"})])
def test_a_host_that_runs_claudes_hooks_gets_the_context_once(project, guest, payload):
    project.write_source("Café.\n")
    assert json.loads(call(project, "claude-code", **payload).stdout) == SHAPES[guest]
    project.cli("install", "--target", guest)
    payload = dict.fromkeys(payload, "3")  # the very same event, soon after, would count as answered
    assert call(project, "claude-code", **payload).stdout == ""
    assert json.loads(call(project, guest, **payload).stdout) == SHAPES[guest]


def test_each_host_gets_the_source_that_the_pack_gives_it(project):
    project.write_source("For all.\n")
    project.write(".perseus/codex.md", "@perseus\nFor Codex.\n")
    renders = "[{source: .perseus/context.md, output: CLAUDE.md}, {source: .perseus/codex.md, output: AGENTS.md}]"
    project.write(".perseus/pack.yaml", f"version: 1\nrenders: {renders}\n")
    sent = [context(project, host) for host in ("claude-code", "codex", "gemini-cli")]
    assert sent == ["For all.\n", "For Codex.\n", "For all.\n"]


def test_a_broken_pack_does_not_stop_it_and_it_imports_nothing_heavy(project):
    project.write_source("Hello.\n")
    project.write(".perseus/pack.yaml", "version: 1\nrenders: [{source: .perseus/context.md, output: ../out.md}]\n")
    context(project)  # fills the index of entry points
    project.env["PYTHONPROFILEIMPORTTIME"] = "1"
    done = call(project, session_id="a")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Hello." in done.stdout
    assert "perseus_plugin_hosts.table" in imported
    assert not imported & {"asyncio", "click", "logging", "subprocess", "tomlkit", "watchfiles"}


def test_the_source_comes_from_a_pack_that_was_moved(project):
    project.configure_user({"pack": {"manifest": "ai/pack.yaml"}})
    project.write("ai/pack.yaml", "version: 1\nrenders:\n- {source: ai/brief.md, output: AGENTS.md}\n")
    project.write("ai/brief.md", "@perseus\nFrom the moved pack.\n")
    project.write_source("From the usual source.\n")
    said = project.cli("hook", "claude-code", stdin="{}").stdout
    assert "From the moved pack." in said
    assert "usual" not in said
