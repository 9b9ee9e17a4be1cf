"""A folder's commands, kept until a file that they came from changes."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from perseus_core import DirectiveError
from perseus_plugin_manifests import remembered

if TYPE_CHECKING:
    from perseus_core import Context

PURPOSES = ("install", "test", "one test", "lint", "format", "type check", "build", "run")
PYTHON_CHECKERS = ("pytest", "ruff", "black", "flake8", "pylint", "mypy", "pyright", "ty")
BROUGHT_BY_PIP = (*PYTHON_CHECKERS, "pre-commit", "prek", "tox", "nox", "hatch")
"""Where the install is pip's, it brings those of these programs that the other commands start."""


class Choice(NamedTuple):
    purpose: str
    line: str
    source: str
    """The file that says so, or `convention`."""
    stack: str
    """Empty where it serves several."""
    note: str
    programs: list[str]
    """What the shell must find for it."""
    folder: str
    """Where it is to be run, from the workspace's root."""


class Briefing(NamedTuple):
    path: str
    choices: list[Choice]
    warnings: list[tuple[str, str]]
    """A command that one would expect here, and the file that warns against it."""
    packages: list[str]
    """Those that matter most."""
    package_count: int
    details: list[Briefing]
    """Of large packages that the folder's own commands do not reach."""
    unreadable: list[str]
    stacks: list[str]
    """Those that the folder is mostly written in."""


def briefing_of(ctx: Context, path: str = "") -> Briefing:
    """Of a folder, by its path from the workspace's root. It depends on tracked files alone."""

    def work_out() -> Briefing:
        from perseus_plugin_commands.survey import survey
        from perseus_plugin_manifests import Project

        project = Project(ctx)
        if not (folder := project.folder(path)):
            raise DirectiveError(f"git tracks no file in {path}", "name a folder of the project")
        return survey(project, folder)

    return _revived(remembered(ctx, f"commands of {path}", work_out))


def package_paths(ctx: Context) -> list[str]:
    def work_out() -> list[str]:
        from perseus_plugin_commands.packages import packages_of
        from perseus_plugin_manifests import Project

        return [one.path for one in packages_of(Project(ctx))]

    return list(remembered(ctx, "packages", work_out))


def package_of(ctx: Context, path: str) -> str:
    """The folder of the innermost package that holds a file or folder. Empty for the project itself."""
    return max((one for one in package_paths(ctx) if f"{path}/".startswith(f"{one}/")), key=len, default="")


def _revived(stored: list[Any]) -> Briefing:
    briefing = Briefing(*stored)
    return briefing._replace(choices=[Choice(*one) for one in stored[1]], details=list(map(_revived, stored[5])))
