"""How true `perseus check`'s rotten references are, and how many deleted paths it finds.

python -m tests.benchmarks.references FOLDER, where FOLDER holds unpacked source trees.
"""

import random
import re
import shutil
import sys
from collections import Counter
from pathlib import Path

from perseus_plugin_lint.checker import Checker
from tests.benchmarks.harness import print_table, scratch_project

NAMES = ("agents.md", "claude.md", "contributing.md")
LABELS = Path(__file__).with_name("references_labels.tsv")
FEWEST_LINES = 10
DELETIONS_A_FILE = 15


def context_files(root):
    """Each once, leaving out stubs, test data and manuals' pages about agents."""
    files = [path for path in sorted(root.rglob("*.md")) if path.name.lower() in NAMES and path.name != "agents.md"]
    files = [path for path in files if not {"resources", "vendor"} & set(path.relative_to(root).parts)]
    by_text = {path.read_text(): path for path in reversed(files) if not path.is_symlink()}
    return sorted(path for text, path in by_text.items() if text.count("\n") >= FEWEST_LINES)


def named_paths(root, file):
    """By a cruder rule than the product's: any word with a slash, a dot or backticks that is a path of the tree."""
    everything = [path for path in root.rglob("*") if ".git" not in path.parts]
    text = re.sub(r"\w+://\S+", " ", file.read_text())
    named = set()
    for match in re.finditer(r"[\w./-]+", text):
        word = match[0].rstrip(".")
        is_quoted = text[match.start() - 1] == text[match.end() : match.end() + 1] == "`"
        if word.strip("./") and not word.startswith("/") and ("/" in word or "." in word or is_quoted):
            exact = [base / word for base in (file.parent, root) if (base / word).exists()]
            ending = [path for path in everything if str(path).endswith("/" + word.rstrip("/"))]
            is_file_name = "/" in word or "." in word
            named.update(exact[:1] or (ending if len(ending) == 1 and is_file_name else []))
    real = {path.parent.resolve() / path.name for path in named if path.name != ".."}
    return sorted(
        path for path in real if root in path.parents and ".git" not in path.parts and not file.is_relative_to(path)
    )


def findings(project, file):
    found = Checker(project.engine()).check_file(file)
    return {(one.line, one.message) for one in found if one.code.startswith("dead-") and one.file == file}


def deletions_found(project, file, paths, way):
    before, count = findings(project, file), 0
    for path in paths:
        path.rename(project.home / "aside")
        if any(path.name in message for _, message in findings(project, file) - before):
            count += 1
        else:
            print(f"missed {way}: {file.name}: {path.relative_to(project.root)}", file=sys.stderr)
        (project.home / "aside").rename(path)
    return count


def measure(tree, labels):
    with scratch_project() as project:
        shutil.rmtree(project.root)
        shutil.copytree(tree, project.root, symlinks=True)
        counts = Counter()
        files = context_files(project.root)
        named = {file: named_paths(project.root, file) for file in files}
        chosen = {
            file: random.Random(0).sample(paths, min(len(paths), DELETIONS_A_FILE)) for file, paths in named.items()
        }
        counts["without git"] = sum(deletions_found(project, file, chosen[file], "without git") for file in files)
        project.git("init", "-q")
        project.git("add", "--force", ".")
        project.git("commit", "-q", "-m", "Import")
        counts["with git"] = sum(deletions_found(project, file, chosen[file], "with git") for file in files)
        counts.update(files=len(files), deleted=sum(map(len, chosen.values())))
        for file in files:
            for line, message in sorted(findings(project, file)):
                key = f"{tree.name}/{file.relative_to(project.root)}:{line}", message
                counts[labels.get(key, "unlabelled")] += 1
                if key not in labels:
                    print("unlabelled", *key, sep="\t", file=sys.stderr)
        return counts


def main():
    rows = [line.split("\t") for line in LABELS.read_text().splitlines() if not line.startswith("#")]
    labels = {(place, message): label for label, place, message, _ in rows}
    columns = ("files", "true", "false", "unlabelled", "deleted", "with git", "without git")
    results = {tree.name: measure(tree, labels) for tree in sorted(Path(sys.argv[1]).iterdir()) if context_files(tree)}
    results["all"] = sum(results.values(), Counter())
    print_table(("tree", *columns), [(name, *(counts[key] for key in columns)) for name, counts in results.items()])


if __name__ == "__main__":
    main()
