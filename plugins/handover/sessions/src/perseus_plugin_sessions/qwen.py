"""Qwen Code: a folder for each working directory, and a JSON Lines file for each conversation."""

import os
from collections.abc import Iterator
from functools import partial
from typing import Any

from perseus_core import Context
from perseus_plugin_records import epoch_seconds
from perseus_plugin_sessions import places
from perseus_plugin_sessions.conversation import Candidate, Conversation, Message, UnknownFormatError, field, text_parts
from perseus_plugin_sessions.reading import json_lines, opening_messages


def find(ctx: Context) -> Iterator[Candidate]:
    variable = "QWEN_RUNTIME_DIR" if ctx.peek_env("QWEN_RUNTIME_DIR") else "QWEN_HOME"
    projects = places.host_folder(ctx, variable, "~/.qwen") / "projects"
    ctx.track(projects)
    # In lower case, as it is on Windows; the records decide anyway.
    starts = tuple(f"{places.dashed(path).lower()}-" for path in places.workspace_paths(ctx))
    for name in places.names_in(projects):
        if f"{name.lower()}-".startswith(starts):
            ctx.track(chats := projects / name / "chats")
            files = [os.path.join(chats, one) for one in places.names_in(chats) if one.endswith(".jsonl")]
            yield from places.candidates("Qwen Code", files, partial(_read, ctx))


def _read(ctx: Context, path: str, wanted: int) -> Conversation | None:
    if (first := next(json_lines(path), None)) is None:
        return None
    if "cwd" not in first:
        raise UnknownFormatError(path)
    if not places.is_in_workspace(ctx, first["cwd"]):
        return None
    started = epoch_seconds(first.get("timestamp")) or os.path.getmtime(path)
    return Conversation(started, *opening_messages(path, message, wanted))


def message(record: dict[str, Any]) -> Message | None:
    is_prompt = record.get("type") == "user" and record.get("provenance", "real_user") == "real_user"
    parts = field(record, "message", "parts")
    if not (is_prompt or record.get("type") == "assistant") or not isinstance(parts, list):
        return None
    texts = text_parts([part for part in parts if not field(part, "thought")])
    # What hooks add to a prompt comes as further parts.
    return Message(is_prompt, texts[0] if is_prompt else "\n".join(texts)) if texts else None
