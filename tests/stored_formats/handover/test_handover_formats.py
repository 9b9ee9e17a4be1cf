"""Of the two checkpoints and the two messages, perseus-ctx 1.0.26 wrote the older."""

from pathlib import Path

import pytest

from perseus_directive_context_diff import snapshot
from perseus_plugin_checkpoints import history
from perseus_plugin_inbox import messages
from perseus_plugin_warming.scores import load_scores

SAMPLES = Path(__file__).with_name("home")


@pytest.fixture
def ctx(project):
    engine = project.engine()
    for sample in SAMPLES.rglob("*.*"):
        name = str(sample.relative_to(SAMPLES)).replace("HASH", engine.workspace_hash)
        project.write(project.perseus_home / name, sample.read_text("utf-8").replace("WORKSPACE", str(project.root)))
    return engine.context()


def test_stored_checkpoints_open(ctx):
    ours, theirs = history(ctx)
    assert (ours.task, ours.notes, ours.agent, ours.uncommitted) == ('mine: "x"', "a\nb é", "me", ("new",))
    assert (theirs.task, theirs.status, theirs.notes) == ("Fix é: auth", "wip", "a\nb")
    assert ours.fingerprint == "f101a9c964b2a7e65d67fe7781211a85"


def test_stored_messages_open(ctx):
    ours, theirs = messages(ctx)
    assert (ours.subject, theirs.sender, theirs.body) == ("hey", "a b/c", "x\ny")
    assert ours.fingerprint == "242eae9be9f254748aed8cc239c4bf52"


def test_a_stored_baseline_opens(ctx):
    last = snapshot.load(ctx).last
    assert (last.position.branch, last.tasks) == ("fix", {"task-01": "completed", "task-02": "in_progress"})


def test_stored_scores_open(ctx):
    assert load_scores(ctx.engine).settled_by(history(ctx)[::-1])[:2] == (3, 1)
