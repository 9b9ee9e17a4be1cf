"""What every part of the context shares: the call's record, and ways to add to it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from perseus_core.config.setting import Setting
from perseus_core.diagnostics import Diagnostic, Level
from perseus_core.document import Record
from perseus_core.errors import RefusedError

if TYPE_CHECKING:
    from perseus_core.rendering.run import Run

CLIP_MARGIN = 8192
"""Read this far past a cap, so that a secret on the edge is seen whole and masked before the cut."""


class ContextBase:
    def __init__(self, run: Run, record: Record) -> None:
        self.engine = run.engine
        self.config = run.engine.config
        self.workspace: Path = run.engine.workspace
        self.options = run.options
        self.record = record
        self.call = record.call
        """The stage of the pipe that is running."""
        self.notices: list[str] = []
        self._run = run
        self._inputs = record.inputs

    @property
    def records(self) -> Sequence[Record]:
        """The calls of this render so far, this one included."""
        return self._run.document.records

    def time_left(self) -> float:
        """Seconds that this call may still wait for something outside."""
        return self._run.wait_left()

    def warn(self, message: str, hint: str = "", *, code: str = "") -> None:
        """Report a problem on stderr and go on. It fails `--strict`, and the result is not cached."""
        self._report("warning", message, hint, code)

    def note(self, message: str, hint: str = "", *, code: str = "") -> None:
        """Say something on stderr that is no problem."""
        self._report("note", message, hint, code)

    def skip_cache(self) -> None:
        """Keep this result out of the cache, as for a fallback that stands in for a failure."""
        self.record.storable = False

    def clip(self, text: str, cap: Setting | int, what: str, *, key: str = "") -> str:
        """`text` cut to the cap in bytes, with a warning that names the limit."""
        limit, key = (self.config[cap], cap.key) if isinstance(cap, Setting) else (cap, key)
        if limit is None or len(text) * 4 <= limit or len(text[: limit + 1].encode("utf-8", "replace")) <= limit:
            return text
        self.note_cut(what, limit, key)
        masked = self._run.redact(text[: limit + CLIP_MARGIN])
        return masked.encode("utf-8", "replace")[:limit].decode("utf-8", "ignore")

    def note_cut(self, what: str, limit: int, key: str) -> None:
        """Say, in the document and on stderr, that something was truncated."""
        message = f"{what} was truncated at the limit of {limit:,} bytes ({key})"
        self.notices.append(message)
        self.warn(message, "raise the limit, or ask for less", code="truncated")

    def refuse(self, error: RefusedError) -> RefusedError:
        """Log a refusal, for `raise ctx.refuse(…)`."""
        self.engine.audit.record("refusal", directive=self.call.name, reason=error.message)
        return error

    def _report(self, level: Level, message: str, hint: str, code: str) -> None:
        call, redact = self.call, self._run.redact
        message = f"@{call.name}: {redact(message)}" if call.name else redact(message)
        self.record.diagnostics += (Diagnostic(level, message, redact(hint), call.file, call.line, code=code),)
