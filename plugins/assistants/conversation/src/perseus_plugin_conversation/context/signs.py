"""Asking again for the inputs that no file's stamp shows: git's list of changed files, and ports."""

import shlex
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from perseus_core import Cancellation, Job, Options, PerseusError
from perseus_plugin_conversation.moment import Moment

_PORT = "tcp://"
_CONNECT_SECONDS = 0.5


class _Launch(Cancellation):
    """Tells when a command has begun to run, since that is when it starts to listen for a cancellation."""

    def __init__(self) -> None:
        super().__init__()
        self.is_over = threading.Event()

    @contextmanager
    def calling(self, listener: Callable[[], None]) -> Iterator[None]:
        with super().calling(listener):
            self.is_over.set()
            yield


def ask_again(moment: Moment, signs: Collection[str]) -> dict[str, Job[str]]:
    """The stamp that each has now. Git goes on in the background, where it needs none of Python's time."""
    commands = {sign: _launched(moment, sign) for sign in signs if not sign.startswith(_PORT)}
    ports = {sign: Job(partial(_stamp, moment, sign)) for sign in signs if sign not in commands}
    for job in ports.values():
        job.thread.join()
    return commands | ports


def _launched(moment: Moment, sign: str) -> Job[str]:
    launch = _Launch()

    def ask() -> str:
        try:
            return _stamp(moment, sign, launch)
        finally:
            launch.is_over.set()

    job = Job(ask)
    launch.is_over.wait()  # a thread that competes with this one would start git several milliseconds late
    return job


def _stamp(moment: Moment, sign: str, launch: _Launch | None = None) -> str:
    ctx = moment.engine.context(Options(timeout=moment.time_left(), cancellation=launch))
    with suppress(PerseusError):
        if sign.startswith(_PORT):
            host, _, port = sign.removeprefix(_PORT).rpartition(":")
            ctx.connect(host, int(port), timeout=_CONNECT_SECONDS)
        else:
            ctx.git(*shlex.split(sign)[1:])
    return next((seen.stamp for seen in ctx.record.inputs if seen.name == sign), "")
