"""What comes back from outside. Apart from the code that fetches it, which is slow to import."""

from typing import NamedTuple


class CommandResult(NamedTuple):
    code: int
    stdout: str
    stderr: str
    truncated: bool = False
    """It printed more than the cap and was stopped."""
    timed_out: bool = False
    raw: bytes = b""
    """Stdout as it came, before decoding."""

    @property
    def ok(self) -> bool:
        return self.code == 0 and not self.timed_out


class HttpResponse(NamedTuple):
    status: int
    headers: dict[str, str]
    """By lower-case name."""
    body: bytes
    url: str
