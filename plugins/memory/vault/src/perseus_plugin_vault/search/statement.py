"""Reading a short note as a statement: its subject, its verb, and whether it tells of a change."""

import json
import re
from functools import lru_cache
from typing import NamedTuple

from perseus_plugin_vault.body import PROSE_FIELDS, leaves
from perseus_plugin_vault.entity import Entity
from perseus_plugin_vault.search.english import STOP_WORDS
from perseus_plugin_vault.search.query import LIGHT_TERMS
from perseus_plugin_vault.search.words import index_terms

_LONGEST_STATEMENT = 400
_MOST_LINES = 2
_CHANGE = (
    r"rais|lower|increas|decreas|reduc|bump|doubl|halv|extend|shorten|switch|mov|migrat|chang|replac|renam|upgrad"
    r"|downgrad|revert|remov|retir|disabl|dropp|stopp|abandon|deprecat|relocat|reschedul|rotat|updat|transferr"
    r"|swapp|ditch|supersed"
)
_CHANGE_WORD = (
    rf"\b(?:(?:{_CHANGE})ed|now|no longer|any ?more|instead|from now on|as of|cut|took over|taken over|takes over"
    r"|turned (?:off|on)|rolled back|went (?:up|down|back)|these days|correction|actually"
    r"|(?<=we )left|handed (?:over|off)|gave up|got rid of)\b"
)
_ADDITION = r"\b(?:also|too|as well|additionally|in addition|another|second|besides|alongside|added)\b"
_REASON = r"(?:[;(]|\s[-—–]\s|,? \b(?:because|since|after(?! \d)|so|due to|which|to avoid)\b|\.\s).*"
_VERB = (
    r"\b(?:is|are|was|were|uses?|runs?|lives?|ha(?:s|ve)|defaults?|expires?|listens?|points?|goes|go|happens?|takes?"
    r"|needs?|requires?|must|should|owns?|gets?|keeps?|stores?|holds?|allows?|sends?|targets?|deploys?|lasts?"
    r"|starts?|comes?|sits?|stays?|retr(?:y|ies)|times? out)\b|[:=]"
)
_WORD = r"[^\W_](?:[\w./:@+#-]*[\w+#])?"
_FILLER = LIGHT_TERMS | frozenset(index_terms("run live default set always currently"))


class Statement(NamedTuple):
    """The first clause of a short note."""

    words: list[str]
    terms: list[str]
    """Of the words that carry meaning, without numbers."""
    subject: list[str]
    """The terms before its verb."""
    labels: frozenset[str]
    """The numbers there, which tell one thing from another: "Order 66922"."""
    verb: str
    rest: list[str]
    """The words after the verb."""
    change: str
    """The word by which it tells of a change, if any."""
    may_be_news: bool
    """It has a verb or tells of a change, and does not merely add to what is known."""


def statement_of(entity: Entity) -> Statement | None:
    if len(entity.terms) > _LONGEST_STATEMENT or entity.terms.count("\n") > _MOST_LINES:
        return None
    return _statement(entity.body_json)


@lru_cache(maxsize=1024)  # a recall compares each hit with dozens of others
def _statement(body_json: str) -> Statement | None:
    text = next((text for name, text in leaves(json.loads(body_json)) if name in PROSE_FIELDS), "")
    text = " ".join(re.sub(r"(?i)^\W*(?:update|note|decision|correction|fyi)\s*:", "", text).split())
    clause = re.sub(_REASON, "", text)
    clause = clause if clause.count(" ") > 1 else text
    verb = next((found for found in re.finditer(_VERB, clause) if _terms(clause[: found.start()])), None)
    verb = verb or re.search(_VERB, clause, re.IGNORECASE)
    head, rest = (clause[: verb.start()], clause[verb.end() :]) if verb else ("", "")
    if not (terms := _terms(clause)):
        return None
    change = re.search(_CHANGE_WORD, text.lower())
    return Statement(
        re.findall(_WORD, clause.lower()),
        terms,
        _terms(head) if head else [],
        frozenset(re.findall(r"\d+", head)),
        verb[0].lower() if verb else "",
        re.findall(_WORD, rest),
        change[0] if change else "",
        bool(verb or change) and not re.search(_ADDITION, clause, re.IGNORECASE),
    )


def _terms(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", re.sub(_CHANGE_WORD, " ", text.lower()))
    terms = index_terms(" ".join(word for word in words if word not in STOP_WORDS and not word[0].isdigit()))
    return [term for term in terms if term not in _FILLER]
