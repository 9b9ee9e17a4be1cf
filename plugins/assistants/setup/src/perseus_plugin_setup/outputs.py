"""For `--adopt`: choosing the fewest files that bring the one source to every assistant in use."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple

from perseus_plugin_hosts import Host, host_for_output, imports, loaded_files, text_of
from perseus_plugin_pack import GENERIC, PROFILES
from perseus_plugin_reach import Repository
from perseus_plugin_setup.context_files import link_target, obstacle, reached_files
from perseus_plugin_setup.former import is_former_render
from perseus_plugin_setup.placing import MOST_WIDELY_READ, strictest_reader

if TYPE_CHECKING:
    from perseus_core import Engine

_ALWAYS_ADOPTED = ("AGENTS.md", "CLAUDE.md", ".cursorrules")
_OTHER_NAMES = {".hermes.md": "HERMES.md"}


class Choice(NamedTuple):
    outputs: dict[str, str]
    """Each file, with the assistant that it is fitted to."""
    left_alone: dict[str, str]
    """Each file, with the reason."""


def choose_outputs(engine: Engine, hosts: list[Host]) -> Choice:
    folder, repository = engine.workspace, Repository(engine)
    names: list[str] = []
    left_alone: dict[str, str] = {}

    def consider(name: str) -> None:
        if name in names or name in left_alone:
            return
        stand_in, reason = _stand_in(engine, repository, name)
        if reason:
            left_alone[name] = reason
        else:
            names.append(name)
        if stand_in:
            consider(stand_in)

    for name in _ALWAYS_ADOPTED:
        if os.path.lexists(folder / name):
            consider(name)
    # A host that loads only its first file gets its own. One that loads all would read a second one twice.
    for host in sorted((host for host in hosts if host.output), key=lambda host: not host.first_of):
        planned = [folder / name for name in names]
        reached = reached_files(host, folder, planned)
        is_imported = bool(set(planned) & set(reached) - set(loaded_files(host, folder, planned)))
        if not is_imported and (host.first_of or not set(planned) & set(reached)):
            other = _OTHER_NAMES.get(host.output, host.output)
            consider(other if (folder / other).exists() and not (folder / host.output).exists() else host.output)
    for fallback in (MOST_WIDELY_READ, PROFILES[GENERIC]):
        if not names:
            consider(fallback)
    planned = [folder / name for name in names]
    return Choice({name: strictest_reader(folder, folder / name, hosts, planned) for name in names}, left_alone)


def _stand_in(engine: Engine, repository: Repository, name: str) -> tuple[str, str]:
    """Why a file is not to be written, if so, and the context file that it leads to instead."""
    folder, file = engine.workspace, engine.workspace / name
    if reason := obstacle(engine, file, keeps_text=False):
        real = link_target(file)
        is_neighbour = real and real.parent == folder and host_for_output(real) and not real.is_symlink()
        return real.name if real and is_neighbour else "", reason
    if (
        file.is_file()
        and repository.exists
        and not repository.would_commit(file)
        and not is_former_render(engine, file)
    ):
        return "", "git ignores it, so its text may be private"
    host = host_for_output(file)
    if host and name != MOST_WIDELY_READ and imports(host, text_of(file), MOST_WIDELY_READ):
        return MOST_WIDELY_READ, f"it imports {MOST_WIDELY_READ}"
    return "", ""
