"""The definitions of each source file at a path."""

import os
from pathlib import Path

from perseus_core import Context, DirectiveError, visible
from perseus_plugin_code_index import Definition, file_kind, is_machine_written, language_of, likely_definitions

Outlines = dict[str, list[Definition]]
"""By path from the workspace's root."""


def outlines(ctx: Context, name: str, max_bytes: int) -> tuple[Outlines, int]:
    """Also gives the number of files that were not read, because not even their names would fit."""
    top = ctx.path(name)
    if not os.path.isdir(top):
        return {_shown(ctx, top): _definitions(ctx, top, ctx.read_text(name))}, 0
    entries = (Path(entry.path) for entry in ctx.walk(name) if not entry.is_folder)
    kinds = {path: file_kind(path.relative_to(top).as_posix()) for path in entries}
    paths = [path for kind in ("source", "test") for path in sorted(kinds, key=_depth) if kinds[path] == kind]
    found: Outlines = {}
    for done, path in enumerate(paths):
        if max_bytes <= 0:
            return found, len(paths) - done
        try:
            text = "" if path.is_symlink() else ctx.read_text(path)
        except DirectiveError:
            continue  # binary or too large; asking for the file itself names the cause
        if text.strip() and language_of(path.name, text) and not is_machine_written(text):
            found[_shown(ctx, path)] = _definitions(ctx, path, text)
            max_bytes -= len(_shown(ctx, path))
    return found, 0


def _definitions(ctx: Context, path: Path, text: str) -> list[Definition]:
    parsed = ctx.engine.plugins.first("perseus_definitions", "perseus.definitions", path=path.name, text=text)
    found: list[Definition] = likely_definitions(path.name, text) if parsed is None else parsed
    # Masked before a signature is cut, or half a secret would pass for none.
    signatures = ctx.mask_lines("\n".join(definition.signature for definition in found))
    return [one._replace(signature=visible(signature)) for one, signature in zip(found, signatures, strict=False)]


def _depth(path: Path) -> int:
    return len(path.parts)


def _shown(ctx: Context, path: Path) -> str:
    return visible((path.relative_to(ctx.workspace) if path.is_relative_to(ctx.workspace) else path).as_posix())
