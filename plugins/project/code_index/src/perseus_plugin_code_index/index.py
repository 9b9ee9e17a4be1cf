"""What the index can be asked. Files and commits are known by number; a later commit has a higher one."""

import json
import os
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple

from perseus_plugin_code_index.database import Database
from perseus_plugin_code_index.kinds import Kind
from perseus_plugin_code_index.terms import spelling_term

_AMONG = "IN (SELECT value FROM json_each(?))"


class IndexedFile(NamedTuple):
    id: int
    path: str
    kind: Kind
    topic: str
    length: int
    """In identifiers."""


class Postings(NamedTuple):
    """Where one term occurs, and how often: the first four by file, the last two by commit."""

    words: dict[int, int]
    definitions: dict[int, int]
    names: dict[int, int]
    folders: dict[int, int]
    subjects: dict[int, int]
    bodies: dict[int, int]


class Index:
    def __init__(self, database: Database, is_current: bool, changed: tuple[str, ...]) -> None:
        self._database = database
        self._postings: dict[str, Postings] = {}
        self.is_current = is_current
        """False if the time ran out before every file and commit was read."""
        self.changed = changed
        """The paths that are uncommitted, or changed on this branch."""

    @cached_property
    def lengths(self) -> dict[int, int]:
        """Of every file."""
        return dict(self._database.execute("SELECT id, length FROM files WHERE kind != ''"))

    @cached_property
    def total_length(self) -> int:
        return sum(self.lengths.values())

    @cached_property
    def commits(self) -> range:
        # Asked for both at once, SQLite would read the whole table.
        first, last = (self._database.execute(f"SELECT {end}(id) FROM commits").fetchone()[0] for end in ("min", "max"))
        return range(first or 0, (last or -1) + 1)

    def postings(self, term: str) -> Postings:
        if term not in self._postings:
            found = self._database.file_terms.postings(term) | self._database.commit_terms.postings(term)
            self._postings[term] = Postings(*(found.get(field, {}) for field in "wdnfsb"))
        return self._postings[term]

    def defining(self, identifier: str) -> list[int]:
        """The files that define just this name."""
        return list(self._database.file_terms.postings(spelling_term(identifier)).get("e", ()))

    def files(self, ids: Iterable[int]) -> list[IndexedFile]:
        return self._files(f"id {_AMONG}", json.dumps(list(ids)))

    def files_about(self, topics: Iterable[str]) -> list[IndexedFile]:
        """The files for which `topic_of` gives one of these."""
        return self._files(f"topic {_AMONG}", json.dumps(list(topics)))

    def files_at(self, paths: Iterable[str]) -> list[IndexedFile]:
        return [file for path in paths for file in self._files("path = ?", os.fsencode(path))]

    def touched_by(self, commits: Iterable[int]) -> dict[int, list[int]]:
        """The files of each commit, among those that still exist."""
        query = f"SELECT commit_id, group_concat(id) FROM touches JOIN files USING (path) WHERE commit_id {_AMONG}"
        return self._grouped(f"{query} AND kind != '' GROUP BY commit_id", commits)

    def commits_of(self, files: Iterable[int]) -> dict[int, list[int]]:
        query = f"SELECT id, group_concat(commit_id) FROM files JOIN touches USING (path) WHERE id {_AMONG}"
        return self._grouped(f"{query} GROUP BY id", files)

    def subject_lengths(self, commits: Iterable[int]) -> dict[int, int]:
        return dict(self._among(f"SELECT id, length FROM commits WHERE id {_AMONG}", commits))

    def hash_of(self, commit: int) -> str:
        return str(self._database.execute("SELECT hash FROM commits WHERE id = ?", (commit,)).fetchone()[0])

    def _files(self, condition: str, value: str | bytes) -> list[IndexedFile]:
        query = f"SELECT id, path, kind, topic, length FROM files WHERE kind != '' AND {condition}"
        rows = self._database.execute(query, (value,))
        return [IndexedFile(number, os.fsdecode(path), *rest) for number, path, *rest in rows]

    def _grouped(self, query: str, ids: Iterable[int]) -> dict[int, list[int]]:
        return {key: list(map(int, values.split(","))) for key, values in self._among(query, ids)}

    def _among(self, query: str, ids: Iterable[int]) -> Iterable[Any]:
        return self._database.execute(query, (json.dumps(list(ids)),))
