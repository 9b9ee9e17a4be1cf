"""A correction and an offered memory, as a model receives them."""

from tests.plugins.memory.memory.support import remember


def test_the_model_is_told_a_files_new_name_and_the_memory_that_fits(project, start):
    assistant = start("claude-code")
    project.configure_user({"corrections": {"start_seconds": 30}})  # a busy machine must not put the check off
    project.write("CLAUDE.md", "Start at `src/app.py`.\n")
    project.commit()
    project.git("mv", "src/app.py", "src/main.py")
    project.commit()
    remember(project, "old", "The request timeout is 30 seconds.", days_ago=9)
    remember(project, "new", "Raised the request timeout to 90 seconds.")
    remember(project, "other", "Logging uses winston.")

    [request] = assistant.ask("Exports get cut off. Is the request timeout too short?")
    assert "Start at `src/app.py`." in request.text
    assert request.text.count("CLAUDE.md names `src/app.py`; that is now `src/main.py`.") == 1
    assert request.text.count("Raised the request timeout to 90 seconds.") == 1
    before_the_newer, _, after_it = request.text.partition("Raised the request timeout")
    [older] = [line for line in after_it.splitlines() if "timeout is 30 seconds" in line]
    assert "[may be outdated by `note/new`]" in older
    assert "timeout is 30 seconds" not in before_the_newer
    assert "winston" not in request.text
