"""Judging the versions of runtimes, tools and frameworks that prose says the project needs or uses."""

import re
from collections.abc import Iterator

from perseus_plugin_lint.references.files import ProjectFiles
from perseus_plugin_lint.references.history import History
from perseus_plugin_lint.references.mentions import Mention, part_of
from perseus_plugin_lint.references.rot import Rot
from perseus_plugin_lint.references.wording import (
    is_advised_against,
    is_elsewhere,
    is_example,
    is_of_another_revision,
    says_it_is_gone,
)
from perseus_plugin_lint.statements.subjects import is_of_the_project
from perseus_plugin_manifests import Requirement, requirements_of, satisfies, section

# How prose names it, its name in a manifest, and how its versions start.
_TOOLS = (
    (r"Go(?:lang)?", "go", r"1\.\d"),
    (r"[Pp]ython", "python", r"3\.\d"),
    (r"[Nn]ode(?:\.?[jJ][sS])?", "node", r"[1-4]\d(?!\d)"),
    (r"Rust|MSRV", "rust", r"1\.\d"),
    (r"Ruby", "ruby", r"[2-4]\.\d"),
    (r"PHP", "php", r"[5-9]"),
    (r"Java|JDK", "java", r"8|[1-4]\d(?!\d)"),
    (r"\.NET", "dotnet", r"[5-9]|1\d"),
    *((rf"[{name[0]}{name[0].upper()}]{name[1:]}", name, r"\d") for name in ("pnpm", "yarn", "bun", "deno", "elixir")),
)
_PACKAGES = {
    r"Next\.?js": "next",
    r"Tailwind(?: ?CSS)?": "tailwindcss",
    r"Vue(?:\.js)?": "vue",
    r"Angular": "@angular/core",
    r"NestJS": "@nestjs/core",
    **{name: name.lower() for name in ("React", "Svelte", "Nuxt", "Astro", "Express", "Electron", "Prisma", "Zod")},
    **{name: name.lower() for name in ("TypeScript", "Vite", "Vitest", "Jest", "ESLint", "Storybook", "Webpack")},
}
_STATED = re.compile(
    rf"(?<![\w./-])(?P<name>{'|'.join([*(name for name, _, _ in _TOOLS), *_PACKAGES])})"
    r"[ \xa0*`:|(]+(?:(?:[Vv]ersion|SDK)[ \xa0*`:|]+)?"
    r"(?P<least>>= ?|≥ ?)?v?(?P<number>\d+(?:\.\d+){0,2})(?:\.x)?(?![\w]|\.\d)"
    r"(?P<more>[*`]*(?:\+| ?(?:or|and) (?:later|newer|higher|above|greater|up)))?"
    r"(?P<list>[*`]*(?: ?[-–/] ?|,? (?:or|and|to|through) |, )v?\d)?"
)
_IS_REQUIRED = re.compile(
    r"\b(?:requires?|required|requirements?|needs?|prerequisites?|minimum|least|us(?:e|es|ing)|targets?|targeting"
    r"|built (?:with|on)|written in|runs? on|pinned|language|runtime|framework|stack|install|supports?)\b",
    re.IGNORECASE,
)
_IS_HISTORY = re.compile(
    r"\b(?:since|added|introduced|before|after|until|older|earlier|newer than|below|if(?! ne)|when|unless|only"
    r"|was|were|even|features?|syntax|style|idioms?|available|compat\w*|fallback|polyfill|upgrad\w+|migrat\w+"
    r"|test(?:ed|s)? (?:on|against)|matrix|CI|will|planned|bug|breaks?|fails?)\b",
    re.IGNORECASE,
)
# "Targets for .NET 8 support AOT" tells of that version, not of what the project needs.
_TELLS_OF_THE_VERSION = re.compile(
    r"[*`]*\s+(?:supports?|ha(?:s|ve)|adds?|provides?|allows?|ships?|includes?|brings?|lacks?|makes?|can|does|uses"
    r"|requires|needs|removed?|removes|changed|deprecate[sd]|drop(?:s|ped))\b(?!\W*$)"
)
_OPENS_AN_ITEM = re.compile(r"[\W\d]*(?:[\w /]{1,25}[*`]*[:|][\s*`]*)?")
_EARLIER_ITEM = re.compile(rf"{_STATED.pattern}[*`]*(?:,? (?:and|with) | ?[,+/] ?)")
_ENDS_AN_ITEM = re.compile(r"(?:\.x)?[+*`)]*(?: (?:or|and) \w+)?\s*(?:\.?$|[(,;|+—–-]|with\b|and\b|(?:is )?required)")
_DESCRIBES_THE_RELEASE = re.compile(r"""(?:\.x)?[+*`]* (?:LTS\b|\([^)]*(?:LTS|["“]|\b20\d\d\b))""")
_ON_THE_SIDE = re.compile(
    r"(?:^|/)(?:examples?|samples?|fixtures|testdata|templates?|e2e|__tests__|tests?|docs?|website|tools|scripts)(?:/|$)"
)

Version = tuple[int, ...]


def judge_versions(files: ProjectFiles, history: History, file: str, paragraph: Mention) -> Iterator[Rot]:
    for found in _STATED.finditer(paragraph.text):
        said = part_of(paragraph, *found.span("number"))
        lead = part_of(paragraph, *found.span()).before
        clause = lead.rpartition(";")[2]
        opening = _EARLIER_ITEM.sub("", clause)
        is_item = _OPENS_AN_ITEM.fullmatch(opening) and _ENDS_AN_ITEM.match(said.after)
        sentence = f"{clause} {said.after.partition(';')[0]}"
        if not (is_item or _IS_REQUIRED.search(sentence)) or _IS_HISTORY.search(sentence):
            continue
        if _TELLS_OF_THE_VERSION.match(paragraph.text, found.end()):
            continue
        hedges = (is_advised_against, is_elsewhere, is_example, says_it_is_gone)
        if any(hedge(said) for hedge in hedges) or is_of_another_revision(said._replace(before=lead)):
            continue
        is_least = bool(found["least"] or found["more"] or found["list"] or re.search(r"(?i)minimum|least", sentence))
        declared = _declared(files, file, found["name"], said.text)
        if current := _contradicting(declared, _numbers(said.text), is_least=is_least):
            if current.file == "global.json" and "SDK" not in f"{found[0]}{sentence}":
                continue  # it pins .NET's SDK, which builds for older versions too
            alike = {_lowest(one)[: said.text.count(".") + 1] for one in declared if one.is_pin == current.is_pin}
            # A library's label is its purpose, as in "Styling: Tailwind 3".
            label = opening if is_item and current.tool not in _PACKAGES.values() else ""
            is_ours = is_of_the_project(files, lead, said.after, label)
            if is_ours or _was_declared(history, said.text, current):
                yield _rot(said, found, current, is_certain=is_ours and len(alike) == 1)


def _was_declared(history: History, number: str, current: Requirement) -> bool:
    lines = history.removed_lines(current.file.rpartition("/")[2])
    stated = re.compile(rf"(?:^|{re.escape(current.tool)}[\W_]*|^v){re.escape(number)}(?!\d)")
    return any(map(stated.search, lines))


def _declared(files: ProjectFiles, file: str, name: str, number: str) -> list[Requirement]:
    """In all of the project's main packages, since prose seldom says which it means. The file's own come first."""
    folders = [
        folder
        for folder in files.manifests.folders
        if file.startswith(f"{folder.path}/") or not _ON_THE_SIDE.search(folder.path)
    ]
    folders.sort(key=lambda folder: -len(folder.path) if file.startswith(f"{folder.path}/") else 0)
    found: list[Requirement] = []
    for written, tool, start in _TOOLS:
        if re.fullmatch(written, name) and re.match(start, number):
            found = [one for folder in folders for one in requirements_of(folder) if one.tool == tool]
    for package in (package for written, package in _PACKAGES.items() if re.fullmatch(written, name)):
        for folder in folders:
            for table in ("dependencies", "devDependencies", "peerDependencies"):
                if wanted := section(folder.data("package.json"), table).get(package):
                    # Prose is seldom meant to be exact about more than a library's major version.
                    majors = " || ".join(re.findall(r"(?<![\w.])\d+", str(wanted)))
                    found.append(Requirement(package, majors, folder.place("package.json"), is_pin=True))
        found = found if all(one.wanted for one in found) else []
    return [one for one in found if _lowest(one)]


def _contradicting(declared: list[Requirement], stated: Version, *, is_least: bool) -> Requirement | None:
    """A least version above the manifest's may be what developers need, and a pin above it is no contradiction."""
    if is_least:
        limits = [one for one in declared if not one.is_pin]
        return limits[0] if limits and all(stated < _lowest(one)[: len(stated)] for one in limits) else None
    for one in declared:
        shared = min(len(stated), len(_lowest(one)))
        if stated[:shared] == _lowest(one)[:shared] or satisfies(_written(stated), one.wanted):
            return None
    return min(declared, key=lambda one: not one.is_pin, default=None)


def _rot(said: Mention, found: re.Match[str], current: Requirement, *, is_certain: bool) -> Rot:
    stated, now = f"{found['name']} {said.text}", _written(_lowest(current)[: said.text.count(".") + 1])
    fact = f"{current.file} {'has' if current.is_pin else 'requires'} {now}"
    rot = Rot(said, "stale-version", f"{stated} is out of date", fact, stated)
    if found["list"] or not is_certain:
        return rot
    return rot._replace(correction=f"says {stated}; {fact}", replacement="" if _has_more_of_it(said) else now)


def _has_more_of_it(said: Mention) -> bool:
    """Whether other words hang on the number, so that a new one would leave the sentence at odds with itself."""
    series = re.escape(".".join(said.text.split(".")[: 2 if said.text.startswith(("1.", "3.")) else 1]))
    is_repeated = re.search(rf"(?<![\d.]){series}(?!\d)", f"{said.before} {said.after}")
    return bool(is_repeated or _DESCRIBES_THE_RELEASE.match(said.after))


def _lowest(requirement: Requirement) -> Version:
    bounds = re.findall(r"(<|!)?=?\s*v?(\d+(?:\.\d+)*)", requirement.wanted)
    return min((_numbers(number) for is_upper, number in bounds if not is_upper), default=())


def _numbers(version: str) -> Version:
    return tuple(int(part[:9]) for part in version.split("."))


def _written(version: Version) -> str:
    return ".".join(map(str, version))
