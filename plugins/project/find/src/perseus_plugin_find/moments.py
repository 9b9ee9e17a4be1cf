"""In a conversation: build the index a little at each quiet moment, and offer files at a prompt."""

from __future__ import annotations

import re
import time
from functools import lru_cache
from typing import TYPE_CHECKING

from perseus_core import DirectiveError, Options, hookimpl, stamp
from perseus_plugin_find.settings import may_index_unasked

if TYPE_CHECKING:
    from perseus_plugin_conversation import Moment

# Someone is waiting at a start and at a prompt; at the end of a turn they have an answer to read.
_INDEXING_SECONDS = {"start": 0.5, "prompt": 0.3, "pause": 1.5}
# Where git itself is slow, a conversation stops paying for it.
_TOO_SLOW_SECONDS, _SLOW_PROMPTS = 2, 2
_GO_AHEAD = frozenset(
    """
    yes yeah yep no nope ok okay sure go on ahead continue proceed please do it that this thanks thank you good great
    looks sounds fine lgtm next again try retry keep going carry and the with for all now stop done
    """.split()  # noqa: SIM905
)


@hookimpl
def perseus_prepare_moment(moment: Moment) -> None:
    if moment.kind == "prompt" and _has_work(moment):
        _would_stay_silent(moment)


@hookimpl
def perseus_moment(moment: Moment) -> str | None:
    if not _has_work(moment):
        return None
    started = time.monotonic()
    try:
        return _index_and_offer(moment)
    except DirectiveError:  # nobody asked, so nobody is told; `perseus find` names the cause
        return None
    finally:
        if moment.kind == "prompt" and time.monotonic() - started > _TOO_SLOW_SECONDS:
            moment.notes["find.slow"] = moment.notes.get("find.slow", 0) + 1


def _has_work(moment: Moment) -> bool:
    if moment.is_preview or (moment.kind == "prompt" and not (moment.room and _may_be_a_task(moment.prompt))):
        return False
    if moment.kind != "prompt" and (moment.notes.get("find.built") or moment.cause in ("subagent", "exit")):
        return False
    is_slow = moment.notes.get("find.slow", 0) >= _SLOW_PROMPTS
    return not is_slow and moment.time_left() >= 0.5 and may_index_unasked(moment.engine)


def _index_and_offer(moment: Moment) -> str | None:
    from perseus_plugin_code_index import Index, was_complete, with_index

    ctx = moment.engine.context(Options(timeout=moment.time_left()))
    if moment.kind == "start" and was_complete(ctx):
        return None  # the first prompt catches up, and a start has already waited for one `git status`
    if moment.kind == "prompt" and _would_stay_silent(moment):
        return None

    def use(index: Index) -> str | None:
        from perseus_plugin_find.offer import offer

        moment.notes["find.built"] = index.is_current
        if moment.kind != "prompt" or not index.is_current:
            return None
        moment.notes["find.git"] = {seen.name: seen.stamp for seen in ctx.record.inputs if seen.kind == "file"}
        return offer(ctx, index, moment)

    return with_index(ctx, min(_INDEXING_SECONDS[moment.kind], moment.time_left() / 3), use)


@lru_cache(maxsize=1)
def _would_stay_silent(moment: Moment) -> bool:
    """By the index as this conversation last saw it, which spares a `git status`. No offer is made from that."""
    from perseus_plugin_code_index import with_last_index
    from perseus_plugin_find.finding import rank_for
    from perseus_plugin_find.novelty import worth_offering
    from perseus_plugin_find.task import Task

    git_files = moment.notes.get("find.git")
    if not git_files or any(stamp(file) != seen for file, seen in git_files.items()):
        return False
    ctx = moment.engine.context(Options(timeout=moment.time_left()))
    task, handed_over = Task.of(moment.prompt), moment.notes.get("find.handed_over", [])
    ranking = with_last_index(ctx, lambda index: rank_for(ctx, index, task, handed_over))
    return ranking is not None and not worth_offering(ranking, moment)


def _may_be_a_task(prompt: str) -> bool:
    """Not a go-ahead, a slash command, or a notice that the assistant wrote to itself."""
    if re.match(r"\s*(?:/[\w:-]+(?:\s|$)|<[a-z_-]+>)", prompt):
        return False
    words = re.findall(r"\w+", prompt[:500].lower())
    return not _GO_AHEAD.issuperset(words) and (len(words) > 1 or len(prompt.strip()) > 10 or not prompt.isascii())
