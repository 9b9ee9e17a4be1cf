"""Recalling: from a request to ranked entities and an honest account of how complete they are."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from perseus_core import PerseusError
from perseus_plugin_vault.entity import GLOBAL, RECALLED_STATUSES, Entity
from perseus_plugin_vault.errors import Refused, StoreError
from perseus_plugin_vault.search.candidates import candidates
from perseus_plugin_vault.search.english import STOP_WORDS
from perseus_plugin_vault.search.query import analyse, rarity
from perseus_plugin_vault.search.relevance import above_the_floor
from perseus_plugin_vault.search.scoring import literals_in, scores
from perseus_plugin_vault.search.words import words
from perseus_plugin_vault.store import Filter, Store
from perseus_plugin_vault.timeline import When, holding, versions
from perseus_plugin_vault.vault import Vault

Status = Literal["fresh", "partial", "timeout", "unavailable", "empty", "stale"]

_ONLY_WHEN_ASKED = ("conversation", "transcript")
_PERSONAL = ("preference", "personal")
_REINFORCEMENT = 0.25
_POOL = 64
_MEANING_WEIGHT = 8
_LINKED_SHARE = 0.5
_MOST_TRIGGER_WORDS = 200


class Request(NamedTuple):
    query: str = ""
    limit: int = 10
    offset: int = 0
    mode: str | None = None  # fts5, dense or hybrid; by default hybrid where there is a model
    category: str | None = None
    type: str | None = None
    topic_path: str = ""
    min_decay: float = 0
    workspace: str | None = None
    scope_weight: float | None = None
    include_archived: bool = False
    personal: bool = False
    trust_weight: float = 0.15
    when: When = When()
    reinforce: bool | None = None  # by default, unless a model was asked for by name
    deadline_ms: int | None = None
    only_relevant: bool = False  # leave out what is under the floor for being offered unasked
    rerank: bool = False

    def filter(self) -> Filter:
        hidden = _ONLY_WHEN_ASKED if self.personal else _ONLY_WHEN_ASKED + _PERSONAL
        with_global = [GLOBAL] if self.scope_weight and self.workspace else []
        return Filter(
            categories=[self.category] if self.category else None,
            hidden_categories=None if self.category else hidden,
            workspaces=None if self.workspace is None else [self.workspace, *with_global],
            type=self.type or None,
            statuses=RECALLED_STATUSES,
            archived=None if self.include_archived else False,
            topic_prefix=self.topic_path,
            min_decay=self.min_decay or None,
            with_history=self.when.is_set,
        )


class Outcome(NamedTuple):
    status: Status = "fresh"
    reason: str = ""


class Recalled(NamedTuple):
    entities: list[Entity]
    outcome: Outcome
    newer: Mapping[str, Entity] = {}  # by id, what may have replaced a hit


def recall(vault: Vault, request: Request) -> Recalled:
    wanted = request.offset + request.limit
    newer: Mapping[str, Entity]
    if not request.query.strip():
        from perseus_plugin_vault.search.recency import successors

        found, outcome = _listed(vault.store, request, wanted), Outcome()
        newer = {} if request.when.is_set else successors(found[:_POOL], found[:_POOL])
    else:
        found, outcome, newer = search(vault, request, wanted)
    found = found[request.offset : wanted]
    by_default = bool(request.query.strip()) and request.mode in (None, "fts5") and not request.when.is_set
    if by_default if request.reinforce is None else request.reinforce:
        _reinforce(vault, [entity.id for entity in found])
    if not found and outcome.status == "fresh":
        outcome = Outcome("empty", _why_empty(vault.store, request))
    return Recalled(found, outcome, newer)


def recall_when(vault: Vault, context: str, request: Request) -> list[Entity]:
    """Entities with a trigger that holds a word of the context, strongest first."""
    cues = {word: None for word in words(context) if (len(word) >= 3 or not word.isascii()) and word not in STOP_WORDS}
    where = request.filter()._replace(trigger_words=list(cues)[:_MOST_TRIGGER_WORDS])
    return vault.store.select(where, "strongest", request.limit) if cues else []


def confidence(entity: Entity, rank: int, count: int) -> float:
    return 0.5 * (count - rank) / count + 0.3 * entity.trust + 0.2 * entity.decay_score


def _reinforce(vault: Vault, ids: Sequence[str]) -> None:
    """Count a retrieval. A busy or read-only store loses the count, and the recall still succeeds."""
    if not ids:
        return
    with suppress(StoreError), vault.store.transaction(expendable=True):
        for entity in vault.store.select(Filter(ids=ids)):
            vault.store.put(
                entity._replace(
                    decay_score=min(entity.decay_score + _REINFORCEMENT, 1.0),
                    retrieval_count=entity.retrieval_count + 1,
                    accessed_at=vault.clock(),
                )
            )


def _listed(store: Store, request: Request, wanted: int) -> list[Entity]:
    if not request.when.is_set:
        return store.select(request.filter(), "newest", wanted)
    found: list[Entity] = []
    size, offset = max(wanted, _POOL), 0
    while len(found) < wanted and (page := store.select(request.filter(), "newest", size, offset)):
        found += _at_the_time(store, request, page)
        size, offset = size * 2, offset + size
    return found


def search(vault: Vault, request: Request, wanted: int) -> Recalled:
    """The hits in order, of which the first `wanted` count. Unlike `recall`, it explains and reinforces nothing."""
    started = time.monotonic()
    store, where, pool = vault.store, request.filter(), max(_POOL, wanted)
    if request.mode == "dense" and not vault.embedder:
        raise Refused("dense recall needs a model", hint="install the [semantic] extra, then `perseus semantic fetch`")
    query = analyse(store, "" if request.mode == "dense" else request.query)
    by_words = store.select(where._replace(serials=candidates(store, query, where, pool)))
    by_words = [entity for entity in by_words if query.is_met_by(entity.terms)]
    entities = {entity.serial: entity for entity in by_words}
    score = dict(zip(entities, scores(query, by_words), strict=True))

    outcome = Outcome()
    if request.deadline_ms is not None and (time.monotonic() - started) * 1000 > request.deadline_ms:
        outcome = Outcome("timeout", "the deadline passed, so only keywords were searched")
    elif request.mode == "hybrid" or (vault.embedder and request.mode != "fts5"):
        cosines, outcome = _by_meaning(vault, request, pool, list(entities))
        new = store.select(where._replace(serials=[serial for serial in cosines if serial not in entities]))
        entities |= {entity.serial: entity for entity in new}
        # In units of one rare word, so that the balance holds in a store of any size.
        unit = _MEANING_WEIGHT * rarity(1, query.total)
        score = {serial: score.get(serial, 0) + unit * max(cosines.get(serial, 0), 0) for serial in entities}
        if request.mode != "dense":
            _add_linked(store, where, entities, score)

    # Whoever asks for a path or an identifier alone wants it, and nothing that merely resembles it.
    is_literal = bool(query.literals) and len(request.query.split()) == 1

    def standing(entity: Entity) -> tuple[bool, float, int]:
        is_outside = request.workspace and entity.workspace == GLOBAL
        scope = (request.scope_weight or 0) if is_outside else 1
        weighed = round(score[entity.serial] * scope * (1 + request.trust_weight * entity.trust), 9)
        return is_literal and bool(literals_in(query, entity)), weighed, entity.recorded_at

    ranked = sorted(entities.values(), key=standing, reverse=True)
    if request.rerank and vault.reranker and not (is_literal or request.when.is_set):
        from perseus_plugin_vault.search.reranking import reranked

        weighed = {serial: standing(entity)[1] for serial, entity in entities.items()}
        try:
            ranked = reranked(vault.reranker, request.query, query, ranked, weighed)
        except PerseusError as error:
            outcome = Outcome("partial", f"the hits were not reranked: {error}")
    if request.only_relevant:
        ranked = above_the_floor(query, ranked[: 2 * wanted], score)
    if request.when.is_set or not ranked:
        return Recalled(_at_the_time(store, request, ranked), outcome)
    from perseus_plugin_vault.search.recency import newer_first

    ranked, newer = newer_first(store, where, query, ranked, wanted)
    return Recalled(ranked, outcome, newer)


def _by_meaning(vault: Vault, request: Request, pool: int, also: Sequence[int]) -> tuple[dict[int, float], Outcome]:
    if vault.embedder is None:
        return {}, Outcome("partial", "no model is installed, so only keywords were searched")
    from perseus_plugin_vault.search import meaning

    try:
        cosines, complete = meaning.similar(vault.store, vault.embedder, request.query, request.filter(), pool, also)
    except PerseusError as error:
        if request.mode == "dense":
            raise
        return {}, Outcome("partial", f"only keywords were searched: {error}")
    behind = Outcome("stale", "some memories have no vectors yet; `perseus semantic fetch` adds them")
    return cosines, Outcome() if complete else behind


def _add_linked(store: Store, where: Filter, entities: dict[int, Entity], score: dict[int, float]) -> None:
    """What a hit links to comes in below it."""
    offers: dict[str, float] = {}
    for serial, entity in entities.items():
        for link in entity.links:
            offers[link.target_id] = max(offers.get(link.target_id, 0), _LINKED_SHARE * score[serial])
    for neighbour in store.select(where._replace(ids=list(offers))):
        entities[neighbour.serial] = neighbour
        score[neighbour.serial] = max(score.get(neighbour.serial, 0), offers[neighbour.id])


def _at_the_time(store: Store, request: Request, found: Sequence[Entity]) -> list[Entity]:
    """Of these versions, the ones that held at the time asked for. A forgotten entity's past is forgotten too."""
    held: dict[int, Entity] = {}
    for entity_id in {entity.id for entity in found}:
        history = versions(store, entity_id)
        if history and (request.include_archived or not history[-1].archived):
            held |= {version.serial: version for version in holding(history, request.when)}
    return [held[entity.serial] for entity in found if entity.serial in held]


def _why_empty(store: Store, request: Request) -> str:
    pending = request.filter()._replace(statuses=["proposed"], with_history=False)
    if candidates(store, analyse(store, request.query), pending, 1):
        return "pending_review"
    return "no_match"
