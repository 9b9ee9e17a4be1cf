"""Checking a model's claims against the sources. Places are found here, never taken from the model."""

import re
from typing import Any, NamedTuple

from perseus_directive_synthesize.sources import Source

MIN_QUOTE_LENGTH = 10
"""A shorter quote, such as "the", is in every file. A whole line may be shorter."""


class Citation(NamedTuple):
    source_id: str
    label: str
    line_start: int
    line_end: int
    quote: str

    @property
    def place(self) -> str:
        return f"{self.label}:{self.line_start}" + (f"-{self.line_end}" if self.line_end > self.line_start else "")


class Claim(NamedTuple):
    text: str
    citations: tuple[Citation, ...] = ()
    fault: str = ""
    """Why it is dropped."""
    bad_quote: str = ""

    def describe(self) -> dict[str, Any]:
        if self.fault:
            return {"text": self.text, "reason": self.fault} | ({"quote": self.bad_quote} if self.bad_quote else {})
        return {"text": self.text, "citations": [citation._asdict() for citation in self.citations]}


def check_claim(offered: Any, sources: list[Source], *, compare: bool) -> Claim:
    if not isinstance(offered, dict) or not isinstance(offered.get("text"), str) or not offered["text"].strip():
        return Claim("", fault="no text")
    text, cited = " ".join(offered["text"].split()), offered.get("citations")
    if not isinstance(cited, list) or not cited:
        return Claim(text, fault="no quote")
    found = [_find(citation, sources) for citation in cited]
    if None in found:
        bad = cited[found.index(None)]
        quote = str(bad.get("quote", "") if isinstance(bad, dict) else bad)
        return Claim(text, fault="a quote that is too short or not in the sources", bad_quote=quote)
    citations = tuple(dict.fromkeys(filter(None, found)))
    if compare and len({citation.source_id for citation in citations}) < 2:
        return Claim(text, fault="quotes from one source only")
    return Claim(text, citations)


def _find(citation: Any, sources: list[Source]) -> Citation | None:
    if not isinstance(citation, dict) or not isinstance(citation.get("quote"), str):
        return None
    unnumbered = re.sub(r"(?m)^\d+:(?: |$)", "", citation["quote"])
    named_first = sorted(sources, key=lambda source: source.id != citation.get("source_id"))
    for quote in (" ".join(citation["quote"].split()), " ".join(unnumbered.split())):
        for source in named_first:
            if span := source.locate(quote) if len(quote) >= MIN_QUOTE_LENGTH else _whole_line(source, quote):
                return Citation(source.id, source.label, *span, quote)
    return None


def _whole_line(source: Source, quote: str) -> tuple[int, int] | None:
    if not any(map(str.isalnum, quote)):
        return None
    return next(((n, n) for n, line in enumerate(source.lines, 1) if line.split() == quote.split()), None)
