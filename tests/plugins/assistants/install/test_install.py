import json
import os
import subprocess
import tomllib

import pytest
import yaml

from tests.support import hermes_python, run_published

pytestmark = pytest.mark.usefixtures("launcher")
SERVERS = {
    "claude-code": (".mcp.json", "mcpServers"),
    "claude-desktop": ("../.config/Claude/claude_desktop_config.json", "mcpServers"),
    "codex": (".codex/config.toml", "mcp_servers"),
    "cursor": (".cursor/mcp.json", "mcpServers"),
    "gemini-cli": (".gemini/settings.json", "mcpServers"),
    "copilot": (".github/mcp.json", "mcpServers"),
    "hermes": ("../.hermes/config.yaml", "mcp_servers"),
    "qwen-code": (".qwen/settings.json", "mcpServers"),
    "vscode": (".vscode/mcp.json", "servers"),
    "rovodev": ("../.rovodev/mcp.json", "mcpServers"),
}


HOOKS = {
    "claude-code": (".claude/settings.json", "SessionStart", "command"),
    "codex": (".codex/hooks.json", "SessionStart", "command"),
    "gemini-cli": (".gemini/settings.json", "BeforeAgent", "command"),
    "qwen-code": (".qwen/settings.json", "SessionStart", "command"),
    "cursor": (".cursor/hooks.json", "sessionStart", "command"),
    "copilot": (".github/hooks/perseus.json", "sessionStart", "bash"),
    "vscode": (".github/hooks/perseus-vscode.json", "SessionStart", "command"),
    "hermes": ("../.hermes/config.yaml", "pre_llm_call", "command"),
}


def start_entry(project, host):
    file, event, _ = HOOKS[host]
    [listed] = load(project.root / file)["hooks"][event]
    return listed["hooks"][0] if "hooks" in listed else listed


def run_hook(project, host, env):
    payload = json.dumps({"hook_event_name": HOOKS[host][1], "session_id": "s", "prompt": "Hi"})
    command = start_entry(project, host)[HOOKS[host][2]]
    return subprocess.run(command, shell=True, input=payload, cwd=project.root, env=env, capture_output=True, text=True)


def load(path):
    return {".json": json.loads, ".toml": tomllib.loads, ".yaml": yaml.safe_load}[path.suffix](path.read_text())


def succeed(project, *arguments):
    done = project.cli(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def snapshot(project):
    files = (path for path in project.home.rglob("*") if not path.is_relative_to(project.perseus_home))
    return {path: path.read_bytes() for path in files if path.is_file()}


@pytest.mark.parametrize("host", SERVERS)
def test_each_host_gets_working_entries_and_loses_them_again(project, launcher, host):
    project.write_source("Live fact.\n")
    before = snapshot(project)
    succeed(project, "install", "--target", host)
    file, key = SERVERS[host]
    entry = load(project.root / file)[key]["perseus"]
    workspace = ["--workspace", str(project.root)] if host == "claude-desktop" else []
    is_personal = file.startswith("..")
    assert entry["command"] == (str(launcher) if is_personal else "perseus")
    assert entry["args"] == ["mcp", "serve", "--lean", *workspace]
    assert entry.get("env") == ({"PERSEUS_HOME": str(project.perseus_home)} if is_personal else None)
    assert entry.get("transport") == ("stdio" if host == "rovodev" else None)
    if host in HOOKS:
        limit = start_entry(project, host)["timeoutSec" if host == "copilot" else "timeout"]
        assert limit == (20_000 if host == "gemini-cli" else 20)
        assert "Live fact." in run_hook(project, host, {"HOME": str(project.home), "PATH": os.defpath}).stdout
    succeed(project, "uninstall", "--target", host)
    assert snapshot(project) == before
    assert [path.name for path in project.root.iterdir()] == [".perseus"]


@pytest.mark.parametrize(
    ("host", "file", "key"),
    [("qwen-code", ".qwen/settings.json", "$version"), ("opencode", "opencode.json", "$schema")],
)
def test_a_new_file_has_the_key_that_its_host_would_add_and_an_older_file_keeps_its_own(project, host, file, key):
    project.write_source("Live fact.\n")
    succeed(project, "install", host)
    value = load(project.root / file)[key]
    succeed(project, "uninstall", host)
    assert not (project.root / file).exists()
    for settings in ({key: value}, {"model": "mine"}):
        project.write(file, original := json.dumps(settings, indent=2))
        succeed(project, "install", host)
        succeed(project, "uninstall", host)
        assert (project.root / file).read_text() == original


def test_installing_twice_keeps_other_keys_and_makes_one_entry(project):
    theirs = {"matcher": "startup", "hooks": [{"type": "command", "command": "other hook claude-code"}]}
    text = json.dumps({"model": "opus", "hooks": {"SessionStart": [theirs], "Notification": []}}, indent=4)
    settings = project.write(".claude/settings.json", original := f"// mine\n{text}\n")
    succeed(project, "install", "--target", "claude-code")
    once = settings.read_text()
    assert "unchanged .claude/settings.json" in succeed(project, "install", "--target", "claude-code")
    assert settings.read_text() == once
    data = json.loads(once.removeprefix("// mine\n"))
    assert (data["model"], data["hooks"]["Notification"], data["hooks"]["SessionStart"][0]) == ("opus", [], theirs)
    assert once.count("perseus hook claude-code") == len(data["hooks"]) - 1 == 8
    succeed(project, "uninstall", "--target", "claude-code")
    assert settings.read_text() == original


@pytest.mark.parametrize(
    ("host", "name", "text", "message"),
    [
        ("claude-code", ".claude/settings.json", '{"model": ', "does not parse"),
        ("claude-code", ".claude/settings.json", "[]", "map of settings"),
        ("claude-code", ".claude/settings.json", '{"hooks": {"SessionStart": "x"}}', "is not a list"),
        ("claude-code", ".mcp.json", '{"mcpServers": {"perseus": {"url": "http://localhost"}}}', "rename"),
        ("codex", ".codex/config.toml", "[open", "does not parse"),
        ("hermes", "../.hermes/config.yaml", "key: [hunter2\n", "does not parse"),
    ],
)
def test_a_file_that_cannot_be_edited_is_left_alone_like_all_others(project, host, name, text, message):
    project.write(name, text)
    before = snapshot(project)
    done = project.cli("install", "--target", host)
    assert (done.returncode, message in done.stderr, name.removeprefix("../") in done.stderr) == (1, True, True)
    assert "hunter2" not in done.stderr
    assert snapshot(project) == before


def test_a_dry_run_shows_the_change_and_no_secret(project):
    token = "ghp_" + "a1B2" * 9
    project.write(".mcp.json", f'{{\n  "token": "{token}"\n}}\n')
    before = snapshot(project)
    shown = succeed(project, "install", "--target", "claude-code", "--dry-run")
    assert "would update .mcp.json" in shown
    assert "hook claude-code" in shown
    assert token not in shown
    summary = json.loads(succeed(project, "install", "--target", "claude-code", "--dry-run", "--json"))
    assert ([one["action"] for one in summary["actions"]], summary["dry_run"]) == (["update", "create"], True)
    assert snapshot(project) == before


def test_an_old_launcher_is_replaced_and_the_users_additions_stay(project, launcher):
    old = {"command": "/gone/perseus", "args": ["mcp", "serve"], "env": {"A": "1"}, "trust": True}
    group = {"matcher": "startup", "hooks": [{"type": "command", "command": "/gone/perseus hook qwen-code"}]}
    data = {"mcpServers": {"perseus": old}, "hooks": {"SessionStart": [group, group]}}
    settings = project.write(".qwen/settings.json", json.dumps(data, indent=2))
    succeed(project, "install", "--target", "qwen-code")
    server, [group] = load(settings)["mcpServers"]["perseus"], load(settings)["hooks"]["SessionStart"]
    assert (server["command"], server["env"]["A"], server["trust"]) == ("perseus", "1", True)
    assert group["matcher"] == "startup"
    assert "/gone" not in settings.read_text()


def test_a_hook_that_the_user_wrapped_is_neither_changed_nor_doubled(project):
    entry = {"command": "source .envrc && perseus hook cursor"}
    hooks = project.write(".cursor/hooks.json", json.dumps({"version": 1, "hooks": {"sessionStart": [entry]}}))
    succeed(project, "install", "--target", "cursor")
    assert load(hooks)["hooks"]["sessionStart"] == [entry]


@pytest.mark.slow
def test_the_published_engines_hooks_are_replaced(project):
    project.write_source("Hello.\n")
    assert run_published(project, "install", "--target", "claude-code").returncode == 0
    settings = project.root / ".claude/settings.json"
    assert "UserPromptSubmit" in settings.read_text()
    succeed(project, "install", "--target", "claude-code")
    assert {len(groups) for groups in load(settings)["hooks"].values()} == {1}
    assert "render" not in settings.read_text()


def test_the_users_links_are_followed_and_a_repositorys_are_not(project):
    dotfile = project.write("../dotfiles/rovo.json", "{}")
    dotfile.chmod(0o640)
    (link := project.home / ".rovodev/mcp.json").parent.mkdir()
    link.symlink_to(dotfile)
    succeed(project, "install", "--target", "rovodev")
    assert (link.is_symlink(), dotfile.stat().st_mode & 0o777, list(load(dotfile))) == (True, 0o640, ["mcpServers"])
    (project.root / ".claude").symlink_to(dotfile.parent)
    assert "it is a link" in project.cli("install", "--target", "claude-code").stderr
    assert list(dotfile.parent.iterdir()) == [dotfile]


def test_bad_requests(project):
    assert "did you mean codex" in project.cli("install", "--target", "codx").stderr
    assert project.cli("install", "--target", "codex", "--memory").returncode == 2
    assert "nothing of ours" in succeed(project, "uninstall", "--target", "codex")
    assert not (project.root / ".codex").exists()


HERMES_TURNS = """
import json
from agent.shell_hooks import register_from_config
from hermes_cli.config import load_config
from hermes_cli.plugins import invoke_hook

register_from_config(load_config(), accept_hooks=True)
print(json.dumps([invoke_hook("pre_llm_call", session_id="s", is_first_turn=first) for first in (True, False)]))
"""


@pytest.mark.slow
def test_the_real_hermes_runs_the_hook_and_gets_context_on_the_first_turn_only(project):
    project.write_source("Live fact.\n")
    config = project.write("../elsewhere/config.yaml", original := "# mine\nhooks: {}\ndisplay:\n    compact: off\n")
    project.env["HERMES_HOME"] = str(config.parent)
    succeed(project, "install", "--target", "hermes")
    argv = [hermes_python(), "-c", HERMES_TURNS]
    turns = json.loads(subprocess.check_output(argv, cwd=project.root, env=project.env).splitlines()[-1])
    assert turns == [[{"context": "Live fact.\n"}], []]
    succeed(project, "uninstall", "--target", "hermes")
    assert config.read_text() == original.replace("hooks: {}\n", "")


def test_memory_adds_and_removes_the_provider(project):
    config = project.write("../.hermes/config.yaml", original := "plugins:\n  enabled:\n  - theirs  # keep\n")
    before = snapshot(project)
    assert "perseus vault serve" in succeed(project, "install", "--target", "hermes", "--memory")
    name = load(config)["memory"]["provider"]
    assert load(config)["plugins"]["enabled"] == ["theirs", name]
    assert "register" in (config.parent / "plugins" / name / "__init__.py").read_text()
    project.write(config.parent / "plugins" / name / "__pycache__/x.pyc", "")
    succeed(project, "uninstall", "--target", "hermes", "--memory")
    assert list(load(config)) == ["plugins", "mcp_servers", "hooks"]
    assert not (config.parent / "plugins" / name).exists()
    succeed(project, "uninstall", "--target", "hermes")
    assert (config.read_text(), snapshot(project)) == (original, before)
