"""The hundred or so files that are worth a close look, by a rough first order."""

from collections import defaultdict
from heapq import nlargest

from perseus_plugin_code_index import Index, IndexedFile
from perseus_plugin_find.matching import Scores

_LOOKED_AT = 300
_CANDIDATES = {"source": 60, "test": 8, "doc": 6, "config": 6}
_LATEST_COMMITS = 25
_LEADERS = 4
_FIRST_GUESS = {"text": 1, "phrases": 0.4, "definitions": 0.4, "name": 0.7, "folder": 0.4, "usual": 0.7, "similar": 0.4}


def candidates(index: Index, scores: dict[str, Scores], also: list[IndexedFile]) -> tuple[list[IndexedFile], Scores]:
    """Also gives the few that lead so far, each with a weight up to 1."""
    guess = _first_guess(scores)
    ranked = sorted(index.files(nlargest(_LOOKED_AT, guess, key=guess.__getitem__)), key=lambda file: -guess[file.id])
    by_kind = {kind: [file for file in ranked if file.kind == kind][:most] for kind, most in _CANDIDATES.items()}
    latest = index.touched_by(index.commits[-_LATEST_COMMITS:]).values() if guess else ()
    busy = index.files({file for files in latest if len(files) <= 8 for file in files})
    tested = index.files_about(file.topic for file in by_kind["test"][:4])[:20]
    sources = [file for file in (*busy, *tested) if file.kind == "source"]
    files = list(dict.fromkeys([*(file for some in by_kind.values() for file in some), *sources, *also]))
    top = max(guess.values(), default=1)
    leading = (*by_kind["source"][:_LEADERS], *by_kind["test"][:2], *by_kind["doc"][:1])
    return files, {file.id: (guess[file.id] / top) ** 3 for file in leading}


def _first_guess(scores: dict[str, Scores]) -> Scores:
    guess: Scores = defaultdict(float)
    for name, weight in _FIRST_GUESS.items():
        scale = weight / (max(scores[name].values(), default=0) or 1)
        for file, score in scores[name].items():
            guess[file] += scale * score
    return guess
