import socket
import subprocess
import time
from contextlib import ExitStack, closing

import pytest

from perseus_core import PerseusError
from perseus_plugin_checkpoints import history, save
from perseus_plugin_postgres import pool
from perseus_plugin_postgres.address import Address
from perseus_plugin_postgres.database import Database
from tests.plugins.team.postgres.server import PASSWORD, Server, use_store

SOURCE = "Before\n\n@waypoint\n\n@inbox\n\n@agora\n\n@memory\n\nAfter\n"
WRITES = [
    ("checkpoint", "--task", "x"),
    ("inbox", "send", "x"),
    ("agora", "claim", "task-1", "--agent", "me"),
    ("vault", "remember", "x"),
    ("ledger", "record", "--provider", "p"),
    ("store", "status"),
    ("store", "copy", "--to", "postgres"),
]


def url_at(port):
    return f"postgresql://perseus:{PASSWORD}@127.0.0.1:{port}/team"


@pytest.fixture
def closed_port():
    """Bound, so that nobody else takes it, but not listening."""
    with socket.socket() as holder:
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


@pytest.fixture(scope="module")
def own_server():
    with closing(Server(fsync="off", max_connections=12)) as running:
        yield running


def connections(server):
    return [pid for (pid,) in server.sql("SELECT pid FROM pg_stat_activity WHERE application_name = 'perseus'")]


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_render_warns_once_and_goes_on(project, closed_port):
    use_store(project, Address(url_at(closed_port), timeout_s=60))
    project.write("tasks/task-1.md", "# Work\n")
    project.write_source(SOURCE)
    done = project.cli("render")
    assert done.returncode == 0
    (warning,) = done.stderr.splitlines()
    assert f"cannot reach the team store at 127.0.0.1:{closed_port}/team: Connection refused" in warning
    assert done.stdout.startswith("Before") and done.stdout.endswith("After\n")
    assert (done.stdout.count("⚠"), done.stdout.count("needs the team store")) == (1, 3)
    assert PASSWORD not in done.stdout + done.stderr
    assert project.cli("render", "--strict").returncode == 1


def test_a_silent_server_is_waited_for_once_a_render(project):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        use_store(project, Address(url_at(silent.getsockname()[1])), ledger={"enabled": True})
        project.write("tasks/task-1.md", "# Work\n")
        project.write_source(SOURCE)
        done = project.cli("render")
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()
    assert done.returncode == 0 and done.stdout.endswith("After\n")
    assert done.stderr.count("warning") == 1 and "no answer within 1.2 s" in done.stderr


def test_a_source_that_uses_no_store_has_no_warning(project, closed_port):
    use_store(project, Address(url_at(closed_port), timeout_s=60))
    document = project.render("Hello\n")
    assert (document.text, [one.level for one in document.diagnostics]) == ("Hello\n", ["note"])


def test_every_write_fails_clearly_and_stores_nothing_here(project, closed_port):
    use_store(project, Address(url_at(closed_port), timeout_s=60, write_timeout_s=0.5))
    task = project.write("tasks/task-1.md", "# Work\n")
    piped = {
        "cwd": project.root,
        "env": project.env,
        "text": True,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.PIPE,
    }
    for writer in [subprocess.Popen(project.command(*words), **piped) for words in WRITES]:
        out, error = writer.communicate()
        assert (writer.returncode, out, error.count("\n")) == (1, "", 1), error
        assert "cannot reach the team store" in error and PASSWORD not in error
    assert task.read_text() == "# Work\n"
    assert {path.name for path in project.perseus_home.iterdir()} <= {"config.yaml", "cache"}


@pytest.mark.parametrize(
    "form",
    [
        "postgresql://perseus:s3cr3t@127.0.0.1:{port}/postgres",
        "postgresql://127.0.0.1:{port}/postgres?user=perseus&password=s3cr3t",
        "postgresql://perseus:a@s3cr3t@127.0.0.1:{port}/postgres",
        "postgresql://perseus:1/s3cr3t@127.0.0.1:{port}/postgres",
        "postgresql://perseus:s3cr3t%zz@127.0.0.1:{port}/postgres",
        "postgresql://perseus:s3cr3t x@127.0.0.1:{port}/postgres",
        "postgresql://perseus:s3cr3t@127.0.0.1:{port}/postgres?nonsense",
        "postgresql://127.0.0.1:{port}/postgres?password=a&s3cr3t",
        "postgresql://perseus:s3cr3t@[::1:{port}/postgres",
        "postgresql://perseus:s3cr3t",
        "host=127.0.0.1 port={port} password=s3cr3t",
        "mysql://perseus:s3cr3t@127.0.0.1:{port}/postgres",
    ],
)
def test_a_wrong_or_malformed_url_is_reported_without_its_password(project, server, form):
    project.env["PERSEUS_STORE_URL"] = form.format(port=server.port)
    document = project.render(SOURCE)
    said = document.text + repr(document.diagnostics)
    assert "password authentication failed" in said or "is not a valid PostgreSQL URL" in said
    assert ("password authentication failed" in said) == ("check the user, password" in said)
    assert "s3cr3t" not in said
    assert len([one for one in document.diagnostics if one.is_problem]) == 1
    with pytest.raises(PerseusError) as caught:
        save(project.engine().context(), "x")
    assert "s3cr3t" not in str(caught.value) + repr(caught.value.__cause__)


def test_engines_share_one_connection_and_outlive_a_restart(project, own_server):
    use_store(project, address := own_server.new_address())
    save(project.engine().context(), "first")
    pids = connections(own_server)
    for _ in range(5):
        assert "first" in project.render(SOURCE).text
    assert connections(own_server) == pids and len(pids) == 1
    with own_server.stopped():
        assert "cannot reach the team store" in project.render(SOURCE).text
    assert "first" in project.render(SOURCE).text
    pool.pool_for(address).close()


def test_a_write_waits_for_a_server_that_is_restarting(project, own_server):
    use_store(project, address := own_server.new_address())
    with own_server.stopped("immediate"):
        writer = subprocess.Popen(project.command("checkpoint", "--task", "kept"), cwd=project.root, env=project.env)
        with pytest.raises(subprocess.TimeoutExpired):
            writer.wait(1)
    assert writer.wait() == 0
    assert [one.task for one in history(project.engine().context())] == ["kept"]
    pool.pool_for(address).close()


def test_a_write_is_repeated_when_its_connection_breaks(address, server):
    attempts = []

    def work(session):
        attempts.append(session.info.backend_pid)
        session.execute("INSERT INTO claims VALUES ('w', 't', 'open', '', '')")
        if len(attempts) == 1:
            server.sql(f"SELECT pg_terminate_backend({attempts[0]}, 60000)")

    Database(address).write("lock", work)
    assert len(set(attempts)) == 2
    assert server.sql("SELECT task FROM claims", address.schema) == [("t",)]


@pytest.mark.parametrize("trusted_for_s", [0, 60], ids=["rested", "just used"])
def test_a_pooled_connection_to_a_frozen_server_does_not_hang_a_read(own_server, monkeypatch, trusted_for_s):
    monkeypatch.setattr(pool, "_TRUSTED_FOR_S", trusted_for_s)
    database = Database(own_server.new_address()._replace(timeout_s=1))
    database.write("lock", lambda session: None)
    with own_server.frozen(), pytest.raises(PerseusError, match="no answer within 1 s"):
        started = time.monotonic()
        database.rows("SELECT 1")
    assert time.monotonic() - started < 3

    def is_back():
        try:
            return database.rows("SELECT 1") == [(1,)]
        except PerseusError:
            return False

    eventually(is_back)
    pool.pool_for(database.address).close()


def test_a_server_that_freezes_within_a_write_is_given_up_on(own_server):
    database = Database(own_server.new_address()._replace(write_timeout_s=1))
    database.rows("SELECT 1")
    with ExitStack() as stack, pytest.raises(PerseusError, match=r"no answer within 1 s.*may or may not"):
        database.write("lock", lambda session: stack.enter_context(own_server.frozen()))
    pool.pool_for(database.address).close()


def test_a_statement_that_is_only_slow_is_waited_for(new_address):
    assert Database(new_address(timeout_s=1.5)).rows("SELECT 1 FROM pg_sleep(2)") == [(1,)]


def test_more_clients_than_the_server_has_connections_take_turns(own_server):
    address = own_server.new_address()
    # Each address has a pool of its own, as each process would.
    clients = [Database(address._replace(timeout_s=60 + number)) for number in range(30)]
    assert [client.rows("SELECT 1") for client in clients] == [[(1,)]] * 30
    eventually(lambda: len(connections(own_server)) <= 6)
    for client in clients:
        pool.pool_for(client.address).close()
