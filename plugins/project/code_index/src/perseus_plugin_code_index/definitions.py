"""Definitions found by the look of a line, which needs no grammar and is quick enough for every file."""

import re
from typing import NamedTuple

from perseus_plugin_code_index.kinds import language_of


class Definition(NamedTuple):
    name: str
    line: int
    signature: str
    depth: int = 0
    """How many definitions enclose it."""


_MODIFIERS = (
    r"(?:(?:export|default|declare|pub(?:\([\w: ]+\))?|public|private|protected|internal|static|abstract|final|sealed"
    r"|partial|async|unsafe|open|override|data|inline|suspend|readonly|local|typedef|extern|const(?= (?:fn|enum))) )*+"
)
_BY_KEYWORD = (
    rf"[ \t]*+{_MODIFIERS}(?:def|defp|defmodule|class|function\*?|func|fun|fn|struct|enum(?: class)?|union|trait"
    r"|interface|type|module|record|object|protocol|sub|message|macro_rules!) (?:\([^()\n]{1,80}\) )?(?:self\.|&)?"
    r"(?:\w++(?:::|\.))*+(\w++[?!]?)(?= *+(?:$|[^\w ;*,.]|extends|implements|struct|interface|func|do\b|\w+$)|;)"
)
_CONSTANT = rf"{_MODIFIERS}(?:(?:const|let|var|static|#define) (\w++)(?! = require)|([A-Z][A-Z0-9_]{{2,}}+)(?= ?[:=]))"
_NOT_A_STATEMENT = r"(?!(?:if|else|for|foreach|while|switch|catch|return|new|throw|await|case|using|lock|do|super)\b)"
# `int parse(…) {`. A call has no type before its name, and a declaration ends in a semicolon.
_TYPED_FUNCTION = (
    rf"[ \t]*+{_NOT_A_STATEMENT}(?:[\w<@][\w:.<>\[\],?*&]*+ [*&]*+){{1,8}}(?:\w++::)*+(\w++)(?:<[\w, ]+>)?"
    r"\((?:(?![^\n]*;$)|(?=[^\n]*=>))"
)
_PROPERTY = r"[ \t]++public (?:[\w.<>\[\],?]++ ){1,5}(\w++)(?= \{| =>|$)"
_NAME_AT_MARGIN = r"(?:\w++::)*+([a-z_]\w*+) ?\((?![^\n]*;$)"
_SCRIPT_METHOD = (
    rf"[ \t]++{_MODIFIERS}(?:get |set |const )?{_NOT_A_STATEMENT}#?(\w++)"
    r"(?:(?:<[^\n(]*>)?\([^()\n'\"`]*+\)(?::[^\n]*)? \{$"
    r"|(?: =|:) (?:async )?(?:function\b|\([^()\n]*+\)[^\n=]*+=>|\($))"
)
_PATTERNS = {
    suffix: "(?m)^(?:" + "|".join(patterns) + ")"
    for suffixes, patterns in (
        ("py pyi pyx", (r"[ \t]*+(?:async )?(?:def|class) (\w++)(?= ?[(:\[])", _CONSTANT)),
        ("js jsx mjs cjs ts tsx mts cts vue svelte astro", (_BY_KEYWORD, _CONSTANT, _SCRIPT_METHOD)),
        ("java dart groovy", (_BY_KEYWORD, _TYPED_FUNCTION)),
        ("cs", (_BY_KEYWORD, _TYPED_FUNCTION, _PROPERTY)),
        ("c h cc cpp cxx hh hpp hxx cu m mm", (_TYPED_FUNCTION, _BY_KEYWORD, _CONSTANT, _NAME_AT_MARGIN)),
        ("sh bash zsh", (_BY_KEYWORD, r"(\w++) ?\(\)")),
        (
            "go rs kt kts scala fs rb rake php swift ex exs lua pl pm jl zig nim ps1 proto graphql sol cr gleam",
            (_BY_KEYWORD, _CONSTANT),
        ),
    )
    for suffix in suffixes.split()
}
_LONGEST_SIGNATURE = 1000


def likely_definitions(path: str, text: str) -> list[Definition]:
    """In the order of their lines. An unusual layout can hide one, and a line in a string can pass for one."""
    pattern = _PATTERNS.get(language_of(path, text))
    found = []
    line, counted_to = 1, 0
    indents: list[int] = []
    for match in re.finditer(pattern, text) if pattern else ():
        start = match.start()
        line, counted_to = line + text.count("\n", counted_to, start), start
        written = text[start : start + _LONGEST_SIGNATURE].partition("\n")[0]
        indent = len(written) - len(written.lstrip())
        indents = [*(outer for outer in indents if outer < indent), indent]
        found.append(Definition(match[match.lastindex or 0], line, written.strip().rstrip("{: "), len(indents) - 1))
    return found
