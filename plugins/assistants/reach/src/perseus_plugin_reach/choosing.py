"""The part of a document that a `shared` or a `local` target takes."""

from __future__ import annotations

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from perseus_core import Diagnostic, PerseusError, Segment
from perseus_plugin_reach.judging import UNTRACKED, Reach
from perseus_plugin_reach.neutral import SharedRender, shared_render
from perseus_plugin_reach.parts import local_part
from perseus_plugin_reach.repository import Repository

if TYPE_CHECKING:
    from perseus_core import Document, Engine, Target


def part_for(engine: Engine, document: Document, target: Target) -> Document:
    if target.reach == "local":
        if target.output and Repository(engine).would_commit(target.output):
            message = "it takes this machine's values, and git would commit it"
            raise PerseusError(message, "untrack it and add it to .gitignore", file=target.output)
        return local_part(engine, document)
    shared, notes = _shared(engine, document, target.source)
    part = document.with_segments([*_notice(engine, target), *shared.segments])
    part.records = shared.records
    part.diagnostics += notes
    return part


@lru_cache(maxsize=1)  # one document often goes to several files
def _shared(engine: Engine, document: Document, source: Path) -> tuple[Document, list[Diagnostic]]:
    """The shared render, and a note for each value that only `git add` keeps out of it."""
    reach, notes = Reach(engine, document), []
    for record in document.records:
        reason = reach.of_record(record)
        if reason.startswith(UNTRACKED) and reach.repository.would_commit(engine.workspace / reason[len(UNTRACKED) :]):
            message = f"@{record.name} stays out of committed files, because {engine.redact(reason)}"
            hint = "if the team should have it, `git add` that file and render again"
            notes.append(Diagnostic("note", message, hint, record.call.file, record.call.line))
    return document if isinstance(document, SharedRender) else shared_render(engine, source), notes


def _notice(engine: Engine, target: Target) -> list[Segment]:
    """For the teammate who opens the file and has never heard of Perseus."""
    if target.scoped or target.format != "md" or target.output is None:
        return []
    source = Repository(engine).name_of(target.source) or target.source.name
    return [Segment(f"<!-- Perseus writes this part from {source}. Add your own text outside it. -->\n", authored=True)]
