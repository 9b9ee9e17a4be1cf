"""An MCP server on one port, for three kinds of client: Streamable HTTP, SSE and plain JSON-RPC."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

from mcp.server import Server
from mcp.server.sse import SseServerTransport
from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.datastructures import MutableHeaders, QueryParams
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from perseus_mcp.listener import CARD_PATH, Listener, listen

Card = Callable[[], Awaitable[dict[str, Any]]]


def serve_http(server: Server[Any], listener: Listener, card: Card | None = None) -> None:
    """Serve until interrupted. `card` gives the public server card, if there is to be one."""
    listen(build_app(server, listener.max_body_bytes, card), listener, f"{server.name} (MCP)")


def build_app(server: Server[Any], max_body_bytes: int, card: Card | None = None) -> Starlette:
    """The routes, unguarded. The server's lifespan is entered more than once: keep shared state outside it."""
    sessions = StreamableHTTPSessionManager(server, max_request_body_size=max_body_bytes)
    plain = StreamableHTTPSessionManager(
        server, json_response=True, stateless=True, max_request_body_size=max_body_bytes, json_cancel_on_disconnect=True
    )
    sse = SseServerTransport("/message", max_request_body_size=max_body_bytes)

    async def health(request: Request) -> JSONResponse:
        return JSONResponse({"status": "ok", "server": server.name, "version": server.version})

    async def server_card(request: Request) -> JSONResponse:
        return JSONResponse(await card()) if card else JSONResponse({"error": "not found"}, 404)

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with sessions.run(), plain.run():
            yield

    routes = [
        Route("/mcp", StreamableHTTPASGIApp(sessions)),
        Route("/sse", _EventStream(server, sse), methods=["GET"]),
        Route("/message", _Messages(plain, sse), methods=["POST"]),
        Route("/health", health),
        Route(CARD_PATH, server_card),
    ]
    return Starlette(routes=routes, lifespan=lifespan)


class _EventStream:
    def __init__(self, server: Server[Any], sse: SseServerTransport) -> None:
        self._server = server
        self._sse = sse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async with self._sse.connect_sse(scope, receive, send) as (incoming, outgoing):
            await self._server.run(incoming, outgoing, self._server.create_initialization_options())


class _Messages:
    """With a session's id, the answer goes to that event stream. Without one, it is the body of the response."""

    def __init__(self, plain: StreamableHTTPSessionManager, sse: SseServerTransport) -> None:
        self._plain = plain
        self._sse = sse

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if "session_id" in QueryParams(scope["query_string"]):
            await self._sse.handle_post_message(scope, receive, send)
            return
        headers = MutableHeaders(scope=scope)  # curl and urllib send neither of these
        headers["accept"] = "application/json, text/event-stream"
        headers["content-type"] = "application/json"
        await self._plain.handle_request(scope, receive, send)
