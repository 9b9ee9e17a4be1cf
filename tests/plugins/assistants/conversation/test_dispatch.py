import json
import os
import subprocess

import pytest

from perseus_core import process_is_alive
from tests.plugins.assistants.conversation.talk import Talk, add_plugin
from tests.plugins.assistants.refresh.support import eventually

COUNT = """\
moment.held["n"] = moment.held.get("n", 0) + 1
moment.notes["n"] = moment.notes.get("n", 0) + 1
return f"{moment.kind}/{moment.cause} {moment.held['n']} of {moment.notes['n']}" """
KINDS = ("start", "prompt", "tool", "pause")


@pytest.fixture(autouse=True)
def without_handover(project):
    project.configure_user({"handover": {"enabled": False}})


def at_once(project, calls):
    pipe = subprocess.PIPE
    hooks = [
        (subprocess.Popen(project.command(*argv), stdin=pipe, stdout=pipe, cwd=project.root, env=project.env), stdin)
        for argv, stdin in calls
    ]
    for hook, stdin in hooks:
        hook.stdin.write(stdin.encode())
        hook.stdin.flush()
    answers = [hook.communicate(timeout=60)[0].decode() for hook, _ in hooks]
    assert {hook.returncode for hook, _ in hooks} == {0}
    return answers


def test_held_is_each_models_own_and_notes_last_for_the_conversation(project):
    add_plugin(project, "counter", COUNT, *KINDS)
    talk = Talk(project)
    assert talk.start() == "start/new 1 of 1"
    reply = talk.reply("tool", tool_name="Read")
    assert reply == {"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": "tool/ 2 of 2"}}
    assert talk.hears("start", "subagent", agent_id="a") == "start/subagent 1 of 3"
    assert talk.hears("tool", agent_id="a") == "tool/ 2 of 4"
    assert talk.reply("pause", "turn") == {}  # so nothing more is held
    assert talk.start("resume") == "start/resume 3 of 6"
    assert talk.start("compact") == "start/compaction 1 of 7"
    assert Talk(project, identifier="two").start() == "start/new 1 of 1"


@pytest.mark.parametrize("patch", ['{"$patch":{"removeIds":["a"]}}', '{"$patch":{"updates":[{}],"removeIds":["a"]}}'])
def test_a_start_without_an_event_comes_with_the_next_answer(project, patch):
    add_plugin(project, "counter", COUNT, "start", "prompt")
    transcript = project.write("../chat.jsonl", '{"$patch":{"removeIds":["long ago"]}}\n')
    talk = Talk(project, "gemini-cli")
    talk.always["transcript_path"] = str(transcript)
    assert talk.prompt() == "start/new 1 of 1\n\nprompt/ 2 of 2"
    assert talk.hears("tool") == ""
    transcript.write_text(transcript.read_text() + patch + "\n")
    assert talk.hears("tool") == "start/compaction 1 of 3"
    spawn = talk.reply("start", "subagent", tool_name="invoke_agent", tool_input={"prompt": "Look"})
    assert spawn["hookSpecificOutput"]["tool_input"] == {"prompt": "start/subagent 1 of 4\n\nLook"}


@pytest.mark.parametrize("end", [{"kind": "tool", "tool_name": "invoke_agent"}, {"kind": "pause", "cause": "turn"}])
def test_the_tools_of_geminis_subagent_are_its_own_until_it_or_the_turn_ends(project, end):
    add_plugin(project, "who", "return moment.subagent or 'main'", "tool")
    talk = Talk(project, "gemini-cli")
    talk.prompt()
    talk.reply("start", "subagent", tool_name="invoke_agent", tool_input={"prompt": "Look"})
    assert talk.hears("tool", tool_name="read_file") == "unnamed"
    talk.reply(**end)
    assert talk.hears("tool", tool_name="read_file") == "main"


def test_cursor_hears_nothing_at_a_prompt_and_is_told_after_the_next_tool(project):
    add_plugin(project, "counter", COUNT, "start", "prompt")
    talk = Talk(project, "cursor")
    talk.start()
    assert talk.reply("pause", "compaction") == {}
    assert talk.reply("prompt", prompt="Go") is None
    assert talk.reply("tool") == {"additional_context": "start/compaction 1 of 3"}


def test_a_failing_plugin_loses_its_changes_and_the_others_answer(project):
    project.write_source("Hello.\n")
    token = "ghp_" + "a1B2" * 9
    add_plugin(project, "a_raises", f"moment.held['x'] = 1\nraise ValueError('{token}')", "start")
    add_plugin(project, "b_not_json", "moment.notes['x'] = {1}\nreturn 'Unsaid'", "start")
    add_plugin(project, "c_not_text", "return 7", "start")
    add_plugin(project, "d_leaks", f"print('noise')\nreturn f'{token} {{\"x\" in moment.held}}'", "start")
    add_plugin(project, "e_other_kind", "os._exit(3)", "tool")
    text = (talk := Talk(project)).start()
    assert (text.startswith("Hello.\n\n"), text.endswith(" False"), "Unsaid" in text) == (True, True, False)
    assert token not in text + talk.stderr
    assert [name in talk.stderr for name in ("a_raises", "b_not_json", "c_not_text")] == [True] * 3


def test_answers_share_the_cap(project):
    project.write("log.txt", "a line of a long log\n" * 900)
    project.write_source("@read log.txt\n")
    add_plugin(project, "a_small", "return f'Room: {moment.room}'", "start")
    add_plugin(project, "b_large", "return 'é line\\n' * 5000", "start")
    text = Talk(project, "codex").start()
    assert 9_900 < len(text.encode()) < 10_000
    assert 1_000 < int(text.partition("Room: ")[2].split()[0]) < 1_500
    assert text.endswith("é line\n> ✂ The rest is left out.\n")


def test_a_hanging_plugin_is_left_behind_with_no_process(project):
    project.configure({"hook": {"timeout_s": 0.1}})
    project.write_source("Hello.\n")
    command = "echo $$ > ../pid; exec sleep 600"
    add_plugin(project, "hangs", f"moment.engine.context().run_trusted({command!r}, timeout=600)", "start")
    assert Talk(project).start() == "Hello.\n"
    eventually(lambda: not process_is_alive(int((project.home / "pid").read_text())))


@pytest.mark.skipif(os.name == "nt", reason="the stand-in for git is a shell script")
def test_a_hook_that_runs_out_of_time_ends_the_git_that_hangs(project):
    project.configure({"hook": {"timeout_s": 0.1}})
    project.write_source("Hello.\n")
    project.commit()
    project.write("../slow/git", '#!/bin/sh\necho $$ >> "$HOME/pids"\nexec sleep 60\n').chmod(0o755)
    project.env["PATH"] = f"{project.home / 'slow'}{os.pathsep}{project.env['PATH']}"
    code = "def on_render_start(payload):\n    from perseus_core import open_engine\n"
    code += "    open_engine().context().git('status', timeout=30)\n"
    project.write(project.perseus_home / "hooks/slow.py", code)
    assert "ran out of time" in Talk(project).start()
    pids = (project.home / "pids").read_text().split()
    assert pids
    # A killed orphan counts as alive until the system has reaped it.
    eventually(lambda: not any(process_is_alive(int(pid)) for pid in pids))


def test_hooks_that_run_at_once_lose_no_note(project):
    add_plugin(project, "counter", f"time.sleep(0.05)\n{COUNT}", "tool")
    talk = Talk(project)
    talk.start()
    answers = at_once(project, [talk.arguments("tool")] * 4)
    assert sorted(json.loads(one)["hookSpecificOutput"]["additionalContext"][-1] for one in answers) == list("1234")


def test_of_a_hook_that_is_installed_twice_one_answers(project):
    project.write_source("Hello.\n")
    talk = Talk(project)
    for source in ("startup", "compact"):
        assert sorted("Hello." in one for one in at_once(project, [talk.arguments("start", source=source)] * 2)) == [
            0,
            1,
        ]


def test_damaged_state_costs_only_a_repeat(project):
    project.write_source("Hello.\n")
    talk = Talk(project)
    talk.start()
    [file] = (project.perseus_home / "cache/conversations").iterdir()
    assert file.stat().st_mode & 0o077 == 0
    file.write_bytes(b"not a database" * 100)
    assert [talk.prompt() for _ in range(3)] == ["", "Hello.\n", ""]


def test_vs_code_and_copilot_each_get_their_own_shape_from_claudes_hook(project):
    project.write_source("Hello.\n")
    stamped = {"hook_event_name": "SessionStart", "session_id": "s", "timestamp": "2026-12-25T13:40:02.549Z"}
    answer = json.loads(project.cli("hook", "claude-code", stdin=json.dumps(stamped)).stdout)
    assert answer["hookSpecificOutput"]["additionalContext"] == "Hello.\n"
    project.env["COPILOT_CLI"] = "1"
    answer = json.loads(project.cli("hook", "claude-code", stdin=json.dumps(stamped)).stdout)
    assert answer == {"additionalContext": "Hello.\n"}


def test_a_quiet_tool_event_opens_no_engine(project):
    project.write_source("Hello.\n")
    talk = Talk(project)
    talk.start()
    project.env["PYTHONPROFILEIMPORTTIME"] = "1"
    assert talk.hears("tool", tool_name="Bash", tool_input={"command": "ls"}) == ""
    imported = {line.rpartition("|")[2].strip() for line in talk.stderr.splitlines()}
    assert "perseus_plugin_hosts.table" in imported
    assert not imported & {"perseus_core.engine", "click", "subprocess", "yaml"}


def test_copilots_races_give_one_start_and_lose_no_compaction(project):
    add_plugin(project, "counter", COUNT, "start")
    talk = Talk(project, "copilot")
    assert (talk.prompt(), talk.start("new")) == ("", "start/new 1 of 1")
    transcript = project.write("../events.jsonl", "{}\n")
    talk.reply("pause", "compaction", transcriptPath=str(transcript))
    assert talk.hears("tool") == ""
    transcript.write_text('{}\n{"type":"session.compaction_complete","data":{"success":true}}\n')
    assert (talk.start("resume"), talk.prompt()) == ("start/compaction 1 of 2", "")
