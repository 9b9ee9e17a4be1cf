"""Whether an output is what a render would write now."""

import time
from pathlib import Path

from perseus_core import Diagnostic, Engine, OutputFile, PerseusError, Target, describe_age, is_up_to_date, prepare

_KEEP_FRESH = "run `perseus render`; `perseus watch` or `perseus install` keeps it fresh"


def output_freshness(engine: Engine, output: Path, target: Target) -> Diagnostic:
    """Whether an output is what a render would write now. It runs no command to find out."""
    name = name_of(output, engine)
    if not output.is_file():
        return Diagnostic("warning", f"{name} has not been written", "run `perseus render`", code="output")
    try:
        state = _compared(engine, output, target)
    except PerseusError as error:
        return Diagnostic(
            "error", f"{name} cannot be rendered: {error.message}", error.hint or "fix the source", code="output"
        )
    if state == "current":
        return Diagnostic("ok", f"{name} is up to date", code="output")
    if state == "stale":
        return Diagnostic("warning", f"{name} is out of date ({age_of(output)} old)", _KEEP_FRESH, code="output")
    is_old = time.time() - output.stat().st_mtime > 24 * 3600
    verb = "have changed" if state == "drifted" else "may have changed"
    message = f"the live values of {name} {verb} since it was written {age_of(output)} ago"
    return Diagnostic("warning" if is_old else "note", message, _KEEP_FRESH, code="output")


def _compared(engine: Engine, output: Path, target: Target) -> str:
    """`current`, `stale`, `drifted` (in live values alone) or `unknown`."""
    if target.reach == "shared":
        from perseus_plugin_reach import shared_render

        shared = prepare(engine, shared_render(engine, target.source), target)
        return "current" if is_up_to_date(engine, shared) else "stale"
    survey = engine.survey(target.source)
    has_effects = any(call.commands() or "write" in call.directive.effects for call in survey.calls)
    if has_effects or target.format in ("json", "html"):
        edited = max(tree.file.stat().st_mtime for tree in survey.trees if tree.file)
        return "stale" if edited > output.stat().st_mtime else "unknown"
    rendition = prepare(engine, engine.resolve(target.source), target)
    file = OutputFile(engine, output)
    if file.own_text == file.fitted(rendition.text):
        return "current"
    return "drifted" if is_up_to_date(engine, rendition) else "stale"


def age_of(file: Path) -> str:
    return describe_age(time.time() - file.stat().st_mtime)


def name_of(file: Path, engine: Engine) -> str:
    return file.as_posix().removeprefix(f"{engine.workspace.as_posix()}/")
