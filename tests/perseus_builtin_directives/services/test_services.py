import re
import socket
import threading

import pytest

from tests.loopback import http_server


def statuses(project, *entries):
    body = "@services\n" + "".join(f"- {{name: s, {entry}}}\n" for entry in entries)
    return [row.split(" | ")[1] for row in project.render(body).text.splitlines()[2:]]


def test_urls_and_ports(project):
    with http_server(lambda request, _: int(request.path[1:])) as port, socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        urls = [f"url: 'http://127.0.0.1:{port}/{code}'" for code in (200, 302, 404, 500)]
        ports = [f"port: {number}, host: 127.0.0.1" for number in (port, unused.getsockname()[1])]
        assert statuses(project, *urls, *ports) == [
            "✅",
            "⚠ HTTP 302",
            "⚠ HTTP 404",
            "❌ HTTP 500",
            "✅",
            "❌ Connection refused",
        ]
        assert re.search(r"\| ✅ \| \d+ms \|", project.render().text)


def test_all_checks_run_at_once(project):
    together = threading.Barrier(4, timeout=20)
    project.configure({"render": {"services_timeout_s": 30}})
    with http_server(lambda *_: together.wait() * 0 + 200) as port:
        block = "@services\n" + f"- {{name: s, url: 'http://127.0.0.1:{port}/'}}\n" * 2 + "@end\n"
        assert project.render(block * 2).text.count("✅") == 4


def test_a_silent_server_times_out(project):
    project.configure({"render": {"services_timeout_s": 0.2}})
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert "timed out" in statuses(project, f"url: 'http://127.0.0.1:{silent.getsockname()[1]}/'")[0]


def test_remote_hosts_and_other_schemes_are_never_contacted(project, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("a name was looked up"))
    found = statuses(
        project, "url: 'http://localhost@db.invalid/'", "port: 5432, host: db.invalid", "url: 'file:///etc/hosts'"
    )
    assert [status[0] for status in found] == ["🔒", "🔒", "❌"]


def test_containers(project):
    project.stand_in("docker", 'case "$*" in *name=web*) echo "Up 2 hours";; esac')
    assert statuses(project, "docker: web", "docker: db") == ["✅ Up 2 hours", "❌ not running"]


def test_the_tool_checks_only_the_sources_own_blocks(project):
    project.open_gates()
    project.write_source('@query "touch ran"\n@services\n- {name: own, command: echo fine}\n')
    assert "| own | ✅ fine |" in project.invoke("services").output
    assert not (project.root / "ran").exists()
