"""Finding where the body of a block ends."""

import re
from collections.abc import Callable

from perseus_core.syntax.macros import Line

_ENTRY = r"([ \t]*)(-[ \t]+)?(?:\{?\s*([a-z][\w-]*):(?:\s|$)|(?(2)[\w.:-]+\s*$|(?!)))"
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
    seen: set[str] = set()
    for index in range(start, stop):
        text = lines[index][0]
        if not text.strip() or text[0] == "#":
            continue  # part of the list only if another entry follows
        gap = "".join(line[0] for line in lines[end:index])
        if not _continues_list(text, gap, seen):
            break
        end = index + 1
    return end, False


def _continues_list(text: str, gap: str, seen: set[str]) -> bool:
    """`seen` holds how the list's entries start (`- `, `name` or `key:`), and its keys so far."""
    if text.strip() == "---":
        return "key:" in seen and not gap
    if re.match(_BARE_NAME, text):
        is_entry = not gap and seen <= {"name"}
        seen.add("name")
        return is_entry
    line = re.match(_ENTRY, text)
    if line is None:
        return bool(seen) and not gap and text[0] in " \t"
    indent, dash, key = line.groups()
    if gap and seen:  # only more of the same, so that a heading and its bullets stay prose
        is_entry = f"{key}:" in seen if dash else bool(indent and key) and "#" not in gap
    else:
        is_entry = bool(dash or indent) or "- " not in seen
    seen.update(("- " if dash else "" if indent else "key:", f"{key}:" if key else ""))
    return is_entry


def is_end(text: str) -> bool:
    return text.rstrip().lower() == "@end"
