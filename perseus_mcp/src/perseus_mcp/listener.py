"""One guarded HTTP port, for any ASGI application."""

import base64
import hmac
import ipaddress
import socket
import sys
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

import uvicorn
from mcp.server.transport_security import RequestBodyLimitMiddleware
from starlette.datastructures import Headers
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from perseus_core import PerseusError, UsageError

CARD_PATH = "/.well-known/mcp/server-card.json"
_BACKLOG = 2048
_SECONDS_TO_FINISH = 2


class Listener(NamedTuple):
    """Where to listen, and whom to let in."""

    port: int
    """0 takes any free port."""
    host: str = "127.0.0.1"
    token: str = ""
    allow_no_auth: bool = False
    no_token_hint: str = "set a token"
    """The cure to name when there is no token and none may be missing."""
    max_body_bytes: int = 4 * 1024 * 1024
    allowed_hosts: tuple[str, ...] = ()
    """Names besides loopback's by which a loopback port is reached, as through a proxy."""
    allowed_origins: tuple[str, ...] = ()
    browser_login: bool = False
    """Also take the token as the password of HTTP Basic, which is all that a browser can send by itself."""


class Guard:
    """Lets a request through if its Host, its Origin, its token and its size are in order."""

    def __init__(self, app: ASGIApp, listener: Listener) -> None:
        self._limited = RequestBodyLimitMiddleware(app, listener.max_body_bytes)
        self._listener = listener
        self._hosts = {_host_name(host) for host in listener.allowed_hosts}
        self._origins = {origin.lower().rstrip("/") for origin in listener.allowed_origins}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._limited)(scope, receive, send)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        if not self._knows_host(headers.getlist("host")):
            return JSONResponse({"error": "unauthorized"}, 401)
        if not self._knows_origin(headers):
            return JSONResponse({"error": "forbidden origin"}, 403)
        if scope["path"] == CARD_PATH or self._has_token(headers.get("authorization", "")):
            return None
        challenge = 'Basic realm="Perseus"' if self._listener.browser_login else "Bearer"
        return JSONResponse({"error": "unauthorized"}, 401, {"WWW-Authenticate": challenge})

    def _knows_host(self, hosts: list[str]) -> bool:
        """A page can point its own name at 127.0.0.1, but cannot hide that name."""
        if len(hosts) != 1:
            return False
        name = _host_name(hosts[0])
        is_open_to_any = not is_loopback(self._listener.host) and not self._hosts
        return is_open_to_any or is_loopback(name) or name in self._hosts

    def _knows_origin(self, headers: Headers) -> bool:
        origin = headers.get("origin", "").lower()
        if not origin:  # another site's <img> sends none
            return headers.get("sec-fetch-site") != "cross-site" or headers.get("sec-fetch-dest") == "document"
        scheme, _, address = origin.partition("://")
        is_own = address == headers["host"].lower() or is_loopback(_host_name(address))
        return origin in self._origins or (scheme in ("http", "https") and is_own)

    def _has_token(self, authorization: str) -> bool:
        if not self._listener.token:
            return True
        scheme, _, credentials = authorization.partition(" ")
        offered = b""
        if scheme.lower() == "bearer":
            offered = credentials.strip().encode("latin-1")
        elif scheme.lower() == "basic" and self._listener.browser_login:
            with suppress(ValueError):
                offered = base64.b64decode(credentials).partition(b":")[2]
        return hmac.compare_digest(offered, self._listener.token.encode())


def listen(app: ASGIApp, listener: Listener, label: str) -> None:
    """Serve `app` behind the guard until the process is interrupted. The address is announced on stderr."""
    if not listener.token and not listener.allow_no_auth:
        raise UsageError(f"{label} will not listen on {listener.host} without a token", listener.no_token_hint)
    config = uvicorn.Config(
        Guard(app, listener),
        log_level="warning",
        access_log=False,
        ws="none",
        lifespan="on",
        proxy_headers=False,
        server_header=False,
        backlog=_BACKLOG,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    with _bind(listener) as port, suppress(KeyboardInterrupt):
        host = f"[{listener.host}]" if ":" in listener.host else listener.host
        print(f"{label} is listening on http://{host}:{port.getsockname()[1]}", file=sys.stderr, flush=True)
        if not listener.token and not is_loopback(listener.host):
            print("warning: there is no token, so anyone who can reach this port is let in", file=sys.stderr)
        uvicorn.Server(config).run([port])


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _bind(listener: Listener) -> socket.socket:
    family = socket.AF_INET6 if ":" in listener.host else socket.AF_INET
    try:
        port = socket.create_server((listener.host, listener.port), family=family, backlog=_BACKLOG)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise PerseusError(f"cannot listen on {listener.host}:{listener.port}: {cause}", "try another --port") from None
    # asyncio sets this only on sockets that it made; without it each answer waits 40 ms for an ACK.
    port.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return port


def _host_name(address: str) -> str:
    """The name in `name:port`; empty if that is not all there is."""
    try:
        parts = urlsplit(f"//{address}")
        _ = parts.port
    except ValueError:
        return ""
    return (parts.hostname or "") if parts.netloc == address and "@" not in address else ""
