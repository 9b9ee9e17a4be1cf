"""What a source could do, found without running any of it: through includes, macros and all branches."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from perseus_core.config import keys
from perseus_core.diagnostics import Diagnostic
from perseus_core.directive import Call
from perseus_core.errors import DirectiveError
from perseus_core.markdown import is_markdown
from perseus_core.rendering.render import Render
from perseus_core.rendering.run import Options, Run
from perseus_core.syntax.nodes import Tree

if TYPE_CHECKING:
    from perseus_core.engine import Engine


class Survey(NamedTuple):
    trees: list[Tree]
    """The source's own, then one for each markdown file that it reaches."""
    diagnostics: list[Diagnostic]

    @property
    def calls(self) -> list[Call]:
        return [call for tree in self.trees for call in tree.calls()]


def survey(engine: Engine, source: Path | None, text: str | None, options: Options) -> Survey:
    render = Render(Run(engine, options, source))
    if text is None:
        assert source is not None
        text = render.sources.read(source)
    trees = level = [render.sources.parse(text, source)]
    seen = {source.resolve()} if source else set()
    for _ in range(engine.config[keys.MAX_INCLUDE_DEPTH]):
        names = [name for tree in level for call in tree.calls() if call.literal for name in call.with_role("source")]
        level = []
        for name in filter(is_markdown, names):
            try:
                if (file := render.context.path(name)) not in seen:
                    seen.add(file)
                    level.append(render.sources.parse(render.context.read_text(name), file))
            except DirectiveError:
                continue  # rendering and checking both say why
        if not level:
            break
        trees = trees + level
    of_trees = [diagnostic for tree in trees if tree.live or tree is trees[0] for diagnostic in tree.diagnostics]
    return Survey(trees, [*render.context.record.diagnostics, *of_trees])
