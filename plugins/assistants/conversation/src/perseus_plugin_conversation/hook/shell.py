"""The files that a shell command reads and writes, as far as its words show. Codex has no other way to read."""

import os
import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any

from perseus_core import WINDOWS, real_path

_READERS = {"cat", "bat", "head", "tail", "nl", "less", "more", "sed", "awk", "grep", "rg", "jq", "perl"}
_READERS |= {"get-content", "gc", "type", "select-string"}
_WRITERS = {"tee", "touch", "set-content", "add-content", "out-file"}
_SHELLS = {"sh", "bash", "zsh"}
_HERE_DOCUMENT = r"""(?ms)<<-?\s*['"]?(\w+)['"]?([^\n]*)\n.*?^\s*\1$"""
_GIT_BASH_DRIVE = r"^/([A-Za-z])/"
_LONGEST_COMMAND = 20_000


def command_line(command: Any) -> str:
    return shlex.join(map(str, command)) if isinstance(command, list) else str(command)


def files_of(command: str, folder: Path) -> tuple[list[str], list[str]]:
    """Those read and those written. Only files that exist count, which tells them from patterns and scripts."""
    read: list[str] = []
    written: list[str] = []
    for words in _simple_commands(command):
        program = os.path.basename(words[0]).lower()
        if program == "cd" and len(words) > 1:
            folder /= words[-1]
        elif program in _SHELLS and len(words) == 3 and words[1].endswith("c"):
            inner_read, inner_written = files_of(words[2], folder)
            read += inner_read
            written += inner_written
        targets = [word for before, word in pairwise(words) if before in (">", ">>", "&>")]
        operands = [word for word in words[1:] if word not in targets]
        in_place = program in ("sed", "perl") and any(re.match(r"-[a-zE]*i|--in-place", word) for word in operands)
        written += _existing(targets + operands * (in_place or program in _WRITERS), folder)
        read += _existing(operands * (program in _READERS and not in_place), folder)
    return read, written


def _simple_commands(command: str) -> Iterator[list[str]]:
    text = re.sub(_HERE_DOCUMENT, r"\2", command[:_LONGEST_COMMAND]) if "<<" in command else command[:_LONGEST_COMMAND]
    lexer = shlex.shlex(text.replace("\\\n", " "), posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    lexer.escape = "" if WINDOWS else "\\"
    words: list[str] = []
    with suppress(ValueError):  # an open quote ends what can be known
        for word in lexer:
            if word and not word.strip("();|&\n"):
                yield from [words] * bool(words)
                words = []
            elif words or "=" not in word:
                words.append(re.sub(_GIT_BASH_DRIVE, r"\1:/", word) if WINDOWS else word)
    yield from [words] * bool(words)


def _existing(words: list[str], folder: Path) -> list[str]:
    paths = (os.path.join(folder, word) for word in words)
    return [path for path in paths if real_path(path, Path.cwd()) and os.path.isfile(path)]
