"""The SQLite file of one workspace: where it is, its tables, and taking turns at writing."""

import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from perseus_core import Engine
from perseus_plugin_code_index.term_table import TERM_TABLES, TermTable

FORMAT = 2
"""Part of the file's name. Everything in an index comes from git, so a new format starts afresh."""
_UNUSED_SECONDS = 30 * 86400

# Paths are bytes, as git gives them, because a name need not be UTF-8.
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value);
CREATE TABLE IF NOT EXISTS files (
    id INTEGER PRIMARY KEY, path BLOB UNIQUE, version BLOB, kind TEXT, topic TEXT, length INTEGER
);
CREATE INDEX IF NOT EXISTS files_by_topic ON files (topic);
CREATE TABLE IF NOT EXISTS commits (id INTEGER PRIMARY KEY, hash TEXT UNIQUE, files INTEGER, length INTEGER);
CREATE TABLE IF NOT EXISTS touches (path BLOB, commit_id INTEGER, PRIMARY KEY (path, commit_id)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS touches_by_commit ON touches (commit_id);
{TERM_TABLES.format("file")}
{TERM_TABLES.format("commit")}
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Database:
    """Many processes may use it at once. A write waits for its turn until `deadline`, a time.monotonic()."""

    def __init__(self, file: Path, deadline: float) -> None:
        self.deadline = deadline
        if not file.exists():
            file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            _remove_unused(file.parent)
        self.connection = sqlite3.connect(file, isolation_level=None, timeout=max(self.time_left(), 1))
        self.execute = self.connection.execute
        self.file_terms = TermTable(self.connection, "file")
        self.commit_terms = TermTable(self.connection, "commit")

    def prepare(self) -> None:
        self.execute("PRAGMA synchronous = NORMAL")
        while not self.execute("PRAGMA user_version").fetchone()[0]:
            try:
                self.connection.executescript(_SCHEMA)
            except sqlite3.OperationalError as error:
                # SQLite does not wait when two processes turn on WAL at the same moment.
                if not is_busy(error) or self.time_left() <= 0:
                    raise
                time.sleep(0.01)

    def close(self) -> None:
        self.connection.close()

    def time_left(self) -> float:
        return self.deadline - time.monotonic()

    @contextmanager
    def writing(self) -> Iterator[None]:
        self.execute(f"PRAGMA busy_timeout = {max(0, int(self.time_left() * 1000))}")
        self.execute("BEGIN IMMEDIATE")
        with self.connection:
            yield

    @contextmanager
    def uncounted(self) -> Iterator[None]:
        """For what every step must do first. If it counted, a step in a large project might do nothing else."""
        left = self.time_left()
        yield
        self.deadline = time.monotonic() + left

    def fact(self, name: str) -> bytes:
        row = self.execute("SELECT value FROM facts WHERE name = ?", (name,)).fetchone()
        return bytes(row[0]) if row else b""

    def set_fact(self, name: str, value: bytes) -> None:
        self.execute("REPLACE INTO facts VALUES (?, ?)", (name, value))

    def megabytes(self) -> float:
        used = "SELECT (page_count - freelist_count) * page_size"
        row = self.execute(f"{used} FROM pragma_page_count, pragma_freelist_count, pragma_page_size").fetchone()
        return float(row[0]) / 1e6


def index_file(engine: Engine) -> Path:
    """Named after the workspace, so that whoever tidies the folder can tell whose it is."""
    workspace = engine.workspace
    return engine.home / "index" / f"{workspace.name[:40]}-{zlib.crc32(bytes(workspace)):08x}-{FORMAT}.sqlite"


def is_busy(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def discard(file: Path) -> None:
    for suffix in ("-wal", "-shm", ""):
        Path(f"{file}{suffix}").unlink(missing_ok=True)


def _remove_unused(folder: Path) -> None:
    for file in folder.glob("*.sqlite"):
        with suppress(OSError):
            if time.time() - file.stat().st_mtime > _UNUSED_SECONDS:
                discard(file)
