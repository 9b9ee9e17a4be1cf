"""Values inside a line of text: `@{name args}`, and directives that work bare."""

import re
from collections.abc import Iterator

from perseus_core.markdown import outside_code_spans
from perseus_core.syntax.nodes import Invalid, Node, Text, Use
from perseus_core.syntax.uses import UseReader
from perseus_core.syntax.words import NAME, QUOTED

WHOLE_WORD = rf"(?<![\w@/\\.-])@({NAME})(?![@/(]|\.\w)"
_CANDIDATE = rf"@\{{({NAME})(?=[\s}}])|{WHOLE_WORD}"
_BRACED_REST = rf"""((?:(?<!\w){QUOTED}|[^{{}}"]){{0,2000}}+)\}}"""
_OPTION = rf"""[ \t]+([\w-]+)=(?:{QUOTED}|[^\s"'|]*[^\s"'|.,;:!?)*_])"""


def split_line(text: str, line: int, reader: UseReader) -> Iterator[Node]:
    """The line as text and inline values, in order."""
    position = 0
    candidates = re.compile(_CANDIDATE)
    for start, end in outside_code_spans(text):
        for match in candidates.finditer(text, start, end):
            if match.start() >= position and (node := _value_at(match, text, line, reader)):
                yield Text(text[position : match.start()], line)
                position = match.start() + len(node.source)
                if isinstance(node, Use):
                    node = node._replace(column=match.start() + 1, in_table=text.lstrip().startswith("|"))
                yield node._replace(inline=True)
    yield Text(text[position:], line)


def _value_at(match: re.Match[str], text: str, line: int, reader: UseReader) -> Use | Invalid | None:
    name = match[1] or match[2]
    known = reader.find(name) if match[1] or name not in reader.aliases else None
    if known is None or known.directive.body != "none":
        return None
    if match[1]:
        braced = re.compile(_BRACED_REST).match(text, match.end())
        if braced is None:
            return None
        rest, end = braced[1], braced.end()
    elif known.directive.bare:
        end = match.end()
        while (option := re.compile(_OPTION).match(text, end)) and known.signature.option(option[1]):
            end = option.end()
        rest = text[match.end() : end]
        if not name.islower() and not rest:
            return None
    else:
        return None
    return reader.read(name, known, rest, text[match.start() : end], line, match.start() + 1)
