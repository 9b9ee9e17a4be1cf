"""`perseus vault remember`, `recall` and `forget`."""

from __future__ import annotations

import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from perseus_core import PerseusError, describe_age, echo_json, json_option, visible, workspace_option
from perseus_plugin_vault.backend import reading_scope, writing_scope
from perseus_plugin_vault.cli.session import Session, global_option, session
from perseus_plugin_vault.entity import split_name
from perseus_plugin_vault.identity import IMPLEMENTATION

if TYPE_CHECKING:
    from perseus_vault_client import Memory

_LONGEST_SHOWN = 400


@click.command()
@click.argument("text", nargs=-1, required=True)
@global_option
@click.option("--type", "kind", default="insight", help="Such as decision or pattern, which the narrative lists.")
@click.option("--key", help="A name for it. Remembering under the same name again replaces it.")
@click.option("--category", default="note", show_default=True, help="What it is filed under.")
@click.option("--tag", "tags", multiple=True, help="Another word to find it by.")
@click.option("--when", "triggers", multiple=True, help="A situation that should bring it up.")
@click.option("--pin", is_flag=True, help="Put it first in injected memories, and never let it decay away.")
@click.option("--replaces", metavar="NAME", help="Forget this older memory once the new one is stored.")
@workspace_option
@json_option
def remember(
    text: tuple[str, ...],
    is_global: bool,
    kind: str,
    key: str | None,
    category: str,
    tags: tuple[str, ...],
    triggers: tuple[str, ...],
    pin: bool,
    workspace: Path | None,
    as_json: bool,
    replaces: str | None = None,
) -> None:
    """Remember TEXT for this workspace. `-` reads it from stdin."""
    from perseus_plugin_vault import notes

    content = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if text == ("-",) else " ".join(text)
    with session(workspace) as current:
        engine, _, client = current
        if replaces and current.backend.is_external:
            _require_exact_forgetting(current, *split_name(replaces), "" if is_global else writing_scope(engine))
        options: dict[str, Any] = {"type": kind, "tags": tags, "recall_when": triggers, "always_on": pin}
        receipt = notes.remember_text(
            engine, client, content, category=category, key=key, is_global=is_global, **options
        )
        name = f"{category}/{receipt.key}"
        forgotten = ""
        if replaces:
            forgotten = notes.forget_replaced(engine, client, replaces, name, is_global=is_global, state=receipt.state)
        older = notes.maybe_replaced(engine, client, content, name, is_global=is_global)
    notice = engine.redactor.notice(content, key, category, options)
    if as_json:
        more = {"masked": notice, "may_replace": [f"{memory.category}/{memory.key}" for memory in older]}
        echo_json(receipt._asdict() | {field: value for field, value in more.items() if value})
        return
    settle = "run `perseus vault forget {}" + " --global" * is_global + "`"
    said = notes.describe(receipt, category, f"{notice} {forgotten}".strip()) + notes.describe_replaced(older, settle)
    for line in engine.redact(said).split("\n"):
        click.echo(visible(line))


@click.command()
@click.argument("query", nargs=-1)
@click.option("-k", "--limit", type=click.IntRange(1, 10_000), default=10, show_default=True, help="The most to show.")
@click.option("--type", "kind", help="Only memories of this type.")
@click.option("--category", help="Only memories of this category.")
@global_option
@click.option("--all", "everywhere", is_flag=True, help="Search every workspace.")
@workspace_option
@json_option
def recall(
    query: tuple[str, ...],
    limit: int,
    kind: str | None,
    category: str | None,
    is_global: bool,
    everywhere: bool,
    workspace: Path | None,
    as_json: bool,
) -> None:
    """Search this workspace's and the global memories. With no QUERY, list the newest."""
    from perseus_plugin_vault.connection import unreachable
    from perseus_plugin_vault.doubts import doubts_of, with_doubts

    with session(workspace) as (engine, _, client):
        scope = {} if everywhere else {"workspace_hash": ""} if is_global else reading_scope(engine)
        words = engine.redact(" ".join(query))
        found = client.recall(words, limit, type=kind, category=category, rerank=True, **scope)
    if found.is_outage:
        raise unreachable(found.reason)
    found = found._replace(memories=with_doubts(engine.context(), found.memories, is_ranked=bool(query)))
    if as_json:
        items = [engine.redactor.redact_value(memory.fields) for memory in found.memories]
        echo_json({"state": found.state, "reason": found.reason, "items": items})
        return
    for memory in found.memories:
        click.echo(_described(memory, engine.redact(memory.text)) + visible(doubts_of(memory)))
    if found.state == "pending_review":
        click.echo("Only memories that wait for `perseus vault review` match.")
    elif not found.memories:
        click.echo("No memories match." if query else "Nothing is remembered yet.")
    if found.state in ("partial", "stale"):
        click.echo(visible(f"note: {found.reason or found.state}"), err=True)


@click.command("list")
@click.option("-k", "--limit", type=click.IntRange(1, 10_000), default=50, show_default=True, help="The most to show.")
@click.option("--type", "kind", help="Only memories of this type.")
@click.option("--category", help="Only memories of this category.")
@global_option
@click.option("--all", "everywhere", is_flag=True, help="List every workspace's.")
@workspace_option
@json_option
@click.pass_context
def list_(context: click.Context, /, **options: Any) -> None:
    """List this workspace's and the global memories, newest first."""
    context.invoke(recall, query=(), **options)


@click.command()
@click.argument("name")
@global_option
@click.option("--purge", is_flag=True, help="Erase it and its history for good.")
@workspace_option
def forget(name: str, is_global: bool, purge: bool, workspace: Path | None) -> None:
    """Stop recalling a memory of this workspace. NAME is as `recall` shows it, or an id."""
    with session(workspace, patient=purge) as current:
        scope = "" if is_global else writing_scope(current.engine)
        category, key = split_name(name)
        if name.startswith("mem-") and "/" not in name:
            memory = current.client.get_entity(name)
            category, key, scope = memory.category, memory.key, memory.workspace
        if current.backend.is_external:
            _require_exact_forgetting(current, category, key, scope, purge)
        if not current.client.forget(category, key, workspace_hash=scope, purge=purge):
            place, hint = ("this workspace", "for a global one, add --global") if scope else ("the global Vault", "")
            raise PerseusError(f"{place} has no memory {category}/{key}", hint)
    click.echo(visible(f"{'Erased' if purge else 'Forgot'} {category}/{key}."))


def _require_exact_forgetting(current: Session, category: str, key: str, scope: str, purge: bool = False) -> None:
    """The published Vault ignores both `purge` and the workspace, and would report success."""
    if current.client.health().get("implementation") == IMPLEMENTATION:
        return
    if purge:
        raise PerseusError(f"{current.backend} cannot purge from here", "use that Vault's own tools")
    if any(memory.key == key and memory.workspace != scope for memory in current.client.scan(category)):
        raise PerseusError(f"{current.backend} would also forget {category}/{key} in another workspace")


def _described(memory: Memory, text: str) -> str:
    age = f"{describe_age(time.time() - memory.written_ms / 1000)} ago" if memory.written_ms else ""
    facts = ", ".join(filter(None, (memory.type, age, "" if memory.workspace else "global")))
    text = " ".join(text.split())
    shown = text if len(text) <= _LONGEST_SHOWN else text[:_LONGEST_SHOWN] + "…"
    return visible(f"{memory.category}/{memory.key} ({facts})") + f"\n  {visible(shown)}"
