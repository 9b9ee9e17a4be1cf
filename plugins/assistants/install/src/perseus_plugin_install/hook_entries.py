"""Our hooks among the entries of a host's config."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from perseus_core import Engine
from perseus_plugin_conversation import HOST_TIMEOUT
from perseus_plugin_hosts import Event, Hook, Host, config_path
from perseus_plugin_install.command_lines import argv_of, calls_hook, command_lines, shell_here
from perseus_plugin_install.editing.file import ConfigFile
from perseus_plugin_install.editing.nested import peek, prune, section

_PUBLISHED_EVENTS = ("SessionStart", "UserPromptSubmit")


def hook_file(host: Host, engine: Engine, *, personal: bool = False) -> Path:
    assert host.hook is not None
    return config_path(host, (personal and host.hook.personal) or host.hook.config, engine)


def wired_events(hook: Hook) -> list[Event]:
    return [event for event in hook.events if event.wired]


def hook_entries(file: ConfigFile, hook: Hook) -> dict[str, list[dict[str, Any]]]:
    """By event, the entries that call `perseus hook`, in whatever way."""
    found = {
        name: [
            one for holder in _holders(file, hook, name) for one in holder if calls_hook(peek(one, hook.command_key))
        ]
        for name in _event_names(hook)
    }
    return {name: entries for name, entries in found.items() if entries}


def hook_places(file: ConfigFile, hook: Hook) -> dict[str, str]:
    """Their commands by `EVENT:GROUP:INDEX`, which is how Codex knows a hook."""
    return {
        f"{name}:{group}:{index}": entry[hook.command_key]
        for name in _event_names(hook)
        for group, holder in enumerate(_holders(file, hook, name))
        for index, entry in enumerate(holder)
        if calls_hook(peek(entry, hook.command_key))
    }


def add_hooks(file: ConfigFile, host: Host, start: list[str]) -> None:
    hook = host.hook
    assert hook is not None
    if hook.layout == "flat":
        file.data.setdefault("version", 1)
    present, kept = hook_entries(file, hook), []
    for event in wired_events(hook):
        listed = section(file, list, "hooks", event.name)
        ours = next((entry for entry in present.get(event.name, ()) if _is_ours(entry, hook)), None)
        if ours is None and event.name not in present:
            ours, matcher = {}, {"matcher": event.matcher} if event.matcher else {}
            listed.append({**matcher, "hooks": [ours]} if hook.layout == "grouped" else ours)
        if ours is not None:
            argv = [*start, "hook", host.name, *[event.name] * (not hook.names_event)]
            ours.pop(hook.powershell_key, None)
            ours |= hook.entry("", event.longest_s or HOST_TIMEOUT) | command_lines(hook, argv, shell_here(hook))
            ours |= hook.extra
            kept.append(ours)
    remove_hooks(file, hook, kept)


def remove_hooks(file: ConfigFile, hook: Hook, spared: list[dict[str, Any]]) -> None:
    """Those of perseus-ctx go too: beside ours, they would send the context again with every prompt."""

    def stays(entry: Any) -> bool:
        return any(entry is one for one in spared) or not (_is_ours(entry, hook) or _is_published(entry))

    for event in _event_names(hook):
        for holder in list(_holders(file, hook, event)):
            if len(kept := list(filter(stays, holder))) < len(holder):
                holder[:] = kept
                listed = file.data["hooks"][event]
                listed[:] = [group for group in listed if kept or peek(group, "hooks") is not holder]
                prune(file.data, "hooks", event)
                if hook.layout == "flat" and list(file.data) == ["version"]:
                    file.data.clear()


def _event_names(hook: Hook) -> list[str]:
    return list(dict.fromkeys([hook.event, *(event.name for event in hook.events), *_PUBLISHED_EVENTS]))


def _holders(file: ConfigFile, hook: Hook, event: str) -> Iterator[list[Any]]:
    """The lists that hold an event's entries."""
    listed = peek(file.data, "hooks", event)
    lists = [peek(group, "hooks") for group in listed] if hook.layout == "grouped" and isinstance(listed, list) else []
    return (one for one in (lists if hook.layout == "grouped" else [listed]) if isinstance(one, list))


def _is_ours(entry: Any, hook: Hook) -> bool:
    command = peek(entry, hook.command_key)
    return isinstance(command, str) and bool(argv_of(command, hook))


def _is_published(entry: Any) -> bool:
    command = peek(entry, "command")
    return isinstance(command, str) and bool(
        re.search(r"""perseus(\.\w+)?['"]? render \.perseus/context\.md$""", command)
    )
