"""The files of a project today. Names are relative to its root, with forward slashes."""

import os
import posixpath
import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from pathspec import PathSpec

from perseus_core import (
    DirectiveError,
    Engine,
    git_root,
    ignore_rules,
    open_engine,
    read_text_file,
    real_path,
    stamp,
)
from perseus_plugin_manifests import Project

_MAX_GIT_BYTES = 64 * 1024 * 1024
_MAX_FILE_BYTES = 4 * 1024 * 1024
_GIT_SECONDS = 30


class OutOfTimeError(Exception):
    """The deadline passed before git answered. What was found until then stands."""


def resolved(file: Path) -> Path:
    """`Path.resolve` raises at a loop of links, which any clone may hold."""
    return Path(os.path.realpath(file))


class Names:
    """Files, and the folders above them, searchable by how they end."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = sorted(set(files))
        self.folders: set[str] = set()
        for file in self.files:
            while (file := posixpath.dirname(file)) and file not in self.folders:
                self.folders.add(file)
        self._by_last_part: dict[str, list[str]] = defaultdict(list)
        for name in (*self.files, *sorted(self.folders)):
            self._by_last_part[posixpath.basename(name)].append(name)

    def ending_in(self, tail: str) -> list[str]:
        return [
            name for name in self._by_last_part.get(posixpath.basename(tail), ()) if f"/{name}".endswith(f"/{tail}")
        ]


class ProjectFiles:
    """`deadline` is a time of the monotonic clock."""

    def __init__(self, engine: Engine, deadline: float | None = None) -> None:
        self.deadline = deadline
        self.probed: dict[str, bool] = {}
        """Whether each name that a finding may depend on existed."""
        self.stamps: dict[str, str] = {}
        """The state of each file that was read."""
        self._engine = engine
        self._repository = git_root(engine.workspace)
        self.root = self._repository or engine.workspace
        self._ignore_rules: dict[str, PathSpec[Any]] = {}

    @cached_property
    def names(self) -> Names:
        """What git tracks or would track."""
        if listed := self.git("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--full-name", ":/"):
            return Names(name.rstrip("/") for name in listed.split("\0") if name and self._is_there(name))
        entries = self._engine.context().walk()
        return Names(self.name_of(Path(entry.path)) for entry in entries if not entry.is_folder)

    @cached_property
    def manifests(self) -> Project:
        """Those of the whole repository, even where the workspace is only a part of it."""
        return Project((self._engine if self._engine.workspace == self.root else open_engine(self.root)).context())

    def manifest_stamps(self) -> dict[str, str]:
        inputs = self.manifests.ctx.record.inputs if "manifests" in vars(self) else []
        return {one.name: one.stamp for one in inputs if one.kind == "file"}

    def name_of(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix()

    def exists(self, name: str) -> bool:
        self.probed[name] = self._is_there(name)
        return self.probed[name]

    def ending_in(self, tail: str) -> list[str]:
        found = self.names.ending_in(tail)
        self.probed.update(dict.fromkeys(found[:1], True))
        return found

    def is_folder(self, name: str) -> bool:
        return os.path.isdir(os.path.join(self.root, name))

    def text(self, name: str) -> str:
        """Empty if it cannot be read, or if a link leads out of the project."""
        if not (path := real_path(name, self.root)):
            return ""
        self.stamps[name] = stamp(self.root / name)
        with suppress(DirectiveError):
            return read_text_file(path, _MAX_FILE_BYTES) if path.is_relative_to(self.root) else ""
        return ""

    def is_ignored(self, name: str) -> bool:
        """Whether a `.gitignore` expects it, so that it may well be missing from a fresh clone."""
        parts = name.split("/")
        verdict = False
        for depth in range(len(parts)):
            rules, rest = self._rules_of("/".join(parts[:depth])), "/".join(parts[depth:])
            answers = [rules.check_file(form).include for form in (rest, f"{rest}/")]
            verdict = verdict if answers == [None, None] else any(answers)
        return verdict

    def is_beside_forced_files(self, name: str) -> bool:
        """Whether it is ignored, and git all the same tracks ignored files in or below its folder."""
        folder = posixpath.dirname(name)
        return self.is_ignored(name) and any(
            one.startswith(f"{folder}/") if folder else "/" not in one for one in self._forced
        )

    def is_in_submodule(self, name: str) -> bool:
        return any(f"{name}/".startswith(f"{folder}/") for folder in self._submodules)

    def git(self, *arguments: str) -> str:
        """What git prints; nothing where there is no git, no repository or no answer."""
        printed, is_whole = self.git_for_a_while(1, *arguments)
        if not is_whole and self.deadline is not None:
            raise OutOfTimeError
        return printed if is_whole else ""

    def git_for_a_while(self, share: float, *arguments: str) -> tuple[str, bool]:
        """What git prints in this share of the time that is left, and whether it finished."""
        seconds = _GIT_SECONDS if self.deadline is None else share * (self.deadline - time.monotonic())
        if seconds <= 0:
            raise OutOfTimeError
        with suppress(DirectiveError):
            if self._repository:
                result = self._engine.context().git(*arguments, timeout=seconds, max_bytes=_MAX_GIT_BYTES)
                return result.stdout if result.ok or result.timed_out else "", not result.timed_out
        return "", True

    def _is_there(self, name: str) -> bool:
        return os.path.lexists(os.path.join(self.root, name))

    @cached_property
    def _forced(self) -> list[str]:
        listed = self.git("ls-files", "-z", "--cached", "--ignored", "--exclude-standard", "--full-name", ":/")
        return listed.split("\0")[:-1]

    @cached_property
    def _submodules(self) -> list[str]:
        settings = (line.partition("=") for line in self.text(".gitmodules").splitlines())
        return [value.strip() for key, _, value in settings if key.strip() == "path"]

    def _rules_of(self, folder: str) -> PathSpec[Any]:
        if folder not in self._ignore_rules:
            self._ignore_rules[folder] = ignore_rules(self.text(posixpath.join(folder, ".gitignore")).splitlines())
        return self._ignore_rules[folder]
