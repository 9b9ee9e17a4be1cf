import json
import signal
import sys
import sysconfig

import pytest

from perseus_core import process_is_alive
from tests.perseus_mcp.support import Pipe, message, tool_call, wait_until
from tests.support import ROOT, uv

NOISY = """
import os
from perseus_core import Directive, hookimpl

print("on import")

def resolve(call, ctx):
    print("on a call")
    os.write(1, b"past sys.stdout\\n")
    return "quiet"

@hookimpl
def perseus_directives():
    return [Directive("noisy", resolve)]
"""


def allow_commands(project, **mcp):
    project.env["PERSEUS_ALLOW_DANGEROUS"] = "1"
    project.configure_user({"permissions": {"profile": "power-user"}, "mcp": {"enable_tools": ["perseus_query"]} | mcp})


def started_pid(project):
    file = project.root / "pid"
    return int(wait_until(lambda: file.exists() and file.read_text().strip()))


def replies_to(project, *lines, arguments=(), cwd=None):
    stdin = "".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines)
    done = project.cli("mcp", "serve", *arguments, stdin=stdin, cwd=cwd)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_running_command_holds_up_nothing_and_can_be_cancelled(project):
    allow_commands(project, tool_timeout_s=200)
    with Pipe(project) as server:
        assert server.shake_hands()["serverInfo"]["name"] == "perseus"
        server.send(tool_call(1, "perseus_query", command="echo $$ > pid; exec sleep 200", timeout=200))
        pid = started_pid(project)
        assert server.ask(message("ping", 2)) == {"jsonrpc": "2.0", "id": 2, "result": {}}
        reads_stdin = server.ask(tool_call(3, "perseus_query", command="cat"))
        assert (reads_stdin["id"], reads_stdin["result"]["isError"]) == (3, False)
        assert process_is_alive(pid)

        server.send(message("notifications/cancelled", requestId=1))
        wait_until(lambda: not process_is_alive(pid))
        server.process.stdin.close()
        assert server.process.wait(60) == 0
        assert server.process.stdout.read() == b""
        server.process.stdin = None


def test_a_command_is_killed_by_the_timeout_and_by_ctrl_c(project):
    allow_commands(project, tool_timeout_s=2)
    with Pipe(project) as server:
        server.ask(message("tools/list", 1))
        result = server.ask(tool_call(2, "perseus_query", command="echo $$ > pid; exec sleep 200"))["result"]
        assert result["isError"]
        assert "timed out after 2 s" in result["content"][0]["text"]
        wait_until(lambda: not process_is_alive(started_pid(project)))

        project.write("pid", "")
        allow_commands(project, tool_timeout_s=200)
        # More than a pipe holds, so that the signal cannot come in the instant before the server has taken charge.
        command = "head -c 200000 /dev/zero >&2; echo $$ > pid; exec sleep 200"
        server.send(tool_call(3, "perseus_query", command=command, timeout=200))
        pid = started_pid(project)
        server.process.send_signal(signal.SIGINT)
        server.process.wait(60)
        wait_until(lambda: not process_is_alive(pid))


def test_piped_lines_are_answered_without_a_handshake_whatever_plugins_print(project):
    project.write(project.perseus_home / "plugins" / "noisy.py", NOISY)
    project.write("caf\udce9.txt", "")
    lines = ("not json", "", "[1]", message("no/such", 1), tool_call(2, "perseus_noisy"), tool_call(3, "perseus_list"))
    replies = replies_to(project, *lines)
    assert sorted(reply["error"]["code"] for reply in replies if "error" in reply) == [-32700, -32601, -32600]
    texts = {reply["id"]: reply["result"]["content"][0]["text"] for reply in replies if "result" in reply}
    assert texts[2] == "quiet"
    assert "caf" in texts[3]


def test_the_workspace_is_the_flag_else_the_variable_else_the_project_around(project):
    for name in ("flag", "variable", "project"):
        project.write(project.home / name / ".perseus" / "context.md", name)

    def served(*arguments, cwd=None):
        (reply,) = replies_to(project, tool_call(1, "perseus_get_context"), arguments=arguments, cwd=cwd)
        return reply["result"]["content"][0]["text"]

    assert served(cwd=project.write("deep/er/file", "").parent) == "project"
    project.env["PERSEUS_WORKSPACE"] = str(project.home / "variable")
    assert served() == "variable"
    assert served("--workspace", project.home / "flag") == "flag"


@pytest.mark.slow
@pytest.mark.parametrize("how", ["--no-editable", "--editable"])
def test_installing_a_pack_adds_its_tool_to_a_running_server(project, how):
    project.write("main.py", "# TODO: refund twice\n")
    folder = project.home / "environment"
    uv("venv", "--no-project", "--python", sys.executable, folder)
    uv("pip", "install", "--no-config", "--no-deps", "--python", folder, "pluggy")
    (site_packages,) = folder.glob("lib/*/site-packages")
    (site_packages / "perseus.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})")

    with Pipe(project, [folder / "bin" / "python", *project.command("mcp", "serve")[1:]]) as server:

        def names():
            return [tool["name"] for tool in server.ask(message("tools/list", 1))["result"]["tools"]]

        assert "perseus_todos" not in names()
        uv("pip", "install", "--no-config", "--python", folder, how, ROOT / "plugins" / "example_pack", cwd=ROOT)
        assert "perseus_todos" in names()
        assert "refund twice" in server.ask(tool_call(2, "perseus_todos"))["result"]["content"][0]["text"]
