"""The folders in which a project keeps manifests, found without listing all of it."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Callable
from contextlib import suppress
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any, TypeVar

from perseus_core import DirectiveError, MissingFileError, RefusedError

if TYPE_CHECKING:
    from perseus_core import Context, DataKind, Entry

# What these hold is not the project's own, or is not meant to be run.
SKIPPED = frozenset({
    "node_modules", "vendor", "vendored", "third_party", "third-party", "thirdparty", "3rdparty", "external", "extern",
    "deps", "subprojects", "venv", "site-packages", "build", "dist", "target", "out", "debian", "test", "tests",
    "testdata", "fixtures", "example", "examples", "sample", "samples", "template", "templates",
})  # fmt: skip
_PACKAGE_HOLDERS = frozenset({"packages", "apps", "services", "libs", "crates", "modules", "plugins", "projects"})
_MOST_FOLDERS = 5000
_MOST_FILES = 40

T = TypeVar("T")


class Folder:
    """`path` starts at the workspace, and is empty for the workspace itself."""

    def __init__(self, ctx: Context, path: str, parent: Folder | None) -> None:
        self.ctx = ctx
        self.path = path
        self.parents: list[Folder] = [parent, *parent.parents] if parent else []
        self.files: set[str] = set()
        self.folder_names: set[str] = set()
        self.children: list[Folder] = []
        self.unreadable: dict[str, None] = {}
        self.unsearched = 0  # folders in it that were left out for their number
        self._data: dict[str, dict[str, Any]] = {}
        self._results: dict[Callable[[Folder], Any], Any] = {}

    def place(self, name: str) -> str:
        return f"{self.path}/{name}" if self.path else name

    def first(self, *names: str) -> str:
        """The first of these files that is here and that git does not ignore, or nothing."""
        return next((name for name in names if name in self.files), "")

    def matching(self, *patterns: str) -> list[str]:
        """The files here that have one of these names, or that end as `*.sln` does."""
        endings = tuple(pattern[1:] for pattern in patterns if pattern[0] == "*")
        ending = sorted(name for name in self.files if name.endswith(endings)) if endings else []
        return [name for name in patterns if name in self.files] + ending

    def at(self, name: str) -> Folder | None:
        """The folder that a relative path leads to, if there is one."""
        other = Folder(self.ctx, posixpath.normpath(self.place(name)), self)
        try:
            for entry in self.ctx.walk(other.path, depth=1):
                (other.folder_names if entry.is_folder else other.files).add(entry.name)
        except DirectiveError:
            return None
        return other

    def glob(self, pattern: str) -> list[str]:
        """The files that a relative pattern names. A `*` stays within one folder."""
        first, _, rest = posixpath.normpath(pattern).partition("/")
        if not rest:
            return sorted(name for name in self.files if fnmatchcase(name, first))
        names = sorted(name for name in self.folder_names if fnmatchcase(name, first)) if "*" in first else [first]
        return [f"{name}/{file}" for name in names if (below := self.at(name)) for file in below.glob(rest)]

    def once(self, read: Callable[[Folder], T]) -> T:
        """What a function says of this folder, worked out only the first time."""
        if read not in self._results:
            self._results[read] = read(self)
        result: T = self._results[read]
        return result

    def variable(self, name: str) -> str | None:
        return self.ctx.env(name)

    def is_part_of(self, *names: str) -> bool:
        """Whether a folder above has one of these files."""
        return any(parent.first(*names) for parent in self.parents)

    def has(self, name: str) -> bool:
        with suppress(DirectiveError):
            return self.ctx.exists(self.place(name))
        return False

    def text(self, name: str) -> str:
        """Empty if the file is missing or cannot be read."""
        try:
            return self.ctx.read_text(self.place(name))
        except DirectiveError as error:
            self.skip(name, error)
            return ""

    def text_of_all(self, *patterns: str) -> str:
        """Of the files that these relative patterns name."""
        return "\n".join(self.text(file) for pattern in patterns for file in self.glob(pattern)[:_MOST_FILES])

    def text_if_readable(self, name: str) -> str:
        """For a file that may be compiled or huge, which is no fault of the project's."""
        with suppress(DirectiveError):
            return self.ctx.read_text(self.place(posixpath.normpath(name))) if self.glob(name) else ""
        return ""

    def data(self, name: str, kind: DataKind | None = None) -> dict[str, Any]:
        """Empty if the file is missing or holds no map."""
        if name not in self._data:
            try:
                self._data[name] = section(self.ctx.read_data(self.place(name), kind))
            except DirectiveError as error:
                self.skip(name, error)
                self._data[name] = {}
        return self._data[name]

    def skip(self, name: str, error: DirectiveError) -> None:
        """One bad manifest does not cost the others their place."""
        if not isinstance(error, MissingFileError | RefusedError):
            self.unreadable[self.place(name)] = None
            self.ctx.note(error.message, "it is left out until that is fixed", code=error.code)


def project_folders(ctx: Context, top: str = ".") -> list[Folder]:
    """`top` and the folders below it that may hold a manifest, the shallow ones first."""
    start = ctx.path(top)
    prefix = "" if start == ctx.workspace else os.path.relpath(start, ctx.workspace).replace(os.sep, "/")
    folders = {str(start): Folder(ctx, prefix, None)}

    def enter(entry: Entry) -> bool:
        parent = folders[os.path.dirname(entry.path)]
        if not _may_hold_manifests(entry, parent):
            return False
        if len(folders) >= _MOST_FOLDERS and entry.depth:
            ctx.note(f"looked in only {_MOST_FOLDERS} folders", "name the folder that matters", code="truncated")
            parent.unsearched += 1
            return False
        parent.children.append(folders.setdefault(entry.path, Folder(ctx, parent.place(entry.name), parent)))
        return True

    for entry in ctx.walk(top, depth=4, enter=enter):
        parent = folders[os.path.dirname(entry.path)]
        (parent.folder_names if entry.is_folder else parent.files).add(entry.name)
    return sorted(folders.values(), key=lambda folder: len(folder.parents))


def section(data: Any, *keys: str) -> dict[str, Any]:
    """The map at these keys; an empty one where a manifest has anything else."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    # YAML allows keys of any type, and no manifest has a use for them.
    return {key: value for key, value in data.items() if isinstance(key, str)} if isinstance(data, dict) else {}


def strings(value: Any) -> list[str]:
    """The strings of a value that a manifest may write as one string or as a list."""
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]


def _may_hold_manifests(entry: Entry, parent: Folder) -> bool:
    if entry.name.startswith((".", "_")) or entry.name.lower() in SKIPPED:
        return False
    if entry.depth >= 2 and (entry.depth > 2 or _PACKAGE_HOLDERS.isdisjoint(parent.path.split("/"))):
        return False
    if os.path.exists(os.path.join(entry.path, "pyvenv.cfg")):
        return False
    return entry.depth == 0 or not os.path.exists(os.path.join(entry.path, "__init__.py"))
