"""All that `perseus check` and the language server have to say about a file. Nothing runs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from perseus_core import Diagnostic, Engine, Options, PerseusError, Survey, Tree, Use, read_text_file, real_path
from perseus_plugin_lint.authored import authored_prose
from perseus_plugin_lint.calls import CallChecker
from perseus_plugin_lint.columns import pointed
from perseus_plugin_lint.conflicts import conflicts
from perseus_plugin_lint.not_offered import not_offered
from perseus_plugin_lint.reachable import reachable
from perseus_plugin_lint.references.files import ProjectFiles, resolved
from perseus_plugin_lint.references.prose import ProseChecker, Stale
from perseus_plugin_reach import missing_plugins

ERRORS = frozenset({"near-miss", "arguments", "missing-argument", "unclosed", "missing-file", "unreadable", "conflict"})
_NO_READER = "remove it, or install the plugin that reads it"


class Checker:
    """One look at one workspace. `unsaved` has the text of files that an editor holds, by their real paths."""

    def __init__(self, engine: Engine, unsaved: Mapping[Path, str] | None = None) -> None:
        self.engine = engine
        self._unsaved = unsaved or {}
        self._options = Options(overlay=self._overlay)
        self.files = ProjectFiles(engine)
        self._prose = ProseChecker(engine, self.files)
        self.stale: dict[tuple[Path, int, int], Stale] = {}
        """What the checks of prose have found so far, by real path, line and column."""

    def survey(self, file: Path) -> Survey:
        return self.engine.survey(file, self._options, text=self.text_of(file))

    def text_of(self, file: Path) -> str:
        text = self._unsaved.get(resolved(file))
        return read_text_file(file) if text is None else re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))

    def check_file(self, file: Path) -> list[Diagnostic]:
        """The findings in a file and in all that it includes."""
        try:
            return self._finished(self._in_survey(self.survey(file)))
        except PerseusError as error:
            return self._finished([unreadable(error, file)])

    def check_config(self) -> list[Diagnostic]:
        config = self.engine.config
        self.engine.all_settings()
        found = [*config.diagnostics, *config.unknown_keys()]
        # The engine has only hinted at the keys that look like slips, and with fewer settings loaded.
        by_message = {(one.file, one.message): one for one in found if one.file and one.code}
        cured = (one._replace(hint=one.hint or _NO_READER) for one in by_message.values())
        return self._finished(pointed(one, self._lines_of(one.file)) for one in cured)

    def _in_survey(self, survey: Survey) -> Iterator[Diagnostic]:
        own = [finding for tree in survey.trees for finding in self._in_tree(tree)]
        explained = {(one.file, one.line) for one in own if one.code == "not-offered"}
        yield from own
        for one in survey.diagnostics:
            if (one.file, one.line) not in explained and not self._is_shared_macros(one):
                yield pointed(one, self._lines_of(one.file))
        yield from self._unapproved_code(survey)
        yield from missing_plugins(self.engine, survey.trees)

    def _in_tree(self, tree: Tree) -> Iterator[Diagnostic]:
        assert tree.file is not None
        text, ctx = self.text_of(tree.file), self.engine.context(self._options)
        lines = text.split("\n")
        nodes = list(reachable(tree.nodes, ctx))
        calls = CallChecker(self.engine, lines, self._prose.hint_for)
        uses = (node for node in tree.walk() if isinstance(node, Use))
        mocked = {call for use in uses if use.cache and use.cache.mock is not None for call in use.calls}
        for call in (call for node in nodes if isinstance(node, Use) for call in node.calls):
            if call not in mocked:
                yield from calls.missing_files(call, ctx)
        for call in tree.calls():
            if call not in mocked:
                yield from calls.unapproved_commands(call)
        if tree.live:
            yield from not_offered(tree, lines, self.engine)
        stale = list(self._prose.check(tree.file, authored_prose(text, tree, nodes), text))
        self.stale |= {(tree.file.resolve(), one.diagnostic.line, one.diagnostic.column): one for one in stale}
        once_a_line = {(one.diagnostic.line, one.diagnostic.code, one.subject): one.diagnostic for one in stale}
        yield from () if tree.live else conflicts(tree.file, lines)
        yield from sorted(once_a_line.values(), key=lambda finding: (finding.line, finding.column))

    def _unapproved_code(self, survey: Survey) -> Iterator[Diagnostic]:
        """What plugins would ask `perseus trust` for, such as a workspace's validator."""
        engine = self.engine
        for call in survey.calls:
            if any(schema.startswith("plugin:") for schema in call.with_role("schema")):
                for request in engine.plugins.collect("perseus_requests", "perseus.trust", engine=engine, calls=[call]):
                    if request.kind == "validator" and not engine.policy.allows(request):
                        message = f"@{call.name}: the {request.kind} {request.name} is not approved"
                        hint = "approve it with `perseus trust allow`"
                        yield Diagnostic("warning", message, hint, call.file, call.line, code="unapproved")

    def _is_shared_macros(self, diagnostic: Diagnostic) -> bool:
        """That file needs no header."""
        config = self.engine.config
        shared = real_path(config[config.settings["macros.file"]], self.engine.workspace)
        return diagnostic.code == "no-header" and diagnostic.file is not None and diagnostic.file.resolve() == shared

    def _finished(self, findings: Iterable[Diagnostic]) -> list[Diagnostic]:
        redact = self.engine.redact
        return [
            one._replace(
                level="error" if one.code in ERRORS else "warning",
                message=redact(one.message),
                hint=redact(one.hint),
                file=one.file and one.file.parent.resolve() / one.file.name,
                code=one.code or "other",
            )
            for one in dict.fromkeys(findings)
        ]

    def _lines_of(self, file: Path | None) -> list[str]:
        with suppress(PerseusError):
            return self.text_of(file).split("\n") if file else []
        return []

    def _overlay(self, path: Path) -> bytes | None:
        return self._unsaved[path].encode("utf-8", "replace") if path in self._unsaved else None


def unreadable(error: PerseusError, file: Path) -> Diagnostic:
    return Diagnostic("error", error.message, error.hint, error.file or file, error.line, code="unreadable")
