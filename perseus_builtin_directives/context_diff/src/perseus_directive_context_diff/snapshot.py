"""A workspace's state at one moment, and the file that keeps it between sessions."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from perseus_core import Context, Engine, write_atomic
from perseus_plugin_checkpoints import MOST_RECORDED_FILES, Position
from perseus_plugin_tasks import Task


class Snapshot(NamedTuple):
    """Messages and checkpoints carry their own times, so `taken` stands for them."""

    taken: float
    position: Position
    tasks: dict[str, str]
    """Each task's status."""


class Baselines(NamedTuple):
    """The states in which the last session and the present one began."""

    last: Snapshot
    present: Snapshot


def take(tasks: list[Task], here: Position, moment: float) -> Snapshot:
    recorded = here._replace(uncommitted=here.uncommitted[:MOST_RECORDED_FILES])
    return Snapshot(moment, recorded, {task.id: task.status for task in tasks})


def load(ctx: Context) -> Baselines | None:
    file = _file(ctx.engine)
    try:
        stored = json.loads(file.read_bytes())
        return Baselines(_snapshot(stored["last"]), _snapshot(stored["present"]))
    except FileNotFoundError:
        return None
    except (OSError, ValueError, LookupError, TypeError):
        ctx.note(f"{file} is damaged, so the baseline starts afresh", code="damaged")
        return None


def store(engine: Engine, baselines: Baselines) -> None:
    snapshots = {
        name: {"taken": one.taken, **one.position._asdict(), "tasks": one.tasks}
        for name, one in baselines._asdict().items()
    }
    write_atomic(_file(engine), json.dumps({"version": 1, **snapshots}, indent=1) + "\n", private=True, durable=False)


def _snapshot(stored: dict[str, Any]) -> Snapshot:
    here = Position(str(stored["branch"]), str(stored["commit"]), tuple(map(str, stored["uncommitted"])))
    return Snapshot(float(stored["taken"]), here, dict(stored["tasks"]))


def _file(engine: Engine) -> Path:
    return engine.home / "context-diff" / f"{engine.workspace_hash}.json"
