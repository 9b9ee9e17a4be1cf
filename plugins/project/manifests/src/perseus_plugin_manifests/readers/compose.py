"""The commands and services of Docker Compose, and the ports that a Dockerfile exposes."""

import re
from collections.abc import Iterator

from perseus_plugin_manifests.facts import Commands, Reader, named, plain
from perseus_plugin_manifests.folders import Folder
from perseus_plugin_manifests.ports import Port, Services, is_port
from perseus_plugin_manifests.readers.compose_files import ComposeProject
from perseus_plugin_manifests.stacks import COMPOSE_FILES, ENV_EXAMPLES

_NEEDS_A_SERVER = (
    r"(?im)^[^#\n]*(?:letsencrypt|certbot|\bacme[./_-]|PASSWORD= *#)|"
    r"^\s+- [\"']?/(?:root|home|srv|opt|mnt|path)/[^:\n]*:"
)


def is_deployment(folder: Folder) -> bool:
    """Whether its Compose file gets public certificates, or leaves paths and passwords to fill in."""
    return bool(re.search(_NEEDS_A_SERVER, _text(folder)))


def lacks_settings(folder: Folder) -> bool:
    """Whether an image's name, or a setting that Compose insists on, is a variable that nothing gives a value."""
    names = re.findall(r"(?m)^[^#\n]*\$\{(\w+):?\?|^\s+image:.*\$\{?(\w+)(?![\w:-])", _text(folder))
    given = {name for file in folder.matching(".env", *ENV_EXAMPLES) for name in folder.data(file, "dotenv")}
    return any("".join(name) not in given for name in names)


def _text(folder: Folder) -> str:
    return "".join(map(folder.text, folder.matching(*COMPOSE_FILES)[:1]))


def _project(folder: Folder) -> ComposeProject | None:
    """None also where the folder's file is only a part of a project above it."""
    if not (folder.first(*COMPOSE_FILES) or not folder.parents or ".env" in folder.files):
        return None
    file = folder.place(folder.first(*COMPOSE_FILES))
    if any((above := one.once(_project)) and file in above.read for one in folder.parents):
        return None
    project = ComposeProject(folder)
    return project if project.files else None


def commands(folder: Folder) -> Iterator[Commands]:
    if (project := folder.once(_project)) and project.is_project:
        waiting = [one for one in project.services.values() if not project.starts(one)]
        profiles = named("docker compose --profile", dict.fromkeys(name for one in waiting for name in one.profiles))
        lines = ["docker compose up"] * (not waiting or len(waiting) < len(project.services))
        yield Commands("Docker", project.files[0], plain(*lines, *(f"{one.line} up" for one in profiles)))
    elif "Dockerfile" in folder.files and not folder.parents:  # a deeper one is often built from another folder
        yield Commands("Docker", "Dockerfile", plain("docker build ."))


def services(folder: Folder) -> Iterator[Services]:
    if project := folder.once(_project):
        found = project.services
        profiles = {name: one.profiles for name, one in found.items() if not project.starts(one)}
        yield Services(project.files[0], {name: list(one.ports) for name, one in found.items()}, profiles)
    yield from dockerfile(folder)


def dockerfile(folder: Folder) -> Iterator[Services]:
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
        yield Services("Dockerfile", {"EXPOSE": ports} if ports else {})


READER = Reader("Docker", (), commands, ports=services)
