"""Adding a distribution to the Python environment that holds Perseus, whichever tool made that environment."""

import importlib
import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from importlib_metadata import distributions

from perseus_core import PerseusError, UsageError, __version__, closest, find_program
from perseus_plugin_plugins import receipt


def install(source: str, *, editable: bool) -> list[str]:
    """The names of the plugins that came from this folder, archive or URL."""
    if os.path.exists(source):
        source = os.path.abspath(source)
    elif "://" not in source:
        hint = "give a folder, a wheel or a URL; a name on a package index may be anyone's"
        raise UsageError(f"{source} does not exist", hint)
    before = _origins()
    _run("install", *["--editable"] * editable, source)
    added = {name: origin for name, origin in _origins().items() if origin != before.get(name)}
    for name, (origin, _) in added.items():
        receipt.record(name, origin)
    return sorted(added.keys() & _plugins().keys())


def uninstall(name: str) -> str:
    """The distribution's name as it is registered."""
    plugins = _plugins()
    name = name.lower().replace("_", "-")
    if name not in plugins:
        meant = closest(name, plugins) or next((one for one in plugins if one.endswith(f"-{name}")), None)
        raise UsageError(
            f"no plugin is named {name}", f"did you mean {meant}?" if meant else "`perseus plugins` lists them"
        )
    if plugins[name].version == __version__:
        raise UsageError(f"{name} is part of Perseus, and an upgrade would bring it back", "leave it unused instead")
    _run("uninstall", name)
    receipt.record(name, None)
    return name


def _run(action: str, *arguments: str) -> None:
    argv = [*installer(action), *arguments]
    # Not in the current folder, whose files could configure the installer.
    if subprocess.run(argv, stdin=subprocess.DEVNULL, stdout=sys.stderr, cwd=sys.prefix, check=False).returncode:
        raise PerseusError(f"could not {action} {arguments[-1]}", "the installer's own message is above")
    importlib.invalidate_caches()


def installer(action: str) -> list[str]:
    if find_spec("pip"):  # pipx lends its own to each environment
        return [sys.executable, "-P", "-m", "pip", "--quiet", action, *["--yes"] * (action == "uninstall")]
    if uv := find_program("uv"):
        return [uv, "pip", action, "--quiet", "--python", sys.executable]
    raise PerseusError(f"{sys.prefix} has no pip, and uv is not on PATH", "install one of the two")


def _installed() -> dict[str, Any]:
    folders = [folder for folder in sys.path if folder not in ("", os.getcwd())]
    return {one.name.lower().replace("_", "-"): one for one in distributions(path=folders) if one.name}


def _plugins() -> dict[str, Any]:
    installed = _installed().items()
    return {
        name: one for name, one in installed if any(group.startswith("perseus.") for group in one.entry_points.groups)
    }


def _origins() -> dict[str, tuple[dict[str, Any], int]]:
    """Where each distribution came from that no index supplied, and when."""
    found = {}
    for name, one in _installed().items():
        for file in (one.files or ()) if one.version != __version__ and one.origin else ():
            if file.name == "direct_url.json":
                path = Path(str(file.locate()))
                found[name] = json.loads(path.read_bytes()), path.stat().st_mtime_ns
    return found
