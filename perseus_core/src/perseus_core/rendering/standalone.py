"""The context for work outside a render. Most such work renders nothing, and need not load the parser."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from perseus_core.context import Context

if TYPE_CHECKING:
    from perseus_core.rendering.evaluator import Evaluator


class StandaloneContext(Context):
    @cached_property
    def evaluator(self) -> Evaluator:  # type: ignore[override]
        from perseus_core.rendering.render import Render

        return Render(self._run, self.record).evaluator
