"""Where to look in a file that was found."""

import math
from bisect import bisect_right
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple

from perseus_plugin_code_index import Index, identifier_terms, likely_definitions
from perseus_plugin_find.matching import rarity, terms_held
from perseus_plugin_find.ranking import Ranked, Ranking

_PLACES = 3
_MOST_DEFINITIONS = 5000


class Place(NamedTuple):
    name: str
    """Of the definition; empty for a line outside any."""
    line: int


def places_in(index: Index, ranking: Ranking, one: Ranked, text: str) -> list[Place]:
    """The definitions whose names, or else whose bodies, have most of the task's rare words."""
    definitions = likely_definitions(one.file.path, text)[:_MOST_DEFINITIONS]
    worth = terms_held(index, ranking.evidence.weights, one.file)
    spelled = set(ranking.task.identifiers.values())
    lines = text.lower().replace("_", "").split("\n")
    starts = [definition.line for definition in definitions]
    bodies = [lines[start - 1 : end - 1] for start, end in pairwise([*starts, len(lines) + 1])]
    # The stem of "library" is "librari".
    held = [{term for term in worth if term.removesuffix("i") in body} for body in map("".join, bodies)]
    # A word that every definition has does not tell them apart.
    worth = {term: value * rarity(sum(term in one for one in held), len(held) + 1) for term, value in worth.items()}
    scores = {}
    for definition, body, terms in zip(definitions, bodies, held, strict=True):
        own = set(identifier_terms(definition.name))
        in_name = sum(worth[term] for term in own.intersection(worth)) / math.log(4 + len(own))
        in_body = sum(worth[term] for term in terms) / math.log(8 + len(body))
        scores[Place(definition.name, definition.line)] = in_name + in_body
    best = nlargest(_PLACES, scores, key=lambda place: (place.name in spelled, scores[place]))
    places = [place for place in best if place.name in spelled or scores[place] > 0.6 * max(scores.values())]
    if one.named and (line := one.named.line or _line_using(one, text)):
        around = bisect_right(starts, line)
        name = definitions[around - 1].name if around else ""
        places = [Place(name, line), *(place for place in places if place.name != name)]
    return places[:_PLACES]


def _line_using(one: Ranked, text: str) -> int:
    if one.named and one.named.how == "uses" and (start := text.find(one.named.identifier)) >= 0:
        return text.count("\n", 0, start) + 1
    return 0
