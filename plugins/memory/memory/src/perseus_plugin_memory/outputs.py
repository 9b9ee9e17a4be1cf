"""The `perseus_fit` hook that keeps one person's memories out of a file that git would commit."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from perseus_core import Call, Diagnostic, Tool, hookimpl
from perseus_plugin_memory.pointer import POINTER
from perseus_plugin_memory.profiles import IN_TRACKED_FILES

if TYPE_CHECKING:
    from perseus_core import Document, Engine, Record, Segment, Target

_SCOPES = ("workspace", "global", "all")


@hookimpl(tryfirst=True)
def perseus_fit(engine: Engine, document: Document, target: Target) -> Document | None:
    is_file = target.output and str(target.output) not in ("-", "/dev/stdout", os.devnull)
    if not is_file or target.reach != "all" or not any(map(_is_memory, document.segments)):
        return None
    from perseus_plugin_reach import Repository

    assert target.output is not None
    if engine.config[IN_TRACKED_FILES] or not Repository(engine).would_commit(target.output):
        return None
    segments: list[Segment] = []
    answers: dict[Record, str] = {}
    for segment in document.segments:
        record = segment.record
        if not _is_memory(segment) or (record and record.call.line and record.call["scope"] in _SCOPES):
            segments.append(segment)
        elif record and record.call.line and record not in answers:
            answers[record] = _for_workspace(engine, record.call)
            segments.append(segment._replace(text=answers[record]))
    fitted = document.with_segments(segments)
    fitted.records = [record for record in document.records if record.name != "memory" or record.call.line]
    for record, answer in answers.items():
        if answer != record.output:
            message = "@memory leaves out your global memories here, because git would commit this file"
            fitted.diagnostics.append(Diagnostic("note", message, "scope=global asks for them", target.output))
    return fitted


def _is_memory(segment: Segment) -> bool:
    """From `@memory`, or from the posture, whose additions have no line in the source."""
    record = segment.record
    return record.name == "memory" and not record.failed if record else not segment.authored and POINTER in segment.text


def _for_workspace(engine: Engine, written: Call) -> str:
    """Still a line of its source, since the hits of a search from elsewhere count as used each time."""
    call = Call(written.directive, written.arguments | {"scope": "workspace"}, written.text, written.file, written.line)
    return engine.invoke(Tool("memory", lambda _, ctx: call.directive.resolve(call, ctx))).output
