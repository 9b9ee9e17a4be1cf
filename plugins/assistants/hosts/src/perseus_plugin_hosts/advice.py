"""What is worth knowing about the place that a document goes to."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from perseus_core import Diagnostic, DirectiveError, PerseusError, git_root, read_text_file
from perseus_plugin_hosts.facts import Host
from perseus_plugin_hosts.presence import hidden_files, loaded_files, sign_of_use
from perseus_plugin_hosts.table import HOSTS

if TYPE_CHECKING:
    from perseus_core import Document, Engine, Record


def hiding(engine: Engine, document: Document, output: Path, reader: Host | None) -> Iterator[Diagnostic]:
    """Files that the output keeps a host from loading, and a file that does so to the output."""
    folder = output.parent.parent if output.match(".claude/CLAUDE.md") else output.parent
    for host in HOSTS.values():
        ranks = any(folder / name == output for group in host.first_of for name in group)
        hidden = hidden_files(host, folder, [output]) if ranks else []
        if not hidden or not ((reader and reader.name == host.name) or sign_of_use(host, engine)):
            continue
        winner = loaded_files(host, folder, [output])[0]
        if output in hidden:
            if not (_is_twin(engine, document, winner) or carries(host, winner, text_of(winner), output)):
                message = f"{host.title} will not load it, because {winner.name} is there"
                yield Diagnostic("warning", message, f"write to {winner.name}, or remove that", output, code="hidden")
            continue
        for file in hidden:
            if not (_is_twin(engine, document, file) or carries(host, output, document.text, file)):
                name = file.relative_to(folder).as_posix()
                hint = f"add `@include {name}` to the source, or write to that file"
                yield Diagnostic("warning", f"it hides {name} from {host.title}", hint, output, code="hides")


def carries(host: Host, loaded: Path, text: str, other: Path) -> bool:
    """Whether a host that loads this file and text misses nothing of the other file."""
    if os.path.realpath(loaded) == os.path.realpath(other) or imports(host, text, other.name):
        return True
    others = text_of(other).strip()
    return (os.path.isfile(other) and others in text) or others in (f"@{loaded.name}", f"@./{loaded.name}")


def imports(host: Host, text: str, name: str) -> bool:
    return bool(host.imports) and not {f"@{name}", f"@./{name}"}.isdisjoint(text.split())


def text_of(file: Path) -> str:
    """Nothing for a file that is missing or cannot be read."""
    try:
        return read_text_file(file)
    except DirectiveError:
        return ""


def _is_twin(engine: Engine, document: Document, file: Path) -> bool:
    """Whether the file is part of the document, or another output of its source."""
    if any(segment.file == file for segment in document.segments):
        return True
    with suppress(PerseusError):  # a broken pack is reported where it is used
        return any(target.output == file and target.source == document.source for target in engine.targets())
    return False


def tracking(engine: Engine, document: Document, output: Path) -> Iterator[Diagnostic]:
    live = dict.fromkeys(f"@{record.name}" for record in document.records if _is_live(record, engine))
    if live and is_tracked(engine, output):
        message = f"git tracks this file, and its live values ({', '.join(live)}) will go stale in commits"
        hint = "`perseus quickstart --upgrade` commits only what every clone shares, and sends the rest by a hook"
        yield Diagnostic("warning", message, hint, output, code="tracked")


def is_tracked(engine: Engine, file: Path) -> bool:
    root, real = git_root(engine.workspace), Path(os.path.realpath(file))
    if root is None or not real.is_relative_to(root) or not _may_be_indexed(root, real):
        return False
    with suppress(DirectiveError):  # git is not installed
        return engine.context().git("cat-file", "-e", f":0:{real.relative_to(root).as_posix()}").ok
    return False


def _may_be_indexed(root: Path, file: Path) -> bool:
    """Spares most renders a git process: an index of version 2 or 3 that is not split spells out every path."""
    try:
        index = (root / ".git" / "index").read_bytes()
    except OSError:
        return (root / ".git").is_file()
    return index[7:8] not in (b"\2", b"\3") or b"link\0" in index or os.fsencode(file.name) in index


def _is_live(record: Record, engine: Engine) -> bool:
    """Whether a value can change while the repository's files stay the same."""
    return record.volatile or any(
        seen.kind == "variable" or not os.path.join(seen.name, "").startswith(engine.workspace_prefix)
        for seen in record.inputs
    )
