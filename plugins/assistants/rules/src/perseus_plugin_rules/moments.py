"""Rules in a conversation: each once, when it first applies. Every tool call loads this, so it imports little."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from perseus_core import hookimpl

if TYPE_CHECKING:
    from perseus_plugin_conversation import Moment
    from perseus_plugin_rules.delivery import Delivery
    from perseus_plugin_rules.rule import Rule


@hookimpl(trylast=True)  # what does not fit can wait, so others get the room first
def perseus_moment(moment: Moment) -> str | None:
    if not moment.room:
        return None
    state: dict[str, Any] = moment.held.get("rules", {})
    sent: list[str] = state.get("sent", [])
    waiting: list[list[str]] = state.get("waiting", [])
    texts: dict[str, str] = state.get("texts", {})
    if moment.kind == "start" and not state:
        waiting = _unread_instructions(moment) + _messages(_at_the_start(moment, sent), texts)
    elif moment.kind == "tool" and moment.tool.paths:
        # The rules of the file at hand go before a backlog, but not into the middle of a rule.
        begun = int(bool(waiting) and waiting[0][1].startswith("More of "))
        waiting[begun:begun] = _messages(_at_a_touch(moment, sent), texts)
    if not (sent or waiting):
        return None
    said = None
    if waiting:
        from perseus_plugin_conversation import Rendered
        from perseus_plugin_rules.portions import next_portion

        text, waiting = next_portion(waiting, moment.room)
        said = Rendered(text)
    moment.held["rules"] = {"sent": sent, "waiting": waiting, "texts": texts}
    return said


def _unread_instructions(moment: Moment) -> list[list[str]]:
    from perseus_plugin_hosts import loaded_files
    from perseus_plugin_rules.forms import NESTED_NAMES

    loaded = {file.name for file in loaded_files(moment.host, moment.workspace)}
    if not (names := [one for one in NESTED_NAMES if one not in loaded and os.path.isfile(moment.workspace / one)]):
        return []
    from perseus_plugin_rules.unread import pointer

    return pointer(moment, names)


def _at_the_start(moment: Moment, sent: list[str]) -> list[Delivery]:
    from perseus_plugin_rules.finding import Finder, bases_of

    folder = os.path.relpath(moment.folder, moment.workspace).replace(os.sep, "/")
    rules = Finder(moment.workspace, moment.home).in_folders(bases_of("" if folder[0] == "." else f"{folder}/"))
    rules = [rule for rule in rules if rule.when == "always"]
    has_personal = any(os.path.isfile(one / "personal.md") for one in (moment.home, moment.workspace / ".perseus"))
    return _due(moment, [rules], sent, personal=has_personal) if rules or has_personal else []


def _at_a_touch(moment: Moment, sent: list[str]) -> list[Delivery]:
    from perseus_plugin_rules.finding import Finder, bases_of

    paths = [f"{path}/" if os.path.isdir(moment.workspace / path) else path for path in moment.tool.paths]
    rules = Finder(moment.workspace, moment.home).in_folders(base for path in paths for base in bases_of(path))
    # A rule file that the model has just read or written needs no second telling, unless it is live.
    sent += [one.file for one in rules if one.file in paths and one.file not in sent and one.folder != ".perseus/rules"]
    groups = [[rule for rule in rules if rule.applies_to(path)] for path in paths]
    return _due(moment, groups, sent) if any(rule.file not in sent for one in groups for rule in one) else []


def _due(moment: Moment, groups: list[list[Rule]], sent: list[str], *, personal: bool = False) -> list[Delivery]:
    """The rules to send. Each group holds the rules of one path."""
    from perseus_plugin_rules.delivery import Courier
    from perseus_plugin_rules.settings import ENABLED

    courier = Courier(moment)
    deliveries = list(courier.personal()) if personal else []
    for rules in groups:
        if new := [rule.file for rule in rules if rule.file not in sent]:
            deliveries += courier.deliveries(rules, sent) if moment.engine.config[ENABLED] else []
            sent += new
    sent += [delivery.file for delivery in deliveries if delivery.file not in sent]
    return [delivery for delivery in deliveries if delivery.way == "perseus"]


def _messages(deliveries: list[Delivery], texts: dict[str, str]) -> list[list[str]]:
    """Each one's file and message. `texts` has the first file of each text so far, so that a repeat can name it."""
    messages = []
    for delivery in deliveries:
        from perseus_core import code_span

        first = texts.setdefault(delivery.fingerprint, delivery.file)
        repeat = f"{delivery.lead}, are the same as those from {code_span(first)}."
        is_shorter = first != delivery.file and len(repeat) < len(delivery.message)
        messages.append([delivery.file, repeat if is_shorter else delivery.message])
    return messages
