import json

import pytest

from perseus_plugin_hosts import HOSTS
from perseus_plugin_install import plan_install
from perseus_plugin_install.doctor import perseus_doctor_checks

pytestmark = pytest.mark.usefixtures("launcher")


def findings(project):
    return {finding.code: finding for finding in perseus_doctor_checks(project.engine())}


def installed(project, host):
    project.write_source("Hello.\n")
    assert project.cli("install", "--target", host).returncode == 0


def trust_in_codex(project, extra=""):
    events = [
        "session_start",
        "subagent_start",
        "user_prompt_submit",
        "post_tool_use",
        "stop",
        "pre_compact",
        "session_end",
    ]
    hooks = (f'[hooks.state."{project.root}/.codex/hooks.json:{event}:0:0"]\ntrusted_hash = "x"\n' for event in events)
    project.write(
        "../.codex/config.toml", f'[projects."{project.root}"]\ntrust_level = "trusted"\n{"".join(hooks)}{extra}'
    )


def test_only_assistants_in_use_are_mentioned(project):
    assert findings(project) == {}
    project.write("GEMINI.md", "")
    assert [(one.code, one.level, one.hint) for one in findings(project).values()] == [
        (f"gemini-cli-{part}", "note", "run `perseus install gemini-cli`") for part in ("hook", "server")
    ]


def test_installed_hooks_and_servers_really_start(project, monkeypatch):
    monkeypatch.setattr("perseus_plugin_install.doctor._SLOWEST_START", 600)  # the machine may be loaded
    for host in ("codex", "hermes"):
        installed(project, host)
    trust_in_codex(project)
    found = findings(project)
    assert {code: one.level for code, one in found.items()} == dict.fromkeys(
        ["codex-hook", "codex-server", "hermes-hook", "hermes-server"], "ok"
    )
    assert "7 characters" in found["codex-hook"].message
    assert 0 < int(found["codex-server"].message.split()[4]) <= 12  # the lean set


@pytest.mark.parametrize(
    ("script", "hook_says", "server_says"),
    [
        (None, "not on your PATH", "not on your PATH"),
        ("echo 'No module named perseus_core' >&2; exit 1", "exited 1: No module", "No module"),
        ("echo Welcome", "not in the assistant's shape", "does not speak MCP"),
    ],
)
def test_a_broken_launcher_is_an_error_with_a_cure(project, launcher, script, hook_says, server_says):
    installed(project, "cursor")
    project.stand_in("perseus-1.0", script) if script else launcher.unlink()
    hook, server = findings(project).values()
    assert (hook.level, hook_says in hook.message) == ("error", True), hook
    assert (server.level, server_says in server.message) == ("error", True), server
    assert hook.hint == server.hint == "run `perseus install cursor`"


def test_what_the_hook_cannot_render_is_reported(project):
    installed(project, "cursor")
    (project.root / ".cursor/mcp.json").write_text("{")
    project.configure({"render": {"allow_query_shell": True}})
    project.write_source('@query "true"\n')
    hook, server = findings(project).values()
    assert (hook.level, "perseus trust allow" in hook.hint) == ("warning", True)
    assert (server.level, server.file.name, server.hint) == ("error", "mcp.json", "repair that file")
    project.source.write_bytes(b"\0\1\2\0\0")
    assert "binary" in findings(project)["cursor-hook"].message


def test_a_repositorys_own_program_is_never_started(project, launcher):
    program = project.write("tools/perseus", '#!/bin/sh\ntouch "$HOME/ran"\n')
    program.chmod(0o755)
    project.write(
        ".mcp.json", json.dumps({"mcpServers": {"perseus": {"command": str(program), "args": ["mcp", "serve"]}}})
    )
    entry = {"command": f"'{launcher}' hook claude-code; '{program}'"}
    project.write(".claude/settings.json", json.dumps({"hooks": {"SessionStart": [{"hooks": [entry]}]}}))
    found = findings(project)
    for one in (found["claude-code-hook"], found["claude-code-server"]):
        assert (one.level, "was not tried" in one.message) == ("warning", True)
    assert not (project.home / "ran").exists()


@pytest.fixture
def hindrances(project, monkeypatch):
    """Why a host's hook and server would not be used. Nothing is started."""
    monkeypatch.setattr("perseus_plugin_install.probes.run_hook", lambda *_: ("", []))
    monkeypatch.setattr("perseus_plugin_install.probes.count_tools", lambda *_: 1)

    def of(host):
        plan_install(project.engine(), [HOSTS[host]]).apply()
        found = perseus_doctor_checks(project.engine())
        return [
            " ".join(one.message for one in found if one.code == f"{host}-{part}-off") for part in ("hook", "server")
        ]

    return of


def trust_everywhere(project):
    root = str(project.root)
    trust_in_codex(project)
    approved = {"hasTrustDialogAccepted": True, "enabledMcpjsonServers": ["perseus"]}
    project.write("../.claude.json", json.dumps({"projects": {root: approved}}))
    project.write("../.gemini/trustedFolders.json", json.dumps({f"{root}/src": "TRUST_PARENT"}))
    project.write("../.copilot/config.json", f"// managed\n{json.dumps({'trustedFolders': [str(project.home)]})}")


@pytest.mark.parametrize("host", ["claude-code", "codex", "gemini-cli", "copilot"])
def test_a_folder_that_is_not_trusted_yet(project, hindrances, host):
    hook, server = hindrances(host)
    assert "hook and MCP server will not run, so the context will not arrive: this folder is not trusted yet" in hook
    assert "folder is not trusted" not in server
    trust_everywhere(project)
    assert hindrances(host) == ["", ""]


@pytest.mark.parametrize(
    ("host", "file", "text", "part", "cause"),
    [
        ("claude-code", "../.claude/settings.json", '{"disableAllHooks": true}', 0, "`disableAllHooks` is true"),
        ("claude-code", ".claude/settings.local.json", '{"disabledMcpjsonServers": ["perseus"]}', 1, "disabled"),
        ("codex", ".codex/config.toml", "[features]\nhooks = false\n", 0, "`features.hooks` is false"),
        (
            "codex",
            ".codex/config.toml",
            "[mcp_servers.perseus]\nargs = ['mcp', 'serve']\nenabled = false\n",
            1,
            "enabled",
        ),
        ("gemini-cli", "../.gemini/settings.json", '{"hooksConfig": {"enabled": false}}', 0, "hooksConfig.enabled"),
        ("gemini-cli", "../.gemini/settings.json", '{"mcp": {"allowed": ["other"]}}', 1, "mcp.allowed"),
        ("qwen-code", "../.qwen/settings.json", '{"mcp": {"excluded": ["per*"]}}', 1, "disabled"),
        ("opencode", "../.config/opencode/opencode.json", '{"tools": {"perseus*": false}}', 1, "`tools.perseus*`"),
        ("opencode", "../.config/opencode/opencode.json", '{"tools": {"perseus_*": false}}', 1, "`tools.perseus_*`"),
        ("copilot", "../.copilot/settings.json", '{"disableAllHooks": true}', 0, "disableAllHooks"),
    ],
)
def test_a_part_that_is_switched_off(project, hindrances, host, file, text, part, cause):
    trust_everywhere(project)
    project.write(file, text)
    found = hindrances(host)
    assert (cause in found[part], found[1 - part]) == (True, "")


def test_codex_trusts_and_disables_each_hook_by_itself(project, hindrances):
    trust_in_codex(project, "enabled = false\n")
    assert "`enabled = false`" in hindrances("codex")[0]
    project.write("../.codex/config.toml", f'[projects."{project.root}"]\ntrust_level = "trusted"\n')
    assert "the hook itself is not trusted yet" in hindrances("codex")[0]


def test_a_doubled_hook_or_server_and_an_excluded_file(project, hindrances):
    project.cli("install", "--target", "claude-code", "--personal")
    project.write("CLAUDE.md", "Rules\n")
    project.write(".claude/settings.local.json", '{"claudeMdExcludes": ["**/CLAUDE.md"]}')
    project.write(".mcp.json", '{"mcpServers": {"context": {"command": "perseus", "args": ["mcp", "serve"]}}}')
    hindrances("claude-code")
    found = findings(project)
    assert "as context and as perseus" in found["claude-code-server-doubled"].message
    assert "--personal" in found["claude-code-hook-doubled"].hint
    assert "does not load CLAUDE.md" in found["claude-code-excluded"].message


def test_lines_that_an_assistant_reads_in_two_files(project):
    rules = "".join(f"Rule number {number} is never to be broken.\n" for number in range(4))
    project.write("../.copilot/config.json", "{}")
    for name in ("AGENTS.md", "CLAUDE.md"):
        project.write(name, rules)
    assert not [code for code in findings(project) if code.endswith("doubled")]
    project.write("CLAUDE.md", f"# For Claude\n\n{rules}")
    [message] = [one.message for code, one in findings(project).items() if code.endswith("doubled")]
    assert message == "Copilot loads both AGENTS.md and CLAUDE.md, and so reads 4 lines twice"
