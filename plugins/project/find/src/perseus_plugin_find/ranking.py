"""The candidates in order, and how sure that order is."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from perseus_plugin_code_index import Index, IndexedFile
from perseus_plugin_find.exact import Named, named_by_identifier, named_by_path
from perseus_plugin_find.precedents import companions
from perseus_plugin_find.signals import Evidence, gather
from perseus_plugin_find.task import Task
from perseus_plugin_find.weights import CONFIDENCE, CONFIDENT, RELEVANCE, WORK_IN_PROGRESS

_MOST_IN_PROGRESS = 100
_SHORTLIST = 5
_LONG_SHOT = 0.03
_TIES = ("coverage", "usual", "together", "on_branch")


class Ranked(NamedTuple):
    file: IndexedFile
    chance: float
    """Its share of the belief; the shares of all candidates add up to 1."""
    signals: dict[str, float]
    named: Named | None


class Ranking(NamedTuple):
    files: list[Ranked]
    task: Task
    evidence: Evidence

    def matches(self) -> list[Ranked]:
        """Those with a tie to the task. Whoever looks up one identifier wants only the files that have it."""
        if self.task.is_lookup:
            return self._having("identifiers") or self._having("coverage") or self._having("usual")
        return self._having(*_TIES)

    def _having(self, *signals: str) -> list[Ranked]:
        return [one for one in self.files if one.named or any(map(one.signals.get, signals))]

    def shortlist(self) -> list[Ranked]:
        """What is worth naming unasked."""
        return [one for one in self.matches()[:_SHORTLIST] if one.chance >= _LONG_SHOT or one.named]

    def confidence_signals(self) -> dict[str, float]:
        shortlist = self.shortlist()
        share = min(0.99, sum(one.chance for one in shortlist))
        best = max(shortlist, key=lambda one: one.chance).signals
        return {
            "constant": 1,
            "share": math.log(max(share, 0.01) / (1 - share)),
            "words": math.log1p(min(len(self.task.words), 8)),
            "named": shortlist[0].named is not None,
            "not_source": shortlist[0].file.kind != "source",
            **{name: best.get(name, 0) for name in ("coverage", "text", "phrases", "name", "name_coverage", "similar")},
        }

    def confidence(self) -> float:
        """The chance that the task needs a file of the shortlist."""
        return 1 / (1 + math.exp(-_weighted(self.confidence_signals(), CONFIDENCE))) if self.shortlist() else 0

    def is_confident(self) -> bool:
        return self.confidence() >= CONFIDENT


def rank(index: Index, task: Task, handed_over: Sequence[str], read: Callable[[str], str]) -> Ranking:
    """`handed_over` are the paths that recent conversations edited. `read` gives a file's text."""
    named: dict[IndexedFile, Named] = {}
    for one in (*named_by_path(index, task), *named_by_identifier(index, task, read)):
        named.setdefault(one.file, one)
    in_progress = {
        "on_branch": index.files_at(index.changed[:_MOST_IN_PROGRESS]),
        "handed_over": index.files_at(handed_over[:_MOST_IN_PROGRESS]),
    }
    in_hand = {file.id: file for files in in_progress.values() for file in files}
    beside = companions(index, dict.fromkeys(list(in_hand)[:10], 1.0))
    near = index.files(sorted(beside, key=beside.__getitem__)[-10:])
    evidence = gather(index, task, [*named, *in_hand.values(), *near])
    for name, files in in_progress.items():
        for file in files:
            # The more files are in hand, the less it says to be one of them.
            evidence.signals[file][name] = 1 / math.sqrt(1 + len(files) / 10)
    for file, one in named.items():
        evidence.signals[file][f"named_{one.how}"] = 1
    for file in near:
        evidence.signals[file]["beside_work"] = min(1, beside[file.id])
    if not named and not any(one.get("coverage") or one.get("usual") for one in evidence.signals.values()):
        return Ranking([], task, evidence)
    return ordered(task, evidence, named)


def ordered(task: Task, evidence: Evidence, named: Mapping[IndexedFile, Named]) -> Ranking:
    """Paths first, as the task has them; then exact identifiers; then the rest."""
    weights = RELEVANCE | WORK_IN_PROGRESS
    scores = {file: _weighted(signals, weights) for file, signals in evidence.signals.items()}
    top = max(scores.values())
    whole = sum(math.exp(score - top) for score in scores.values())
    places = {file: place for place, file in enumerate(named) if named[file].how == "path"}
    order = sorted(scores, key=lambda file: (places.get(file, math.inf), file not in named, -scores[file], file.path))
    ranked = [
        Ranked(file, math.exp(scores[file] - top) / whole, evidence.signals[file], named.get(file)) for file in order
    ]
    return Ranking(ranked, task, evidence)


def _weighted(signals: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return sum(value * weights.get(name, 0) for name, value in signals.items())
