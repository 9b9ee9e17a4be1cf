"""At a prompt, repeating only the calls whose inputs have changed. A render follows if one gives other text."""

import json
import shlex
from contextlib import suppress
from functools import partial

from perseus_core import Job, Options, PerseusError
from perseus_plugin_conversation.context.watching import WHOLE, Watch, is_due, watch_of
from perseus_plugin_conversation.moment import Moment
from perseus_plugin_conversation.settings import NEWS

_CONNECT_SECONDS = 0.5


def may_have_news(moment: Moment, watches: dict[str, Watch] | None) -> bool:
    if not watches or is_due(watches[WHOLE]):
        return True
    due = {key for key, watch in watches.items() if key != WHOLE and is_due(watch)}
    signs = {name for key in watches.keys() - due for name in watches[key].get("signs", ())}
    if not (due or signs) or not moment.engine.config[NEWS]:
        return False
    options = Options(timeout=moment.time_left())
    answers = {name: Job(partial(_ask_again, moment, name, options)) for name in signs}
    for key, watch in watches.items():
        if key in due or any(answers[name].result() != seen for name, seen in watch.get("signs", {}).items()):
            name, arguments = json.loads(key)
            now = watch_of(moment.engine, moment.engine.invoke(name, arguments, options))
            if now["output"] != watch["output"]:
                return True
            watches[key] = now
    return False


def _ask_again(moment: Moment, sign: str, options: Options) -> str:
    """The stamp that the input has now."""
    ctx = moment.engine.context(options)
    with suppress(PerseusError):
        if sign.startswith("tcp://"):
            host, _, port = sign.removeprefix("tcp://").rpartition(":")
            ctx.connect(host, int(port), timeout=_CONNECT_SECONDS)
        else:
            ctx.git(*shlex.split(sign)[1:])
    return next((seen.stamp for seen in ctx.record.inputs if seen.name == sign), "")
