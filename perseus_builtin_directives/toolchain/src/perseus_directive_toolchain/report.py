"""The problems, each with its cure, and then all that is well in one line."""

import re
from collections.abc import Iterator
from pathlib import Path

from perseus_core import Context, code_span, find_program, visible
from perseus_directive_toolchain.dependencies import check_dependencies, environment_of, has_module, python_of
from perseus_directive_toolchain.findings import Finding
from perseus_directive_toolchain.needs import needs_of
from perseus_directive_toolchain.runtimes import check_runtimes
from perseus_directive_toolchain.variables import check_variables
from perseus_plugin_commands import BROUGHT_BY_PIP, Briefing, briefing_of

_COMES_WITH = {
    "cargo": "rust", "npm": "node", "npx": "node", "bunx": "bun", "mix": "elixir", "iex": "elixir", "bundle": "ruby",
    "ctest": "cmake", "pip": "python", "python3": "python", "dart": "flutter", "gofmt": "go", "gem": "ruby",
}  # fmt: skip
_UNCHECKED = {
    stack: f"the build fetches missing {stack} dependencies"
    for stack in ("Go", "Rust", "Java", ".NET", "Swift", "Deno")
}
_UNCHECKED["Ruby"] = "gems were not checked (`bundle check` does that)"
_RUNNERS = ("make", "just", "mise", "uv")  # no install of dependencies brings these


def report(ctx: Context, path: str, max_bytes: int) -> str:
    briefing = briefing_of(ctx, path)
    needs, places = needs_of(ctx, briefing)
    folders = [place.manifests["Python"] for place in places if "Python" in place.manifests]
    environment = environment_of(ctx, ctx.workspace / folders[0]) if folders else None
    findings = list(check_runtimes(ctx, needs, python_of(environment) if environment else ""))
    findings += [one for place in places for one in check_dependencies(ctx, place)]
    if not any(one.cure for one in findings):  # beside a problem, it would read as another cure
        findings += [Finding(_UNCHECKED[stack]) for stack in briefing.stacks if stack in _UNCHECKED]
    findings += _missing_programs(ctx, briefing, {one.tool for one in findings if one.tool}, environment)
    findings += [one for place in places for one in check_variables(ctx, place)]
    if environment:
        findings.append(Finding(f"use the environment {code_span(_shown(ctx, environment))}"))
    findings = list({one.text: one for one in findings}.values())
    lines = [f"- {one.text}: {one.cure}." for one in findings if one.cure]
    if well := "; ".join(one.text for one in findings if not one.cure):
        lines.append(f"- {'Otherwise' if lines else 'Found'}: {well}.")
    problems, shown = sum(bool(one.cure) for one in findings), len(lines)
    while True:
        text = "\n".join(lines[:shown] + [f"- Problems left out: {problems - shown}."] * (shown < problems))
        if len(text.encode()) <= max_bytes:
            return text
        shown -= 1


def _missing_programs(
    ctx: Context, briefing: Briefing, reported: set[str], environment: Path | None
) -> Iterator[Finding]:
    uses: dict[str, list[str]] = {}
    for choice in (one for part in (briefing, *briefing.details) for one in part.choices):
        module = re.search(r"^python3? -m (pytest|mypy|ruff|tox|nox|build)\b", choice.line)
        if module and environment and not has_module(environment, module[1]) and "Python" not in reported:
            yield Finding(
                f"The virtual environment lacks {module[1]}", f"run `python -m pip install {module[1]}` in it"
            )
        for program in choice.programs:
            stack = "Python" if _install_that_brings(program, briefing) else choice.stack
            is_dependency = stack in reported and choice.purpose != "install" and program not in _RUNNERS
            if "/" not in program and not is_dependency and reported.isdisjoint({program, _COMES_WITH.get(program)}):
                uses.setdefault(program, []).append(choice.purpose)
    missing = {name: purposes for name, purposes in uses.items() if not find_program(name, ctx.engine.environ)}
    inside = [name for name in missing if environment and any(environment.glob(f"[bS]*/{name}*"))]
    if inside and environment:
        cure = (
            code_span(f"source {_shown(ctx, environment)}/bin/activate")
            if (environment / "bin").is_dir()
            else "its `activate`"
        )
        yield Finding(f"{', '.join(map(code_span, inside))} is only in the virtual environment", f"run {cure}")
    for name, purposes in missing.items():
        if name not in inside:
            subject = f"{code_span(visible(name))} (for {', '.join(dict.fromkeys(purposes))})"
            yield Finding(f"{subject} is not on PATH", _cure_for(ctx, briefing, name, purposes))


def _install_that_brings(program: str, briefing: Briefing) -> str:
    """`@commands` adds an install for the Python tools that pip's first one leaves out. The others come with that."""
    installs = [
        one.line for one in briefing.choices if one.purpose == "install" and re.search(r"\bpip3? install ", one.line)
    ]
    by_name = [line for line in installs if program in line.partition(" install ")[2].split()]
    return next(iter(by_name or installs * (program in BROUGHT_BY_PIP)), "")


def _cure_for(ctx: Context, briefing: Briefing, program: str, purposes: list[str]) -> str:
    in_python = [one for one in briefing.choices if one.stack == "Python"]
    installs = [one.line for one in in_python if one.purpose == "install"]
    # The published program of that name is not this checkout's.
    is_own = purposes == ["run"] and any(one.line == program for one in in_python)
    if install := next(iter(installs), "") if is_own else _install_that_brings(program, briefing):
        return f"run {code_span(install)}"
    if program in ("python", "pip") and find_program(f"{program}3", ctx.engine.environ):
        return f"use `{program}3`"
    is_local = (ctx.workspace / "node_modules" / ".bin" / program).exists()
    return f"use {code_span(f'npx {program}')}" if is_local else "install it"


def _shown(ctx: Context, path: Path) -> str:
    return visible(re.sub(r"\\", "/", str(path).removeprefix(ctx.engine.workspace_prefix)))
