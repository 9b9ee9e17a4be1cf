"""Saving and finding checkpoints, whichever store holds them."""

from typing import Protocol

from perseus_core import ArgumentError, Context
from perseus_plugin_checkpoints import settings
from perseus_plugin_checkpoints.checkpoint import Checkpoint
from perseus_plugin_checkpoints.file_store import FileCheckpoints
from perseus_plugin_checkpoints.repository import MOST_RECORDED_FILES, current_branch, other_worktrees, position
from perseus_plugin_records import current_agent, earlier_paths, iso_time, note_place, storable

_LONGEST_TTL = 100 * 365 * 86400


class CheckpointStore(Protocol):
    """The checkpoints of one workspace. Many processes use a store at once."""

    def add(self, checkpoint: Checkpoint, keep: int = 0) -> Checkpoint:
        """Store it durably and return it with its id, then drop all but this workspace's newest `keep` (0: none).

        Where the workspace has one with this fingerprint already, return that one and store nothing.
        """

    def recent(self, limit: int | None = None, *, everywhere: bool = False) -> list[Checkpoint]:
        """Newest first, by the time written: this workspace's, or those of all."""


def open_store(ctx: Context) -> CheckpointStore:
    store: CheckpointStore | None = ctx.engine.plugins.first("perseus_checkpoint_store", "perseus.stores", ctx=ctx)
    if store is not None:
        return store
    files = FileCheckpoints(ctx)
    for path in earlier_paths(ctx.engine):
        files.take_over(path)
    return files


def history(ctx: Context, limit: int | None = None) -> list[Checkpoint]:
    """This workspace's checkpoints, newest first."""
    return open_store(ctx).recent(limit)


def latest(ctx: Context, *, any_branch: bool = False) -> Checkpoint | None:
    """The present branch's newest checkpoint, here or else in another worktree. If it has none, the newest here."""
    store = open_store(ctx)
    newest = next(iter(store.recent(1)), None)
    if newest:
        note_place(ctx.engine)  # it may have been saved by a program that notes none
    if any_branch or (newest and not newest.branch):
        return newest
    branch = ctx.engine.redact(current_branch(ctx))
    if not branch or (newest and newest.branch == branch):
        return newest
    found = _newest_of(branch, [store]) if newest else None
    if not found and isinstance(store, FileCheckpoints):  # in a team's store, worktrees are one workspace
        found = _newest_of(branch, [FileCheckpoints(ctx, folder) for folder in other_worktrees(ctx.workspace)])
    return found or newest


def save(ctx: Context, task: str, *, status: str = "", next: str = "", notes: str = "", agent: str = "") -> Checkpoint:
    """Record where the work stands, without its secrets, and tell the listeners."""
    if not task.strip():
        raise ArgumentError("a checkpoint needs a task", "say what you are working on")
    store, here = open_store(ctx), position(ctx)
    said = {"task": task, "status": status, "next": next, "notes": notes}
    said |= {"agent": agent or current_agent(ctx.engine.environ), "branch": here.branch}
    checkpoint = Checkpoint.from_record(
        {key: storable(ctx, text) for key, text in said.items()}
        | {"written": iso_time(), "workspace": str(ctx.workspace), "commit": here.commit}
        | {"uncommitted": [storable(ctx, name) for name in here.uncommitted[:MOST_RECORDED_FILES]]}
    )
    stale_after = iso_time(checkpoint.written_at + min(max(ctx.config[settings.TTL], 0), _LONGEST_TTL))
    saved = store.add(checkpoint._replace(stale_after=stale_after), max(ctx.config[settings.MAX_KEEP], 0))
    note_place(ctx.engine)
    _announce(ctx, saved)
    return saved


def _newest_of(branch: str, stores: list[CheckpointStore]) -> Checkpoint | None:
    found = (one for store in stores for one in store.recent() if one.branch == branch)
    return max(found, key=lambda one: one.written_at, default=None)


def _announce(ctx: Context, checkpoint: Checkpoint) -> None:
    plugins = ctx.engine.plugins
    known = list(plugins.failures)
    plugins.load("perseus.checkpoints")
    plugins.emit("perseus_checkpoint_saved", ctx=ctx, checkpoint=checkpoint)
    for failure in plugins.failures:
        if failure not in known:
            ctx.note(f"the checkpoint is saved, but {failure.message}", failure.hint, code="plugin")
