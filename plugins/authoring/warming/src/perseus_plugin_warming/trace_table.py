"""The trace of a render, for people to read."""

from pathlib import Path

from perseus_core import Document, Record, Segment, describe_age, visible
from perseus_plugin_records import one_line

_LONGEST_PART = 48


def trace_table(document: Document) -> str:
    """A row for each call, and for each stretch of the author's text that is local."""
    prose = [one for one in document.segments if one.authored and not one.record and one.text.strip()]
    rows = [_of_call(document, record) for record in document.records]
    rows += [_of_text(document, segment) for segment in prose if document.why_local(segment)]
    rows += [(_place(document, one.call.file, one.call.line), _use(one), "", "skipped") for one in document.skipped]
    if not rows:
        return "The source has no directives, and all of its text is shared."
    rows.insert(0, ("Line", "Part", "Took", "Reach"))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(visible("  ".join(map(str.ljust, row, widths)).rstrip()) for row in rows)


def _of_call(document: Document, record: Record) -> tuple[str, ...]:
    took = f"{record.duration_ms:.0f} ms" if record.cache_age is None else f"cached {describe_age(record.cache_age)}"
    return _place(document, record.call.file, record.call.line), _use(record), took, _reach(document, record)


def _of_text(document: Document, segment: Segment) -> tuple[str, ...]:
    words = _short(segment.text)
    return _place(document, segment.file, segment.line), f'"{words}"', "", _reach(document, segment)


def _reach(document: Document, part: Record | Segment) -> str:
    return f"local: {why}" if (why := document.why_local(part)) else "shared"


def _place(document: Document, file: Path | None, line: int) -> str:
    return f"{file.name}:{line}" if file and file != document.source else str(line or "")


def _use(record: Record) -> str:
    return _short(f"@{record.name} {record.args}")


def _short(text: str) -> str:
    line = one_line(text)
    return line if len(line) <= _LONGEST_PART else f"{line[: _LONGEST_PART - 1]}…"
