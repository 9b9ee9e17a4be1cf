"""The context's own answers to the moments. Each imports only what it needs."""

from perseus_core import ConfigError, hookimpl
from perseus_plugin_conversation.moment import Moment, Rendered

KEY = "context"
_WARNED = "context.warned"
_CUT_OFF = "Perseus cannot read its config, so what it told you earlier may be out of date. `perseus render` says why."


@hookimpl(tryfirst=True)
def perseus_prepare_moment(moment: Moment) -> None:
    if moment.kind == "prompt" and moment.room and KEY in moment.held:
        from perseus_plugin_conversation.context.checking import begin_check

        begin_check(moment)


@hookimpl(tryfirst=True)
def perseus_moment(moment: Moment) -> str | None:
    if moment.kind == "start":
        from perseus_plugin_conversation.context.delivery import at_start

        return at_start(moment)
    if moment.kind == "prompt":
        return _at_prompt(moment) if moment.room and KEY in moment.held else None
    if moment.kind == "tool":
        if "perseus" in moment.tool.name.lower() or "perseus " in moment.tool.command:
            moment.notes.setdefault(KEY, {})["changed"] = "stores"
        elif moment.tool.action in ("edit", "shell"):
            moment.notes.setdefault(KEY, {}).setdefault("changed", "workspace")
            if moment.tool.edited:
                edited = moment.notes[KEY].setdefault("edited", [])
                edited += [path for path in moment.tool.edited if path.endswith(".md") and path not in edited]
    elif moment.cause == "turn" and KEY in moment.held and (changed := moment.notes.get(KEY, {}).pop("changed", "")):
        from perseus_plugin_conversation.context.delivery import after_own_changes

        after_own_changes(moment, moment.notes[KEY].pop("edited", []), in_stores=changed == "stores")
    return None


def _at_prompt(moment: Moment) -> str | None:
    from perseus_plugin_conversation.context.checking import begin_check

    is_warned = moment.held.pop(_WARNED, False) or not moment.held[KEY]  # a failed start has said so
    try:
        may_have_news = begin_check(moment)
        if not may_have_news():
            return None
        from perseus_plugin_conversation.context.delivery import at_prompt

        return at_prompt(moment)
    except ConfigError as error:
        from perseus_plugin_conversation.failures import print_failure

        print_failure(str(error))
        moment.held[_WARNED] = True
        return None if is_warned else Rendered(_CUT_OFF)
