"""What in an assistant's own settings keeps our hooks or our server from reaching its model."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Literal, NamedTuple

from perseus_core import Engine
from perseus_plugin_hosts import Host, Preference, Preferences, codex_trusts
from perseus_plugin_install.server_entry import SERVER

Part = Literal["hook", "server"]
_SWITCHES: dict[tuple[str, Part], tuple[tuple[str, bool], ...]] = {
    ("claude-code", "hook"): (("disableAllHooks", True), ("allowManagedHooksOnly", True)),
    ("codex", "hook"): (("features.hooks", False), ("features.codex_hooks", False)),
    ("codex", "server"): ((f"mcp_servers.{SERVER}.enabled", False),),
    ("gemini-cli", "hook"): (("hooksConfig.enabled", False),),
    ("qwen-code", "hook"): (("disableAllHooks", True),),
    ("copilot", "hook"): (("disableAllHooks", True),),
    ("opencode", "server"): (
        (f"mcp.{SERVER}.enabled", False),
        (f"tools.{SERVER}*", False),
        (f"tools.{SERVER}_*", False),
    ),
    ("hermes", "server"): ((f"mcp_servers.{SERVER}.enabled", False),),
}
_EXCLUDED_SERVERS = {
    "claude-code": "disabledMcpjsonServers",
    "gemini-cli": "mcp.excluded",
    "qwen-code": "mcp.excluded",
    "copilot": "disabledMcpServers",
}


class Obstacle(NamedTuple):
    cause: str
    cure: str
    file: Path | None = None


def obstacles(host: Host, engine: Engine, part: Part, file: Path) -> Iterator[Obstacle]:
    """For our entries in `file`."""
    settings = Preferences(host, engine)
    for key, is_off in _SWITCHES.get((host.name, part), ()):
        value, source = settings.get(*key.split("."))
        if value is is_off:
            yield Obstacle(f"`{key}` is {str(value).lower()}", "remove that setting", source)
    if part == "server":
        yield from _listed_out(host, engine, settings)
    if file.is_relative_to(engine.workspace) and not _trusts_folder(host, engine, settings):
        yield Obstacle("this folder is not trusted yet", f"start {host.title} here, and trust the folder")
    elif part == "server" and host.name == "claude-code" and file.is_relative_to(engine.workspace):
        is_approved = settings.get("enableAllProjectMcpServers").value or any(
            one.value == SERVER for one in _claudes_list(host, engine, settings, "enabledMcpjsonServers")
        )
        if not is_approved and not any(_listed_out(host, engine, settings)):
            yield Obstacle("it is not approved yet", "start Claude Code here, and approve the server")


def entry_obstacles(host: Host, engine: Engine, file: Path, places: dict[str, str]) -> Iterator[Obstacle]:
    """For single hooks. `places` has each one's command, by `EVENT:GROUP:INDEX`."""
    settings = Preferences(host, engine)
    if host.name == "gemini-cli":
        for value, source in settings.items("hooksConfig", "disabled"):
            if value in places.values():
                yield Obstacle("`hooksConfig.disabled` lists it", "run /hooks enable-all in Gemini CLI", source)
    if host.name == "codex":
        settings = Preferences(host, engine, "~/.codex/config.toml")
        states = [settings.get("hooks", "state", f"{file}:{_snake_case(place)}") for place in places]
        known = [state for state in states if isinstance(state.value, dict)]
        if off := next((state for state in known if state.value.get("enabled") is False), None):
            yield Obstacle("it has `enabled = false`", "switch it on under /hooks in Codex", off.file)
        elif sum("trusted_hash" in state.value for state in known) < len(states):
            yield Obstacle("the hook itself is not trusted yet", "trust each of Perseus's hooks under /hooks in Codex")


def _listed_out(host: Host, engine: Engine, settings: Preferences) -> Iterator[Obstacle]:
    key = _EXCLUDED_SERVERS.get(host.name, "")
    listed = settings.items(*key.split(".")) if key else []
    if host.name == "claude-code":
        listed = _claudes_list(host, engine, settings, key) + _claudes_list(
            host, engine, settings, "disabledMcpServers"
        )
    if file := next((file for value, file in listed if fnmatchcase(SERVER, value)), None):
        yield Obstacle("it is on the list of disabled servers", f"take {SERVER} off that list", file)
    allowed = settings.items("mcp", "allowed") if key == "mcp.excluded" else []
    if allowed and not any(fnmatchcase(SERVER, one.value) for one in allowed):
        yield Obstacle("`mcp.allowed` does not list it", f"add {SERVER} to that list", allowed[0].file)


def _claudes_list(host: Host, engine: Engine, settings: Preferences, key: str) -> list[Preference]:
    own = Preferences(host, engine, "~/.claude.json")
    return settings.items(key) + own.items("projects", engine.workspace.as_posix(), key)


def _trusts_folder(host: Host, engine: Engine, settings: Preferences) -> bool:
    folders = [engine.workspace, *engine.workspace.parents]
    if host.name == "codex":
        return codex_trusts(host, engine)
    if host.name == "claude-code":
        own = Preferences(host, engine, "~/.claude.json")
        return any(own.get("projects", folder.as_posix(), "hasTrustDialogAccepted").value for folder in folders)
    if host.name == "copilot":
        own = Preferences(host, engine, "~/.copilot/config.json", "~/.copilot/settings.json")
        return any(Path(os.path.realpath(one.value)) in folders for one in own.items("trustedFolders"))
    if host.name not in ("gemini-cli", "qwen-code") or engine.environ.get("GEMINI_CLI_TRUST_WORKSPACE") == "true":
        return True
    asks = settings.get("security", "folderTrust", "enabled").value
    if not (host.name == "gemini-cli" if asks is None else asks):
        return True
    home = "~/.gemini" if host.name == "gemini-cli" else "~/.qwen"
    rules = Preferences(host, engine, f"{home}/trustedFolders.json").get().value
    levels = {
        Path(os.path.realpath(os.path.dirname(path) if level == "TRUST_PARENT" else path)): level
        for path, level in (rules.items() if isinstance(rules, dict) else ())
    }
    return next((levels[folder] != "DO_NOT_TRUST" for folder in folders if folder in levels), False)


def _snake_case(name: str) -> str:
    return "".join(f"_{char.lower()}" if char.isupper() else char for char in name).lstrip("_")
