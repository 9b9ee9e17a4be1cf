"""The ways in which a team really has Perseus, or has it not."""

import json
import os

import pytest


@pytest.mark.parametrize("name", ["claude-code", "codex"])
def test_after_quickstart_the_rules_come_once_and_no_stale_branch_comes_at_all(project, start, name):
    project.source.unlink()
    project.write("AGENTS.md", "# Rules\n\nNEVER_PUSH to main.\n")
    project.commit()
    assistant = start(name, install=False)
    (project.home / ".claude").mkdir(exist_ok=True)
    assert project.cli("quickstart").returncode == 0
    project.git("branch", "-m", "new-branch")
    [request] = assistant.ask("Hello")
    assert (request.text.count("NEVER_PUSH"), request.text.count("Branch: `new-branch`")) == (1, 1)
    assert "old-branch" not in request.text


@pytest.mark.parametrize("name", ["claude-code", "codex", "copilot"])
def test_hooks_in_the_users_settings_too_answer_once(project, start, name):
    assistant = start(name)
    for arguments in (("--target", name, "--personal"), ("--target", "claude-code"), ("--target", "vscode")):
        assert project.cli("install", *arguments).returncode == 0
    [request] = assistant.ask("Hello")
    assert request.text.count("Branch: `old-branch`") == 1


@pytest.mark.parametrize("name", ["qwen-code", "opencode"])
def test_the_first_run_changes_no_file_that_install_wrote(project, start, name):
    assistant = start(name)
    project.commit()
    assistant.ask("Hello")
    assert project.git("status", "--porcelain") == ""


def test_a_teammate_without_perseus_sees_no_hook_error(project, start):
    assistant = start("claude-code")
    (project.perseus_home / "bin/perseus").unlink()
    folders = project.env["PATH"].split(os.pathsep)
    project.env["PATH"] = os.pathsep.join(one for one in folders if not os.path.exists(f"{one}/perseus"))
    command = assistant.command
    assistant.command = lambda *given: [*command(*given), "--verbose", "--output-format=stream-json"]
    [request] = assistant.ask("Hello")
    events = [json.loads(line) for line in assistant.output.splitlines() if line.startswith("{")]
    assert {(one["outcome"], one["stderr"]) for one in events if one.get("subtype") == "hook_response"} == {
        ("success", "")
    }
    assert "Branch: `" not in request.text


def test_a_hook_that_hangs_does_not_block_the_assistant(project, start):
    project.configure({"hook": {"timeout_s": 0.1}})
    project.write(
        project.perseus_home / "hooks/slow.py", "import time\ndef on_render_start(payload): time.sleep(600)\n"
    )
    assistant = start("claude-code")
    *_, last = assistant.ask("Hello", [assistant.read("src/app.py")])
    assert (last.text.count("Perseus ran out of time"), "APP_BODY" in last.text) == (1, True)
