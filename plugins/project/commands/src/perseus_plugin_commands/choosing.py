"""The one best command for each purpose, in a folder."""

import re

from perseus_plugin_commands.briefing import PURPOSES, Briefing, Choice
from perseus_plugin_commands.candidates import DERIVED, USUAL, Candidate, Evidence
from perseus_plugin_commands.fitting import following_the_build, of_one_build, of_one_build_tool
from perseus_plugin_commands.guides import ASIDE, CONVENTION, WORKFLOW
from perseus_plugin_commands.notes import note_on
from perseus_plugin_commands.one_test import as_template, one_test_candidates
from perseus_plugin_commands.packages import Package, packages_of, source_count, stack_shares
from perseus_plugin_commands.prose import prose_of
from perseus_plugin_commands.python_installs import in_one_environment
from perseus_plugin_commands.shell import calls
from perseus_plugin_commands.tools import tools_of
from perseus_plugin_manifests import LOCK_FILES, Folder, Project, conventions_of, package_manager

_SECOND_STACK = 0.15  # the share of source files from which a stack gets commands of its own
_NAMED_PACKAGES = 12
_DETAILED_PACKAGES = 3
_GENERAL_RUNNERS = ("make", "just", "task", "mise")
_ONLY_REQUIREMENTS = r"pip3? install(?: -r \S+)+$"
_PROGRAM_NAME = r"(?i)(?:^|[/._-])(?:cli|bin|app|server|web|api|tui|main)$"
_BUILT_TOGETHER = ("Rust", "Go", "Java", ".NET")


def survey(project: Project, folder: Folder) -> Briefing:
    evidence = Evidence(folder)
    choices = _choices(project, evidence)
    briefing = Briefing(
        folder.path,
        choices,
        list(evidence.heeded.items()),
        [],
        0,
        [],
        list(folder.unreadable),
        _stacks(project, evidence)[0],
    )
    if folder.parents:
        return briefing
    packages = packages_of(project)
    main = [one for one in packages if not one.is_sideline]
    if sum(one.sources for one in main) < _SECOND_STACK * source_count(project):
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
        choices += {one.purpose: one for one in reversed(own) if one.purpose in wanted}.values()
    if briefing.stacks and not any(one.purpose == "run" for one in choices):
        stack = briefing.stacks[0]
        runnable = {one.stack for part in details for one in part.choices if one.purpose == "run"}
        # That a wrapper in another language runs does not tell how to run the product.
        if not runnable or (runnable.isdisjoint({"", stack}) and _is_in_packages(project, main, stack)):
            choices += _main_program(project, main[:_NAMED_PACKAGES], stack) or _run_by_a_guide(project, stack)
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


def _run_by_a_guide(project: Project, stack: str) -> list[Choice]:
    """What a guide for developers starts in one folder below the top, such as a library's own Django site."""
    said = (one for one in project.root.once(prose_of).mentions if one.folder and one.cost < ASIDE)
    paths = {one.folder for one in said for tool, _ in tools_of(one.call.core) if tool[:2] == (stack, "run")}
    own = _of_package(project, paths.pop()) if len(paths) == 1 else []
    return [one for one in own if one.purpose == "run" and one.source != USUAL]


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
    return _choices(project, Evidence(folder)) if folder else []


def _choices(project: Project, evidence: Evidence) -> list[Choice]:
    folder, found = evidence.folder, of_one_build(of_one_build_tool(evidence.candidates(), evidence))
    stacks, present = _stacks(project, evidence)
    chosen: list[Candidate] = []
    for purpose in PURPOSES:
        offered = [one for one in found if one.purpose == purpose and one.cost < CONVENTION + 1.5]
        if purpose == "one test":
            offered = one_test_candidates([one for one in chosen if one.purpose == "test"], found, evidence)
            offered = following_the_build(offered, found)
        if purpose == "run" and any(re.search(_ONLY_REQUIREMENTS, one.line) for one in chosen):
            offered = [one for one in offered if " " in one.line or "/" in one.line]  # its program is not installed
        if purpose == "run" and stacks[1:] == ["Node"]:  # unless a guide gives it, `dev` only rebuilds the client
            offered = [one for one in offered if one.meaning.stack != "Node" or one.cost < WORKFLOW]
        # A smaller stack, such as a web client, has its own install, and may be all that is built or has types.
        is_left = purpose in ("build", "type check") and stacks[:1] in (["PHP"], ["Ruby"], ["Python"], ["Go"])
        best = _best(offered, stacks, present if purpose == "install" else stacks)
        chosen += best or (_best(offered, stacks, present) if is_left else [])
    served = {one.meaning.stack for one in chosen if one.purpose == "install"}
    if any(one.meaning.runner == "npm" for one in chosen) and served.isdisjoint({"", "Node"}):
        chosen += [one for one in found if (one.purpose, one.meaning.stack) == ("install", "Node")][:1]
    chosen = in_one_environment(chosen, found, folder)
    chosen += [one for one in found if one.purpose == "also install" and not _is_done(one, chosen)]
    choices = [_choice(one, chosen, evidence) for one in chosen]
    if folder.parents and (top := _installed_from(folder, stacks)):
        above = [
            one for one in _choices(project, Evidence(top)) if one.purpose == "install" and one.stack in ("", "Node")
        ]
        choices = above + [one for one in choices if one.purpose != "install"]
    return choices


def _stacks(project: Project, evidence: Evidence) -> tuple[list[str], list[str]]:
    """The one or two that a folder is mostly written in, and all that have a manifest there."""
    shares = stack_shares(project, evidence.folder.path)
    present = sorted(evidence.interpreter.equipment.stacks & shares.keys(), key=lambda one: (-shares[one], one))
    present[1:] = [one for one in present[1:] if shares[one]]  # or its manifest only brings a tool
    if "Deno" in present and "Node" in present:
        present.remove("Deno" if package_manager(evidence.folder) else "Node")
    return present[:1] + [one for one in present[1:2] if shares[one] >= _SECOND_STACK and one != "C/C++"], present


def _best(offered: list[Candidate], stacks: list[str], served: list[str]) -> list[Candidate]:
    """One for the main stack or the whole project, and one for each other stack that this leaves out."""
    wanted = ("", "Docker", *(stacks if offered and offered[0].purpose == "run" else stacks[:1]))
    first = next((one for one in offered if not stacks or one.meaning.stack in wanted), None)
    if first and first.meaning.stack in ("", "Docker"):
        return [first]
    recipes = [
        one for one in offered if one.meaning.runner in _GENERAL_RUNNERS and one.line.endswith(f" {one.purpose}")
    ]
    is_whole = (
        len(stacks) > 1 and first and recipes and not recipes[0].meaning.stack and recipes[0].cost < first.cost + 1
    )
    if recipes and (not first or first.source == USUAL or is_whole):
        return recipes[:1]  # a plain `make lint` is meant for the whole folder, whichever of its tools we know
    others = (next((one for one in offered if one.meaning.stack == stack), None) for stack in served[1:])
    extra = [one for one in others if one and (one.meaning.stack in stacks or one.source != USUAL)]
    # A package.json beside another stack has scripts for all that it is meant to do.
    extra = [one for one in extra if (one.meaning.stack, one.source) != ("Node", USUAL) or one.purpose == "install"]
    if first and first.purpose == "run":
        return [first]
    if first and first.source == USUAL and any(one.meaning.runner in _GENERAL_RUNNERS for one in extra):
        return extra
    return [first, *extra] if first else extra


def _installed_from(folder: Folder, stacks: list[str]) -> Folder | None:
    """The top of the Node workspace that a package belongs to."""
    if "Node" not in stacks or folder.first("pnpm-workspace.yaml", *LOCK_FILES["Node"]):
        return None
    tops = (
        one for one in folder.parents if one.first("pnpm-workspace.yaml") or "workspaces" in one.data("package.json")
    )
    return next(tops, None)


def _is_done(step: Candidate, chosen: list[Candidate]) -> bool:
    start = " ".join(step.line.split()[:3])
    return any(start in f"{one.line}\n{one.meaning.text}" for one in chosen if one.purpose == "install")


def _choice(candidate: Candidate, chosen: list[Candidate], evidence: Evidence) -> Choice:
    folder = evidence.folder
    is_example = candidate.purpose == "one test" and candidate.source not in (USUAL, DERIVED)
    line = as_template(candidate, folder) if is_example else candidate.line
    note = note_on(candidate, line, [one for one in chosen if one.purpose == "test"], evidence)
    programs = list(dict.fromkeys(call.program for call in calls(line)))
    purpose = candidate.purpose.removeprefix("also ")
    return Choice(purpose, line, candidate.source, candidate.meaning.stack, note, programs, folder.path)
