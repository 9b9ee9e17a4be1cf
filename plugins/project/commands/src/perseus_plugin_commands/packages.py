"""The packages of a monorepo, and which stacks a folder is mostly written in."""

import posixpath
import re
from collections import Counter
from typing import NamedTuple

from perseus_plugin_manifests import Project, all_readers, is_sideline

_NOT_A_PACKAGE = (
    r"(?:^|/)(?:\.[^/]+|[^/]*(?:fixtures?|testdata|templates?)[^/]*|"
    r"__\w+__|third[_-]?party|3rdparty|vendored|external|deps)(?:/|$)"
)
# These also lie in folders that are no package of their own.
_WEAK_SIGNS = ("Makefile", "CMakeLists.txt", "meson.build", "requirements.txt", "pytest.ini", "tox.ini", "setup.cfg")


class Package(NamedTuple):
    path: str
    sources: int
    """Its source files, less those of the packages inside it."""
    is_sideline: bool
    """An example, a test bed or the like."""


def packages_of(project: Project) -> list[Package]:
    """Those that matter come first: the product before its examples, and the large before the small."""
    stacks = [reader for reader in all_readers(project.ctx) if reader.sources]
    signs = [name for reader in stacks for name in reader.files if name not in _WEAK_SIGNS]
    paths = {path for path in project.holding(*signs) if path and not re.search(_NOT_A_PACKAGE, path)}
    paths -= set(project.holding("__init__.py")) - set(project.holding("pyproject.toml"))  # its setup.py is a module
    endings = tuple(ending for reader in stacks for ending in reader.sources)
    sizes = Counter[str]()
    for folder, count in Counter(name.rpartition("/")[0] for name in project.files if name.endswith(endings)).items():
        while folder and folder not in paths:
            folder = folder.rpartition("/")[0]
        sizes[folder] += count
    found = (Package(path, sizes[path], is_sideline(path)) for path in paths)
    return sorted(found, key=lambda one: (one.is_sideline, -one.sources, one.path))


def source_count(project: Project) -> int:
    """Of source files that are no example or test."""
    endings = tuple(ending for reader in all_readers(project.ctx) for ending in reader.sources)
    paths = (name.split("/", 2) for name in project.files if name.endswith(endings))
    tops = Counter(parts[parts[0] in ("packages", "apps", "crates") and len(parts) > 2] for parts in paths)
    return sum(count for top, count in tops.items() if not is_sideline(top))


def stack_shares(project: Project, path: str) -> dict[str, float]:
    """Of the source files below a folder, the share of each stack."""
    files = project.files_below(path)
    endings = Counter(posixpath.splitext(name)[1] for name in files[:: len(files) // 5000 + 1])
    sources = {reader.stack: reader.sources for reader in all_readers(project.ctx) if reader.sources}
    total = sum(endings[ending] for ending in {one for group in sources.values() for one in group}) or 1
    return {stack: sum(endings[ending] for ending in group) / total for stack, group in sources.items()}
