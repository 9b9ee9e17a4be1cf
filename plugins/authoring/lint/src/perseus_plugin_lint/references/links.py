"""Judging a link within the project, and the heading that it points to. No URL is ever requested."""

import posixpath
import re
from collections.abc import Callable
from functools import cache
from urllib.parse import unquote

from markdown_it import MarkdownIt

from perseus_core import header_span, is_markdown
from perseus_plugin_lint.references.mentions import Mention
from perseus_plugin_lint.references.paths import PathJudge
from perseus_plugin_lint.references.rot import Rot
from perseus_plugin_lint.references.wording import is_placeholder, is_supposed

_NOT_A_PATH = re.compile(r"^[A-Za-z][\w+.-]*:|^//|^www\.|^~|[{}<>$*@]|\.\.\.")
_EXPLICIT_ID = re.compile(r"""\b(?:id|name)=["']?([^"'\s>]+)|\{:?\s*#([\w-]+)|^\(([\w-]+)\)=""", re.MULTILINE)
_HTML_HEADING = re.compile(r"<h[1-6][^>]*>(.*?)</h", re.DOTALL)
_PULLS_IN_TEXT = re.compile(r"--8<--|^:::|\{%|\{\{|\{include\}", re.MULTILINE)
_ALWAYS_THERE = re.compile(r"L\d+.*|top|readme|")


class LinkJudge:
    def __init__(self, paths: PathJudge, own_text: str) -> None:
        self._files = files = paths.places.files
        self._places = paths.places
        self._paths = paths
        self._anchors: Callable[[str], set[str] | None] = cache(
            lambda name: _anchors_of(files.text(name) if name else own_text)
        )

    def judge(self, link: Mention) -> Rot | None:
        if _NOT_A_PATH.search(link.text):
            return None
        target, _, anchor = link.text.partition("#")
        written = unquote(target.partition("?")[0]).replace("\\", "/")
        if not written:
            return self._judge_anchor("", unquote(anchor), link)
        name = posixpath.normpath(re.sub(r":\d+(?:-\d+)?$", "", written))
        if not self._places.is_accounted_for(name):
            # Whatever its sentence says, a link that once worked is now broken.
            if rot := self._paths.gone.judge(name, link._replace(before="", title="")):
                return rot
            is_sample = is_supposed(link) or (is_placeholder(name) and not self._places.meant_by(name))
            is_no_claim = is_sample or self._places.is_about_another_project or self._is_route_of_a_site(name)
            return None if is_no_claim else self._paths.unseen.rot(name, link)
        if not (found := next(filter(self._files.exists, self._places.of(name)), "")):
            return self._paths.gone.judge_ignored(name, link._replace(before="", title=""))
        return self._judge_anchor(found, unquote(anchor), link) if is_markdown(found) else None

    def _is_route_of_a_site(self, name: str) -> bool:
        """Site generators, and forges for `../../issues`, serve addresses that are no file's."""
        stem, suffix = posixpath.splitext(name)
        if suffix not in ("", ".html"):
            return name.startswith("/") and (not is_markdown(name) or bool(self._files.names.ending_in(name[1:])))
        pages = (posixpath.basename(stem) + ending for ending in ("", ".md", ".mdx", ".rst"))
        return name.startswith(("/", "../")) or any(map(self._files.names.ending_in, pages))

    def _judge_anchor(self, file: str, anchor: str, link: Mention) -> Rot | None:
        anchors = None if _ALWAYS_THERE.fullmatch(anchor) else self._anchors(file)
        forms = {anchor, re.sub(r"[-_]\d+$", "", anchor), anchor.removeprefix("user-content-")}
        if anchors is None or anchors.intersection(map(_letters, forms)):
            return None
        message = f"{file or 'this file'} has no heading for #{anchor}"
        return Rot(link, "dead-link", message, "link to a heading that it has", link.text)


def _anchors_of(text: str) -> set[str] | None:
    """None where headings come from elsewhere too."""
    if header_span(text) or _PULLS_IN_TEXT.search(text):
        return None
    tokens = MarkdownIt("commonmark").parse(text)
    headings = (tokens[index + 1].children or [] for index, token in enumerate(tokens) if token.type == "heading_open")
    titles = ["".join(part.content for part in parts if part.type in ("text", "code_inline")) for parts in headings]
    titles += [re.sub(r"<[^>]*>", "", title) for title in _HTML_HEADING.findall(text)]
    # A fence inside a fence can turn the rest of a file inside out, and an assistant still sees the heading.
    titles += re.findall(r"(?m)^#{1,6} (.+)", text)
    return set(map(_letters, [*titles, *map("".join, _EXPLICIT_ID.findall(text))]))


def _letters(title: str) -> str:
    """Renderers agree on the letters of an anchor, and on little else."""
    return "".join(filter(str.isalnum, title.casefold()))
