"""The text that a new source starts with."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from perseus_core import UsageError, closest, expand_home, read_text_file

if TYPE_CHECKING:
    from perseus_core import Engine

HEADING = "## Project state"
DEFAULT = "project"


class Template(NamedTuple):
    summary: str
    parts: tuple[tuple[str, str], ...]
    """Headings, each with a directive line. A part whose directive is not installed is left out."""


# The sizes keep the briefing under 3 KB, since a long overview makes an assistant's work worse.
_FACTS = (
    ("## Commands", "@commands max_bytes=1000"),
    ("## This machine", "@toolchain max_bytes=500"),
    (HEADING, "@git show=all files=8 max_bytes=700"),
    ("### Pull request", "@pr max_bytes=600"),
    ("### Services", "@ports development=true quiet=true max_bytes=200"),
    ("### Last checkpoint", "@waypoint brief=true quiet=true"),
)
_MEMORY = ("### Memory", "@memory mode=work k=3 render=compact")
BUILT_IN = {
    DEFAULT: Template(
        "Commands, toolchain, git, ports, checkpoint, unread messages and memory",
        (*_FACTS, ("### Messages", "@inbox unread=true limit=3 quiet=true"), _MEMORY),
    ),
    "minimal": Template("Branch and commits", ((HEADING, "@git show=branch,log count=3"),)),
    "team": Template(
        "As `project`, with the task board and the whole inbox",
        (*_FACTS, ("### Tasks", "@agora"), ("### Messages", "@inbox"), _MEMORY),
    ),
}


def template_text(engine: Engine, name: str, stacks: Sequence[str] = ()) -> str:
    """The user's own template of that name, else the built-in one."""
    own = own_templates(engine)
    if name in own:
        return read_text_file(own[name]).replace("{workspace}", str(engine.workspace))
    if name not in BUILT_IN:
        meant = closest(name, [*BUILT_IN, *own])
        raise UsageError(f"unknown template {name}", f"did you mean {meant}?" if meant else "see --list-templates")
    parts = (part for part in BUILT_IN[name].parts if engine.directives.find(part[1].split()[0].removeprefix("@")))
    return "@perseus\n" + "\n\n".join(block for part in parts for block in part) + "\n"


def own_templates(engine: Engine) -> dict[str, Path]:
    """`NAME.md` and `NAME/.perseus/context.md`, in `PERSEUS_TEMPLATE_DIR` or else `templates` in Perseus's home."""
    chosen = engine.environ.get("PERSEUS_TEMPLATE_DIR")
    folder = expand_home(chosen, engine.environ) if chosen else engine.home / "templates"
    files = {file.stem: file for file in sorted(folder.glob("*.md"))}
    return files | {file.parents[1].name: file for file in sorted(folder.glob("*/.perseus/context.md"))}
