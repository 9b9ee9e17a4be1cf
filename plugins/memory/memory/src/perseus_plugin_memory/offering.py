"""The memories that the hook offers at a prompt."""

from __future__ import annotations

from typing import TYPE_CHECKING

from perseus_core import PerseusError, hookimpl

if TYPE_CHECKING:
    from pathlib import Path

    from perseus_core import Context
    from perseus_plugin_conversation import Moment
    from perseus_vault_client import Memory

_KEY = "memories"
_MOST, _LOOKED_AT = 2, 4
_SHORTEST_PROMPT = 8


@hookimpl
def perseus_moment(moment: Moment) -> str | None:
    if moment.kind != "prompt" or len(moment.prompt) < _SHORTEST_PROMPT or not moment.room:
        return None
    from perseus_plugin_memory.settings import AT_PROMPT
    from perseus_plugin_vault import AUTO_INJECT, ENABLED, choose

    engine = moment.engine
    if not all(engine.config[setting] for setting in (ENABLED, AUTO_INJECT, AT_PROMPT)):
        return None
    chosen = choose(engine)
    # Starting another Vault at every prompt would take too long.
    if chosen.command or (chosen.file and not chosen.file.exists()):
        return None
    prompt = engine.redact(moment.prompt[:2000])
    try:
        return None if chosen.file and _would_stay_silent(moment, chosen.file, prompt) else _offer(moment, prompt)
    except PerseusError:
        return None  # nobody asked, and the start has reported an outage


def _would_stay_silent(moment: Moment, file: Path, prompt: str) -> bool:
    """Not known at a conversation's first search, which names the workspace and follows a project that has moved."""
    from perseus_plugin_vault import relevant_entities

    if (scope := moment.notes.get(_KEY)) is None:
        return False
    found = relevant_entities(file, prompt, _LOOKED_AT, scope.get("workspace_hash"))
    return all(_version(entity.id, entity.recorded_at) in moment.held.get(_KEY, ()) for entity in found[:_MOST])


def _version(name: str, written_ms: int | None) -> str:
    return f"{name}@{written_ms}"


def _offer(moment: Moment, prompt: str) -> str | None:
    from perseus_plugin_memory import showing
    from perseus_plugin_memory.recalling import ask, relevant_to
    from perseus_plugin_vault import reading_scope

    ctx, scope = moment.engine.context(), reading_scope(moment.engine)
    found = ask(ctx, lambda client: relevant_to(client, prompt, _LOOKED_AT, scope))
    moment.notes[_KEY] = scope
    told: list[str] = moment.held.get(_KEY, [])
    untold = [memory for memory in found.memories[:_MOST] if _version(memory.id, memory.written_ms) not in told]
    new = _not_yet_known(moment, ctx, untold) if untold else []
    text = f"{showing.HEADER}\n{showing.bullets(ctx, new)}" if new else ""
    if len(text.encode(errors="replace")) > moment.room:
        return None
    moment.held[_KEY] = told + [_version(memory.id, memory.written_ms) for memory in untold]
    return text or None


def _not_yet_known(moment: Moment, ctx: Context, memories: list[Memory]) -> list[Memory]:
    """Less those that a render has shown, through the hook or in a file that the assistant loads."""
    from perseus_plugin_conversation import loaded_texts
    from perseus_plugin_memory.showing import wordings

    in_files = "\n".join(loaded_texts(moment).values())
    return [
        memory
        for memory in memories
        if not any(moment.has_heard(text) or text in in_files for text in wordings(ctx, memory))
    ]
