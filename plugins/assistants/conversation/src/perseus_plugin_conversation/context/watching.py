"""Whether a render can have changed, found out without rendering.

A watch holds the inputs of one call that is cheap to repeat, or those of all the rest of the source.
Its `signs` are the inputs that have to be asked again: git's list of changed files, and ports.
"""

from __future__ import annotations

import json
import os
import re
import time
import zlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from perseus_core import stamp

if TYPE_CHECKING:
    from perseus_core import Document, Engine, Input, Record

Watch = dict[str, Any]
WHOLE = ""
"""The key of the watch whose change only a render can judge."""
_LONGEST_TRUST_S = 300
_SLOW_COMMAND_MS = 2000
_PASSING_TIME = (
    r"just now|\d+ ?(?:[smhd]|(?:second|minute|hour|day|week|month|year)s?) (?:ago|old)\b"
    r"|\d+(?:\.\d+)? ?ms\b|\d\d?:\d\d(?::\d\d)?"
)
# A checkpoint's count of commits and files grows with all work, the model's own too, and repeats what git says.
_DISTANCE_TO_CHECKPOINT = r"\n\*\*Since then:\*\* .*"


def watches_of(engine: Engine, document: Document) -> dict[str, Watch]:
    keys = {record: call_of(engine, record) for record in document.records if not is_clock(record)}
    rest = [record for record, key in keys.items() if key == WHOLE]
    watches = {key: watch_of(engine, record) for record, key in keys.items() if key != WHOLE}
    is_slow = any(_runs_commands(record) and record.duration_ms > _SLOW_COMMAND_MS for record in rest)
    # A slow command at every prompt would cost more than news that comes late.
    is_opaque = not is_slow and any(_is_opaque(record, engine) for record in rest)
    return watches | {WHOLE: _watch(rest, document.own_inputs, is_opaque=is_opaque)}


def call_of(engine: Engine, record: Record) -> str:
    """Its name and arguments as JSON, if `engine.invoke` can repeat it at no risk. Else `WHOLE`."""
    call = record.call
    needs_its_source = record.inline or record.depth or record.cacheable or call.body or call.holds_directives
    has_effects = "write" in call.directive.effects or _runs_commands(record)
    if needs_its_source or has_effects or not engine.directives.origin(call.directive).is_builtin:
        return WHOLE
    given = {one.name: call[one.name] for one in call.directive.params if call[one.name] != one.default}
    key = json.dumps([record.name, given], default=str)
    return key if record.args == call.text else WHOLE  # not a pipe, and nothing in it is secret


def watch_of(engine: Engine, record: Record) -> Watch:
    text = timeless(record.output) if record.volatile else record.output
    signs = {seen.name: seen.stamp for seen in _unseen_inputs(record, engine)}
    watch = _watch([record], is_opaque=not all(signs.values()))
    return watch | {"signs": signs, "output": zlib.crc32(text.encode(errors="replace"))}


def is_due(watch: Watch) -> bool:
    variables, digest = watch["variables"]
    return (
        (watch["trusted_until"] is not None and time.time() > watch["trusted_until"])
        or _digest(variables) != digest
        or any(stamp(file) != seen for file, seen in watch["files"].items())
    )


def is_clock(record: Record) -> bool:
    """A value of the clock alone."""
    return record.volatile and bool(record.call.directive.bare) and not record.inputs


def timeless(text: str) -> str:
    return re.sub(f"{_DISTANCE_TO_CHECKPOINT}|{_PASSING_TIME}", "", text)


def place_of(record: Record, engine: Engine) -> str:
    """`workspace` or `stores`, if a value follows only from what an assistant can change there; else nothing."""
    commands = [seen.name for seen in record.inputs if seen.kind == "command"]
    if "write" in record.call.directive.effects:
        return ""
    if any(seen.kind == "url" for seen in record.inputs) or not all(one.startswith("git ") for one in commands):
        return ""
    files = [os.path.join(seen.name, "") for seen in record.inputs if seen.kind in ("file", "folder", "tracked")]
    if any(file.startswith((os.path.join(engine.home, ""), os.path.join(engine.data_folder, ""))) for file in files):
        # A message is never of the assistant's own making.
        return "" if record.name == "inbox" else "stores"
    return "workspace" if commands or any(file.startswith(engine.workspace_prefix) for file in files) else ""


def _watch(records: Sequence[Record], own_inputs: Iterable[Input] = (), *, is_opaque: bool) -> Watch:
    inputs = [*own_inputs, *(seen for record in records for seen in record.inputs)]
    variables = sorted({seen.name for seen in inputs if seen.kind == "variable"})
    is_live = any(record.volatile or record.failed for record in records)
    return {
        "files": {seen.name: seen.stamp for seen in inputs if seen.kind in ("file", "folder", "tracked")},
        "variables": [variables, _digest(variables)],
        "trusted_until": 0 if is_opaque else time.time() + _LONGEST_TRUST_S if is_live else None,
    }


def _is_opaque(record: Record, engine: Engine) -> bool:
    is_foreign = not engine.directives.origin(record.call.directive).is_builtin
    return is_foreign or _runs_commands(record) or bool(_unseen_inputs(record, engine))


def _unseen_inputs(record: Record, engine: Engine) -> list[Input]:
    """Those that can change while all files stay the same. Git's history has files that show a change."""
    is_about_workspace = place_of(record, engine) == "workspace"
    return [seen for seen in record.inputs if seen.kind == "url" or (is_about_workspace and _lists_changes(seen))]


def _lists_changes(seen: Input) -> bool:
    words = seen.name.split()
    return seen.kind == "command" and words[:2] == ["git", "status"] and "--untracked-files=no" not in words


def _runs_commands(record: Record) -> bool:
    """Those that the source chose."""
    return "shell" in record.call.directive.effects and any(seen.kind == "command" for seen in record.inputs)


def _digest(variables: Iterable[str]) -> int:
    """Too short to guess a secret from."""
    return zlib.crc32(os.fsencode("\0".join(os.environ.get(name, "") for name in variables))) & 0xFFFF
