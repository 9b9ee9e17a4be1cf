"""A document's two parts: what may be committed, and the rest."""

from __future__ import annotations

import re
from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING

from perseus_core import PerseusError, Segment
from perseus_plugin_reach.judging import Reach
from perseus_plugin_reach.lines import Line, bind, lines_of, select

if TYPE_CHECKING:
    from perseus_core import Document, Engine

# On a teammate's machine this may be a call of a plugin or a macro that is missing here.
_UNKNOWN_CALL = r"""@[a-z][\w-]*(?:[ \t]+[^\s="']+)?(?:[ \t]+(?:[\w-]+=)?(?:"[^"]*"|'[^']*'|(?<==)\S+))*\s*$"""
FILES_TITLE = r"# +(?:AGENTS|CLAUDE|GEMINI|QWEN)\.md\b"


def shared_part(engine: Engine, document: Document) -> Document:
    """The lines that are the same in every clone of the commit. For a file, `shared_render` is stricter."""
    return document.with_segments(select(judged_lines(engine, document), local=False))


def local_part(engine: Engine, document: Document) -> Document:
    """The lines that are true only of this machine, person or minute, under their headings."""
    lines = judged_lines(engine, document)
    if document.source and _has_own_words(engine):
        from perseus_plugin_reach.neutral import shared_render

        committed = set(shared_render(engine, document.source).text.splitlines())
        for line in lines:
            line.is_local |= not (line.is_blank or line.level) and line.text.rstrip("\n") not in committed
        bind(lines)
    for line in lines:
        if line.level and not line.is_local and re.match(FILES_TITLE, line.text):
            line.pieces = []  # it would pass the values off as that file's
    return document.with_segments(select(lines, local=True))


def unwritten_part(engine: Engine, document: Document) -> Document:
    """The local part where the project keeps the shared one in a file; otherwise the whole document."""
    with suppress(PerseusError):  # a broken pack is reported where it is used
        for target in engine.targets():
            if target.reach == "shared" and target.source == document.source and target.output:
                return local_part(engine, document) if target.output.is_file() else document
    return document


def without_calls(document: Document, names: Collection[str], texts: Collection[str]) -> Document:
    """Less the output of these directives and the lines with these texts, and headings that then head nothing."""
    lines = lines_of((one, bool(one.record and one.record.name in names)) for one in document.segments)
    for line in lines:
        line.is_local |= not (line.level or line.is_blank or line.fence) and line.text.strip() in texts
    return document.with_segments(select(lines, local=False))


def judged_lines(engine: Engine, document: Document) -> list[Line]:
    reach = Reach(engine, document)
    lines = lines_of((segment, bool(reach.of_segment(segment))) for segment in document.segments)
    for line in lines:
        if document.live and line.text.startswith("@") and not (line.fence or line.pieces[0].record):
            line.is_local |= bool(re.match(_UNKNOWN_CALL, line.text))
    bind(lines)
    return lines


def _has_own_words(engine: Engine) -> bool:
    """Whether macros or aliases that only this user has can have put text into the author's."""
    from perseus_plugin_reach.neutral import has_private_config, private_macros

    users, workspaces = (not {"macros", "directives"}.isdisjoint(layer.data) for layer in engine.config.layers)
    return users or (workspaces and has_private_config(engine)) or bool(private_macros(engine))


def new_part(text: str, known: str) -> str:
    """What `text` says that `known` does not, under its headings. With nothing in common that is all of it."""
    said = {line.strip() for line in known.split("\n")}
    lines = lines_of([(Segment(f"{text}\n", authored=True), False)])
    worded = [line for line in lines if not line.level and any(map(str.isalnum, line.text))]
    for line in worded:
        line.is_local = line.text.strip() not in said
    bind(lines)
    if all(line.is_local for line in worded) and (worded or text not in known):
        return text
    return "".join(segment.text for segment in select(lines, local=True)).removesuffix("\n")
