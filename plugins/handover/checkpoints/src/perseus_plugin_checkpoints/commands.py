"""`perseus checkpoint`, `recover` and `diff`."""

from pathlib import Path
from typing import Any

import click

from perseus_core import PerseusError, UsageError, hookimpl, json_option, listed_under, open_engine, workspace_option
from perseus_plugin_checkpoints import reports
from perseus_plugin_checkpoints.checkpoint import Checkpoint
from perseus_plugin_checkpoints.index import read_checkpoint
from perseus_plugin_checkpoints.store import history, latest, open_store, save
from perseus_plugin_records import counted, excerpt, finish

_FILE = click.Path(dir_okay=False, path_type=Path)


@listed_under("Everyday", one_shot=True)
@click.command()
@click.argument("words", metavar="[TASK]", nargs=-1)
@click.option("--task", help="What you are working on; the same as TASK.")
@click.option("--status", default="", help="How far it is.")
@click.option("--next", "next_step", default="", help="The next step.")
@click.option("--notes", "--note", default="", help="Anything else that the next reader needs.")
@click.option("--agent", default="", help="Who you are. Default: PERSEUS_AGENT, else the assistant running this.")
@click.option("--list", "lists", is_flag=True, help="Save nothing, and list this workspace's checkpoints.")
@workspace_option
@json_option
def checkpoint(
    words: tuple[str, ...],
    task: str | None,
    status: str,
    next_step: str,
    notes: str,
    agent: str,
    lists: bool,
    workspace: Path | None,
    as_json: bool,
) -> None:
    """Save where the work stands, with the branch and commit."""
    if words and task is not None:
        raise UsageError(f"there is a --task, and also the words {' '.join(words)!r}", "put the whole task in quotes")
    if words == ("list",):  # as in `perseus vault list`
        words, lists = (), True
    task = " ".join(words) if task is None else task
    if lists and (task or status or next_step or notes):
        raise UsageError("--list saves nothing", "leave it out to save a checkpoint")
    if not (lists or task.strip()):
        raise UsageError("--task is empty", 'say what you are working on: perseus checkpoint "Fix the login"')
    ctx = open_engine(workspace).context()
    if lists:
        stored = history(ctx)
        finish(ctx, [_as_json(one) for one in stored] if as_json else reports.listing(ctx, stored))
        return
    saved = save(ctx, task, status=status, next=next_step, notes=notes, agent=agent)
    finish(ctx, _as_json(saved) if as_json else f"Checkpoint {saved.id} saved: {excerpt(ctx, saved.task, 100)}")


@listed_under("Handover", one_shot=True)
@click.command()
@click.option("--global", "everywhere", is_flag=True, help="The newest checkpoint of any workspace.")
@click.option("--any-branch", is_flag=True, help="The workspace's newest, even if this branch has one of its own.")
@workspace_option
@json_option
def recover(everywhere: bool, any_branch: bool, workspace: Path | None, as_json: bool) -> None:
    """Show this branch's last checkpoint, and what has changed since."""
    ctx = open_engine(workspace).context()
    last = (
        next(iter(open_store(ctx).recent(1, everywhere=True)), None)
        if everywhere
        else latest(ctx, any_branch=any_branch)
    )
    if as_json:
        since = reports.since(ctx, last) if last and not everywhere else ""
        finish(ctx, {"checkpoint": last and _as_json(last), "since": since})
    else:
        finish(ctx, reports.recovery(ctx, last, everywhere=everywhere))


@listed_under("Handover", one_shot=True)
@click.command()
@click.option("--a", "older", default="1", help="The older one, by name or by index (0 is the newest). Default: 1.")
@click.option("--b", "newer", default="0", help="The newer one, likewise. Default: 0.")
@click.option("--old", type=_FILE, help="The older one, as a file.")
@click.option("--new", type=_FILE, help="The newer one, as a file.")
@workspace_option
@json_option
def diff(older: str, newer: str, old: Path | None, new: Path | None, workspace: Path | None, as_json: bool) -> None:
    """Compare two checkpoints, by default the last two."""
    ctx = open_engine(workspace).context()
    stored = [] if old and new else history(ctx)
    if len(stored) < 2 and not (old or new) and (older, newer) == ("1", "0"):
        nothing: dict[str, Any] = {"old": None, "new": None, "changes": {}}
        finish(ctx, nothing if as_json else f"Nothing to compare: this workspace has {_count(stored)}.")
        return
    before = read_checkpoint(old) if old else _select(stored, older)
    after = read_checkpoint(new) if new else _select(stored, newer)
    data = {"old": _as_json(before), "new": _as_json(after), "changes": reports.differences(before, after)}
    finish(ctx, data if as_json else reports.comparison(ctx, before, after))


def _select(stored: list[Checkpoint], selector: str) -> Checkpoint:
    for index, candidate in enumerate(stored):
        if selector.removesuffix(".yaml") in (str(index), candidate.id):
            return candidate
    raise PerseusError(f"there is no checkpoint {selector}", f"this workspace has {_count(stored)}")


def _count(stored: list[Checkpoint]) -> str:
    return counted(len(stored), "checkpoint")


def _as_json(one: Checkpoint) -> dict[str, Any]:
    return {"id": one.id, **one.to_record()}


@hookimpl
def perseus_commands() -> list[click.Command]:
    return [checkpoint, recover, diff]
