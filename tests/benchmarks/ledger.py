"""How verification grows with the Ledger, and what a receipt adds to a render."""

import sys
from contextlib import closing
from functools import partial

import click

from perseus_plugin_ledger.ledger import MAX_BATCH, Ledger
from perseus_plugin_ledger.sqlite import SQLiteStore
from tests.benchmarks.harness import installed_perseus, interleaved, peak_megabytes, print_table, run, scratch_project

SIZES = (1000, 100_000, 1_000_000)
EVENT = {"provider": "p", "model": "m", "input_tokens": 1200, "output_tokens": 300, "evidence_hashes": ["ab" * 32]}


def fill(path, size):
    with closing(SQLiteStore(path)) as store, click.progressbar(range(0, size, MAX_BATCH), file=sys.stderr) as starts:
        for start in starts:
            Ledger(store).record("acme", [EVENT | {"external_ref": f"T-{start + n}"} for n in range(MAX_BATCH)])


def verification(project, perseus):
    def on(size, measure):
        project.env["LEDGER_DB"] = str(project.home / f"{size}.db")
        return measure(project, perseus, "ledger", "verify")

    for size in SIZES:
        fill(project.home / f"{size}.db", size)
        assert f"ok, {size:,} events" in on(size, run)
    seconds = interleaved({size: partial(on, size, run) for size in SIZES}, rounds=3)
    rows = [
        (
            f"{size:,}",
            f"{seconds[size]:.2f}",
            f"{seconds[size] / seconds[100_000]:.2f}",
            f"{on(size, peak_megabytes):.1f}",
        )
        for size in SIZES
    ]
    print_table(("Events", "Seconds", "Against 100,000", "Peak MB"), rows)


def receipts(project, perseus):
    def configure(name):
        project.configure_user({"ledger": {"enabled": name != "off"}})
        project.env["LEDGER_DB"] = str(project.home / f"{name}.db")

    for number in range(10):
        project.write(f"{number}.md", "A line of notes.\n" * 50)
    project.write_source("".join(f"@read {number}.md\n" for number in range(10)))
    render = partial(run, project, perseus, "render", project.source, "-o", "AGENTS.md")
    seconds = interleaved(dict.fromkeys(("off", *map(str, SIZES[::2])), render), before=configure)
    rows = [(name, f"{taken * 1000:.0f}", f"{taken / seconds['off']:.2f}") for name, taken in seconds.items()]
    print_table(("Receipts (events already kept)", "Render, ms", "Against off"), rows)


if __name__ == "__main__":
    with scratch_project() as scratch:
        verification(scratch, installed_perseus())
        receipts(scratch, installed_perseus())
