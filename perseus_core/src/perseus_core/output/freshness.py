"""Whether a file still says what a render would, apart from values that change by themselves."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from perseus_core.document import Segment
from perseus_core.errors import UsageError
from perseus_core.markdown import FenceTracker
from perseus_core.output.destination import OutputFile
from perseus_core.output.publish import Rendition, find_format, formatted, output_path
from perseus_core.rendering.calls import AGE_NOTE

if TYPE_CHECKING:
    from perseus_core.engine import Engine

_BLOCK_STARTS = ("- ", "  ", "|", ">", "**")
_HOLE = "\ue000volatile\ue001"


def is_up_to_date(engine: Engine, rendition: Rendition) -> bool:
    name = rendition.target.format
    format, _ = find_format(engine, name)
    comparable = format.comparable
    if comparable is None or (format.is_markup and any(map(_is_volatile, rendition.document.segments))):
        raise UsageError(f"--check cannot compare this source in the format {name}", "check a markdown output")
    file = OutputFile(engine, output_path(engine, rendition))
    segments = [segment for segment in rendition.document.segments if not re.fullmatch(AGE_NOTE, segment.text)]
    holed = [segment._replace(text=_HOLE) if _is_volatile(segment) else segment for segment in segments]
    template = comparable(file.fitted(formatted(engine, rendition.document.with_segments(holed), name)))
    try:
        actual = re.sub(AGE_NOTE, "", comparable(file.own_text))
    except (ValueError, LookupError, TypeError):
        return False
    fixed = template.split(_HOLE)
    values = list(filter(_is_volatile, segments))
    return file.exists and len(fixed) == len(values) + 1 and _fits(actual, fixed, values)


def _is_volatile(segment: Segment) -> bool:
    return bool(segment.record and segment.record.volatile and not segment.authored)


def _fits(actual: str, fixed: list[str], values: list[Segment]) -> bool:
    """Whether `actual` is the fixed texts in order, with something that could be each value between them."""
    ends = {len(fixed[0])} if actual.startswith(fixed[0]) else set()
    for value, text in zip(values, fixed[1:], strict=True):
        reachable = set()
        for start in sorted(ends)[:64]:
            limit = _furthest_end(actual, start, value)
            found = actual.find(text, start, limit + len(text))
            while 0 <= found <= limit:
                reachable.add(found + len(text))
                found = actual.find(text, found + 1, limit + len(text))
        ends = reachable
    return len(actual) in ends


def _furthest_end(actual: str, start: int, value: Segment) -> int:
    """A value ends with its line, its fence or its paragraph, so that it cannot hide prose that was removed."""
    assert value.record is not None
    one_line = value.record.inline or value.record.call.directive.bare
    paragraphs = value.text.count("\n\n") + actual.startswith("> ⚠", start)
    # A list or a table is not continued by a plain line.
    starts = _BLOCK_STARTS if all(line.startswith(_BLOCK_STARTS) for line in value.text.split("\n")) else ("",)
    fences, position = FenceTracker(), start
    while (end := actual.find("\n", position)) >= 0:
        line = actual[position:end]
        in_fence = fences.covers(line)
        paragraphs -= not in_fence and not line.strip() and position > start
        if paragraphs < 0 or (position > start and line and not in_fence and not line.startswith(starts)):
            return position - 1
        if one_line or (in_fence and not fences.open_fence and actual.startswith("```", start)):
            return end
        position = end + 1
    return len(actual)
