"""Whether a ranking would tell a conversation anything."""

from __future__ import annotations

from typing import TYPE_CHECKING

from perseus_plugin_handover import opened_in

if TYPE_CHECKING:
    from perseus_plugin_conversation import Moment
    from perseus_plugin_find.ranking import Ranked, Ranking

_MOST_BELIEF_IN_KNOWN = 0.4


def worth_offering(ranking: Ranking, moment: Moment) -> list[Ranked]:
    """The shortlist, less the files that the conversation has been offered, has opened or has named."""
    if not ranking.is_confident():
        return []
    seen, shortlist = {*moment.notes.get("find.seen", ()), *opened_in(moment)}, ranking.shortlist()
    known = {one.file for one in ranking.files if one.file.path in seen or one.file.path in moment.prompt}
    # The confidence was in all of the shortlist. What is left of it must hold most of the belief.
    belief_in_known = sum(one.chance for one in shortlist if one.file in known)
    if ranking.files[0].file in known or belief_in_known > _MOST_BELIEF_IN_KNOWN:
        return []
    return [one for one in shortlist if one.file not in known]
