"""Splits a shell command line into its simple commands, nested ones included, without running anything.

`shlex` forgets quoting and knows no substitution or here-document, and this folder can add no dependency.
Wherever a shell might read the text differently, this gives up instead of guessing.
"""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

_REDIRECTION = re.compile(r"\d*(<<<|<<-|<<|<&|<>|<(?!\()|>>|>&|>\||>(?!\())|(&>>?)")
_PLAIN_BRACES = re.compile(r"\$\{[^'\"`\\(){}@\n]*\}|\$\{(\w+\[@\]|@)\}")
_ANSI_QUOTED = re.compile(r"\$'((?:[^'\\]|\\.)*)'", re.DOTALL)
_BACKQUOTED = re.compile(r"`((?:[^`\\]|\\.)*)`", re.DOTALL)
_PLAIN_ARRAY = re.compile(r"""(?:[\w \t./*$=:,@+-]|"[\w ./$-]*"|'[^'\n]*')*\)""")
_BLANK = re.compile(r"(?:[ \t]|\\\n)*")
_WORD_END = " \t\n;&|()<>"
_NO_PATTERN = ("[", "[[", "{", "{}")
_MAX_DEPTH = 16


class Unreadable(Exception):
    """What the line would run cannot be told from its text."""


class Word(NamedTuple):
    text: str
    # Part of it is known only at run time: a variable, a substitution, a glob or braces.
    computed: bool = False
    quoted: bool = False


@dataclass
class Command:
    words: list[Word] = field(default_factory=list)
    redirected: list[Word] = field(default_factory=list)
    here_text: list[str] = field(default_factory=list)


class _HereDocument(NamedTuple):
    command: Command
    delimiter: Word
    strips_tabs: bool


def simple_commands(line: str, depth: int = 0) -> list[Command]:
    scanner = _Scanner(line, depth)
    scanner.commands_until(None)
    return [command for command in scanner.found if command.words or command.redirected]


class _Scanner:
    def __init__(self, text: str, depth: int) -> None:
        self.found: list[Command] = []
        self._text = text
        self._at = 0
        self._depth = depth
        # In arithmetic, subscripts and patterns, `#` and `<<` start no comment or here-document.
        self._may_be_in_expression = False

    def commands_until(self, closer: str | None) -> None:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise Unreadable("it is nested too deeply")
        self._scan_commands(closer)
        self._depth -= 1

    def _scan_commands(self, closer: str | None) -> None:
        command, waiting, parentheses = self._new_command(), list[_HereDocument](), 0
        while self._match(_BLANK) and (char := self._peek()):
            if char == "#":
                self._skip_comment()
            elif match := self._match(_REDIRECTION):
                self._redirect(match[1] or match[2], command, waiting)
            elif char not in ";&|()\n":
                command.words.append(self._word())
                if closer and command.words[-1].text == "case":
                    raise Unreadable("a case statement stands inside a substitution")
            elif char == closer and not parentheses and not waiting:
                self._at += 1
                return
            else:
                parentheses += self._separator(waiting)
                command = self._new_command()
        if closer or waiting:
            raise Unreadable("a substitution or here-document is left open")

    def _separator(self, waiting: list[_HereDocument]) -> int:
        """Pass one operator, and return the change in open parentheses."""
        char, before = self._peek(), self._text[: self._at].replace("\\\n", "")[-1:]
        self._at += 1
        if char == "(" and before and before in "(@?*+!":
            self._may_be_in_expression = True
        # After a syntax error in an array, bash drops that line and runs the next, even from inside a quote.
        if char == "(" and before == "=" and not _PLAIN_ARRAY.match(self._text, self._at):
            raise Unreadable("an array holds more than plain words")
        if char == ")" and waiting:
            raise Unreadable("a here-document starts inside parentheses that close before it")
        while char == "\n" and waiting:
            self._here_document(waiting.pop(0))
        return (char == "(") - (char == ")")

    def _new_command(self) -> Command:
        self.found.append(Command())
        return self.found[-1]

    def _skip_comment(self) -> None:
        self._refuse_in_expression()
        self._at += len(self._text[self._at :].partition("\n")[0])

    def _refuse_in_expression(self) -> None:
        if self._may_be_in_expression:
            raise Unreadable("a comment or here-document follows arithmetic, a subscript or a pattern")

    def _redirect(self, operator: str, command: Command, waiting: list[_HereDocument]) -> None:
        self._match(_BLANK)
        target = self._word()
        if operator == "<<<":
            command.here_text.append(target.text)
        elif operator.startswith("<<"):
            self._refuse_in_expression()
            if target.computed or not re.fullmatch(r"[\w.-]+", target.text) or target.text.startswith("-"):
                raise Unreadable("a here-document has an unusual delimiter")
            waiting.append(_HereDocument(command, target, operator == "<<-"))
        elif operator == ">&" and not re.fullmatch(r"[\w./-]+", target.text):
            raise Unreadable("bash expands the target of >& twice")
        else:
            command.redirected.append(target)

    def _here_document(self, document: _HereDocument) -> None:
        lines: list[str] = []
        while (line := self._here_line(document)) != document.delimiter.text:
            if self._at >= len(self._text) or (line.startswith(document.delimiter.text) and ")" in line):
                raise Unreadable("a here-document does not end on a line of its own")
            lines.append(line)
        document.command.here_text.append("\n".join(lines))
        if not document.delimiter.quoted:
            body = _Scanner("\n".join(lines), self._depth)
            body._double_quoted(closer="")
            self.found += body.found

    def _here_line(self, document: _HereDocument) -> str:
        line = self._text[self._at :].partition("\n")[0]
        self._at += len(line) + 1
        if line.endswith("\\") and not document.delimiter.quoted:
            raise Unreadable("a line of an unquoted here-document ends in a backslash")
        return line.lstrip("\t") if document.strips_tabs else line

    def _word(self) -> Word:
        parts: list[Word] = []
        while (char := self._peek()) and (char not in _WORD_END or self._peek(2) in ("<(", ">(")):
            self._may_be_in_expression |= char == "[" and any(part.text != "[" for part in parts)
            parts.append(self._unquoted_part(char))
        text = "".join(part.text for part in parts)
        computed = any(part.computed for part in parts) and text not in _NO_PATTERN
        return Word(text, computed, any(part.quoted for part in parts))

    def _unquoted_part(self, char: str) -> Word:
        if match := self._match(_ANSI_QUOTED):
            if "\\'" in match[1]:
                raise Unreadable("shells disagree on where its $'…' ends")
            return Word(match[1], computed="\\" in match[1], quoted=True)
        if char in "$`<>":
            return self._expansion()
        self._at += 1
        if char == '"':
            return self._double_quoted(closer='"')
        if char == "'":
            text, closed, _ = self._text[self._at :].partition("'")
            if not closed:
                raise Unreadable("a quote is left open")
            self._at += len(text) + 1
            return Word(text, quoted=True)
        if char == "\\":
            escaped = self._escaped()
            return Word(escaped, quoted=bool(escaped))
        return Word(char, computed=char in "*?[{")

    def _double_quoted(self, closer: str) -> Word:
        text, computed = "", False
        while (char := self._peek()) != closer:
            if not char:
                raise Unreadable("a quote is left open")
            if char in "$`":
                text, computed = text + self._expansion().text, True
                continue
            self._at += 1
            text += self._escaped() if char == "\\" and self._peek() in '$`"\\\n' else char
        self._at += len(closer)
        return Word(text, computed, quoted=True)

    def _escaped(self) -> str:
        char = self._peek()
        self._at += len(char)
        return "" if char == "\n" else char

    def _expansion(self) -> Word:
        if self._peek(3) == "$\\\n":
            raise Unreadable("an expansion is split across lines")
        if self._peek(2) in ("$(", "<(", ">("):
            self._at += 2
            self.commands_until(")")
            return Word("$()", computed=True)
        if match := self._match(_BACKQUOTED):
            if "\\" in match[1]:
                raise Unreadable("there are escapes inside backquotes")
            self.found += simple_commands(match[1], self._depth)
            return Word("$()", computed=True)
        if match := self._match(_PLAIN_BRACES):
            return Word(match[0], computed=True)
        if self._peek() == "`" or self._peek(2) in ("${", "$["):
            raise Unreadable("an expansion is left open, or is not a plain variable")
        # `$$` is one expansion, so its second sign starts nothing.
        text = "$$" if self._peek(2) == "$$" else "$"
        self._at += len(text)
        return Word(text, computed=True)

    def _peek(self, length: int = 1) -> str:
        return self._text[self._at : self._at + length]

    def _match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := pattern.match(self._text, self._at):
            self._at = match.end()
        return match
