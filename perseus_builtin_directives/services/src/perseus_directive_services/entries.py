"""The body of a `@services` block."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from perseus_core import DirectiveError, ParseError, parse_data, show_value

KINDS = ("url", "docker", "command", "port")


class Service(NamedTuple):
    name: str
    kind: str = ""
    """The first of KINDS that the entry has."""
    target: str = ""
    host: str = "localhost"


def read_services(body: str, first_line: int) -> list[Service]:
    # YAML would fold bare names on successive lines into one.
    listed = re.sub(r"(?m)^(?=\w[\w.-]*[ \t]*$)", "- ", body)
    try:
        return [_service(entry) for entry in _flattened(parse_data(listed, "yaml", "the list"))]
    except ParseError as error:
        cause = error.message.rpartition("YAML: ")[2]
        raise DirectiveError(f"line {first_line + error.line} is not valid YAML: {cause}") from None


def _flattened(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _flattened(item)
    elif value is not None:
        yield value


def _service(entry: Any) -> Service:
    if not isinstance(entry, dict):
        return Service(show_value(entry))
    kind = next((kind for kind in KINDS if entry.get(kind) not in (None, "")), "")
    target = show_value(entry[kind]) if kind else ""
    return Service(show_value(entry.get("name") or "(unnamed)"), kind, target, str(entry.get("host") or "localhost"))
