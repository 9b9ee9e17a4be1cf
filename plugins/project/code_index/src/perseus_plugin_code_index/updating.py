"""Opening the index, as up to date as the time allows. Each step is kept, so the next caller goes on from there."""

import os
import sqlite3
import time
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

from perseus_core import Context, DirectiveError
from perseus_plugin_code_index.database import Database, discard, index_file, is_busy
from perseus_plugin_code_index.index import Index
from perseus_plugin_code_index.settings import MAX_FILES, MAX_MEGABYTES
from perseus_plugin_code_index.worktree import Worktree, branch_changes, file_versions, read_worktree

Answer = TypeVar("Answer")


def with_index(ctx: Context, seconds: float, use: Callable[[Index], Answer]) -> Answer:
    """Ask git what has changed, spend at most about `seconds` on reading that, then `use` the index."""
    worktree = read_worktree(ctx)
    deadline = time.monotonic() + seconds
    file = index_file(ctx.engine)
    try:
        try:
            return _attempt(ctx, file, deadline, worktree, use)
        except (sqlite3.DatabaseError, zlib.error) as error:
            if isinstance(error, sqlite3.OperationalError) and is_busy(error):
                raise
            discard(file)  # damaged, or deleted under us
            return _attempt(ctx, file, deadline, worktree, use)
    except (sqlite3.Error, OSError) as error:
        hint = "check that its folder is writable and has room; it is safe to delete"
        raise DirectiveError(f"the code index {file} cannot be used: {error}", hint) from None


def with_last_index(ctx: Context, use: Callable[[Index], Answer]) -> Answer | None:
    """Like `with_index`, but git is not asked and nothing is read anew. None if no index has been completed."""
    file = index_file(ctx.engine)
    if file.is_file():
        with suppress(sqlite3.Error, zlib.error, OSError), closing(Database(file, time.monotonic())) as database:
            return use(_view(database, is_current=True)) if database.fact("state") else None
    return None


def was_complete(ctx: Context) -> bool:
    """Whether the index has ever caught up with the project. Git is not asked."""
    return bool(with_last_index(ctx, lambda index: True))


def _attempt(ctx: Context, file: Path, deadline: float, worktree: Worktree, use: Callable[[Index], Answer]) -> Answer:
    with closing(Database(file, deadline)) as database:
        database.prepare()
        state = repr((worktree, ctx.config[MAX_FILES], ctx.config[MAX_MEGABYTES])).encode()
        state = b"%x %x" % (zlib.crc32(state), zlib.adler32(state))
        is_current = database.fact("state") == state or _update(ctx, database, worktree, state)
        return use(_view(database, is_current))


def _view(database: Database, is_current: bool) -> Index:
    database.execute("BEGIN")  # one view for all of a question, whatever others write meanwhile
    changed = database.fact("changed").split(b"\0")[:-1]
    return Index(database, is_current, tuple(map(os.fsdecode, dict.fromkeys(changed))))


def _update(ctx: Context, database: Database, worktree: Worktree, state: bytes) -> bool:
    from perseus_plugin_code_index.contents import update_files
    from perseus_plugin_code_index.history import list_commits, read_commits

    try:
        with database.uncounted():
            list_commits(ctx, database, worktree.head)
            versions = file_versions(ctx, worktree)
        if update_files(ctx, database, versions):
            return False
        if read_commits(ctx, database):
            return False
        changed = b"".join(path + b"\0" for path in worktree.uncommitted) + branch_changes(ctx)
        with database.writing():
            database.set_fact("changed", changed)
            if database.fact("head").decode() == worktree.head:
                database.set_fact("state", state)
    except sqlite3.OperationalError as error:
        if not is_busy(error):
            raise
        return False  # another process is doing the same work
    return True
