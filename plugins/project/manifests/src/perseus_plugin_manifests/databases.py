"""The database server that a framework's settings call for."""

import re

from perseus_plugin_manifests.folders import Folder

_SERVERS = {"postg": "PostgreSQL", "mysql": "MySQL", "myxql": "MySQL", "trilogy": "MySQL"}


def database_in(folder: Folder, adapter: str, *files: str) -> str:
    """`adapter` finds an adapter's name in these files. Empty where they offer a choice."""
    text = re.sub(r"(?m)^\s*#.*", "", folder.text_of_all(*files))
    names = re.findall(adapter, text)
    servers = {next((_SERVERS[start] for start in _SERVERS if name.startswith(start)), "") for name in names}
    return servers.pop() if len(servers) == 1 and "sqlite" not in text.lower() else ""
