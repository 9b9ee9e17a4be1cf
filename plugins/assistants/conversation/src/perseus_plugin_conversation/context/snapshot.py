"""A render as a model holds it, in JSON: its pieces of text, and the watches that tell when it can have changed."""

from collections import Counter
from itertools import groupby
from typing import Any

from perseus_core import Document, Engine, Record
from perseus_plugin_conversation.context.watching import place_of, watches_of


def snapshot_of(engine: Engine, document: Document) -> dict[str, Any]:
    return {
        "source": str(document.source),
        "pieces": [[key, text] for key, text, _ in pieces_of(document)],
        "follows": sorted({(one.name, place) for one in document.records if (place := place_of(one, engine))}),
        "watches": watches_of(engine, document),
    }


def pieces_of(document: Document) -> list[tuple[str, str, Record | None]]:
    """Each directive's output under a key that stays when lines move. The source's own prose has no key."""
    seen: Counter[str] = Counter()
    pieces = []
    for record, segments in groupby(document.segments, lambda segment: segment.record):
        call = f"{record.name} {record.args}" if record else ""
        seen[call] += 1
        pieces.append((call and f"{call} {seen[call]}", "".join(segment.text for segment in segments), record))
    return pieces
