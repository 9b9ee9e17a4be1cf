"""Whether the newer of two notes comes first, and whether a memory is offered only when it bears on the prompt.

python -m tests.benchmarks.facts [--held]

The rules were tuned on the default set. `--held` takes the one that was set aside: never tune on that.
"""

import json
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from perseus_plugin_vault.sqlite.store import SqliteStore
from perseus_plugin_vault.tools import find_tool
from perseus_plugin_vault.vault import Vault
from tests.benchmarks.harness import print_table


def rows_of(name):
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


def searching(store, workspace, notes):
    """The notes are written in this order. A search gives each hit's text, and whether it is marked."""
    remember, recall = (
        find_tool(Vault(store, lambda value: value), f"perseus_vault_{name}") for name in ("remember", "recall")
    )
    for number, note in enumerate(notes):
        body = json.dumps({"content": note})
        remember.call({"category": "note", "key": f"n{number}", "body_json": body, "workspace_hash": workspace})

    def search(query, **options):
        items = recall.call({"query": query, "workspace_hash": workspace, "reinforce": False, **options})["items"]
        return {item["content"]: "maybe_replaced_by" in item for item in items}

    return search


def measure(store, suffix=""):
    """Each question's verdicts. All pairs of a kind share a workspace, so each is the others' noise."""
    verdicts = {}

    def record(question, case, verdict):
        verdicts.setdefault(question, {})[case] = bool(verdict)

    searches = {}
    for kind in ("changed", "both"):
        pairs = [row[1:] for row in rows_of(f"facts{suffix}.tsv") if row[0] == kind]
        search = searches[kind] = searching(store, kind, [pair[side] for side in (1, 2) for pair in pairs])
        for query, older, newer in pairs:
            hits = search(query)
            if kind == "changed":
                first = next((text for text in hits if text in (older, newer)), None)
                record("A changed fact: the newer comes before the older", older, first == newer)
                record("A changed fact: the older is marked", older, search(older).get(older))
            else:
                record("Both hold: each is still found", older, all(text in search(text) for text in (older, newer)))
                record("Both hold: the older is not marked", older, not search(older).get(older))
    for prompt, *fitting in rows_of(f"prompts{suffix}.tsv"):
        offered = searches["changed"](prompt, only_relevant=True, limit=2)
        if fitting:
            record(
                "A note bears on the prompt: it is offered", prompt, any(one.startswith(*fitting) for one in offered)
            )
        else:
            record("No note bears on the prompt: nothing is offered", prompt, not offered)
    return verdicts


def main():
    with tempfile.TemporaryDirectory() as folder, closing(SqliteStore(Path(folder, "facts.db"))) as store:
        verdicts = measure(store, "_held" if "--held" in sys.argv else "")
    print_table(("", "cases"), [(name, f"{sum(each.values())} of {len(each)}") for name, each in verdicts.items()])
    for name, each in verdicts.items():
        print(*(f"\nnot so ({name}): {case}" for case, verdict in each.items() if not verdict), end="")


if __name__ == "__main__":
    main()
