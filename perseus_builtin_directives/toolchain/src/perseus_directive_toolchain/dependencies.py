"""Whether a project's dependencies are installed, and are those of its lock file."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from perseus_core import Context, PerseusError, code_span, find_program, read_text_file, visible
from perseus_directive_toolchain.findings import Finding
from perseus_directive_toolchain.needs import Place
from perseus_plugin_manifests import LOCK_FILES

# What an install leaves behind, the most telling first. The other stacks fetch what they lack as they build.
_RECEIPTS = {
    "Node": ("node_modules/.pnpm/lock.yaml", "node_modules/.package-lock.json", "node_modules/.yarn-state.yml",
             "node_modules/.yarn-integrity", ".pnp.cjs", "node_modules"),
    "PHP": ("vendor/composer/installed.json",),
    "Elixir": ("deps",),
    "Dart": (".dart_tool/package_config.json",),
}  # fmt: skip
_PINNED = {
    "package-lock.json": r'"(node_modules/[^"]+)": \{\s*(?:"name": "[^"]*",\s*)?"version": "([^"]+)"',
    "composer.lock": r'"name": "([^"]+/[^"]+)",\s*"version": "([^"]+)"',
    "pnpm-lock.yaml": r"(?m)^  '?/?(\S+?)@(\d[^':(\s]*)",
}
_LARGEST_LOCK = 32 * 2**20


def check_dependencies(ctx: Context, place: Place) -> Iterator[Finding]:
    for stack, path in place.manifests.items():
        folder = ctx.workspace / path
        lock = next((folder / name for name in LOCK_FILES[stack] if (folder / name).is_file()), None)
        receipt = _site_packages(ctx, folder) if stack == "Python" else _receipt(ctx, folder, stack)
        where = f" in {code_span(visible(path) + '/')}" if path else ""
        cure = f"run {code_span(place.installs[stack])}{where}"
        if receipt is None and stack == "Python" and (not lock or lock.name != "uv.lock"):
            yield _without_environment(ctx, lock, cure)
        elif receipt is None:
            yield Finding(f"{stack} dependencies are not installed", cure, stack)
        elif lock and (difference := _difference(lock, receipt, stack)):
            yield Finding(difference, cure)
        else:
            yield Finding(f"{stack} dependencies{where} are installed")


def _without_environment(ctx: Context, lock: Path | None, cure: str) -> Finding:
    """pip installs into whichever Python is active, and Poetry and Pipenv keep environments elsewhere."""
    homes = (".cache/pypoetry", "Library/Caches/pypoetry", "AppData/Local/pypoetry/Cache", ".local/share")
    is_managed = lock and any((ctx.engine.user_home / home / "virtualenvs").is_dir() for home in homes)
    if is_managed or ctx.peek_env("CONDA_PREFIX") or find_program("pytest", ctx.engine.environ):
        return Finding("Python dependencies were not checked, as the project has no virtual environment")
    first = "make one with `python3 -m venv .venv`, activate it, and " * ("pip install" in cure)
    return Finding("Python has no virtual environment here", first + cure, "Python")


def has_module(environment: Path, name: str) -> bool:
    return any(environment.glob(f"[lL]ib/*/site-packages/{name}*")) or any(
        environment.glob(f"Lib/site-packages/{name}*")
    )


def environment_of(ctx: Context, folder: Path) -> Path | None:
    """The virtual environment: the project's own, else the active one."""
    chosen = (ctx.peek_env(name) for name in ("UV_PROJECT_ENVIRONMENT", "VIRTUAL_ENV"))
    places = (folder / name for name in (".venv", "venv", "env", *filter(None, chosen)))
    return next((one for one in places if (one / "pyvenv.cfg").is_file()), None)


def python_of(environment: Path) -> str:
    found = re.search(r"(?m)^version(?:_info)?\s*=\s*(\d+\.\d+(?:\.\d+)?)", _text(environment / "pyvenv.cfg"))
    return found[1] if found else ""


def _site_packages(ctx: Context, folder: Path) -> Path | None:
    environment = environment_of(ctx, folder)
    places = [*environment.glob("lib/*/site-packages"), *environment.glob("Lib/site-packages")] if environment else []
    return next((one for one in places if _distributions(one).keys() - {"pip", "setuptools", "wheel"}), None)


def _receipt(ctx: Context, folder: Path, stack: str) -> Path | None:
    for name in _RECEIPTS[stack]:
        ctx.track(folder / name)
        # Tools leave their caches in an otherwise empty node_modules.
        if (folder / name).is_file() or any((folder / name).glob("[!.]*")):
            return folder / name
    return None


def _difference(lock: Path, receipt: Path, stack: str) -> str:
    """Switching branches makes a lock file newer without changing it, so the contents decide where they can."""
    if lock.stat().st_mtime <= receipt.stat().st_mtime:
        return ""
    text = _text(lock)
    if stack == "Python":
        locked = {
            (_normal(name), version) for name, version in re.findall(r'(?m)^name = "(.+)"\nversion = "(.+)"', text)
        }
        have, names = _distributions(receipt), {name for name, _ in locked}
        odd = [name for name, version in have.items() if name in names and (name, version) not in locked]
        odd += [name for name in _direct_dependencies(lock.with_name("pyproject.toml")) if name not in have]
    elif lock.name in _PINNED and receipt.suffix in (".json", ".yaml"):
        # What is optional, such as another system's binaries, is locked and never installed.
        needed = re.sub(
            r'(?ms)^    "node_modules/[^\n]*\n(?:      [^\n]*\n)*?      "(?:optional|peer)": true', "", text
        )
        pattern = _PINNED[lock.name]
        odd = sorted(name for name, _ in set(re.findall(pattern, needed)) - set(re.findall(pattern, _text(receipt))))
    else:
        return f"{lock.name} was written after the last install"
    return (
        f"Installed dependencies differ from {lock.name} ({visible(odd[0].rpartition('node_modules/')[2])})"
        if odd
        else ""
    )


def _direct_dependencies(file: Path) -> list[str]:
    """Those that every system gets."""
    block = re.search(r"(?ms)^\[project\]$(?:(?!^\[).)*?^dependencies = \[(.*?)\]$", _text(file))
    return [_normal(name) for name in re.findall(r'(?m)(?:^|,)\s*"([\w.-]+)[^";]*"', block[1])] if block else []


def _distributions(site_packages: Path) -> dict[str, str]:
    names = (name.removesuffix(".dist-info") for name in os.listdir(site_packages) if name.endswith(".dist-info"))
    return {_normal(name.partition("-")[0]): name.partition("-")[2] for name in names}


def _normal(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _text(file: Path) -> str:
    with suppress(PerseusError):
        return read_text_file(file, _LARGEST_LOCK)
    return ""
