"""The one grammar of arguments: words, quoted strings, `key=value` and `|`."""

import re

from perseus_core.errors import ArgumentError

QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+')"""
NAME = r"[A-Za-z_][\w-]*+"

# A quote in the middle of a word, as in --format="%h %s", still protects what it holds. An apostrophe does not.
_WORD = re.compile(
    rf"""(\||(?=\S)(?:([\w.-]++)=)?(?:({QUOTED})(?![^\s|])|((?:[^\s|"'\\]++|\\["'|\\]?|(?<!\w){QUOTED}|["'])*+)))"""
)
_CURLY_QUOTES = "“”‘’„«»"
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "\0", "\\": "\\", '"': '"', "'": "'"}

Word = tuple[str, str, str, str]
"""As written; the key, if any; then the value, either with its quotes or bare."""


def split_words(text: str) -> list[Word]:
    return _WORD.findall(text)


def value_of(word: Word, *, escapes: bool = False) -> str:
    """Without its key and quotes."""
    _, _, quoted, bare = word
    if not quoted:
        return check_bare(bare)
    if "\\" not in quoted:
        return quoted[1:-1]
    pattern = r"""\\(x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|[ntr0\\"'])""" if escapes else r"""\\([\\"'])"""
    return re.sub(pattern, lambda match: _ESCAPES.get(match[1]) or chr(int(match[1][1:], 16)), quoted[1:-1])


def check_bare(value: str) -> str:
    first = value[:1]
    if first and first in _CURLY_QUOTES:
        raise ArgumentError(f"{first} (U+{ord(first):04X}) is a curly quote", 'type a straight " instead')
    if first in ('"', "'") and value.count(first) % 2:
        raise ArgumentError(f"the quote {first} is never closed", "close it on the same line")
    return value


def quote(value: str) -> str:
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
