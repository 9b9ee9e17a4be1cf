"""One directive line, with its aliases, pipe stages and modifiers, made into a `Use`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from perseus_core.diagnostics import Diagnostic, closest
from perseus_core.directive import Call
from perseus_core.errors import ArgumentError, PerseusError
from perseus_core.syntax.modifiers import split_modifiers
from perseus_core.syntax.nodes import CachePolicy, Invalid, Use
from perseus_core.syntax.words import Word, split_words

if TYPE_CHECKING:
    from perseus_core.plugins.directives import Directives, Known

MAX_STAGES = 5
KEYWORDS = frozenset({"if", "elif", "else", "endif", "end", "macro", "endmacro"})
_PIPE: Word = ("|", "", "", "")


class UseReader:
    """Reads the directive lines of one file, and collects what is wrong with them."""

    def __init__(self, directives: Directives, aliases: dict[str, tuple[str, str]], file: Path | None) -> None:
        self.directives = directives
        self.aliases = aliases
        self.file = file
        self.diagnostics: list[Diagnostic] = []

    def find(self, name: str) -> Known | None:
        """Names ignore case; aliases do not."""
        if name in self.aliases:
            target, arguments = self.aliases[name]
            known = self.directives.find(target.lower())
            return known and known._replace(leading_arguments=f"{known.leading_arguments} {arguments}")
        known = self.directives.find(lowered := name.lower())
        return known if known and (name == lowered or known.directive.name == lowered) else None

    def read(self, name: str, known: Known, rest: str, source: str, line: int, column: int = 1) -> Use | Invalid | None:
        """None where the line turns out to be prose."""
        # `@Query is an annotation` and `@date of release` are sentences.
        tentative = known.directive.bare or not (name.islower() or name in self.aliases)
        try:
            use, ignored = self._build(known, rest, source, line)
        except ArgumentError as error:
            if tentative and not (name.islower() and "=" in rest.strip().partition(" ")[0]):
                return None
            return self.invalid(error, source, line, column, f"@{known.directive.name}: ")
        if tentative and self._is_prose(name, known, rest, ignored):
            return None
        for complaint in ignored:
            self.report(complaint, line, column, f"@{known.directive.name}: ")
        return use

    def note_unknown(self, name: str, rest: str, line: int) -> None:
        """Report a name that stays as text, if it looks like a slip rather than a mention."""
        if len(name) < 3 or not name.islower() or len(self.diagnostics) > 1000:
            return
        meant = closest(name, [word for word in (*self.directives.names, *KEYWORDS) if len(word) > 2])
        known = self.directives.find(meant) if meant else None
        if meant and (self._could_take(known, rest) if known else bool(rest.strip()) == (meant in ("elif", "macro"))):
            error = PerseusError(f"@{name} is not a directive, and stays as text", f"did you mean @{meant}?")
            error.code = "near-miss"
            self.report(error, line)

    def invalid(self, error: PerseusError, source: str, line: int, column: int = 1, prefix: str = "") -> Invalid:
        return Invalid(self.report(error, line, column, prefix), source)

    def report(self, error: PerseusError, line: int, column: int = 1, prefix: str = "") -> Diagnostic:
        diagnostic = Diagnostic("error", prefix + error.message, error.hint, self.file, line, column, error.code)
        self.diagnostics.append(diagnostic)
        return diagnostic

    def _could_take(self, known: Known, rest: str) -> bool:
        try:
            return not self._build(known, rest, "", 0)[1]
        except ArgumentError as error:
            return error.code == "missing-argument"

    def _is_prose(self, name: str, known: Known, rest: str, ignored: list[ArgumentError]) -> bool:
        if name.islower():
            return any(error.message.startswith("unexpected") for error in ignored)
        takes_any_words = known.signature.rest or known.signature.raw
        return bool(ignored or (takes_any_words and rest.strip()[:1] not in "\"'"))

    def _build(self, known: Known, rest: str, source: str, line: int) -> tuple[Use, list[ArgumentError]]:
        words = split_words(f"{known.leading_arguments} {rest}" if known.leading_arguments else rest)
        if known.directive.body != "none":
            words = words[: next((index for index, word in enumerate(words) if word[0][0] == "#"), len(words))]
        if "|" in rest + known.leading_arguments and _PIPE in words:
            return self._build_pipe(known, words, source, line)
        call, cache, tier, ignored = self._stage(known, words, line, piped=False)
        return Use([call], source, line, call.text, cache, tier), ignored

    def _build_pipe(self, known: Known, words: list[Word], source: str, line: int) -> tuple[Use, list[ArgumentError]]:
        stages: list[list[Word]] = [[]]
        for word in words:
            stages.append([]) if word == _PIPE else stages[-1].append(word)
        if stages[-1] and stages[-1][0][0].lower() == "@cache":
            stages[-2:] = [stages[-2] + stages[-1]]
        if len(stages) > MAX_STAGES:
            raise ArgumentError(f"this pipe has {len(stages)} stages", f"{MAX_STAGES} is the most")
        call, cache, tier, ignored = self._stage(known, stages[0], line, piped=False)
        calls = [call]
        for stage in stages[1:]:
            later = self.find(stage[0][0][1:]) if stage and stage[0][0][0] == "@" else None
            if later is None:
                shown = stage[0][0] if stage else "nothing"
                raise ArgumentError(f"{shown} after | is not a directive", "put a shell pipe inside the quotes")
            if cache:
                raise ArgumentError("@cache is not at the end of the pipe", "end the line with | @cache …")
            if not later.signature.positionals and later.directive.body == "none":
                raise ArgumentError(f"{stage[0][0]} takes nothing from a pipe")
            call, cache, own_tier, more = self._stage(
                later, split_words(later.leading_arguments) + stage[1:], line, True
            )
            calls.append(call)
            tier, ignored = tier or own_tier, ignored + more
        return Use(calls, source, line, " | ".join([calls[0].text, *map(str, calls[1:])]), cache, tier), ignored

    def _stage(
        self, known: Known, words: list[Word], line: int, piped: bool
    ) -> tuple[Call, CachePolicy | None, int | None, list[ArgumentError]]:
        words, cache, tier = split_modifiers(words)
        signature = known.signature
        arguments, ignored = signature.bind_words(words, piped=piped and known.directive.body == "none")
        if signature.cache_ttl and not cache and arguments[signature.cache_ttl]:
            cache = CachePolicy(ttl=arguments[signature.cache_ttl])
        call = Call(known.directive, arguments, " ".join([word[0] for word in words]), self.file, line)
        call.literal = not piped
        return call, cache, tier, ignored
