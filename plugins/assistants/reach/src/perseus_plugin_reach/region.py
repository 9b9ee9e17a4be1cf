"""Adding Perseus's marked region to a person's file, and taking it out again byte for byte."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from perseus_core import (
    REGION_BEGIN,
    REGION_END,
    Diagnostic,
    Editable,
    FenceTracker,
    OutputFile,
    PerseusError,
    checked_path,
    decode_file,
)

if TYPE_CHECKING:
    from perseus_core import Engine


def write_region(engine: Engine, output: Path, text: str) -> tuple[bool, list[Diagnostic]]:
    """Make `text` the file's marked region, which is added if need be.

    Returns whether the file changed, and a note if a backup was made.
    """
    file = OutputFile(engine, checked_path(engine, output, chosen_by_user=False))
    add_region(file)
    return file.write(text)


def with_region(engine: Engine, output: Path, text: str, *, replacing: tuple[str, str] | None = None) -> bytes:
    """The bytes that `write_region` would leave.

    With `replacing`, a file without markers is an earlier render, of which only these texts stay, above and below.
    """
    file = OutputFile(engine, checked_path(engine, output, chosen_by_user=False))
    add_region(file) if replacing is None else set_apart(file, *replacing)
    before, after = file.around
    return _saved(file).encode(before + file.fitted(text).replace("\n", line_end(before)) + after)


def without_region(engine: Engine, output: Path, *, leaving: str = "") -> bytes | None:
    """The file's bytes with `leaving` in place of the region; None if it has no region."""
    file = OutputFile(engine, output)
    before, after = file.around
    if not before:
        return None
    end = line_end(before)
    above, below = before[: before.rfind("\n", 0, -1) + 1], after.partition("\n")[2]
    if leaving:
        above += leaving.replace("\n", end)
    elif above.endswith(f"\n{end}") or above == end or not below:
        above = above.removesuffix(end)
    return _saved(file).encode(above + (below if above else below.removeprefix(end)))


def set_apart(file: OutputFile, above: str, below: str) -> None:
    """Put these texts outside the markers. A file that has none gets them around all that it holds now."""
    before, after = file.around if file.around[0] else (f"{REGION_BEGIN}\n", f"{REGION_END}\n")
    end, cut = line_end(before), before.rfind("\n", 0, -1) + 1
    marker, _, rest = after.partition("\n")
    if above.strip():
        before = before[:cut] + (above.rstrip("\n") + "\n\n").replace("\n", end) + before[cut:]
    if below.strip():
        after = marker.rstrip("\r") + f"\n\n{below}".replace("\n", end) + rest
    file.divide(before, file.own_text, after)


def outside_region(engine: Engine, output: Path) -> str:
    """The people's text of a file: all of it, less the region if it has one."""
    content = without_region(engine, output)
    return decode_file(output.read_bytes() if content is None else content, output.name).text


def add_region(file: OutputFile) -> None:
    """Give a file without markers an empty region at its end, so that all of its text is kept."""
    if file.around[0]:
        return
    text = _saved(file).text
    fences = FenceTracker()
    for line in text.splitlines():
        fences.covers(line)
    if fences.open_fence:
        raise PerseusError("it ends inside a code fence, where a region cannot go", "close the fence", file=file.path)
    end = line_end(text)
    # Always one line end, for `without_region` to take back: a file that lacked its last gets no blank line.
    file.divide(f"{text}{end * bool(text)}{REGION_BEGIN}{end}", "", f"{REGION_END}{end}")


def line_end(text: str) -> str:
    return "\r\n" if text[: text.rfind("\n") + 1].endswith("\r\n") else "\n"


def _saved(file: OutputFile) -> Editable:
    return Editable.of(file.path.read_bytes() if file.exists else b"")
