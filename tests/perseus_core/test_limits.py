"""Each render here runs under a cap on memory and processor time."""

import os
import signal
import subprocess
import time

import pytest

from perseus_core import process_is_alive


def capped(project, body=None, megabytes=500):
    if body is not None:
        project.write_source(body)
    script = f'ulimit -d {megabytes * 1024}; ulimit -s 1024; ulimit -t 15; exec "$@"'
    argv = ["sh", "-c", script, "sh", *project.command("render")]
    done = subprocess.run(argv, cwd=project.root, env=project.env, capture_output=True, text=True, timeout=100)
    assert done.returncode in (0, 1), done.stderr
    assert "Traceback" not in done.stderr
    assert "MemoryError" not in done.stderr
    return done


def is_gone(pid_file):
    pid, deadline = int(pid_file.read_text()), time.monotonic() + 20
    while process_is_alive(pid) and time.monotonic() < deadline:
        if subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout.startswith(b"Z"):
            return True
        time.sleep(0.02)
    return not process_is_alive(pid)


@pytest.fixture(autouse=True)
def gates(project):
    project.open_gates(allow_outside_workspace=True)


def test_fifos_devices_and_binary_files_are_refused(project):
    os.mkfifo(project.root / "fifo")
    project.write("image.png", b"\x89PNG\0\0\0\0")
    lines = capped(project, "@read fifo\n@include /dev/zero\n@read image.png\n").stdout.splitlines()
    assert [line.rpartition(" is ")[2] for line in lines] == ["not a regular file"] * 2 + ["a binary file"]


@pytest.mark.parametrize(
    "unit",
    ["a.b-", "key", "token=", 'token:"', "token: '", "eyJ", "eyJa-", "sk-", "://a:", "Bearer ", "`a``",
     "-----BEGIN PRIVATE KEY-----",
     "@{read ", '@{env "', "@date ", '\\"', "key= ", "key: a(", "key:|\n "],
)  # fmt: skip
def test_long_repetitive_lines_take_linear_time(project, unit):
    line = unit * (300_000 // len(unit))
    project.write("f", line + " @")
    prose = line[:100_000].replace("\n", "")
    assert capped(project, f"x {prose} @\n@env HOME {prose[:50_000]}\n@read f\nend\n").stdout.endswith("end\n")


@pytest.mark.parametrize("command", ["yes | head -c 1000000000", "yes | head -c 1000000000; exit 1"])
def test_a_flood_is_stopped_at_the_cap(project, command):
    done = capped(project, f'@query "{command}"', megabytes=60)
    assert len(done.stdout) < 263_000
    assert "render.max_query_bytes" in done.stdout.splitlines()[-1]


def test_a_flood_on_stderr_is_stopped_too(project):
    assert "exited" in capped(project, '@query "yes >&2" timeout=400', megabytes=60).stdout


def test_a_long_file_is_cut_and_a_huge_one_is_refused(project):
    project.configure({"render": {"max_read_bytes": 5, "max_include_bytes": 5, "max_safe_read_bytes": 100}})
    project.write("long.md", "ééé and more")
    project.write("huge", "x" * 101)
    done = capped(project, "@read long.md\n@include long.md\n@read huge\n")
    assert done.stdout.count("éé\n") == 2
    assert all(f"render.max_{key}_bytes" in done.stderr for key in ("read", "include", "safe_read"))


def test_a_huge_source_is_refused(project):
    project.configure({"render": {"max_source_bytes": 10}})
    done = capped(project, "more than ten bytes")
    assert (done.returncode, done.stdout) == (1, "")
    assert "render.max_source_bytes" in done.stderr


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ('"sleep 400 & echo $! > pid; echo done"', "done"),
        ('"sleep 400 & echo $! > pid; wait; true" timeout=1', "timed out"),
    ],
)
def test_children_do_not_outlive_their_command(project, line, shown):
    assert shown in capped(project, f"@query {line}").stdout
    assert is_gone(project.root / "pid")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_children_die_with_their_render(project, ending):
    project.write_source('@query "sleep 0.3; sleep 400 & echo $! > p; mv p pid; wait"')
    with subprocess.Popen(
        project.command("render"), cwd=project.root, env=project.env, stderr=subprocess.PIPE
    ) as render:
        while not (project.root / "pid").exists():
            assert render.poll() is None
            time.sleep(0.02)
        render.send_signal(ending)
        assert b"Traceback" not in render.stderr.read()
    assert is_gone(project.root / "pid")


def test_command_output_loses_colour_codes_and_keeps_latin1(project):
    assert project.render("""@agent "printf '\\033[31mcaf\\351\\033[0m'" """).text == "café\n"


def test_a_macro_that_calls_itself(project):
    assert "render.max_work" in capped(project, "@macro m\n" + "@m\n" * 10 + "@endmacro\n@m\n").stdout


@pytest.mark.parametrize("call", ["@m{next}\n", "x @m{next} ", "@m{next} %a%%a%%a%%a%%a%%a%%a%%a%%a%%a%\n"])
def test_macros_that_multiply(project, call):
    macros = "".join(f"@macro m{n}\n{call.format(next=n + 1) * 10}\n@endmacro\n" for n in range(9))
    done = capped(project, macros + "@m0\n")
    assert (done.returncode, done.stdout) == (1, "")
    assert "render.max_work" in done.stderr


def test_includes_that_multiply(project):
    for level in range(5):
        project.write(f"{level}.md", "@perseus\n" + f"@include {level + 1}.md\n" * 30 * (level < 4) + "text\n")
    done = capped(project, "@include 0.md\n" * 30)
    assert (done.returncode, done.stdout) == (1, "")
    assert "render.max_work" in done.stderr


def test_a_yaml_alias_bomb(project):
    project.write("f.yaml", "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)))
    assert "render.max_work" in capped(project, "@read f.yaml path=a12").stdout


@pytest.mark.parametrize(("name", "start"), [("f.json", ""), ("f.yaml", ""), ("f.toml", "a = ")])
def test_deep_data(project, name, start):
    project.write(name, start + "[" * 10_000 + "]" * 10_000)
    assert "render.max_nesting" in capped(project, f"@read {name} path=a").stdout


@pytest.mark.parametrize(
    "body", ["@if env.set HOME\n" * 10_000, "@if " + "(" * 10_000 + "\n@endif\n"], ids=["if", "parentheses"]
)
def test_deep_conditions(project, body):
    assert "render.max_nesting" in capped(project, body).stderr


def test_a_regex_that_backtracks_without_end(project):
    project.configure({"render": {"regex_timeout_s": 0.2}})
    body = f'@if query("echo {"a" * 60}!") matches /^(a|aa|a?)+$/\nyes\n@endif\n'
    assert "render.regex_timeout_s" in capped(project, body).stdout


def test_calls_after_the_time_limit_are_not_run(project):
    project.configure({"render": {"timeout_s": 1}})
    done = capped(project, '@query "sleep 400"\n@query "touch ran"\nend\n')
    assert done.stdout.count("time limit") == 2
    assert not (project.root / "ran").exists()
