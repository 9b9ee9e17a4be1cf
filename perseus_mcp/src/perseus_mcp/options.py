"""The command-line options of every server that uses these transports."""

from collections.abc import Callable
from typing import Any

import click


def transport_options(default_port: int) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """`--transport`, `--port` and `--host`."""
    transport = click.option(
        "--transport",
        type=click.Choice(["stdio", "sse", "http"]),
        default="stdio",
        show_default=True,
        help="sse and http are one listener: /mcp, /sse and /message.",
    )
    port = click.option(
        "--port", type=click.IntRange(0, 65535), default=default_port, show_default=True, help="0 takes a free one."
    )
    host = click.option(
        "--host", default="127.0.0.1", show_default=True, help="Any other than loopback always needs a token."
    )
    return lambda command: transport(port(host(command)))
