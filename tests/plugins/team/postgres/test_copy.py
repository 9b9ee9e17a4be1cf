import json
import os
import subprocess
from contextlib import chdir

import pytest
from click.testing import CliRunner

from perseus_core import build_cli
from perseus_core.testing import Project
from perseus_plugin_checkpoints import history, save
from perseus_plugin_inbox import messages, read, send
from perseus_plugin_ledger.opening import open_ledger
from perseus_plugin_tasks import board, claim, complete
from perseus_plugin_vault import backend, transfer
from perseus_plugin_vault.connection import connect
from perseus_plugin_vault.embedded import open_vault
from tests.plugins.team.postgres.server import use_store

NOTHING = {"checkpoints": 0, "messages": 0, "claims": 0, "memories": 0, "events": 0}


def clone(project, name="shop"):
    project.git("init", "-q")
    project.git("remote", "add", "origin", f"git@example.com:acme/{name}.git")
    for number in (1, 2, 3):
        project.write(f"tasks/task-{number}.md", "---\nstatus: open\n---\n# Work\n")
    return project


def embedded(project):
    """The same folder, with the team store off."""
    twin = Project(project.home, project.root.name)
    twin.env["PERSEUS_STORE_URL"] = ""
    return twin


def fill(project, org="acme"):
    engine = project.engine()
    ctx, scope = engine.context(), backend.workspace_name(engine)
    for task in ("first", "second \0 é"):
        save(ctx, task, notes="a\nb", agent="codex")
    read(ctx, send(ctx, "seen").id)
    send(ctx, "unseen", body="x")
    claim(ctx, "task-1", "codex")
    complete(ctx, "task-2")
    client = connect(engine).client
    for text in ("Orders live in MySQL", "Orders live in PostgreSQL"):
        client.remember("decision", "db", text, workspace_hash=scope)
    tone = client.remember("note", "tone", "Be brief")
    link = {"from_category": "decision", "from_key": "db", "to_id": tone.id, "workspace_hash": scope}
    client.call_tool("link", link)
    with open_ledger(engine) as ledger:
        ledger.record(org, [{"provider": "p"}] * 3)


def contents(project):
    """All that a user could see, without what is the store's or the machine's own: ids and paths."""
    engine = project.engine()
    ctx, here = engine.context(), backend.workspace_name(engine)
    with open_ledger(engine) as ledger:
        events, verifies = [event[:-1] for event in ledger.store.events()], ledger.verify().ok
    versions = [version for past in transfer.histories(open_vault(engine).store) for version in past]
    keys = {version.id: version.key for version in versions}
    return {
        "checkpoints": [one._replace(id="", workspace="", extra={}) for one in history(ctx)],
        "messages": [one._replace(id="") for one in messages(ctx, dismissed=True)],
        "claims": [task.claim for task in board(ctx)],
        "memories": sorted(
            one._replace(id="", serial=0, workspace=one.workspace == here, links=[keys[to] for to, _ in one.links])
            for one in versions
        ),
        "events": (events, verifies),
    }


def run(project, *arguments):
    """In this process, since a new one spends most of its time importing the driver."""
    with chdir(project.root):
        return CliRunner(env=project.env).invoke(build_cli(), list(map(str, arguments)), catch_exceptions=False)


def copy(project, to, *arguments):
    done = run(project, "store", "copy", "--to", to, "--json", *arguments)
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)["copied"], done.stderr


def test_there_and_back_to_another_machine_loses_nothing(project, address, tmp_path):
    fill(embedded(clone(project)))
    original = contents(embedded(project))
    assert any(version.links for version in original["memories"]) and len(original["memories"]) == 3
    everything = {"checkpoints": 2, "messages": 2, "claims": 2, "memories": 2, "events": 3}
    assert copy(project, "postgres") == (everything, "")
    assert contents(project) == contents(embedded(project)) == original
    assert copy(project, "postgres")[0] == copy(project, "embedded")[0] == NOTHING

    elsewhere = clone(Project(tmp_path / "elsewhere", "checkout"))
    use_store(elsewhere, address)
    assert contents(elsewhere) == original
    assert copy(elsewhere, "embedded") == (everything, "")
    assert contents(embedded(elsewhere)) == original
    assert copy(elsewhere, "embedded")[0] == copy(elsewhere, "postgres")[0] == NOTHING

    status = json.loads(run(elsewhere, "store", "status", "--json").stdout)
    assert (status["workspace"], status["schema_version"]) == ("example.com/acme/shop", 1)
    assert {kind: count["total"] for kind, count in status["counts"].items()} == everything
    assert status["counts"]["memories"]["here"] == 1


def test_other_workspaces_go_only_when_asked_and_are_named(project, neighbour):
    clone(project)
    fill(embedded(clone(neighbour, "blog")))
    copied, notes = copy(project, "postgres")
    assert copied == NOTHING | {"memories": 1, "events": 3}
    assert str(neighbour.root) in notes and "memories of other workspaces were left: 1" in notes
    assert copy(project, "postgres", "--all") == (
        NOTHING | {"checkpoints": 2, "messages": 2, "claims": 2, "memories": 1},
        "",
    )
    assert contents(neighbour) == contents(embedded(neighbour))
    send(neighbour.engine().context(), "new")
    copied, notes = copy(project, "embedded")
    assert copied == NOTHING and "example.com/acme/blog" in notes
    assert copy(project, "embedded", neighbour.root)[0] == NOTHING | {"messages": 1}


def test_a_task_keeps_its_owner_and_a_parted_chain_is_an_error_where_joining_is_off(project, address):
    use_store(project, address, ledger={"join_on_copy": False})
    fill(embedded(clone(project)))
    project.write("tasks/task-1.md", "# Work\n")
    claim(project.engine().context(), "task-1", "hermes")
    claim(embedded(project).engine().context(), "task-1", "codex")
    with open_ledger(project.engine()) as ledger:
        ledger.record("acme", {"provider": "other"})
    done = project.cli("store", "copy", "--to", "postgres", "--json")
    assert done.returncode == 1, done.stderr
    copied, notes = json.loads(done.stdout)["copied"], done.stderr
    assert copied == {"checkpoints": 2, "messages": 2, "claims": 1, "memories": 2, "events": 0}
    assert "is hermes's on the server" in notes and "different chains for acme" in notes
    assert board(project.engine().context())[0].claimed_by == "hermes"


def test_a_second_teammates_default_ledger_joins_the_first_and_both_still_verify(project, address, tmp_path):
    second = Project(tmp_path / "second")
    use_store(second, address)
    for teammate, events in ((project, 2), (second, 3)):
        with open_ledger(embedded(teammate).engine()) as ledger:
            ledger.record("default", [{"provider": teammate.home.name}] * events)
            teammate.write("kept.jsonl", ledger.checkpoint("default").to_json())
        assert copy(teammate, "postgres")[0]["events"] == events
    assert copy(second, "postgres") == copy(project, "postgres") == (NOTHING, "")
    for teammate in (project, second):
        done = run(teammate, "ledger", "verify", "--checkpoint", "kept.jsonl")
        assert (done.exit_code, done.stdout) == (0, "default: ok, 5 events (sha256)\n")
    assert copy(second, "embedded")[0]["events"] == 2
    assert run(embedded(second), "ledger", "verify", "--checkpoint", "kept.jsonl").stdout == done.stdout


def test_a_terminal_gets_progress_bars(project):
    pty = pytest.importorskip("pty")
    fill(embedded(clone(project)))
    ours, theirs = pty.openpty()
    command = project.command("store", "copy", "--to", "postgres")
    done = subprocess.run(command, cwd=project.root, env=project.env, stderr=theirs, stdout=subprocess.PIPE, text=True)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    assert done.stdout == "Copied to postgres: checkpoints 2, messages 2, claims 2, memories 2, events 3.\n"
    assert all(word in shown for word in ("checkpoints", "messages", "memories", "events", "####]  3/3"))


def test_doctor_names_the_store_and_a_workspace_that_nobody_shares(project, address):
    said = project.cli("doctor").stdout
    assert address.url.partition("@")[2] in said and "no other machine shares it" in said
