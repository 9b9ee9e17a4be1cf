import pytest

NOTHING = "Nothing has changed since the last session.\n"


@pytest.fixture
def started(project):
    project.write_source("@context-diff\n")
    project.write("tasks/task-01.md", "# One\n")
    project.write("tasks/task-02.md", "# Two\n")
    project.commit()
    project.invoke("message", subject="Before")
    assert project.render().text == "Baseline recorded: changes will show from here on.\n"
    return project


def test_git_tasks_inbox_and_checkpoints(started):
    assert started.render().text == NOTHING
    started.git("checkout", "-qb", "fix")
    started.write("tasks/task-01.md", "**Status: blocked**\n")
    (started.root / "tasks/task-02.md").rename(started.root / "tasks/task-03.md")
    started.commit()
    started.invoke("message", subject="Hi", sender="codex")
    started.invoke("checkpoint", task="Fix login")
    lines = started.render().text.splitlines()
    assert lines[0] == "## Since last session"
    assert lines[4:] == [
        "- **Git:** 1 commit since, now on branch `fix`, 3 files changed",
        "- **Tasks:** `task-01` open → blocked; `task-03` is new (open); `task-02` was removed",
        "- **Inbox:** 1 new message: Hi (from codex)",
        "- **Checkpoints:** 1 new, the latest: Fix login",
    ]


def test_news_stays_for_a_session_and_goes_with_the_next(started):
    started.invoke("message", subject="Hi")
    assert "Hi" in started.render().text and "Hi" in started.render().text
    started.configure_user({"context_diff": {"session_s": 0}})
    assert "Hi" in started.render().text
    assert started.render().text == NOTHING


def test_a_render_that_nobody_reads_uses_nothing_up(started):
    started.configure_user({"context_diff": {"session_s": 0}})
    started.invoke("message", subject="Hi")
    started.engine().resolve()
    assert "Hi" in started.render().text


def test_the_tool_can_reset(started):
    started.invoke("message", subject="Hi")
    assert "Hi" in started.invoke("context-diff").output
    started.invoke("context-diff", reset="true")
    assert started.render().text == NOTHING


def test_a_damaged_baseline_starts_afresh(started):
    [file] = (started.perseus_home / "context-diff").iterdir()
    file.write_text("[1]")
    document = started.render()
    assert document.text.startswith("Baseline recorded") and file.name in document.diagnostics[0].message
