"""Answering a hook. Whatever happens, it exits 0 and in time: exit 2 would stop some assistants."""

from __future__ import annotations

import _thread
import atexit
import json
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from perseus_core import PerseusError, hookimpl
from perseus_plugin_conversation.settings import LONGEST_BUDGET, SECONDS_FOR_FILES

if TYPE_CHECKING:
    from perseus_core import Engine
    from perseus_plugin_conversation.hook.payload import Payload

_LATE = "Perseus ran out of time for this project's live context. `perseus render .perseus/context.md` prints it."
_GRACE = SECONDS_FOR_FILES + 1.5
_SECONDS_TO_TIDY = 0.3


class Answer:
    """The one JSON object on stdout. Whatever else anyone writes there goes to stderr."""

    def __init__(self) -> None:
        self.text = ""
        self.payload: Payload | None = None
        self.engine: Engine | None = None
        self.has_asked_third_party = False
        self.when_late: list[Callable[[], None]] = []
        self._stdout = os.dup(1)
        os.dup2(2, 1)
        self._lock = threading.Lock()
        self._is_sent = False
        self._deadline = self._latest = time.monotonic() + LONGEST_BUDGET + _GRACE
        # `threading.Thread` would wait for the thread to be scheduled, which is slow on a busy machine.
        _thread.start_new_thread(self._keep_time, ())

    def add(self, text: str) -> None:
        self.text = f"{self.text.rstrip()}\n\n{text}" if self.text and text else self.text or text

    def send(self) -> None:
        with self._lock:
            was_sent, self._is_sent = self._is_sent, True
            if not was_sent and self.payload and (self.text or self._kind() == "pause"):
                with open(self._stdout, "wb") as stdout:
                    stdout.write(json.dumps(self.payload.reply(self.text) if self.text else {}).encode() + b"\n")

    def end_after(self, end_of_budget: float) -> None:
        self._deadline = min(end_of_budget + _GRACE, self._latest)

    def complain(self, cause: str) -> None:
        from perseus_plugin_conversation.failures import print_failure

        with suppress(OSError, PerseusError):  # the assistant has hung up, or the cause cannot be redacted
            print_failure(self.engine.redact(cause) if self.engine else cause)

    def _kind(self) -> str:
        return self.payload.event.kind if self.payload and self.payload.event else ""

    def _keep_time(self) -> None:
        while (left := self._deadline - time.monotonic()) > 0:
            time.sleep(min(left, 1))
        if self._kind() == "start" and not self.text:
            self.add(_LATE)
        with suppress(OSError):
            self.send()
        for step in self.when_late:
            step()
        self.complain("it ran out of time")
        # One of the exit handlers ends a git that hangs. They get a thread, since another may hang itself.
        _thread.start_new_thread(atexit._run_exitfuncs, ())
        time.sleep(_SECONDS_TO_TIDY)
        os._exit(0)


def answer_hook(host: str, event: str = "") -> None:
    try:
        answer = Answer()
    except OSError:  # there is no stdout to answer on
        return
    # The first to be registered runs last. The assistant would otherwise wait for Python to take its modules apart.
    atexit.register(_end_now)
    try:
        from perseus_plugin_conversation.hook.dispatch import respond

        respond(host, event, answer)
    except Exception as error:  # noqa: BLE001 - no failure of ours may become the assistant's
        answer.complain(str(error) if isinstance(error, PerseusError | OSError) else f"{type(error).__name__}: {error}")
    if answer.has_asked_third_party:  # it may have left a file open, with its last lines unwritten
        atexit.unregister(_end_now)


def _end_now() -> None:
    with suppress(OSError):
        sys.stdout.flush()
    os._exit(0)


@hookimpl
def perseus_shortcut(arguments: list[str]) -> Callable[[], None] | None:
    is_plain = len(arguments) in (2, 3) and arguments[0] == "hook" and not any(one[:1] == "-" for one in arguments)
    return (lambda: answer_hook(*arguments[1:])) if is_plain else None
