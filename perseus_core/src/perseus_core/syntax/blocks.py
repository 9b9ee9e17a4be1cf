"""Finding where the body of a block ends."""

import re
from collections.abc import Callable

from perseus_core.syntax.macros import Line

_ENTRY = r"[ \t]+\S|---\s*$|(?:-[ \t]+)?(?:[a-z][\w-]*:(?:\s|$)|\{)|-(?:[ \t]+[\w.:-]+)?\s*$"
_BARE_NAME = r"[\w.:-]+\s*$"


def closed_body_end(lines: list[Line], start: int, opens_block: Callable[[str], bool]) -> int | None:
    """The index of the block's `@end`. Blocks do not nest, so another opener means that it is missing."""
    for index in range(start, len(lines)):
        text, _, inert = lines[index]
        if not inert and text[0] == "@":
            if is_end(text):
                return index
            if opens_block(text):
                return None
    return None


def list_body_end(lines: list[Line], start: int) -> tuple[int, bool]:
    """Where a YAML list stops, and whether an `@end` stands there."""
    stop = next((i for i in range(start, len(lines)) if not lines[i][2] and lines[i][0][0] == "@"), len(lines))
    if stop < len(lines) and is_end(lines[stop][0]):
        return stop, True
    end = start
    for index in range(start, stop):
        text = lines[index][0]
        if not text.strip() or text[0] == "#":
            continue  # part of the list only if another entry follows
        adjacent = index == end
        if re.match(_BARE_NAME, text) and not text.startswith("---"):
            is_entry = adjacent and (index == start or bool(re.match(_BARE_NAME, lines[index - 1][0])))
        else:
            # After a gap, only the start of a whole entry continues the list.
            is_entry = bool(re.match(_ENTRY, text)) and (adjacent or ":" in text or text[0] == " ")
        if not is_entry:
            break
        end = index + 1
    return end, False


def is_end(text: str) -> bool:
    return text.rstrip().lower() == "@end"
