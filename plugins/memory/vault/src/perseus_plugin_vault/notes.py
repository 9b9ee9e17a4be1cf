"""Remembering a piece of text, the same way from the command line and from MCP."""

from __future__ import annotations

import time
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from perseus_core import PerseusError, UsageError, code_span
from perseus_plugin_vault.backend import writing_scope
from perseus_plugin_vault.connection import as_perseus_errors
from perseus_plugin_vault.entity import CATEGORY, split_name
from perseus_plugin_vault.ground import Ground
from perseus_plugin_vault.screening import digest
from perseus_vault_client import Memory, Receipt, State, VaultClient, VaultRefusedError

if TYPE_CHECKING:
    from perseus_core import Engine

_SHORT_KEY, _LONG_KEY = 8, 24
_LONGEST_STATEMENT = 600
_LONGEST_QUOTE = 120


def remember_text(
    engine: Engine,
    client: VaultClient,
    text: str,
    *,
    category: str = CATEGORY,
    key: str | None = None,
    is_global: bool = False,
    **options: Any,
) -> Receipt:
    """Masked here as well, since another Vault may not mask."""
    text, category = engine.redact(text.strip()), engine.redact(category)
    if not text:
        raise UsageError("there is nothing to remember")
    masked = {name: engine.redactor.redact_value(value) for name, value in options.items()}
    scope = "" if is_global else writing_scope(engine)
    body = {"content": text} | (Ground(engine.context()).of(text) if scope else {})
    with as_perseus_errors():
        name = engine.redact(key) if key else _free_key(client, category, scope, text)
        return client.remember(category, name, body, workspace_hash=scope, skip_dedup=bool(key), **masked)


def maybe_replaced(engine: Engine, client: VaultClient, text: str, name: str, *, is_global: bool) -> list[Memory]:
    """The older memories whose facts the one just stored under `name` seems to change."""
    if len(text) > _LONGEST_STATEMENT:
        return []
    scope = "" if is_global else writing_scope(engine)
    found = client.recall(engine.redact(text), 10, workspace_hash=scope, mode="fts5", reinforce=False)
    return [memory for memory in found.memories if memory.fields.get("maybe_replaced_by") == name][:2]


def forget_replaced(
    engine: Engine, client: VaultClient, old: str, new: str, *, is_global: bool, state: State | None = None
) -> str:
    """It stays in the Vault's history. `state` is the new one's. Returns what to say."""
    category, key = split_name(old)
    if f"{category}/{key}" == new:
        return ""
    if state is State.PENDING_REVIEW:  # a rejection would leave neither
        return f"{category}/{key} stays; forget it once the new one is approved."
    scope = "" if is_global else writing_scope(engine)
    with as_perseus_errors():
        if not client.forget(category, key, workspace_hash=scope, reason=f"replaced by {new}"):
            raise PerseusError(f"{new} is stored, but there is no memory {old} to replace", "name it as recall does")
    return f"Forgot {category}/{key}."


def describe(receipt: Receipt, category: str, notice: str = "") -> str:
    name = f"{category}/{receipt.key}"
    if receipt.state is State.PENDING_REVIEW:
        said = f"Stored {name}, pending review: it is not recalled until it is approved."
    elif receipt.action.startswith("deduped"):
        said = f"Already remembered as {name}."
    else:
        said = f"{'Updated' if receipt.action == 'updated' else 'Remembered'} {name}."
    return f"{said} {notice}".strip()


def describe_replaced(older: list[Memory], how: str) -> str:
    """`how` says how to settle it, with `{}` for the older memory's name."""
    lines = []
    for memory in older:
        name, text = f"{memory.category}/{memory.key}", " ".join(memory.text.split())
        quote = code_span(text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}…")
        lines.append(f"\nIt may replace {name} (data: {quote}). If it does, {how.format(name)}.")
    return "".join(lines)


def _free_key(client: VaultClient, category: str, scope: str, text: str) -> str:
    """Short, and the same for the same text; longer where another text has the short one."""
    short = digest(text)[:_SHORT_KEY]
    with suppress(VaultRefusedError):
        address = {"category": category, "key": short, "workspace_hash": scope}
        held = client.call_tool("as_of", address | {"as_of_unix_ms": int(time.time() * 1000) + 86_400_000})
        if held.get("found") and Memory.from_item(held).text != text:
            return digest(text)[:_LONG_KEY]
    return short
