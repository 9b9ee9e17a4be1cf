"""Scores `perseus find` and the offer on loosely worded requests.

    unshare -n python -m tests.benchmarks.find_loose FOLDER

The folder holds a clone of each repository, named `owner+name`. Every miss is printed.
"""

import sys
from pathlib import Path

import yaml

from perseus_core import Engine
from tests.benchmarks.find import offered
from tests.benchmarks.harness import print_table, scratch_project


def outcomes(engine, request, wanted):
    paths = [file["path"] for file in engine.invoke("relevant", {"query": request}).data["files"]]
    offer = offered(engine, request)
    if wanted.isdisjoint(paths):
        print(f"{request}: {', '.join(paths)}", file=sys.stderr)
    return 1, bool(wanted & {*paths}), bool(wanted & {*paths[:1]}), bool(offer), bool(wanted & {*offer})


if __name__ == "__main__":
    rows = []
    with scratch_project() as project:
        for key, requests in yaml.safe_load(Path(__file__).with_name("loose_requests.yaml").read_text("utf-8")).items():
            name = key.partition("@")[0]
            engine = Engine(Path(sys.argv[1], name.replace("/", "+")), environ=project.env)
            scored = [outcomes(engine, request, set(wanted)) for request, wanted in requests.items()]
            rows.append((name, *map(sum, zip(*scored, strict=True))))
    total = ("All", *map(sum, list(zip(*rows, strict=True))[1:]))
    print_table(("Repository", "Requests", "First five", "First", "Offer speaks", "Offer right"), [*rows, total])
