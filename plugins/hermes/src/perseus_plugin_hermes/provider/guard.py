"""Runs a tool call under the agent's authority, in `shadow` or `enforce` mode."""

import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from . import host
from .action import Action
from .backlog import Backlog
from .connection import VaultConnection, VaultRefusal, VaultUnavailable
from .evidence import canonical_json, digest
from .needs import needs_of, parse_overrides
from .provenance import Provenance
from .remotes import find_scope
from .settings import Settings

logger = logging.getLogger(__name__)

_SHOWN_TO_APPROVER = 2000


class Blocked(Exception):
    """The call must not run."""


class ToolCall(NamedTuple):
    tool: str
    args: dict[str, Any]

    @property
    def hash(self) -> str:
        return digest({"tool": self.tool, "args": self.args})


class Guard:
    def __init__(self, settings: Settings) -> None:
        if settings.authority_mode not in ("shadow", "enforce"):
            raise Blocked(f"PERSEUS_VAULT_AUTHORITY_MODE is {settings.authority_mode!r}, not off, shadow or enforce")
        self._scope = find_scope(host.starting_directory(), settings.authority_scope, settings.workspace_hash)
        self._settings = settings._replace(authority_scope=self._scope.name)
        self._overrides = parse_overrides(settings.authority_tool_capabilities_json)
        self._vault = VaultConnection(settings.url, settings.token, settings.agent_id)
        self._provenance = Provenance(settings.ledger_url, settings.ledger_api_key)
        self._backlog = Backlog()

    def admit(self, call: ToolCall, task_id: str) -> list[Action]:
        """The actions to finish once the call has run. In `enforce`, raises unless all are authorised and leased."""
        directory = partial(host.terminal_directory, task_id)
        needs = needs_of(call.tool, call.args, self._overrides, self._scope, directory)
        actions = [Action(need, call.hash, self._settings, self._vault, self._provenance) for need in needs]
        if actions:
            # A lease that an outage left unreleased would block the same call now.
            self._backlog.flush()
            (self._observe if self._settings.authority_mode == "shadow" else self._authorise)(call, actions)
        return actions

    def finish(self, actions: list[Action], outcome: str, result: object) -> None:
        outcome_hash = digest({"outcome": outcome, "result": result})
        for action in actions:
            action.note(outcome, outcome_hash)
            self._backlog.add(partial(action.complete, outcome, outcome_hash))
            self._backlog.add(action.release)
        if actions:
            self._backlog.flush()

    def _authorise(self, call: ToolCall, actions: list[Action]) -> None:
        # Every intent comes first, so that no one is asked to approve a call that is refused anyway.
        steps: tuple[Callable[[Action], None], ...] = (Action.declare, partial(self._approve, call), Action.lease)
        try:
            for step in steps:
                for action in actions:
                    with _blocking(action):
                        step(action)
        except BaseException:
            self.finish(actions, "cancelled", None)
            raise

    def _observe(self, call: ToolCall, actions: list[Action]) -> None:
        """Asks no approver: shadow mode changes nothing that a user sees."""
        for action in actions:
            try:
                with _blocking(action):
                    action.declare()
                    if action.needs_approval:
                        raise Blocked(f"{action.need.capability} needs approval")
                    action.lease()
            except Blocked as error:
                logger.warning("Perseus authority (shadow) would have held %s: %s", call.tool, error)

    def _approve(self, call: ToolCall, action: Action) -> None:
        if not action.needs_approval:
            return
        capability = action.need.capability
        if not self._settings.approver_principal:
            raise Blocked(f"{capability} needs approval, and PERSEUS_VAULT_APPROVER_PRINCIPAL is not set")
        if host.approves_unasked():
            raise Blocked(f"{capability} needs a person's approval, and this session asks no one")
        shown = call.args["command"] if call.tool == "terminal" else canonical_json(call.args)
        if len(shown) > _SHOWN_TO_APPROVER:
            shown = f"{shown[:_SHOWN_TO_APPROVER]}… and {len(shown) - _SHOWN_TO_APPROVER} more characters"
        terms = "".join(f", {name} {value}" for name, value in action.need.constraints.items())
        # With the action's own key, answering "always" covers this exact call and no other.
        rule_key = f"perseus-vault:{action.key}"
        action.decide(granted=host.ask_approval(call.tool, f"{capability}{terms}: {shown}", rule_key))


@contextmanager
def _blocking(action: Action) -> Iterator[None]:
    try:
        yield
    except VaultRefusal as error:
        action.note("denied")
        why = f" ({action.need.explanation})" if action.need.explanation else ""
        raise Blocked(f"{action.need.capability}{why} was refused: {error}") from error
    except VaultUnavailable as error:
        raise Blocked(f"the Vault is unavailable: {error}") from error


def outcome_of(result: object) -> str:
    try:
        report = json.loads(result) if isinstance(result, str) else result
    except ValueError:
        return "executed"
    failed = isinstance(report, dict) and (
        report.get("error") or report.get("exit_code") or report.get("success") is False
    )
    return "failed" if failed else "executed"
