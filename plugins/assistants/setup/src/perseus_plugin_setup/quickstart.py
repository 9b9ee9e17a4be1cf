"""`perseus quickstart`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from perseus_core import (
    PerseusError,
    UsageError,
    echo_text,
    hookimpl,
    listed_under,
    open_engine,
    publish,
    report,
    workspace_option,
)
from perseus_plugin_hosts import Host, as_configured, hosts_in_use, sign_of_use

if TYPE_CHECKING:
    from perseus_core import Engine, Target
    from perseus_plugin_setup.scaffold import Scaffold

_UNCHANGED = "Already set up; nothing was changed. `perseus render` refreshes the files, `perseus doctor` checks them."
_UPGRADE = "`perseus quickstart --upgrade` keeps live values out of the files, and sends them by hooks."


@listed_under("Everyday", one_shot=True)
@click.command()
@workspace_option
@click.option("--dry-run", is_flag=True, help="Show every change, and make none.")
@click.option("--no-install", is_flag=True, help="Give the assistants no hooks and no MCP server.")
@click.option("--adopt", is_flag=True, help="Move hand-written instructions into .perseus/context.md.")
@click.option("--upgrade", is_flag=True, help="Convert a set-up whose files get the whole render.")
# Scripts written for perseus-ctx pass these. There are no questions to skip, and memory needs no wiring.
@click.option("--non-interactive", "--no-llm", "--with-memory", is_flag=True, hidden=True, expose_value=False)
def quickstart(
    workspace: Path | None, dry_run: bool = False, no_install: bool = False, adopt: bool = False, upgrade: bool = False
) -> None:
    """Set this project up, in changes that are fit to commit.

    Your context files keep their text, and gain a marked region with values that every clone shares.
    The assistants in use get hooks for the live ones. Running it again adds only what is missing.
    """
    from perseus_plugin_install import plan_install
    from perseus_plugin_setup.scaffold import Scaffold

    if adopt and upgrade:
        raise UsageError("--adopt and --upgrade do not go together", "--upgrade leaves adopted text in the source")
    scaffold = Scaffold(open_engine(workspace))
    engine = scaffold.engine
    if (adopt or upgrade) and scaffold.is_private:
        message = "git ignores .perseus/context.md, so its text would vanish from the team's files"
        raise PerseusError(message, "nothing was changed; stop ignoring .perseus first")
    report(engine.config.diagnostics)  # a setting that waits for approval, such as the pack's place, changes the plan
    hosts = [as_configured(host, engine) for host in hosts_in_use(engine)]
    signs = ", ".join(f"{host.title} ({sign_of_use(host, engine)})" for host in hosts).replace("{app}/", "")
    live, wired = _plan(scaffold, hosts, adopt=adopt, upgrade=upgrade, wires=not no_install)
    wiring = plan_install(engine, [] if no_install or wired is None else wired)
    is_rewired = any(change.action != "keep" for change in wiring.changes())
    if not (scaffold.changes.planned or live or is_rewired):
        lines = [*scaffold.carry_out(), _UNCHANGED, *[_UPGRADE] * (wired is None and not upgrade)]
        echo_text("".join(f"{line}\n" for line in lines))
        return
    wiring_lines = wiring.report(dry_run)
    lines = [*scaffold.carry_out(dry_run=dry_run), *_render(scaffold, live, dry_run=dry_run), *wiring_lines]
    lines += scaffold.backups
    if not dry_run:
        wiring.apply()
    if engine.workspace != Path.cwd():
        echo_text(f"Project:    {engine.workspace}\n")
    echo_text(f"Stack:      {', '.join(scaffold.stacks) or 'none found'}\nAssistants: {signs or 'none found'}\n\n")
    echo_text("".join(f"  {line}\n" for line in lines))
    if is_rewired and not dry_run:
        prepared = engine.plugins.collect("perseus_prepare", "perseus.setup", engine=engine)
        echo_text("".join(f"  {line}\n" for line in prepared))
    report(note for note in scaffold.notes if note not in engine.config.diagnostics)
    steps = _next_steps(scaffold, wired, adopt=adopt, upgrade=upgrade, no_install=no_install)
    steps += _for_ignored(scaffold, [change.path for change in wiring.changes() if change.action != "keep"])
    echo_text("\nNothing was changed.\n" if dry_run else "\nNext:\n" + "".join(f"  {step}\n" for step in steps))


def _plan(
    scaffold: Scaffold, hosts: list[Host], *, adopt: bool, upgrade: bool, wires: bool
) -> tuple[list[Target], list[Host] | None]:
    """The targets that need a live render, and the assistants to wire: None where the files get the whole render."""
    from perseus_plugin_pack import Pack, pack_path
    from perseus_plugin_setup import planning, upgrading

    engine = scaffold.engine
    if upgrade and engine.source.exists() and (readers := upgrading.upgrade(scaffold, wires=wires)):
        scaffold.write_defaults()
        return [], hosts or readers
    if os.path.lexists(pack_path(engine)):
        is_whole = all(render.reach == "all" for render in Pack(engine, pack_path(engine)).renders)
        return planning.plan_missing(scaffold), None if is_whole else hosts
    return (
        planning.plan_adoption(scaffold, hosts, wires=wires) if adopt else planning.plan_regions(scaffold, hosts)
    ), hosts


def _render(scaffold: Scaffold, targets: list[Target], *, dry_run: bool) -> list[str]:
    names = [scaffold.name_of(target.output) for target in targets if target.output]
    if dry_run or not targets:
        return [f"would write {name} (with live values, as `perseus render` does)" for name in names]
    engine: Engine = open_engine(scaffold.engine.workspace)
    documents = {source: engine.resolve(source) for source in dict.fromkeys(target.source for target in targets)}
    renditions = [publish(engine, documents[target.source], target) for target in targets]
    scaffold.notes += [diagnostic for document in documents.values() for diagnostic in document.diagnostics]
    scaffold.notes += [note for rendition in renditions for note in rendition.notes]
    sizes = (len(rendition.text.encode("utf-8", "replace")) for rendition in renditions)
    return [f"wrote   {name} ({size:,} bytes)" for name, size in zip(names, sizes, strict=True)]


def _next_steps(
    scaffold: Scaffold, wired: list[Host] | None, *, adopt: bool, upgrade: bool, no_install: bool
) -> list[str]:
    from perseus_plugin_pack import pack_path

    steps = [
        "Read the commands that were written, as one may be wrong, and commit. Teammates without Perseus lose nothing."
    ] * scaffold.repository.exists
    if adopt or wired is None:
        steps = [
            "Write your own instructions in .perseus/context.md; `perseus render` brings the files up to date.",
            *steps,
        ]
    elif not pack_path(scaffold.engine).exists():
        steps.append("Write your rules where you always did. No file has a region, so the hooks bring all values.")
    elif upgrade:  # the first release moved people's rules into the source
        steps.append("Write your rules in .perseus/context.md and run `perseus render`, or outside the markers.")
    else:
        steps.append(
            "Write your rules where you always did, outside the markers. `perseus render` refreshes the region."
        )
    if wired is None:
        steps = [steps[0], _UPGRADE]
    elif no_install or not wired:
        name = next((host.name for host in wired if host.hook), "NAME")
        steps.append(f"Run `perseus install {name}`, so that every conversation starts with live values.")
        steps += ["NAME is your assistant, such as claude-code, codex, copilot or gemini-cli."] * (name == "NAME")
    return steps


def _for_ignored(scaffold: Scaffold, settings: list[Path]) -> list[str]:
    repository = scaffold.repository
    inside = (file for file in settings if repository.exists and file.is_relative_to(scaffold.engine.workspace))
    names = ", ".join(scaffold.name_of(file) for file in inside if not repository.would_commit(file))
    return [f"Git ignores {names}, so ask your teammates to run `perseus quickstart` too."] * bool(names)


@hookimpl
def perseus_commands() -> list[click.Command]:
    return [quickstart]
