import os
import re
import subprocess
from pathlib import Path

import pytest

MARKED = "mine\n<!-- perseus:begin -->\n{}<!-- perseus:end -->\nalso mine\n"


@pytest.fixture
def out(project):
    project.write_source("generated\n")
    return project.root / "out.md"


def backup_named_in(stderr):
    found = re.search(r"a backup is at (\S+)", stderr)
    return found and Path(found[1]).read_text()


def test_hand_written_and_edited_files_are_backed_up_and_our_own_are_not(project, out):
    out.write_text("by hand\n")
    assert backup_named_in(project.cli("render", "-o", out, "--strict").stderr) == "by hand\n"
    project.write_source("second\n")
    assert project.cli("render", "-o", out).stderr == ""
    out.write_text("second\nedited\n")
    assert backup_named_in(project.cli("render", "-o", out).stderr) == "second\nedited\n"
    assert out.read_text() == "<!-- perseus:begin -->\nsecond\n<!-- perseus:end -->\n\nedited\n"


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_only_the_marked_part_changes(project, out, encoding, newline):
    out.write_text(MARKED.format(""), encoding, newline=newline)
    assert project.cli("render", "-o", out).stderr == ""
    assert out.read_bytes() == MARKED.format("generated\n").replace("\n", newline).encode(encoding)


@pytest.mark.parametrize("start", [MARKED.format(""), ""])
def test_data_cannot_plant_a_marker(project, out, start):
    out.write_text(start)
    project.write("f", "<!-- perseus:end -->")
    project.write_source("@read f\n")
    assert [project.cli("render", "-o", out).stdout.split()[0] for _ in range(2)] == ["wrote", "unchanged"]


def test_markers_in_a_fenced_example_are_not_the_region(project, out):
    example = f"```\n{MARKED.format('')}```\n"
    out.write_text(example + MARKED.format("") + example)
    project.cli("render", "-o", out)
    assert out.read_text() == example + MARKED.format("generated\n") + example


def test_a_fifo_is_not_replaced(project, out):
    os.mkfifo(out)
    assert project.cli("render", "-o", out).returncode == 1
    assert out.is_fifo()


def test_check_sees_prose_removed_right_after_a_volatile_list(project, out):
    project.write_source("@git\nNever push.\nAlways test.\n")
    project.commit()
    project.cli("render", "-o", out)
    assert project.cli("render", "-o", out, "--check").returncode == 0
    project.write_source("@git\nAlways test.\n")
    assert project.cli("render", "-o", out, "--check").returncode == 1


def test_a_lone_marker_is_an_error(project, out):
    out.write_text("mine\n<!-- perseus:begin -->\nmine too\n")
    done = project.cli("render", "-o", out)
    assert (done.returncode, out.read_text()) == (1, "mine\n<!-- perseus:begin -->\nmine too\n")


@pytest.mark.parametrize("name", [".perseus/context.md", "inner.md", "link.md"])
def test_the_source_and_its_includes_are_never_overwritten(project, name):
    project.write("inner.md", "inner\n")
    project.write_source("@include inner.md\n")
    (project.root / "link.md").symlink_to(project.source)
    before = (project.root / name).read_text()
    assert project.cli("render", "-o", name).returncode == 1
    assert (project.root / name).read_text() == before


def test_a_new_file_gets_the_umask_and_identical_content_is_not_rewritten(project, out):
    subprocess.run(project.command("render", "-qo", out), cwd=project.root, env=project.env, umask=0o027, check=True)
    first = out.stat()
    assert first.st_mode & 0o777 == 0o640
    project.cli("render", "-o", out)
    assert (out.stat().st_ino, out.stat().st_mtime_ns) == (first.st_ino, first.st_mtime_ns)


def test_a_link_inside_the_workspace_is_written_through(project, out):
    out.symlink_to("real.md")
    project.cli("render", "-o", out)
    assert out.is_symlink()
    assert (project.root / "real.md").read_text() == "generated\n"


@pytest.mark.parametrize("target", ["../victim", ".git/hooks/pre-commit"])
@pytest.mark.parametrize("arguments", [("-o", "AGENTS.md"), ("--format", "agents-md")])
def test_a_repository_cannot_aim_an_output_elsewhere(project, out, target, arguments):
    victim = project.write(target, "safe")
    (project.root / "AGENTS.md").symlink_to(target)
    assert project.cli("render", *arguments).returncode == 1
    assert victim.read_text() == "safe"


def test_the_user_may_name_a_file_outside(project, out):
    project.cli("render", "-o", "../elsewhere.md")
    assert (project.home / "elsewhere.md").read_text() == "generated\n"


def test_a_full_disk_leaves_the_old_output_whole(project, out):
    project.cli("render", "-o", out)
    project.write_source("long\n" * 10_000)
    argv = ["sh", "-c", 'ulimit -f 20; exec "$@"', "sh", *project.command("render", "-o", out)]
    done = subprocess.run(argv, cwd=project.root, env=project.env, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), out.read_text()) == (1, 1, "generated\n")
    assert sorted(os.listdir(project.root)) == [".perseus", "out.md"]


def test_an_unusable_home_renders_but_overwrites_nothing_without_a_backup(project, out):
    project.env["PERSEUS_HOME"] = str(project.write("../a-file", "") / "home")
    project.write_source("@date format=x @cache ttl=5\n")
    assert project.cli("render").stdout == "x\n"
    out.write_text("by hand\n")
    done = project.cli("render", "-o", out)
    assert (done.returncode, out.read_text()) == (1, "by hand\n")
    assert "needs a backup" in done.stderr


def test_what_a_killed_writer_left_is_removed(project, out):
    with subprocess.Popen(["true"]) as dead:
        pass
    project.write(f".out.md.0a.{dead.pid}.perseus-tmp", "half")
    project.cli("render", "-o", out)
    assert sorted(os.listdir(project.root)) == [".perseus", "out.md"]


def test_a_closed_pipe_gives_no_traceback(project):
    project.write_source("line\n" * 100_000)
    argv = ["sh", "-c", '"$@" | head -1', "sh", *project.command("render")]
    done = subprocess.run(argv, cwd=project.root, env=project.env, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("line\n", "")


def test_strict_counts_diagnostics_not_warning_signs(project, out):
    project.write_source("> ⚠ my own warning\n")
    assert project.cli("render", "--strict").returncode == 0
    project.configure({"render": {"allow_query_shell": True}})
    project.write_source('@query "echo" fallback="x"\n')
    assert project.cli("render", "--strict", "-o", out).returncode == 1
    assert not out.exists()


@pytest.mark.parametrize("format", ["md", "claude-md", "json"])
def test_check_ignores_volatile_values_and_nothing_else(project, out, format):
    project.open_gates()
    source = (
        'At @{agent "echo $$"} now.\n@query "seq $RANDOM | tail -$((RANDOM % 4 + 1))"\nRule.\n@read .env key=PORT\n'
    )
    project.write_source(source)
    project.write(".env", "PORT=1")

    def check():
        return project.cli("render", "-f", format, "-o", out, "--check").returncode

    assert check() == 1
    project.cli("render", "-f", format, "-o", out)
    assert check() == 0
    project.write_source(source.replace("Rule.\n", ""))
    assert check() == 1
    project.write_source(source)
    project.write(".env", "PORT=2")
    assert check() == 1


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (("render", "nope.md"), 1),
        (("render", "-f", "jsno"), 2),
        (("rendr",), 2),
        (("render", "--check"), 2),
    ],
)
def test_exit_codes(project, out, arguments, code):
    done = project.cli(*arguments)
    assert (done.returncode, done.stdout) == (code, "")
    assert "Traceback" not in done.stderr
