"""A few words on why a file was found."""

from perseus_plugin_code_index import Index
from perseus_plugin_find.matching import terms_held
from perseus_plugin_find.ranking import Ranked, Ranking

_REASONS = 2
_IN_PROGRESS = {
    "on_branch": "changed on this branch",
    "handed_over": "edited in a recent conversation",
    "beside_work": "often changes with the work in progress",
}


def reasons(index: Index, ranking: Ranking, one: Ranked) -> str:
    """Made of the task's own words and of hashes, so that no text from the history reaches a model."""
    task, signals, number = ranking.task, one.signals, one.file.id
    worth = terms_held(index, ranking.evidence.weights, one.file)
    words = sorted(worth.keys() & task.words.keys(), key=lambda term: (-worth[term], term))
    in_path = [term for term in words if number in index.postings(term).names or number in index.postings(term).folders]
    found = []
    if named := one.named:
        found.append("named in the task" if named.how == "path" else f"{named.how} {named.identifier}")
    found += [reason for name, reason in _IN_PROGRESS.items() if signals.get(name, 0) > 0.2][:1]
    if in_path:
        found.append("path has " + ", ".join(task.words[term] for term in in_path[:3]))
    if signals.get("similar_share", 0) > 0.5 and signals["similar"] > 0.3:
        found.append(f"changed in similar commit {index.hash_of(ranking.evidence.precedents.closest[number])[:8]}")
    if in_text := [term for term in words if term not in in_path]:
        found.append("mentions " + ", ".join(task.words[term] for term in in_text[:3]))
    if signals.get("together_share", 0) > 0.5 or not (found or "usual" in signals):
        found.append("changes with the best matches")
    return "; ".join(found[:_REASONS]) or "changed for such tasks before"
