"""The findings that are sure enough to tell an assistant, found within a time limit."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from perseus_core import REGION_BEGIN, Engine, PerseusError, header_span, real_path
from perseus_plugin_lint.authored import authored_prose
from perseus_plugin_lint.reachable import reachable
from perseus_plugin_lint.references.files import OutOfTimeError, ProjectFiles, resolved
from perseus_plugin_lint.references.prose import ProseChecker, Stale

_IMPORT = re.compile(r"(?<![^\s(])@([\w./-]+\.md)\b")


class Certain(NamedTuple):
    """Names are from `root`. The findings hold for as long as `probed` and `stamps` do."""

    root: Path
    found: list[tuple[str, Stale]]
    probed: dict[str, bool]
    """Whether each name existed."""
    stamps: dict[str, str]
    rests_on_git: bool
    """The next `git add` or commit may change the findings."""
    is_whole: bool


def certain_findings(
    engine: Engine, loaded: Sequence[Path], *, follow_imports: bool = True, deadline: float | None = None
) -> Certain:
    """In these files, the `@path` files that they import, and the workspace's sources."""
    files = ProjectFiles(engine, deadline)
    checker = ProseChecker(engine, files)
    found: list[tuple[str, Stale]] = []
    is_whole = False
    with suppress(OutOfTimeError):
        for file, prose, text in _authored(engine, files, loaded, follow_imports):
            name = files.name_of(file.resolve())
            for stale in checker.check(file, prose, text, only_certain=True):
                found.append((name, stale))  # one at a time, to keep what was found before the deadline
        is_whole = not checker.history.is_cut_short
    # A manifest that is added can make any finding but one about a path wrong.
    is_about_manifests = any(stale.diagnostic.code not in ("dead-path", "dead-link") for _, stale in found)
    rests_on_git = is_about_manifests or checker.history.rests_on_working_tree
    return Certain(files.root, found, files.probed, files.stamps | files.manifest_stamps(), rests_on_git, is_whole)


def _authored(
    engine: Engine, files: ProjectFiles, loaded: Sequence[Path], follow_imports: bool
) -> Iterator[tuple[Path, str, str]]:
    rendered: set[Path] = set()
    waiting = list(loaded)
    with suppress(PerseusError):
        targets = engine.targets()
        rendered = {resolved(target.output) for target in targets if target.output}
        waiting += [target.source for target in targets]
    seen: set[Path] = set()
    for file in waiting:
        if not (real := real_path(file, engine.workspace)):
            continue
        if real in seen or not real.is_relative_to(files.root) or not (text := files.text(files.name_of(file))):
            continue
        seen.add(real)
        if real in rendered and REGION_BEGIN not in text:
            continue
        if follow_imports and not header_span(text):
            waiting += [file.parent / name for name in _IMPORT.findall(text)]
        with suppress(PerseusError):
            trees = engine.survey(file, text=text).trees
            waiting += [tree.file for tree in trees if tree.file]
            yield file, authored_prose(text, trees[0], reachable(trees[0].nodes, engine.context())), text
