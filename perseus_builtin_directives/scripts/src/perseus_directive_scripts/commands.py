"""What every reader of a manifest gives back."""

import shlex
from collections.abc import Iterable
from typing import NamedTuple


class Commands(NamedTuple):
    stack: str
    file: str
    lines: list[str]
    minor: frozenset[str] = frozenset()
    """Those that a tool runs by itself, which are the first to be left out."""


def each(runner: str, names: Iterable[object]) -> list[str]:
    """A command for each name that can be typed."""
    usable = (name for name in names if isinstance(name, str) and name.isprintable() and name[:1] not in "-/#")
    return [f"{runner} {shlex.quote(name)}".lstrip() for name in usable]
