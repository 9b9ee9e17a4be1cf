"""Just enough of the shell to see which program a line starts, and with what."""

import re
from typing import NamedTuple

_WORD = r"""(?:"(?:[^"\\]|\\.)*"|'[^']*'|<[A-Za-z][\w ./:-]*>|[^\s;&|"']|(?<=>)&)+"""
_TOKEN = re.compile(rf"&&|\|\||[;|&]|{_WORD}")
_TAKES_VALUE = r"--(?:group|only-group|extra|with|python|package|project|directory|env-file)|-p"
# What starts another program without changing what that program does.
_LAUNCHER = re.compile(
    rf"""(?:[A-Za-z_]\w*=(?:"[^"]*"|'[^']*'|[^\s"']*) |(?:time|env|exec|cross-env|fvm|uvx|xvfb-run(?: -a)?) """
    rf"|(?:uv|poetry|pdm|pipenv|rye) run (?:(?:{_TAKES_VALUE}) \S+ |-\S+ )*"
    r"|(?:npx|bunx|pnpx|pnpm exec|npm exec|yarn exec|bundle exec|mise (?:exec|x)|devbox run) (?:-\S* )*"
    r"|(?:c8|nyc) (?:--\S+ )*(?=node |mocha|ava)"
    r"|node (?:--\S+ )*(?=\S*node_modules/\S*/(?:jest|mocha|vitest)\b)"
    r"|appraisal (?:[\w.-]+ )??(?=rake|rspec)"
    r"|(?:docker[ -]compose) (?:run|exec) (?:-\S+ )*[\w-]+ "
    r"|(?:python[\d.]* -m )?coverage run (?:--\S+ )*-m |"
    r"(?:\S*venv/bin/)?python[\d.]* (?:-[WX] ?\S+ |-[A-Z] )*-I?m |php (?=\S*bin/))*"
)
_OTHER_NAMES = {"gradlew": "gradle", "mvnw": "mvn", "python3": "python", "pip3": "pip", "yarnpkg": "yarn"}
NEEDS_A_TERMINAL = r" -(?:it|ti) "
"""Docker refuses these flags in an assistant's shell."""
PLACEHOLDER = re.compile(
    r"<[A-Za-z][^<>]*>|(?<!\$)\{[\w -]+\}|(?<![\w.\"'])\[[\w ./-]+\]|path/to|(?<!/)\.\.\.|…|\b(?:YOUR|your)[_-]|"
    r"(?<= )[A-Z][A-Z_]{3,}(?= |$)"
)


class Call(NamedTuple):
    """One simple command."""

    text: str
    launcher: str
    """Such as `CI=1 uv run `."""
    words: tuple[str, ...]
    """What follows the launcher, with quotes as written."""

    @property
    def core(self) -> str:
        """Without the launcher, the program's folder, or the difference between a wrapper and its tool."""
        program = re.sub(r"^\S*node_modules/.*/(\w+)\.m?js$", r"\1", self.words[0]).rpartition("/")[2]
        return " ".join([_OTHER_NAMES.get(program, program), *self.words[1:]])

    @property
    def program(self) -> str:
        """The one that the shell looks for."""
        return next((word for word in _TOKEN.findall(self.launcher) if not re.match(r"\w+=", word)), self.words[0])


def calls(line: str) -> list[Call]:
    """The commands of a line, less its comment and what only reads their output."""
    groups: list[list[str]] = [[]]
    is_piped = False
    for token in _TOKEN.findall(line[:2000]):
        if token[0] == "#":
            break
        if token in ("&&", "||", ";", "|", "&"):
            is_piped = token == "|"
            groups.append([])
        elif not is_piped and token != "2>&1":
            groups[-1].append(token)
    found = []
    for text in (" ".join(words) for words in groups if words):
        launcher = _LAUNCHER.match(text)
        start = launcher.end() if launcher else 0
        if (words := tuple(_TOKEN.findall(text[start:]))) and not re.match(r"\w+=", words[0]):
            found.append(Call(text, text[:start], words))
    return found
