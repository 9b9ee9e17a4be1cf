"""What a user does, from setting a project up to an assistant's calls, with real processes."""

import json
import re
import subprocess
import sysconfig

import anyio
import pytest
from mcp import Client, StdioServerParameters

from perseus_core import find_program, program_args, shell_args

pytestmark = pytest.mark.windows


def succeed(project, *arguments):
    done = project.cli(*arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_quickstart_a_render_with_an_approved_command_and_eject(project):
    project.source.parent.rmdir()
    project.write("package.json", '{"name": "shop", "scripts": {"test": "vitest"}}')
    project.write("AGENTS.md", original := b"# Rules\r\n\r\nUse caf\xc3\xa9 names.\r\n")
    succeed(project, "quickstart")
    rules = (project.root / "AGENTS.md").read_text("utf-8")
    assert "Use café names." in rules and "<!-- perseus:begin -->" in rules
    assert "npm" in succeed(project, "render", project.source)
    succeed(project, "render", "--check")
    project.write_source("@query 'python -c \"print(6 * 7)\"'\n")
    assert "was not run" in project.cli("render", project.source).stdout
    succeed(project, "trust", "allow", "--yes")
    assert "\n42\n" in succeed(project, "render", project.source)
    succeed(project, "eject", "--yes")
    assert (project.root / "AGENTS.md").read_bytes() == original


def test_the_installed_hook_and_server_answer(project):
    project.env["PATH"] += f";{sysconfig.get_path('scripts')}"
    project.env["STAGE"] = "étape-7"
    project.write_source("@env STAGE\n")
    project.write("notes.txt", "naïve\r\n")
    succeed(project, "install", "--target", "claude-code")
    [settings] = (project.root / ".claude").glob("settings*.json")
    command = json.loads(settings.read_bytes())["hooks"]["SessionStart"][0]["hooks"][0]["command"]
    # The line is for Git Bash, which Wine lacks, so cmd runs the call in it.
    [command] = re.findall(r"then (perseus hook [\w -]+);", command)
    event = json.dumps({"cwd": str(project.root), "hook_event_name": "SessionStart", "source": "startup"})
    done = subprocess.run(
        shell_args("cmd", command), input=event.encode(), cwd=project.root, env=project.env, capture_output=True
    )
    assert "étape-7" in json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"], done.stderr
    entry = json.loads((project.root / ".mcp.json").read_bytes())["mcpServers"]["perseus"]
    program = find_program(entry["command"], project.env)

    async def read():
        server = StdioServerParameters(command=program, args=entry["args"], env=project.env, cwd=project.root)
        async with Client(server) as client:
            return await client.call_tool("perseus_read", {"path": "notes.txt"})

    assert "naïve" in anyio.run(read).content[0].text


def test_a_checkpoint_is_recovered(project):
    for task in ("Port the parser", "Déployer the shop"):
        succeed(project, "checkpoint", "--task", task)
    assert "Déployer the shop" in succeed(project, "recover")
    assert "Déployer the shop" in project.render("@waypoint").text


def test_a_memory_is_recalled(project):
    succeed(project, "vault", "remember", "Deploys go through the café server.")
    assert "through the café server" in succeed(project, "vault", "recall", "deploy")


def test_a_scheduled_tasks_script_renders(project):
    project.write_source("@env NOPE fallback=scheduled\n")
    # Wine starts its scheduler on first use, and would hand that our pipes.
    null = subprocess.DEVNULL
    subprocess.run(program_args(["schtasks", "/Delete", "/F", "/TN", "Perseus\\none"]), stdout=null, stderr=null)
    succeed(project, "schtasks", "create", project.source, "-o", "out file.md", "--install")
    try:
        [script] = (project.perseus_home / "jobs").iterdir()
        subprocess.run(shell_args("cmd", f'"{script}"'), cwd=project.home, env=project.env, check=True)
        assert "scheduled" in (project.root / "out file.md").read_text()
    finally:
        assert "removed perseus-" in succeed(project, "schtasks", "uninstall")


def test_launchd_names_the_scheduler_to_use(project):
    project.write_source("text\n")
    done = project.cli("launchd", "create", project.source, "-o", "out.md")
    assert (done.returncode, "perseus schtasks create" in done.stderr) == (2, True)
