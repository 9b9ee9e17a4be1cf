"""An engine that follows its config and plugins, and does its blocking work off the event loop."""

from collections.abc import Callable
from typing import TypeVar

import anyio

from perseus_core import Cancellation, Engine, LimitError, Options

T = TypeVar("T")
_CALLS_AT_ONCE = 64
_GRACE_SECONDS = 1.0  # lets a render that ran out of time hand in what it has


class LiveEngine:
    def __init__(self, engine: Engine) -> None:
        self.last = engine
        self._threads = anyio.CapacityLimiter(_CALLS_AT_ONCE)

    def current(self) -> Engine:
        self.last = self.last.refreshed()
        return self.last

    async def run(self, work: Callable[[Options], T], timeout: float | None = None, *, public_only: bool = False) -> T:
        """Do `work` on a thread. If the caller is cancelled or the time is up, the commands it runs are killed."""
        cancellation = Cancellation()
        options = Options(timeout=timeout, cancellation=cancellation, public_only=public_only)
        try:
            with anyio.move_on_after(None if timeout is None else timeout + _GRACE_SECONDS):
                return await anyio.to_thread.run_sync(work, options, abandon_on_cancel=True, limiter=self._threads)
            raise LimitError(f"no answer within {timeout:g} s")
        finally:
            cancellation.cancel()
