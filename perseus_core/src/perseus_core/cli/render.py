"""`perseus render`."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from perseus_core.cli import kit
from perseus_core.diagnostics import Diagnostic
from perseus_core.engine import Engine
from perseus_core.errors import PerseusError
from perseus_core.extensions import Target
from perseus_core.hookspecs import hookimpl
from perseus_core.output.publish import Rendition, find_format, output_path, prepare, write
from perseus_core.rendering.run import Options


@kit.listed_under("Everyday", one_shot=True)
@click.command()
@kit.source_argument
@click.option("-o", "--output", type=click.Path(path_type=Path), help="Write this file; `-` is stdout.")
@click.option("-f", "--format", "format_name", help="md by default; `perseus plugins` lists the others.")
@click.option("--host", default="", help="Fit the output to this assistant. Default: by the output's name.")
@kit.tier_option
@kit.no_cache_option
@kit.workspace_option
@click.option("--strict", is_flag=True, help="On any warning, write nothing and exit 1.")
@click.option("--check", is_flag=True, help="Write nothing; exit 1 if the output file is out of date.")
@click.option("--explain", is_flag=True, help="Print a JSON trace of every call instead.")
@click.option("-q", "--quiet", is_flag=True, help="Do not report the files written.")
def render(
    source: Path | None,
    output: Path | None,
    format_name: str | None,
    host: str,
    tier: int | None,
    no_cache: bool,
    workspace: Path | None,
    strict: bool,
    check: bool,
    explain: bool,
    quiet: bool,
) -> None:
    """Resolve a source into plain markdown.

    SOURCE is the workspace's .perseus/context.md by default. With no SOURCE, output or format,
    every target of the workspace's pack is written, if it has one.
    """
    engine = kit.open_engine(workspace, source)
    if source or output or format_name or host or explain:
        targets = [Target(source or engine.source, output, format_name or "md", host, chosen_by_user=True)]
    else:
        targets = engine.targets()
    for target in targets:
        find_format(engine, target.format)
    with _stdout_reserved():
        options = Options(tier, use_cache=not no_cache)
        documents = {one: engine.resolve(one, options) for one in dict.fromkeys(target.source for target in targets)}
        renditions = [prepare(engine, documents[target.source], target) for target in targets]
    said = [diagnostic for document in documents.values() for diagnostic in document.diagnostics]
    kit.report(said)
    problems = sum(diagnostic.is_problem for diagnostic in said)
    if explain:
        kit.echo_json(documents[targets[0].source].trace())
    if strict and problems:
        raise PerseusError(f"--strict: {problems} problem{'s' * (problems > 1)}, so nothing was written")
    if check:
        _check(engine, renditions, quiet)
    elif not explain:
        _deliver(engine, renditions, quiet)
    kit.report(failure for failure in engine.plugins.failures if failure not in said)


def _deliver(engine: Engine, renditions: list[Rendition], quiet: bool) -> None:
    for rendition in filter(_goes_to_file, renditions):
        output_path(engine, rendition)  # refuse a bad target before any is written
    for rendition in renditions:
        if _goes_to_file(rendition):
            with _stdout_reserved():
                rendition = write(engine, rendition)
            if not quiet:
                size = len(rendition.text.encode("utf-8", "replace"))
                kit.echo_text(f"{'wrote' if rendition.changed else 'unchanged'} {_shown(rendition)} ({size:,} bytes)\n")
        else:
            if str(rendition.target.output) != os.devnull:
                kit.echo_text(rendition.text)
            with _stdout_reserved():
                engine.complete(rendition.document, rendition.text)
        kit.report(rendition.notes)


def _check(engine: Engine, renditions: list[Rendition], quiet: bool) -> None:
    from perseus_core.output.freshness import is_up_to_date

    stale = [rendition for rendition in renditions if not is_up_to_date(engine, rendition)]
    kit.report(Diagnostic("error", f"{_shown(one)} is out of date", "render without --check") for one in stale)
    if stale:
        sys.exit(1)
    if not quiet:
        kit.echo_text(f"up to date: {', '.join(map(_shown, renditions))}\n")


def _goes_to_file(rendition: Rendition) -> bool:
    target = rendition.target
    is_stream = target.chosen_by_user and str(target.output) in ("-", "/dev/stdout", os.devnull)
    return target.output is not None and not is_stream


def _shown(rendition: Rendition) -> str:
    return str(rendition.target.output).removeprefix(os.path.join(os.getcwd(), ""))


@contextmanager
def _stdout_reserved() -> Iterator[None]:
    """While plugin code runs, whatever it or its children write to stdout goes to stderr."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)


@hookimpl
def perseus_commands() -> list[click.Command]:
    return [render]
