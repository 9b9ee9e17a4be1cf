"""Which files to check, and in which workspace."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from perseus_core import REGION_BEGIN, PerseusError, git_root, header_span, ignore_rules, workspace_of
from perseus_plugin_hosts import HOSTS
from perseus_plugin_lint.checker import Checker
from perseus_plugin_lint.references.files import resolved

_CONTEXT_FILES = ignore_rules(
    f"**/{name}" for host in HOSTS.values() for group in (*host.first_of, host.always) for name in group
)


def is_context_file(name: str) -> bool:
    """Whether some assistant loads a file of this name."""
    return _CONTEXT_FILES.match_file(name)


def default_files(checker: Checker) -> list[Path]:
    """The workspace's sources, and the context files that Perseus does not write whole."""
    engine = checker.engine
    targets = engine.targets()
    sources = [target.source for target in targets if target.output or target.source.exists()]
    rendered = {resolved(target.output) for target in targets if target.output}
    found = [*sources, *engine.workspace.glob(".perseus/context.md")]
    for file in _context_files(checker):
        with suppress(PerseusError):
            if resolved(file) in rendered and REGION_BEGIN not in checker.text_of(file):
                continue
        found.append(file)
    by_real_path: dict[Path, Path] = {}
    for file in sorted(found, key=Path.is_symlink):
        by_real_path.setdefault(resolved(file), file)
    return list(by_real_path.values())


def project_around(file: Path, user_home: Path, otherwise: Path) -> Path:
    """The nearest folder with `.perseus`, else the repository, else `otherwise` if the file is in it."""
    folder = workspace_of(file)
    repository = git_root(folder)
    for candidate in (folder, *folder.parents):
        if candidate == repository or (candidate != user_home.resolve() and (candidate / ".perseus").is_dir()):
            return candidate
    return otherwise if folder.is_relative_to(otherwise) else folder


def workspace_for(file: Path, project: Checker) -> Path:
    """A source's paths start where `render` would start them: at its own folder, unless the project renders it."""
    workspace = project.engine.workspace
    with suppress(PerseusError):
        if workspace_of(file) != workspace and header_span(project.text_of(file)):
            sources = {target.source for target in project.engine.targets() if target.source.exists()}
            reached = (tree.file for source in sources for tree in project.survey(source).trees)
            return workspace if file.resolve() in {one.resolve() for one in reached if one} else workspace_of(file)
    return workspace


def _context_files(checker: Checker) -> Iterator[Path]:
    files = checker.files
    for name in filter(is_context_file, files.names.files):
        if resolved(file := files.root / name).is_relative_to(checker.engine.workspace):
            yield file
