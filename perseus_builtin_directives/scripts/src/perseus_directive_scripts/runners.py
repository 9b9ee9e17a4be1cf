"""just, Task and Docker."""

import re
from collections.abc import Iterator

from perseus_directive_scripts.commands import Commands, each
from perseus_plugin_manifests import COMPOSE_FILES, Folder, section

_PARAMETER = r"""\s+([+*]?)\$?([\w-]+)(\s*=\s*(?:"[^"]*"|'[^']*'|`[^`]*`|\([^)]*\)|[\w-]+))?"""
_RECIPE = rf"@?([A-Za-z][\w-]*)((?:{_PARAMETER})*+)\s*:(?!=)"


def just(folder: Folder) -> Iterator[Commands]:
    if not (file := folder.first("justfile", "Justfile", ".justfile")):
        return
    lines, attributes = [], ""
    for line in re.sub(r"(?s)('''|\"\"\"|```).*?\1", "''", folder.text(file)).split("\n"):
        if (recipe := re.match(_RECIPE, line)) and not re.search(r"[\[,]\s*private\s*[\],]", attributes):
            needed = (name for sign, name, default in re.findall(_PARAMETER, recipe[2]) if sign != "*" and not default)
            lines.append(" ".join(["just", recipe[1], *(f"<{name}>" for name in needed)]))
        attributes = attributes + line if line.startswith(("[", "#")) else ""
    yield Commands("just", file, lines)


def task(folder: Folder) -> Iterator[Commands]:
    if file := folder.first("Taskfile.yml", "taskfile.yml", "Taskfile.yaml", "taskfile.yaml", "Taskfile.dist.yml"):
        tasks = section(folder.data(file), "tasks")
        public = (name for name in tasks if section(tasks, name).get("internal") not in (True, "true"))
        yield Commands("Task", file, each("task", (name for name in public if "*" not in name)))


def docker(folder: Folder) -> Iterator[Commands]:
    if (file := folder.first(*COMPOSE_FILES)) and folder.data(file).keys() & {"services", "include"}:
        yield Commands("Docker", file, ["docker compose up"])
    elif "Dockerfile" in folder.files and not folder.parents:  # a deeper one is often built from another folder
        yield Commands("Docker", "Dockerfile", ["docker build ."])
