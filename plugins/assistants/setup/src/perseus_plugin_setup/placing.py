"""Choosing the files that get a marked region, so that each assistant reads the shared values once."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from perseus_plugin_hosts import HOSTS, Host, host_for_output, loaded_files
from perseus_plugin_pack import GENERIC
from perseus_plugin_reach import Repository
from perseus_plugin_setup.context_files import context_files_in, obstacle, reached_files
from perseus_plugin_setup.former import is_former_render

if TYPE_CHECKING:
    from perseus_core import Engine

MOST_WIDELY_READ = "AGENTS.md"
_PERSONAL = (".local.md", ".override.md")


class Output(NamedTuple):
    name: str
    assistant: str
    reach: str = "all"


class Placement(NamedTuple):
    outputs: list[Output]
    left_alone: dict[str, str]
    """Each file, with the reason."""


def is_wired(host: Host) -> bool:
    """Whether the project's own files can give it a hook."""
    return host.hook is not None and not host.hook.config.startswith(("~", "{"))


def place_regions(engine: Engine, hosts: list[Host]) -> Placement:
    folder, repository = engine.workspace, Repository(engine)

    def objection(file: Path) -> str:
        if reason := obstacle(engine, file):
            return reason
        if repository.exists and not repository.would_commit(file):
            return "git ignores it"
        return "it is an earlier render; `perseus quickstart --upgrade` converts it" * is_former_render(engine, file)

    def times_read(host: Host, files: list[Path]) -> int:
        return len(set(files).intersection(reached_files(host, folder, files)))

    present = [file for file in context_files_in(folder) if not file.name.endswith(_PERSONAL)]
    left_alone = {file: reason for file in present if (reason := objection(file))}
    usable = sorted(
        (file for file in present if file not in left_alone), key=lambda file: file.name != MOST_WIDELY_READ
    )
    teams = [file for file in present if left_alone.get(file) != "git ignores it"]
    chosen = [file for file in usable if file.name == MOST_WIDELY_READ]
    if not teams and not os.path.lexists(new := folder / MOST_WIDELY_READ) and not objection(new):
        chosen = [new]
    # Files that are there come first, so that none is made which their readers would load as a second.
    for host in sorted(hosts, key=lambda host: not reached_files(host, folder)):
        if not host.output or times_read(host, chosen):
            continue
        reached = reached_files(host, folder, chosen)
        options = [file for file in usable if file in reached]
        new = folder / host.output
        if not (reached or os.path.lexists(new) or objection(new) or _hides_a_file(new, folder, teams)):
            options = [new]
        # Where a second region would reach another assistant twice, the hook brings this one the same lines.
        fitting = (
            one for one in options if not is_wired(host) or all(times_read(h, [*chosen, one]) < 2 for h in hosts)
        )
        chosen += [file] if (file := next(fitting, None)) else []
    chosen = chosen or usable[:1]
    outputs = [Output(_name(file, folder), strictest_reader(folder, file, hosts, chosen), "shared") for file in chosen]
    return Placement(outputs, {_name(file, folder): reason for file, reason in left_alone.items()})


def local_outputs(engine: Engine, hosts: list[Host]) -> list[Output]:
    """For each assistant that has no hook, its personal file, if it has one that git does not track."""
    tracked = Repository(engine).tracked
    personal = ((name, host) for host in hosts if not host.hook for name in host.always if name.endswith(".local.md"))
    free = (
        (name, host) for name, host in personal if name not in tracked and not obstacle(engine, engine.workspace / name)
    )
    return [Output(name, host.name, "local") for name, host in free]


def strictest_reader(folder: Path, file: Path, hosts: list[Host], planned: list[Path]) -> str:
    readers = [host_for_output(file), *(host for host in hosts if file in loaded_files(host, folder, planned))]
    limits = {host.name: host.limit.size if host.limit else float("inf") for host in readers if host}
    return min(limits, key=limits.__getitem__, default=GENERIC)


def _hides_a_file(new: Path, folder: Path, files: list[Path]) -> bool:
    """From any assistant, since a teammate may use another."""
    return any(
        file in loaded_files(host, folder) and file not in loaded_files(host, folder, [new])
        for host in HOSTS.values()
        for file in files
    )


def _name(file: Path, folder: Path) -> str:
    return file.relative_to(folder).as_posix()
