"""`@memory mode=work`: what bears on the work at hand, then the standing decisions."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from perseus_core import Output, PerseusError, git_root
from perseus_plugin_memory import showing
from perseus_plugin_memory.recalling import ask, context_block, distinct, relevant_to
from perseus_plugin_memory.search import MOST_HITS, scope_of
from perseus_vault_client import Memory, Recall, State, VaultClient

if TYPE_CHECKING:
    from perseus_core import Call, Context

_USUAL_HITS = 3
_MOST_FILES = 8
_STANDING_TYPES = ("decision", "correction")
_NOT_A_TOPIC = re.compile(r"^(?:main|master|trunk|develop|dev|HEAD)$|^.*/|\d+")


def memories_for_work(call: Call, ctx: Context) -> Output:
    limit, scope = min(call["limit"] or _USUAL_HITS, MOST_HITS), scope_of(call, ctx)

    def question(client: VaultClient) -> Recall:
        situations = [ctx.engine.redact(one) for one in (call["query"] or "", *_situations(ctx)) if one.strip()]
        answers = [relevant_to(client, situation, limit, scope) for situation in situations]
        answers += [client.recall("", 2 * limit, type=kind, **scope) for kind in _STANDING_TYPES]
        found = [*_pinned(client, limit, scope), *(memory for answer in answers for memory in answer.memories)]
        outage = next((answer for answer in answers if answer.is_outage), Recall(State.FRESH))
        return outage._replace(memories=distinct(found))

    memories = ask(ctx, question).memories[:limit]
    text = f"{showing.HEADER}\n{showing.bullets(ctx, memories, call['render'])}" if memories else ""
    return Output(text, "\n".join(one.text for one in memories), {"memories": list(map(showing.as_data, memories))})


def _pinned(client: VaultClient, limit: int, scope: dict[str, Any]) -> tuple[Memory, ...]:
    return (context_block(client, limit=limit, **scope) or Recall(State.EMPTY)).memories


def _situations(ctx: Context) -> list[str]:
    """Each is searched for by itself, so that the others' words do not water it down."""
    from perseus_plugin_checkpoints import latest

    last = latest(ctx)
    found = [last.task, last.next] if last else []
    with suppress(PerseusError):
        if git_root(ctx.workspace):
            branch, *changed = ctx.git("status", "--porcelain", "--branch", "--no-renames", "-z").stdout.split("\0")
            name = branch.removeprefix("## ").removeprefix("No commits yet on ").partition("...")[0].partition(" ")[0]
            found.append(re.sub(r"[_-]", " ", _NOT_A_TOPIC.sub("", name)))
            files = [entry[3:] for entry in changed if entry and not entry[3:].startswith(".") and entry[-1] != "/"]
            found += files[:_MOST_FILES]
    return found
