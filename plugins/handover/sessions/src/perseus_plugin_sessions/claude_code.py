"""Claude Code: a folder for each working directory, and a JSON Lines file for each conversation."""

import os
from collections.abc import Iterator
from functools import partial
from typing import Any

from perseus_core import Context
from perseus_plugin_records import epoch_seconds
from perseus_plugin_sessions import places
from perseus_plugin_sessions.conversation import Candidate, Conversation, Message, UnknownFormatError, field, text_parts
from perseus_plugin_sessions.reading import is_small, json_lines

_LONGEST_FOLDER_NAME = 200
_TITLES = ("customTitle", "aiTitle", "lastPrompt", "summary")
_HIDDEN = ("isMeta", "isSidechain", "isCompactSummary")
_BOOKKEEPING = ("summary", "system", "file-history-snapshot", "queue-operation", "progress", "attachment")
_NOT_TYPED = (
    "<local-command-",
    "<system-reminder>",
    "<ide_",
    "<bash-",
    "<task-notification>",
    "<session-start-hook>",
    "[Request interrupted",
)


def find(ctx: Context) -> Iterator[Candidate]:
    projects = places.host_folder(ctx, "CLAUDE_CONFIG_DIR", "~/.claude") / "projects"
    ctx.track(projects)
    own = [places.dashed(path)[:_LONGEST_FOLDER_NAME] for path in places.workspace_paths(ctx)]
    starts = tuple(f"{name}-" for name in own)
    # A subfolder's name starts with the workspace's, and so does a neighbour's: the records decide.
    for folder in (projects / name for name in places.names_in(projects) if f"{name}-".startswith(starts)):
        ctx.track(folder)
        names = [name for name in places.names_in(folder) if not name.startswith("agent-")]  # subagents
        files = [os.path.join(folder, name) for name in names if name.endswith(".jsonl")]
        yield from places.candidates("Claude Code", files, partial(_read, ctx, folder.name in own))


def _read(ctx: Context, in_own_folder: bool, path: str, wanted: int) -> Conversation | None:
    messages: list[Message] = []
    titles: dict[str, str] = {}
    command = ""
    started, is_placed, has_prompt, is_known, is_empty, whole = None, False, False, False, True, is_small(path)
    for record in json_lines(path):
        if not is_placed and "cwd" in record:
            if not places.is_in_workspace(ctx, record["cwd"]):
                return None
            is_placed = True
        titles |= {key: record[key] for key in _TITLES if isinstance(record.get(key), str)}
        is_known, is_empty = is_known or _is_known(record), False
        started = started or epoch_seconds(record.get("timestamp"))
        command = command if messages else _command(record) or command
        if said := message(record):
            if command and not (messages or said.is_prompt):  # the model answers it, so it was the prompt
                messages.append(Message(True, command))
                has_prompt = True
            messages.append(said)
            has_prompt = has_prompt or said.is_prompt
        if not whole and has_prompt and len(messages) >= wanted:
            break
    if not (is_known or is_empty) and (in_own_folder or is_placed):
        raise UnknownFormatError(path)
    title = next((titles[key] for key in _TITLES if key in titles), "")
    if not is_placed:
        return None
    return Conversation(started or os.path.getmtime(path), messages, len(messages) if whole else None, title)


def _is_known(record: dict[str, Any]) -> bool:
    if record.get("type") in ("user", "assistant"):
        return "cwd" in record and isinstance(field(record, "message", "content"), str | list)
    return record.get("type") in _BOOKKEEPING or any(key in record for key in _TITLES)


def message(record: dict[str, Any]) -> Message | None:
    if record.get("type") not in ("user", "assistant") or any(record.get(flag) for flag in _HIDDEN):
        return None
    parts = text_parts(field(record, "message", "content"))
    if record["type"] == "user":
        parts = list(filter(None, map(_as_typed, parts)))
    return Message(record["type"] == "user", "\n".join(parts)) if parts else None


def _command(record: dict[str, Any]) -> str:
    return _inside("command-name", "".join(text_parts(field(record, "message", "content"))))


def _as_typed(text: str) -> str:
    """What the user wrote. A slash command says what was asked only if it has arguments."""
    if text.lstrip().startswith("<command-"):
        name, arguments = (_inside(tag, text) for tag in ("command-name", "command-args"))
        return f"{name} {arguments}" if arguments else ""
    return "" if text.lstrip().startswith(_NOT_TYPED) else text


def _inside(tag: str, text: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()
