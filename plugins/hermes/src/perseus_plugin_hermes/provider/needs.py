"""What a tool call needs: its capabilities, each with the resource that it would touch."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from . import rules
from .commands import Effects, effects_of_line, effects_of_text
from .remotes import UNKNOWN_DESTINATION, Scope, push_destinations

_NEEDS_RESOURCE = (rules.PUSH, "deployment", rules.MESSAGE)
_PAYMENT_TERMS = ("merchant_ref", "amount_minor", "currency", "expires_at")


class Need(NamedTuple):
    capability: str
    constraints: dict[str, Any]
    # For the model only: it may quote the command, so it is never sent to the Vault or the Ledger.
    explanation: str = ""


def parse_overrides(text: str) -> dict[str, str]:
    try:
        overrides = json.loads(text)
    except ValueError:
        overrides = None
    if not isinstance(overrides, dict) or not all(value and isinstance(value, str) for value in overrides.values()):
        raise ValueError("PERSEUS_VAULT_AUTHORITY_TOOL_CAPABILITIES_JSON must map tool names to capabilities")
    return overrides


def needs_of(
    tool: str, args: dict[str, Any], overrides: dict[str, str], scope: Scope, directory: Callable[[], Path]
) -> list[Need]:
    """Empty for a call that only reads."""
    capability = overrides.get(tool) or _capability_of(tool, args)
    if capability == rules.READ_ONLY:
        return []
    if tool in overrides or tool not in ("terminal", "process", "execute_code"):
        return [Need(capability, _constraints(capability, args, scope.name))]
    effects = _effects_of(tool, args)
    needs = [
        Need(name, _constraints(name, {}, scope.name), effects.unreadable if name == rules.OPAQUE else "")
        for name in sorted(effects.capabilities - {rules.PUSH})
    ]
    if rules.PUSH in effects.capabilities:
        start = directory() / Path(str(args.get("workdir") or "")).expanduser()
        destinations = sorted(push_destinations(effects, start, scope) or {UNKNOWN_DESTINATION})
        needs += [Need(rules.PUSH, {"resource_ref": destination}) for destination in destinations]
    return needs


def _capability_of(tool: str, args: dict[str, Any]) -> str:
    if tool.startswith("perseus_") or args.get("action") in rules.READ_ONLY_ACTIONS.get(tool, ()):
        return rules.READ_ONLY
    return rules.TOOL_CAPABILITIES.get(tool, rules.UNKNOWN_TOOL)


def _effects_of(tool: str, args: dict[str, Any]) -> Effects:
    if tool == "terminal":
        if not isinstance(args.get("command"), str):
            raise ValueError("the command is not text")
        return effects_of_line(args["command"])
    effects = effects_of_text(str(args.get("code" if tool == "execute_code" else "data") or ""))
    effects.capabilities.add(rules.TOOL_CAPABILITIES[tool])
    return effects


def _constraints(capability: str, args: dict[str, Any], scope: str) -> dict[str, Any]:
    if capability == "payment":
        return {name: args[name] for name in _PAYMENT_TERMS if name in args}
    if capability not in _NEEDS_RESOURCE:
        return {}
    recipient = (args.get("target") or args.get("channel_id")) if capability == rules.MESSAGE else None
    return {"resource_ref": str(recipient or args.get("resource_ref") or scope)}
