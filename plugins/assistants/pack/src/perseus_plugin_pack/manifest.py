"""Reading and checking a pack. It comes with the repository, so no path in it may leave the workspace."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from perseus_core import (
    Diagnostic,
    DirectiveError,
    PerseusError,
    Target,
    UsageError,
    checked_path,
    closest,
    expand_home,
    parse_data,
    read_text_file,
    real_path,
    show_value,
    to_bool,
)
from perseus_plugin_hosts import find_host
from perseus_plugin_pack.profiles import GENERIC, PROFILES, TRUST_PROFILES

if TYPE_CHECKING:
    from perseus_core import Engine

_KEYS = ("version", "name", "profile", "trust_profile", "renders", "synthesis", "perseus_vault")
_RENDER_KEYS = ("name", "source", "output", "assistant", "format", "reach")
_REACHES = ("all", "shared", "local")
_VERSIONS = ("1", "1.0", "2", "2.0")


class Render(NamedTuple):
    name: str
    source: str
    output: str
    assistant: str
    format: str
    reach: str = "all"


class Synthesis(NamedTuple):
    name: str
    question: str
    sources: list[str]
    enabled: bool


class Pack:
    """Whatever is wrong with the file is in `errors` and `warnings`; the rest is usable."""

    def __init__(self, engine: Engine, path: Path) -> None:
        self.path = path
        self.errors: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []
        self.name = self.profile = self.trust_profile = ""
        self.renders: list[Render] = []
        self.synthesis: list[Synthesis] = []
        self._engine = engine
        self._targets: dict[Path, Target] = {}
        if (data := self._load()) is not None:
            self._read(data)

    def targets(self) -> list[Target]:
        """One for each output file."""
        if self.errors:
            first = self.errors[0]
            hint = "`perseus pack validate` lists all errors" if len(self.errors) > 1 else first.hint
            raise PerseusError(first.message, hint, file=self.path, line=first.line)
        return list(self._targets.values())

    def has(self, name: str) -> bool:
        return (real := real_path(self._place(name), self._engine.workspace)) is not None and os.path.isfile(real)

    def _load(self) -> dict[str, Any] | None:
        if not os.path.exists(self.path):
            self._error("there is no pack", "`perseus quickstart` writes one")
            return None
        try:
            data = parse_data(read_text_file(self.path), "yaml", "the pack")
        except DirectiveError as error:
            self._error(error.message.replace(f"the pack:{error.line}", "it"), error.hint or "fix the YAML", error.line)
            return None
        if not isinstance(data, dict):
            self._error("the pack must be a map", "start with `version: 1` and `renders:`")
            return None
        return data

    def _read(self, data: dict[str, Any]) -> None:
        self._check_keys(data, _KEYS, "")
        if _text(data.get("version", 1)) not in _VERSIONS:
            self._error(f"version {_text(data['version'])} is not known", "write `version: 2`, or upgrade Perseus")
        self.name = _text(data.get("name"))
        self.profile = self._choice(data, "profile", PROFILES)
        self.trust_profile = self._choice(data, "trust_profile", TRUST_PROFILES)
        if not isinstance(data.get("perseus_vault"), dict | None):
            self._error("perseus_vault must be a map", "give it `key: value` lines, as in the config")
        if not data.get("renders"):
            self._error("renders must list at least one render", "each has a `source` and an `output`")
        for place, entry in self._entries(data, "renders"):
            self._read_render(place, entry)
        for place, entry in self._entries(data, "synthesis"):
            self._read_synthesis(place, entry)

    def _read_render(self, place: str, entry: dict[str, Any]) -> None:
        self._check_keys(entry, _RENDER_KEYS, f"{place}.")
        name, source, output, assistant, format, _ = (_text(entry.get(key)) for key in _RENDER_KEYS)
        reach: Any = self._choice(entry, "reach", _REACHES) or "all"
        assistant = assistant or self._default_assistant(output)
        render = Render(name or place, source, output, assistant, format or "md", reach)
        self.renders.append(render)
        try:
            for key in ("source", "output"):
                if not (entry.get(key) and isinstance(entry[key], str) and entry[key].isprintable()):
                    raise PerseusError(f"it needs a path as its {key}", "paths start at the workspace")
            real = real_path(self._place(source), self._engine.workspace)
            if not (real and real.is_relative_to(self._engine.workspace)):
                raise PerseusError(f"the source {source} is outside the workspace", "move it inside")
            host = self._host(place, render)
            self._add(Target(self._place(source), self._place(output), render.format, host, reach=reach))
        except PerseusError as error:
            self._error(f"{place}: {error.message}", error.hint)
            return
        if not self.has(source):
            self._error(f"{place}: the source {source} does not exist", "create it, or correct the path")

    def _add(self, target: Target) -> None:
        assert target.output is not None
        real = checked_path(self._engine, target.output, chosen_by_user=False)
        own = (self.path, target.source, self._engine.workspace / ".perseus" / "config.yaml")
        inputs = {file.resolve() for file in (*own, *(other.source for other in self._targets.values()))}
        if real in inputs or target.source.resolve() in self._targets:
            raise PerseusError("an output would replace a source, the pack or the config", "choose another output")
        first = self._targets.setdefault(real, target)
        if (first.source, first.format, first.reach) != (target.source, target.format, target.reach):
            raise PerseusError(f"another render writes {real.name} too", "give each render its own output")
        # Several assistants can share a file. It has to suit the one that takes least.
        self._targets[real] = min(first, target, key=_room)

    def _host(self, place: str, render: Render) -> str:
        try:
            return "" if render.assistant == GENERIC else find_host(render.assistant).name
        except UsageError as error:
            self._warn(f"{place}: {error.message}, so the output's name decides its limits", error.hint)
            return ""

    def _default_assistant(self, output: str) -> str:
        return self.profile if self.profile and PROFILES.get(self.profile) == output else GENERIC

    def _read_synthesis(self, place: str, entry: dict[str, Any]) -> None:
        sources = entry.get("sources")
        if not (entry.get("question") and isinstance(sources, list) and sources):
            self._error(f"{place}: it needs a question and a list of sources", "add them, or remove the entry")
            return
        try:
            enabled = to_bool(entry.get("enabled") or False)
        except ValueError:
            self._error(f"{place}: enabled must be true or false", "correct it")
            return
        names = list(map(_text, sources))
        self.synthesis.append(Synthesis(_text(entry.get("name")) or place, _text(entry["question"]), names, enabled))
        for name in names:
            if not self.has(name):
                self._warn(f"{place}: the source {name} does not exist", "create it, or remove it from the list")

    def _entries(self, data: dict[str, Any], key: str) -> Iterator[tuple[str, dict[str, Any]]]:
        entries = data.get(key) or []
        if not isinstance(entries, list):
            self._error(f"{key} must be a list", "start each entry with `- `")
            return
        for number, entry in enumerate(entries, 1):
            if isinstance(entry, dict):
                yield f"{key}[{number}]", entry
            else:
                self._error(f"{key}[{number}] must be a map", "give it `key: value` lines")

    def _choice(self, data: dict[str, Any], key: str, choices: Iterable[str]) -> str:
        value = _text(data.get(key))
        if value and value not in choices:
            self._error(f"unknown {key} {value}", f"choose from {', '.join(choices)}")
        return value

    def _check_keys(self, data: dict[str, Any], known: tuple[str, ...], prefix: str) -> None:
        for key in data:
            if key not in known:
                meant = closest(key, known)
                self._warn(f"unknown key {prefix}{key}", f"did you mean {meant}?" if meant else "remove it")

    def _place(self, name: str) -> Path:
        return Path(os.path.normpath(self._engine.workspace / expand_home(name, self._engine.environ)))

    def _error(self, message: str, hint: str, line: int = 0) -> None:
        self.errors.append(Diagnostic("error", message, hint, self.path, line, code="pack"))

    def _warn(self, message: str, hint: str) -> None:
        self.warnings.append(Diagnostic("warning", message, hint, self.path, code="pack"))


def _text(value: Any) -> str:
    return "" if value is None else show_value(value)


def _room(target: Target) -> float:
    limit = find_host(target.host).limit if target.host else None
    return limit.size if limit else float("inf")
