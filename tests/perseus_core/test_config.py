import pytest

from perseus_core import Setting

GATE = Setting("render.allow_query_shell", bool, False)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("render:\n  a: [1\n  b: 2\n", 3, "expected"),
        ("render:\n\tdedup: true\n", 2, "tab"),
        ("- a\n", 1, "map"),
        ("render:\n  max_read_bytes: lots\n", 2, "whole number"),
        ("render: 5\n", 1, "section"),
        ("permissions:\n  profile: yolo\n", 2, "one of"),
    ],
)
def test_a_bad_config_is_one_line_with_file_line_and_cause(project, text, line, cause):
    project.write_source("text\n")
    project.write(".perseus/config.yaml", text)
    done = project.cli("render")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert f"config.yaml:{line}:" in done.stderr
    assert cause in done.stderr


def test_an_empty_section_gives_defaults_and_unknown_keys_pass(project):
    project.write(".perseus/config.yaml", "render:\nsomething_else: {a: 1}\n")
    assert project.render("text\n").diagnostics == []


def test_a_quoted_false_is_false(project):
    project.write(project.perseus_home / "config.yaml", 'render:\n  allow_outside_workspace: "false"\n')
    project.write("../outside.txt", "x")
    assert "outside the workspace" in project.render("@read ../outside.txt").text


@pytest.mark.parametrize(("text", "meant"), [("rendr: {}", "render"), ("render: {dedupe: true}", "render.dedup")])
def test_a_slip_in_a_key_gets_a_note(project, text, meant):
    project.write(".perseus/config.yaml", text)
    (note,) = project.render("text\n").diagnostics
    assert (note.level, note.hint, note.line) == ("note", f"did you mean {meant}?", 1)


def test_maps_merge_and_lists_replace(project):
    project.configure_user({"x": {"map": {"a": 1, "b": 1}, "list": [1]}})
    project.configure({"x": {"map": {"b": 2}, "list": [2]}})
    config = project.engine().config
    assert config[Setting("x.map", dict, {"z": 0})] == {"z": 0, "a": 1, "b": 2}
    assert config[Setting("x.list", list, [])] == [2]


def test_older_section_names_load(project):
    project.configure({"old": {"size": 3}})
    assert project.engine().config[Setting("new.size", int, 1, older_keys=("old.size",))] == 3


@pytest.mark.parametrize(
    ("user", "workspace", "is_open"),
    [
        ({"permissions": {"profile": "power-user"}}, {}, True),
        ({"permissions": {"profile": "power-user"}, "render": {"allow_query_shell": False}}, {}, False),
        ({"render": {"allow_query_shell": True}}, {"permissions": {"profile": "balanced"}}, True),
        ({"render": {"allow_query_shell": True}}, {"render": {"allow_query_shell": False}}, False),
        ({"permissions": {"profile": "strict"}}, {"render": {"allow_query_shell": True}}, False),
        ({"render": {"allow_query_shell": False}}, {"permissions": {"profile": "development"}}, False),
        ({}, {"permissions": {"profile": "development"}}, True),
    ],
)
def test_profiles_and_explicit_keys(project, user, workspace, is_open):
    project.configure_user(user)
    project.configure(workspace)
    assert project.engine().config[GATE] is is_open


def test_the_workspace_is_found_from_a_subfolder_and_never_is_the_home(project):
    project.write_source("found\n")
    assert project.cli("render", cwd=project.write("a/b/file", "").parent).stdout == "found\n"
    project.write(project.perseus_home / "context.md", "@perseus\nwrong\n")
    done = project.cli("render", cwd=project.write("../elsewhere/file", "").parent)
    assert (done.returncode, done.stdout) == (1, "")
    assert "elsewhere" in done.stderr
