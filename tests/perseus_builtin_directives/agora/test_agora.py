import pytest


@pytest.fixture
def filled(project):
    project.write("tasks/task-01-a.md", "---\nid: login\ntitle: A | B\nstatus: in_progress\nclaimed_by: codex\n---\n")
    project.write("tasks/task-02-b.md", "```\n# Code\n```\n# Second\n**Status: Blocked** **Scope:** Small\n")
    project.write("tasks/README.md", "# Not a task\n")
    return project


@pytest.mark.parametrize("name", ["agora", "ag"])
def test_the_table(filled, name):
    assert filled.render(f"@{name}\n").text.splitlines() == [
        "| ID | Scope | Title | Status |",
        "|---|---|---|---|",
        "| login | medium | A \\| B | in_progress (codex) |",
        "| task-02 | small | Second | blocked |",
    ]


@pytest.mark.parametrize(("options", "rows"), [("status=open,blocked", 1), ("scope=Small", 1), ("status=all", 2)])
def test_filters(filled, options, rows):
    assert len(filled.render(f"@agora {options}\n").text.splitlines()) == rows + 2


def test_empty_states_are_one_plain_line(project):
    document = project.render("@agora\n")
    assert (document.text, document.diagnostics) == ("No tasks.\n", [])
    project.write("tasks/task-01.md", "# A\n")
    assert project.render("@agora status=blocked\n").text == "No tasks match.\n"


@pytest.mark.parametrize("content", ["---\nid: [\n---\n", "---\nid: never closed\n", b"\0\1"])
def test_a_damaged_task_is_named_and_the_good_ones_are_shown(filled, content):
    filled.write("tasks/task-03-bad.md", content)
    document = filled.render("@agora\n")
    assert len(document.text.splitlines()) == 4
    assert [(one.level, "task-03-bad.md" in one.message) for one in document.diagnostics] == [("note", True)]


def test_the_folder_cannot_be_outside_the_workspace(project):
    project.configure({"agora": {"tasks_dir": ".."}})
    assert "outside the workspace" in project.render("@agora\n").text
