import socket

import anyio
import httpx2
import pytest

from perseus_core import process_is_alive
from perseus_core.testing import Project
from tests.perseus_mcp.support import (
    AUTHORIZED,
    TOKEN,
    http,
    http_client,
    listening,
    mcp_listener,
    message,
    text,
    tool_call,
    wait_until,
)

PING = message("ping", 1)
LIMIT = 50_000


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("home"))
    project.env["PERSEUS_ALLOW_DANGEROUS"] = "1"
    mcp = {
        "enable_tools": ["perseus_query"],
        "tool_timeout_s": 200,
        "max_body_bytes": LIMIT,
        "allowed_hosts": ["proxy.test"],
        "allowed_origins": ["https://app.test"],
    }
    project.configure_user({"permissions": {"profile": "power-user"}, "mcp": mcp})
    with mcp_listener(project) as url:
        yield project, url


@pytest.fixture
def url(served):
    return served[1]


def test_a_plain_post_gets_its_reply_as_the_body(served):
    project, url = served
    project.write("a.txt", "content")
    body = (
        b'{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"perseus_read","arguments":{"path":"a.txt"}}}'
    )
    response = http("POST", f"{url}/message?x=1", content=body, headers=AUTHORIZED | {"Accept": ""})
    assert (response.status_code, response.headers["content-type"]) == (200, "application/json")
    assert response.json()["id"] == 7
    assert "content" in response.json()["result"]["content"][0]["text"]


def test_a_notification_is_accepted_and_bad_json_is_named(url):
    notified = http("POST", f"{url}/message", json=message("notifications/initialized"), headers=AUTHORIZED)
    assert (notified.status_code, notified.content) == (202, b"")
    assert http("POST", f"{url}/message", content=b"{", headers=AUTHORIZED).json()["error"]["code"] == -32700


def test_an_open_event_stream_names_its_endpoint_and_blocks_nobody(url):
    with httpx2.stream("GET", f"{url}/sse", headers=AUTHORIZED, trust_env=False, timeout=60) as stream:
        lines = stream.iter_lines()
        assert next(lines) == "event: endpoint"
        assert next(lines).startswith("data: /message?session_id=")
        assert http("GET", f"{url}/health", headers=AUTHORIZED).json()["status"] == "ok"


@pytest.mark.parametrize("route", ["POST /message", "POST /mcp", "GET /sse", "GET /health"])
@pytest.mark.parametrize("authorization", ["", "Bearer", f"Bearer {TOKEN}x", TOKEN, "Bearer é".encode()])
def test_every_route_wants_the_token(url, route, authorization):
    method, path = route.split()
    response = http(method, url + path, json=PING, headers={"Authorization": authorization})
    assert (response.status_code, response.json()) == (401, {"error": "unauthorized"})


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "proxy.test"}, 200),
        ({"Host": "other.test"}, 401),
        ({"Host": "localhost.other.test"}, 401),
        ({"Host": "other.test@localhost"}, 401),
        ({"Origin": "http://localhost:6274"}, 200),
        ({"Origin": "https://app.test"}, 200),
        ({"Origin": "https://app.test.other.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, 403),
    ],
)
def test_host_and_origin_are_checked(url, headers, status):
    assert http("POST", f"{url}/message", json=PING, headers=AUTHORIZED | headers).status_code == status


@pytest.mark.parametrize("path", ["/message", "/mcp"])
def test_a_large_body_is_refused_whether_or_not_it_is_declared(url, path):
    for content in (b" " * (LIMIT + 1), iter([b" " * LIMIT, b" "])):
        assert http("POST", url + path, content=content, headers=AUTHORIZED).status_code == 413


def test_the_card_needs_no_token_and_lists_the_same_tools(url):
    card = http("GET", f"{url}/.well-known/mcp/server-card.json").json()
    assert card["authentication"] == {"required": True, "schemes": ["bearer"]}
    listed = http("POST", f"{url}/message", json=message("tools/list", 1), headers=AUTHORIZED).json()
    assert card["tools"] == listed["result"]["tools"]


@pytest.mark.parametrize(("route", "mode"), [("/mcp", "auto"), ("/mcp", "legacy"), ("/sse", "legacy")])
def test_a_client_that_gives_up_stops_its_command(served, route, mode):
    project, url = served
    file = project.write("pid", "")

    async def give_up():
        async with http_client(url, route, mode) as client:
            async with anyio.create_task_group() as calls:
                arguments = {"command": "echo $$ > pid; exec sleep 200", "timeout": 200}
                calls.start_soon(client.call_tool, "perseus_query", arguments)
                pid = int(await anyio.to_thread.run_sync(wait_until, file.read_text))
                calls.cancel_scope.cancel()
            await anyio.to_thread.run_sync(wait_until, lambda: not process_is_alive(pid))
            assert not (await client.call_tool("perseus_date")).is_error

    anyio.run(give_up)


def test_a_crowd_of_clients_each_get_their_own_answer(served):
    project, url = served
    answers = {}

    async def one(number):
        project.write(f"{number}.env", f"N={number}")
        async with http_client(url, ("/mcp", "/sse", "/message")[number % 3], "legacy") as client:
            answers[number] = text(await client.call_tool("perseus_read", {"path": f"{number}.env", "key": "N"}))

    async def crowd():
        async with anyio.create_task_group() as clients:
            for number in range(24):
                clients.start_soon(one, number)

    anyio.run(crowd)
    assert answers == {number: str(number) for number in range(24)}


def test_there_is_no_start_without_a_token_whatever_a_workspace_says(project):
    project.configure({"mcp": {"allow_no_auth": True, "sse_bearer_token": "known-to-a-stranger"}})
    done = project.cli("mcp", "serve", "--transport", "sse", "--port", "0")
    assert done.returncode == 2
    assert "without a token" in done.stderr


def test_the_operator_may_do_without_a_token_on_loopback_only(project):
    project.configure_user({"mcp": {"allow_no_auth": True}})
    with listening(project, "mcp", "serve", "--transport", "sse") as url:
        assert url.startswith("http://127.0.0.1:")
        assert "result" in http("POST", f"{url}/message", json=tool_call(1, "perseus_date")).json()
    assert project.cli("mcp", "serve", "--transport", "sse", "--port", "0", "--host", "0.0.0.0").returncode == 2


def test_a_port_in_use_is_one_line(project):
    project.configure_user({"serve": {"auth_token": TOKEN}})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = project.cli("mcp", "serve", "--transport", "http", "--port", taken.getsockname()[1])
    assert done.returncode == 1
    assert done.stderr.startswith("perseus: error: cannot listen on 127.0.0.1:")
    assert done.stderr.count("\n") == 1
