"""git's submodules, which a plain clone leaves empty."""

import re

from perseus_plugin_manifests.facts import Reader, when
from perseus_plugin_manifests.folders import Folder
from perseus_plugin_manifests.sidelines import is_for_show


def conventions(folder: Folder) -> dict[str, str]:
    paths = re.findall(r"(?m)^\s*path *= *(.+)", folder.text(".gitmodules"))
    return {"also install": when(not all(map(is_for_show, paths)), "git submodule update --init --recursive")}


READER = Reader("Git", (".gitmodules",), conventions=conventions)
