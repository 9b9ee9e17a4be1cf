"""How a call reaches a Vault."""

import threading
from collections.abc import Callable
from typing import Any, Protocol

from perseus_vault_client.errors import VaultTimeoutError

Reply = dict[str, Any]


class Transport(Protocol):
    def call(self, tool: str, arguments: dict[str, Any], timeout: float) -> Reply:
        """Connects when it must. Every failure is a `VaultError`."""

    def close(self) -> None:
        """The next call connects anew."""


class InProcessTransport:
    """A Vault in this process: `handler(tool, arguments)` returns the reply or raises a `VaultError`."""

    def __init__(
        self, handler: Callable[[str, dict[str, Any]], Reply], close: Callable[[], None] | None = None
    ) -> None:
        self._handler = handler
        self._close = close
        self._overdue = False

    def call(self, tool: str, arguments: dict[str, Any], timeout: float) -> Reply:
        try:
            return within(timeout, lambda: self._handler(tool, arguments))
        except VaultTimeoutError:
            self._overdue = True
            raise

    def close(self) -> None:
        # An overdue call may still be running, and closing would wait for it.
        if self._close and not self._overdue:
            self._close()


def within(timeout: float, work: Callable[[], Reply]) -> Reply:
    """One deadline for the whole exchange, however slowly the other side reads or trickles its answer."""
    outcome: list[Reply | Exception] = []

    def run() -> None:
        try:
            outcome.append(work())
        except Exception as error:  # noqa: BLE001 - raised again in the caller's thread
            outcome.append(error)

    worker = threading.Thread(target=run, name="vault-call", daemon=True)
    worker.start()
    worker.join(min(timeout, threading.TIMEOUT_MAX))
    if not outcome:
        raise VaultTimeoutError(f"the Vault did not answer within {timeout:g} s")
    if isinstance(outcome[0], Exception):
        raise outcome[0]
    return outcome[0]
