"""The one place where plugin code is called, and so the one place that catches everything."""

import os
import sys
import threading
from collections.abc import Callable
from typing import Any, TextIO, TypeVar

from perseus_core.errors import DirectiveError, PerseusError
from perseus_core.threads import Job

T = TypeVar("T")
_this_thread = threading.local()


class PluginCrashError(DirectiveError):
    """Plugin code raised, exited or hung."""

    code = "crashed"
    traceback = ""


class _RoutedStdout:
    """Stands in for `sys.stdout`, and sends what plugin threads print to stderr."""

    def __init__(self, stdout: TextIO) -> None:
        self._stdout = stdout

    def __getattr__(self, name: str) -> Any:
        return getattr(sys.stderr if hasattr(_this_thread, "runs_plugin") else self._stdout, name)


def call_plugin(function: Callable[[], T], plugin: str, timeout: float | None) -> T:
    """Call `function`; with a `timeout`, on a thread that is abandoned if it hangs."""
    try:
        return function() if timeout is None else _call_on_thread(function, plugin, timeout)
    except PerseusError:
        raise
    except RecursionError:
        raise PluginCrashError(f"{plugin} met something nested far past the limit (render.max_nesting)") from None
    except (Exception, SystemExit) as error:
        if os.environ.get("PERSEUS_DEBUG"):
            raise
        import traceback

        cause = f"{type(error).__name__}: {error}"[:500]
        crash = PluginCrashError(f"{plugin} failed with {cause}", "PERSEUS_DEBUG=1 shows the traceback")
        crash.traceback = traceback.format_exc()
        raise crash from None


def _call_on_thread(function: Callable[[], T], plugin: str, timeout: float) -> T:
    def marked() -> T:
        _this_thread.runs_plugin = True
        return function()

    if not isinstance(sys.stdout, _RoutedStdout):
        sys.stdout = _RoutedStdout(sys.stdout)
    job = Job(marked)
    if job.finishes_within(timeout):
        return job.result()
    import ctypes

    # Ends a thread that spins in Python code; one that is blocked costs nothing.
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(job.thread.ident or 0), ctypes.py_object(SystemExit))
    raise PluginCrashError(f"{plugin} gave no answer within {timeout:.3g} s", "the limit is plugins.timeout_s")
