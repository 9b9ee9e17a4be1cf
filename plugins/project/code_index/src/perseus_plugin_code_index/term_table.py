"""How often each file or commit has each term, kept in FTS5."""

import sqlite3
import zlib
from collections.abc import Mapping

_HIGHEST_COUNT = 40

# A token is TERM_ followed by a letter for its field and by its count. One range of the vocabulary then gives
# all that ranking needs of a term, and FTS5 keeps neither the text nor the order of its words.
TERM_TABLES = """
CREATE VIRTUAL TABLE IF NOT EXISTS {0}_search USING fts5(
    tokens, content='', detail=none, columnsize=0, tokenize="ascii tokenchars '_'"
);
CREATE VIRTUAL TABLE IF NOT EXISTS {0}_vocabulary USING fts5vocab({0}_search, instance);
CREATE TABLE IF NOT EXISTS {0}_tokens (id INTEGER PRIMARY KEY, packed BLOB);
"""


class TermTable:
    def __init__(self, connection: sqlite3.Connection, name: str) -> None:
        self._execute = connection.execute
        self.name = name

    def add(self, row: int, counts_by_field: Mapping[str, Mapping[str, int]]) -> None:
        tokens = " ".join(
            [
                f"{term}_{field}{count if count < _HIGHEST_COUNT else _HIGHEST_COUNT}"
                for field, counts in counts_by_field.items()
                for term, count in counts.items()
            ]
        )
        self._execute(f"INSERT INTO {self.name}_search (rowid, tokens) VALUES (?, ?)", (row, tokens))
        # FTS5 can only forget a row whose tokens it is told again.
        self._execute(f"INSERT INTO {self.name}_tokens VALUES (?, ?)", (row, zlib.compress(tokens.encode(), 1)))

    def remove(self, row: int) -> None:
        if found := self._execute(f"SELECT packed FROM {self.name}_tokens WHERE id = ?", (row,)).fetchone():
            forget = f"INSERT INTO {self.name}_search ({self.name}_search, rowid, tokens) VALUES ('delete', ?, ?)"
            self._execute(forget, (row, zlib.decompress(found[0]).decode()))
            self._execute(f"DELETE FROM {self.name}_tokens WHERE id = ?", (row,))

    def postings(self, term: str) -> dict[str, dict[int, int]]:
        """For each field, how often each row has the term."""
        found: dict[str, dict[int, int]] = {}
        query = f"SELECT term, group_concat(doc) FROM {self.name}_vocabulary WHERE term BETWEEN ? AND ? GROUP BY term"
        for token, rows in self._execute(query, (f"{term}_", f"{term}_~")):
            field, count = token[len(term) + 1], int(token[len(term) + 2 :])
            found.setdefault(field, {}).update(dict.fromkeys(map(int, rows.split(",")), count))
        return found
