"""A folder's briefing: its own commands, and at the top of a project what its packages add."""

import re

from perseus_plugin_commands.briefing import Briefing, Choice
from perseus_plugin_commands.candidates import USUAL, Evidence
from perseus_plugin_commands.choosing import SECOND_STACK, choices_in, main_stacks
from perseus_plugin_commands.conditions import AS_ALL_TESTS
from perseus_plugin_commands.guides import ASIDE
from perseus_plugin_commands.names import purpose_of_name
from perseus_plugin_commands.packages import Package, packages_of, source_count, stack_shares
from perseus_plugin_commands.prose import prose_of
from perseus_plugin_commands.shell import Call
from perseus_plugin_commands.tools import tools_of
from perseus_plugin_manifests import Folder, Project, conventions_of, is_sideline

_NAMED_PACKAGES = 12
_DETAILED_PACKAGES = 3
_PROGRAM_NAME = r"(?i)(?:^|[/._-])(?:cli|bin|app|server|web|api|tui|main)$"
_BUILT_TOGETHER = ("Rust", "Go", "Java", ".NET")


def survey(project: Project, folder: Folder) -> Briefing:
    evidence = Evidence(folder)
    choices = choices_in(project, evidence)
    stacks, warnings = main_stacks(project, evidence)[0], list(evidence.heeded.items())
    briefing = Briefing(folder.path, choices, warnings, [], 0, [], list(folder.unreadable), stacks)
    if folder.parents:
        return briefing
    packages = packages_of(project)
    main = [one for one in packages if not one.is_sideline]
    if sum(one.sources for one in main) < SECOND_STACK * source_count(project):
        main = []  # helpers beside the project, not parts of it
    # A package gets lines of its own where the top folder's tests do not reach it.
    covered = {one.stack for one in choices if one.purpose == "test"}
    least = 0.1 * sum(one.sources for one in main)
    details = []
    large = [one for one in main if one.sources >= least]
    # A workspace below the top, such as a solution in src/, speaks for its members.
    outer = (next((top for top in reversed(main) if one.path.startswith(f"{top.path}/")), one) for one in large)
    for package in [] if "" in covered else list(dict.fromkeys(outer))[:_DETAILED_PACKAGES]:
        shares = stack_shares(project, package.path)
        is_apart = all(shares.get(stack, 0) < 0.5 for stack in covered)
        if (
            is_apart
            and (own := _of_package(project, package.path))
            and any(one.purpose in ("test", "run") or not choices for one in own)
        ):
            own = [one for one in own if one.folder == package.path]
            details.append(Briefing(package.path, own, [], [], 0, [], [], [one.stack for one in own]))
    rest = [one for one in large or main if not any(f"{one.path}/".startswith(f"{part.path}/") for part in details)]
    if rest and covered and (not details or not briefing.stacks):
        # What the top folder cannot answer, the largest package can: in full if it is most of the project.
        is_most = rest[0].sources * 2 > source_count(project)
        wanted = {"one test", *(("lint", "type check") if is_most else ())} - {one.purpose for one in choices}
        own = _of_package(project, rest[0].path) if wanted else []
        if any(one.purpose == "test" and one.note for one in choices):
            own = [one._replace(note=one.note or AS_ALL_TESTS) if one.purpose == "one test" else one for one in own]
        choices += {one.purpose: one for one in reversed(own) if one.purpose in wanted}.values()
    if briefing.stacks and not any(one.purpose == "run" for one in choices):
        stack = briefing.stacks[0]
        runnable = {one.stack for part in details for one in part.choices if one.purpose == "run"}
        # That a wrapper in another language runs does not tell how to run the product.
        if not runnable or (runnable.isdisjoint({"", stack}) and _is_in_packages(project, main, stack)):
            choices += _main_program(project, main[:_NAMED_PACKAGES], stack) or _told_by_a_guide(project, "run", stack)
    answered = {one.purpose for part in (briefing, *details) for one in part.choices}
    for purpose in (one for one in ("test", "lint", "format", "type check") if one not in answered):
        choices += [
            one for one in _told_by_a_guide(project, purpose, "".join(briefing.stacks[:1])) if one not in choices
        ]
    if len(details) == len(packages):
        main = []
    return briefing._replace(
        packages=[one.path for one in main[:_NAMED_PACKAGES]], package_count=len(packages), details=details
    )


def _is_in_packages(project: Project, packages: list[Package], stack: str) -> bool:
    """Whether they hold most of the stack's source files."""
    inside = sum(stack_shares(project, one.path).get(stack, 0) * one.sources for one in packages[:_NAMED_PACKAGES])
    return inside * 2 > stack_shares(project, "").get(stack, 0) * source_count(project)


def _main_program(project: Project, packages: list[Package], stack: str) -> list[Choice]:
    """How to run the package that is the product. Beside a library, a package that runs is mostly a sample."""

    def is_program(package: Package) -> bool:
        folder = project.folder(package.path)
        return bool(folder) and any(row[:2] == (stack, "run") for row in conventions_of(folder or project.root))

    if stack not in _BUILT_TOGETHER:
        packages = [one for one in packages[:1] if one.sources * 2 > source_count(project)]
    named = _named_as_the_product(project, [one.path for one in packages if is_program(one)], packages)
    return [one for one in _of_package(project, named[0]) if one.purpose == "run"] if len(named) == 1 else []


def _told_by_a_guide(project: Project, purpose: str, stack: str) -> list[Choice]:
    """What a guide for developers runs in one folder below the top, such as a library's own Django site."""
    said = [one for one in project.root.once(prose_of).mentions if one.folder and one.cost < ASIDE]
    if purpose == "run":
        paths = {one.folder for one in said for tool, _ in tools_of(one.call.core) if tool[:2] == (stack, "run")}
    else:
        paths = {one.folder for one in said if purpose in _by_its_words(one.call) and not is_sideline(one.folder)}
    own = _of_package(project, paths.pop()) if len(paths) == 1 else []
    told = [one for one in own if one.purpose == purpose and one.source != USUAL]
    return told + [one for one in own if one.purpose == "install" and told and one.stack not in ("", stack)]


def _by_its_words(call: Call) -> set[str]:
    return {*purpose_of_name(call.words[-1]), *(tool.purpose for tool, _ in tools_of(call.core))}


def _named_as_the_product(project: Project, programs: list[str], packages: list[Package]) -> list[str]:
    """A name tells the product from a helper: `shop-cli`, the README's title, or `shop` beside `shop-core`."""
    largest = packages[0].path if packages else ""
    readme = "".join(project.root.text(name) for name in sorted(project.root.files) if name.lower() == "readme.md")
    title = re.search(r"(?m)^# \W*([\w.-]+)", readme.lower() if programs else "")
    named = [path for path in programs if largest.startswith(path) or re.search(_PROGRAM_NAME, path)]
    if len(named) > 1:
        named = [largest] if largest in named else [path for path in named if path.lower().endswith("cli")]
    return named or [path for path in programs if title and path.rpartition("/")[2].lower() == title[1]]


def _of_package(project: Project, path: str) -> list[Choice]:
    folder = project.folder(path)
    return choices_in(project, Evidence(folder)) if folder else []
