"""Bringing the index's files up to date, a batch at a time."""

import os
import stat
import time
from collections import Counter
from itertools import islice
from pathlib import Path

from perseus_core import Context, DirectiveError, read_text_file
from perseus_plugin_code_index.database import Database
from perseus_plugin_code_index.definitions import likely_definitions
from perseus_plugin_code_index.kinds import Kind, file_kind, is_machine_written, language_of, topic_of
from perseus_plugin_code_index.settings import MAX_FILES, MAX_MEGABYTES
from perseus_plugin_code_index.terms import IDENTIFIER, count_terms, spelling_term

_BATCH_SECONDS = 0.5
_MOST_BYTES = {"source": 4_000_000, "test": 1_000_000, "doc": 300_000, "config": 200_000}
"""In the order in which files enter the index, so that a full one has the source files."""
_MOST_TERMS = 30_000


def update_files(ctx: Context, database: Database, wanted: dict[bytes, bytes]) -> int:
    """Store the `wanted` version of each file, until the database's deadline. Gives the number left to do."""
    stored = dict(database.execute("SELECT path, version FROM files"))
    if gone := stored.keys() - wanted.keys():
        with database.writing():
            database.set_fact("state", b"")
            for path in gone:
                _remove(database, path)
    kinds = {path: file_kind(os.fsdecode(path)) for path, version in wanted.items() if stored.get(path) != version}
    new = [path for kind in _MOST_BYTES for path in kinds if kinds[path] == kind and path not in stored]
    room = max(0, ctx.config[MAX_FILES] - len(stored) + len(gone))
    queue = [*(path for path in kinds if path in stored), *new[:room]][::-1]
    while queue and database.time_left() > 0:
        with database.writing():
            database.set_fact("state", b"")
            is_full = database.megabytes() >= ctx.config[MAX_MEGABYTES]
            batch_ends = min(database.deadline, time.monotonic() + _BATCH_SECONDS)
            while queue:
                path = queue.pop()
                if path in stored or not is_full:
                    _store(ctx, database, path, wanted[path], kinds[path])
                if time.monotonic() > batch_ends:
                    break
    return len(queue)


def _store(ctx: Context, database: Database, path: bytes, version: bytes, kind: Kind) -> None:
    if database.execute("SELECT 1 FROM files WHERE path = ? AND version = ?", (path, version)).fetchone():
        return  # another process got here first
    _remove(database, path)
    name = os.fsdecode(path)
    text = _indexable_text(ctx, name, kind)
    if text is None:  # remembered without a kind, so that it is not read again
        database.execute("INSERT INTO files VALUES (NULL, ?, ?, '', '', 0)", (path, version))
        return
    identifiers = IDENTIFIER.findall(text)
    defined = [definition.name for definition in likely_definitions(name, text)]
    folder, _, file_name = name.rpartition("/")
    topic = topic_of(name)
    row = database.execute(
        "INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?)", (path, version, kind, topic, len(identifiers))
    ).lastrowid
    fields = {
        "w": dict(islice(count_terms(identifiers).items(), _MOST_TERMS)),
        "d": count_terms(defined[:_MOST_TERMS]),
        "e": Counter(map(spelling_term, defined[:_MOST_TERMS])),
        "n": count_terms([*IDENTIFIER.findall(file_name.rpartition(".")[0] or file_name), topic]),
        "f": count_terms(IDENTIFIER.findall(folder)),
    }
    database.file_terms.add(row or 0, fields)


def _indexable_text(ctx: Context, name: str, kind: Kind) -> str | None:
    file = os.path.join(ctx.workspace, name)
    try:
        # Any link on the way could lead out of the workspace, or to a secret file inside it.
        if not stat.S_ISREG(os.lstat(file).st_mode) or os.path.realpath(file) != os.path.normpath(file):
            return None
        text = read_text_file(Path(file), _MOST_BYTES[kind])
    except (OSError, DirectiveError):
        return None
    if is_machine_written(text) or (kind == "config" and "PRIVATE KEY-----" in text):
        return None
    return ctx.engine.redact(text) if kind != "source" or language_of(name, text) else None


def _remove(database: Database, path: bytes) -> None:
    if found := database.execute("SELECT id FROM files WHERE path = ?", (path,)).fetchone():
        database.file_terms.remove(found[0])
        database.execute("DELETE FROM files WHERE id = ?", found)
