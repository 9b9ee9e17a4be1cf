import pytest

from perseus_core.testing import Project
from perseus_plugin_sessions import last_answer, recent_conversations
from tests.plugins.handover.sessions import support
from tests.plugins.handover.sessions.sampling import PLACES, SAID, restore


@pytest.mark.parametrize("assistant", PLACES)
def test_a_real_transcript_is_read_and_belongs_to_its_project_alone(project, assistant):
    restore(assistant, project.home, project.root)
    ctx = project.engine().context()
    ((conversation,), unknown) = recent_conversations(ctx, 5)
    assert tuple(message.text.strip('"') for message in conversation.opening) == SAID
    assert (conversation.message_count, unknown, ctx.record.diagnostics) == (4, [], ())
    assert assistant in conversation.assistant.lower()
    assert recent_conversations(Project(project.home, "project-2").engine().context(), 5) == ([], [])


@pytest.mark.parametrize("assistant", PLACES)
def test_conversations_follow_a_moved_project_until_another_takes_its_path(project, assistant):
    project.write_source("@session")
    restore(assistant, project.home, project.root)
    listed = project.render("@session").text
    project.root.rename(project.home / "shop")
    moved = Project(project.home, "shop")
    assert SAID[0] in listed and moved.render("@session").text == listed
    project.root.mkdir()
    assert SAID[0] not in moved.render("@session").text


def test_a_nested_project_stays_apart_after_a_move(project):
    project.write_source("@session")
    nested = Project(project.home, "project/vendor").root
    for name, folder in {"Below": project.root / "src", "Nested": nested, "Beside": f"{project.root}-2"}.items():
        support.claude(project.home, folder, name, name)
    project.render("@session")
    project.root.rename(project.home / "shop")
    found = recent_conversations(Project(project.home, "shop").engine().context(), 5).conversations
    assert [one.asked for one in found] == ["Below"]


@pytest.mark.parametrize("assistant", PLACES)
def test_a_damaged_transcript_is_named(project, assistant):
    restore(assistant, project.home, project.root).write_bytes(b"\x00\xff not a transcript\n" * 50)
    (diagnostic,) = project.render("@session").diagnostics
    assert "skipped a damaged transcript" in diagnostic.message


@pytest.mark.parametrize("assistant", [name for name, place in PLACES.items() if place.endswith(".jsonl")])
def test_the_last_answer_is_found_at_the_end_and_only_if_there_is_one(project, assistant):
    file = restore(assistant, project.home, project.root)
    whole = file.read_text("utf-8")
    file.write_text(whole * 100 + '{"half": ', "utf-8")
    assert last_answer(file) == SAID[-1]
    file.write_text(whole[: whole.index(SAID[-1])].rpartition("\n")[0], "utf-8")
    assert last_answer(file) == ""


def test_a_slash_command_that_the_model_answered_is_what_was_asked(project):
    def command(name):
        return support.claude_record(project.root, "user", f"<command-name>{name}</command-name>")

    answer = support.claude_record(project.root, "assistant", "I wrote the file.")
    support.write_lines(
        support.claude_file(project.home, project.root, "a"), [command("/clear"), command("/init"), answer]
    )
    support.write_lines(support.claude_file(project.home, project.root, "b"), [command("/exit")])
    assert [one.asked for one in recent_conversations(project.engine().context(), 5).conversations] == ["/init"]


def test_what_a_hook_put_before_a_gemini_prompt_is_not_its_title(project):
    support.gemini(project.home, project.root, "a", "<hook_context># Rules\nBe brief</hook_context>\n\nFix the login")
    assert "— Fix the login `" in project.render("@session").text
