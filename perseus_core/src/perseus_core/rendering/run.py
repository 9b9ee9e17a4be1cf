"""The state that all calls of one render share: its options, its limits and the document so far."""

from __future__ import annotations

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from perseus_core.config import keys
from perseus_core.directive import Call, Directive
from perseus_core.document import Document, Record
from perseus_core.errors import DirectiveError, LimitError
from perseus_core.files.limits import DataLimits
from perseus_core.threads import Cancellation

if TYPE_CHECKING:
    from perseus_core.engine import Engine

CHARACTERS_PER_UNIT = 256
UNITS_PER_SOURCE = 100


class Options(NamedTuple):
    """How to render."""

    tier: int | None = None
    use_cache: bool = True
    timeout: float | None = None
    """Seconds, in place of `render.timeout_s`."""
    cancellation: Cancellation | None = None
    only: Callable[[str], bool] | None = None
    """Resolve only directives whose name passes, and those that hold other directives."""
    redact: bool = True
    """Off only to look for secrets. The cache is then neither read nor written."""
    public_only: bool = False
    """For callers who are not the user: no dotfiles, ignored files or anything outside the workspace."""
    overlay: Callable[[Path], bytes | None] | None = None
    """Supplies a file's content in place of the disk's, or None to leave it to the disk."""
    wait_timeout: float | None = None
    """Seconds after which commands and network calls are stopped, while files and git are still read."""
    withhold: Callable[[Call], bool] | None = None  # a call that passes fails without running


class Run:
    def __init__(self, engine: Engine, options: Options, source: Path | None = None) -> None:
        config = engine.config
        self.engine = engine
        self.options = options
        self.document = Document(source, engine.workspace, options.tier or config[keys.DEFAULT_TIER])
        self.cancellation = options.cancellation or Cancellation()
        self.data_limits = DataLimits(config[keys.MAX_NESTING], config[keys.MAX_WORK])
        self.redact = engine.redactor.shown.redact if options.redact else _unchanged
        self.real_folders = {str(engine.workspace): str(engine.workspace)}
        self.ignored_paths: dict[Path, frozenset[str] | None] = {}
        self.tracked_files: tuple[str, ...] | None = None
        self._timeout: float = options.timeout or config[keys.TIMEOUT]
        self._started = time.monotonic()
        self._work_left: float = config[keys.MAX_WORK]

    def own_record(self, name: str = "", file: Path | None = None, line: int = 0) -> Record:
        """A record for work that no directive does."""
        return Record(Call(Directive(name, lambda call, ctx: ""), {}, "", file, line), "", self.redact)

    def time_left(self) -> float:
        """Seconds until the render must be over. Raises if there are none."""
        left = self._started + self._timeout - time.monotonic()
        if self.cancellation.cancelled:
            raise DirectiveError("it was cancelled")
        if left <= 0:
            raise DirectiveError(f"the render passed its time limit of {self._timeout:g} s", "raise render.timeout_s")
        return left

    def wait_left(self) -> float:
        """Seconds that commands and network calls may still take. Raises if there are none."""
        left, limit = self.time_left(), self.options.wait_timeout
        if limit is not None and (left := min(left, self._started + limit - time.monotonic())) <= 0:
            raise DirectiveError(f"the {limit:g} s for commands and checks ran out")
        return left

    def spend(self, units: int, characters: int = 0) -> None:
        self._work_left -= units + characters / CHARACTERS_PER_UNIT
        if self._work_left < 0:
            limit = self.engine.config[keys.MAX_WORK]
            message = f"the source expands past the limit on total work of {limit:,} (render.max_work)"
            raise LimitError(message, "look for macros or includes that multiply", file=self.document.source)


def _unchanged(text: str, *, authored: bool = False) -> str:
    return text
