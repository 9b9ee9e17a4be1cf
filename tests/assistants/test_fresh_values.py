"""What the model is sent, from the first request to the one after compaction."""

import json

import pytest

LONG_ANSWER = {"text": " ".join(map(str, range(9000)))}  # or a summary would save nothing, and be thrown away


def test_a_conversation_holds_the_current_branch_throughout(project, assistant):
    first, *_, last = assistant.ask("FIRST_PROMPT", [assistant.read("src/app.py"), LONG_ANSWER])
    assert "FIRST_PROMPT" in first.text
    assert told(first, "old-branch") == told(last, "old-branch") == 1
    assert "APP_BODY" in last.text

    project.git("switch", "-qc", "new-branch")
    [resumed] = assistant.ask("SECOND_PROMPT", [LONG_ANSWER], resume=True)
    assert "FIRST_PROMPT" in resumed.text
    assert "SECOND_PROMPT" in resumed.text
    assert told(resumed, "new-branch") == 1
    # No assistant lets a hook edit its history, so there the old value is followed by its correction.
    assert resumed.text.rfind(line("old-branch")) < resumed.text.find(line("new-branch"))

    first, *_, compacted = assistant.ask("THIRD_PROMPT", assistant.compaction(), resume=True)
    assert told(first, "new-branch") == 1
    assert "MOCK_SUMMARY" in compacted.text
    assert (told(compacted, "old-branch"), told(compacted, "new-branch") > 0) == (0, True)
    assert "hook error" not in assistant.output.lower()


@pytest.mark.parametrize("loser", ["sessionStart", "userPromptSubmitted"])
def test_copilot_is_told_once_whichever_of_its_first_two_hooks_wins(project, start, loser):
    assistant = start("copilot")
    settings = json.loads((project.root / ".github/hooks/perseus.json").read_text("utf-8"))
    for entry in settings["hooks"][loser]:
        entry["bash"] = f"sleep 2; {entry['bash']}"
    project.write(".github/hooks/perseus.json", json.dumps(settings))
    [first] = assistant.ask("FIRST_PROMPT", [{"text": "Done"}])
    project.git("switch", "-qc", "new-branch")
    [resumed] = assistant.ask("SECOND_PROMPT", [{"text": "Done"}], resume=True)
    assert (told(first, "old-branch"), told(resumed, "old-branch"), told(resumed, "new-branch")) == (1, 0, 1)


def test_gemini_is_told_again_after_a_compaction_that_also_updates_its_list_of_files(start):
    assistant = start("gemini-cli")
    for prompt in ("FIRST_PROMPT", "SECOND_PROMPT"):
        assistant.ask(prompt, [LONG_ANSWER], resume=prompt == "SECOND_PROMPT")
    *_, last = assistant.ask("THIRD_PROMPT", [assistant.create("new.txt", "x"), *assistant.compaction()], resume=True)
    assert ("MOCK_SUMMARY" in last.text, told(last, "old-branch")) == (True, 1)


def test_a_subagent_is_told_too(assistant):
    requests = assistant.ask("MAIN_PROMPT", assistant.subagent("SUB_TASK"))
    own = [request for request in requests if "SUB_TASK" in request.text and "MAIN_PROMPT" not in request.text]
    # Qwen has no way in before a subagent's first tool call has ended.
    assert told(own[assistant.name == "qwen-code"], "old-branch") == 1


def test_a_checkpoint_is_saved_through_our_server_from_a_cold_start(project, assistant):
    first, *_ = assistant.ask("Save it", assistant.mcp("perseus_checkpoint", task="SAVED_TASK"))
    assert "perseus" in " ".join(first.tools) or "mcp__perseus" in first.text
    assert "SAVED_TASK" in project.cli("recover").stdout, assistant.output


def line(branch):
    return f"Branch: `{branch}`"


def told(request, branch):
    return request.text.count(line(branch))
