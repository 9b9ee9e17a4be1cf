"""All that differs between operating systems: finding programs, shells and their quoting, processes and paths."""

import os
import re
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any, Literal

WINDOWS = sys.platform == "win32"
ShellKind = Literal["posix", "cmd", "powershell"]
_SHELL_KINDS: dict[str, ShellKind] = {"cmd": "cmd", "powershell": "powershell", "pwsh": "powershell"}
_STARTABLE = (".com", ".exe", ".bat", ".cmd")

# Reads the live process groups, one line a change, and kills the last set when its input closes.
REAPER = ["/bin/sh", "-c", 'while read -r l; do live=$l; done; for g in $live; do kill -s KILL -- "-$g"; done']
# For `Popen`. On Windows: suspended until `hold_group` has it, in a new group, and with no window.
OWN_GROUP: dict[str, Any] = {"creationflags": 0x4 | 0x200 | 0x8000000} if WINDOWS else {"start_new_session": True}
# Without it, cmd and every other Windows program look in the current folder before PATH.
PATH_ONLY = {"NODEFAULTCURRENTDIRECTORYINEXEPATH": "1"} if WINDOWS else {}
variable_name: Callable[[str], str] = str.upper if WINDOWS else str  # as `os.environ` holds it


def program_folders(environ: Mapping[str, str]) -> list[str]:
    """PATH without its relative entries, through which a workspace could supply the program."""
    folders = (folder.strip('"') for folder in environ.get("PATH", os.defpath).split(os.pathsep))
    return list(filter(os.path.isabs, folders))


def find_program(name: str, environ: Mapping[str, str] = os.environ, folder: str | Path = ".") -> str | None:
    """A program's absolute path. A bare name is only ever sought on PATH; a relative path starts at `folder`."""
    endings = _STARTABLE if WINDOWS and not name.lower().endswith(_STARTABLE) else ("",)
    folders = [os.path.abspath(folder)] if os.path.dirname(name) else program_folders(environ)
    paths = (os.path.join(one, name + ending) for one in folders for ending in endings)
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def program_args(argv: Sequence[str], environ: Mapping[str, str] = os.environ, folder: str | Path = ".") -> Any:
    """What to hand `subprocess` in place of `argv`. Like it, raises an OSError if the program cannot be started."""
    if (program := find_program(argv[0], environ, folder)) is None:
        if os.path.dirname(argv[0]) and os.path.exists(os.path.join(folder, argv[0])):
            raise PermissionError(13, "Permission denied", argv[0])
        raise FileNotFoundError(2, "No such file or directory", argv[0])
    if WINDOWS and program.lower().endswith((".bat", ".cmd")):  # cmd reads its arguments, by rules of its own
        return shell_args("cmd", " ".join(shell_quote(word, "cmd") for word in (program, *argv[1:])), environ)
    return [program, *argv[1:]]


def shell_kind(shell: str) -> ShellKind:
    """Whose rules of quoting a shell follows. The system's own stands in for one that is missing."""
    if (WINDOWS and shell.startswith("/")) or (os.path.isabs(shell) and not os.path.exists(shell)):
        return "cmd" if WINDOWS else "posix"
    return _SHELL_KINDS.get(PureWindowsPath(shell).stem.lower(), "posix")


def shell_args(shell: str, command: str, environ: Mapping[str, str] = os.environ, folder: str | Path = ".") -> Any:
    """What to hand `subprocess` so that the shell gets `command` as it was typed."""
    if not ((is_cmd := shell_kind(shell) == "cmd") and WINDOWS):
        shell = shell if not os.path.isabs(shell) or os.path.exists(shell) else "/bin/sh"
        return program_args([shell, "/c" if is_cmd else "-c", command], environ, folder)
    # One string: `subprocess` would put backslashes before quotes, which mean nothing to cmd.
    cmd = os.path.join(os.environ["SYSTEMROOT"], "System32", "cmd.exe")
    return f'"{cmd}" /d /v:off /s /c "{command}"'


def shell_quote(word: str, kind: ShellKind) -> str:
    """`word` as one argument that stays text. cmd cannot carry a line break, which becomes a space."""
    if kind == "powershell":
        return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
    if kind == "cmd":
        # `""` keeps cmd inside the quotes, even in a batch file. With `"%"`, no variable's name can follow a %.
        word = re.sub(r'(?<!\\)(\\++)(?=["%]|\Z)', r"\1\1", re.sub(r"\r\n?|\n", " ", word))
        return '"' + word.replace('"', '""').replace("%", '"%"') + '"'
    import shlex

    return shlex.quote(word)


def hold_group(pid: int) -> Callable[[], None]:
    """Take charge of a child that was started with `OWN_GROUP`. The result kills it and its descendants."""
    if sys.platform == "win32":
        import ctypes

        kernel = ctypes.windll.kernel32
        job, process = kernel.CreateJobObjectW(None, None), kernel.OpenProcess(0x1F0FFF, False, pid)
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))(0, 0, 0, 0, 0x2000)
        kernel.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))  # kill on close, so also if we die
        kernel.AssignProcessToJobObject(job, process)
        ctypes.windll.ntdll.NtResumeProcess(process)

    def kill() -> None:
        if sys.platform == "win32":
            kernel.TerminateJobObject(job, 1)
            kernel.TerminateProcess(process, 1)  # in case it could not join the job
            kernel.CloseHandle(process)
            kernel.CloseHandle(job)
        else:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(pid, 9)

    return kill


def process_is_alive(pid: int) -> bool:
    try:
        if sys.platform == "win32":
            import _winapi

            handle = _winapi.OpenProcess(0x1000, False, pid)
            code = _winapi.GetExitCodeProcess(handle)
            _winapi.CloseHandle(handle)
            return code == _winapi.STILL_ACTIVE
        else:  # noqa: RET505 - mypy skips only a branch
            os.kill(pid, 0)
            return True
    except (OSError, OverflowError) as error:
        return isinstance(error, PermissionError)


def real_path(name: str | Path, folder: str | Path) -> Path | None:
    """Where a name that a workspace gave leads from `folder`, which is trusted. None if that is on another host."""
    path = os.path.join(folder, name)
    return None if WINDOWS and leaves_host(path, folder) else Path(os.path.realpath(path))


def leaves_host(path: str | Path, folder: str | Path, hops: int = 64) -> bool:
    """Whether a mere look at `path` would make Windows sign in to another host. Links are read, never followed."""
    path = Path(os.path.abspath(re.sub(r"^\\\\\?\\UNC(?=\\)", r"\\", str(path))))  # as `readlink` spells a share
    if not hops or not re.fullmatch(rf"(\\\\\?\\)?\w:|{re.escape(Path(folder).drive)}", path.drive, re.IGNORECASE):
        return True
    link = next(filter(os.path.islink, (*reversed(path.parents), path)), None)
    return link is not None and leaves_host(link.parent / os.readlink(link) / path.relative_to(link), folder, hops - 1)


def is_spelled_as_listed(path: str, root: str) -> bool:
    """False if a part below `root` reaches a file by another name, as `A.TXT` does `a.txt` on macOS."""
    steps = (step for step in (Path(path), *Path(path).parents) if len(str(step)) > len(root))
    return all(step.name in os.listdir(step.parent) for step in steps if os.path.lexists(step))


def replace_file(source: Path, target: Path) -> None:
    """Windows refuses while an editor or a virus scanner has either file open, which is seldom for long."""
    for pause in (0.01, 0.03, 0.1, 0.2, 0.4, 0.5, 0.8) if WINDOWS else ():
        with suppress(PermissionError):
            return os.replace(source, target)
        time.sleep(pause)
    return os.replace(source, target)
