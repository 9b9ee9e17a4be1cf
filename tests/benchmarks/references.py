"""How true the findings of `perseus check` are, and how many planted renames and deletions it finds.

python -m tests.benchmarks.references FOLDER, where FOLDER holds git clones with their history.
"""

import posixpath
import random
import re
import shutil
import sys
from collections import Counter
from pathlib import Path

from perseus_plugin_lint import Checker, certain_findings
from perseus_plugin_lint.selection import default_files
from tests.benchmarks.harness import print_table, scratch_project

LABELS = Path(__file__).with_name("references_labels.tsv")
PLANTED = 12
COLUMNS = ("files", "true", "false", "sent, true", "sent, false", "unlabelled", "planted", "found", "renamed", "named")


def named_paths(project, files):
    """By a cruder rule than the product's: each word with a slash or a dot that leads to something tracked."""
    tracked = set(project.git("ls-files", "-z").split("\0"))
    tracked |= {parent.as_posix() for name in tracked for parent in Path(name).parents}
    named = set()
    for file in files:
        folder = file.parent.relative_to(project.root).as_posix()
        for word in re.findall(r"[\w./-]+", re.sub(r"\w+://\S+", " ", file.read_text(errors="replace"))):
            if re.search(r"[/.]", word := word.rstrip(".")) and word.strip("./") and not word.startswith("/"):
                places = (posixpath.normpath(posixpath.join(base, word)) for base in (folder, ""))
                named.update([place for place in places if place in tracked][:1])
    return sorted(name for name in named if not any(file.is_relative_to(project.root / name) for file in files))


def findings(project, files):
    checker = Checker(project.engine())
    found = (one for file in files for one in checker.check_file(file))
    return {one for one in found if one.code.startswith(("dead-", "stale-"))}


def plant(project, names):
    """Every other one is renamed, and the rest are deleted. Gives each one's new name, or nothing."""
    planted = {}
    for name in random.Random(0).sample(names, len(names)):
        is_nested = any(f"{a}/".startswith(f"{b}/") for other in planted for a, b in ((name, other), (other, name)))
        if len(planted) < PLANTED and not is_nested:
            folder, last = posixpath.split(name)
            planted[name] = posixpath.join(folder, f"moved-{last}") if len(planted) % 2 else ""
            project.git(*(("mv", name, planted[name]) if planted[name] else ("rm", "-rqf", name)))
    # Not `git commit`, which refuses a clone that lacks its largest files.
    tree = project.git("write-tree", "--missing-ok").strip()
    project.git("update-ref", "HEAD", project.git("commit-tree", tree, "-p", "HEAD", "-m", "Plant").strip())
    return planted


def measure(clone, labels):
    with scratch_project() as project:
        shutil.rmtree(project.root)
        shutil.copytree(clone, project.root, symlinks=True)
        project.git("update-index", "-q", "--refresh")
        files = default_files(Checker(project.engine()))
        counts, before = Counter(files=len(files)), findings(project, files)
        sent = {(name, stale.diagnostic.message) for name, stale in certain_findings(project.engine(), files).found}
        for one in sorted(before):
            key = f"{clone.name}/{one.file.relative_to(project.root).as_posix()}:{one.line}", one.message
            is_sent = (one.file.resolve().relative_to(project.root).as_posix(), one.message) in sent
            label = labels.get(key, "unlabelled")
            counts.update([label, *[f"sent, {label}"] * is_sent])
            if key not in labels:
                print("unlabelled", *key, one.hint, "sent" * is_sent, sep="\t", file=sys.stderr)
        planted = plant(project, named_paths(project, files))
        new = findings(project, files) - before
        for name, renamed in planted.items():
            about = [one for one in new if posixpath.basename(name) in one.message]
            is_named = bool(renamed) and any(renamed in one.hint for one in about)
            counts.update(planted=1, found=int(bool(about)), renamed=int(bool(renamed)), named=int(is_named))
            if not about:
                print("missed", clone.name, name, sep="\t", file=sys.stderr)
        return counts


def main():
    rows = [line.split("\t") for line in LABELS.read_text().splitlines() if not line.startswith("#")]
    labels = {(place, message): label for label, place, message, _ in rows}
    clones = sorted(clone for clone in Path(sys.argv[1]).iterdir() if (clone / ".git").exists())
    results = {clone.name: measure(clone, labels) for clone in clones}
    results["all"] = sum(results.values(), Counter())
    print_table(("", *COLUMNS), [(name, *(counts[key] for key in COLUMNS)) for name, counts in results.items()])


if __name__ == "__main__":
    main()
