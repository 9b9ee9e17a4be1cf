"""git's submodules, which a plain clone leaves empty."""

import re

from perseus_plugin_manifests.facts import Reader, when
from perseus_plugin_manifests.folders import Folder

_NOT_NEEDED = r"(?i)\b(?:docs?|themes?|website|site|wiki|bench\w*|examples?)\b"


def conventions(folder: Folder) -> dict[str, str]:
    paths = re.findall(r"(?m)^\s*path *= *(.+)", folder.text(".gitmodules"))
    is_needed = any(not re.search(_NOT_NEEDED, path) for path in paths)
    return {"also install": when(is_needed, "git submodule update --init --recursive")}


READER = Reader("Git", (".gitmodules",), conventions=conventions)
