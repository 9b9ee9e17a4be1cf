"""How recall time and write rate change from 10,000 to 100,000 entities.

    python -m tests.benchmarks.vault_scale [--sizes 10000 100000]

Notes are 12 to 40 words from a Zipf-distributed vocabulary, all in one workspace. The stores take turns,
so a change in the machine's load falls on both.
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from collections import defaultdict
from itertools import accumulate
from pathlib import Path

from perseus_plugin_vault import transfer
from perseus_plugin_vault.sqlite.store import SqliteStore
from perseus_plugin_vault.tools import find_tool
from perseus_plugin_vault.vault import Vault

WORKSPACE = "0123456789abcdef"
VOCABULARY = 30_000
# The commonest words of a language are stop words, which queries leave out.
STOP_WORDS = 50


class Language:
    def __init__(self, seed):
        self.random = random.Random(seed)
        syllables = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
        self.words = ["".join(self.random.choices(syllables, k=self.random.randint(2, 4))) for _ in range(VOCABULARY)]
        self._weights = list(accumulate(1 / (rank + STOP_WORDS) for rank in range(VOCABULARY)))

    def phrase(self, length):
        return " ".join(self.random.choices(self.words, cum_weights=self._weights, k=length))

    def note(self, key):
        body = json.dumps({"content": self.phrase(self.random.randint(12, 40))})
        return {"category": "notes", "key": key, "workspace_hash": WORKSPACE, "body_json": body}


def export_file(language, size, workspace):
    notes = (language.note(f"note-{number}") | {"workspace_hash": workspace} for number in range(size))
    return "\n".join(map(json.dumps, notes))


def filled(path, size, language):
    vault = Vault(SqliteStore(path), lambda value: value)
    notes = [language.note(f"note-{number}") for number in range(size)]
    transfer.absorb(vault.store, (transfer.from_record(vault, note) for note in notes))
    return vault, notes


def measure(vaults, language, rounds):
    """Seconds by operation and size, and how often four words of a note brought it into the top five."""
    seconds, found = defaultdict(lambda: defaultdict(list)), defaultdict(int)

    def timed(name, size, tool, arguments):
        started = time.perf_counter()
        reply = tool.call(arguments)
        seconds[name][size].append(time.perf_counter() - started)
        return reply

    for number in range(rounds):
        queries = {
            "recall, 5 words of the language": language.phrase(5),
            "recall, 3 of the 20 commonest words": " ".join(language.random.sample(language.words[:20], 3)),
        }
        for size, (vault, notes) in vaults.items():
            remember, recall = (find_tool(vault, f"perseus_vault_{name}") for name in ("remember", "recall"))
            scope = {"workspace_hash": WORKSPACE, "scope_weight": 0.8, "limit": 5}
            timed("write", size, remember, language.note(f"new-{number}"))
            for name, query in queries.items():
                timed(name, size, recall, {"query": query, **scope})
            note = language.random.choice(notes)
            query = " ".join(language.random.sample(json.loads(note["body_json"])["content"].split(), 4))
            items = timed("recall, 4 words of one note", size, recall, {"query": query, **scope})["items"]
            found[size] += note["key"] in [item["key"] for item in items]
    return seconds, found


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs=2, default=[10_000, 100_000])
    parser.add_argument("--rounds", type=int, default=500)
    arguments = parser.parse_args()
    small, large = arguments.sizes
    language = Language(seed=1)
    with tempfile.TemporaryDirectory() as folder:
        vaults = {size: filled(Path(folder, f"{size}.db"), size, language) for size in (small, large)}
        seconds, found = measure(vaults, language, arguments.rounds)
        writes = seconds.pop("write")
        rows = {
            f"{name}, median ms": [1000 * statistics.median(taken[size]) for size in vaults]
            for name, taken in seconds.items()
        }
        rows["synced writes a second"] = [len(writes[size]) / sum(writes[size]) for size in vaults]
        rows["that note in the top five, %"] = [100 * found[size] / arguments.rounds for size in vaults]
        rows["file size, MB"] = [vault.store.size_bytes() / 1e6 for vault, _ in vaults.values()]
        print(f"{'':48} {small:>8} {large:>8}  ratio")
        for name, (at_small, at_large) in rows.items():
            print(f"{name:48} {at_small:8.1f} {at_large:8.1f} {at_large / at_small:6.2f}")
        for vault, _ in vaults.values():
            vault.store.close()


if __name__ == "__main__":
    main()
