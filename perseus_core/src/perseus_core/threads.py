"""Small thread tools. `concurrent.futures` would import logging, and its workers block the exit."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

T = TypeVar("T")


class Job(Generic[T]):
    """A function running on a daemon thread."""

    _result: T

    def __init__(self, function: Callable[[], T]) -> None:
        self._error: BaseException | None = None
        self.thread = threading.Thread(target=self._run, args=(function,), daemon=True)
        self.thread.start()

    def _run(self, function: Callable[[], T]) -> None:
        try:
            self._result = function()
        except BaseException as error:  # noqa: BLE001 - raised again in the thread that asks for the result
            self._error = error

    def finishes_within(self, timeout: float) -> bool:
        self.thread.join(timeout)
        return not self.thread.is_alive()

    def result(self) -> T:
        self.thread.join()
        if self._error:
            raise self._error
        return self._result


class Cancellation:
    """Lets another thread stop a render: running commands are killed and no further call starts."""

    def __init__(self) -> None:
        self.cancelled = False
        self._listeners: set[Callable[[], None]] = set()

    def cancel(self) -> None:
        self.cancelled = True
        for listener in list(self._listeners):
            listener()

    @contextmanager
    def calling(self, listener: Callable[[], None]) -> Iterator[None]:
        """Call `listener` if the cancellation comes, or has come, while the block runs."""
        self._listeners.add(listener)
        try:
            if self.cancelled:
                listener()
            yield
        finally:
            self._listeners.discard(listener)
