"""Evidence from history: what changed for similar reasons, what has just changed, and what changes together."""

import math
from collections import defaultdict
from collections.abc import Mapping
from heapq import nlargest
from typing import NamedTuple

from perseus_plugin_code_index import Index
from perseus_plugin_find.matching import Scores, rarity

_COMMITS_PER_TERM = 80
_NEIGHBOURS = 25
_FADES_AFTER, _HALF_LIFE = 600, 12  # commits


class Precedents(NamedTuple):
    similar: Scores
    """The files of the commits whose messages are most like the task."""
    usual: dict[str, Scores]
    """For each term, the share of the commits with that term that touched the file."""
    closest: dict[int, int]
    """For each file, the commit most like the task."""
    reliability: dict[str, float]
    """For each word, how much more often than chance the files of its commits hold it."""


def find_precedents(index: Index, weights: Mapping[str, float]) -> Precedents:
    likeness = _likeness(index, weights)
    neighbours = nlargest(_NEIGHBOURS, likeness, key=likeness.__getitem__)
    latest = {term: nlargest(_COMMITS_PER_TERM, index.postings(term).subjects) for term in weights}
    touched = index.touched_by({*neighbours, *(commit for commits in latest.values() for commit in commits)})
    found = Precedents(defaultdict(float), {}, {}, {})
    for commit in neighbours:
        for file in touched.get(commit, ()):
            found.similar[file] += likeness[commit] ** 3 * _freshness(index, commit) / len(touched[commit]) ** 0.5
            found.closest.setdefault(file, commit)
    for term, commits in latest.items():
        shares: Scores = defaultdict(float)
        words, total, holding = index.postings(term).words, 0.0, 0.0
        for commit in commits:
            if files := touched.get(commit):
                freshness = _freshness(index, commit)
                total += freshness
                share = freshness / len(files) ** 0.5
                for file in files:
                    shares[file] += share
                holding += freshness * sum(map(words.__contains__, files)) / len(files)
        found.usual[term] = {file: share / (total + 1) for file, share in shares.items()}
        found.reliability[term] = (holding + 0.6) / (total + 1)
    return found


def usual_files(precedents: Precedents, weights: Mapping[str, float]) -> Scores:
    """The files that commits with these terms tend to touch."""
    scores: Scores = defaultdict(float)
    for term, weight in weights.items():
        for file, share in precedents.usual[term].items():
            scores[file] += weight * math.sqrt(share)
    return scores


def activity(index: Index, commits: list[int]) -> float:
    """The number of these commits, of which only the very latest count for much."""
    newest = index.commits.stop - 1
    return float(sum(0.5 ** ((newest - commit) / _HALF_LIFE) for commit in commits))


def companions(index: Index, leaders: Mapping[int, float]) -> Scores:
    """How often each file has changed when one of the weighted `leaders` did."""
    latest = {file: nlargest(40, commits) for file, commits in index.commits_of(leaders).items()}
    touched = index.touched_by({commit for commits in latest.values() for commit in commits})
    scores: Scores = defaultdict(float)
    for leader, commits in latest.items():
        for commit in commits:
            share = leaders[leader] / (len(commits) + 2) / max(1, len(touched[commit]) - 1) ** 0.5
            for file in touched[commit]:
                if file != leader:
                    scores[file] += share
    return scores


def _likeness(index: Index, weights: Mapping[str, float]) -> Scores:
    """About 1 for a commit whose subject has just the task's words."""
    scores: Scores = defaultdict(float)
    whole = 0.0
    for term in weights:
        postings = index.postings(term)
        weight = rarity(len(postings.subjects) + len(postings.bodies) // 2, len(index.commits))
        whole += weight if postings.subjects else weight / 4
        for commit in postings.subjects:
            scores[commit] += weight
        for commit in postings.bodies.keys() - postings.subjects.keys():
            scores[commit] += weight / 2
    lengths = index.subject_lengths(nlargest(4 * _NEIGHBOURS, scores, key=lambda commit: (scores[commit], commit)))
    return {commit: scores[commit] / whole / (0.8 + length / 40) for commit, length in lengths.items()}


def _freshness(index: Index, commit: int) -> float:
    return 1 / (1 + (index.commits.stop - commit) / _FADES_AFTER)
