"""The one step that masks secrets before any text leaves."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from perseus_core.config import keys
from perseus_core.config.config import Config
from perseus_core.errors import ConfigError, DirectiveError, LimitError
from perseus_core.files.text import read_text_file, stamp
from perseus_core.patterns import find_all
from perseus_core.trust import secret_rules
from perseus_core.trust.secret_names import HINTS, holds_secret, holds_several, is_secret_name
from perseus_core.trust.secret_rules import Finding

SHORTEST_KNOWN_VALUE = 8
_REPEATED_VALUES = 50
_LEARNED_VALUES = 500


class Redactor:
    """In the author's text it masks real tokens and the user's patterns; in data, all that looks secret."""

    def __init__(self, config: Config, environ: Mapping[str, str]) -> None:
        self._enabled: bool = config[keys.REDACT]
        self._defaults: bool = config[keys.REDACT_DEFAULTS]
        self._globs = [str(glob).lower() for glob in config[keys.DENY_LIST]]
        self._patterns = [_users_pattern(entry) for entry in config[keys.REDACT_PATTERNS]]
        self._timeout: float = config[keys.REGEX_TIMEOUT]
        self._environ = environ
        self._dotenv_stamp = ""
        self._verdicts: dict[str, bool] = {}

    def is_secret_name(self, name: str) -> bool:
        if name not in self._verdicts:
            if len(self._verdicts) > 10_000:
                self._verdicts = {}
            self._verdicts[name] = verdict = is_secret_name(name, self._globs)
            return verdict
        return self._verdicts.get(name, True)

    def learn(self, variables: Mapping[str, str]) -> None:
        """Mask these variables' secret values from now on, wherever they turn up."""
        self._learn(self._secret_values(variables))

    def learn_file(self, dotenv: Path) -> None:
        """The same for a dotenv file, if it has changed since the last time."""
        if (seen := stamp(dotenv)) != self._dotenv_stamp:
            with suppress(DirectiveError):
                text = read_text_file(dotenv, keys.MIB)
                self._learn(text[found.start : found.end] for found in self._by_context(text))
            self._dotenv_stamp = seen

    def redact(self, text: str, *, authored: bool = False, keep_lines: bool = False) -> str:
        if not self._enabled or not (findings := self.find(text, authored=authored)):
            return text
        pieces: list[str] = []
        position = 0
        for finding in findings:
            pieces += text[position : finding.start], finding.replacement or f"[REDACTED:{finding.rule}]"
            if keep_lines:
                pieces.append("\n" * text.count("\n", finding.start, finding.end))
            position = finding.end
        return "".join(pieces) + text[position:]

    def redact_value(self, value: Any, name: str = "") -> Any:
        """A JSON-like value with every string masked, and whatever stands under a secret key."""
        if isinstance(value, Mapping):
            return {
                key: self.redact_value(item, self.name_within(value, str(key), name)) for key, item in value.items()
            }
        if isinstance(value, list | tuple):
            return [self.redact_value(item, name) for item in value]
        secret = name and self._enabled and isinstance(value, str | int | float) and self.is_secret_name(name)
        if secret and holds_secret(name, str(value)):
            return "[REDACTED:secret_value]"
        return self.redact(value) if isinstance(value, str) else value

    def name_within(self, mapping: Mapping[Any, Any], key: str, own_name: str) -> str:
        """The name that says whether `mapping[key]` is a secret: the key, a sibling `name`, or the map's own."""
        if key.lower() == "value":
            return str(mapping.get("name") or mapping.get("key") or mapping.get("Name") or own_name)
        if holds_several(own_name) and self.is_secret_name(own_name) and not isinstance(mapping.get(key), Mapping):
            return own_name if holds_secret(key, "value") else key
        return key

    def find(self, text: str, *, authored: bool = False) -> list[Finding]:
        """The secrets in `text`, in order and without overlap, even when redaction is off."""
        merged: list[Finding] = []
        for finding in sorted(self._candidates(text, authored), key=lambda found: found.start):
            if merged and finding.start < merged[-1].end:
                merged[-1] = merged[-1]._replace(end=max(merged[-1].end, finding.end))
            else:
                merged.append(finding)
        return merged

    def _candidates(self, text: str, authored: bool) -> Iterator[Finding]:
        for name, pattern, replacement in self._patterns:
            try:
                spans = list(find_all(pattern, text, self._timeout))
            except DirectiveError as error:
                raise LimitError(f"redaction pattern {name}: {error.message}", "nothing was written") from None
            yield from (Finding(start, end, name, replacement) for start, end in spans if end > start)
        if len(text) < 6:
            return
        if self._defaults:
            yield from secret_rules.by_shape(text, authored=authored)
        if authored:
            return
        found = list(self._by_context(text)) if self._defaults else []
        yield from found
        # A password that one line names may stand bare on another.
        repeated = filter(_is_distinctive, {text[one.start : one.end] for one in found[:_REPEATED_VALUES]})
        for value in self._known_values.union(repeated) if found else self._known_values:
            yield from _occurrences(value, text)

    def _by_context(self, text: str) -> Iterator[Finding]:
        lowered = text.lower()
        yield from secret_rules.by_position(text, lowered)
        if self._globs or any(map(lowered.__contains__, HINTS)):
            from perseus_core.trust.secret_keys import by_key_name

            yield from by_key_name(text, self.is_secret_name)

    def _learn(self, values: Iterable[str]) -> None:
        self._known_values = self._known_values.union(islice(filter(_is_distinctive, values), _LEARNED_VALUES))

    @cached_property
    def _known_values(self) -> frozenset[str]:
        return frozenset(self._secret_values(self._environ))

    def _secret_values(self, variables: Mapping[str, str]) -> Iterator[str]:
        for name, value in variables.items():
            long_enough = len(value.strip()) >= SHORTEST_KNOWN_VALUE
            if long_enough and self.is_secret_name(name) and holds_secret(name, value):
                yield value.strip()


def _is_distinctive(value: str) -> bool:
    """Long enough, and no plain word: a development password such as `postgres` also names other things."""
    return len(value) >= SHORTEST_KNOWN_VALUE and not value.replace("-", "").replace("_", "").isalpha()


def _occurrences(value: str, text: str) -> Iterator[Finding]:
    start = text.find(value)
    while start >= 0:
        end = start + len(value)
        if not (value.isalpha() and value.islower() and text[end : end + 1].islower()):  # not within a longer word
            yield Finding(start, end, "secret_value")
        start = text.find(value, end)


def _users_pattern(entry: Any) -> tuple[str, str, str]:
    if isinstance(entry, str):
        entry = {"pattern": entry}
    if not isinstance(entry, dict) or not isinstance(entry.get("pattern"), str):
        raise ConfigError("each entry of redaction.patterns needs a `pattern`", "write {name: …, pattern: …}")
    name = str(entry.get("name") or "custom")
    try:
        list(find_all(entry["pattern"], "", 1))
    except DirectiveError as error:
        raise ConfigError(f"redaction.patterns, {name}: {error.message}") from None
    return name, entry["pattern"], str(entry.get("replacement") or "")
