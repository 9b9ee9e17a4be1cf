"""Keeping what was worked out from a project's files until one of them changes."""

import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from perseus_core import Context, Input, PerseusError, path_hash, stamp, write_atomic


def remembered(ctx: Context, name: str, work_out: Callable[[], Any]) -> Any:
    """A JSON value that depends on files alone. The call's record gets the same inputs either way."""
    if ctx.options.public_only or ctx.options.overlay or not (ctx.options.use_cache and ctx.options.redact):
        return work_out()
    file = ctx.engine.home / "cache" / "manifests" / f"{path_hash(Path(ctx.workspace, name))}.json"
    # The caller's module decides the value's shape, which may differ after an upgrade.
    installed = repr((ctx.engine.plugins.state, stamp(__file__), stamp(work_out.__code__.co_filename)))
    with suppress(OSError, ValueError, TypeError):
        made_by, inputs, value = json.loads(file.read_bytes())
        if made_by == installed and all(stamp(path) == seen for _, path, seen in inputs):
            ctx.record.inputs.extend(Input(*one) for one in inputs)
            return value
    before, said = len(ctx.record.inputs), len(ctx.record.diagnostics)
    text = json.dumps(work_out())
    inputs = list(dict.fromkeys(ctx.record.inputs[before:]))
    # A problem is reported each time, and a secret is not copied to disk.
    if len(ctx.record.diagnostics) == said and ctx.engine.redact(text) == text:
        with suppress(PerseusError):
            write_atomic(file, json.dumps([installed, inputs, json.loads(text)]), private=True, durable=False)
    return json.loads(text)
