"""A project as every clone has it: only the files that git tracks."""

from __future__ import annotations

import posixpath
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from perseus_plugin_manifests.facts import Declared, Requirement
from perseus_plugin_manifests.folders import Folder
from perseus_plugin_manifests.reading import all_readers, requirements_of, scripts_of

if TYPE_CHECKING:
    from perseus_core import Context, DataKind

_INSTALLED = frozenset({"node_modules", "vendor", "venv", "site-packages", "target", "_build", "Pods"})
_MOST_UNTRACKED = 20_000


class Project:
    """Outside git, and before the first `git add`, the files on disk stand in."""

    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self.files: Sequence[str] = ctx.tracked_files() or _on_disk(ctx)
        self._folders: dict[str, Folder] = {}
        self.root = self._listed("")

    def folder(self, path: str) -> Folder | None:
        """By its path from the workspace's root."""
        path = posixpath.normpath(path)
        return self.root if path == "." else self._listed(path) if self.span(path) else None

    def has_file(self, path: str) -> bool:
        index = bisect_left(self.files, path)
        return index < len(self.files) and self.files[index] == path

    def span(self, path: str) -> range:
        """Where in `files` those below a folder are."""
        if not path:
            return range(len(self.files))
        return range(bisect_left(self.files, f"{path}/"), bisect_left(self.files, f"{path}0"))  # 0 follows /

    def files_below(self, path: str) -> Sequence[str]:
        span = self.span(path)
        return self.files[span.start : span.stop]

    def holding(self, *patterns: str) -> list[str]:
        """The folders, at any depth, with a file of such a name or ending. The shallow ones come first."""
        endings = tuple(pattern[1:] if pattern[0] == "*" else f"/{pattern}" for pattern in patterns)
        paths = {name.rpartition("/")[0] for name in self.files if name.endswith(endings)}
        paths |= {""} if self.root.matching(*patterns) else set()
        own = (path for path in paths if _INSTALLED.isdisjoint(path.split("/")))
        return sorted(own, key=lambda path: (path.count("/"), path))

    @cached_property
    def folders(self) -> list[Folder]:
        """The root, and every folder that has a manifest."""
        names = [name for reader in all_readers(self.ctx) for name in reader.files]
        return [self._listed(path) for path in dict.fromkeys(["", *self.holding(*names)])]

    def declared(self, runner: str) -> Declared:
        """All that a runner knows by name, private ones too, in any folder, since prose seldom says which."""
        found = [(folder, one) for folder in self.folders for one in scripts_of(folder) if one.runner == runner]
        return Declared(
            found[0][0].place(found[0][1].file) if found else "",
            frozenset(command.name for _, one in found for command in one.items if command.name),
            frozenset(pattern for _, one in found for pattern in one.patterns),
            all(one.is_complete and folder.place(one.file) not in folder.unreadable for folder, one in found),
        )

    def requirements(self, folder: Folder | None = None) -> list[Requirement]:
        """Those of a folder and of the folders above it, the nearest first."""
        folder = folder or self.root
        return [one for place in (folder, *folder.parents) for one in requirements_of(place)]

    def _listed(self, path: str) -> Folder:
        if path not in self._folders:
            folder = _TrackedFolder(self, path, self._listed(path.rpartition("/")[0]) if path else None)
            span, start = self.span(path), len(path) + bool(path)
            index = span.start
            while index < span.stop:
                name, is_folder, _ = self.files[index][start:].partition("/")
                (folder.folder_names if is_folder else folder.files).add(name)
                index = max(index + 1, self.span(folder.place(name)).stop if is_folder else 0)
            self._folders[path] = folder
        return self._folders[path]


class _TrackedFolder(Folder):
    """Sees no untracked file and no variable."""

    def __init__(self, project: Project, path: str, parent: Folder | None) -> None:
        super().__init__(project.ctx, path, parent)
        self._project = project

    def at(self, name: str) -> Folder | None:
        return self._project.folder(self.place(name))

    def has(self, name: str) -> bool:
        path = posixpath.normpath(self.place(name))
        return path == "." or self._project.has_file(path) or bool(self._project.span(path))

    def text(self, name: str) -> str:
        return super().text(name) if self._is_file(name) else ""

    def data(self, name: str, kind: DataKind | None = None) -> dict[str, Any]:
        return super().data(name, kind) if self._is_file(name) else {}

    def variable(self, name: str) -> None:
        return None

    def _is_file(self, name: str) -> bool:
        path = posixpath.normpath(self.place(name))
        # git lists a submodule, and a link to a folder, as it does a file.
        return self._project.has_file(path) and not (self.ctx.workspace / path).is_dir()


def _on_disk(ctx: Context) -> list[str]:
    entries = ctx.walk(".", depth=6, enter=lambda entry: entry.name not in _INSTALLED and entry.name != ".venv")
    start = len(ctx.engine.workspace_prefix)
    files = (entry.path[start:].replace("\\", "/") for entry in entries if not entry.is_folder)
    return sorted(islice(files, _MOST_UNTRACKED))
