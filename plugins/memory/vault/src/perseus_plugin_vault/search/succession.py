"""Whether a newer note changes the fact that an older one states. The cues are English, and a verdict is a guess."""

import re

from perseus_plugin_vault.entity import Entity
from perseus_plugin_vault.search.english import STOP_WORDS
from perseus_plugin_vault.search.statement import Statement, statement_of
from perseus_plugin_vault.search.words import index_terms

_ONE_VALUE = r"is|are|uses?|runs?|lives?|defaults?|listens?|points?|targets?|="
_MANY_VALUES = r"ha(?:s|ve)|needs?|requires?|allows?|must|should"
_BY_MEANS_OF = ("with", "by", "via", "through", "using", "from")
_PLACES = frozenset(
    index_terms(
        "staging production prod development dev local locally test ci preview sandbox windows linux macos ios android"
        " mobile web desktop frontend backend client server admin free paid enterprise eu us read write"
    )
)


def may_replace(new: Entity, old: Entity) -> bool:
    if new.workspace != old.workspace or age_order(new) <= age_order(old):
        return False
    if not (after := statement_of(new)) or not after.may_be_news or not (before := statement_of(old)):
        return False
    is_changed = _gives_another_value(after, before) or (bool(after.change) and _is_about(after, before))
    return is_changed and after.words != before.words and not _are_different_things(after, before)


def is_alike(one: Entity, other: Entity) -> bool:
    """Too little to mark either, but enough to show the newer first."""
    first, second = statement_of(one), statement_of(other)
    if not (first and second):
        return False
    shared = set(first.terms) & set(second.terms)
    return 2 * len(shared) >= min(len(set(first.terms)), len(set(second.terms))) > 0


def age_order(entity: Entity) -> tuple[int, int, int]:
    return entity.valid_from, entity.recorded_at, entity.serial


def _are_different_things(new: Statement, old: Statement) -> bool:
    """Staging and production, or the request timeout and the connection timeout."""
    if old.labels - set(re.findall(r"\d+", " ".join(new.words))):
        return True
    places = [_PLACES.intersection(one.terms) for one in (new, old)]
    if all(places) and not (places[0] <= places[1] or places[1] <= places[0]):
        return True
    if len(old.subject) < 2 or old.subject[-1] not in new.terms or set(old.subject) <= set(new.terms):
        return False
    return new.terms.index(old.subject[-1]) > 0


def _is_about(new: Statement, old: Statement) -> bool:
    mine, theirs = set(old.terms), set(new.terms)
    shared = mine & theirs
    if old.subject and set(old.subject) <= theirs:
        # "The API uses Redis" is not changed by "The API now logs request ids".
        has_same_verb = new.verb == old.verb not in ("is", "are", "has", "have")
        is_same_kind = len(old.subject) > 1 or has_same_verb or len(theirs - mine) <= 1 or new.change.endswith("ed")
        if len(shared) > len(set(old.subject)) or (is_same_kind and not _scopes_differ(new, old)):
            return not _names_other_subject(new, old)
    return 2 * len(shared) >= len(mine) and 3 * len(shared) >= len(theirs) and not _names_other_subject(new, old)


def _names_other_subject(new: Statement, old: Statement) -> bool:
    """That the worker now uses Redis says nothing of whether the API does."""
    is_unrelated = set(new.subject).isdisjoint(old.terms) and set(old.subject).isdisjoint(new.terms)
    return bool(new.subject and old.subject and is_unrelated and not old.verb.startswith("own"))


def _scopes_differ(new: Statement, old: Statement) -> bool:
    """As "Redis for sessions" and "S3 for uploads" do."""
    purposes = [re.findall(r"\bfor (?:the )?([a-z]+)", " ".join(one.words)) for one in (new, old)]
    return all(purposes) and set(purposes[0]).isdisjoint(purposes[1])


def _gives_another_value(new: Statement, old: Statement) -> bool:
    """The same sentence but for one number, one means, or one name right after a verb that allows only one."""
    if not new.verb or (new.subject, new.labels, new.verb.rstrip("s")) != (
        old.subject,
        old.labels,
        old.verb.rstrip("s"),
    ):
        return False
    same = next((at for at, pair in enumerate(zip(new.rest, old.rest, strict=False)) if pair[0] != pair[1]), None)
    if same is None:
        return False
    now, then = new.rest[same:], old.rest[same:]
    while now and then and now[-1] == then[-1]:
        now, then = now[:-1], then[:-1]
    if not (0 < len(now) <= 2 and 0 < len(then) <= 2):
        return False
    if now[0][0].isdigit() and then[0][0].isdigit():
        return True
    if same and new.subject and new.rest[same - 1] in _BY_MEANS_OF and not re.fullmatch(_MANY_VALUES, new.verb):
        return True
    comes_first = all(word.lower() in STOP_WORDS for word in new.rest[:same])
    are_names = new.verb not in ("is", "are") or all(
        not side[0].isalpha() or not side[0].islower() for side in (now, then)
    )
    has_topic = bool(new.subject) or len(new.rest) > same + len(now)
    return comes_first and are_names and has_topic and bool(re.fullmatch(_ONE_VALUE, new.verb))
