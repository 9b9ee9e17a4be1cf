"""TCP and HTTP that connect to the very address that was checked, within one deadline."""

import ipaddress
import socket
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from perseus_core.errors import DirectiveError, RefusedError
from perseus_core.outside.results import HttpResponse
from perseus_core.threads import Job

LOCAL_HOSTS = ("localhost", "127.0.0.1", "::1")


class Endpoint(NamedTuple):
    host: str
    port: int
    secure: bool = False
    target: str = "/"


def parse_url(url: str) -> Endpoint:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError as error:
        raise DirectiveError(f"{url} is not a URL: {error}") from None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise DirectiveError(f"{url} is not an http or https URL")
    secure = parts.scheme == "https"
    target = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Endpoint(parts.hostname, port or (443 if secure else 80), secure, target)


def open_socket(host: str, port: int, timeout: float, *, public_only: bool = False) -> socket.socket:
    deadline = time.monotonic() + timeout
    failure: Exception = TimeoutError("timed out")
    try:
        lookup = Job(lambda: socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
        addresses = [str(found[4][0]) for found in lookup.result()] if lookup.finishes_within(timeout) else []
    except (OSError, ValueError, OverflowError) as error:
        addresses, failure = [], error
    if public_only and host not in LOCAL_HOSTS and (private := next(filter(_is_private, addresses), None)):
        raise RefusedError(f"{host} has the private address {private}")
    for address in addresses:
        try:
            return socket.create_connection((address, port), max(deadline - time.monotonic(), 0.001))
        except OSError as error:
            failure = error
    raise DirectiveError(f"cannot connect to {host}:{port}: {_cause(failure)}")


def exchange(
    url: str,
    connect: Callable[[str, int, float], socket.socket],
    *,
    method: str,
    headers: Mapping[str, str],
    body: bytes | None,
    timeout: float,
    max_bytes: int,
    verify_tls: bool,
) -> HttpResponse:
    """One request and its answer. With `max_bytes` 0 the body is not read."""
    import http.client

    endpoint = parse_url(url)
    deadline = time.monotonic() + timeout
    connection = http.client.HTTPConnection(endpoint.host, endpoint.port)
    connection.default_port = 443 if endpoint.secure else 80
    connection.sock = connect(endpoint.host, endpoint.port, timeout)
    # A socket's own timeout starts anew with each byte, so a slow server could hold us for ever.
    handle = connection.sock.dup()
    watchdog = threading.Timer(deadline - time.monotonic(), _interrupt, (handle,))
    watchdog.daemon = True
    watchdog.start()
    try:
        if endpoint.secure:
            connection.sock = _secured(connection.sock, endpoint.host, verify_tls)
        connection.request(method, endpoint.target, body, dict(headers))
        with connection.getresponse() as answer:
            content = answer.read(max_bytes + 1) if max_bytes else b""
        if time.monotonic() >= deadline:
            raise TimeoutError
    except (OSError, ValueError, http.client.HTTPException) as error:
        cause = f"timed out after {timeout:g} s" if time.monotonic() >= deadline else _cause(error)
        raise DirectiveError(f"no answer from {endpoint.host}:{endpoint.port}: {cause}") from None
    finally:
        watchdog.cancel()
        handle.close()
        connection.close()
    if len(content) > max_bytes:
        raise DirectiveError(f"the answer from {endpoint.host} is over the limit of {max_bytes:,} bytes")
    return HttpResponse(answer.status, {name.lower(): value for name, value in answer.getheaders()}, content, url)


def _secured(plain: socket.socket, host: str, verify: bool) -> socket.socket:
    import ssl

    context = ssl.create_default_context()
    if not verify:
        context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    return context.wrap_socket(plain, server_hostname=host)


def _interrupt(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def _is_private(address: str) -> bool:
    parsed = ipaddress.ip_address(address.partition("%")[0])
    if isinstance(parsed, ipaddress.IPv6Address):
        parsed = parsed.ipv4_mapped or parsed.sixtofour or parsed
    return not parsed.is_global or parsed.is_multicast


def _cause(error: Exception) -> str:
    return str(getattr(error, "strerror", None) or error or type(error).__name__)
