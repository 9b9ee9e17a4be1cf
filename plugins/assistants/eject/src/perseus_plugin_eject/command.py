"""`perseus eject`."""

import sys
from pathlib import Path

import click

from perseus_core import PerseusError, echo_text, hookimpl, listed_under, open_engine, report, visible, workspace_option


@listed_under("Everyday", one_shot=True, yields=True)
@click.command()
@workspace_option
@click.option("--dry-run", is_flag=True, help="Show every change, and make none.")
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
def eject(workspace: Path | None, dry_run: bool, yes: bool) -> None:
    """Take Perseus out of this project.

    What people wrote, in the source too, stays in the context files. Memories and checkpoints stay in your home.
    """
    from perseus_plugin_eject.ejection import Ejection
    from perseus_plugin_hosts import HOSTS
    from perseus_plugin_install import plan_uninstall

    engine = open_engine(workspace)
    if engine.workspace == engine.user_home.resolve() or engine.source.parent == engine.home.resolve():
        raise PerseusError("this is your home folder, not a project", "run it in a project's folder")
    report(engine.config.diagnostics)
    ejection, wiring = Ejection(engine), plan_uninstall(engine, HOSTS.values())
    changes, notes = ejection.changes, list(map(visible, ejection.notes))
    unwired = [change for change in wiring.changes() if change.action != "keep"]
    if not (changes.planned or unwired):
        _show([*notes, "This project has nothing of Perseus's to take out."])
        return
    if dry_run or not yes:
        _show([*changes.report(dry_run=True), *wiring.report(True), *notes])
        if dry_run:
            return
        if not sys.stdin.isatty():
            raise PerseusError("nothing was changed, since there is no terminal to ask on", "add --yes")
        click.confirm("Make these changes?", abort=True)
    lines = [*changes.report(dry_run=False), *wiring.report(False), *notes]
    backups = changes.apply()
    wiring.apply()
    _show(lines + backups)


def _show(lines: list[str]) -> None:
    echo_text("".join(f"{line}\n" for line in lines))


@hookimpl
def perseus_commands() -> list[click.Command]:
    return [eject]
