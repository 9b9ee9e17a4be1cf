"""The files and the commit that a memory rests on, and what has become of those files since."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from perseus_core import PerseusError, git_root
from perseus_plugin_vault.body import GROUND

if TYPE_CHECKING:
    from perseus_core import Context
    from perseus_vault_client import Memory

_PATH = re.compile(r"(?<![\w./:@~\\-])(?:\./)?(\.?[\w@+-]+(?:[./\\][\w.@+-]*)+|Makefile|Dockerfile)")
_SPACED_PATH = re.compile(r"""[`"](?:\./)?([\w./\\-]+(?: [\w./\\-]+){1,5}\.\w+)[`"]""")
_MOST_FILES = 12
_MOST_COMMITS = 3000
_GIT_SECONDS = 2
_CHANGES = ("--name-status", "--find-renames", "--diff-filter=DR", "--no-relative", "-z")

Move = tuple[str, str]
"""A file's name and its next one, which is empty after a deletion."""


class Ground:
    """One look at the workspace. Names are from the repository's root, or the workspace's outside one."""

    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._repository = git_root(ctx.workspace)
        self._root = self._repository or ctx.workspace
        self._git = cache(self._ask_git)

    def of(self, text: str) -> dict[str, Any]:
        """What to store with a text. Nothing if it names no file."""
        files = list(dict.fromkeys(filter(None, map(self._resolved, _paths_in(text)))))[:_MOST_FILES]
        commit = self._git("rev-parse", "HEAD") if files else None
        return {GROUND: {"files": files, "commit": (commit or "").strip()}} if files else {}

    def changes(self, memory: Memory) -> list[Move]:
        """The files that it names and that are gone. Without a stored ground, only those that git saw go since."""
        stored = memory.fields.get(GROUND)
        stored = stored if isinstance(stored, dict) and isinstance(stored.get("files"), list) else {}
        named = list(map(str, stored["files"])) if stored else _paths_in(memory.text)
        if not (missing := [name for name in named[:_MOST_FILES] if not self._exists(name)]):
            return []
        moves = self._moves_since(str(stored.get("commit") or ""), memory.written_ms or 0)
        changes = []
        for name in missing:
            formers = [name] if stored else self._formers(name, moves)
            if len(formers) == 1:
                now = _followed(formers[0], moves)
                changes.append((name, now if now and self._exists(now) else ""))
        # A lone name still fits a file that has only moved.
        return [(old, new) for old, new in changes if not (new and _still_fits(memory.text, old, new))]

    def _resolved(self, name: str) -> str:
        from_workspace = os.path.relpath(self._ctx.workspace / name, self._root).replace(os.sep, "/")
        if exact := next(filter(self._exists, (from_workspace, name)), ""):
            return exact
        endings = self._tracked_as(name)
        return endings[0] if len(endings) == 1 else ""

    def _formers(self, name: str, moves: Sequence[Move]) -> list[str]:
        if any(f"{old}/".startswith(f"{name}/") for old, _ in moves):
            return [name]
        formers = list({old for old, _ in moves if old.endswith(f"/{name}")})
        return [] if formers and self._tracked_as(name) else formers

    def _tracked_as(self, ending: str) -> list[str]:
        tracked = (self._git("ls-files", "-z", "--full-name", ":/") or "").split("\0")
        return [name for name in tracked if name.endswith(f"/{ending}") and self._exists(name)]

    def _moves_since(self, commit: str, written_ms: int) -> list[Move]:
        """Oldest first. A commit may have been rebased away, or be a teammate's that is not here yet."""
        log = ("log", "--reverse", "--format=", f"--max-count={_MOST_COMMITS}", *_CHANGES)
        printed = self._git(*log, f"{commit}..HEAD") if re.fullmatch(r"[0-9a-f]{40,64}", commit) else None
        if printed is None:
            printed = self._git(*log, f"--since=@{written_ms // 1000} +0000", "HEAD") or ""
        fields = iter((printed + (self._git("diff", "HEAD", *_CHANGES) or "")).split("\0"))
        statuses = (field.strip() for field in fields)
        return [(next(fields, ""), next(fields, "") if one[0] == "R" else "") for one in statuses if one]

    def _exists(self, name: str) -> bool:
        return ".." not in name.split("/") and not os.path.isabs(name) and os.path.lexists(self._root / name)

    def _ask_git(self, *arguments: str) -> str | None:
        with suppress(PerseusError):
            if self._repository and (result := self._ctx.git(*arguments, timeout=_GIT_SECONDS, max_bytes=2**26)).ok:
                return result.stdout
        return None


def _paths_in(text: str) -> list[str]:
    written = (name for pattern in (_PATH, _SPACED_PATH) for name in pattern.findall(text[:20_000]))
    names = (name.rstrip(".").replace("\\", "/") for name in written)
    likely = (name for name in names if "/" in name or re.search(r"\w\w\.[A-Za-z]\w{0,9}$|^\.|^[A-Z]\w+file$", name))
    return list(dict.fromkeys(name.rstrip("/") for name in likely))


def _followed(name: str, moves: Sequence[Move]) -> str:
    """Where a file went, or where most of a folder's files did."""
    places = {old: old for old, _ in moves if f"{old}/".startswith(f"{name}/")}
    for old, new in moves:
        places = {first: new if now == old else now for first, now in places.items()}
    rests = ((first.removeprefix(name), now) for first, now in places.items())
    went = Counter(now.removesuffix(rest) if now.endswith(rest) else "" for rest, now in rests)
    return went.most_common(1)[0][0] if went else ""


def _still_fits(text: str, old: str, new: str) -> bool:
    written = [name for name in _paths_in(text) if f"/{old}".endswith(f"/{name}")]
    return bool(written) and all("/" not in name and new.endswith(f"/{name}") for name in written)
