"""The scripts of `package.json`, for the package manager that the project uses."""

from collections.abc import Iterator

from perseus_directive_scripts.commands import Commands, each
from perseus_plugin_manifests import Folder, section

_SIGNS = {
    "pnpm": ("pnpm-lock.yaml", "pnpm-workspace.yaml"),
    "yarn": ("yarn.lock", ".yarnrc.yml"),
    "bun": ("bun.lock", "bun.lockb"),
    "npm": ("package-lock.json",),
}
_EVENTS = ("install", "pack", "publish", "publishOnly", "version")


def scripts(folder: Folder) -> Iterator[Commands]:
    if "package.json" in folder.files:
        defined = section(folder.data("package.json"), "scripts")
        names = [name for name, body in defined.items() if body and isinstance(body, str)]
        automatic = {"prepare", *(f"{when}{name}" for when in ("pre", "post") for name in (*names, *_EVENTS))}
        runner = f"{_manager(folder)} run"
        yield Commands("Node", "package.json", each(runner, names), frozenset(each(runner, automatic)))


def _manager(folder: Folder) -> str:
    for one in (folder, *folder.parents):
        declared = one.data("package.json").get("packageManager") if "package.json" in one.files else ""
        if (name := str(declared).partition("@")[0]) in _SIGNS:
            return name
        if name := next((name for name, signs in _SIGNS.items() if one.first(*signs)), ""):
            return name
    return "npm"
