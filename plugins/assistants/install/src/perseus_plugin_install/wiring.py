"""Where an assistant's settings call Perseus, and what keeps those calls from running. Nothing is started."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from perseus_core import Engine
from perseus_plugin_hosts import Hook, Host
from perseus_plugin_install.editing.file import ConfigFile
from perseus_plugin_install.editing.nested import peek
from perseus_plugin_install.hook_entries import hook_entries, hook_file, hook_places, wired_events
from perseus_plugin_install.obstacles import Obstacle, entry_obstacles, obstacles
from perseus_plugin_install.script import start_in_script
from perseus_plugin_install.server_entry import SERVER, server_argv, server_file


class Wiring(NamedTuple):
    """The entries of ours in one file, by event."""

    file: Path
    entries: dict[str, list[dict[str, Any]]]


class Connection(NamedTuple):
    """The settings file that names a hook or the MCP server, and what keeps the assistant from using it."""

    file: Path
    obstacles: list[Obstacle]


def hook_connection(host: Host, engine: Engine) -> Connection | None:
    """Of hooks in several files, the one that is hindered least."""
    found = (Connection(one.file, list(hook_obstacles(host, engine, one.file))) for one in hook_wirings(host, engine))
    return min(found, key=lambda one: len(one.obstacles), default=None)


def server_connection(host: Host, engine: Engine) -> Connection | None:
    """None if the host has no server of ours for this workspace."""
    if not (host.mcp and (found := our_server(listed_servers(host, engine)))):
        return None
    if not host.mcp.starts_in_project and server_argv(found[1])[-1] != str(engine.workspace):
        return None
    return Connection(found[0], list(obstacles(host, engine, "server", found[0])))


def hook_wirings(host: Host, engine: Engine) -> list[Wiring]:
    if host.hook is None:
        return []
    files = dict.fromkeys(hook_file(host, engine, personal=personal) for personal in (False, True))
    if host.name == "claude-code":
        files[engine.workspace / ".claude" / "settings.local.json"] = None
    return [one for file in files if (one := _wiring(host, host.hook, file)).entries]


def missing_events(host: Host, engine: Engine) -> list[str]:
    """Those at which no hook of ours is called. The first release wired only the start."""
    wired = {event for wiring in hook_wirings(host, engine) for event, entries in wiring.entries.items() if entries}
    return [event.name for event in wired_events(host.hook) if event.name not in wired] if host.hook else []


def hook_obstacles(host: Host, engine: Engine, file: Path) -> Iterator[Obstacle]:
    yield from obstacles(host, engine, "hook", file)
    if host.hook and host.hook.layout != "script":
        yield from entry_obstacles(host, engine, file, hook_places(ConfigFile(file), host.hook))


def listed_servers(host: Host, engine: Engine) -> dict[Path, Any]:
    assert host.mcp is not None
    files = dict.fromkeys(server_file(host, engine, personal=personal) for personal in (False, True))
    return {file: peek(ConfigFile(file).data, host.mcp.key) for file in files}


def our_server(servers: dict[Path, Any]) -> tuple[Path, Any] | None:
    entries = ((file, peek(listed, SERVER)) for file, listed in servers.items())
    return next(((file, entry) for file, entry in entries if server_argv(entry)), None)


def _wiring(host: Host, hook: Hook, file: Path) -> Wiring:
    if hook.layout != "script":
        return Wiring(file, hook_entries(ConfigFile(file), hook))
    start = start_in_script(file)
    entry = {hook.command_key: shlex.join([*start, "hook", host.name])}
    return Wiring(file, {event.name: [entry] for event in hook.events if start})
