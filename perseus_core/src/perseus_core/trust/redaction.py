"""The one step that masks secrets before any text leaves or is stored."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from perseus_core.config import keys
from perseus_core.config.config import Config
from perseus_core.errors import ConfigError, DirectiveError, LimitError
from perseus_core.files.text import read_text_file, stamp
from perseus_core.patterns import find_all
from perseus_secrets import Finder
from perseus_secrets import Finding as Finding


class Redactor:
    """In the author's text it masks real tokens and the user's patterns; in data, all that looks secret."""

    def __init__(
        self, config: Config, environ: Mapping[str, str], workspace: Path, *, for_showing: bool = False
    ) -> None:
        chosen = config.__getitem__ if for_showing else config.for_storing
        self._enabled: bool = config[keys.REDACT]
        self._patterns = [_users_pattern(entry) for entry in chosen(keys.REDACT_PATTERNS)]
        self._timeout: float = config[keys.REGEX_TIMEOUT]
        self._finder = Finder(environ, chosen(keys.DENY_LIST), rules=config[keys.REDACT_DEFAULTS])
        self._dotenv = workspace / ".env"
        self._dotenv_stamp = ""
        self.is_secret_name = self._finder.is_secret_name
        self.name_within = self._finder.name_within
        self.learn = self._finder.learn
        is_same = all(chosen(setting) == config[setting] for setting in (keys.REDACT_PATTERNS, keys.DENY_LIST))
        self.shown: Redactor = self if is_same else Redactor(config, environ, workspace, for_showing=True)
        """For a render, where an unapproved workspace's patterns count too. They must never change what is stored."""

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
        if name and self._enabled and isinstance(value, str | int | float) and self._finder.is_secret(name, str(value)):
            return "[REDACTED:secret_value]"
        return self.redact(value) if isinstance(value, str) else value

    def notice(self, *given: Any) -> str:
        """What to tell someone who stores these texts or values: a sentence if any of it is masked, or else ""."""
        before, after = (json.dumps(one, default=str) for one in (given, self.redact_value(given)))
        if before == after:
            return ""
        marks = [mark for mark in re.findall(r"\[REDACTED:[^]]*]", after) if after.count(mark) > before.count(mark)]
        return f"What looked like a secret was masked{' as ' * bool(marks)}{', '.join(dict.fromkeys(marks))}."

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
        if not authored and (seen := stamp(self._dotenv)) != self._dotenv_stamp:
            with suppress(DirectiveError):  # its secrets are masked from now on, wherever they turn up
                self._finder.learn_text(read_text_file(self._dotenv, keys.MIB))
            self._dotenv_stamp = seen
        yield from self._finder.find(text, authored=authored)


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
