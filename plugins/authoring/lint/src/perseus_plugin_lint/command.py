"""`perseus check`."""

from __future__ import annotations

import os
import sys
from collections import Counter
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import click

from perseus_core import (
    echo_json,
    hookimpl,
    json_option,
    listed_under,
    open_engine,
    visible,
    workspace_option,
)
from perseus_plugin_lint.reporting import as_annotation, as_json_object, as_line, in_order, shown_name

if TYPE_CHECKING:
    from perseus_core import Diagnostic
    from perseus_plugin_lint.checker import Checker


@listed_under("Everyday", one_shot=True)
@click.command()
@click.argument("files", nargs=-1, metavar="[FILE]...", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--strict", is_flag=True, help="Exit 1 on warnings too.")
@click.option("--skip", multiple=True, metavar="CODE", help="Leave out findings with this code, such as `unapproved`.")
@click.option("--fix", is_flag=True, help="Apply the certain corrections, such as renames, and show the diff.")
@click.option(
    "--format",
    "style",
    type=click.Choice(("text", "github", "json")),
    default="text",
    help="`github` annotates a pull request from GitHub Actions.",
)
@json_option
@workspace_option
def check(
    files: tuple[Path, ...],
    strict: bool,
    skip: tuple[str, ...],
    as_json: bool,
    workspace: Path | None,
    fix: bool = False,
    style: str = "text",
) -> None:
    """Find mistakes and stale statements in your instruction files.

    With no FILE, it checks the workspace's sources and every file that an assistant loads, such as AGENTS.md.
    It runs nothing. Errors exit 1.
    """
    named = [Path(os.path.abspath(file)) for file in files]
    as_json = as_json or style == "json"
    skipped = {code for codes in skip for code in codes.split(",")}
    checked, findings = _findings(named, workspace)
    if fix and _fixed(set(checked.values()), skipped, on_stderr=as_json):
        checked, findings = _findings(named, workspace)
    findings = sorted({one for one in findings if one.code not in skipped}, key=in_order)
    counts = Counter(finding.level for finding in findings)
    if as_json:
        summary = {"files": list(map(shown_name, checked)), "errors": counts["error"], "warnings": counts["warning"]}
        echo_json(summary | {"findings": list(map(as_json_object, findings))})
    else:
        for finding in findings:
            click.echo(as_annotation(finding) if style == "github" else visible(as_line(finding)))
        totals = [_counted(counts[level], level) for level in ("error", "warning") if counts[level]]
        click.echo(" and ".join(totals) or f"No problems in {_counted(len(checked), 'file')}", err=True)
    if counts["error"] or (strict and findings):
        sys.exit(1)


def _fixed(checkers: set[Checker], skipped: set[str], *, on_stderr: bool) -> bool:
    from perseus_plugin_lint.fixing import apply_fixes

    diffs = [diff for checker in checkers for diff in apply_fixes(checker, skipped)]
    for line in "".join(diffs).splitlines():
        click.echo(visible(line), err=on_stderr)
    click.echo(f"Fixed {_counted(len(diffs), 'file')}" if diffs else "Nothing is certain enough to fix", err=True)
    return bool(diffs)


def _findings(files: list[Path], workspace: Path | None) -> tuple[dict[Path, Checker], list[Diagnostic]]:
    from perseus_plugin_lint.checker import Checker
    from perseus_plugin_lint.selection import default_files, project_around, workspace_for

    here = Checker(open_engine(workspace))
    engine = here.engine
    checker_of = cache(lambda folder: here if folder == engine.workspace else Checker(open_engine(folder)))
    chosen = dict.fromkeys(files or default_files(here), here)
    if not workspace:
        for file in chosen:
            if file.parent.is_dir():
                project = checker_of(project_around(file, engine.user_home, engine.workspace))
                chosen[file] = checker_of(workspace_for(file, project))
    findings = [finding for file, checker in chosen.items() for finding in checker.check_file(file)]
    findings += [finding for checker in set(chosen.values()) or {here} for finding in checker.check_config()]
    return chosen, findings


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


@hookimpl
def perseus_commands() -> list[click.Command]:
    return [check]
