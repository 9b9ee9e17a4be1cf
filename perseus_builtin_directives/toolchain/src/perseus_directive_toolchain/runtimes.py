"""Each runtime and package manager that a project needs, against what is installed."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from perseus_core import Context, code_span, find_program, visible
from perseus_directive_toolchain.findings import Finding
from perseus_directive_toolchain.needs import Need
from perseus_directive_toolchain.probes import Installed, probe
from perseus_plugin_manifests import satisfies

_BY_MAJOR = ("node", "java", "npm", "pnpm", "yarn", "bun", "deno")  # how near to a pin is near enough


def check_runtimes(ctx: Context, needs: Sequence[Need], environment_python: str) -> Iterator[Finding]:
    """`environment_python` is the version in the project's virtual environment, if it has one."""
    tools = list(dict.fromkeys(need.tool for need in needs))
    if "flutter" in tools and "dart" in tools:
        tools.remove("dart")
    installed = probe(ctx, (tool for tool in tools if tool != "python" or not environment_python))
    if environment_python:
        installed["python"] = Installed("", [environment_python])
    for tool in tools:
        own = sorted((need for need in needs if need.tool == tool), key=lambda need: (not need.wanted, need.is_pin))
        yield _finding(ctx, own, installed.get(tool), tools)


def _finding(ctx: Context, needs: list[Need], found: Installed | None, tools: list[str]) -> Finding:
    # Beside a manifest's range, the version in CI is advice. Java's manifests name only what the product runs on.
    stated = [
        one.wanted.replace(" ", "") for one in needs if one.wanted and one.file != "CI" and " in " not in one.file
    ]
    in_ci = [one for one in needs if stated and one.file == "CI" and (one.tool != "java" or one.is_pin)]
    advice, needs = [one for one in in_ci if one.wanted not in stated][:1], [one for one in needs if one not in in_ci]
    tool, first = needs[0].tool, needs[0]
    versions = [*_chosen_by_manager(needs, found), *found.versions] if found else []
    unmet = [need for need in needs if versions and not any(satisfies(one, _range(need)) for one in versions)]
    need = unmet[0] if unmet else first
    asks = f"{visible(need.file)} {_demand(need, advice)}" if need.wanted else ""
    if (unmet or not found) and (helper := _fetches_it(ctx, need, found, tools)):
        return Finding(f"{tool} {visible(need.wanted[:40])} ({helper} fetches it)".replace("  ", " "))
    if not found:
        pin = next((one for one in needs if one.is_pin), need)
        asks += f", {visible(pin.file)} pins {visible(pin.wanted[:40])}" * (pin.file != need.file)
        cure = _cure(ctx, advice[0] if advice and not pin.is_pin else pin)
        return Finding(f"{tool} is not installed" + f" ({asks})" * bool(asks), cure, tool)
    if unmet:
        return Finding(f"{tool} is {versions[0]}, but {asks}", _cure(ctx, need), tool)
    version = next((one for one in versions if all(satisfies(one, _range(need)) for need in needs)), "")
    demand = asks if advice or first.file == "CI" or " in " in first.file else _demand(first, [])
    wanted = f"({re.sub('^pins', 'pinned', demand)})" if first.wanted not in ("", version) else ""
    return Finding(" ".join(filter(None, (tool, version or "of an unknown version" * bool(wanted), wanted))))


def _demand(need: Need, advice: list[Need]) -> str:
    """A range that CI does not try from its start may be enough only for the product's users."""
    wanted, in_ci = visible(need.wanted[:40]), "".join(f", and CI uses {visible(one.wanted[:40])}" for one in advice)
    if need.is_floor:
        return f"needs {wanted}{in_ci or ', and the code may need newer'}"
    verb = "pins" if need.is_pin else "uses" if need.file == "CI" else "allows" if advice else "needs"
    return f"{verb} {wanted}{in_ci}"


def _range(need: Need) -> str:
    return ".".join(need.wanted.split(".")[: 1 if need.tool in _BY_MAJOR else 2]) if need.is_pin else need.wanted


def _chosen_by_manager(needs: list[Need], found: Installed) -> list[str]:
    """A shim starts the pinned version in the project, whatever it answered outside."""
    shims, tool = Path(found.path).parent, needs[0].tool
    if shims.name != "shims":
        return []
    plugin = {"node": "nodejs", "go": "golang"}.get(tool, tool)
    folders = (
        one
        for place in ("versions", f"installs/{tool}", f"installs/{plugin}")
        for one in shims.parent.glob(f"{place}/*")
    )
    versions = sorted(
        (version[0] for one in folders if (version := re.search(r"\d+\.[\d.]*\d", one.name))), reverse=True
    )
    return [one for one in versions if any(need.is_pin and satisfies(one, need.wanted) for need in needs)]


def _fetches_it(ctx: Context, need: Need, found: Installed | None, tools: list[str]) -> str:
    """The installed program that gets the right version by itself, at the first command."""
    environ, version = ctx.engine.environ, found.versions[0] if found and found.versions else "0"
    helpers = {
        "python": ("uv", "uv" in tools),
        "flutter": ("fvm", need.file.endswith(".fvmrc") or not found),
        "rust": ("rustup", need.is_pin),
        "go": ("go", satisfies(version, ">=1.21") and environ.get("GOTOOLCHAIN") != "local"),
        "pnpm": ("pnpm", need.is_pin and satisfies(version, ">=10")),
        "node": ("volta", need.is_pin and need.file.endswith("package.json")),
    }
    helper, applies = helpers.get(need.tool, ("", False))
    if need.tool == "yarn" and found and (ctx.workspace / ".yarn" / "releases").is_dir():
        return "yarn"
    return helper if applies and (helper in tools or find_program(helper, environ)) else ""


def _cure(ctx: Context, need: Need) -> str:
    def has(program: str) -> bool:
        return bool(find_program(program, ctx.engine.environ))

    tool, number = need.tool, re.findall(r"(?<![<\d.])\d+(?:\.\d+)*", need.wanted)
    version = (number[-1] if "||" in need.wanted else number[0]) if number else ""
    nvm = os.path.isdir(ctx.engine.environ.get("NVM_DIR") or ctx.engine.user_home / ".nvm")
    major = version.partition(".")[0]
    commands = (
        ("mise" in need.file or ".tool-versions" in need.file) and has("mise") and "mise install",
        need.file.endswith(".tool-versions") and has("asdf") and "asdf install",
        tool == "node" and nvm and f"nvm install {version if need.is_pin else major or '--lts'}",
        tool == "node" and has("fnm") and major and f"fnm use --install-if-missing {major}",
        tool in ("pnpm", "yarn") and need.is_pin and has("corepack") and "corepack enable",
        tool in ("pnpm", "bun") and f"npm install -g {tool}" + f"@{version if need.is_pin else major}" * bool(major),
        tool == "yarn"
        and ("npm install -g yarn" if major in ("", "1") else "npm install -g corepack && corepack enable"),
        tool == "rust" and has("rustup") and "rustup update",
        # Not with pip, which Debian's and Homebrew's Pythons refuse outside a virtual environment.
        tool in ("uv", "poetry", "pdm", "pipenv") and has("pipx") and f"pipx install {tool}",
        tool in ("poetry", "pdm", "pipenv") and has("uv") and f"uv tool install {tool}",
    )
    command = next(filter(None, commands), "")
    which = "CI's version" if need.file == "CI" else "a version that fits"
    which = f"version {visible(need.wanted[:40])}" if need.is_pin else which
    which = "the latest stable version" if tool == "rust" and (need.is_floor or need.wanted == "stable") else which
    return f"run {code_span(str(command))}" if command else f"install {which if need.wanted else 'it'}"
