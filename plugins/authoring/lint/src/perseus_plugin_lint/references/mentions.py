"""Finding what a markdown text names. Nothing here looks at the disk."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

from perseus_plugin_lint.references.diagrams import diagram_entries

Kind = Literal["link", "import", "span", "argument", "diagram", "prose", "aside", "command", "paragraph"]
"""`argument` is a word of a command. `aside` is where a name proves little: sample code, or a link's label.

A `command` is a whole code span or line of a shell block, and a `paragraph` is all the text of one.
"""

_SHELLS = frozenset({"", "sh", "bash", "shell", "zsh", "fish", "console", "shell-session", "text", "txt", "powershell"})
_NOT_PROSE = re.compile(r"\A---\n.*?\n---\n|<!--.*?-->", re.DOTALL)
_PARAGRAPH = re.compile(r"^[^\S\n]*+\S[^\n]*(?:\n(?![ \t>]*(?:[-*+] |\d+[.)] |#|\||$))[^\n]+)*", re.MULTILINE)
_SPAN = re.compile(r"(?<!`)(`++)(.{1,2000}?)(?<!`)\1(?!`)", re.DOTALL)
_LINK = re.compile(
    r"""\]\(\s*(?:<([^>\n]+)>|((?:[^\s()]|\([^\s()]*\))++))(?:\s+["'][^\n]*?["'])?\s*\)"""
    r"""|^ {0,3}\[[^\]^\n][^\]\n]{0,200}\]:[ \t]*<?([^\s>]++)>?(?=[ \t]*(?:["'(]|$))|\b(?:href|src)="([^"\n]+)\"""",
    re.MULTILINE,
)
_LABEL = re.compile(r"\[[^\[\]]*+\](?=[(\[])")
_URL = re.compile(r"\b[a-z][a-z+]{1,15}://[^\s`]*|\bgit@\S+")
_WORD = re.compile(r"(?:<[\w -]+>|\{[\w,.*/-]*\}|(?<=/)\[[\w.]+\]|(?<=/)\([\w.]+\)(?=/)|[\w.@$~%*/\\+-])++", re.ASCII)
_WIDE_PATH = re.compile(r"[\w.@+-]+(?:/[\w.@+-]*)*")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<!etc)[.!?]\s")
_TITLE = re.compile(r"^#{1,6} (.+)|(?<=\n\n)([*_]*\w[\w ]{0,40}(?::[*_]*|[*_]+:?))$", re.MULTILINE)
_REACH = 300
_SETTING = 24


class Mention(NamedTuple):
    text: str
    start: int
    kind: Kind
    before: str = ""
    """The words that lead up to it, in the same sentence."""
    after: str = ""
    path: str = ""
    """Where that is more than the text: an entry of a diagram has the folders above it."""
    group: int = -1
    """The same for all entries of one diagram."""
    title: str = ""
    """The heading above it, and the last line that is only a label, such as `**Examples:**`."""
    setting: str = ""
    """Itself with the few characters on both sides, by which its line is known again in an older text."""


def mentions_in(text: str) -> Iterator[Mention]:
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    prose = list(text)
    found: list[Mention] = []
    for token in MarkdownIt("commonmark").disable(["inline", "html_block"]).parse(text):
        if token.type in ("fence", "code_block") and token.map:
            first, end = starts[token.map[0]], min(starts[token.map[1]], len(text))
            body = min(starts[token.map[0] + 1], end) if token.type == "fence" else first
            if text.rfind("<!--", 0, first) <= text.rfind("-->", 0, first):
                found += _in_block(text, first, body, end, (token.info.lower().split() or [""])[0])
            prose[first:end] = blanked(text[first:end])
    remaining = _NOT_PROSE.sub(lambda match: blanked(match[0]), "".join(prose))
    for paragraph in _PARAGRAPH.finditer(remaining):
        found += _in_paragraph(paragraph[0], paragraph.start())
    places, titles = [-1], [""]
    heading = ""
    for title in _TITLE.finditer(remaining):
        heading = title[1] or heading
        places.append(title.start())
        titles.append(f"{heading} {title[2] or ''}")
    for mention in found:
        line = bisect_right(starts, mention.start)
        first = max(starts[line - 1], mention.start - _SETTING)
        end = min(starts[line] - 1, mention.start + len(mention.text) + _SETTING)
        yield mention._replace(title=titles[bisect_right(places, mention.start) - 1], setting=text[first:end].strip())


def part_of(whole: Mention, start: int, end: int) -> Mention:
    """A stretch of a paragraph or a command, with the rest of its sentence around it."""
    before = _SENTENCE_END.split(f"{whole.before} {whole.text[max(0, start - _REACH) : start]}")[-1]
    after = _SENTENCE_END.split(whole.text[end : end + _REACH] + whole.after)[0]
    return whole._replace(text=whole.text[start:end], start=whole.start + start, before=before, after=after)


def blanked(text: str) -> str:
    """Spaces in place of the text, so that all else keeps its line and column."""
    return re.sub(r"[^\n]", " ", text)


def _in_block(text: str, first: int, body: int, end: int, language: str) -> Iterator[Mention]:
    lead_in = text[max(0, first - _REACH) : first].rstrip().rpartition("\n\n")[2]
    lead_in = _SENTENCE_END.split(lead_in)[-1]
    code = _URL.sub(lambda match: blanked(match[0]), text[body:end])
    if entries := list(diagram_entries(code)):
        for entry in entries:
            yield Mention(entry.name, body + entry.start, "diagram", lead_in, path=entry.path, group=first)
        return
    for line in re.finditer(r"[^\n]+", code):
        start = body + line.start()
        command, *comment = re.split(r"(?:^|(?<=\s))(?=#)", line[0], maxsplit=1)
        if language in _SHELLS:
            yield Mention(command, start, "command", lead_in, "".join(comment))
            yield Mention(text[start : start + len(line[0])], start, "paragraph", lead_in)
            yield from _words(command, start, "argument", f"{lead_in} ", "".join(comment))
            yield from _words("".join(comment), start + len(command), "aside")
        else:
            yield from _words(line[0], start, "aside")


def _in_paragraph(text: str, offset: int) -> Iterator[Mention]:
    def around(start: int, end: int) -> tuple[str, str]:
        before = _SENTENCE_END.split(text[max(0, start - _REACH) : start])[-1]
        return before, _SENTENCE_END.split(text[end : end + _REACH])[0]

    yield Mention(text, offset, "paragraph")
    plain = _SPAN.sub(lambda match: blanked(match[0]), text)
    labelled = {index for label in _LABEL.finditer(plain) for index in range(*label.span())}
    for span in _SPAN.finditer(text):
        code, start = _URL.sub(lambda match: blanked(match[0]), span[2]), offset + span.start(2)
        before, after = around(*span.span())
        kind: Kind = "aside" if span.start() in labelled else "argument" if len(code.split()) > 1 else "span"
        yield Mention(code, start, "command", before, after)
        if kind == "aside":
            continue  # a link is judged by its target
        if kind == "span" and _WIDE_PATH.fullmatch(code):
            yield Mention(code, start, kind, before, after)
        else:
            yield from _words(code, start, kind, before, after)
    for link in _LINK.finditer(plain):
        target = link.lastindex or 0
        written = link[target].removeprefix("mdc:")  # Cursor's way to link to a file
        yield Mention(written, offset + link.end(target) - len(written), "link", around(*link.span())[0])
    plain = _URL.sub(lambda match: blanked(match[0]), _LINK.sub(lambda match: blanked(match[0]), plain))
    for word in _WORD.finditer(plain):
        name = word[0].strip("*").rstrip(".")
        name = name[1:-1] if name.startswith("_") and name.endswith("_") else name
        if word.start() not in labelled and ("/" in name or "." in name or name.endswith("file") or name.isupper()):
            start = word.start() + word[0].index(name)
            kind = "import" if name.startswith("@") else "prose"
            yield Mention(name, offset + start, kind, *around(*word.span()))


def _words(code: str, offset: int, kind: Kind, before: str = "", after: str = "") -> Iterator[Mention]:
    for word in _WORD.finditer(code):
        lead = before + code[max(0, word.start() - _REACH) : word.start()]
        yield Mention(word[0], offset + word.start(), kind, lead, code[word.end() : word.end() + _REACH] + after)
