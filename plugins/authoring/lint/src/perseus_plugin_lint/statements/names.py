"""Judging the variables, functions, classes and ports that prose names. Only what git saw go is reported."""

import re
from collections.abc import Callable, Iterable, Iterator

from perseus_plugin_lint.references.mentions import Mention, part_of
from perseus_plugin_lint.references.rot import Rot
from perseus_plugin_lint.references.wording import is_elsewhere, is_example, says_it_is_gone
from perseus_plugin_lint.statements.vocabulary import Loss, Vocabulary

_VARIABLE = re.compile(r"(?<![\w./<-])[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+(?![\w*>/{-]|\.\w)", re.ASCII)
_NAMED = re.compile(r"(?:\w+(?:\.|::|#))*([A-Za-z_]\w{3,})(\(.*\))?", re.ASCII)
_COMPOUND = re.compile(r"[a-z0-9][A-Z]|[a-z0-9]_[a-z]|[A-Z]{2}[a-z]")
_CALLED_A_SYMBOL = re.compile(r"\W*(?:class|function|method|interface|struct|component)\b")
# It may be another program's, whatever function of the project once had that name.
_CALLED_SOMETHING_ELSE = re.compile(r"[\s*]*(?:MCP )?(?:tool|command|option|flag|skill|event)s?\b")
PORT = re.compile(r"(?i:\blocalhost:|\b127\.0\.0\.1:|\b0\.0\.0\.0:|\bport[ :=*`]+)(\d{4,5})\b(?!\.\d)", re.ASCII)
_DEFINITION = (
    r"\b(?:def|class|func|function\*?|fn|interface|struct|enum|trait|type|fun|record|object|module)\s+"
    r"(?:\([^)]*\)\s*|self\.)?{0}\b"
    r"|\b(?:export const|const|let)\s+{0}\s*(?::[^=]+)?=\s*(?:async\b|function\b|\()|\bexport const {0}\b"
    r"|^\s*(?:(?:public|private|protected|internal|static|async|override)\s+)+(?:[\w<>\[\],.?]+\s+)?{0}\s*[(<]"
)
_PORT_SETTING = r"(?i:port|listen|expose|localhost|addr)|\d:{0}\b|\b{0}:\d|[\"']:{0}\b"
_TEST_FILE = re.compile(r"(?i)(?:^|[/_.-])(?:tests?|specs?|examples?|fixtures?|__tests__)[/_.]")


def judge_names(
    vocabulary: Vocabulary, file: str, mentions: Iterable[Mention], line_of: Callable[[int], int]
) -> Iterator[Rot]:
    unknown = [
        (kind, name)
        for mention in mentions
        for kind, name in _names_in(mention)
        if not (says_it_is_gone(name) or is_elsewhere(name) or is_example(name) or vocabulary.has(name.text))
    ]
    losses = vocabulary.losses(file, {name.text: line_of(name.start) for _, name in unknown})
    for kind, name in unknown:
        if (loss := losses.get(name.text)) and (rot := _JUDGES[kind](name, loss)):
            yield rot


def _names_in(mention: Mention) -> Iterator[tuple[str, Mention]]:
    if mention.kind == "paragraph":
        yield from (("port", part_of(mention, *port.span(1))) for port in PORT.finditer(mention.text))
        yield from (("variable", part_of(mention, *name.span())) for name in _VARIABLE.finditer(mention.text))
    elif mention.kind == "command" and (named := _NAMED.fullmatch(mention.text)) and not named[1].isupper():
        is_code = named[2] or _COMPOUND.search(named[1]) or _CALLED_A_SYMBOL.match(mention.after)
        if is_code and not _CALLED_SOMETHING_ELSE.match(mention.after):
            yield "symbol", mention._replace(text=named[1], start=mention.start + named.start(1))


def _symbol(name: Mention, loss: Loss) -> Rot | None:
    file = _first_file(loss, _DEFINITION.format(name.text))
    return _lost(name, loss, "dead-symbol", f"{name.text} is no longer defined", file) if file else None


def _variable(name: Mention, loss: Loss) -> Rot | None:
    """One that the project only set may still be read by some other program."""
    read = rf"(?i:env)[^\n]*\b{name.text}\b|\$\{{?{name.text}\b|^\W*(?:export |const |static )*{name.text}\s*[=:]"
    file = _first_file(loss, read)
    return _lost(name, loss, "stale-variable", f"nothing uses {name.text} any more", file) if file else None


def _port(number: Mention, loss: Loss) -> Rot | None:
    """Without a new number in its place, the old one may just be a tool's default."""
    file = _first_file(loss, _PORT_SETTING.format(number.text))
    if not (file and loss.successor.isdigit()):
        return None
    hint = f"{file} now has {loss.successor}"
    return Rot(number, "stale-port", f"port {number.text} is no longer used", hint, number.text)


def _lost(name: Mention, loss: Loss, code: str, message: str, file: str) -> Rot:
    hint = f"git says it is now {loss.successor}" if loss.successor else f"git says it was removed from {file}"
    return Rot(name, code, message, hint, name.text)


def _first_file(loss: Loss, pattern: str) -> str:
    files = (file for file, line in loss.lines if re.search(pattern, line[:500]))
    return next((file for file in files if ".env" in file or not _TEST_FILE.search(file)), "")


_JUDGES = {"symbol": _symbol, "variable": _variable, "port": _port}
