"""Which source a host gets, and how much of it."""

import os
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

from perseus_core import Document, Engine, Options, PerseusError, Segment, Target, report
from perseus_plugin_conversation.context.hooks import KEY
from perseus_plugin_conversation.context.snapshot import pieces_of, snapshot_of
from perseus_plugin_conversation.context.watching import WHOLE, call_of, place_of, watch_of
from perseus_plugin_conversation.failures import print_failure
from perseus_plugin_conversation.moment import Moment, Rendered
from perseus_plugin_conversation.settings import NEWS, SECONDS_FOR_FILES, budget_of
from perseus_plugin_hosts import Host, Limit, find_host, fit, loaded_files

_FAILED = "Perseus could not render this project's live context. `perseus render .perseus/context.md` says why."
_CHANGED = "Perseus: this has changed. Where it differs from what you were told earlier, this is right.\n\n"
_ROOM_FOR_OTHERS = 1200
_LONGEST_NEWS = 4000


def at_start(moment: Moment) -> str | None:
    try:
        document = _render(moment)
    except PerseusError as error:
        print_failure(str(error))
        moment.held.setdefault(KEY, {})  # empty, it has each prompt try again
        return Rendered(_FAILED) if moment.kind == "start" else None
    if document is None:
        return None
    if moment.held.get(KEY):
        text = _news(moment, document, moment.room - _ROOM_FOR_OTHERS)
    else:
        text = _fitted(moment, _not_in_files(moment, document), moment.room - _ROOM_FOR_OTHERS)
        moment.held[KEY] = snapshot_of(moment.engine, document)
        if moment.host.hook and moment.host.hook.drops_start and not moment.subagent:
            _allow_for_history(moment)
    if not moment.is_preview:
        moment.engine.complete(document, text)
    return Rendered(text)


def at_prompt(moment: Moment) -> str | None:
    engine, held = moment.engine, moment.held[KEY]
    only_reads = partial(_only_reads, engine)
    if not held:  # the start failed
        return at_start(moment)
    if not engine.config[NEWS] or (document := _render(moment, only_reads)) is None:
        return None
    held["pieces"] = [[key, text] for key, text in held["pieces"] if not key or only_reads(key.partition(" ")[0])]
    if text := _news(moment, document, min(moment.room - _ROOM_FOR_OTHERS, _LONGEST_NEWS)):
        moment.notes.setdefault(KEY, {})["in_history"] = moment.held[KEY]["pieces"]
        moment.engine.complete(document, text)
    return Rendered(text)


def after_own_changes(moment: Moment, edited: list[str], *, in_stores: bool) -> None:
    """The model knows what it did in its turn, so the values that follow from that count as told."""
    held = moment.held[KEY]
    if any(str(moment.workspace / path) == held.get("source") for path in edited) and moment.engine.config[NEWS]:
        _accept_prose(moment)
    names = {name for name, place in held.get("follows", []) if place == "workspace" or in_stores}
    if not names or not moment.engine.config[NEWS] or (document := _render(moment, names.__contains__)) is None:
        return
    places = ("workspace", "stores") if in_stores else ("workspace",)
    own_records = dict.fromkeys(one for one in document.records if place_of(one, moment.engine) in places)
    own = {key: text for key, text, record in pieces_of(document) if record in own_records}
    held["pieces"] = [[key, own.get(key, text)] for key, text in held["pieces"]]
    for record in own_records if held.get("watches") else ():
        if (key := call_of(moment.engine, record)) != WHOLE:
            held["watches"][key] = watch_of(moment.engine, record)


def _accept_prose(moment: Moment) -> None:
    """The model has edited the source. What a directive that it added gives is still to be told."""
    held = moment.held[KEY]
    if document := _render(moment, partial(_only_reads, moment.engine)):
        told = dict(held["pieces"])
        held["pieces"] = [[key, told.get(key, "") if key else text] for key, text, _ in pieces_of(document)]


def choose_source(engine: Engine, host: Host) -> Path:
    """The one that the pack renders for this host, else the workspace's."""
    targets = _targets(engine)
    if len({target.source for target in targets}) == 1:
        return targets[0].source
    read = loaded_files(host, engine.workspace, [target.output for target in targets if target.output])
    named = [target.source for target in targets if target.host and find_host(target.host) is host]
    loaded = [target.source for target in targets if target.output in read]
    return next(iter(named + loaded), engine.source)


def _render(moment: Moment, only: Callable[[str], bool] | None = None) -> Document | None:
    source = choose_source(moment.engine, moment.host)
    return preview_render(moment.engine, source) if moment.is_preview else _resolve(moment.engine, source, only)


@lru_cache(maxsize=4)
def preview_render(engine: Engine, source: Path) -> Document | None:
    """As a hook renders it, less the directives that write. An engine renders it once for all its assistants."""
    return _resolve(engine, source, partial(_only_reads, engine))


def _only_reads(engine: Engine, name: str) -> bool:
    """A directive that writes, as `@context-diff` does, is meant to run once for a conversation."""
    return not (known := engine.directives.find(name)) or "write" not in known.directive.effects


def _resolve(engine: Engine, source: Path, only: Callable[[str], bool] | None) -> Document | None:
    budget = budget_of(engine)
    options = Options(timeout=budget + SECONDS_FOR_FILES, wait_timeout=budget, only=only)
    return engine.resolve(source, options) if os.path.lexists(source) else None


def _not_in_files(moment: Moment, document: Document) -> Document:
    from perseus_plugin_conversation.context.loaded import loaded_texts

    if not (known := loaded_texts(moment)):
        return document
    from perseus_plugin_conversation.context.difference import without_known

    in_files, local = document, []
    if any(target.reach == "shared" for target in _targets(moment.engine)):
        from perseus_plugin_reach import local_part, shared_part

        in_files, local = shared_part(moment.engine, document), local_part(moment.engine, document).segments
    segments, overlapping = without_known(in_files.segments, known)
    if not overlapping:
        return document
    lead = f"Current context from Perseus. Where it differs from {', '.join(overlapping)}, this is right.\n\n"
    lacking = [Segment(lead, authored=True), *segments, *[Segment("\n", authored=True)] * bool(local)]
    return document.with_segments((lacking if segments else []) + local)


def _targets(engine: Engine) -> list[Target]:
    try:
        return [target for target in engine.targets() if not target.scoped]
    except PerseusError:
        if not engine.source.is_file():
            raise
        return []  # a fault in an output is no reason to withhold the context


def _news(moment: Moment, document: Document, room: int) -> str:
    from perseus_plugin_conversation.context.news import changes

    segments = changes(moment.held[KEY]["pieces"], document, moment.has_heard, with_clock=moment.cause == "resume")
    moment.held[KEY] = snapshot_of(moment.engine, document)
    if not segments:
        return ""
    return _fitted(moment, document.with_segments([Segment(_CHANGED, authored=True), *segments]), room)


def _allow_for_history(moment: Moment) -> None:
    """This host puts a start's text before its history, where older news would seem to be the last word."""
    notes = moment.notes.setdefault(KEY, {})
    if moment.cause == "compaction":
        notes["in_history"] = moment.held[KEY]["pieces"]
    elif moment.cause == "resume" and "in_history" in notes:
        moment.held[KEY] |= {"pieces": notes["in_history"], "watches": None}


def _fitted(moment: Moment, document: Document, room: int) -> str:
    cap = moment.host.hook.cap if moment.host.hook else None
    limit = Limit(max(room, moment.room // 2), cap.unit if cap else "bytes")
    fitted = fit(document, moment.host, limit, hard=True)
    if moment.kind == "start" and not moment.is_preview:
        report(fitted.diagnostics)
    return fitted.text
