"""How often the Vault recalls the right short technical note, against plain FTS5.

    python -m tests.benchmarks.fixes REPOSITORY [--code src/] [--fragments changelog/] [--model FOLDER]
        [--reranker FOLDER] [--every N]

A note is the message of a commit that changes the code and adds one changelog fragment, with up to three of its paths.
Its question is the start of that fragment. The commits before those give questions that no note answers.
"""

import argparse
import json
import re
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from perseus_plugin_vault.sqlite.store import SqliteStore
from perseus_plugin_vault.tools import find_tool
from perseus_plugin_vault.vault import Vault
from tests.benchmarks.harness import print_table

NOTES = 500
UNANSWERED = 100
ISSUE_NUMBER = re.compile(r"(?:#|issues/|pull/|gh-)\d+|\b\d{4,5}\b", re.IGNORECASE)


class Fix(NamedTuple):
    note: str
    question: str


def fixes(repository, code, fragments):
    def git(*arguments):
        return subprocess.run(["git", "-C", repository, *arguments], capture_output=True, errors="replace").stdout

    found = []
    for entry in git("log", "--no-merges", "--no-renames", "--format=%x00%H%x01%B%x01", "--name-status").split("\0")[
        1:
    ]:
        commit, message, listing = entry.split("\1")
        changes = [line.split("\t") for line in listing.strip().splitlines()]
        paths = [path for _, path in changes if path.startswith(code) and not path.startswith(fragments)]
        added = [path for status, path in changes if status == "A" and path.startswith(fragments)]
        if paths and len(added) == 1 and (question := git("show", f"{commit}:{added[0]}").split()[:30]):
            words = re.match(r"(?:\s*\S+){0,100}", ISSUE_NUMBER.sub("", message))[0]
            found.append(Fix("\n".join([words.strip(), *paths[:3]]), " ".join(question)))
        if len(found) == NOTES + UNANSWERED:
            break
    return found


def plain_fts5(notes):
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE notes USING fts5(text, tokenize=porter)")
    database.executemany("INSERT INTO notes (rowid, text) VALUES (?, ?)", enumerate(notes))

    def search(question):
        expression = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question))
        return [row for (row,) in database.execute("SELECT rowid FROM notes(?) ORDER BY rank LIMIT 5", [expression])]

    return search


def vault_of(notes, store, embedder=None, reranker=None):
    vault = Vault(store, lambda value: value, embedder, reranker=reranker)
    remember, recall = (find_tool(vault, f"perseus_vault_{name}") for name in ("remember", "recall"))
    for number, note in enumerate(notes):
        body = json.dumps({"content": note})
        # The clock runs backwards through the list, since git gives the newest first.
        written = {"valid_from_unix_ms": 1_700_000_000_000 - number * 86_400_000}
        remember.call({"category": "note", "key": f"n{number}", "body_json": body, "skip_dedup": True, **written})

    def search(question, **options):
        items = recall.call({"query": question, "limit": 5, "reinforce": False, **options})["items"]
        return [int(item["key"][1:]) for item in items]

    return search


def percent(verdicts):
    verdicts = list(verdicts)
    return f"{100 * sum(verdicts) / len(verdicts):.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("repository")
    parser.add_argument("--code", default="src/")
    parser.add_argument("--fragments", default="changelog/")
    parser.add_argument("--model", type=Path, help="a model folder, such as `perseus semantic fetch` fills")
    parser.add_argument("--reranker", type=Path, help="the reranker's folder")
    parser.add_argument("--every", type=int, default=1, help="ask only every Nth question that has an answer")
    arguments = parser.parse_args()
    embedder = reranker = None
    if arguments.reranker:
        from perseus_plugin_semantic.reranker import CrossEncoder

        reranker = CrossEncoder(arguments.reranker)
    if arguments.model:
        from perseus_plugin_semantic.model import OnnxEmbedder

        embedder = OnnxEmbedder(arguments.model)
    found = fixes(arguments.repository, arguments.code, arguments.fragments)
    answered, unanswered = found[:-UNANSWERED], found[-UNANSWERED:]
    notes = [fix.note for fix in answered]
    with tempfile.TemporaryDirectory() as folder, closing(SqliteStore(Path(folder, "fixes.db"))) as store:
        ours = vault_of(notes, store, embedder, reranker)
        ways = {
            "Plain FTS5": plain_fts5(notes),
            "The Vault": ours,
            "The Vault, above the relevance floor": lambda question: ours(question, only_relevant=True),
        }
        if reranker:
            ways["The Vault, reranked"] = lambda question: ours(question, rerank=True)
        asked = list(enumerate(answered))[:: arguments.every]
        rows = []
        for name, search in ways.items():
            hits = {number: search(fix.question) for number, fix in asked}
            recalls = [percent(number in each[:k] for number, each in hits.items()) for k in (1, 5)]
            silence = percent(not search(fix.question) for fix in unanswered) if "floor" in name else ""
            rows.append((name, len(notes), len(asked), *recalls, silence))
    print_table(("", "notes", "questions", "R@1", "R@5", "silent with no answer"), rows)


if __name__ == "__main__":
    main()
