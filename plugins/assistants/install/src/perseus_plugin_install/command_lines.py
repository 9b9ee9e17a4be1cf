"""The command lines in an assistant's settings. Those for a bare name are the same on every machine."""

import re
import shlex
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from perseus_core import WINDOWS, PerseusError, find_program, shell_quote
from perseus_plugin_hosts import Hook

Shell = Literal["bash", "powershell"]
SPARE_LAUNCHER = ".perseus/bin/perseus"
"""In the user's home. It starts Perseus for an assistant whose PATH lacks it."""
_WITH_SPARE = f'PATH="$PATH:$HOME/{SPARE_LAUNCHER.rpartition("/")[0]}"'
THROUGH_SHELL = ["sh", "-c", f'{_WITH_SPARE}; exec perseus "$@"', "-"]
"""For a server, which no host starts through a shell by itself."""


def is_bare(start: list[str]) -> bool:
    return not any("/" in word or "\\" in word for word in start)


def shell_here(hook: Hook) -> Shell:
    return hook.windows_shell if WINDOWS else "bash"


def shell_program(shell: Shell, environ: Mapping[str, str]) -> str:
    """On Windows, `bash` on PATH is WSL's or is missing. Assistants use the one that comes with git."""
    if not WINDOWS or shell == "powershell":
        return shell if WINDOWS else "/bin/sh"
    git = find_program("git", environ)
    beside_git = [folder / "bin" / "bash.exe" for folder in Path(git).parents[1:3]] if git else []
    named = Path(environ.get("CLAUDE_CODE_GIT_BASH_PATH", ""))
    if bash := next((one for one in (named, *beside_git) if one.is_absolute() and one.is_file()), None):
        return str(bash)
    raise PerseusError("it runs in Git Bash, which was not found", "install Git for Windows, with git on PATH")


def command_lines(hook: Hook, argv: list[str], shell: Shell) -> dict[str, str]:
    """The keys of an entry that hold its command. `shell` is the one that this machine would run it in."""
    if not is_bare(argv) or hook.layout == "hermes":
        if shell == "bash" or hook.layout == "hermes":
            return {hook.command_key: _for_bash(argv)}
        if hook.powershell_key:
            return {hook.command_key: _for_bash(argv), hook.powershell_key: _for_powershell(argv)}
        return {hook.command_key: _for_powershell(argv)}
    # A teammate who has no Perseus must see no error.
    bash = f"{_WITH_SPARE}; if command -v {argv[0]} >/dev/null; then {shlex.join(argv)}; fi"
    powershell = f"if (Get-Command {argv[0]} -ErrorAction Ignore) {{ {shlex.join(argv)} }}"
    if hook.powershell_key:
        return {hook.command_key: bash, hook.powershell_key: powershell}
    if hook.windows_shell == "bash":
        return {hook.command_key: bash}
    # One line for both shells: each takes the other's half for a comment.
    return {hook.command_key: f"echo `# <#` >/dev/null; {bash}; exit #> | Out-Null; {powershell}"}


def calls_hook(command: object) -> bool:
    return isinstance(command, str) and bool(re.search(r"""(?i)perseus[\w.-]*['"]? hook [a-z]""", command))


def argv_of(command: str, hook: Hook) -> list[str]:
    """What a line of ours runs. Nothing for one that someone has wrapped or extended, which is theirs."""
    guarded = re.search(r"; then (perseus[\w.-]* hook [\w -]+); fi", command)
    if guarded and command == command_lines(hook, guarded[1].split(), "bash")[hook.command_key]:
        return guarded[1].split()
    with suppress(ValueError):
        is_powershell = command.startswith("& ")
        words = shlex.split(command[2:].replace("''", "'\\''") if is_powershell else command)
        rest = " ".join(words[1:])
        if calls_hook(command) and re.fullmatch(r"(-P -m perseus_core )?hook [\w-]+( \w+)?", rest):
            return words
    return []


def _for_bash(argv: list[str]) -> str:
    return shlex.join(word.replace("\\", "/") if WINDOWS else word for word in argv)


def _for_powershell(argv: list[str]) -> str:
    """Without `&`, a path in quotes is only a string."""
    quoted = (word if re.fullmatch(r"[\w-]+", word) else shell_quote(word, "powershell") for word in argv)
    return f"& {' '.join(quoted)}"
