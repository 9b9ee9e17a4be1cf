"""The network: this machine freely, and other hosts behind a gate."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from perseus_core.config import keys
from perseus_core.context.base import ContextBase
from perseus_core.document import Input
from perseus_core.errors import DirectiveError, RefusedError
from perseus_core.outside.results import HttpResponse

if TYPE_CHECKING:
    import socket

_REDIRECTS = (301, 302, 303, 307, 308)


class NetworkAccess(ContextBase):
    def connect(self, host: str, port: int, *, timeout: float = 10) -> None:
        """Open a TCP connection and close it again. Raises if nothing listens."""
        state = "closed"
        try:
            self._socket(host, port, min(timeout, self.time_left()), trusted=False, public_only=False).close()
            state = "open"
        finally:
            self._note_contact(f"tcp://{host}:{port}", state)

    def http(
        self,
        url: str,
        *,
        method: str = "GET",
        headers: Mapping[str, str] | None = None,
        body: bytes | None = None,
        timeout: float = 10,
        max_bytes: int = keys.MIB,
        redirects: int = 0,
        on_redirect: Callable[[str], None] | None = None,
        public_only: bool = False,
        verify_tls: bool = True,
        trusted: bool = False,
    ) -> HttpResponse:
        """One request, whatever its status.

        `public_only` refuses private addresses, on every hop. `on_redirect(url)` may refuse a hop by
        raising. `trusted` skips the gate, for a URL from a guarded setting. `max_bytes=0` skips the body.
        """
        from urllib.parse import urljoin

        from perseus_core.outside.network import exchange, parse_url

        sent = dict(headers or {})
        for hops_left in range(redirects, -1, -1):
            self._note_contact(url)
            seconds = min(timeout, self.time_left())
            response = exchange(
                url,
                partial(self._socket, trusted=trusted, public_only=public_only),
                method=method,
                headers=sent,
                body=body,
                timeout=seconds,
                max_bytes=max_bytes,
                verify_tls=verify_tls,
            )
            if not redirects or response.status not in _REDIRECTS or "location" not in response.headers:
                return response
            previous, url = url, urljoin(url, response.headers["location"])
            if on_redirect and hops_left:
                on_redirect(url)
            if parse_url(url)[:3] != parse_url(previous)[:3]:
                sent = {name: value for name, value in sent.items() if name.lower() not in ("authorization", "cookie")}
        raise DirectiveError(f"more than {redirects} redirects")

    def _socket(self, host: str, port: int, timeout: float, trusted: bool, public_only: bool) -> socket.socket:
        from perseus_core.outside.network import LOCAL_HOSTS, open_socket

        try:
            if not (trusted or host in LOCAL_HOSTS or self.config[keys.REMOTE]):
                raise RefusedError(f"{host} is a remote host", f"{keys.REMOTE.key} allows that")
            self.engine.audit.record("network", directive=self.call.name, host=host, port=port)
            return open_socket(host, port, timeout, public_only=public_only)
        except RefusedError as error:
            raise self.refuse(error) from None

    def _note_contact(self, url: str, state: str = "") -> None:
        self.record.volatile = True
        self._inputs.append(Input("url", self._run.redact(url), state))
