"""A project's context files as they really are: links, imports, other tools' outputs and odd encodings."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from perseus_core import (
    Editable,
    FenceTracker,
    OutputFile,
    PerseusError,
    read_text_file,
    real_path,
)
from perseus_plugin_hosts import HOSTS, Host, host_for_output, loaded_files, managing_tool, text_of
from perseus_plugin_reach import add_region

if TYPE_CHECKING:
    from perseus_core import Engine

_IMPORT_HOPS = 4


def context_files_in(folder: Path) -> list[Path]:
    """Every file of the folder that some assistant loads by its name."""
    names = (name for host in HOSTS.values() for group in (*host.first_of, host.always) for name in group)
    files = (folder / name for name in dict.fromkeys(names) if "*" not in name)
    # Cline's can be a file or a folder of rules, and `.rules` is a common name for a folder.
    return [file for file in files if os.path.lexists(file) and not (file.name.endswith("rules") and file.is_dir())]


def reached_files(host: Host, folder: Path, planned: Collection[Path] = ()) -> list[Path]:
    """The real files whose text the host gets: those that it loads, and what they import."""
    reached = level = [Path(os.path.realpath(file)) for file in loaded_files(host, folder, planned)]
    for _ in range(_IMPORT_HOPS if host.imports else 0):
        level = [
            file for one in level for file in imported_by(one) if file.is_relative_to(folder) and file not in reached
        ]
        reached = reached + level
    return list(dict.fromkeys(reached))


def imported_by(file: Path) -> Iterator[Path]:
    fences = FenceTracker()
    for line in text_of(file).split("\n"):
        for name in () if fences.covers(line) else re.findall(r"(?<!\S)@([\w./-]+\.md)\b", line):
            if (imported := real_path(name, file.parent)) and os.path.isfile(imported):
                yield imported


def link_target(file: Path) -> Path | None:
    """Where a link leads, also one that git has checked out as text (`core.symlinks=false`)."""
    if Path(os.path.realpath(file)) != file:
        return Path(os.path.realpath(file))
    text = text_of(file).removesuffix("\n")
    target = real_path(text, file.parent) if re.fullmatch(r"[\w./-]{1,200}", text) else None
    return target if target and os.path.isfile(target) else None


def obstacle(engine: Engine, file: Path, *, keeps_text: bool = True) -> str:
    """Why Perseus must not write to this file, or nothing."""
    folder = engine.workspace
    if target := link_target(file):
        is_context = target.is_relative_to(folder) and host_for_output(target)
        return f"it is a link to {target.relative_to(folder).as_posix() if is_context else 'another kind of file'}"
    if tool := managing_tool(folder, text_of(file)):
        return f"{tool} writes it"
    try:
        if file.exists():
            read_text_file(file)
            Editable.of(file.read_bytes()).text.encode()
        output = OutputFile(engine, file)
        if keeps_text:
            add_region(output)
    except UnicodeError:
        return "its encoding is not UTF-8 but an older one, such as Shift-JIS or Windows-1252; save it as UTF-8"
    except PerseusError as error:
        return error.message.replace(str(file), "it")
    except ValueError:
        return "it breaks off in the middle of a character; save it as UTF-8"
    return ""
