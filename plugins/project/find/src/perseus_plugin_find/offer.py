"""The few files that are named at a prompt, unasked."""

from __future__ import annotations

from typing import TYPE_CHECKING

from perseus_core import Context, code_span
from perseus_plugin_code_index import Index
from perseus_plugin_find.finding import may_show, rank_for, text_of
from perseus_plugin_find.handovers import edited_in, handovers_for
from perseus_plugin_find.places import places_in
from perseus_plugin_find.task import Task

if TYPE_CHECKING:
    from perseus_plugin_conversation import Moment

_HEADING = "Files that may matter here, best first (a guess from Perseus's index):"
_MOST_BYTES = 599


def offer(ctx: Context, index: Index, moment: Moment) -> str | None:
    handovers = handovers_for(ctx)
    handed_over = moment.notes["find.handed_over"] = edited_in(handovers)
    ranking = rank_for(ctx, index, Task.of(moment.prompt), handed_over)
    if not ranking.is_confident():
        return None
    offered: list[str] = moment.notes.get("find.offered", [])
    seen = {path for one in handovers if one.conversation == moment.conversation for path in (*one.read, *one.edited)}
    seen.update(offered)
    known = {one.file for one in ranking.files if one.file.path in seen or one.file.path in moment.prompt}
    # The confidence was in all of the shortlist. What is left of it must hold most of the belief.
    fresh = [one for one in ranking.shortlist() if one.file not in known]
    if ranking.files[0].file in known or sum(one.chance for one in ranking.shortlist() if one.file in known) > 0.4:
        return None
    text, room = _HEADING, min(_MOST_BYTES, moment.room)
    for one in fresh:
        path = one.file.path
        if not path.isprintable() or not may_show(ctx, path):
            continue
        places = places_in(index, ranking, one, text_of(ctx, path))[:1]
        where = "".join(f":{place.line} {place.name}".rstrip() for place in places)
        longer = ctx.engine.redact(f"{text}\n- {code_span(path)}{where}")
        if len(longer.encode()) > room:
            break
        text = longer
        moment.notes["find.offered"] = offered = [*offered, path]
    return text if text != _HEADING else None
