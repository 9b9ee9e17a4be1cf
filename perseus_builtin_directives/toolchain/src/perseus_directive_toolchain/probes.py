"""The versions of installed programs, asked where no file of the workspace can have a say."""

import json
import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from perseus_core import Context, Engine, Job, PerseusError, find_program, stamp, write_atomic

_PROGRAMS = {"python": ("python3", "python"), "rust": ("rustc",)}
_ARGUMENTS = {
    "go": ("version",),
    "java": ("-version",),
    "meson": ("--version",),
    "dotnet": ("--list-sdks",),
    "elixir": ("--short-version",),
} | dict.fromkeys(
    ("node", "npm", "pnpm", "yarn", "bun", "deno", "python", "uv", "poetry", "rust", "ruby", "php", "swift", "cmake"),
    ("--version",),
)
# Starting these two can download an SDK, so their version is read from the files beside them.
_VERSION_FILES = {
    "flutter": ("cache/flutter.version.json", "../version"),
    "dart": ("cache/dart-sdk/version", "../version"),
}
_NO_DOWNLOADS = {
    "COREPACK_ENABLE_NETWORK": "0", "COREPACK_ENABLE_AUTO_PIN": "0", "GOTOOLCHAIN": "local", "RUSTUP_AUTO_INSTALL": "0",
    "MISE_AUTO_INSTALL": "0", "MISE_NOT_FOUND_AUTO_INSTALL": "0", "MISE_OFFLINE": "1", "PROTO_AUTO_INSTALL": "false",
    "UV_PYTHON_DOWNLOADS": "never", "PYTHON_MANAGER_AUTOMATIC_INSTALL": "0", "YARN_IGNORE_PATH": "1",
    "npm_config_manage_package_manager_versions": "false", "npm_config_update_notifier": "false",
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1", "DOTNET_NOLOGO": "1", "DENO_NO_UPDATE_CHECK": "1",
}  # fmt: skip
# These make a runtime load code, and a tool such as direnv may have taken them from the workspace.
_LOADS_CODE = ("NODE_OPTIONS", "PYTHONPATH", "RUBYOPT", "RUBYLIB", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS",
               "JDK_JAVA_OPTIONS", "PHPRC", "PHP_INI_SCAN_DIR", "RUSTUP_TOOLCHAIN", "BASH_ENV", "PWD")  # fmt: skip
_SECONDS = 2
_SHIM_SECONDS = 600  # a version manager can change what a shim starts without touching the shim


class Installed(NamedTuple):
    path: str
    versions: list[str]
    """Empty where it cannot be told. .NET can have several."""


def probe(ctx: Context, tools: Iterable[str]) -> dict[str, Installed]:
    """Those of the tools that are on PATH."""
    paths = {tool: path for tool in tools if (path := _find(ctx, tool))}
    file, known = ctx.engine.home / "cache" / "toolchain.json", {}
    with suppress(OSError, ValueError, TypeError):
        stored = dict(json.loads(file.read_bytes())) if ctx.options.use_cache else {}
        known = {
            path: [seen, until, list(versions)]
            for path, (seen, until, versions) in stored.items()
            if until > time.time()
        }
    usable = {tool: path for tool, path in paths.items() if not _is_in_workspace(ctx, path)}
    stale = {tool: path for tool, path in usable.items() if known.get(path, [""])[0] != _identity(path)}
    if stale:
        outside = _outside(ctx)
        seconds = min(_SECONDS, ctx.time_left() / 2)
        jobs = {path: Job(partial(_versions, outside, tool, path, seconds)) for tool, path in stale.items()}
        for path, job in jobs.items():
            versions = job.result()
            is_settled = versions and not re.search(r"shims|\.cargo|\.volta|dotnet", path)
            known[path] = [_identity(path), time.time() + (86400 if is_settled else _SHIM_SECONDS), versions]
        with suppress(PerseusError):
            write_atomic(file, json.dumps(known), private=True, durable=False)
    return {tool: Installed(path, known[path][2] if tool in usable else []) for tool, path in paths.items()}


def _find(ctx: Context, tool: str) -> str | None:
    environ = ctx.engine.environ
    names = [*_PROGRAMS.get(tool, (tool,))]
    if tool == "java" and os.path.isabs(home := environ.get("JAVA_HOME", "")):  # as Maven and Gradle choose
        names.insert(0, os.path.join(home, "bin", "java"))
    return next(filter(None, (find_program(name, environ) for name in names)), None)


def _identity(path: str) -> str:
    real = os.path.realpath(path)
    return f"{real} {stamp(real)}"


def _is_in_workspace(ctx: Context, path: str) -> bool:
    spellings = (path, os.path.realpath(path), os.path.realpath(os.path.dirname(path)))
    return any(os.path.join(one, "").startswith(ctx.engine.workspace_prefix) for one in spellings)


def _outside(ctx: Context) -> Engine:
    """At the file system's root. In the workspace, its files would choose what a version manager starts or fetches."""
    environ = {name: value for name, value in ctx.engine.environ.items() if name not in _LOADS_CODE}
    folders = (
        one for one in environ.get("PATH", "").split(os.pathsep) if not _is_in_workspace(ctx, os.path.join(one, "x"))
    )
    return Engine(
        ctx.workspace.anchor, environ=environ | _NO_DOWNLOADS | {"PATH": os.pathsep.join(folders)}, unattended=True
    )


def _versions(outside: Engine, tool: str, path: str, seconds: float) -> list[str]:
    real, text = Path(os.path.realpath(path)), ""
    for name in _VERSION_FILES.get(tool, ()):
        with suppress(OSError):
            text = text or (real.parent / name).read_text("utf-8", "replace")
    if tool in _ARGUMENTS and "corepack" not in real.parts:  # corepack starts whichever version the project names
        with suppress(PerseusError):
            result = outside.context().run_trusted([path, *_ARGUMENTS[tool]], timeout=seconds, max_bytes=10_000)
            text = result.stdout + result.stderr if result.ok else ""
    if tool == "dotnet":
        return re.findall(r"(?m)^\d+\.\d+\.\d+", text)[::-1]
    if tool == "java":
        return re.findall(r'version "(?:1\.(?=\d\.))?(\d[\d.]*)', text)[:1]
    return (re.findall(r"Swift version (\d[\d.]*)", text) or re.findall(r"\d+\.\d+(?:\.\d+)?", text))[:1]
