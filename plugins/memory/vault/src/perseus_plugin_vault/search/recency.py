"""Putting the newer of two notes about the same thing first."""

import sys
from collections.abc import Sequence
from itertools import pairwise

from perseus_plugin_vault.entity import RECALLED_STATUSES, Entity
from perseus_plugin_vault.search.query import Query
from perseus_plugin_vault.search.relevance import words_held
from perseus_plugin_vault.search.statement import statement_of
from perseus_plugin_vault.search.succession import age_order, is_alike, may_replace
from perseus_plugin_vault.store import Filter, Store

_MOST_COMPARED = 12
_MOST_LOOKED_UP = 3
_MOST_NAMESAKES = 12
_LONGEST_TOPIC = 6


def newer_first(
    store: Store, where: Filter, query: Query, ranked: Sequence[Entity], wanted: int
) -> tuple[list[Entity], dict[str, Entity]]:
    """The new order, and by id what may have replaced a hit. That comes in even if the query does not match it."""
    head = list(ranked[: min(wanted, _MOST_COMPARED)])
    found = (other for hit in head[:_MOST_LOOKED_UP] for other in namesakes(store, where, hit))
    others = list({entity.id: entity for entity in (*ranked[: 2 * _MOST_COMPARED], *found)}.values())
    newer = successors(head, others)
    placed: dict[str, Entity] = {}
    for hit in ranked:
        before = [newer[hit.id]] if hit.id in newer else []
        if hit in head and len(query.forms) <= _LONGEST_TOPIC:
            before += [other for other in ranked[:_MOST_COMPARED] if _answers_as_well(query, other, hit)]
        for entity in (*sorted(before, key=age_order, reverse=True), hit):
            placed.setdefault(entity.id, entity)
    return list(placed.values()), newer


def successors(hits: Sequence[Entity], others: Sequence[Entity]) -> dict[str, Entity]:
    # Reading a statement is the costly part, so notes that are older than every hit stay unread.
    oldest = min(map(age_order, hits), default=())
    news = (one for one in others if age_order(one) > oldest and (said := statement_of(one)) and said.may_be_news)
    newest_first = sorted(news, key=age_order, reverse=True)
    pairs = ((hit, next((other for other in newest_first if may_replace(other, hit)), None)) for hit in hits)
    return {hit.id: newer for hit, newer in pairs if newer}


def replaced_by(store: Store, new: Entity) -> list[Entity]:
    """The older notes whose facts a new one seems to change."""
    if not (statement := statement_of(new)) or not statement.may_be_news:
        return []
    new = new._replace(serial=sys.maxsize)  # the store has not told its number
    where = Filter(workspaces=[new.workspace], statuses=RECALLED_STATUSES, archived=False)
    terms = statement.terms[:_LONGEST_TOPIC]
    pairs = pairwise(terms)
    serials = {serial for pair in pairs for serial in store.matching([[pair[0]], [pair[1]]], where, _MOST_NAMESAKES)}
    serials.update(store.matching([terms], where, _MOST_NAMESAKES))
    return [old for old in store.select(where._replace(serials=list(serials)), "newest") if may_replace(new, old)][:2]


def namesakes(store: Store, where: Filter, entity: Entity) -> list[Entity]:
    """The newest notes of its workspace that have its subject."""
    if not (statement := statement_of(entity)):
        return []
    clauses = [[term] for term in statement.subject[:3]] or [statement.terms[:6]]
    where = where._replace(workspaces=[entity.workspace])
    return store.select(where._replace(serials=store.matching(clauses, where, _MOST_NAMESAKES)))


def _answers_as_well(query: Query, other: Entity, hit: Entity) -> bool:
    """A short query names a topic, and being shorter is no reason for an old note on it to win."""
    if other.workspace != hit.workspace or age_order(other) <= age_order(hit) or other.trust < hit.trust:
        return False
    is_exact = query.periods or query.literals
    return not is_exact and is_alike(other, hit) and set() < words_held(query, hit) <= words_held(query, other)
