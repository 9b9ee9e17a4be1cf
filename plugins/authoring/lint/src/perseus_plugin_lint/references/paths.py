"""Judging the paths that prose names. Git's memory of one is proof; without that, only a clear claim is reported."""

import re
from collections.abc import Iterator

from perseus_plugin_lint.references.gone import GoneJudge
from perseus_plugin_lint.references.history import History
from perseus_plugin_lint.references.mentions import Mention
from perseus_plugin_lint.references.places import Places
from perseus_plugin_lint.references.rot import Rot
from perseus_plugin_lint.references.shapes import is_file_name, path_in
from perseus_plugin_lint.references.unseen import UnseenJudge
from perseus_plugin_lint.references.wording import (
    is_called_a_folder,
    is_elsewhere,
    is_example,
    is_of_another_revision,
    is_placeholder,
    shows_a_form,
)

_SOME_PROJECT = re.compile(r"(?:(?:my|your)[\w-]+|project(?:[-_]root)?)/")


class PathJudge:
    """For the mentions of one file."""

    def __init__(self, places: Places, history: History) -> None:
        self.places = places
        self.gone = GoneJudge(places, history)
        self.unseen = UnseenJudge(places, history)

    def judge(self, mention: Mention) -> Rot | None:
        name = path_in(mention.text.removeprefix("@") if mention.kind == "import" else mention.text)
        if not name or not _may_be_a_path(name, mention):
            return None
        if mention.kind != "import" and (is_of_another_revision(mention) or shows_a_form(mention)):
            return None
        if self.places.is_accounted_for(name):
            return self.gone.judge_ignored(name, mention)
        return self.gone.judge(name, mention) or self.unseen.judge(name, mention)

    def judge_diagram(self, entries: list[Mention]) -> Iterator[Rot]:
        """A drawing counts as one of this project if most of it is right. Its top may be the project's own name."""
        is_somewhere, top = self.places.is_somewhere, entries[0]
        as_drawn = [entry.path for entry in entries]
        readings = (as_drawn, [path.partition("/")[2] or "." for path in as_drawn])
        names = max(readings, key=lambda paths: sum(is_somewhere(path) for path in paths if path != "."))
        is_ours = sum(map(is_somewhere, names)) * 2 > len(names) and not (is_elsewhere(top) or is_example(top))
        is_ours &= not (self.places.is_about_another_project or _SOME_PROJECT.fullmatch(top.text))
        reported: list[str] = []
        for entry, name in zip(entries, names, strict=True):
            if name == "." or name.startswith(tuple(reported)):
                continue
            is_missing = not self.places.is_accounted_for(name)
            rot = (self.gone.judge if is_missing else self.gone.judge_ignored)(name, entry)
            if not rot and is_missing and is_ours and not is_somewhere(name) and not is_placeholder(entry.text):
                rot = self.unseen.rot(name, entry) if self.unseen.should_be_tracked(name, entry) else None
            if rot:
                reported.append(f"{name}/")
                yield rot


def _may_be_a_path(name: str, mention: Mention) -> bool:
    """A plain word is as likely a command, a scope or a package, even where a folder once had its name."""
    if is_file_name(name):
        return True
    if mention.kind in ("prose", "aside"):
        return mention.kind == "prose" and ("/" in name or mention.text.endswith("/"))
    if "/" in mention.text or "\\" in mention.text or name.startswith("."):
        return True
    return is_called_a_folder(mention)
