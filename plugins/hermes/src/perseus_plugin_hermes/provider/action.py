"""One capability of one tool call, on its way through the Vault: intent, approval, lease and completion."""

import json
import uuid
from typing import Any

from .connection import VaultConnection, VaultRefusal
from .evidence import canonical_json, digest
from .needs import Need
from .provenance import Provenance
from .settings import Settings

_LEASE_S = 900
_TIMEOUT_S = 5


class Action:
    """Each step raises VaultError unless the Vault's reply plainly allows the next."""

    def __init__(
        self, need: Need, call_hash: str, settings: Settings, vault: VaultConnection, provenance: Provenance
    ) -> None:
        self.need = need
        self.needs_approval = False
        self._settings = settings
        self._vault = vault
        self._provenance = provenance
        self._identity = {
            "workspace_hash": settings.workspace_hash,
            "scope_anchor": settings.authority_scope,
            "external_ref": settings.authority_external_ref or settings.authority_scope,
            "capability": need.capability,
        }
        # Without the agent, so that two agents making the same call compete for one lease.
        self.key = digest({**self._identity, "call": call_hash, "constraints": need.constraints})
        self._holder_id = f"{settings.agent_id}:{uuid.uuid4().hex}"
        self._intent_hash = digest({"action_key": self.key, "holder_id": self._holder_id})
        self._id: str | None = None
        self._lease_id: str | None = None
        self._manifest_ref = "none"
        self._approval_ref: str | None = None

    def declare(self) -> None:
        reply = self._call(
            "action_intent",
            **self._identity,
            agent_id=self._settings.agent_id,
            action_key=self.key,
            intent_hash=self._intent_hash,
            resource_constraints=self.need.constraints,
            resource_constraints_json=canonical_json(self.need.constraints),
        )
        self._id = _required(reply, "id")
        self._manifest_ref = str(reply.get("manifest_id") or "unknown")
        if reply.get("status") not in ("intent", "approval_requested"):
            raise VaultRefusal(str(reply.get("reason") or f"the intent's status is {reply.get('status')}"))
        self._check_constraints(reply)
        self.needs_approval = (
            reply.get("approval_required") is not False
            or reply["status"] == "approval_requested"
            or self.need.capability == "payment"
        )
        self.note("approval_requested" if self.needs_approval else "intent")

    def decide(self, *, granted: bool) -> None:
        decision = "granted" if granted else "denied"
        approver = self._settings.approver_principal
        reply = self._call("action_approve", action_id=self._id, approver_principal=approver, decision=decision)
        self._approval_ref = _required(reply, "approval_ref")
        if not granted or reply.get("status") != "approval_granted":
            self._id = None
            raise VaultRefusal("approval was not given")
        self._check_constraints(reply)
        self.note("approved")

    def lease(self) -> None:
        reply = self._call("action_lease_acquire", action_id=self._id, holder_id=self._holder_id, ttl_seconds=_LEASE_S)
        self._lease_id = _required(reply, "id")

    def complete(self, outcome: str, outcome_hash: str) -> None:
        if self._id:
            actor = self._settings.agent_id
            self._call(
                "action_complete", action_id=self._id, actor_agent_id=actor, outcome=outcome, outcome_hash=outcome_hash
            )

    def release(self) -> None:
        if self._lease_id:
            self._call("action_lease_release", lease_id=self._lease_id, holder_id=self._holder_id)

    def note(self, status: str, result_hash: str | None = None) -> None:
        """Tell the Ledger. A denial needs an `approval_ref` there, even when no approver was asked."""
        self._provenance.record(
            {
                "provider": "hermes",
                "source": "perseus-vault",
                "task_type": self.need.capability,
                "policy_version": f"authority/{self._settings.authority_mode}",
                "workspace": self._settings.workspace_hash or None,
                "external_ref": self._identity["external_ref"],
                "agent_id": self._settings.agent_id,
                "authority_manifest_ref": self._manifest_ref,
                "scope_anchor": self._identity["scope_anchor"],
                "action_intent_hash": self._intent_hash,
                "action_status": status,
                "approval_ref": self._approval_ref or ("policy" if status == "denied" else None),
                "evidence_hashes": [self.key],
                "resource_constraints_hash": digest(self.need.constraints) if self.need.constraints else None,
                "result_hash": result_hash,
            }
        )

    def _call(self, tool: str, **arguments: Any) -> dict[str, Any]:
        return self._vault.call(tool, arguments, _TIMEOUT_S)

    def _check_constraints(self, reply: dict[str, Any]) -> None:
        """A Vault that ignored the constraints would allow anything, so it must repeat them, in either form."""
        if not self.need.constraints:
            return
        try:
            repeated = reply.get("resource_constraints") or json.loads(reply["resource_constraints_json"])
        except (KeyError, TypeError, ValueError):
            repeated = None
        if not isinstance(repeated, dict) or any(repeated.get(k) != v for k, v in self.need.constraints.items()):
            raise VaultRefusal("the Vault did not confirm the resource constraints")


def _required(reply: dict[str, Any], name: str) -> str:
    value = reply.get(name)
    if not value or not isinstance(value, str):
        raise VaultRefusal(f"the Vault's reply has no {name}")
    return value
