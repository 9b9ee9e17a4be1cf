"""What `perseus render` does: resolve each source once, then check, explain or write."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from perseus_core.cli import console
from perseus_core.diagnostics import Diagnostic
from perseus_core.engine import Engine
from perseus_core.errors import PerseusError, UsageError
from perseus_core.extensions import Target
from perseus_core.hookspecs import hookimpl
from perseus_core.markdown import visible
from perseus_core.output.publish import Rendition, find_format, is_up_to_date, output_path, prepare, write
from perseus_core.rendering.run import Options


def render_and_deliver(
    source: Path | None = None,
    output: Path | None = None,
    *,
    format_name: str | None = None,
    host: str = "",
    tier: int | None = None,
    no_cache: bool = False,
    workspace: Path | None = None,
    strict: bool = False,
    check: bool = False,
    diff: bool = False,
    explain: bool = False,
    quiet: bool = False,
) -> None:
    engine = console.open_engine(workspace, source)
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
    console.report(said)
    problems = sum(diagnostic.is_problem for diagnostic in said)
    if explain:
        console.echo_json(documents[targets[0].source].trace())
    if strict and problems:
        raise PerseusError(f"--strict: {problems} problem{'s' * (problems > 1)}, so nothing was written")
    compared = [one for one in renditions if one.target.output or one.target.chosen_by_user]
    if (check or diff) and not compared:
        raise UsageError("there is nothing to compare, since no pack names a file to write", "name one with -o")
    if diff:
        console.echo_text("".join(_difference(engine, rendition) for rendition in compared))
    if check:
        _check(engine, compared, quiet, show=not (quiet or diff))
    elif not (explain or diff):
        _deliver(engine, renditions, quiet)
    console.report(failure for failure in engine.plugins.failures if failure not in said)


def _deliver(engine: Engine, renditions: list[Rendition], quiet: bool) -> None:
    for rendition in filter(_goes_to_file, renditions):
        output_path(engine, rendition)  # refuse a bad target before any is written
    for rendition in renditions:
        if _goes_to_file(rendition):
            with _stdout_reserved():
                rendition = write(engine, rendition)
            if not quiet:
                size = len(rendition.text.encode("utf-8", "replace"))
                console.echo_text(
                    f"{'wrote' if rendition.changed else 'unchanged'} {_shown(rendition)} ({size:,} bytes)\n"
                )
        else:
            if str(rendition.target.output) != os.devnull:
                console.echo_text(rendition.text)
            with _stdout_reserved():
                engine.complete(rendition.document, rendition.text)
        console.report(rendition.notes)


def _check(engine: Engine, renditions: list[Rendition], quiet: bool, show: bool) -> None:
    stale = [rendition for rendition in renditions if not is_up_to_date(engine, rendition)]
    console.echo_text("".join(_difference(engine, rendition) for rendition in stale if show))
    console.report(Diagnostic("error", f"{_shown(one)} is out of date", "render without --check") for one in stale)
    if stale:
        sys.exit(1)
    if not quiet:
        console.echo_text(f"up to date: {', '.join(map(_shown, renditions))}\n")


def _difference(engine: Engine, rendition: Rendition) -> str:
    from difflib import unified_diff

    from perseus_core.output.destination import OutputFile

    file, name = OutputFile(engine, output_path(engine, rendition)), _shown(rendition)
    old, new = (
        engine.redact(text, authored=True).splitlines() for text in (file.own_text, file.fitted(rendition.text))
    )
    lines = unified_diff(old, new, name, f"{name} (rendered)", lineterm="")
    return "".join(f"{visible(line.expandtabs(4))}\n" for line in lines)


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
def perseus_shortcut(arguments: list[str]) -> Callable[[], None] | None:
    match arguments:
        case ["render"]:
            return render_and_deliver
        case ["render", source] if not source.startswith("-"):
            return partial(render_and_deliver, Path(source))
        case ["render", source, "-o" | "--output", output] if not source.startswith("-"):
            return partial(render_and_deliver, Path(source), Path(output))
    return None
