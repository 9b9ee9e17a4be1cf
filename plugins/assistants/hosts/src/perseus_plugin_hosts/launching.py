"""How hooks, MCP entries and scheduled jobs start Perseus, with no PATH to go by."""

from __future__ import annotations

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from perseus_core import UsageError
from perseus_plugin_hosts.facts import Host

if TYPE_CHECKING:
    from perseus_core import Engine

_SCRIPT = "perseus.exe" if os.name == "nt" else "perseus"


def launcher(engine: Engine) -> list[str]:
    """The start of a command line. Links are not followed: an upgrade keeps the link and replaces its target."""
    started_as = Path(os.path.abspath(sys.argv[0]))
    candidates = [engine.user_home / ".local" / "bin" / _SCRIPT, started_as, Path(sys.executable).with_name(_SCRIPT)]
    script = next((one for one in candidates if one.name == _SCRIPT and os.path.isfile(one)), None)
    return [str(script)] if script else [sys.executable, "-P", "-m", "perseus_core"]


def mcp_entry(host: Host, engine: Engine) -> dict[str, Any]:
    """What goes under `host.mcp.key` → `perseus` in the host's config."""
    if host.mcp is None:
        raise UsageError(f"Perseus has no MCP entry for {host.title}", host.by_hand)
    workspace = [] if host.mcp.starts_in_project else ["--workspace", str(engine.workspace)]
    return host.mcp.entry([*launcher(engine), "mcp", "serve", *workspace])
