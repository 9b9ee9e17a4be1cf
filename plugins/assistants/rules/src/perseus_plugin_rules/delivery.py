"""Which of some rules an assistant loads by itself, and what is left for Perseus to send."""

from __future__ import annotations

import hashlib
import os
from collections.abc import Collection, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from perseus_core import Context, DirectiveError, Engine, Options, code_span
from perseus_plugin_conversation import Moment, loaded_texts, without_known
from perseus_plugin_hosts import Host
from perseus_plugin_rules.forms import FORMS, OWN_FOLDER
from perseus_plugin_rules.reading import rule_segments, text_of
from perseus_plugin_rules.rule import Rule

Way = Literal["itself", "perseus", "known", "asked", "other host", "unreadable"]
PERSONAL = "personal.md"
_LONGEST_SENT = 40_000
_LONGEST_SCOPE = 100


class Delivery(NamedTuple):
    file: str
    scope: str
    way: Way
    text: str = ""
    """What the assistant gets. For `known` the files that say the same, and for `unreadable` the cause."""
    rest_in: str = ""
    """Where `text` is only what a near copy adds: the file from which the assistant has the rest."""

    @property
    def is_too_long(self) -> bool:
        return len(self.text) > _LONGEST_SENT

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.text.encode("utf-8", "replace")).hexdigest()[:16]

    @property
    def lead(self) -> str:
        scope = self.scope if len(self.scope) <= _LONGEST_SCOPE else f"{self.scope[:_LONGEST_SCOPE]}…"
        return f"Rules for {code_span(scope) if scope != 'the whole project' else scope}, from {code_span(self.file)}"

    @property
    def message(self) -> str:
        if self.is_too_long:
            return f"{self.lead}, are too long to send. Read that file before you change anything there."
        remark = f", only where it differs from {code_span(self.rest_in)}" if self.rest_in else ""
        return f"{self.lead}{remark}:\n\n{self.text}"


class Courier:
    """For one assistant, started in `moment.folder`."""

    def __init__(self, moment: Moment) -> None:
        seconds = max(moment.time_left(), 1)
        self._moment = moment
        self._ctx: Context = moment.engine.context(Options(timeout=seconds, wait_timeout=seconds / 2))
        self._loaded = loaded_texts(moment)
        self._plain_text = cache(self._read_plain_text)
        self._is_the_projects = cache(self._holds_own_rules)

    @classmethod
    def outside_a_hook(cls, engine: Engine, host: Host) -> Courier:
        return cls(Moment("tool", host, engine.workspace, engine.home, lambda: engine, seconds=30))

    def deliveries(self, rules: Sequence[Rule], already_sent: Collection[str] = ()) -> list[Delivery]:
        """A passage is left out only where the assistant has it for the same paths."""
        rules = [rule for rule in rules if self._is_the_projects(rule.base)]
        native = {rule.file: self._native(rule) for rule in rules if self.loads_itself(rule)}
        had = {file: delivery.text for file, delivery in native.items()}
        for rule in rules:
            # `already_sent` also names the rules that were passed over.
            is_had = rule.file in already_sent and rule.file not in native and rule.is_for(self._moment.host)
            if is_had and not rule.copy_of:
                had[rule.file] = self._plain_text(rule.file)
        result = []
        for rule in rules:
            if rule.file in native:
                result.append(native[rule.file])
            elif rule.file not in already_sent and not rule.copy_of:
                seen = {file: text for file, text in had.items() if file in native or len(text) <= _LONGEST_SENT}
                delivery = self._foreign(rule, seen)
                if delivery.is_too_long and seen != had:  # rather than have it read a second long file much like one
                    delivery = self._foreign(rule, had)
                result.append(delivery)
                had |= {rule.file: delivery.text} if delivery.way == "perseus" else {}
        return result

    def personal(self) -> Iterator[Delivery]:
        engine, known = self._moment.engine, dict(self._loaded)
        for shown, file in personal_files(engine).items():
            delivery = self._unknown_part(
                shown, "the whole project", file, known, is_users_own=file.parent == engine.home
            )
            known[shown] = delivery.text
            yield delivery

    def _foreign(self, rule: Rule, known: dict[str, str]) -> Delivery:
        if not rule.is_for(self._moment.host):
            return Delivery(rule.file, rule.scope, "other host")
        if rule.when == "asked":
            return Delivery(rule.file, rule.scope, "asked")
        return self._unknown_part(rule.file, rule.scope, self._ctx.workspace / rule.file, self._loaded | known)

    def _unknown_part(
        self, shown: str, scope: str, file: Path, known: dict[str, str], *, is_users_own: bool = False
    ) -> Delivery:
        try:
            segments = rule_segments(self._ctx, file, is_users_own=is_users_own)
        except DirectiveError as error:
            return Delivery(shown, scope, "unreadable", error.message)
        unknown, holders = without_known(segments, known)
        text = text_of(unknown).strip()
        if any(line.strip() and not line.startswith("#") for line in text.split("\n")) or (text and not holders):
            # Stray lines of a near copy would pass for a whole rule. What a live rule adds is its local values.
            is_rest = len(text) * 2 < len(text_of(segments)) and not shown.startswith(OWN_FOLDER)
            twin = next((holder for holder in holders if is_rest and _stem(holder) == _stem(shown)), "")
            return Delivery(shown, scope, "perseus", text, twin)
        return Delivery(shown, scope, "known", ", ".join(holders))

    def _native(self, rule: Rule) -> Delivery:
        text = self._plain_text(rule.file, with_imports=bool(self._moment.host.imports))
        return Delivery(rule.file, rule.scope, "itself", text)

    def _read_plain_text(self, file: str, *, with_imports: bool = True) -> str:
        """Nothing runs: a live rule's values are not worth comparing."""
        ctx = self._moment.engine.context(Options(only=lambda name: name == "include"))
        try:
            return text_of(rule_segments(ctx, ctx.workspace / file, with_imports=with_imports)).strip()
        except DirectiveError:
            return ""

    def loads_itself(self, rule: Rule) -> bool:
        host, workspace = self._moment.host, self._moment.workspace
        if rule.folder or not rule.base:
            is_own = rule.folder in host.rule_folders and (not rule.base or FORMS[rule.folder].nests)
            return (is_own and rule.when != "asked") or (rule.file in self._loaded and rule.folder != OWN_FOLDER)
        is_above_start = self._moment.folder.is_relative_to(workspace / rule.base)
        is_chained = host.chained and is_above_start
        at_the_root = set() if is_chained else {os.path.basename(name) for name in self._loaded}
        for group in host.first_of if is_chained else host.nested:
            present = [name for name in group if os.path.isfile(workspace / rule.base / name)]
            # Claude Code falls back on a subfolder's AGENTS.md only if the root has no CLAUDE.md either.
            if present or not at_the_root.isdisjoint(group):
                return rule.file.removeprefix(rule.base) in present
        return False

    def _holds_own_rules(self, base: str) -> bool:
        """A dependency's or a build's own AGENTS.md is a stranger's text."""
        return not base or not ("node_modules/" in base or self._ctx.is_ignored(base))


def _stem(file: str) -> str:
    return file.rpartition("/")[2].partition(".")[0]


def personal_files(engine: Engine) -> dict[str, Path]:
    """Those that exist, by the name to show."""
    own = engine.home / PERSONAL
    shown = f"~/{own.relative_to(engine.user_home).as_posix()}" if own.is_relative_to(engine.user_home) else str(own)
    files = {shown: own, f".perseus/{PERSONAL}": engine.workspace / ".perseus" / PERSONAL}
    return {name: file for name, file in files.items() if os.path.isfile(file)}
