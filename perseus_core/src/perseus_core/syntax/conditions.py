"""The grammar of `@if` and `@elif`: tests joined by `not`, `and`, `or` and parentheses."""

import re

from perseus_core.diagnostics import closest
from perseus_core.directive import Call
from perseus_core.errors import ArgumentError
from perseus_core.syntax.nodes import Condition, Logic, Match, Test
from perseus_core.syntax.uses import UseReader
from perseus_core.syntax.words import NAME, QUOTED, split_words, value_of

CONDITION_TESTS = {"file.exists": 1, "file.missing": 1, "env.set": 1, "env.unset": 1, "env.eq": 2, "env.neq": 2}
"""With the number of arguments that each takes."""

_MATCH = rf"({NAME})\(\s*({QUOTED})\s*\)\s+(not\s+)?matches\s+/((?:\\.|[^\\])*?)/(i?)(?=\s*(?:$|\)|(?:and|or)\b))"
_ARGUMENT = rf"{QUOTED}|(?:[^\s()]|\([^\s()]*+\))++"


class ConditionParser:
    def __init__(self, text: str, line: int, reader: UseReader, max_nesting: int) -> None:
        self._text = text.strip()
        self._position = 0
        self._line = line
        self._reader = reader
        self._max_nesting = max_nesting

    def parse(self) -> Condition:
        condition = self._chain("or", 0)
        if rest := self._text[self._position :]:
            raise ArgumentError(f"unexpected {rest[:60]} in the condition", "join tests with `and` or `or`")
        return condition

    def _take(self, pattern: str) -> re.Match[str] | None:
        match = re.compile(rf"(?:{pattern})\s*").match(self._text, self._position)
        self._position = match.end() if match else self._position
        return match

    def _chain(self, operator: str, depth: int) -> Condition:
        operands: list[Condition] = []
        while not operands or self._take(rf"{operator}\b"):
            operands.append(self._chain("and", depth) if operator == "or" else self._operand(depth))
        return Logic(operator, tuple(operands)) if len(operands) > 1 else operands[0]

    def _operand(self, depth: int) -> Condition:
        if depth > self._max_nesting:
            raise ArgumentError(f"the condition nests past the limit of {self._max_nesting}", "render.max_nesting")
        if self._take(r"not\b"):
            return Logic("not", (self._operand(depth + 1),))
        if self._take(r"\("):
            inner = self._chain("or", depth + 1)
            if not self._take(r"\)"):
                raise ArgumentError("a ( in the condition is never closed")
            return inner
        if match := self._take(_MATCH):
            return self._match(match)
        return self._test()

    def _test(self) -> Test:
        word = self._take(r"[^\s()]*")
        name = word[0].strip() if word else ""
        if name not in CONDITION_TESTS:
            meant = closest(name, CONDITION_TESTS)
            hint = f"did you mean {meant}?" if meant else f'use {", ".join(CONDITION_TESTS)} or name("…") matches /…/'
            raise ArgumentError(f"{name[:60] or 'nothing'} is not a condition", hint)
        arguments = []
        for _ in range(CONDITION_TESTS[name]):
            if not (argument := self._take(_ARGUMENT)):
                raise ArgumentError(
                    f"{name} needs {'a name and a value' if CONDITION_TESTS[name] > 1 else 'an argument'}"
                )
            written = argument[0].strip()
            is_quoted = re.fullmatch(QUOTED, written)
            arguments.append(value_of((written, "", written, "") if is_quoted else (written, "", "", written)))
        return Test(name, tuple(arguments))

    def _match(self, match: re.Match[str]) -> Condition:
        name, argument, negated, pattern, flag = match.groups()
        known = self._reader.find(name)
        if known is None or known.directive.condition is None:
            raise ArgumentError(f"no installed directive supplies the condition {name}(…)")
        arguments, _ = known.signature.bind_words(split_words(argument))
        test = Match(Call(known.directive, arguments, argument, self._reader.file, self._line), pattern, bool(flag))
        return Logic("not", (test,)) if negated else test
