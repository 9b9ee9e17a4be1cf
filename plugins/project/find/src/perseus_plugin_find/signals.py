"""Every signal of each candidate for a task, as a number. `weights.py` says what each is worth."""

import math
from collections import defaultdict
from typing import NamedTuple

from perseus_plugin_code_index import Index, IndexedFile
from perseus_plugin_find.candidates import candidates
from perseus_plugin_find.emphasis import emphasis
from perseus_plugin_find.matching import (
    Scores,
    coverage,
    defining_scores,
    field_scores,
    name_coverage,
    term_weights,
    text_scores,
)
from perseus_plugin_find.nature import nature
from perseus_plugin_find.precedents import Precedents, companions, find_precedents, usual_files
from perseus_plugin_find.task import Task

_USUAL_WORDS = 8


class Evidence(NamedTuple):
    signals: dict[IndexedFile, dict[str, float]]
    weights: dict[str, float]
    """Of the task's terms."""
    precedents: Precedents


def gather(index: Index, task: Task, also: list[IndexedFile]) -> Evidence:
    """`also` are candidates whatever their words."""
    words, phrases = term_weights(index, task.words), term_weights(index, task.phrases)
    precedents = find_precedents(index, words | phrases)
    words = {term: weight * precedents.reliability[term] ** 0.5 for term, weight in words.items()}
    scores = _matches(index, task, precedents, words, phrases)
    files, leaders = candidates(index, scores, also)
    ids = [file.id for file in files]

    scores |= emphasis(index, words, files) | {"usual_folder": _by_folder(scores["usual"], files)}
    # A long request piles up larger scores, but is no surer of them.
    signals = _scaled(scores, files, min(1, _USUAL_WORDS / max(1, len(words))))
    shares = {
        "similar": precedents.similar,
        "together": companions(index, leaders),
        "coverage": coverage(index, words, ids, ("words", "names", "folders")),
        "phrase_coverage": coverage(index, phrases, ids, ("words", "names", "folders")),
        "path_coverage": coverage(index, words, ids, ("names", "folders")),
        "name_coverage": name_coverage(task, words, files),
    }
    for file, more in _scaled(shares, files).items():
        signals[file] |= more
    history = index.commits_of(ids)
    for file in files:
        signals[file] |= nature(index, task, file, history.get(file.id, []))
    return Evidence(signals, words | phrases, precedents)


def _matches(
    index: Index, task: Task, precedents: Precedents, words: dict[str, float], phrases: dict[str, float]
) -> dict[str, Scores]:
    both = words | phrases
    # A request tends to open with a verb, which says what to do and not where.
    opening = {term: words[term] for term in [term for term in words if term not in task.scope][:1]}
    identifiers = dict.fromkeys(task.identifiers, 1.0)
    scope = {term: 1.0 for term in words if term in task.scope}
    return {
        "text": text_scores(index, words),
        "opening": text_scores(index, opening),
        "phrases": text_scores(index, phrases),
        "identifiers": text_scores(index, identifiers),
        "definitions": field_scores(index, "definitions", words, 1),
        "defined_whole": defining_scores(index, task.spellings),
        "defined_identifiers": defining_scores(index, task.identifiers.values()),
        "name": field_scores(index, "names", both),
        "name_phrases": field_scores(index, "names", phrases),
        "folder": field_scores(index, "folders", both),
        "scope_name": field_scores(index, "names", scope),
        "scope_folder": field_scores(index, "folders", scope),
        "similar": precedents.similar,
        "usual": usual_files(precedents, words),
        "usual_phrases": usual_files(precedents, phrases),
        "usual_scope": usual_files(precedents, scope),
    }


def _by_folder(scores: Scores, files: list[IndexedFile]) -> Scores:
    """What each file's folder scores, so that a file without a history of its own borrows its neighbours'."""
    folders = defaultdict(list)
    for file in files:
        folders[file.path.rpartition("/")[0]].append(file.id)
    means = [(ids, sum(scores.get(file, 0) for file in ids) / (len(ids) + 1)) for ids in folders.values()]
    return {file: mean for ids, mean in means for file in ids}


def _scaled(
    scores: dict[str, Scores], files: list[IndexedFile], scale: float = 1
) -> dict[IndexedFile, dict[str, float]]:
    """Each score twice: by its size, and as a share of the best candidate's."""
    signals: dict[IndexedFile, dict[str, float]] = {file: {} for file in files}
    for name, by_file in scores.items():
        found = [(file, score) for file in files if (score := by_file.get(file.id))]
        best = max((score for _, score in found), default=1)
        for file, score in found:
            signals[file][name] = math.sqrt(score * scale)
            signals[file][f"{name}_share"] = score / best
    return signals
