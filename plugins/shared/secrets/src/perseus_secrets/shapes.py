"""Finding secrets by their shape.

Every expression starts at a literal and never backtracks over more than a bounded stretch, which keeps the search
linear. None is compiled before its literal has been seen.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from perseus_secrets.vendors import SHAPES


class Finding(NamedTuple):
    start: int
    end: int
    rule: str
    replacement: str = ""


_SHORTEST_TOKEN = 15
_KEY_HEADER = r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_KEY_FOOTER = r"-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
_SAMPLE = r"(?i)x{12}|[-_](?:your|here|placeholder)(?![a-z\d])"


def by_shape(text: str, *, authored: bool) -> Iterator[Finding]:
    # Line by line, since all the words of a long text would take ten times its memory.
    words = [word for line in text.split("\n") for word in line.split() if len(word) >= _SHORTEST_TOKEN]
    if long_words := " ".join(words):
        for marker in filter(long_words.__contains__, SHAPES):
            rule, real, loose = SHAPES[marker]
            if pattern := real if authored else loose or real:
                for match in _near(marker, pattern, text):
                    if not re.search(_SAMPLE, match[0]):
                        yield Finding(*match.span(match.lastindex or 0), rule)
    if "PRIVATE KEY" in text:
        yield from _private_keys(text, authored)


def _near(marker: str, pattern: str, text: str) -> Iterator[re.Match[str]]:
    """The matches that start where `marker` does, which is much faster to look for."""
    position = text.find(marker)
    while position >= 0:
        # At the start of a word only: `task-…` holds no `sk-` token. An escape such as `\n` or `%20` ends a word.
        before = text[max(position - 3, 0) : position]
        in_word = marker[0].isalnum() and before[-1:].isalnum() and before[-1].isascii()
        is_escape = before[-2:-1] == "\\" or (len(before) == 3 and before[0] == "%")
        if match := None if in_word and not is_escape else re.compile(pattern).match(text, position):
            yield match
        position = text.find(marker, match.end() if match else position + 1)


def _private_keys(text: str, authored: bool) -> Iterator[Finding]:
    # Without a footer, as after a cut, the key ends where its lines of base64 do.
    body = (
        r"(?:\s|\\n|[A-Za-z0-9+/=]{16,}+|[A-Za-z0-9+/=]++(?=\s*+(?:-----|\\n))"
        r"|(?:Proc-Type|DEK-Info|Version|Comment): .*+)*+"
    )
    for match in re.finditer(f"{_KEY_HEADER}({body})({_KEY_FOOTER})?", text):
        if len(match[1].replace("\\n", "").strip()) >= (60 if authored else 1):
            yield Finding(match.start(), match.start() + len(match[0].rstrip()), "private_key")
