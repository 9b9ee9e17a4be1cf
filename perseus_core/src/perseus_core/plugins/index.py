"""The installed entry points, from an on-disk index while the installation is unchanged."""

import json
import os
import sys
import zlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from perseus_core.errors import PerseusError
from perseus_core.files.text import stamp


class EntryPoint(NamedTuple):
    group: str
    name: str
    target: str
    distribution: str
    version: str


def installation_state() -> dict[str, str]:
    """For each folder on `sys.path` that holds distributions, a value that changes when they do."""
    state = {}
    for folder in sys.path:
        with suppress(OSError):
            # The current folder may be a stranger's repository.
            if folder and not os.path.samefile(folder, ".") and (listed := _distributions_in(folder, stamp(folder))):
                state[folder] = listed
    return state


@lru_cache(maxsize=32)  # the command line, the engine and each moment of a hook all ask
def _distributions_in(folder: str, seen: str) -> str:
    installed = sorted(name for name in os.listdir(folder) if name.endswith(("-info", ".egg-link")))
    return f"{seen}/{zlib.crc32(os.fsencode(' '.join(installed)))}" if installed else ""


def is_current(state: dict[str, str]) -> bool:
    """Whether no folder of `state` has changed. Cheap enough to ask before every call."""
    return all(value.startswith(f"{stamp(folder)}/") for folder, value in state.items())


def entry_points(home: Path, state: dict[str, str], *, rescan: bool = False) -> list[EntryPoint]:
    file = home / "cache" / f"entry-points-{zlib.crc32(os.fsencode(sys.prefix)):08x}.json"
    with suppress(OSError, ValueError, KeyError, TypeError):
        indexed_state, indexed = _parsed(file.read_bytes())
        if indexed_state == state and not rescan:
            return list(indexed)
    from perseus_core.files.atomic import write_atomic

    entries = _scan(list(state))
    with suppress(PerseusError):
        write_atomic(file, json.dumps({"state": state, "entries": entries}), private=True, durable=False)
    return entries


@lru_cache(maxsize=1)
def _parsed(content: bytes) -> tuple[dict[str, str], list[EntryPoint]]:
    index = json.loads(content)
    return index["state"], [EntryPoint(*entry) for entry in index["entries"]]


def _scan(folders: list[str]) -> list[EntryPoint]:
    import importlib

    from importlib_metadata import distributions

    importlib.invalidate_caches()
    found: dict[tuple[str, ...], EntryPoint] = {}
    for distribution in distributions(path=folders):
        with suppress(OSError, ValueError, TypeError):  # another package's damaged metadata is not our concern
            if ours := [entry for entry in distribution.entry_points if entry.group.startswith("perseus.")]:
                metadata = distribution.metadata
                for entry in ours:
                    point = EntryPoint(entry.group, entry.name, entry.value, metadata["Name"], metadata["Version"])
                    found.setdefault((point.group, point.name, point.distribution), point)
    return sorted(found.values())
