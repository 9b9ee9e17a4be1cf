"""Which findings the author has asked not to see."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

from perseus_core import Engine
from perseus_plugin_lint.settings import IGNORE, KNOWN_ABSENT

_COMMENT = re.compile(r"(?:<!--|#)\s*perseus: ?ignore(-file)?\b([^>\n]*?)\s*(?:-->|$)")
_FENCES = ("```", "~~~")


class Silence:
    """For one file, named from the project's root."""

    def __init__(self, engine: Engine, file: str, text: str) -> None:
        self._everywhere = [[str(pattern).rstrip("/")] for pattern in engine.config[KNOWN_ABSENT]]
        for entry in engine.config[IGNORE]:
            files, _, what = str(entry).partition(" ")
            if fnmatchcase(file, files):
                self._everywhere.append(what.split())
        self._on_line: dict[int, list[str]] = {}
        lines = text.split("\n")
        for index, line in enumerate(lines):
            if comment := _COMMENT.search(line):
                named = [word.rstrip("/") for word in re.split(r"[\s,]+", comment[2].partition(" -- ")[0]) if word]
                if comment[1]:
                    self._everywhere.append(named)
                else:
                    covered = _what_follows(lines, index) if line.strip() == comment[0] else [index]
                    self._on_line |= {number + 1: named for number in covered}

    def covers(self, line: int, code: str, subject: str) -> bool:
        rules = [*self._everywhere, *([self._on_line[line]] if line in self._on_line else [])]
        return any(not named or code in named or any(fnmatchcase(subject, one) for one in named) for named in rules)


def _what_follows(lines: Sequence[str], comment: int) -> range:
    """The next line with text, or all of the code block that it opens."""
    first = next((index for index in range(comment + 1, len(lines)) if lines[index].strip()), comment)
    closing = (index for index in range(first + 1, len(lines)) if lines[index].lstrip().startswith(_FENCES))
    return range(first, (next(closing, len(lines)) if lines[first].lstrip().startswith(_FENCES) else first) + 1)
