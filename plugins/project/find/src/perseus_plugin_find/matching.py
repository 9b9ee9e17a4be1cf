"""Evidence from the files as they are: how well each one's words, definitions and path match a task."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache

from perseus_plugin_code_index import IDENTIFIER, Index, IndexedFile, identifier_parts, stem
from perseus_plugin_find.task import Task

Scores = dict[int, float]
"""By the number of a file or of a commit."""
_SATURATION = 1.5
_LENGTH_MATTERS = 0.6


def rarity(count: int, total: int) -> float:
    return math.log(1 + (max(total, count) - count + 0.5) / (count + 0.5))


def word_rarity(index: Index, term: str) -> float:
    return rarity(len(index.postings(term).words), len(index.lengths))


def terms_held(index: Index, weights: Mapping[str, float], file: IndexedFile) -> dict[str, float]:
    """The worth of each term that the file has in its text or its path."""
    found = {term: index.postings(term) for term in weights}
    return {
        term: weights[term] * word_rarity(index, term)
        for term, one in found.items()
        if file.id in one.words or file.id in one.names or file.id in one.folders
    }


def term_weights(index: Index, terms: Iterable[str]) -> dict[str, float]:
    """From 0 to 1. A word such as "fix", which this project's people use of any change, counts for little."""
    total = len(index.commits) + 100
    return {term: min(1, rarity(len(index.postings(term).subjects), total) / 4.5) for term in terms}


def text_scores(index: Index, weights: Mapping[str, float]) -> Scores:
    """BM25."""
    lengths = index.lengths
    base = _SATURATION * (1 - _LENGTH_MATTERS)
    per_word = _SATURATION * _LENGTH_MATTERS * len(lengths) / (index.total_length or 1)
    scores: Scores = defaultdict(float)
    for term, weight in weights.items():
        weight *= word_rarity(index, term)
        for file, count in index.postings(term).words.items():
            scores[file] += weight * count / (count + base + per_word * lengths[file])
    return scores


def field_scores(index: Index, field: str, weights: Mapping[str, float], saturation: float = 0) -> Scores:
    """The rarer a term is in this field of `Postings`, the more it counts."""
    scores: Scores = defaultdict(float)
    for term, weight in weights.items():
        counts = getattr(index.postings(term), field)
        weight *= rarity(len(counts), len(index.lengths))
        for file, count in counts.items():
            scores[file] += weight * count / (count + saturation)
    return scores


def defining_scores(index: Index, identifiers: Iterable[str]) -> Scores:
    scores: Scores = defaultdict(float)
    for identifier in identifiers:
        files = index.defining(identifier)
        for file in files:
            scores[file] += 1 / len(files)
    return scores


def coverage(index: Index, weights: Mapping[str, float], files: Iterable[int], fields: tuple[str, ...]) -> Scores:
    """The share of the task's words that a file has in any of these fields, with rare words counting most."""
    shares = {term: weights[term] * word_rarity(index, term) for term in weights}
    whole = sum(shares.values())
    scores: Scores = defaultdict(float)
    wanted = set(files)
    for term, share in shares.items():
        for file in {file for field in fields for file in getattr(index.postings(term), field).keys() & wanted}:
            scores[file] += share / whole
    return scores


def name_coverage(task: Task, weights: Mapping[str, float], files: Iterable[IndexedFile]) -> Scores:
    """The share of a file's name that the task says. "config" is said by "configuration", and the other way round."""
    likeness = cache(lambda part: _likeness(part, task, weights))
    scores: Scores = {}
    for file in files:
        parts = _name_parts(file)
        scores[file.id] = 1 if stem(file.topic) in task.phrases else sum(map(likeness, parts)) / (len(parts) or 1)
    return scores


def _name_parts(file: IndexedFile) -> list[str]:
    folder, _, name = file.path.rpartition("/")
    name = name.partition(".")[0]
    if file.topic not in name.lower().replace("_", "").replace("-", ""):
        name = folder.rpartition("/")[2]  # as for index.ts
    return [part for word in IDENTIFIER.findall(name) for part in identifier_parts(word)]


def _likeness(part: str, task: Task, weights: Mapping[str, float]) -> float:
    term = stem(part)
    if term in task.words:
        return math.sqrt(weights[term])
    if term in task.phrases:
        return 1
    near = (word for word in task.words if len(word) > 2 and len(term) > 2)
    return 0.6 * any(word.startswith(term) or (len(word) > 3 and word in part) for word in near)
