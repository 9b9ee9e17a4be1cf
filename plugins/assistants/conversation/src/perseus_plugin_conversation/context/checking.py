"""At a prompt, repeating only the calls whose inputs have changed. A render follows if one gives other text."""

import json
import time
from collections.abc import Callable, Mapping
from functools import lru_cache

from perseus_core import Job, Options
from perseus_plugin_conversation.context.hooks import KEY
from perseus_plugin_conversation.context.signs import ask_again
from perseus_plugin_conversation.context.watching import WHOLE, Watch, is_due, watch_of
from perseus_plugin_conversation.moment import Moment
from perseus_plugin_conversation.settings import NEWS

_SLOW_SECONDS = 1.0


@lru_cache(maxsize=1)
def begin_check(moment: Moment) -> Callable[[], bool]:
    """Set git going. The function that is returned waits for it, and says whether there may be news."""
    watches: dict[str, Watch] | None = moment.held[KEY].get("watches")
    if not watches or is_due(watches[WHOLE]):
        return lambda: True
    due = {key for key, watch in watches.items() if key != WHOLE and is_due(watch)}
    signs = {name for key in watches.keys() - due for name in watches[key].get("signs", ())}
    if not (due or signs) or not moment.engine.config[NEWS]:
        return lambda: False
    slow_from, answers = time.monotonic() + _SLOW_SECONDS, ask_again(moment, signs)
    return lambda: _gives_other_text(moment, due, answers, slow_from)


def _gives_other_text(moment: Moment, due: set[str], answers: Mapping[str, Job[str]], slow_from: float) -> bool:
    watches, options = moment.held[KEY]["watches"], Options(timeout=moment.time_left())
    for key, watch in watches.items():
        if key in due or any(answers[name].result() != seen for name, seen in watch.get("signs", {}).items()):
            if time.monotonic() > slow_from:  # a slow git leaves no time for both the call and a render
                return True
            name, arguments = json.loads(key)
            now = watch_of(moment.engine, moment.engine.invoke(name, arguments, options))
            if now["output"] != watch["output"]:
                return True
            watches[key] = now
    return False
