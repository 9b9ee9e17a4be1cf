"""A document line by line, and which lines must stay together for a part of it to read well."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING

from perseus_core import FenceTracker

if TYPE_CHECKING:
    from perseus_core import Record, Segment

_HEADING = r" {0,3}(#{1,6})(?:\s|$)"
_TABLE_RULE = r"\s*\|(?:\s*:?-+:?\s*\|)+\s*$"


class Line:
    """`pieces` are the parts of segments that stand on it."""

    def __init__(self) -> None:
        self.pieces: list[Segment] = []
        self.marks: list[Segment] = []
        """Empty segments before it, which show where another machine may have text."""
        self.text = ""
        self.is_local = False
        self.fence = 0
        """The number of the fence that it is in, from 1."""
        self.level = 0
        """Of a heading."""

    @property
    def is_blank(self) -> bool:
        return not (self.fence or self.text.strip())

    @property
    def wording(self) -> str:
        """The author's words, with one letter for each value, so the same on every machine."""
        return "".join(piece.text if piece.authored else "x" for piece in self.pieces)

    @property
    def is_data(self) -> bool:
        return not all(piece.authored for piece in self.pieces)


def lines_of(judged: Iterable[tuple[Segment, bool]]) -> list[Line]:
    """From segments, each with whether it is local. One local value makes its whole line local."""
    lines = [Line()]
    for segment, is_local in judged:
        if segment.text == "\n" and segment.file and not (segment.line or lines[-1].pieces):
            # The line end of a call that gave nothing here, and may give something elsewhere.
            segment, is_local = segment._replace(authored=False), True
        *whole, last = segment.text.split("\n")
        for offset, text in enumerate([*(f"{text}\n" for text in whole), last]):
            # A call's line goes on to the line end that follows its output, however little that is.
            if text or not (segment.authored or segment.record is None or segment.record.call.directive.silent):
                line = lines[-1]
                line.pieces.append(segment._replace(text=text, line=segment.line and segment.line + offset))
                line.text += text
                line.is_local |= is_local
            elif not segment.text:
                lines[-1].marks.append(segment)
            if text.endswith("\n"):
                lines.append(Line())
    fences, count = FenceTracker(), 0
    for line in lines:
        was_open = fences.open_fence
        if fences.covers(line.text.rstrip("\n")):
            count += not was_open
            line.fence = count
        elif heading := re.match(_HEADING, line.text):
            line.level = len(heading[1])
    return lines if lines[-1].text or lines[-1].marks else lines[:-1]


def bind(lines: list[Line]) -> None:
    """Half a fence or half a sentence would mislead, so a local line takes its fence or its paragraph along."""
    fences = {line.fence for line in lines if line.fence and line.is_local}
    for line in lines:
        line.is_local |= line.fence in fences
    start = 0
    for index in range(1, len(lines) + 1):
        if index == len(lines) or not _continues(lines[index - 1], lines[index]):
            is_local = any(line.is_local for line in lines[start:index])
            for line in lines[start:index]:
                line.is_local = is_local
            start = index
    # "Current state:" says nothing without the value below it.
    filled = ((index, line) for index, line in enumerate(lines) if line.is_data or not line.is_blank)
    for (start, line), (end, below) in pairwise(filled):
        leads_in = line.wording.rstrip("*_ \n").endswith(":") and not (line.fence or line.level or _is_call(line))
        is_value = leads_in and (_is_call(below) or _holder(below) is not _holder(line))
        line.is_local |= is_value and below.is_local and _are_neighbours(lines[start : end + 1])


def select(lines: list[Line], *, local: bool) -> list[Segment]:
    """One part's lines, under the headings and table headers that they need, with single blank lines between."""
    # Which local lines there are differs by machine, so they must have no say in the shared part.
    bare = set() if local else {line for index, line in enumerate(lines) if line.level and _is_bare(lines, index)}
    lines = [line for line in lines if line.text and (local or not line.is_local)]
    header_of = _table_headers(lines)
    rules = (index for index, line in enumerate(lines) if index and not line.fence and re.match(_TABLE_RULE, line.text))
    headers = {index for rule in rules for index in (rule - 1, rule)}
    kept: set[int] = set()
    above: list[int] = []
    for index, line in enumerate(lines):
        if line.level:
            above = [*(one for one in above if lines[one].level < line.level), index]
        is_frame = (line.level or index in headers) and not line.is_local
        if (line in bare or not (line.is_blank or is_frame)) and line.is_local == local:
            kept.update([index], above, header_of.get(index, ()))
    segments: list[Segment] = []
    gap: Line | None = None
    for index, line in enumerate(lines):
        if index in kept and line.pieces:
            if gap and segments:
                segments.append(gap.pieces[-1]._replace(text="\n"))
            segments += line.pieces
            gap = None
        elif line.is_blank:
            gap = line
    return joined(segments)


def _is_bare(lines: list[Line], heading: int) -> bool:
    """Whether the author put nothing under a heading, not even a directive or an `@if`."""
    for index in range(heading + 1, len(lines)):
        line = lines[index]
        if line.marks or line.is_local or not line.is_blank:
            return 0 < line.level <= lines[heading].level and not (line.marks or line.is_local)
    return True


def _continues(previous: Line, line: Line) -> bool:
    """Whether the author's sentence is wrapped from one line to the next."""
    if any(one.is_blank or one.fence or one.level or _is_call(one) for one in (previous, line)):
        return False
    if _holder(previous) is not _holder(line):
        return False
    is_open = previous.text[0] != "@" and not previous.wording.rstrip("*_`) \n").endswith((".", "!", "?", ":", "|"))
    starts_block = re.match(r"\s*(?:[-*+>|@]|\d+[.)]|[^:\n]{1,30}:\s)", line.wording)
    return is_open and not starts_block and _are_neighbours([previous, line])


def _are_neighbours(lines: list[Line]) -> bool:
    """Whether the first and the last follow each other on every machine, with no `@if` starting or ending between."""
    return not any(line.marks for line in lines[1:]) and _conditions(lines[0]) == _conditions(lines[-1])


def _conditions(line: Line) -> set[Record]:
    piece = line.pieces[0]
    records = [*piece.causes, *(piece.record.causes if piece.record else ())]
    for record in records:
        records += record.causes
    return {record for record in records if record.name == "if"}


def _holder(line: Line) -> Record | None:
    """The call, such as an include, whose text the line is."""
    return next((piece.record for piece in line.pieces if piece.authored), None)


def _is_call(line: Line) -> bool:
    """Whether it is the output of a directive that has a line to itself."""
    return any(not piece.authored and not (piece.record and piece.record.inline) for piece in line.pieces)


def _table_headers(lines: list[Line]) -> dict[int, tuple[int, int]]:
    """For each row of a table, the two lines that head it."""
    header_of: dict[int, tuple[int, int]] = {}
    for index, line in enumerate(lines[2:], 2):
        if not line.fence and line.text.lstrip().startswith("|"):
            if index - 1 in header_of:
                header_of[index] = header_of[index - 1]
            elif re.match(_TABLE_RULE, lines[index - 1].text):
                header_of[index] = index - 2, index - 1
    return header_of


def joined(pieces: list[Segment]) -> list[Segment]:
    """The lines of one call as one segment again, since a host's limit is met by shortening whole segments."""
    runs: list[list[Segment]] = []
    for piece in pieces:
        if runs and not piece.authored and not runs[-1][0].authored and runs[-1][0].record is piece.record:
            runs[-1].append(piece)
        else:
            runs.append([piece])
    return [run[0]._replace(text="".join(piece.text for piece in run)) for run in runs]
