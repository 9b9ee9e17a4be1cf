"""Asking the Vault on behalf of a directive."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from perseus_plugin_vault import (
    FALLBACK,
    Backend,
    as_perseus_errors,
    change_marker,
    client_for,
    connect,
    database_file,
    unreachable,
    with_doubts,
)
from perseus_vault_client import Memory, Recall, State, VaultClient, VaultTimeoutError, VaultUnavailableError

if TYPE_CHECKING:
    from perseus_core import Context

_ROOMY = 200_000


def ask(ctx: Context, question: Callable[[VaultClient], Recall]) -> Recall:
    """An outage raises, unless the embedded Vault has something to show beside the warning."""
    connection = connect(ctx.engine)
    if file := connection.backend.file:
        ctx.track(change_marker(file))
    else:
        ctx.record.volatile = True
    if connection.is_unborn:
        return Recall(State.EMPTY)
    with as_perseus_errors():
        found = question(connection.client)
    if found.is_outage:
        error = unreachable(found.reason)
        found = found._replace(memories=found.memories or _from_embedded(ctx, connection.backend, question))
        if not found.memories:
            raise error
        ctx.warn(error.message, error.hint, code=error.code)
        ctx.notices.append(f"{error.message}; this may not be all that is remembered")
    elif found.state in (State.PARTIAL, State.STALE):
        ctx.note(f"the recall is {found.state}: {found.reason}", code="vault")
        ctx.skip_cache()
    if found.memories:
        ctx.record.volatile = True  # their ages move with the clock
    return found._replace(memories=with_doubts(ctx, list(filter(_still_true, found.memories))))


def relevant_to(client: VaultClient, situation: str, limit: int, scope: dict[str, Any]) -> Recall:
    """By keywords alone, since a model takes long to load. The published Vault has no floor, so it gives none."""
    found = client.recall(situation, limit, only_relevant=True, mode="fts5", reinforce=False, **scope)
    return found._replace(memories=tuple(memory for memory in found.memories if memory.fields.get("relevant")))


def distinct(memories: list[Memory]) -> tuple[Memory, ...]:
    """Each once. One that any answer marked follows the newer one. A mark is a guess, so it hides nothing."""
    by_id = {memory.id: memory for memory in memories}
    by_id |= {memory.id: memory for memory in memories if memory.fields.get("maybe_replaced_by")}
    by_name = {(memory.workspace, f"{memory.category}/{memory.key}"): memory for memory in by_id.values()}
    ordered: dict[str, Memory] = {}
    for memory in by_id.values():
        newer = by_name.get((memory.workspace, str(memory.fields.get("maybe_replaced_by"))), memory)
        ordered |= {newer.id: newer, memory.id: memory}
    return tuple(ordered.values())


def context_block(client: VaultClient, **arguments: Any) -> Recall | None:
    """None from the published Vault, whose block is only markdown and so has no ages."""
    try:
        reply = client.call_tool("context", {"max_context_chars": _ROOMY, **arguments})
    except (VaultTimeoutError, VaultUnavailableError) as error:
        return Recall(State.UNAVAILABLE, reason=str(error))
    return Recall.from_reply(reply) if "items" in reply else None


def _from_embedded(ctx: Context, down: Backend, question: Callable[[VaultClient], Recall]) -> tuple[Memory, ...]:
    file = database_file(ctx.engine)
    if not (down.is_external and ctx.config[FALLBACK] and file.exists()):
        return ()
    with as_perseus_errors(), client_for(ctx.engine, Backend(file=file)) as client:
        return question(client).memories


def _still_true(memory: Memory) -> bool:
    ends = memory.fields.get("valid_to_unix_ms")
    return not isinstance(ends, int) or ends > time.time() * 1000
