"""All that differs between operating systems: the shell, process groups and liveness."""

import os
import sys
from contextlib import suppress
from typing import Any

WINDOWS = sys.platform == "win32"

# Reads the live process groups, one line a change, and kills the last set when its input closes.
REAPER = ["/bin/sh", "-c", 'while read -r l; do live=$l; done; for g in $live; do kill -s KILL -- "-$g"; done']


def shell_argv(shell: str, command: str) -> list[str]:
    """How to hand `command` to the configured shell, or to the system's own where that is missing."""
    if not os.path.isabs(shell) or os.path.exists(shell):
        return [shell, "/c" if os.path.basename(shell).lower() in ("cmd", "cmd.exe") else "-c", command]
    return [os.environ.get("COMSPEC", "cmd.exe"), "/c", command] if WINDOWS else ["/bin/sh", "-c", command]


def own_group_options() -> dict[str, Any]:
    """`Popen` options that start a child in a group which can be killed as one."""
    return {"creationflags": 0x200} if WINDOWS else {"start_new_session": True}


def kill_group(pid: int) -> None:
    if sys.platform == "win32":
        import subprocess

        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, 9)


def process_is_alive(pid: int) -> bool:
    if sys.platform == "win32":
        import ctypes

        handle = ctypes.windll.kernel32.OpenProcess(0x1000, False, pid)
        return bool(handle and ctypes.windll.kernel32.CloseHandle(handle))
    try:
        os.kill(pid, 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:
        pass
    return True
