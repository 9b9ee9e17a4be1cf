"""The rules that a workspace holds. Front matter is read once for each version of a file, and then kept."""

from __future__ import annotations

import json
import os
import re
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from perseus_core import PerseusError, __version__, read_text_file, stamp
from perseus_plugin_rules.forms import FORMS, MENTIONED, NESTED_NAMES, Form
from perseus_plugin_rules.rule import Rule

if TYPE_CHECKING:
    from perseus_core import Engine

LARGEST_RULE = 1024 * 1024
_MAIN_CONTEXT = ("", ".claude/", ".junie/")  # a file there speaks of the whole project, not of its folder
_DEEPEST = 4
_MOST_MENTIONED = 200


class Finder:
    def __init__(self, workspace: Path, home: Path) -> None:
        self._workspace = workspace
        self._root = os.path.join(workspace, "")
        self._file = home / "cache" / "rules" / f"{zlib.crc32(os.fsencode(workspace)):08x}.json"
        self._identity = f"{__version__} {workspace}"
        self._has_changed = False

    def for_paths(self, paths: Iterable[str]) -> list[Rule]:
        """Those that apply to any of the paths, the outermost first. A folder's path ends in `/`."""
        paths = list(paths)
        rules = self.in_folders(base for path in paths for base in bases_of(path))
        return [rule for rule in rules if any(map(rule.applies_to, paths))]

    def in_folders(self, bases: Iterable[str]) -> list[Rule]:
        """Those that stand in these folders, whatever they apply to."""
        rules = [rule for base in sorted(set(bases)) for rule in self._rules_in(base)]
        if self._has_changed:
            from perseus_core import write_atomic

            kept = {name: entry for name, entry in self._known.items() if os.path.exists(self._root + name)}
            with suppress(PerseusError):  # it only saves time
                write_atomic(self._file, json.dumps({self._identity: kept}), private=True, durable=False)
            self._has_changed = False
        return rules

    def _rules_in(self, base: str) -> Iterator[Rule]:
        if base not in _MAIN_CONTEXT:
            yield from (Rule(base + name, base) for name in NESTED_NAMES if os.path.isfile(self._root + base + name))
        for folder, form in FORMS.items():
            if os.path.isdir(self._root + base + folder):
                for file in self._listed(
                    f"{base}{folder}/", (form.suffix, ".md") if form.suffix == ".mdc" else form.suffix
                ):
                    yield Rule(file, base, folder, *self._scope(file, form))
        if not base:
            mentioned = (Rule(file, "", "", *self._scope(file, MENTIONED)) for file in self._mentioned())
            yield from (rule for rule in mentioned if rule.when == "paths")

    def _listed(self, folder: str, suffixes: str | tuple[str, ...], depth: int = 0) -> Iterator[str]:
        with suppress(OSError):
            with os.scandir(self._root + folder) as listing:
                entries = sorted((entry.name, entry.is_dir()) for entry in listing if entry.name[0] != ".")
            for name, is_folder in entries:
                # Cline keeps its slash commands and scripts beside its rules.
                if (
                    is_folder
                    and depth < _DEEPEST
                    and not (".cline" in folder and name in ("workflows", "hooks", "skills"))
                ):
                    yield from self._listed(f"{folder}{name}/", suffixes, depth + 1)
                elif name.endswith(suffixes) and name.lower() != "readme.md":
                    yield folder + name

    def _mentioned(self) -> list[str]:
        names = re.findall(r"(?<!\S)@(?:\./)?([\w.][\w./*-]*\.md)\b", self._text("AGENTS.md") or "")
        files = (file for name in names if ".." not in name and "**" not in name for file in self._workspace.glob(name))
        relative = dict.fromkeys(file.relative_to(self._workspace).as_posix() for file in files)
        return [name for name in relative if not name.startswith(tuple(FORMS))][:_MOST_MENTIONED]

    def _scope(self, file: str, form: Form) -> list[Any]:
        seen, entry = stamp(self._root + file), self._known.get(file)
        if not entry or entry[0] != seen:
            from perseus_plugin_rules.globs import matchers
            from perseus_plugin_rules.header import read_header

            # One that cannot be read may apply anywhere, and `perseus rules` then says why it is not sent.
            text = self._text(file)
            header = read_header(text or "", form._replace(loads_unasked=True) if text is None else form)
            entry = self._known[file] = [seen, *header, matchers(header.globs, anchored=form.anchored)]
            self._has_changed = True
        return entry[1:]

    def _text(self, file: str) -> str | None:
        try:
            return read_text_file(self._workspace / file, LARGEST_RULE)
        except PerseusError:
            return None

    @cached_property
    def _known(self) -> dict[str, list[Any]]:
        try:
            return dict(json.loads(self._file.read_bytes())[self._identity])
        except (OSError, ValueError, LookupError, TypeError):
            return {}


def bases_of(path: str) -> list[str]:
    """The root and each folder that leads to a path."""
    return ["", *(path[: slash.end()] for slash in re.finditer("/", path))]


def all_rules(engine: Engine) -> tuple[list[Rule], list[str]]:
    """Every rule outside the folders that git ignores, and the project's files."""
    ctx = engine.context()
    if (tracked := ctx.tracked_files()) is None:
        walked = (entry.path for entry in ctx.walk(exclude="node_modules") if not entry.is_folder)
        files = [path.removeprefix(engine.workspace_prefix).replace(os.sep, "/") for path in walked]
    else:
        files = [*tracked, *ctx.git("ls-files", "-z", "--others", "--exclude-standard").stdout.split("\0")[:-1]]
    marks = "|".join([*(re.escape(f"{folder}/") for folder in FORMS), *(f"{name}$" for name in NESTED_NAMES)])
    found = map(re.compile(f"((?:.*?/)??)(?:{marks})").match, files)
    return Finder(engine.workspace, engine.home).in_folders(["", *(match[1] for match in found if match)]), files
