"""Bringing the index's commits up to date. A commit's id is its place in history, so ids also tell age."""

import os
import re

from perseus_core import Context, git_root
from perseus_plugin_code_index.database import Database
from perseus_plugin_code_index.kinds import file_kind, topic_of
from perseus_plugin_code_index.settings import MAX_COMMITS
from perseus_plugin_code_index.terms import IDENTIFIER, count_terms
from perseus_plugin_code_index.worktree import ask_git

_BATCH = 200
_SWEEPING = 40  # a commit of more files says little about any of them
_LAYOUT = "--format=%x00%x00%x00%H%x00%s%x00%b"
_ENTRY = rb"(?s)\0\0\0(\w+)\0([^\0]*)\0([^\0]*)(.*?)(?=\0{3}\w{40}|\Z)"
_BODY_LENGTH = 600
_TRAILER_OR_LINK = r"(?m)^[A-Z]\w+(?:-\w+)+: .*|https?://\S+"


def list_commits(ctx: Context, database: Database, head: str) -> None:
    """Make the listed commits those of `head`: after a rebase or a checkout, the others are forgotten."""
    before, most = database.fact("head").decode(), ctx.config[MAX_COMMITS]
    if before == head:
        return
    difference = _difference(ctx, before, head) if before and head else None
    if difference:
        left, added = difference
    else:
        left = [row[0] for row in database.execute("SELECT hash FROM commits")]
        added = (
            ask_git(ctx, "rev-list", "--no-merges", f"-n{most}", head, *_within(ctx)).decode().split() if head else []
        )
    with database.writing():
        if database.fact("head").decode() != before:
            return  # another process got here first
        for commit in left:
            _forget(database, "hash = ?", commit)
        database.connection.executemany("INSERT OR IGNORE INTO commits (hash) VALUES (?)", zip(reversed(added)))
        _forget(database, "id <= (SELECT max(id) FROM commits) - ?", most)
        database.set_fact("head", head.encode())
        database.set_fact("state", b"")


def read_commits(ctx: Context, database: Database) -> int:
    """Read the listed commits, oldest first, until the database's deadline. Gives the number left to do."""
    while unread := [row[0] for row in database.execute("SELECT hash FROM commits WHERE files IS NULL ORDER BY id")]:
        if database.time_left() <= 0:
            break
        batch = unread[:_BATCH]
        options = ("--no-walk=unsorted", "--name-status", "--no-renames", "--relative", "--encoding=UTF-8", "-z")
        log = ctx.git("log", *options, "--no-notes", _LAYOUT, *batch, "--", timeout=60, max_bytes=64 * 2**20)
        if log.timed_out:
            break
        with database.writing():
            for commit, subject, body, changes in re.findall(_ENTRY, log.raw):
                _store(ctx, database, commit.decode(), (subject, body), re.findall(rb"([A-Z])\0([^\0]+)", changes))
            # One that git could not give, as in a clone without trees, must not be asked for again and again.
            database.connection.executemany("UPDATE commits SET files = 0 WHERE files IS NULL AND hash = ?", zip(batch))
    return len(unread)


def _difference(ctx: Context, before: str, head: str) -> tuple[list[str], list[str]] | None:
    """The commits that have left, and those that are new. None if listing all afresh is better."""
    result = ctx.git("rev-list", "--no-merges", "--left-right", f"-n{_BATCH}", f"{before}...{head}", *_within(ctx))
    lines = result.stdout.split()
    if not result.ok or len(lines) == _BATCH:
        return None
    return [line[1:] for line in lines if line[0] == "<"], [line[1:] for line in lines if line[0] == ">"]


def _within(ctx: Context) -> tuple[str, ...]:
    """Naming a folder makes git compare trees, so it is done only where it leaves commits out."""
    return ("--",) if git_root(ctx.workspace) == ctx.workspace else ("--", ".")


def _store(
    ctx: Context, database: Database, commit: str, message: tuple[bytes, bytes], changes: list[tuple[bytes, bytes]]
) -> None:
    found = database.execute("SELECT id FROM commits WHERE hash = ? AND files IS NULL", (commit,)).fetchone()
    if not found:
        return
    _follow_moves(database, changes)
    if len(changes) > _SWEEPING:
        return
    kinds = {path: file_kind(os.fsdecode(path)) for status, path in changes if status != b"D"}
    paths = [path for path in kinds if kinds[path]]
    if not paths:
        return
    subject, body = (ctx.engine.redact(part.decode("utf-8", "replace")) for part in message)
    words = IDENTIFIER.findall(subject[:_BODY_LENGTH])
    body_words = IDENTIFIER.findall(re.sub(_TRAILER_OR_LINK, "", body[:_BODY_LENGTH]))
    database.commit_terms.add(found[0], {"s": count_terms(words), "b": count_terms(body_words)})
    database.connection.executemany("INSERT OR IGNORE INTO touches VALUES (?, ?)", [(path, *found) for path in paths])
    database.execute("UPDATE commits SET files = ?, length = ? WHERE id = ?", (len(paths), len(words), *found))


def _follow_moves(database: Database, changes: list[tuple[bytes, bytes]]) -> None:
    """A file that appears as one of the same name goes takes over its history. Git would need both contents."""
    deleted: dict[tuple[str, str], list[bytes]] = {}
    for status, path in changes:
        if status == b"D":
            deleted.setdefault(_likeness(path), []).append(path)
    for status, path in changes if deleted else ():
        if status == b"A" and file_kind(os.fsdecode(path)) and len(old := deleted.get(_likeness(path), [])) == 1:
            database.execute(
                "INSERT OR IGNORE INTO touches SELECT ?, commit_id FROM touches WHERE path = ?", (path, *old)
            )


def _likeness(path: bytes) -> tuple[str, str]:
    return topic_of(os.fsdecode(path)), file_kind(os.fsdecode(path))


def _forget(database: Database, condition: str, value: str | int) -> None:
    for found in database.execute(f"SELECT id FROM commits WHERE {condition}", (value,)).fetchall():
        database.commit_terms.remove(found[0])
        database.execute("DELETE FROM touches WHERE commit_id = ?", found)
        database.execute("DELETE FROM commits WHERE id = ?", found)
