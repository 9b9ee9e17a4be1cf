"""A plan's changes, in words."""

from __future__ import annotations

import difflib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from perseus_core import Engine, visible

if TYPE_CHECKING:
    from perseus_plugin_install.plan import Change

PROVIDER_FILE = "memory provider's files"
_DONE = {"create": "created", "update": "updated", "delete": "deleted", "keep": "unchanged"}


def described(engine: Engine, changes: list[Change], dry_run: bool) -> Iterator[str]:
    configs = [change for change in changes if change.parts != [PROVIDER_FILE]]
    if touched := [one for one in changes if one not in configs and one.action != "keep"]:
        yield _headline(engine, touched[0]._replace(path=touched[0].path.parent), dry_run)
    for change in configs:
        yield _headline(engine, change, dry_run)
        yield from (f"  {visible(line.expandtabs(4))}" for line in (_changed_lines(engine, change) if dry_run else ()))


def _headline(engine: Engine, change: Change, dry_run: bool) -> str:
    verb = f"would {change.action}" if dry_run else _DONE[change.action]
    name = change.path.as_posix().removeprefix(f"{engine.workspace.as_posix()}/")
    return visible(f"{verb} {name} ({', '.join(change.parts)})")


def _changed_lines(engine: Engine, change: Change) -> list[str]:
    old, new = (engine.redact((one or b"").decode(errors="replace")).splitlines() for one in (change.old, change.new))
    return [line for line in list(difflib.unified_diff(old, new, n=0))[2:] if not line.startswith("@@")]
