"""Not waiting for a Vault that has just failed several times."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from perseus_vault_client.errors import VaultUnavailableError


class CircuitBreaker:
    """Opens after `threshold` outages in a row, and lets a call through again after `cooldown` seconds.

    Short-lived processes share their count through `state_file`.
    """

    def __init__(
        self,
        threshold: int = 3,
        cooldown: float = 120,
        state_file: Path | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._threshold = threshold
        self._cooldown = cooldown
        self._file = state_file
        self._clock = clock
        self._state = (0, 0.0)

    def check(self) -> None:
        failures, last_failed = self._read()
        waited = self._clock() - last_failed
        if 0 < self._threshold <= failures and 0 <= waited < self._cooldown:
            raise VaultUnavailableError(
                f"the Vault failed {failures} times in a row; the next try is in {self._cooldown - waited:.0f} s"
            )

    def succeeded(self) -> None:
        if self._state[0]:
            self._write(0)

    def failed(self) -> None:
        self._write(self._read()[0] + 1)

    def _read(self) -> tuple[int, float]:
        if self._file:
            # A missing or half-written file costs no more than one further try.
            with suppress(OSError, ValueError, TypeError):
                failures, last_failed = json.loads(self._file.read_bytes())
                self._state = (int(failures), float(last_failed))
        return self._state

    def _write(self, failures: int) -> None:
        self._state = (failures, self._clock())
        if self._file:
            with suppress(OSError):
                self._file.parent.mkdir(parents=True, exist_ok=True)
                self._file.write_text(json.dumps(self._state))
