"""Whether the packages of a Node workspace find one another in a fresh clone."""

import re
from typing import Any

from perseus_plugin_manifests.folders import Folder, section
from perseus_plugin_manifests.sidelines import is_sideline

_MOST_PACKAGES = 40
_SETTINGS = ("tsconfig*.json", "vite*.config.*", "jest.config.*")
_FINDS_THE_SOURCES = r"""["']?\b(?:paths|alias|moduleNameMapper|\w*[cC]onditions)["']?:"""


def loads_its_own_builds(root: Folder) -> bool:
    """Whether a package depends on a sibling that offers only built files, which the install does not make."""
    scripts = section(root.data("package.json"), "scripts")
    if "build" not in scripts or _builds_when_installed(scripts):
        return False
    files = [file for file in root.glob("packages/*/package.json") if not is_sideline(file)][:_MOST_PACKAGES]
    packages = {file: root.data(file) for file in files}
    needed = {name for one in packages.values() for name in section(one, "dependencies")}
    unbuilt = (one for file, one in packages.items() if str(one.get("name")) in needed and _is_unbuilt(root, file, one))
    return any(unbuilt) and not re.search(_FINDS_THE_SOURCES, root.text_of_all(*_SETTINGS))


def _is_unbuilt(root: Folder, file: str, package: dict[str, Any]) -> bool:
    entry = section(package, "exports").get(".") or package.get("exports") or package.get("main")
    paths = re.findall(r"[\w./-]+\.[cm]?[jt]sx?\b", str(entry))
    is_there = any(root.glob(f"{file}/../{path}") for path in paths)
    return bool(paths) and not is_there and not _builds_when_installed(section(package, "scripts"))


def _builds_when_installed(scripts: dict[str, Any]) -> bool:
    return bool(
        re.search("build|stub|tsc|prepare|preconstruct", f"{scripts.get('prepare')} {scripts.get('postinstall')}")
    )
