"""`@todos`: the TODO and FIXME lines below a folder."""

import os
import re
from collections.abc import Iterator
from itertools import islice

from perseus_core import Call, Context, Directive, DirectiveError, Param, code_span, hookimpl


def resolve(call: Call, ctx: Context) -> str:
    return "\n".join(islice(bullets(call["path"], ctx), call["limit"])) or "Nothing is left to do."


def bullets(folder: str, ctx: Context) -> Iterator[str]:
    for entry in ctx.walk(folder):
        try:
            text = "" if entry.is_folder else ctx.read_text(entry.path)
        except DirectiveError:  # a binary file, or a link that leaves the workspace
            continue
        for number, line in enumerate(text.split("\n"), 1):
            if todo := re.search(r"\b(TODO|FIXME)\b.*", line):
                place = f"{os.path.relpath(entry.path, ctx.workspace)}:{number}"
                yield f"- {code_span(place)} {code_span(todo[0].strip())}"


@hookimpl
def perseus_directives() -> list[Directive]:
    params = (
        Param("path", positional=True, default=".", role="path", help="The folder"),
        Param("limit", int, default=20, minimum=1, help="Most lines to show"),
    )
    return [Directive("todos", resolve, summary="List TODO and FIXME lines", params=params, tier=2)]
