"""Gemini CLI: a folder for each project, with a log of changes (formerly one JSON object) for each conversation."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from perseus_core import Context, DirectiveError, read_text_file
from perseus_plugin_records import epoch_seconds
from perseus_plugin_sessions import places
from perseus_plugin_sessions.conversation import (
    OPENING_MESSAGES,
    Candidate,
    Conversation,
    Message,
    UnknownFormatError,
    field,
    text_parts,
)
from perseus_plugin_sessions.reading import is_small, json_lines, json_object

_NOT_TYPED = ("<session_context>", "<state_snapshot>")
_FROM_HOOKS = re.compile(r"<hook_context>.*?(?:</hook_context>|\Z)", re.DOTALL)


def find(ctx: Context) -> Iterator[Candidate]:
    home = places.host_folder(ctx, "GEMINI_CLI_HOME", "~") / ".gemini"
    ctx.track(home / "tmp")
    for name, root in _project_folders(ctx, home).items():
        chats = home / "tmp" / name / "chats"
        ctx.track(chats)
        names = places.names_in(chats)
        # A conversation that is resumed in the newer form leaves its old file behind.
        current = [one for one in names if one.endswith(".jsonl") or (one.endswith(".json") and f"{one}l" not in names)]
        yield from places.candidates("Gemini CLI", [os.path.join(chats, one) for one in current], partial(_read, root))


def _project_folders(ctx: Context, home: Path) -> dict[str, str]:
    """Folder names with their projects' roots: the root's hash, or a short name that `projects.json` gives it."""
    folders = {_hash(path): path for path in places.workspace_paths(ctx)}
    with suppress(DirectiveError, ValueError):
        named = field(json.loads(read_text_file(home / "projects.json")), "projects")
        for root, name in named.items() if isinstance(named, dict) else ():
            if places.is_in_workspace(ctx, root):
                folders |= {str(name): root, _hash(root): root}
    return folders


def _hash(root: str) -> str:
    return hashlib.sha256(os.fsencode(root)).hexdigest()


def _read(root: str, path: str, wanted: int) -> Conversation | None:
    chat, whole = _replay(path) if path.endswith(".jsonl") else json_object(path, OPENING_MESSAGES)
    if not chat and path.endswith(".jsonl"):
        return None
    if "sessionId" not in chat or not isinstance(chat.get("messages"), list):
        raise UnknownFormatError(path)
    if (
        chat.get("projectHash") not in (None, _hash(root), Path(path).parent.parent.name)
        or chat.get("kind") == "subagent"
    ):
        return None
    messages = list(filter(None, map(message, chat["messages"])))
    times = (chat.get("startTime"), *(field(one, "timestamp") for one in chat["messages"][:1]))
    started = next(filter(None, map(epoch_seconds, times)), None) or os.path.getmtime(path)
    return Conversation(started, messages, len(messages) if whole else None, "".join(text_parts(chat.get("summary"))))


def _replay(path: str) -> tuple[dict[str, Any], bool]:
    """The object that the log builds. A later record can take back a prompt, so this reads on past the first."""
    chat: dict[str, Any] = {}
    messages: dict[str, Any] = {}
    whole, is_empty = is_small(path), True
    for record in json_lines(path):
        is_empty = False
        if "$rewindTo" in record:
            while str(record["$rewindTo"]) in messages:
                messages.popitem()
        elif isinstance(patch := record.get("$patch"), dict):
            # What it removes is kept: compaction takes the first prompt from the model, but it was still asked.
            for update in [patch, *(patch["updates"] if isinstance(patch.get("updates"), list) else [])]:
                if isinstance(known := messages.get(str(field(update, "id"))), dict):
                    known.update(update)
        elif "id" in record:
            messages[str(record["id"])] = record
        else:
            chat |= record["$set"] if isinstance(record.get("$set"), dict) else record
            if isinstance(replaced := chat.pop("messages", None), list):
                messages = {str(field(one, "id")): one for one in replaced}
        if not whole and len(messages) >= OPENING_MESSAGES:
            break
    return {} if is_empty else chat | {"messages": list(messages.values())}, whole


def message(record: Any) -> Message | None:
    parts = text_parts(field(record, "displayContent") or field(record, "content"))
    text = _FROM_HOOKS.sub("", "\n".join(part for part in parts if not part.lstrip().startswith(_NOT_TYPED))).strip()
    kind = field(record, "type")
    return Message(kind == "user", text) if text and kind in ("user", "gemini") else None
