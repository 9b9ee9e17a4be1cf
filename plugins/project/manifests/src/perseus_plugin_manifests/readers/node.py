"""Node's `package.json`, with the package manager that the project uses, and Deno."""

import re
from collections.abc import Iterator
from typing import Any

from perseus_plugin_manifests.facts import Commands, Reader, Requirement, main_program, named, when
from perseus_plugin_manifests.folders import Folder, section, strings
from perseus_plugin_manifests.readers.node_workspaces import sibling_build
from perseus_plugin_manifests.stacks import STACKS

_SIGNS = {
    "pnpm": ("pnpm-lock.yaml", "pnpm-workspace.yaml"),
    "yarn": ("yarn.lock", ".yarnrc.yml"),
    "bun": ("bun.lock", "bun.lockb"),
    "npm": ("package-lock.json", "npm-shrinkwrap.json"),
}
_LAUNCHERS = {"npm": "npx", "pnpm": "pnpm exec", "yarn": "yarn", "bun": "bunx"}
_STYLE_RULES = r"xo|(?:neo)?standard|@stylistic/.*|@antfu/eslint-config|eslint-config-(?:standard|airbnb|xo).*"
_FIXES = r"(?:eslint|standard|xo|\w+ run lint)\b[^&|]* --fix\b[^&|]*"
_EVENTS = ("install", "pack", "publish", "publishOnly", "version")
_SOURCES = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".vue", ".svelte", ".astro")


def package_manager(folder: Folder) -> str:
    """The one that the folder, or a folder above it, names or has a lock file of. Empty if none does."""
    for one in (folder, *folder.parents):
        if (name := _declared_manager(one)[0]) in _SIGNS:
            return name
        if name := next((name for name, signs in _SIGNS.items() if one.first(*signs)), ""):
            return name
    return ""


def node_launcher(folder: Folder) -> str:
    """What starts a dependency's program."""
    return _LAUNCHERS[package_manager(folder) or "npm"]


def _package(folder: Folder) -> dict[str, Any]:
    return folder.data("package.json") if "package.json" in folder.files else {}


def _declared_manager(folder: Folder) -> tuple[str, str]:
    wanted = section(_package(folder), "devEngines", "packageManager")
    declared = _package(folder).get("packageManager") or f"{wanted.get('name')}@{wanted.get('version', '')}"
    name, _, version = str(declared).lstrip("^").partition("@")
    return name, version.partition("+")[0]


def scripts(folder: Folder) -> Iterator[Commands]:
    defined = {name: body for name, body in section(_package(folder), "scripts").items() if body and strings(body)}
    automatic = {"prepare", *(f"{when}{name}" for when in ("pre", "post") for name in (*defined, *_EVENTS))}
    items = named(f"{package_manager(folder) or 'npm'} run", defined)
    items = [one._replace(is_minor=one.name in automatic, is_private=False) for one in items]
    yield Commands("Node", "package.json", items, "npm")


def conventions(folder: Folder) -> dict[str, str]:
    data, manager = _package(folder), package_manager(folder) or "npm"
    uses = {*section(data, "dependencies"), *section(data, "devDependencies")}
    if not (uses or "workspaces" in data or folder.first(*_SIGNS[manager])):
        return {}
    run = node_launcher(folder)
    is_single = "workspaces" not in data and "pnpm-workspace.yaml" not in folder.files
    runners = [line for name, line in (("vitest", "vitest run"), ("jest", "jest"), ("mocha", "mocha")) if name in uses]
    runner = f"{run} {runners[0]}" if len(runners) == 1 and (is_single or folder.glob("[vj]*est.config.*")) else ""
    if runners == ["mocha"] and not (folder.glob("test/*js") or folder.glob(".mocharc*") or "mocha" in data):
        runner = ""  # it would find no tests
    has_biome = when("@biomejs/biome" in uses, folder.first("biome.json", "biome.jsonc"))
    settings = folder.data("tsconfig.json") if "tsconfig.json" in folder.files else {}
    has_sources = any(
        not name.endswith(".d.ts")
        for glob in ("*", "*/*", "*/*/*")
        for place in ("src", "app", "lib", "source")
        for name in folder.glob(f"{place}/{glob}.ts*")
    )
    is_plain_typescript = (
        has_sources and "typescript" in uses and uses.isdisjoint({"vue", "svelte", "astro"}) and is_single
    )
    # Without a list of exceptions `.` may be more than is meant, and Yarn would start a script of that name.
    has_prettier = "prettier" in uses - section(data, "scripts").keys() and ".prettierignore" in folder.files
    build = "" if is_single or not (script := sibling_build(folder)) else f"{manager} run {script}"
    # These build a package's dependencies before its task.
    by_hand = when(not folder.first("turbo.json", "nx.json"), build)
    return {
        "install": "npm ci" if manager == "npm" and folder.first(*_SIGNS["npm"]) else f"{manager} install",
        "prepare": _generator(folder, manager) or by_hand,
        "prepare to one test": build,
        "test": runner,
        "one test": when(runner, f"{runner} <file>"),
        "lint": when(has_biome and _lints_all(folder.data(has_biome)), f"{run} biome lint")
        or when("eslint" in uses and folder.glob("eslint.config.*"), f"{run} eslint .")
        or next((f"{run} {name}" for name in ("xo", "standard") if name in uses), ""),
        "format": when(has_prettier, f"{run} prettier --write .")
        or when(has_biome, f"{run} biome format --write")
        or _style_fixer(folder, uses),
        "type check": when(is_plain_typescript and settings and "references" not in settings, f"{run} tsc --noEmit"),
        "run": _program(folder, manager),
    }


def _lints_all(biome: dict[str, Any]) -> bool:
    linter = section(biome, "linter")
    return linter.get("enabled") is not False and "**/*" not in strings(linter.get("ignore"))


def _generator(folder: Folder, manager: str) -> str:
    """The script with which the build starts, where that generates sources that git ignores."""
    defined = section(_package(folder), "scripts")
    first = re.match(r"(?:npm|pnpm|yarn|bun)(?: run)? ((?:code)?gen[\w:-]*) &&", str(defined.get("build")))
    is_ignored = first and re.search(r"(?m)^/?src/.*generated", folder.text(".gitignore"))
    is_installed = first and any(first[1] in str(defined.get(event)) for event in ("prepare", "postinstall"))
    return f"{manager} run {first[1]}" if first and is_ignored and not is_installed else ""


def _style_fixer(folder: Folder, uses: set[str]) -> str:
    """Where the linter's rules are the project's style, its fixes are the formatter."""
    uses = (
        uses - {"prettier"} if "@antfu/eslint-config" in uses and not folder.glob("*prettier*") else uses
    )  # it calls it
    if uses & {"prettier", "oxfmt", "dprint"} or not any(re.fullmatch(_STYLE_RULES, name) for name in uses):
        return ""
    own = [one.line for found in scripts(folder) for one in found.items if re.fullmatch(_FIXES, one.body)]
    linters = {"xo": "xo", "standard": "standard", "@antfu/eslint-config": "eslint"}
    return next(iter(own + [f"{node_launcher(folder)} {linters[name]} --fix" for name in linters if name in uses]), "")


def _program(folder: Folder, manager: str) -> str:
    """The package's own command-line program, after the build if it is or loads a built file."""
    data = _package(folder)
    name = str(data.get("name")).rpartition("/")[2]
    programs = section(data, "bin") or {name: data.get("bin")}
    files = strings(programs.get(main_program(programs, name)))
    if not files or not re.fullmatch(r"[\w./-]+", file := files[0].removeprefix("./")):
        return ""
    loaded = re.findall(r"""["']/?(?:\.\.?/)+(dist|build|out|lib)\b""", folder.text(file))
    # What it loads through other files is most likely the package's own entry.
    loaded += re.findall(r"^(?:\./)?(dist|build|out|lib)/", str(data.get("main"))) * (
        "build" in section(data, "scripts")
    )
    line = f"{'bun' if manager == 'bun' else 'node'} {file}"
    # One that loads nothing is a stub, which says where the program has gone.
    if folder.has(file) and all(map(folder.has, loaded)):
        return when(re.match(r"#!.*\b(?:node|bun)\b(?s:.*)\b(?:require|import)\b", folder.text(file)), line)
    is_for_node = file.endswith("js") or re.match(r"#!.*\bnode\b", folder.text(file))
    return when("build" in section(data, "scripts") and is_for_node, f"{manager} run build && {line}")


def requirements(folder: Folder) -> Iterator[Requirement]:
    data, file = _package(folder), folder.place("package.json")
    engines = {tool: wanted for tool, wanted in section(data, "engines").items() if isinstance(wanted, str)}
    manager = package_manager(folder)
    if folder.first(*STACKS["Deno"]) and not manager:
        return
    runtime = section(data, "devEngines", "runtime")
    if runtime.get("name") == "node" and "version" in runtime:
        yield Requirement("node", str(runtime["version"]), file)
    if manager != "bun" or "node" in engines:
        yield Requirement("node", engines.get("node", ""), file)
    if pinned := section(data, "volta").get("node"):
        yield Requirement("node", str(pinned), file, is_pin=True)
    name, version = _declared_manager(folder)
    if name in _SIGNS and version:
        yield Requirement(name, version, file, is_pin=bool(re.fullmatch(r"[\d.]+", version)))
    if manager:
        yield Requirement(manager, engines.get(manager, ""), file)


def deno_tasks(folder: Folder) -> Iterator[Commands]:
    file = folder.first(*STACKS["Deno"])
    bodies = {
        name: [f"deno task {one}" for one in strings(section(task).get("dependencies"))]
        + strings(section(task).get("command", task))
        for name, task in section(folder.data(file), "tasks").items()
    }
    yield Commands("Deno", file, [one._replace(is_private=False) for one in named("deno task", bodies)], "deno")


def deno_conventions(folder: Folder) -> dict[str, str]:
    if package_manager(folder):  # a Node project that also publishes for Deno
        return {}
    # `deno test` is left out: which permissions the tests need is the project's to say.
    return {"install": "deno install", "lint": "deno lint", "format": "deno fmt", "type check": "deno check ."}


def deno_requirements(folder: Folder) -> list[Requirement]:
    return [] if package_manager(folder) else [Requirement("deno", "", folder.place(folder.first(*STACKS["Deno"])))]


READER = Reader("Node", STACKS["Node"], scripts, conventions, requirements, sources=_SOURCES)
DENO = Reader("Deno", STACKS["Deno"], deno_tasks, deno_conventions, deno_requirements, sources=_SOURCES)
