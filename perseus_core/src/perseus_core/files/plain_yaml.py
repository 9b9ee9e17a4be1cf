"""The plainest YAML, read without pyyaml, whose import takes a quarter of a small render.

It takes nested maps, lists of scalars and comments, and gives up on all else. A property test
holds it to the real parser's results.
"""

import json
from typing import Any

LITERALS = {"true": True, "false": False, "null": None, "~": None, "": None}
_INDICATORS = "-?:,[]{}#&*!|>'\"%@`"
_TYPED_WORDS = frozenset({"yes", "no", "on", "off", "true", "false", "null"})
_DEEPEST = 3


class NotPlainError(Exception):
    """It takes the real parser."""


def scalar_as_written(text: str) -> Any:
    """A number only where that is shown with the very same characters."""
    if text in LITERALS:
        return LITERALS[text]
    if len(text) < 19 and text.isascii() and text.removeprefix("-").replace(".", "", 1).isdigit():
        number = float(text) if "." in text else int(text)
        return number if repr(number) == text else text
    return text


def read_plain(text: str, as_written: bool) -> tuple[dict[str, Any], dict[str, int]]:
    """The map, and the line of each key by its dotted path."""
    root: dict[str, Any] = {}
    lines: dict[str, int] = {}
    open_maps = [(0, root, "")]
    awaiting = ""  # the last key, if its value is still to come
    list_indent = None
    for number, line in enumerate(text.split("\n"), 1):
        content = line.lstrip(" ")
        _require(line.isprintable())
        if not content or content[0] == "#":
            continue
        indent = len(line) - len(content)
        level, mapping, path = open_maps[-1]
        if content.startswith("- "):
            _require(bool(awaiting) and indent >= level and list_indent in (None, indent))
            mapping[awaiting], list_indent = mapping[awaiting] or [], indent
            mapping[awaiting].append(_value(content[2:], as_written))
            continue
        if awaiting and indent > level and list_indent is None:
            mapping[awaiting] = {}
            open_maps.append((indent, mapping[awaiting], f"{path}{awaiting}."))
        while indent < open_maps[-1][0]:
            open_maps.pop()
        level, mapping, path = open_maps[-1]
        key, colon, rest = content.partition(":")
        _require(indent == level and len(open_maps) <= _DEEPEST and bool(colon) and rest[:1] in ("", " "))
        _require(len(key) < 100 and key.replace("-", "_").isidentifier() and key[0] != "-")
        mapping[key], lines[path + key] = _value(rest, as_written), number
        awaiting, list_indent = key if rest.strip(" ")[:1] in ("", "#") else "", None
    _require(bool(root))
    return root, lines


def _value(written: str, as_written: bool) -> Any:
    written = written.strip(" ")
    first = written[:1]
    if first == "'":
        _require(len(written) > 1 and written[-1] == "'" and "'" not in written[1:-1].replace("''", ""))
        return written[1:-1].replace("''", "'")
    if first == '"':
        _require("\\u" not in written)
        try:
            return json.loads(written)
        except ValueError:
            raise NotPlainError from None
    written = f" {written}".partition(" #")[0].strip(" ")
    if first == "[":
        items = [item.strip(" ") for item in written[1:-1].split(",")] if written != "[]" else []
        _require(written[-1] == "]" and all(item and set(item).isdisjoint("[]{}:?#") for item in items))
        return [_value(item, as_written) for item in items]
    return _plain(written, as_written)


def _plain(text: str, as_written: bool) -> Any:
    if text in LITERALS:
        return LITERALS[text]
    _require(text[0] not in _INDICATORS and ": " not in text and text[-1] != ":")
    value = scalar_as_written(text)
    if isinstance(value, str) and not as_written:
        _require((text[0].isalpha() or text[0] in "/~" or text[1:2].isalpha()) and text.lower() not in _TYPED_WORDS)
        _require(not text[0].isdigit() and text.lower() not in (".inf", ".nan"))
    return value


def _require(condition: bool) -> None:
    if not condition:
        raise NotPlainError
