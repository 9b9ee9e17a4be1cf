"""Judging a path that git saw renamed or deleted."""

import posixpath
import re

from perseus_plugin_lint.references.history import History
from perseus_plugin_lint.references.mentions import Mention
from perseus_plugin_lint.references.places import Places
from perseus_plugin_lint.references.rot import Rot, dead_path
from perseus_plugin_lint.references.shapes import is_file_name, is_in_a_tools_folder, is_program, is_written_by_hand
from perseus_plugin_lint.references.wording import (
    is_called_a_folder,
    is_elsewhere,
    is_supposed,
    looks_back,
    says_it_is_gone,
)

_MOST_CANDIDATES = 5
_TEMPLATE = re.compile(r"example|sample|template|default|\.dist\b")


class GoneJudge:
    def __init__(self, places: Places, history: History) -> None:
        self._places = places
        self._files = places.files
        self._history = history

    def judge(self, name: str, mention: Mention) -> Rot | None:
        """A finding if git knows the name as one that is gone, and the author can have meant nothing else."""
        if says_it_is_gone(mention) or is_elsewhere(mention):
            return None
        gone, namesakes = self._history.gone, self._files.ending_in(name)
        exact = [place for place in self._places.of(name) if place in gone.ending_in(place)]
        is_lone, is_word = _is_lone(name, mention), _may_be_a_word(name, mention)
        is_found_by_its_end = not (namesakes or is_word or name.startswith("/"))
        for former in exact or (gone.ending_in(name)[:_MOST_CANDIDATES] if is_found_by_its_end else []):
            is_ignored = self._files.is_ignored(former)
            if is_ignored and not self._was_tracked_anyway(former):
                continue
            old_text = self._history.text_before_deletion(former, self._places.file)
            was_named = bool(re.search(rf"(?<![\w/.-]){re.escape(mention.text)}(?![\w-])", old_text))
            # Whoever wrote these words afterwards may have known, and meant the past or a file that is yet to be made.
            is_older = was_named and mention.setting in old_text
            if not is_older and looks_back(mention):
                continue
            if not was_named and (namesakes or (is_lone and not exact) or not _is_plain(name, mention)):
                continue
            renamed = self._history.new_name(former)
            if is_lone and (renamed in namesakes or (is_supposed(mention) and not exact)):
                return None
            if renamed and _tells_of_the_move(mention, renamed):
                return None
            if self._is_a_users_file(name, mention, former if was_named else ""):
                return None
            is_alone = namesakes in ([], [renamed]) and bool(exact or len(gone.ending_in(name)) == 1)
            is_full = bool(exact) and ("/" in name or mention.kind in ("link", "import"))
            is_own = is_full and (is_written_by_hand(name) or not is_file_name(name))
            if not is_older:
                is_certain = is_own and bool(renamed or is_program(name)) and (was_named or is_file_name(name))
                is_certain &= not is_supposed(mention)
            elif is_supposed(mention):
                is_certain = is_own and bool(renamed) and not is_in_a_tools_folder(name)
            else:
                is_certain = True
            is_certain &= is_alone and not is_word and mention.kind != "aside" and (bool(renamed) or not is_ignored)
            return self._rot(name, mention, former, renamed, is_certain)
        return None

    def judge_ignored(self, name: str, mention: Mention) -> Rot | None:
        """For a name that exists, or that a clone is not expected to have."""
        places = self._places.of(name)
        if any(map(self._files.exists, places)) or not any(map(self._files.is_beside_forced_files, places)):
            return None
        rot = self.judge(name, mention)
        return rot if rot and any(map(self._was_tracked_anyway, places)) else None

    def _was_tracked_anyway(self, name: str) -> bool:
        """Most ignored files that git remembers were committed by mistake, and are still in their users' folders."""
        if not (self._files.is_beside_forced_files(name) and name in self._history.gone.ending_in(name)):
            return False
        if renamed := self._history.new_name(name):
            return self._files.is_ignored(renamed) and not _TEMPLATE.search(posixpath.basename(renamed))
        return is_written_by_hand(name)

    def _rot(self, name: str, mention: Mention, former: str, renamed: str | None, is_certain: bool) -> Rot:
        hint = f"git says it is now {renamed}" if renamed else self._places.hint_for(name, "git says it was deleted")
        rot = dead_path(name, mention, "no longer exists", hint)
        if not is_certain:
            return rot
        named = f"names `{name}{'/' * mention.text.endswith('/')}`"
        if not renamed:
            return rot._replace(correction=f"{named}; that no longer exists")
        correction = f"{named}; that is now `{renamed}{'/' * self._files.is_folder(renamed)}`"
        return rot._replace(correction=correction, replacement=self._respelled(name, mention, former, renamed))

    def _respelled(self, name: str, mention: Mention, former: str, renamed: str) -> str:
        """The mention with the new name, from the same starting point. Nothing where it takes more than that."""
        if mention.kind == "diagram":
            before, _, after = mention.text.rpartition(posixpath.basename(former))
            is_in_place = posixpath.dirname(former) == posixpath.dirname(renamed)
            return before + posixpath.basename(renamed) + after if is_in_place else ""
        slash = "/" if name in mention.text else "\\"
        old = name.replace("/", slash)
        if old not in mention.text or re.search(r"[\s`()]", renamed):
            return ""
        start, folder = former.removesuffix(name), posixpath.dirname(self._places.file)
        if name.startswith("/"):
            new = f"/{renamed}"
        elif name.startswith("../") or (mention.kind in ("link", "import") and start.rstrip("/") == folder):
            new = posixpath.relpath(renamed, folder or ".")
        elif renamed.startswith(start) or not (mention.kind == "argument" or mention.text.startswith("./")):
            new = renamed.removeprefix(start)
        else:
            return ""  # it left the folder that the command is run in
        return mention.text.replace(old, new.replace("/", slash), 1)

    def _is_a_users_file(self, name: str, mention: Mention, former: str) -> bool:
        """A project that uses its own program once had the files that the program keeps in its users' folders."""
        if mention.kind in ("link", "import"):
            return False
        if self._places.is_about_another_project:
            return True
        return not (former and is_program(name)) and self._history.is_spelled_by_code(name, since_deletion_of=former)


def _tells_of_the_move(mention: Mention, renamed: str) -> bool:
    return bool(re.search(rf"(?<![\w/.-]){re.escape(renamed)}(?!/?[\w-]|\.\w)", f"{mention.before} {mention.after}"))


def _is_lone(name: str, mention: Mention) -> bool:
    return "/" not in name and mention.kind not in ("link", "import") and not mention.text.startswith("./")


def _may_be_a_word(name: str, mention: Mention) -> bool:
    """Or a route, or two words with a slash between them."""
    if is_file_name(name) or mention.text.endswith("/") or mention.kind in ("link", "import"):
        return False
    is_route = name.startswith("/") and not is_called_a_folder(mention)
    return is_route or mention.kind == "prose" or ("." not in name and "/" not in mention.text)


def _is_plain(name: str, mention: Mention) -> bool:
    """Enough for a finding even though the file did not have this name while it was there."""
    if is_in_a_tools_folder(name) and mention.kind not in ("link", "import"):
        return False
    return not (mention.kind == "aside" or is_supposed(mention) or _may_be_a_word(name, mention))
