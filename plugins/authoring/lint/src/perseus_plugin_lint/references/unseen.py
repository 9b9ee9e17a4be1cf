"""Judging a path that git has never seen. Mostly it is an example, a generated file or another project's."""

import posixpath
import re

from perseus_plugin_lint.references.history import History
from perseus_plugin_lint.references.mentions import Mention
from perseus_plugin_lint.references.places import Places
from perseus_plugin_lint.references.rot import Rot, dead_path
from perseus_plugin_lint.references.shapes import (
    is_file_name,
    is_in_a_tools_folder,
    is_only_a_suffix,
    is_program,
    is_written_by_hand,
)
from perseus_plugin_lint.references.wording import (
    is_a_pattern_to_follow,
    is_called_a_folder,
    is_placeholder,
    is_pointed_to,
    is_supposed,
    looks_back,
)

_ROOT_FILE = re.compile(
    r"[A-Z_]+\.md|Makefile|Dockerfile|justfile|pyproject\.toml|package\.json|Cargo\.toml|go\.mod|tox\.ini"
    r"|\.pre-commit-config\.yaml"
)
_BUILT = re.compile(r"(?:^|/)(?:build|dist|out|target|coverage|tmp|vendor|generated)(?:/|$)")


class UnseenJudge:
    def __init__(self, places: Places, history: History) -> None:
        self._places = places
        self._files = places.files
        self._history = history

    def judge(self, name: str, mention: Mention) -> Rot | None:
        """A finding only if the name is plainly meant as one of this project's."""
        places = self._places
        if mention.kind == "aside" or name.startswith(("/", "../")) or places.is_somewhere(name):
            return None
        if places.is_about_another_project or is_supposed(mention) or is_placeholder(self._missing_part(name)):
            return None
        if looks_back(mention):
            return None
        is_claim = self._is_rooted_claim(name, mention) if "/" in name else self._is_lone_claim(name, mention)
        is_wrong = is_claim and (mention.kind == "import" or self.should_be_tracked(name, mention))
        return self.rot(name, mention) if is_wrong else None

    def rot(self, name: str, mention: Mention) -> Rot:
        return dead_path(name, mention, "does not exist", self._places.hint_for(name))

    def should_be_tracked(self, name: str, mention: Mention) -> bool:
        """Where the history is whole, it takes a near namesake, or a sentence that sends the reader there."""
        if _BUILT.search(name) or is_in_a_tools_folder(name):
            return False
        is_pointer = is_written_by_hand(name) and (mention.kind == "diagram" or is_pointed_to(mention))
        is_likely = is_pointer or not self._history.is_whole or bool(self._places.meant_by(name))
        return is_likely and not self._history.is_spelled_by_code(name)

    def _is_rooted_claim(self, name: str, mention: Mention) -> bool:
        if mention.kind == "import":
            return is_file_name(name)
        if is_a_pattern_to_follow(mention):
            return False
        starts_here = any(map(self._files.is_folder, self._places.of(name.partition("/")[0])))
        if is_file_name(name):
            return starts_here or bool(self._files.names.ending_in(posixpath.dirname(name)))
        # Without a suffix or a closing slash it may as well be a package's export, a route or a branch.
        is_folder = f"{name}/" in mention.text or mention.text.startswith("./") or is_called_a_folder(mention)
        return starts_here and is_folder and mention.kind != "prose" and "." not in posixpath.basename(name)

    def _is_lone_claim(self, name: str, mention: Mention) -> bool:
        """A lone name of a data file is mostly one that the program reads or writes, not one of the project's."""
        if mention.kind == "import" or (mention.kind == "argument" and mention.text.startswith("./")):
            return is_written_by_hand(name)
        if mention.kind != "span" or is_only_a_suffix(name) or self._history.is_whole:
            return False
        suffix = posixpath.splitext(name)[1]
        is_module = is_program(name) and any(file.endswith(suffix) for file in self._files.names.files)
        return is_module or bool(_ROOT_FILE.fullmatch(name))

    def _missing_part(self, name: str) -> str:
        parts = name.split("/")
        sizes = range(len(parts) - 1, 0, -1)
        return "/".join(parts[next((size for size in sizes if self._places.is_somewhere("/".join(parts[:size]))), 0) :])
