"""A document less the passages that its reader has already."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby, pairwise
from typing import NamedTuple

from perseus_core import FenceTracker, Segment, keep_lines
from perseus_plugin_reach import FILES_TITLE

_EDGE = "\0"
_HEADING = re.compile(r"#{1,6}(?= )")
_ITEM = re.compile(r"(?:[-*+]|\d+[.)]) ")
_LONGEST_LABEL = 80


class Passage(NamedTuple):
    """A heading, a paragraph, an item of the author's list, a fence, or all of one directive's output."""

    lines: range
    text: str
    has_data: bool


def without_known(segments: list[Segment], known: Mapping[str, str]) -> tuple[list[Segment], list[str]]:
    """The new passages under their headings, and the names of the `known` texts that held any of the others."""
    lines = "".join(segment.text for segment in segments).split("\n")
    passages = list(_passages(lines, _data_lines(segments)))
    texts = {name: _comparable(text) for name, text in known.items()}
    kept: set[int] = set()
    overlapping: dict[str, None] = {}
    headings: dict[int, int] = {}
    for index, passage in enumerate(passages):
        heading = None if passage.has_data else _HEADING.match(passage.text)
        if heading:
            headings = {level: at for level, at in headings.items() if level < heading.end()} | {heading.end(): index}
        wanted = _in_place(passages, index)
        holder = next((name for name, text in texts.items() if wanted in text), None)
        if holder is None:
            above = (at for at in headings.values() if not re.match(FILES_TITLE, passages[at].text))
            kept |= {index, *above, *_labels(passages, index)}
        elif not heading:
            overlapping[holder] = None
    if not kept:
        return [], list(overlapping or known)
    return keep_lines(segments, _with_spacing(lines, [passages[index] for index in kept]).__contains__), [*overlapping]


def _data_lines(segments: list[Segment]) -> dict[int, int]:
    """For each line with resolved data, the first line of that data."""
    firsts: dict[int, int] = {}
    number = 0
    for (authored, _), group in groupby(segments, lambda segment: (segment.authored, id(segment.record))):
        text = "".join(segment.text for segment in group)
        if not authored and text.strip():
            first = number + len(text) - len(text.lstrip("\n"))
            span = range(first, number + text.rstrip("\n").count("\n") + 1)
            firsts |= dict.fromkeys(span, firsts.get(first, first))
        number += text.count("\n")
    return firsts


def _passages(lines: list[str], data: dict[int, int]) -> Iterator[Passage]:
    fences, starts, has_ended = FenceTracker(), [], True
    for number, line in enumerate(lines):
        is_inside = bool(fences.open_fence) or data.get(number, number) < number
        fences.covers(line)
        stands_alone = not is_inside and (not line.strip() or bool(_HEADING.match(line)))
        if not is_inside and (has_ended or stands_alone or _ITEM.match(line) or fences.open_fence):
            starts.append(number)
        has_ended = stands_alone
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        if text := "\n".join(_significant(lines[start:end])):
            yield Passage(range(start, end), text, any(number in data for number in range(start, end)))


def _significant(lines: list[str]) -> Iterator[str]:
    return (bare for line in lines if (bare := line.rstrip()) and not (bare[:4] == "<!--" and bare[-3:] == "-->"))


def _comparable(text: str) -> str:
    regions = re.split(r"<!-- perseus:(?:begin|end) -->", text)
    return "\n".join(["", *(line for one in regions for line in (_EDGE, *_significant(one.split("\n")))), _EDGE, ""])


def _in_place(passages: list[Passage], index: int) -> str:
    """Prose is known wherever it stands. A value such as `up`, or a list that got shorter, only between its prose."""
    passage = passages[index]
    parts = [passage.text]
    if passage.has_data:
        if index == 0 or not passages[index - 1].has_data:
            parts.insert(0, passages[index - 1].text.rpartition("\n")[2] if index else _EDGE)
        if index + 1 == len(passages):
            parts.append(_EDGE)
        elif not passages[index + 1].has_data:
            parts.append(passages[index + 1].text.partition("\n")[0])
    return "\n".join(["", *parts, ""])


def _labels(passages: list[Passage], index: int) -> list[int]:
    """The passage before, where it says what this one is."""
    if index == 0 or passages[index - 1].has_data:
        return []
    before = passages[index - 1].text
    is_short_title = len(before) <= _LONGEST_LABEL and not before.endswith(".") and not _ITEM.match(before)
    return [index - 1] if before.rstrip("*_").endswith(":") or (is_short_title and passages[index].has_data) else []


def _with_spacing(lines: list[str], passages: list[Passage]) -> set[int]:
    """The passages' lines, and one blank line of each gap between them."""
    numbers = sorted(number for passage in passages for number in passage.lines)
    gaps = (range(one + 1, following) for one, following in pairwise(numbers))
    blanks = (next((number for number in gap if not lines[number].strip()), -1) for gap in gaps)
    return {*numbers, *blanks}
