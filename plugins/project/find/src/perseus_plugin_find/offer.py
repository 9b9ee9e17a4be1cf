"""The few files that are named at a prompt, unasked."""

from __future__ import annotations

from typing import TYPE_CHECKING

from perseus_core import Context, code_span
from perseus_plugin_code_index import Index
from perseus_plugin_find.finding import may_show, rank_for, text_of
from perseus_plugin_find.handovers import edited_in, handovers_for
from perseus_plugin_find.novelty import worth_offering
from perseus_plugin_find.places import places_in
from perseus_plugin_find.task import Task

if TYPE_CHECKING:
    from perseus_plugin_conversation import Moment

_HEADING = "Files that may matter here, best first (a guess from Perseus's index):"
_MOST_BYTES = 599


def offer(ctx: Context, index: Index, moment: Moment) -> str | None:
    handovers = handovers_for(ctx)
    handed_over = moment.notes["find.handed_over"] = edited_in(handovers)
    opened = (path for one in handovers if one.conversation == moment.conversation for path in (*one.read, *one.edited))
    seen = moment.notes["find.seen"] = list(dict.fromkeys([*moment.notes.get("find.seen", ()), *opened]))
    ranking = rank_for(ctx, index, Task.of(moment.prompt), handed_over)
    text, room = _HEADING, min(_MOST_BYTES, moment.room)
    for one in worth_offering(ranking, moment):
        path = one.file.path
        if not path.isprintable() or not may_show(ctx, path):
            continue
        places = places_in(index, ranking, one, text_of(ctx, path))[:1]
        where = "".join(f":{place.line} {place.name}".rstrip() for place in places)
        longer = ctx.engine.redact(f"{text}\n- {code_span(path)}{where}")
        if len(longer.encode()) > room:
            break
        text = longer
        seen.append(path)
    return text if text != _HEADING else None
