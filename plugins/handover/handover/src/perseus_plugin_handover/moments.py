"""What handover does at each moment. A turn's deeds gather in the conversation's notes until it pauses."""

from __future__ import annotations

import re
import time
from typing import TYPE_CHECKING, Any

from perseus_core import hookimpl

if TYPE_CHECKING:
    from perseus_plugin_conversation import Moment

KEY = "handover"
MOST_FILES = 40
_OPENED, _MOST_OPENED = "handover.opened", 200
_LONGEST_PROMPT, _LONGEST_COMMAND = 400, 200
_NOT_TYPED = ("<task-notification>", "<system-reminder>")
_NEW_BRANCH = r"\bgit (?:switch|checkout|branch)(?: -\S+)* (?:-q?[bBcCmM]|--create) "

Turn = dict[str, Any]


@hookimpl
def perseus_moment(moment: Moment) -> str | None:
    if moment.kind == "tool":
        if KEY in moment.notes:  # it is there only while handover is on, which spares this moment the config
            _note_tool(moment, moment.notes[KEY])
        return None
    if moment.subagent or moment.cause == "subagent":
        return None
    from perseus_plugin_handover.settings import ENABLED

    if not moment.engine.config[ENABLED]:
        moment.notes.pop(KEY, None)
        return None
    turn: Turn = moment.notes.setdefault(KEY, {})
    if moment.kind == "prompt":
        _note_prompt(moment, turn)
    elif moment.kind == "pause" or moment.cause == "compaction":
        from perseus_plugin_handover.saving import save_turn

        save_turn(moment, turn)
        moment.notes[_OPENED] = opened_in(moment)[-_MOST_OPENED:]
        moment.notes[KEY] = {}
    return None if moment.kind == "pause" else _news(moment)


def opened_in(moment: Moment) -> list[str]:
    """The files that this conversation has read or edited, on any branch, while handover was on."""
    turn: Turn = moment.notes.get(KEY, {})
    return list(dict.fromkeys([*moment.notes.get(_OPENED, ()), *turn.get("read", ()), *turn.get("edited", ())]))


def latest_last(earlier: list[str] | tuple[str, ...], later: list[str] | tuple[str, ...]) -> list[str]:
    return [*(name for name in earlier if name not in later), *dict.fromkeys(later)][-MOST_FILES:]


def _news(moment: Moment) -> str | None:
    """A model hears of a branch once: at its start, or at the first prompt after a switch."""
    from perseus_plugin_checkpoints import current_branch

    ctx = moment.engine.context()
    branch, told = current_branch(ctx), moment.held.setdefault(KEY, [])
    if moment.kind == "prompt":
        moment.notes[KEY].setdefault("branch", branch)
    if not moment.room or (branch in told and moment.kind == "prompt"):
        return None
    from perseus_plugin_handover.telling import for_conversation

    moment.held[KEY] = latest_last(told, [branch])
    return for_conversation(ctx, moment, branch)


def _note_prompt(moment: Moment, turn: Turn) -> None:
    from perseus_plugin_records import excerpt

    turn.setdefault("began", time.time())
    if moment.prompt.strip() and not moment.prompt.lstrip().startswith(_NOT_TYPED):
        prompt = excerpt(moment.engine.context(), moment.prompt, _LONGEST_PROMPT)
        turn["asked"] = latest_last(turn.get("asked", []), [prompt])


def _note_tool(moment: Moment, turn: Turn) -> None:
    tool = moment.tool
    if tool.action == "other" or (tool.failed and tool.action != "shell"):
        return
    turn.setdefault("began", time.time())
    edited = tool.paths if tool.action == "edit" else tool.edited
    turn["read"] = latest_last(turn.get("read", []), [path for path in tool.paths if path not in edited])
    turn["edited"] = latest_last(turn.get("edited", []), edited)
    if edited:
        turn["edited_after_test"] = True
    if tool.command:
        turn["ran_commands"] = True
        if "git " in tool.command and re.search(_NEW_BRANCH, tool.command):
            turn["branched"] = True
        _note_test(moment, turn)


def _note_test(moment: Moment, turn: Turn) -> None:
    from perseus_plugin_handover.running_tests import result_of, runs_tests

    if runs_tests(moment.tool.command):
        from perseus_plugin_records import excerpt

        ctx, tool = moment.engine.context(), moment.tool
        result = result_of(tool.command, ctx.mask(tool.output), tool.failed)
        turn["test"], turn["test_result"] = (excerpt(ctx, text, _LONGEST_COMMAND) for text in (tool.command, result))
        turn |= {"edited_after_test": False, "tested": time.time()}
