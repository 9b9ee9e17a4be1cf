"""The syntax tree."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from perseus_core.diagnostics import Diagnostic
from perseus_core.directive import Call


class Text(NamedTuple):
    source: str
    line: int


class CachePolicy(NamedTuple):
    """What `@cache` asked for. Without a `ttl`, the configured lifetime applies."""

    ttl: float | None = None
    fingerprint: bool = True
    in_memory: bool = False
    mock: str | None = None


class Use(NamedTuple):
    """One directive, or the stages of a pipe."""

    calls: list[Call]
    source: str
    line: int
    args: str
    cache: CachePolicy | None = None
    tier: int | None = None
    column: int = 1
    inline: bool = False
    in_table: bool = False


class Invalid(NamedTuple):
    """Something that cannot run. It renders as a warning."""

    diagnostic: Diagnostic
    source: str
    inline: bool = False


class Test(NamedTuple):
    """`file.exists P`, `env.eq V X` and their like."""

    name: str
    arguments: tuple[str, ...]


class Match(NamedTuple):
    """`name("…") matches /…/`."""

    call: Call
    pattern: str
    ignore_case: bool


class Logic(NamedTuple):
    operator: str  # and, or, not
    operands: tuple[Condition, ...]


class Branch(NamedTuple):
    """`condition` is None for `@else`."""

    condition: Condition | Invalid | None
    source: str
    line: int
    children: list[Node]


class If(NamedTuple):
    """`end` is the `@endif` line, or empty where that is missing."""

    branches: list[Branch]
    end: str

    @property
    def source(self) -> str:
        branches = (branch.source + "".join(node.source for node in branch.children) for branch in self.branches)
        return "".join(branches) + self.end


class Macro(NamedTuple):
    name: str
    params: tuple[str, ...]
    body: str
    file: Path | None
    line: int


Condition = Test | Match | Logic
Node = Text | Use | Invalid | If


class Tree(NamedTuple):
    """A parsed source. Without a header it is not `live`, and is all text."""

    nodes: list[Node]
    file: Path | None
    live: bool
    diagnostics: list[Diagnostic]
    macros: dict[str, Macro]

    def walk(self) -> Iterator[Node]:
        """Every node, in all branches and bodies."""
        return _walk(self.nodes)

    def calls(self) -> Iterator[Call]:
        """Every call, those of conditions included."""
        for node in self.walk():
            if isinstance(node, Use):
                yield from node.calls
            elif isinstance(node, If):
                for branch in node.branches:
                    yield from _calls_of(branch.condition)


def _walk(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if isinstance(node, If):
            for branch in node.branches:
                yield from _walk(branch.children)
        elif isinstance(node, Use) and node.calls[0].children:
            yield from _walk(node.calls[0].children)


def _calls_of(condition: Condition | Invalid | None) -> Iterator[Call]:
    if isinstance(condition, Match):
        yield condition.call
    elif isinstance(condition, Logic):
        for operand in condition.operands:
            yield from _calls_of(operand)
