"""Where an output may go, and writing it there without losing anything that a person wrote."""

from __future__ import annotations

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from perseus_core.diagnostics import Diagnostic
from perseus_core.document import Document
from perseus_core.errors import PerseusError
from perseus_core.files.atomic import remove_abandoned_scratch, write_atomic
from perseus_core.files.text import Editable
from perseus_core.locations import output_history, path_hash
from perseus_core.markdown import FenceTracker
from perseus_core.system import real_path

if TYPE_CHECKING:
    from perseus_core.engine import Engine

REGION_BEGIN, REGION_END = "<!-- perseus:begin -->", "<!-- perseus:end -->"
_MARKER = r"(?m)^[ \t]*<!-- perseus:(begin|end) -->[ \t]*\r?(?:\n|\Z)"
_REMEMBERED_VERSIONS = 8  # renders can race, so the last one to write may not be the last to record


def checked_path(engine: Engine, output: Path, *, chosen_by_user: bool, document: Document | None = None) -> Path:
    """The file that writing to `output` would change. Raises if that is not allowed."""
    written, workspace = Path(os.path.abspath(output)), engine.workspace
    is_own = chosen_by_user and not written.is_relative_to(workspace)
    if not (real := Path(os.path.realpath(written)) if is_own else real_path(written, workspace)):
        raise PerseusError(f"{output} is on another machine", "choose an output inside the workspace")
    # The user may name any path, but a link inside the workspace is the repository's choice.
    passes_workspace = any(Path(os.path.realpath(parent)).is_relative_to(workspace) for parent in written.parents)
    if not real.is_relative_to(workspace) and (passes_workspace or not chosen_by_user):
        raise PerseusError(f"{output} leads outside the workspace, to {real}", "if you mean that, name it with -o")
    if any(part.lower().rstrip(". ") == ".git" for part in real.parts) or os.path.islink(real):
        raise PerseusError(f"{output} is inside .git, or is a loop of links", "choose another output")
    if real.is_relative_to(engine.home.resolve()) and not chosen_by_user:
        raise PerseusError(f"{output} is inside {engine.home}", "choose another output")
    if document:
        sources = {document.source, *(segment.file for segment in document.segments)}
        if real in {source.resolve() for source in sources if source}:
            raise PerseusError(f"{output} is the source, or a file that it includes", "choose another output")
    if real.exists() and not real.is_file():
        raise PerseusError(f"{output} is a folder, a pipe or a device", "name a file, or `-` for stdout")
    return real


class OutputFile:
    """A file of which Perseus owns all, or only the part between its marker lines."""

    def __init__(self, engine: Engine, path: Path) -> None:
        self.path = path
        self._home = engine.home
        try:
            self._old = path.read_bytes() if path.is_file() else None
        except OSError as error:
            raise PerseusError(f"cannot read {path}: {error.strerror}") from None
        try:
            self._saved = Editable.of(self._old or b"")
        except ValueError:
            raise PerseusError(f"{path} breaks off in the middle of a character", "save it as UTF-8") from None
        self._before, self._own, self._after = _split(self._saved.text, path)

    @property
    def exists(self) -> bool:
        return self._old is not None

    @property
    def own_text(self) -> str:
        return self._own.replace("\r\n", "\n")

    @property
    def around(self) -> tuple[str, str]:
        """The text up to the region and from its end, with the markers. Both are empty where there are none."""
        return self._before, self._after

    @property
    def is_untouched(self) -> bool:
        """Whether the part that `write` replaces is as one of this user's renders left it."""
        return _digest(self._own) in self._known_digests()

    def divide(self, before: str, own: str, after: str) -> None:
        """Say anew which text `write` keeps and which it replaces, in the terms of `around` and `own_text`."""
        self._before, self._own, self._after = before, own, after

    def fitted(self, text: str) -> str:
        """`text` as it would stand in this file: data that holds a marker line cannot end the region."""
        if "<!-- perseus:" in text:
            text = re.sub(r"(?m)^([ \t]*<!-- perseus):(?=(?:begin|end) -->)", r"\1: ", text)
        return text + "\n" if self._before and text and not text.endswith("\n") else text

    def write(self, text: str) -> tuple[bool, list[Diagnostic]]:
        """Whether the file changed, and a note if a backup was made."""
        own = self.fitted(text).encode("utf-8", "replace").decode()
        if self._before.endswith("\r\n"):
            own = own.replace("\n", "\r\n")
        history, known = output_history(self._home, self.path), self._known_digests()
        content = self._saved.encode(self._before + own + self._after) if self._before else own.encode()
        changed = content != self._old
        notes = [self._back_up()] if changed and self._own.strip() and _digest(self._own) not in known else []
        if _digest(own) not in known:
            with suppress(PerseusError):  # at worst, the next render makes a backup that it need not
                write_atomic(history, "\n".join([*known[-_REMEMBERED_VERSIONS:], _digest(own)]), durable=False)
        if changed:
            remove_abandoned_scratch(self.path.parent)
            write_atomic(self.path, content)
        return changed, notes

    def _known_digests(self) -> list[str]:
        history = output_history(self._home, self.path)
        return history.read_text("ascii", "replace").split() if os.path.isfile(history) else []

    def _back_up(self) -> Diagnostic:
        assert self._old is not None
        backup = (
            self._home / "backups" / path_hash(self.path) / f"{self.path.name}.{_digest(self._saved.text)[:12]}.bak"
        )
        try:
            write_atomic(backup, self._old, private=True)
        except PerseusError as error:
            raise PerseusError(f"{self.path} needs a backup first, but we {error.message}", error.hint) from None
        hint = f"to keep text of your own there, put {REGION_BEGIN} and {REGION_END} lines around the generated part"
        message = f"it held text that Perseus did not write; a backup is at {backup}"
        return Diagnostic("note", message, hint, self.path, code="backup")


def _split(content: str, path: Path) -> tuple[str, str, str]:
    markers = list(re.finditer(_MARKER, content))
    while markers and _is_in_fence(content[: markers[0].start()]):  # an example of the markers
        del markers[0]
    if len(markers) > 2:
        markers[2:] = [one for one in markers[2:] if not _is_in_fence(content[markers[1].end() : one.start()])]
    if not markers:
        return "", content, ""
    if [marker[1] for marker in markers] != ["begin", "end"]:
        line = content.count("\n", 0, markers[-1].start()) + 1
        raise PerseusError(
            f"expected one {REGION_BEGIN} line, then one {REGION_END}", "nothing was changed", file=path, line=line
        )
    return content[: markers[0].end()], content[markers[0].end() : markers[1].start()], content[markers[1].start() :]


def _is_in_fence(before: str) -> bool:
    fences = FenceTracker()
    for line in before.splitlines():
        fences.covers(line)
    return bool(fences.open_fence)


def _digest(content: str) -> str:
    # Git may convert the line ends of a file that nobody edited.
    return hashlib.sha256(content.replace("\r\n", "\n").encode("utf-8", "backslashreplace")).hexdigest()
