"""YAML maps. Importing pyyaml takes a quarter of a small render, and most records need none of its rules."""

import json
import re
from typing import Any

from perseus_core import ParseError, parse_data

_LINE = re.compile(r"([A-Za-z_][\w-]{0,99}):(?: +(.*))?")
_LITERALS = {"": None, "null": None, "true": True, "false": False}
# They start something other than a plain string, or a number that needs the full rules.
_INDICATORS = "-?:,[]{}#&*!|>'\"%@`~"
_NEEDS_YAML: Any = object()


def parse_mapping(text: str, shown: str) -> dict[str, Any]:
    """A YAML map, exactly as `parse_data` reads it. Anything else is a ParseError."""
    mapping = parse_flat(text) or parse_data(text, "yaml", shown)
    if not isinstance(mapping, dict | None):
        raise ParseError(f"{shown} is not a map of keys and values")
    return mapping or {}


def parse_flat(text: str) -> dict[str, Any] | None:
    """The map, if each line is a key with a simple value; None if it takes a real parser."""
    mapping = {}
    for line in filter(None, text.split("\n")):
        match = _LINE.fullmatch(line) if line.isprintable() else None
        value = _value((match[2] or "").rstrip(" ")) if match else _NEEDS_YAML
        if not match or value is _NEEDS_YAML:
            return None
        mapping[match[1]] = value
    return mapping


def _value(written: str) -> Any:
    if written in _LITERALS:
        return _LITERALS[written]
    if written[0] == "'" == written[-1] and len(written) > 1 and "'" not in written[1:-1].replace("''", ""):
        return written[1:-1].replace("''", "'")
    if written[0] == '"' and "\\u" not in written:
        try:
            return json.loads(written)
        except ValueError:
            return _NEEDS_YAML
    if written[0] == "[" and written[-1] == "]":
        return _list(written[1:-1])
    if written[0] in _INDICATORS or ": " in written or " #" in written or written[-1] == ":":
        return _NEEDS_YAML
    if written.isascii() and written.replace(".", "", 1).isdigit():
        return int(written) if len(written) < 18 and written.isdigit() and written[0] != "0" else _NEEDS_YAML
    return _NEEDS_YAML if written.lower() in _LITERALS else written


def _list(inside: str) -> Any:
    words = inside.split(", ") if inside else []
    if any(not word or word != word.strip(" ") or not set(word).isdisjoint(",[]{}:?'\"") for word in words):
        return _NEEDS_YAML
    items = [_value(word) for word in words]
    return _NEEDS_YAML if _NEEDS_YAML in items else items
