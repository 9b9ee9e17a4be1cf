"""The services of Docker Compose, and the ports that a Dockerfile exposes."""

import re
from collections.abc import Iterator
from typing import Any

from perseus_directive_ports.declarations import Declared, Port, is_port
from perseus_plugin_manifests import COMPOSE_FILES, Folder, section

_OVERRIDES = tuple(name.replace(".", ".override.") for name in COMPOSE_FILES)
_VARIABLE = r"\$(?:(\w+)|\{(\w+)(?:(:?[-+?])([^${}]*))?\})"
_SHORT_FORM = r"(?:\[?([0-9a-fA-F.:]*?)\]?:)?([\d-]+):[\d-]+(?:/(tcp|udp|sctp))?"
_UNKNOWN = "\0"


def compose(folder: Folder) -> Iterator[Declared]:
    if not (file := folder.first(*COMPOSE_FILES)):
        return
    services: dict[str, list[Port]] = {}
    override = next(filter(folder.has, _OVERRIDES), "")  # git usually ignores it, and Compose reads it all the same
    for name in filter(None, (file, override)):
        # The tags are gone once the file is parsed. After either, only the override's own ports are certain.
        if name == override and re.search(r"ports:\s*!(?:reset|override)", folder.text(name)):
            replaced = section(folder.data(name), "services")
            services |= {service: [] for service in replaced if "ports" in section(replaced, service)}
        for service, settings in section(folder.data(name), "services").items():
            entries = section(settings).get("ports")
            ports = [_published(entry, folder) for entry in entries] if isinstance(entries, list) else []
            services[service] = list(dict.fromkeys([*services.get(service, ()), *filter(None, ports)]))
    yield Declared(file, services)


def dockerfile(folder: Folder) -> Iterator[Declared]:
    if "Dockerfile" in folder.files and not any(one.first(*COMPOSE_FILES) for one in (folder, *folder.parents)):
        last_stage = re.split(r"(?im)^FROM\s", folder.text("Dockerfile").replace("\\\n", " "))[-1]
        words = (
            word.partition("/")
            for line in re.findall(r"(?im)^[ \t]*EXPOSE[ \t]+([^#\n]*)", last_stage)
            for word in line.split()
        )
        ports = [
            Port(number, "", "udp" if kind.lower() == "udp" else "tcp", False)
            for number, _, kind in words
            if is_port(number)
        ]
        yield Declared("Dockerfile", {"EXPOSE": ports} if ports else {})


def _published(entry: Any, folder: Folder) -> Port | None:
    """None where Docker picks the host's port, or a variable that we cannot see does."""
    if isinstance(entry, dict):
        address, protocol = entry.get("host_ip") or "", entry.get("protocol") or "tcp"
        entry = f"{address}:{entry.get('published')}:1/{protocol}"
    found = re.fullmatch(_SHORT_FORM, _interpolated(str(entry), folder)[:200])
    return Port(found[2], found[1] or "", found[3] or "tcp") if found and is_port(found[2]) else None


def _interpolated(text: str, folder: Folder) -> str:
    def replace(match: re.Match[str]) -> str:
        name, operator, other = match[1] or match[2], match[3] or "", match[4] or ""
        if folder.ctx.engine.is_secret_name(name):
            return _UNKNOWN
        value = folder.ctx.env(name, folder.data(".env", "dotenv").get(name))
        is_set = bool(value) if operator.startswith(":") else value is not None
        if operator.endswith("+"):
            return other if is_set else ""
        return (value or "") if is_set else other if operator.endswith("-") else _UNKNOWN

    for _ in range(3):  # a default can be a variable itself
        text = re.sub(_VARIABLE, replace, text)
    return text
