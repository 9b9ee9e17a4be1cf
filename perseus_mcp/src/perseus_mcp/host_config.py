"""The block that tells an assistant how to start the server."""

import json
from pathlib import Path

import tomlkit
import yaml

from perseus_core import Engine, UsageError
from perseus_plugin_hosts import Host, config_path, mcp_entry


def config_block(host: Host, engine: Engine, *, pin_workspace: bool) -> tuple[Path, str]:
    """The host's config file, and what to merge into it."""
    if host.mcp is None:
        raise UsageError(f"{host.title} takes no MCP servers")
    mcp = host.mcp._replace(starts_in_project=False) if pin_workspace else host.mcp
    file = config_path(host, mcp.config, engine)
    block = {mcp.key: {"perseus": mcp_entry(host._replace(mcp=mcp), engine)}}
    if file.suffix == ".toml":
        return file, tomlkit.dumps(block)
    if file.suffix == ".yaml":
        return file, yaml.safe_dump(block, sort_keys=False, allow_unicode=True)
    return file, json.dumps(block, indent=2, ensure_ascii=False) + "\n"
