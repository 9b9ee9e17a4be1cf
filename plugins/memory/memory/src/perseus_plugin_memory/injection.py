"""The memories that the postures `relevant` and `always` add to a render."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from perseus_core import Tool
from perseus_plugin_memory import showing
from perseus_plugin_memory.recalling import ask, context_block, distinct, relevant_to
from perseus_plugin_memory.settings import FLOOR
from perseus_plugin_vault import reading_scope
from perseus_vault_client import Recall, VaultClient

if TYPE_CHECKING:
    from perseus_core import Call, Context, Document, Engine

_RELEVANT = 5
_ALWAYS = 10
_MOST_SITUATIONS = 12


def inject(engine: Engine, document: Document, posture: str) -> None:
    # As a call of its own, it gets a record: its inputs, its warnings and its share of the size.
    record = engine.invoke(Tool("memory", partial(_block, document, posture)))
    document.records.append(record)
    if record.output:
        document.append(record.output, record)


def _block(document: Document, posture: str, call: Call, ctx: Context) -> str:
    scope = reading_scope(ctx.engine)
    if posture == "always":
        found = ask(ctx, partial(_strongest, scope))
    else:
        found = ask(ctx, partial(_relevant, scope, _situations(ctx, document), ctx.config[FLOOR]))
    if not found.memories:
        return ""
    return f"## Memory\n\n{showing.HEADER}\n{showing.bullets(ctx, found.memories)}"


def _situations(ctx: Context, document: Document) -> list[str]:
    """What the work is about: the last checkpoint, and the headings that the author wrote."""
    from perseus_plugin_checkpoints import latest

    last = latest(ctx)
    lines = (line for segment in document.segments if segment.authored for line in segment.text.splitlines())
    headings = [line.lstrip("#").strip() for line in lines if line.startswith("#")]
    doing = [last.task, last.next, last.branch] if last else []
    return [ctx.engine.redact(one) for one in (*doing, *headings) if one] or [ctx.workspace.name]


def _relevant(scope: dict[str, Any], situations: list[str], has_floor: bool, client: VaultClient) -> Recall:
    situation = "\n".join(situations)
    chosen = context_block(client, query=situation, limit=_RELEVANT, only_relevant=has_floor, **scope)
    if chosen is not None and has_floor and not chosen.is_outage:
        # Searched for by itself, a heading is not watered down by the others' words.
        answers = (chosen, *(relevant_to(client, one, _RELEVANT, scope) for one in situations[:_MOST_SITUATIONS]))
        return chosen._replace(memories=distinct([one for answer in answers for one in answer.memories])[:_RELEVANT])
    if chosen is not None:
        return chosen
    triggered = client.recall_when(situation, _RELEVANT, **scope)
    matched = triggered if triggered.is_outage else client.recall(situation, _RELEVANT, **scope)
    return matched._replace(memories=distinct([*triggered.memories, *matched.memories])[:_RELEVANT])


def _strongest(scope: dict[str, Any], client: VaultClient) -> Recall:
    chosen = context_block(client, mode="always_inject", limit=_ALWAYS, **scope)
    return client.recall("", _ALWAYS, **scope) if chosen is None else chosen
