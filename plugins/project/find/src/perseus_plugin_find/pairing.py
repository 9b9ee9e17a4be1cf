"""Which file tests a source file."""

from collections import Counter
from heapq import nlargest

from perseus_plugin_code_index import Index, IndexedFile


def tests_for(index: Index, file: IndexedFile) -> list[str]:
    """Its likely test files, best first: those named after it, else one that changes whenever it does."""
    if file.kind != "source":
        return []
    commits = nlargest(30, index.commits_of([file.id]).get(file.id, []))
    together = Counter(other for files in index.touched_by(commits).values() for other in files)
    namesakes = index.files_about([file.topic])
    sources = [one for one in namesakes if one.kind == "source" and _family(one) == _family(file)]

    def is_its_own(test: IndexedFile) -> bool:
        folders, _, name = test.path.lower().rpartition("/")
        strange = set(folders.split("/")) - set(file.path.lower().split("/"))
        # A plain namesake in a folder that mirrors nothing is a fixture.
        if not all("test" in part or "spec" in part for part in strange) and "test" not in name and "spec" not in name:
            return False
        return _nearness(test, file) == max(_nearness(test, source) for source in sources)

    named = [one for one in namesakes if one.kind == "test" and _family(one) == _family(file) and is_its_own(one)]
    regular = index.files(other for other, count in together.items() if count >= max(3, len(commits) / 4))
    tests = named or [one for one in regular if one.kind == "test"]
    return [one.path for one in sorted(tests, key=lambda one: (-together[one.id], -_nearness(one, file), one.path))]


def _family(file: IndexedFile) -> str:
    """Its language, roughly: a test in TypeScript can be of JavaScript, but not of PHP."""
    suffix = file.path.rpartition(".")[2]
    for family in ("js jsx mjs cjs ts tsx mts vue svelte", "c h cc cpp hpp cxx", "java kt groovy scala", "ex exs"):
        if suffix in family.split():
            return family
    return suffix


def _nearness(test: IndexedFile, source: IndexedFile) -> float:
    ours, theirs = (set(file.path.lower().split("/")[:-1]) for file in (test, source))
    return len(ours & theirs) - len(ours ^ theirs) / 100
