"""The floor that a memory must clear to be offered unasked. A score cannot be one: it only compares memories."""

import math
from collections.abc import Iterable, Mapping, Sequence

from perseus_plugin_vault.entity import Entity
from perseus_plugin_vault.search.english import EVERYDAY_WORDS, STOP_WORDS
from perseus_plugin_vault.search.query import LIGHT_TERMS, Query, has_term, rarity
from perseus_plugin_vault.search.scoring import literals_in
from perseus_plugin_vault.search.words import index_terms

_EMPTY = LIGHT_TERMS | frozenset(index_terms(" ".join([*STOP_WORDS, *"0123456789"])))
_EVERYDAY = frozenset(index_terms(EVERYDAY_WORDS))
_EVERYDAY_WEIGHT = 0.3
# A small store cannot show that a word is common, so it counts as one of this size.
_SMALLEST_STORE = 50
# The more notes there are, the better some note fits by chance.
_FLOOR, _FLOOR_PER_LOG_NOTE, _HIGHEST_FLOOR = 0.15, 0.053, 0.49
# A note that hardly leads the fifth best fits by chance. A lead counts only so far, since a small store has no rivals.
_RIVAL = 5
_USUAL_LEAD, _LARGEST_LEAD, _LEAD_WEIGHT = 0.5, 0.7, 0.5
_MOSTLY, _FAIRLY = 0.7, 0.32


def words_held(query: Query, entity: Entity) -> set[str]:
    """The words of the query that the entity has, in any of their forms."""
    words = ((word, form) for word, forms in query.forms.items() for form in forms if word not in _EMPTY)
    return {word for word, form in words if has_term(entity.terms, form)}


def above_the_floor(query: Query, hits: Sequence[Entity], score: Mapping[int, float]) -> list[Entity]:
    """`score` has every candidate's, by its serial."""
    rival = sum(sorted(score.values(), reverse=True)[_RIVAL - 1 : _RIVAL])
    return [hit for hit in hits if _is_relevant(query, hit, 1 - rival / max(score[hit.serial], rival, 1e-9))]


def _is_relevant(query: Query, entity: Entity, lead: float) -> bool:
    """By how much of the query the note covers, and how much of the note's first line the query does."""
    total = max(query.total, _SMALLEST_STORE)

    def weight(words: Iterable[str]) -> float:
        counts = {word: max(map(query.frequency.__getitem__, query.forms.get(word, ())), default=1) for word in words}
        shares = (
            rarity(count, total) * (_EVERYDAY_WEIGHT if word in _EVERYDAY else 1) for word, count in counts.items()
        )
        return math.fsum(shares) / rarity(1, total)

    held = words_held(query, entity)
    if any("/" in literal and "." in literal and "//" not in literal for literal in literals_in(query, entity)):
        return True
    if not (telling := held - _EVERYDAY):
        return False
    first_line = entity.terms.partition("\n")[0]
    in_line = words_held(query, entity._replace(terms=first_line))
    of_query = weight(held) / weight(query.forms.keys() - _EMPTY)
    of_line = min(weight(in_line) / max(weight(set(first_line.split()) - _EMPTY), 1), 1)
    if len(telling) == 1:
        return of_query >= _MOSTLY or min(of_query, of_line) >= _FAIRLY
    floor = min(_FLOOR + _FLOOR_PER_LOG_NOTE * math.log(total), _HIGHEST_FLOOR)
    floor -= _LEAD_WEIGHT * (min(lead, _LARGEST_LEAD) - _USUAL_LEAD)
    return (of_query + of_line) / 2 >= floor or of_line >= _MOSTLY
