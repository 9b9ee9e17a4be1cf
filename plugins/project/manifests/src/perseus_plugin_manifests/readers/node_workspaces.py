"""Whether the packages of a Node workspace find one another in a fresh clone."""

import re
from typing import Any

from perseus_plugin_manifests.facts import when
from perseus_plugin_manifests.folders import Folder, section
from perseus_plugin_manifests.sidelines import is_sideline

_MOST_PACKAGES = 40
_SETTINGS = ("tsconfig*.json", "vite*.config.*", "jest.config.*")
_FINDS_THE_SOURCES = r"\b(?:alias|moduleNameMapper|\w*[cC]onditions)\W?:"


def sibling_build(root: Folder) -> str:
    """The script to run where a package depends on a sibling that offers only built files. Else nothing."""
    scripts = section(root.data("package.json"), "scripts")
    script = next((name for name in ("build:packages", "build") if name in scripts), "")
    if not script or _builds_when_installed(scripts):
        return ""
    files = (file for place in ("packages", "apps") for file in root.glob(f"{place}/*/package.json"))
    packages = {file: root.data(file) for file in [one for one in files if not is_sideline(one)][:_MOST_PACKAGES]}
    needed = {name for one in packages.values() for name in section(one, "dependencies")}
    names = {file: str(one.get("name")) for file, one in packages.items()}
    unbuilt = [name for file, name in names.items() if name in needed and _is_unbuilt(root, file, packages[file])]
    settings = root.text_of_all(*_SETTINGS) if unbuilt else ""
    # A path in tsconfig.json names a package, or all of a scope.
    unmapped = [name for name in unbuilt if f'"{name}"' not in settings and f'"{name.split("/")[0]}/*"' not in settings]
    return when(unmapped and not re.search(_FINDS_THE_SOURCES, settings), script)


def _is_unbuilt(root: Folder, file: str, package: dict[str, Any]) -> bool:
    entry = section(package, "exports").get(".") or package.get("exports") or package.get("main")
    paths = re.findall(r"[\w./-]+\.[cm]?[jt]sx?\b", str(entry))
    is_there = any(root.glob(f"{file}/../{path}") for path in paths)
    return bool(paths) and not is_there and not _builds_when_installed(section(package, "scripts"))


def _builds_when_installed(scripts: dict[str, Any]) -> bool:
    return bool(
        re.search("build|stub|tsc|prepare|preconstruct", f"{scripts.get('prepare')} {scripts.get('postinstall')}")
    )
