"""An overview as one screen of text, or as data."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import shorten
from typing import Any

from perseus_core import Diagnostic, describe_age, visible
from perseus_plugin_handover import Handover
from perseus_plugin_status.assistants import Assistant, Part
from perseus_plugin_status.overview import Overview

_MOST_LISTED = 3


def as_lines(overview: Overview, workspace: Path, *, with_text: bool) -> Iterator[str]:
    first_told: dict[str, str] = {}
    for assistant in overview.assistants:
        yield from map(visible, _assistant_lines(assistant, workspace))
        said = "\n\n".join(part.text.strip("\n") for part in assistant.parts if part.text and with_text)
        if said in first_told:
            yield f"  The hook says the same as to {first_told[said]}."
        elif said:
            first_told[said] = assistant.title
            yield from (f"  | {visible(line)}".rstrip() for line in said.splitlines())
    if not overview.assistants:
        yield "No assistant is in use here."
    yield ""
    yield visible(f"Last handover: {_handover_line(overview.handover)}")
    yield from _listed("Stale statements", overview.stale)
    if overview.problems:
        yield from _listed("Problems", [_described(one, workspace) for one in overview.problems])
    yield visible(f"Next step: {overview.next_step or 'none; start your assistant as usual'}")


def as_data(overview: Overview, workspace: Path) -> dict[str, Any]:
    def problems(found: list[Diagnostic]) -> list[dict[str, str]]:
        return [{"message": _described(one, workspace), "cure": one.hint} for one in found]

    assistants = [
        {
            "name": one.name,
            "title": one.title,
            "size": one.size,
            "parts": [part._asdict() for part in one.parts],
            "problems": problems(one.problems),
        }
        for one in overview.assistants
    ]
    return {
        "workspace": workspace,
        "assistants": assistants,
        "handover": overview.handover and overview.handover._asdict(),
        "stale": overview.stale,
        "problems": problems(overview.problems),
        "next_step": overview.next_step,
    }


def _assistant_lines(assistant: Assistant, workspace: Path) -> Iterator[str]:
    yield f"{assistant.title} starts with {assistant.size:,} bytes"
    for way in dict.fromkeys(part.way for part in assistant.parts):
        yield f"  {way:<5}" + ", ".join(_named(part) for part in assistant.parts if part.way == way)
    yield from (f"  !    {_described(one, workspace)}" for one in assistant.problems)


def _named(part: Part) -> str:
    return f"{part.name} ({part.size:,})" if part.size else part.name


def _handover_line(handover: Handover | None) -> str:
    if handover is None:
        return "none on this branch"
    asked = f', asked "{shorten(handover.asked[0], 70, placeholder="…")}"' if handover.asked else ""
    return f"{handover.assistant}, {describe_age(time.time() - handover.written)} ago{asked}"


def _listed(title: str, lines: Sequence[str]) -> Iterator[str]:
    yield f"{title}: {len(lines) or 'none found'}"
    yield from (f"  {visible(line)}" for line in lines[:_MOST_LISTED])
    if len(lines) > _MOST_LISTED:
        yield f"  and {len(lines) - _MOST_LISTED} more"


def _described(problem: Diagnostic, workspace: Path) -> str:
    return problem._replace(hint="").describe(workspace).replace(f"{problem.level}: ", "", 1)
