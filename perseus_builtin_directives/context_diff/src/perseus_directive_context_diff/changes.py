"""What has happened since a snapshot, as bullets."""

from itertools import takewhile

from perseus_core import Context, code_span
from perseus_directive_context_diff.snapshot import Snapshot
from perseus_plugin_checkpoints import Position, changes_since, history
from perseus_plugin_inbox import messages
from perseus_plugin_records import counted, excerpt, one_line
from perseus_plugin_tasks import Task

_SHOWN = 5
_EXCERPT = 80


def bullets(ctx: Context, then: Snapshot, here: Position, tasks: list[Task]) -> list[str]:
    moved = changes_since(ctx, then.position, then.taken, here)
    parts = {
        "Git": moved.describe() if moved else "",
        "Tasks": _tasks(then, tasks),
        "Inbox": _messages(ctx, then),
        "Checkpoints": _checkpoints(ctx, then),
    }
    return [f"- **{label}:** {text}" for label, text in parts.items() if text]


def _tasks(then: Snapshot, tasks: list[Task]) -> str:
    now = {task.id: task.status for task in tasks}
    items = [
        f"{code_span(id)} {then.tasks[id]} → {status}" if id in then.tasks else f"{code_span(id)} is new ({status})"
        for id, status in now.items()
        if then.tasks.get(id) != status
    ]
    return _listed(items + [f"{code_span(id)} was removed" for id in then.tasks if id not in now])


def _messages(ctx: Context, then: Snapshot) -> str:
    new = list(takewhile(lambda message: message.sent > then.taken, messages(ctx)))
    subjects = _listed([f"{excerpt(ctx, one.subject, _EXCERPT)} (from {one_line(one.sender)})" for one in new])
    return f"{counted(len(new), 'new message')}: {subjects}" if new else ""


def _checkpoints(ctx: Context, then: Snapshot) -> str:
    new = [checkpoint for checkpoint in history(ctx) if checkpoint.written_at > then.taken]
    return f"{len(new):,} new, the latest: {excerpt(ctx, new[0].task, _EXCERPT)}" if new else ""


def _listed(items: list[str]) -> str:
    return "; ".join(items[:_SHOWN]) + (f"; and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else "")
