"""Which findings the author has asked not to see."""

import re
from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatchcase

from perseus_core import Engine, FenceTracker, outside_code_spans
from perseus_plugin_lint.settings import IGNORE, KNOWN_ABSENT

_COMMENT = re.compile(r"(?:<!--|#)\s*perseus: ?ignore(-file)?\b([^>\n]*?)\s*(?:-->|$)")


class Silence:
    """For one file, named from the project's root."""

    def __init__(self, engine: Engine, file: str, text: str) -> None:
        self._everywhere = [[str(pattern).rstrip("/")] for pattern in engine.config[KNOWN_ABSENT]]
        for entry in engine.config[IGNORE]:
            files, _, what = str(entry).partition(" ")
            if fnmatchcase(file, files):
                self._everywhere.append(_names_in(what))
        self._on_line: dict[int, list[list[str]]] = defaultdict(list)
        if "perseus:" in text:
            self._read_comments(text.split("\n"))

    def covers(self, line: int, code: str, subject: str) -> bool:
        rules = [*self._everywhere, *self._on_line[line]]
        return any(not named or code in named or any(fnmatchcase(subject, one) for one in named) for named in rules)

    def _read_comments(self, lines: Sequence[str]) -> None:
        fences = FenceTracker()
        in_block = [fences.covers(line) and bool(fences.open_fence) for line in lines]
        for index, line in enumerate(lines):
            # A comment in a code span, or one for the whole file in a code block, only shows how to write it.
            comment = _COMMENT.search(line)
            if not comment or not any(start <= comment.start() < end for start, end in outside_code_spans(line)):
                continue
            named = _names_in(comment[2].partition(" -- ")[0])
            if not comment[1]:
                for covered in _what_follows(lines, in_block, index) if _is_only_a_comment(line) else [index]:
                    self._on_line[covered + 1].append(named)
            elif not in_block[index]:
                self._everywhere.append(named)


def _names_in(text: str) -> list[str]:
    return [word.rstrip("/") for word in re.findall(r"[^\s,]+", text)]


def _is_only_a_comment(line: str) -> bool:
    return bool(_COMMENT.fullmatch(line.strip()))


def _what_follows(lines: Sequence[str], in_block: Sequence[bool], comment: int) -> range:
    """The next line with text, or all of the code block that it opens."""
    later = range(comment + 1, len(lines))
    first = next((index for index in later if lines[index].strip() and not _is_only_a_comment(lines[index])), comment)
    ends = (index for index in range(first, len(lines)) if in_block[comment] or not in_block[index])
    return range(first, next(ends, len(lines)) + 1)
