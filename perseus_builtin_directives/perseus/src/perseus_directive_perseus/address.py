"""URLs, compared by their parts and never as strings."""

import posixpath
import re
from typing import NamedTuple, Self
from urllib.parse import parse_qs, quote, unquote, urlsplit

from perseus_core import ArgumentError

API_PATH = "/api/context"
_PORTS = {"http": 80, "https": 443}


class Address(NamedTuple):
    scheme: str
    host: str
    port: int
    segments: tuple[str, ...]
    """Of the path, decoded and with `..` applied."""

    @classmethod
    def parse(cls, url: str) -> Self:
        try:
            parts = urlsplit(url)
            host, port = (parts.hostname or "").encode("idna").decode(), parts.port
        except ValueError:
            raise ArgumentError(f"{url} is not a URL") from None
        if parts.scheme not in _PORTS or not re.fullmatch(r"[\w.:-]+", host):
            raise ArgumentError(f"{url} is not an http or https URL", "write it like https://HOST/workspace/NAME")
        if "@" in parts.netloc:
            raise ArgumentError("the URL has a user name in it", "a token goes in foreign.bearer_tokens")
        segments = tuple(filter(None, posixpath.normpath(unquote(parts.path) or "/").split("/")))
        if parts.path == API_PATH and len(names := parse_qs(parts.query).get("workspace", [])) == 1:
            segments = ("workspace", names[0])  # the same context, by the name that is fetched
        return cls(parts.scheme, host, port or _PORTS[parts.scheme], segments)

    @property
    def authority(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _PORTS[self.scheme] else f"{host}:{self.port}"

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.authority}"

    @property
    def is_this_machine(self) -> bool:
        return self.host in ("localhost", "127.0.0.1", "::1")

    @property
    def quoted_workspace(self) -> str:
        if "workspace" not in self.segments[:-1]:
            raise ArgumentError("the URL names no workspace", f"write it like {self.origin}/workspace/NAME")
        return quote(self.segments[self.segments.index("workspace") + 1], safe="", errors="replace")

    def is_under(self, prefix: str) -> bool:
        """Whether it has the origin of `prefix`, and a path at or below its path. A bare host stands for any scheme."""
        try:
            above = self.parse(prefix if "://" in prefix else f"{self.scheme}://{prefix}")
        except ArgumentError:
            return False
        return above.origin == self.origin and self.segments[: len(above.segments)] == above.segments
