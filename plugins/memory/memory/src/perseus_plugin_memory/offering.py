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
    from perseus_plugin_vault import has_relevant

    scope = moment.notes.get(_KEY)
    return scope is not None and not has_relevant(file, prompt, _LOOKED_AT, scope.get("workspace_hash"))


def _offer(moment: Moment, prompt: str) -> str | None:
    from perseus_plugin_memory import showing
    from perseus_plugin_memory.recalling import ask, relevant_to
    from perseus_plugin_vault import reading_scope

    ctx, scope = moment.engine.context(), reading_scope(moment.engine)
    found = ask(ctx, lambda client: relevant_to(client, prompt, _LOOKED_AT, scope))
    moment.notes[_KEY] = scope
    told: list[str] = moment.held.get(_KEY, [])
    best = found.memories[:_MOST]
    new = [memory for memory in best if f"{memory.id}@{memory.written_ms}" not in told]
    new = _not_yet_known(moment, ctx, new) if new else []
    text = f"{showing.HEADER}\n{showing.bullets(ctx, new)}"
    if not new or len(text.encode(errors="replace")) > moment.room:
        return None
    moment.held[_KEY] = told + [f"{memory.id}@{memory.written_ms}" for memory in new]
    return text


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
