"""What a reader of manifests is, and what it gives back."""

import re
import shlex
from collections.abc import Callable, Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from perseus_plugin_manifests.folders import Folder, strings
from perseus_plugin_manifests.ports import Services


class Command(NamedTuple):
    line: str
    """As one types it in the manifest's folder. `<name>` stands for an argument."""
    name: str = ""
    """Of a script, target, recipe or task that the project defines. Empty for a tool's own command."""
    body: str = ""
    """What it runs, a command a line, as far as can be told."""
    is_private: bool = False
    """It exists, but is not listed: a helper, an alias or a file's target."""
    is_minor: bool = False
    """A tool runs it by itself, so it is the first to be left out."""
    systems: frozenset[str] = frozenset()
    """Of `linux`, `macos` and `windows`, those that have it. Empty for all."""
    needs: str = ""
    """A variable without which it complains."""


class Commands(NamedTuple):
    stack: str
    file: str
    items: list[Command]
    runner: str = ""
    """What calls the named ones: `npm` (for any package.json), `make`, `just`, `task`, `mise`, `composer`…"""
    patterns: frozenset[str] = frozenset()
    """Globs of names that may be defined too."""
    is_complete: bool = True
    """False where only the tool itself could tell all the names."""


class Requirement(NamedTuple):
    tool: str
    """The program's name, such as `node`, `python`, `go`, `rust`, `java` or `pnpm`."""
    wanted: str
    """A range for `satisfies`. Empty where any version will do."""
    file: str
    is_pin: bool = False
    """The version that the project's developers use, where a near one usually works too."""
    is_floor: bool = False
    """Derived from something else: older versions fail, and this one may."""


class Declared(NamedTuple):
    """The names that one runner knows, anywhere in a project."""

    file: str
    """The topmost manifest; empty if there is none."""
    names: frozenset[str] = frozenset()
    patterns: frozenset[str] = frozenset()
    is_complete: bool = True

    def has(self, name: str) -> bool:
        return name in self.names or any(fnmatchcase(name, pattern) for pattern in self.patterns)


class Reader(NamedTuple):
    """A stack or a task runner. Its functions are asked about each folder that holds one of its `files`."""

    stack: str
    files: tuple[str, ...]
    """Names, or endings such as `*.sln`."""
    scripts: Callable[[Folder], Iterable[Commands]] = lambda folder: ()
    conventions: Callable[[Folder], Mapping[str, str]] = lambda folder: {}
    """The usual command for `install`, `test`, `one test`, `lint`, `format`, `type check`, `build` and `run`.

    `also install` is given beside the install, and `prepare` has to run before the stack's code compiles.
    `prepare to run` is needed only before the program is started, and likewise for the other purposes.
    `database` names the server that the tests and the program need.
    """
    requirements: Callable[[Folder], Iterable[Requirement]] = lambda folder: ()
    ports: Callable[[Folder], Iterable[Services]] = lambda folder: ()
    sources: tuple[str, ...] = ()
    """The endings of its source files. A folder with the manifest of such a stack is a package."""


def named(runner: str, bodies: Mapping[Any, Any]) -> list[Command]:
    """A command for each name that can be typed."""
    return [
        Command(f"{runner} {shlex.quote(name)}".lstrip(), name, "\n".join(strings(body)), is_private=name[0] in "_.")
        for name, body in bodies.items()
        if isinstance(name, str) and name.isprintable() and name[:1] not in "-/#"
    ]


def each(runner: str, names: Iterable[object]) -> list[Command]:
    """A tool's own commands."""
    return [Command(one.line) for one in named(runner, dict.fromkeys(name for name in names if isinstance(name, str)))]


def main_program(programs: Mapping[Any, Any], project: object) -> str:
    """Of a package's programs and what each starts: the one named as the project, or the only one."""
    names = [name for name in programs if isinstance(name, str) and re.fullmatch(r"\w[\w.-]*", name)]
    own = [name for name in names if name.lower().replace("_", "-") == str(project).lower().replace("_", "-")]
    # The package's own `__main__` is the product, also where a helper has the project's name.
    main = [name for name in names if str(programs[name]).startswith(f"{project}.__main__:")]
    own = [name for name in own if name in main] or main or own
    return next(iter(own or names * (len({str(one) for one in programs.values()}) == 1)), "")


def plain(*lines: str) -> list[Command]:
    return [Command(line) for line in lines if line]


def when(condition: object, command: str) -> str:
    return command if condition else ""
