"""A project's instructions, where they stand in a file that only another assistant loads."""

from contextlib import suppress

from perseus_core import PerseusError, code_span
from perseus_plugin_conversation import Moment, loaded_texts
from perseus_plugin_reach import outside_region
from perseus_plugin_rules.settings import ENABLED
from perseus_plugin_setup import is_former_render


def pointer(moment: Moment, names: list[str]) -> list[list[str]]:
    """The file and the message, for an assistant that has no instructions of its own.

    The file is named and not sent, because it may be long, and is written to another assistant.
    """
    engine, workspace = moment.engine, moment.workspace
    if not engine.config[ENABLED] or any(_has_prose(moment, name) for name in loaded_texts(moment)):
        return []
    for name in names:
        if _has_prose(moment, name) and not (_is_render(moment, name) or engine.context().is_ignored(name)):
            where = code_span(name if moment.folder == workspace else str(workspace / name))
            return [
                [name, f"This project's instructions are in {where}, which you have not been given. Read it first."]
            ]
    return []


def _has_prose(moment: Moment, name: str) -> bool:
    """Of people's own, outside the markers. A title or an import is none."""
    try:
        lines = outside_region(moment.engine, moment.engine.context().path(name)).split("\n")
    except (PerseusError, OSError):
        return False
    return any(line.strip() and not line.startswith(("#", "@", "<!--")) for line in lines)


def _is_render(moment: Moment, name: str) -> bool:
    """The hook sends what such a file says, with fresher values."""
    file = moment.workspace / name
    with suppress(PerseusError):  # a fault in the pack is no reason to withhold the rules
        if any(one.output == file and one.reach == "all" for one in moment.engine.targets()):
            return True
    return is_former_render(moment.engine, file)
