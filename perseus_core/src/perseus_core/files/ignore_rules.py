"""The lines of a .gitignore. Most are matched with string tests; pathspec, slow to import, takes the rest."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import partial
from typing import NamedTuple

Matcher = Callable[[str], object]


class Rule(NamedTuple):
    ignores: bool
    folders_only: bool
    by_name: bool
    """It matches a name at any depth, rather than a path from the file's own folder."""
    matches: Matcher


def parse_rule(line: str) -> Rule | None:
    pattern = line if line.endswith("\\ ") else line.rstrip(" ")
    if not pattern or pattern[0] == "#":
        return None
    ignores, folders_only = pattern[0] != "!", pattern[-1] == "/"
    pattern = pattern.removeprefix("!").removesuffix("/")
    if pattern.startswith("**/") and "/" not in pattern[3:]:
        pattern = pattern[3:]
    if "**" in pattern or "\\" in pattern or "[^" in pattern:
        matcher = _by_library(pattern)
        return matcher and Rule(ignores, folders_only, False, matcher)
    if "/" not in pattern:
        return Rule(ignores, folders_only, True, _name_matcher(pattern))
    return Rule(ignores, folders_only, False, partial(_parts_match, pattern.removeprefix("/").split("/")))


def _name_matcher(glob: str) -> Matcher:
    head, star, tail = glob.partition("*")
    if "?" in glob or "[" in glob or "*" in tail:
        return partial(fnmatchcase, pat=glob)
    if not star:
        return glob.__eq__
    return lambda name: name.startswith(head) and name.endswith(tail, len(head))


def _parts_match(globs: list[str], path: str) -> bool:
    if path.count("/") + 1 != len(globs):
        return False
    return all(_name_matcher(glob)(part) for glob, part in zip(globs, path.split("/"), strict=True))


def _by_library(pattern: str) -> Matcher | None:
    from pathspec.util import lookup_pattern

    try:
        compiled = lookup_pattern("gitignore")(f"\\{pattern}" if pattern[0] in "!#" else pattern)
    except (ValueError, re.error):
        return None  # git skips a malformed line too
    regex = getattr(compiled, "regex", None)
    return regex.search if regex else None
