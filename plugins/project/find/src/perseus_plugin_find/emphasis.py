"""Evidence that a file is about a word and does not merely have it. It is worked out for the candidates only."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from perseus_plugin_code_index import Index, IndexedFile
from perseus_plugin_find.matching import Scores

_SHORT_FILE = 150  # identifiers; added to each length, so that one mention in a stub is no emphasis


def emphasis(index: Index, weights: Mapping[str, float], files: Sequence[IndexedFile]) -> dict[str, Scores]:
    """A file's use of each word against the project's average, against the most in any file, and against all uses."""
    density: Scores = defaultdict(float)
    focus: Scores = defaultdict(float)
    portion: Scores = defaultdict(float)
    everything = index.total_length
    for term, weight in weights.items():
        counts = index.postings(term).words
        if not counts:
            continue
        uses, most = sum(counts.values()), max(counts.values())
        for file in files:
            if count := counts.get(file.id):
                density[file.id] += weight * math.log1p(count / (file.length + _SHORT_FILE) * everything / uses / 4)
                focus[file.id] += weight * math.sqrt(count / (most + 2))
                portion[file.id] += math.sqrt(count / (uses + most + 3))
    return {"density": density, "focus": focus, "portion": portion}
