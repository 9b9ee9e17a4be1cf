"""A page of Markdown or reStructuredText as headings, paragraphs and shell code."""

import re
from collections.abc import Iterator

from perseus_core import FenceTracker

_SHELL = r"|(?:ba|z|fi)?sh|(?:sh|shell)-?session|shell|console|terminal|te?xt"
# They look like code: :doc:`pytest <pytest:index>`, {ref}`tox`, `black <https://…>`_ and `pre-commit`_.
_SPHINX_LINK = r"(?::(?:doc|ref|pypi|mod|term):|\{(?:doc|ref|pypi)\})`[^`]+`|(?<![`\w])`\w[^`]*`__?(?![\w*])"
_UNDERLINED = r"(?m)^(\w.*)\n(?:(=)={2,}|[-~^]{3,})[ \t]*$(?<!^---)"
_MOST_LINES = 3000


def blocks_of(page: str) -> Iterator[tuple[str, list[str]]]:
    """The kind (`heading`, `text` or `code`) and the lines. A list's item or a table's row is a paragraph."""
    page = re.sub(r"\([\w.-]*env\) ?\$ ", "$ ", page.replace("\N{NO-BREAK SPACE}", " "))  # a prompt may name its venv
    page = re.sub(_UNDERLINED, lambda found: f"#{'#' * (not found[2])} {found[1]}", re.sub(_SPHINX_LINK, "", page))
    return (block for block in _blocks(re.sub(r"[ \t]*\\\n\s*", " ", page).split("\n")[:_MOST_LINES]) if all(block))


def _blocks(lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    fences = FenceTracker()
    kind, block = "", list[str]()
    for line in lines:
        was_open, text = bool(fences.open_fence), line.lstrip("> \t").rstrip()
        if fences.covers(line):
            if not was_open:
                yield kind, block
                language = re.split(r"[`~]{3,}\s*", text)[-1].partition(" ")[0].strip("{}").lower()
                kind, block = "code" if re.fullmatch(_SHELL, language) else "", []
            elif fences.open_fence:
                block.append(text)
            else:
                yield kind, block
                kind, block = "", []
            continue
        is_code = line.startswith(("   ", "\t")) and "`" not in line and not re.match(r"[-*+] |\d+\. ", text)
        new = "code" if text.startswith("$ ") or (is_code and (kind == "code" or not block)) else "text"
        new = "heading" if re.match(r"#{1,6} ", line) else new
        if not text or new != kind or new == "heading" or re.match(r"[-*+] |\d+[.)] |\|", text):
            yield kind, block
            kind, block = new, []
        block += [text] * bool(text)
    yield kind, block
