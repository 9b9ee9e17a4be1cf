"""Every stale statement of one file."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from perseus_core import Diagnostic, Engine
from perseus_plugin_lint.references.files import ProjectFiles
from perseus_plugin_lint.references.history import History
from perseus_plugin_lint.references.links import LinkJudge
from perseus_plugin_lint.references.mentions import Mention, mentions_in
from perseus_plugin_lint.references.paths import PathJudge
from perseus_plugin_lint.references.places import Places
from perseus_plugin_lint.references.rot import Rot
from perseus_plugin_lint.references.scripts import ScriptJudge
from perseus_plugin_lint.silence import Silence
from perseus_plugin_lint.statements.managers import ManagerJudge
from perseus_plugin_lint.statements.names import judge_names
from perseus_plugin_lint.statements.services import judge_services
from perseus_plugin_lint.statements.versions import judge_versions
from perseus_plugin_lint.statements.vocabulary import Vocabulary


class Stale(NamedTuple):
    diagnostic: Diagnostic
    subject: str
    written: str
    """The text at the diagnostic's place."""
    replacement: str
    """What may safely be written there instead, if anything."""
    correction: str
    """Set only where the finding is certain: the rest of a sentence that starts with the file's name."""


class ProseChecker:
    """It lists the project and asks git once, so make a new one when files have changed."""

    def __init__(self, engine: Engine, files: ProjectFiles) -> None:
        self._engine = engine
        self._files = files
        self.history = History(files)
        self._scripts = ScriptJudge(files, self.history)
        self._managers = ManagerJudge(files, self.history)
        self._vocabulary = Vocabulary(files)

    def check(self, file: Path, prose: str, whole_text: str, *, only_certain: bool = False) -> Iterator[Stale]:
        """`prose` is `whole_text` with what is not the author's claim blanked out."""
        real = file.resolve()
        name = self._files.name_of(real if real.is_relative_to(self._files.root) else self._files.root / file.name)
        silence = Silence(self._engine, name, whole_text)
        line_starts = [0, *(index + 1 for index, character in enumerate(prose) if character == "\n")]
        line_of = partial(bisect_right, line_starts)
        for rot in self._rots(name, list(mentions_in(prose)), whole_text, None if only_certain else line_of):
            line = line_of(rot.mention.start)
            if (rot.correction or not only_certain) and not silence.covers(line, rot.code, rot.subject):
                column = rot.mention.start - line_starts[line - 1] + 1
                diagnostic = Diagnostic("warning", rot.message, rot.hint, file, line, column, rot.code)
                yield Stale(diagnostic, rot.subject, rot.mention.text, rot.replacement, rot.correction)

    def hint_for(self, missing: Path) -> str:
        """Where git says that a file went, if it knows."""
        renamed = self.history.new_name(self._files.name_of(missing))
        return f"git says it is now {renamed}" if renamed else ""

    def _rots(
        self, name: str, mentions: list[Mention], whole_text: str, line_of: Callable[[int], int] | None
    ) -> Iterator[Rot]:
        """Without `line_of`, names are passed over: no finding about one is certain, and they take longest."""
        paths = PathJudge(Places(self._files, name), self.history)
        links = LinkJudge(paths, whole_text)
        diagrams: dict[int, list[Mention]] = defaultdict(list)
        for mention in mentions:
            if mention.kind == "diagram":
                diagrams[mention.group].append(mention)
            elif mention.kind not in ("command", "paragraph"):
                yield from filter(None, [(links if mention.kind == "link" else paths).judge(mention)])
        for entries in diagrams.values():
            yield from paths.judge_diagram(entries)
        if paths.places.is_about_another_project:
            return
        for mention in mentions:
            if mention.kind == "command":
                yield from self._scripts.judge(mention)
            if mention.kind in ("command", "paragraph"):
                yield from self._managers.judge(mention)
            if mention.kind == "paragraph":
                yield from judge_versions(self._files, self.history, name, mention)
        if line_of:
            yield from judge_names(self._vocabulary, name, mentions, line_of)
            yield from judge_services(self._files, self._vocabulary, mentions)
