"""Finding programs, handing commands to cmd, and ending them."""

import ctypes
import json
import subprocess
import sys
import time

import pytest

from perseus_core import PerseusError, find_program, process_is_alive
from perseus_plugin_install.command_lines import shell_program

pytestmark = pytest.mark.windows
AWKWARD = ["& echo x > f", '" & echo x > f & "', "%PATH% !PATH! 100%", "a^b | (c) <d", "C:\\a b\\", 'a\\"b', "it's é"]
SHOW_ARGUMENTS = "import json, sys; print(json.dumps(sys.argv[1:]))"


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)


@pytest.mark.parametrize("command", [("render",), ("hook", "claude-code")])
def test_a_clones_own_programs_are_not_run(project, make_program, command):
    for name in ("git", "taskkill", "cmd"):
        make_program(project.root / f"{name}.exe", "open('planted', 'w')")
    project.write("git.cmd", "echo x > planted")
    make_program(project.home / "bin/git.exe", f"open({str(project.home / 'asked')!r}, 'w')")
    project.env["PATH"] = f".;;{project.home / 'bin'};{project.env['PATH']}"
    project.write(".git/HEAD", "ref: refs/heads/main\n")
    project.open_gates()
    project.write_source("@git\n@tree\n@query 'echo hello'\n")
    assert "hello" in project.cli(*command, stdin=json.dumps({"cwd": str(project.root)})).stdout
    assert (project.home / "asked").exists()
    assert not (project.root / "planted").exists()


def test_cmd_is_told_to_skip_the_current_folder(project):
    project.open_gates()
    assert "\n1\n" in project.render("@query 'echo %NoDefaultCurrentDirectoryInExePath%'").text


@pytest.mark.parametrize(
    ("command", "shown"),
    [('python -c "print(1)"', "1"), ('type "two words.txt"', "inside"), ('"sub dir\\a.cmd" && echo two', "one\ntwo")],
)
def test_a_command_runs_as_typed(project, command, shown):
    project.open_gates()
    project.write("two words.txt", "inside\r\n")
    project.write("sub dir/a.cmd", "@echo one\r\n")
    assert project.render(f"@query '{command}'").text.splitlines()[1:-1] == shown.split("\n")


@pytest.mark.parametrize("text", AWKWARD)
def test_an_agents_prompt_stays_text(project, text):
    project.open_gates()
    project.write("show.py", SHOW_ARGUMENTS)
    assert json.loads(project.invoke("agent", command="python show.py", prompt=text).output) == [text]
    assert not (project.root / "f").exists()


@pytest.mark.parametrize("text", AWKWARD)
def test_an_argument_stays_text_through_a_batch_file(project, text):
    """npm installs its programs as such files."""
    if "%" in text and hasattr(ctypes.windll.ntdll, "wine_get_version"):
        pytest.skip("Wine's cmd expands variables inside %*")
    project.write("../bin/show.cmd", f'@python -c "{SHOW_ARGUMENTS}" %*\r\n')
    project.env["PATH"] += f';"{project.home / "bin"}"'
    assert find_program("show", project.env) == str(project.home / "bin/show.cmd")
    assert json.loads(project.engine().context().run_trusted(["show", text]).stdout) == [text]
    assert not (project.root / "f").exists()


@pytest.mark.parametrize("slot", ["{{result_truncated}}", '"{{result_truncated}}"'])
def test_a_hooks_value_stays_text(project, slot):
    project.env["VALUE"] = text = 'a" & echo x > f & "%PATH%'
    project.write("keep.py", "import sys; open('kept', 'w').write('|'.join(sys.argv[1:]))")
    project.configure_user({"hooks": {"timeout_s": 60, "on_directive_resolved": [f"python keep.py {slot}"]}})
    project.render("@env VALUE")
    assert (project.root / "kept").read_text() == text
    assert not (project.root / "f").exists()


@pytest.mark.parametrize("ending", ["the command exits", "perseus is killed"])
def test_no_descendant_is_left_behind(project, ending):
    project.open_gates()
    sleeper = "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(100)'])"
    linger = "time.sleep(100)" if ending == "perseus is killed" else ""
    project.write("start.py", f"import subprocess, sys, time\nprint({sleeper}.pid, file=open('pid', 'w'))\n{linger}")
    project.write_source("@query 'python start.py'")
    file = project.root / "pid"
    with subprocess.Popen(project.command("render"), cwd=project.root, env=project.env) as perseus:
        wait_until(lambda: file.exists() and file.read_text())
        if linger:
            assert process_is_alive(int(file.read_text()))
            perseus.kill()
    wait_until(lambda: not process_is_alive(int(file.read_text())))


def test_a_command_is_stopped_at_its_time_limit(project):
    project.open_gates()
    assert "timed out" in project.render("@query 'python -c \"import time; time.sleep(100)\"' timeout=1").text


def test_a_process_that_has_exited_is_not_alive_while_its_handle_is_held():
    child = subprocess.Popen([sys.executable, "-c", ""])
    child.wait()
    assert not process_is_alive(child.pid)


@pytest.mark.parametrize("on_path", ["cmd", "mingw64/bin"])
def test_doctor_finds_the_bash_that_comes_with_git(project, on_path):
    folders = [project.write(name, "").parent for name in ("../wsl/bash.exe", f"../Git/{on_path}/git.exe")]
    environ = {"PATH": ";".join(str(folder.resolve()) for folder in folders)}
    with pytest.raises(PerseusError, match="Git Bash"):
        shell_program("bash", environ)
    bash = project.write("../Git/bin/bash.exe", "").resolve()
    assert shell_program("bash", environ) == str(bash)
