"""Other spellings of a path, other drives and hosts, and files that are held open."""

import ctypes
import os
import tempfile
import threading
from pathlib import Path

import pytest

from perseus_core import PerseusError, write_atomic
from perseus_plugin_conversation.hook.shell import files_of

pytestmark = pytest.mark.windows


def short_name(path):
    buffer = ctypes.create_unicode_buffer(260)
    assert ctypes.windll.kernel32.GetShortPathNameW(str(path), buffer, 260)
    return Path(buffer.value).name


@pytest.mark.parametrize("name", ["private-notes.txt", ".env.local"])
@pytest.mark.parametrize("spelling", ["{upper}", "{name}.", "{name} ", "{short}", "{name}::$DATA", "sub\\..\\{upper}"])
def test_a_public_caller_cannot_reach_a_private_file_by_another_name(project, name, spelling):
    project.write(".gitignore", "private-notes.txt\n")
    project.write("sub/public.txt", "public text")
    short = short_name(project.write(name, "private text"))
    written = spelling.format(name=name, upper=name.upper(), short=short)
    assert "private text" in project.render(f"@read {short}").text
    text = project.render(f"@read '{written}'\n@read sub\\public.txt", public_only=True).text
    assert "private text" not in text and "public text" in text


def test_a_file_is_written_once_an_editor_lets_go(project):
    output = project.write("out.md", "old")
    held = output.open()
    threading.Timer(0.3, held.close).start()
    write_atomic(output, "new")
    assert output.read_text() == "new"


def test_a_file_that_stays_open_is_named_and_kept(project):
    output = project.write("out.md", "old")
    with output.open(), pytest.raises(PerseusError, match=r"out\.md"):
        write_atomic(output, "new")
    assert (output.read_text(), sorted(os.listdir(project.root))) == ("old", [".perseus", "out.md"])


def test_a_variables_name_has_no_case(project):
    assert project.render("@env Path").text.strip() == project.env["PATH"]


def test_listed_paths_have_slashes(project):
    project.write("src/app/main.py", "")
    assert project.render("@list src type=files depth=2").text == "- app/main.py\n"


@pytest.mark.parametrize("line", ["@read src\\new.txt", "@macro show %f%\n@read %f%\n@endmacro\n@show src\\new.txt"])
def test_a_backslash_separates_folders(project, line):
    project.write("src/new.txt", "found")
    assert "\nfound\n" in project.render(line).text


@pytest.mark.skipif(not os.path.isdir("D:\\"), reason="there is no second drive")
@pytest.mark.parametrize(
    "commands", [["init"], ["quickstart --workspace", "check --workspace", "pack show --workspace"]]
)
def test_a_workspace_on_another_drive(project, commands):
    with tempfile.TemporaryDirectory(dir="D:\\") as other:
        for command in commands:
            done = project.cli(*command.split(), other)
            assert done.returncode == 0, (command, done.stderr)
        assert Path(other, ".perseus/context.md").exists()


def test_the_audit_log_rotates(project):
    project.configure_user({"audit": {"max_log_bytes": 10}})
    audit = project.engine().audit
    for number in range(3):
        audit.record("test", number=number)
    assert [event["number"] for event in audit.events()] == [2]


def test_a_path_as_git_bash_spells_it_names_the_file_that_a_command_reads(project):
    file = project.write("my src/a.py", "")
    spelled = f"/{file.drive[0].lower()}{file.parent.as_posix()[2:]}"
    for command in (f'cat "{spelled}/a.py"', f'cd "{spelled}" && cat a.py'):
        assert list(map(Path, files_of(command, project.home)[0])) == [file]
