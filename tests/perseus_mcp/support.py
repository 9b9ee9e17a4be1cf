"""Real servers and real clients."""

import json
import subprocess
import time
from contextlib import asynccontextmanager, contextmanager

import anyio
import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from perseus_mcp.server import PerseusServer

TOKEN = "a-token-for-tests"
AUTHORIZED = {"Authorization": f"Bearer {TOKEN}"}
PATIENCE = 60


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


@contextmanager
def listening(project, *arguments, **env):
    """The URL of a `perseus` command that listens on a free port."""
    log = project.home / f"server-{time.monotonic_ns()}.log"
    with log.open("w") as stderr:
        argv = project.command(*arguments, "--port", "0")
        server = subprocess.Popen(argv, cwd=project.root, env=project.env | env, stderr=stderr)

    def address():
        said = log.read_text()
        assert server.poll() is None, said
        url, newline, _ = said.partition(" is listening on ")[2].partition("\n")
        return newline and url

    try:
        yield wait_until(address)
    finally:
        server.terminate()
        server.wait(PATIENCE)
    assert "Traceback" not in log.read_text(), log.read_text()


def mcp_listener(project):
    return listening(project, "mcp", "serve", "--transport", "http", PERSEUS_MCP_TOKEN=TOKEN)


def http(method, url, **request):
    return httpx2.request(method, url, trust_env=False, timeout=PATIENCE, **request)


@asynccontextmanager
async def http_client(url, route, mode="auto"):
    async with httpx2.AsyncClient(headers=AUTHORIZED, trust_env=False, verify=False, timeout=PATIENCE) as session:
        if route == "/sse":
            transport = sse_client(url + route, httpx_client_factory=lambda **_: _Borrowed(session))
        else:
            transport = streamable_http_client(url + route, http_client=session)
        async with Client(transport, mode=mode) as client:
            yield client


class _Borrowed:
    """A session that the transport may enter again."""

    def __init__(self, session):
        self._session = session

    async def __aenter__(self):
        return self._session

    async def __aexit__(self, *error):
        pass


def stdio_client(project, mode="auto"):
    command, *args = project.command("mcp", "serve")
    return Client(StdioServerParameters(command=command, args=args, env=project.env, cwd=project.root), mode=mode)


class InProcess:
    """One server, asked through the SDK's client without a transport."""

    def __init__(self, project):
        self._server = PerseusServer(project.engine()).server

    def ask(self, method, *arguments, **options):
        async def session():
            async with Client(self._server) as client:
                return await getattr(client, method)(*arguments, **options)

        try:
            return anyio.run(session)
        except ExceptionGroup as group:
            while isinstance(group, ExceptionGroup):
                group = group.exceptions[0]
            raise group from None

    def tools(self):
        return {tool.name: tool for tool in self.ask("list_tools").tools}

    def call(self, name, /, **arguments):
        return self.ask("call_tool", name, arguments)


def text(result):
    (content,) = result.content
    return content.text


def message(method, id=None, **params):
    return {"jsonrpc": "2.0", "method": method, "params": params} | ({} if id is None else {"id": id})


def tool_call(id, name, /, **arguments):
    return message("tools/call", id, name=name, arguments=arguments)


class Pipe:
    """A server on stdio, spoken to line by line."""

    def __init__(self, project, argv=None):
        argv, pipe = argv or project.command("mcp", "serve"), subprocess.PIPE
        self.process = subprocess.Popen(argv, stdin=pipe, stdout=pipe, cwd=project.root, env=project.env)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.communicate()

    def send(self, message):
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()

    def receive(self):
        return json.loads(self.process.stdout.readline())

    def ask(self, message):
        self.send(message)
        return self.receive()

    def shake_hands(self):
        about = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        answer = self.ask(message("initialize", 0, **about))
        self.send(message("notifications/initialized"))
        return answer["result"]
