"""The MCP tool `perseus_remember`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from perseus_core import DirectiveError, Output, Param, Tool, hookimpl
from perseus_plugin_vault import ENABLED

if TYPE_CHECKING:
    from perseus_core import Call, Context, Engine


def remember(call: Call, ctx: Context) -> Output:
    import perseus_plugin_vault as vault

    engine, text, is_global = ctx.engine, call["text"], call["global"]
    options = {"type": call["type"] or "insight", "tags": call["tags"], "recall_when": call["recall_when"]}
    chosen, client = vault.connect(engine)
    if call["replaces"] and chosen.is_external:
        raise DirectiveError("`replaces` needs the embedded Vault", "remember it under the older memory's key instead")
    receipt = vault.remember_text(engine, client, text, key=call["key"], is_global=is_global, **options)
    name, notice = f"{vault.CATEGORY}/{receipt.key}", engine.redactor.notice(text, call["key"], options)
    if old := call["replaces"]:
        notice += " " + vault.forget_replaced(engine, client, old, name, is_global=is_global, state=receipt.state)
    older = vault.maybe_replaced(engine, client, text, name, is_global=is_global)
    question = vault.describe_replaced(older, 'call again with replaces="{}"')
    return Output(vault.describe(receipt, vault.CATEGORY, notice.strip()) + question, data=receipt._asdict())


@hookimpl
def perseus_tools(engine: Engine) -> list[Tool]:
    params = (
        Param("text", positional=True, aliases=("content",), help="A fact that stands alone"),
        Param("type", default="insight", help="Such as decision"),
        Param("key", default=None, help="Reusing a key overwrites"),
        Param("tags", list, default=None, help="Search words"),
        Param("recall_when", list, default=None, help="Situations"),
        Param("global", bool, default=False, help="For all projects"),
        Param("replaces", default=None, help="An outdated memory"),
    )
    summary = "Store a decision or fact for later conversations"
    tool = Tool("remember", remember, summary, params, effects=("write",), lean=True, destructive=False)
    return [tool] if engine.config[ENABLED] else []
