"""The versions that a project asks for in its guides, or uses in CI, beyond what its manifests say."""

import re

from perseus_plugin_commands import guide_texts
from perseus_plugin_manifests import Folder, Requirement, satisfies, section

_SPELLINGS = {
    "node": r"Node(?:\.?js)?", "python": "Python", "java": "(?:Java|JDK|OpenJDK)", "ruby": "Ruby", "php": "PHP",
    "go": "Go", "deno": "Deno", "bun": "Bun", "pnpm": "pnpm", "elixir": "Elixir", "rust": "Rust",
    "dotnet": r"NET(?: SDK)?", "flutter": "Flutter",
}  # fmt: skip
_BUILT_WITH_NEWER = ("java", "node", "ruby")
_NUMBER = r"(\d+(?:\.\d+)?)(?:\.[\dx]+)?"
_BUILDING = r"(?:to (?:build|compile)|for (?:building|compiling|development))\b"
_TO_BUILD = rf"[)*_`+]*(?: or (?:later|newer|higher|above|better))?(?: is (?:required|needed))? {_BUILDING}"
_NODE_TOOLS = ("vite", "vitest", "jest", "mocha", "tsdown", "next", "nuxt", "astro", "eslint")
_NODE_FOR_PNPM = {"9": "18.12", "10": "18.12", "11": "22.13"}
_LOCKED_ENGINES = {
    "pnpm-lock.yaml": r"(?m)^  /?NAME@.*\n.*\n    engines: \{node: ([^,}]+)",
    "package-lock.json": r'"node_modules/NAME": \{\n(?: {6}.*\n)*? {6}"engines": \{\s*"node": "([^"]+)"',
}
_GAP = r"(?:\]\([^)]*\))?[\s*_`:(]*(?:version\s+)?"


def with_stated_versions(folder: Folder, declared: list[Requirement]) -> list[Requirement]:
    """A manifest often names the oldest version that the product runs on, and the build needs a newer one."""
    found = []
    for tool in sorted({one.tool for one in declared} & _SPELLINGS.keys()):
        floors = [
            _lowest(numbers) for one in declared if one.tool == tool and (numbers := re.findall(_NUMBER, one.wanted))
        ]
        stated = _in_guides(folder, tool, is_declared=bool(floors)) or _in_ci(folder, tool, is_declared=bool(floors))
        if tool == "rust" and not stated and _is_on_stable(folder, declared):
            found.append(Requirement(tool, "stable", "CI"))
        if stated and not any(satisfies(floor, stated.wanted) for floor in floors):
            found.append(stated)
    is_pinned = any(one.tool == "node" and one.is_pin for one in declared)
    is_open = not is_pinned and any(one.tool == "node" for one in declared)
    return found + declared + (_locked_node(folder) if is_open else [])


def _locked_node(folder: Folder) -> list[Requirement]:
    """What the most demanding of the tools that install, build and test the project needs."""
    package = folder.data("package.json")
    names = [
        name for name in _NODE_TOOLS if name in section(package, "devDependencies") | section(package, "dependencies")
    ]
    names += ["vite"] * ("vitest" in names or "pnpm-workspace.yaml" in folder.files or "workspaces" in package)
    pnpm = re.match(r"pnpm@(\d+)", str(package.get("packageManager")))
    lowest = _NODE_FOR_PNPM.get(pnpm[1]) if pnpm else None
    found = [Requirement("node", f">={lowest}", f"pnpm in {folder.place('package.json')}")] if lowest else []
    for file in folder.matching(*_LOCKED_ENGINES) if names else ():
        text = folder.text_if_readable(file)
        for name in names:
            ranges = [one.strip("'") for one in re.findall(_LOCKED_ENGINES[file].replace("NAME", name), text)]
            found += [Requirement("node", one, f"{name} in {file}") for one in sorted(ranges, key=_start)[:1]]
    return sorted(found, key=lambda one: _start(one.wanted))[-1:]


def _start(wanted: str) -> list[int]:
    return min(([*map(int, number.split("."))] for number in re.findall(_NUMBER, wanted)), default=[])


def _is_on_stable(folder: Folder, declared: list[Requirement]) -> bool:
    """Whether all that is known of the Rust that works is that CI uses the newest."""
    is_stated = any(one.tool == "rust" and one.wanted and not one.is_floor for one in declared)
    return not is_stated and bool(re.search(r"(?:toolchain|rust|rustup)\b.{0,20}\bstable\b", folder.once(_workflows)))


def _workflows(folder: Folder) -> str:
    root = (folder, *folder.parents)[-1]
    return root.text_of_all(".github/workflows/*.y*ml", ".github/actions/*/action.y*ml")


def _in_guides(folder: Folder, tool: str, *, is_declared: bool) -> Requirement | None:
    """The lowest version that they allow."""
    name = _SPELLINGS[tool]
    forms = (
        rf"(?<!using )\b{name}{_GAP}v?{_NUMBER}[*_`]*(?:\+| or (?:later|newer|higher|above))",
        rf"\b{name}{_GAP}(?:>=|≥)\s*v?{_NUMBER}",
        rf"\bminimum (?:supported )?{name} version[^.\d\n]{{0,20}}{_NUMBER}",
        rf"\b(?:requires?|needs?)\s+[\[*]*{name}{_GAP}v?{_NUMBER}",
    )
    for file, text in (page for one in (folder, *folder.parents) for page in guide_texts(one).items()):
        if to_build := re.search(rf"\b{name}{_GAP}v?{_NUMBER}{_TO_BUILD}", text):
            return Requirement(tool, f">={to_build[1]}", file)
        # A README speaks to users, who need less than the build does.
        is_for_users = "readme" in file.lower() and (is_declared or tool in ("java", "dotnet"))
        if is_for_users or (is_declared and tool not in _BUILT_WITH_NEWER):
            continue
        # A guide often names another version for one feature.
        text = re.sub(r"(?im)^.*\bonly (?:supported|available|works?)\b.*", "", text)
        text = re.sub(r"\([^()\n]*\brecommended\)", "", text)
        if numbers := [
            number for form in forms for number in re.findall(form, text, re.IGNORECASE if tool != "go" else 0)
        ]:
            return Requirement(tool, f">={_lowest(numbers)}", file)
    return None


def _in_ci(folder: Folder, tool: str, *, is_declared: bool) -> Requirement | None:
    """The lowest version that it runs."""
    if is_declared and tool not in _BUILT_WITH_NEWER:
        return None
    text = folder.once(_workflows)
    values = _values(text, rf"{tool}(?:-version)?|{tool.upper()}_VERSION")
    if tool == "rust":  # a nightly's date is no version
        values = re.findall(r"rust-toolchain@(1\.\d+)", text) + values + _values(text, "toolchain|msrv|MSRV")
        values = [re.sub(r"(?<![\d.])(?!1\.\d)\d[\d.-]*", "", value) for value in values]
    # One that comes from a matrix or a variable is looked up there.
    references = {name for value in values for name in re.findall(r"\b(?:matrix|env)\.(?:[\w-]+\.)*([\w-]+)", value)}
    values += [value for name in sorted(references) for value in _values(text, name)]
    values = [value for value in values if not re.search(r"\b(?:matrix|env)\.", value)]
    numbers = [number for value in values for number in re.findall(_NUMBER, re.sub(r"#.*|\+[\w.]+|lts/\S+", "", value))]
    numbers = [number.removeprefix("1.") for number in numbers] if tool == "java" else numbers
    if tool == "dotnet":  # the older ones are only runtimes for the tests
        numbers = sorted(numbers, key=float)[-1:]
    # One version may be just the newest, but the lowest of several is as low as the build goes.
    if not numbers or any("$" in value for value in values):
        return None
    return Requirement(
        tool, f">={_lowest(numbers)}", "CI", is_pin=is_declared and tool == "java" and len(set(numbers)) == 1
    )


def _values(workflows: str, key: str) -> list[str]:
    """What follows the key on its line, or as a list below it."""
    return re.findall(
        rf"(?m)(?:^[ \t-]*|[{{,] ?)(?:{key}):((?:[ \t]*\n[ \t]*- (?!\S+:).*)+|[ \t]*\[.*|[^,\n]*)", workflows
    )


def _lowest(numbers: list[str]) -> str:
    return min(numbers, key=_start)
