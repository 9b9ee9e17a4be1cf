"""Asking every reader about every folder, and ranking what they find."""

from collections.abc import Sequence

from perseus_core import code_span, visible
from perseus_directive_scripts import compiled, jvm, make, node, python, runners
from perseus_directive_scripts.commands import Commands
from perseus_plugin_manifests import Folder, Group, Item

_READERS = (
    make.targets,
    runners.just,
    runners.task,
    node.scripts,
    python.project,
    python.django,
    python.tox,
    python.nox,
    compiled.cargo,
    compiled.go,
    jvm.maven,
    jvm.gradle,
    compiled.cmake,
    compiled.meson,
    compiled.autotools,
    runners.docker,
)
_EVERYDAY = frozenset({
    "test", "tests", "pytest", "build", "--build", "-B", "ctest", "setup", "compile", "package", "check", "lint",
    "format", "fmt", "typecheck", "dev", "start", "serve", "runserver", "up", "./configure", "autoreconf",
})  # fmt: skip


def command_groups(folders: Sequence[Folder]) -> list[Group]:
    return [_group(folder, found) for folder in folders for read in _READERS for found in read(folder) if found.lines]


def _group(folder: Folder, found: Commands) -> Group:
    where = f", in {code_span(visible(folder.path) + '/')}" if folder.path else ""
    items = [Item(code_span(line), _rank(line, folder, found)) for line in dict.fromkeys(found.lines)]
    return Group(f"{found.stack} ({code_span(found.file)}){where}", folder.place(found.file), items)


def _rank(line: str, folder: Folder, found: Commands) -> int:
    if line in found.minor:
        return 4
    return 2 * bool(folder.parents) + _EVERYDAY.isdisjoint(line.split())
