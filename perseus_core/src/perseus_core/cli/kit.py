"""What commands share: options, opening an engine, and printing."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import click

from perseus_core.diagnostics import Diagnostic
from perseus_core.markdown import visible

if TYPE_CHECKING:
    from perseus_core.engine import Engine

Section = Literal["Everyday", "Handover", "Memory", "Assistants", "Authoring", "Trust", "Servers", "More"]
CommandT = TypeVar("CommandT", bound=click.Command)
_SHOWN_DIAGNOSTICS = 100

workspace_option = click.option(
    "--workspace",
    type=click.Path(file_okay=False, path_type=Path),
    help="The project's folder. Default: PERSEUS_WORKSPACE, else the project around the current folder.",
)
source_argument = click.argument("source", required=False, type=click.Path(dir_okay=False, path_type=Path))
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
tier_option = click.option("--tier", type=click.IntRange(1, 3), help="Skip directives above this tier.")
no_cache_option = click.option("--no-cache", is_flag=True, help="Neither read nor write cached values.")


def listed_under(section: Section, *, one_shot: bool = False) -> Callable[[CommandT], CommandT]:
    """Place a command in `perseus --help`. A `one_shot` command runs with garbage collection off."""

    def mark(command: CommandT) -> CommandT:
        vars(command).update(section=section, one_shot=one_shot)
        return command

    return mark


def open_engine(workspace: Path | None = None, source: Path | None = None, **settings: Any) -> Engine:
    """The engine for `--workspace`, else for the source's workspace, else for the current project."""
    from perseus_core.engine import Engine

    engine = Engine.for_source(source, **settings) if source and not workspace else Engine(workspace, **settings)
    if (context := click.get_current_context(silent=True)) and isinstance(context.find_root().obj, list):
        context.find_root().obj.append(engine)  # the shell redacts error messages with it
    return engine


def report(diagnostics: Iterable[Diagnostic]) -> None:
    """Print diagnostics on stderr, each cure once."""
    distinct = list(dict.fromkeys(diagnostics))
    hinted = set()
    for diagnostic in distinct[:_SHOWN_DIAGNOSTICS]:
        shown = diagnostic._replace(hint="") if diagnostic.hint in hinted else diagnostic
        hinted.add(diagnostic.hint)
        click.echo(visible(shown.describe(Path.cwd())), err=True)
    if len(distinct) > _SHOWN_DIAGNOSTICS:
        click.echo(f"and {len(distinct) - _SHOWN_DIAGNOSTICS} more", err=True)


def echo_json(value: Any) -> None:
    echo_text(json.dumps(value, indent=2, ensure_ascii=False, default=str) + "\n")


def echo_text(text: str) -> None:
    """Write exactly `text` to stdout; a terminal also gets a last line end."""
    sys.stdout.write(text + "\n" if sys.stdout.isatty() and not text.endswith("\n") else text)
    sys.stdout.flush()
