"""The versions that a project asks for only in its guides, or only uses in CI."""

import re

from perseus_plugin_commands import guide_texts
from perseus_plugin_manifests import Folder, Requirement

_SPELLINGS = {
    "node": r"Node(?:\.?js)?", "python": "Python", "java": "(?:Java|JDK|OpenJDK)", "ruby": "Ruby", "php": "PHP",
    "go": "Go", "deno": "Deno", "bun": "Bun", "pnpm": "pnpm", "elixir": "Elixir", "rust": "Rust",
}  # fmt: skip
_NUMBER = r"(\d+(?:\.\d+)?)(?:\.[\dx]+)?"
_TO_BUILD = r"[)*_`+]*(?: or (?:later|newer|higher|above|better))?(?: is (?:required|needed))? to (?:build|compile)\b"
_GAP = r"(?:\]\([^)]*\))?[\s*_`:(]*(?:version\s+)?"


def stated_version(folder: Folder, tool: str) -> Requirement | None:
    """The lowest version that the guides allow, else the lowest that CI runs."""
    if not (name := _SPELLINGS.get(tool)):
        return None
    forms = (
        rf"\b{name}{_GAP}v?{_NUMBER}[*_`]*(?:\+| or (?:later|newer|higher|above))",
        rf"\b{name}{_GAP}(?:>=|≥)\s*v?{_NUMBER}",
        rf"\b(?:requires?|needs?)\s+[\[*]*{name}{_GAP}v?{_NUMBER}",
    )
    for file, text in (page for one in (folder, *folder.parents) for page in guide_texts(one).items()):
        if to_build := re.search(rf"\b{name}{_GAP}v?{_NUMBER}{_TO_BUILD}", text):
            return Requirement(tool, f">={to_build[1]}", file)
        if tool == "java" and "readme" in file.lower():
            continue  # it names the oldest Java that the product runs on, and the build needs a newer one
        # A guide often names a higher version for one feature.
        if numbers := [
            number for form in forms for number in re.findall(form, text, re.IGNORECASE if tool != "go" else 0)
        ]:
            return Requirement(tool, f">={_lowest(numbers)}", file)
    root = (folder, *folder.parents)[-1]
    files = [*root.glob(".github/workflows/*.y*ml"), *root.glob(".github/actions/*/action.y*ml")]
    text = "\n".join(map(root.text, files[:40]))
    values = _values(text, rf"{tool}(?:-version)?|{tool.upper()}_VERSION")
    # One that comes from a matrix or a variable is looked up there.
    references = {name for value in values for name in re.findall(r"\b(?:matrix|env)\.(?:[\w-]+\.)*([\w-]+)", value)}
    values += [value for name in sorted(references) for value in _values(text, name)]
    values = [value for value in values if not re.search(r"\b(?:matrix|env)\.", value)]
    numbers = [number for value in values for number in re.findall(_NUMBER, re.sub("#.*", "", value))]
    is_known = numbers and not any("$" in value for value in values)
    return Requirement(tool, f">={_lowest(numbers)}", "CI") if is_known else None


def _values(workflows: str, key: str) -> list[str]:
    """What follows the key on its line, or as a list below it."""
    return re.findall(
        rf"(?m)(?:^[ \t-]*|[{{,] ?)(?:{key}):((?:[ \t]*\n[ \t]*- (?!\S+:).*)+|[ \t]*\[.*|[^,\n]*)", workflows
    )


def _lowest(numbers: list[str]) -> str:
    return min(numbers, key=lambda number: [int(part) for part in number.split(".")])
