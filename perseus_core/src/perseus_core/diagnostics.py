"""What a render has to tell the author, apart from the document."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

Level = Literal["ok", "note", "warning", "error"]


class Diagnostic(NamedTuple):
    """One finding. Warnings and errors fail `--strict`; notes never do."""

    level: Level
    message: str
    hint: str = ""
    file: Path | None = None
    line: int = 0
    column: int = 1
    code: str = ""

    @property
    def is_problem(self) -> bool:
        return self.level in ("warning", "error")

    def describe(self, base: Path | None = None) -> str:
        """One line, with the file relative to `base` where it lies inside."""
        place = ""
        if self.file:
            shown = self.file.relative_to(base) if base and self.file.is_relative_to(base) else self.file
            place = f"{shown}:{self.line}: " if self.line else f"{shown}: "
        return f"{place}{self.level}: {self.message}" + (f" ({self.hint})" if self.hint else "")


def closest(word: str, candidates: Iterable[str]) -> str | None:
    """The first candidate that is one slip of the fingers away from `word`."""
    return next((candidate for candidate in sorted(candidates) if _one_slip_apart(word, candidate)), None)


def _one_slip_apart(typed: str, meant: str) -> bool:
    if typed == meant or abs(len(typed) - len(meant)) > 1:
        return False
    shorter = min(len(typed), len(meant))
    same = next((index for index in range(shorter) if typed[index] != meant[index]), shorter)
    typed, meant = typed[same:], meant[same:]
    swapped = typed[:2] == meant[:2][::-1] and typed[2:] == meant[2:]
    return swapped or typed[1:] in (meant, meant[1:]) or typed == meant[1:]
