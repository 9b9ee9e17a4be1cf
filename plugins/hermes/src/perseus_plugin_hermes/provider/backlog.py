"""Writes that an outage held up."""

import logging
import threading
from collections import deque
from collections.abc import Callable

from .connection import VaultRefusal, VaultUnavailable

logger = logging.getLogger(__name__)


class Backlog:
    """Runs writes in order. One that finds the Vault away waits, with those after it, for the next `flush`."""

    def __init__(self) -> None:
        self._writes: deque[Callable[[], object]] = deque()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._writes)

    def add(self, write: Callable[[], object]) -> None:
        self._writes.append(write)

    def flush(self) -> None:
        with self._lock:
            while self._writes:
                try:
                    self._writes[0]()
                except VaultUnavailable as error:
                    logger.warning("Perseus Vault is unavailable (%s); %d write(s) wait", error, len(self._writes))
                    return
                except VaultRefusal as error:
                    logger.warning("Perseus Vault refused a write: %s", error)
                self._writes.popleft()
