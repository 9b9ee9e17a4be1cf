"""JSON, YAML, TOML and dotenv, parsed within limits, with errors that name the line."""

import io
import json
import re
from collections.abc import Callable
from itertools import accumulate
from typing import Any, Literal

from perseus_core.errors import DirectiveError, ParseError
from perseus_core.exports import module_alone
from perseus_core.files.limits import DEFAULT_LIMITS, DataLimits, parse_error

DataKind = Literal["json", "yaml", "toml", "dotenv"]

_KINDS: dict[str, DataKind] = {"json": "json", "jsonc": "json", "yaml": "yaml", "yml": "yaml", "toml": "toml"}
_JSON_STRING = r'("(?:[^"\\\n]|\\.)*+"?)'
_JSON_STRING_OR_COMMENT = _JSON_STRING + r"|//[^\n]*+|/\*[\s\S]*?(?:\*/|\Z)"


class WrittenFloat(float):
    """A JSON number that remembers its spelling, so that version 3.10 is not shown as 3.1."""

    def __init__(self, written: str) -> None:
        self.written = written


_JSON = json.JSONDecoder(parse_float=WrittenFloat)


def kind_of(file_name: str) -> DataKind | None:
    return _KINDS.get(file_name.rpartition(".")[2].lower())


def parse_data(
    text: str, kind: DataKind, shown: str = "the text", *, as_written: bool = True, limits: DataLimits = DEFAULT_LIMITS
) -> Any:
    """The value of a data file; several YAML documents give a list.

    Keys are always strings. With `as_written`, so is every YAML scalar that would otherwise be
    shown differently (`3.10`, `NO`, `22:22`); without it, scalars get their YAML types.
    """
    try:
        if kind == "json":
            _check_json_depth(text, limits)
            return _parse_json(text)
        if kind == "toml":
            return _parse_toml(text)
        if kind == "dotenv":
            return _parse_dotenv(text)
        return read_yaml(text, as_written, limits)[0]
    except RecursionError:
        raise ParseError(f"{shown} is not usable {kind.upper()}: {limits.too_deep()}") from None
    except ParseError as error:
        place = f"{shown}:{error.line}" if error.line else shown
        error.message = f"{place} is not usable {kind.upper()}: {error.message}"
        error.hint = likely_cause(text, error.line)
        raise


def read_yaml(text: str, as_written: bool, limits: DataLimits = DEFAULT_LIMITS) -> tuple[Any, dict[str, int]]:
    """The value, and the line of each key by its dotted path."""
    from perseus_core.files.yaml_reader import YamlReader

    reader = YamlReader(as_written, limits)
    return reader.read(text), reader.lines


def likely_cause(text: str, line: int) -> str:
    """What copying and pasting may have left on the line that a parser stopped at, or on the one before."""
    import unicodedata

    nearby = "\n".join(text.split("\n")[max(line - 2, 0) : line])
    if "```" in nearby:
        return "remove the markdown fence"
    odd = next((char for char in nearby if char in "\xa0\u200b“”‘’"), "")
    return f"replace the {unicodedata.name(odd).lower()} (U+{ord(odd):04X})" if odd else ""


def select(data: Any, path: str, on_key: Callable[[dict[str, Any], str], None] = lambda mapping, key: None) -> Any:
    """The value at a dotted path such as `servers.0.port`. Keys may hold dots themselves."""
    parts = path.split(".") if path else []
    while parts:
        if not (taken := _best_key(data, parts)[1]):
            keys = "the keys there are " + ", ".join(list(data)[:8]) if isinstance(data, dict) and data else ""
            raise DirectiveError(f"path {path} not found: there is no {parts[0]}", keys)
        key, parts = ".".join(parts[:taken]), parts[taken:]
        if isinstance(data, dict):
            on_key(data, key)
        data = data[key if isinstance(data, dict) else int(key)]
    return data


def _best_key(data: Any, parts: list[str]) -> tuple[int, int]:
    """How many parts can be followed at most, and how many of them make the first key on that way."""
    if isinstance(data, list) and parts and re.fullmatch(r"-?\d{1,9}", parts[0]):
        index = int(parts[0])
        return (1 + _best_key(data[index], parts[1:])[0], 1) if -len(data) <= index < len(data) else (0, 0)
    counts = [n for n in range(1, len(parts) + 1) if isinstance(data, dict) and ".".join(parts[:n]) in data]
    ways = [(n + _best_key(data[".".join(parts[:n])], parts[n:])[0], n) for n in counts]
    return max(ways, key=lambda way: way[0], default=(0, 0))


def show_value(value: Any) -> str:
    """A string as it is, and anything else in JSON notation."""
    if isinstance(value, str):
        return value
    return str(value.isoformat()) if hasattr(value, "isoformat") else _as_json(value)


def _as_json(value: Any) -> str:
    if isinstance(value, WrittenFloat):
        return value.written
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_as_json(str(key))}: {_as_json(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_as_json, value)) + "]"
    return json.dumps(value, ensure_ascii=False, default=str)


def _check_json_depth(text: str, limits: DataLimits) -> None:
    """Before decoding: from Python 3.13 on, the decoder can overflow a small stack."""
    if text.count("[") + text.count("{") > limits.nesting:
        brackets = re.findall(r"[\[\]{}]", re.sub(_JSON_STRING_OR_COMMENT, "", text))
        if max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets), default=0) > limits.nesting:
            raise parse_error(limits.too_deep(), 0)


def _parse_json(text: str) -> Any:
    try:
        try:
            return _JSON.decode(text)
        except json.JSONDecodeError:
            return _JSON.decode(_without_comments_and_trailing_commas(text))
    except json.JSONDecodeError as error:
        raise parse_error(error.msg, error.lineno) from None
    except ValueError as error:
        raise parse_error(str(error), 0) from None


def _without_comments_and_trailing_commas(text: str) -> str:
    def blank(match: re.Match[str]) -> str:
        return match[1] or " " + "\n" * match[0].count("\n")

    text = re.sub(_JSON_STRING_OR_COMMENT, blank, text)
    return re.sub(_JSON_STRING + r"|,(?=\s*+[\]}])", blank, text)


def _parse_toml(text: str) -> Any:
    import tomllib

    try:
        return tomllib.loads(text, parse_float=WrittenFloat)
    except ValueError as error:
        line = re.search(r"at line (\d+)", str(error))
        raise parse_error(str(error), int(line[1]) if line else 0) from None


class Dotenv(dict[str, str]):
    """The variables of a dotenv file, and the lines of it that could not be understood."""

    bad_lines: tuple[int, ...] = ()


def _parse_dotenv(text: str) -> Dotenv:
    variables = Dotenv()
    for binding in module_alone("dotenv.parser").parse_stream(io.StringIO(text)):
        if binding.error:
            written = binding.original.string
            variables.bad_lines += (binding.original.line + written[: -len(written.lstrip())].count("\n"),)
        elif binding.key is not None and binding.value is not None:
            variables[binding.key] = binding.value
    return variables
