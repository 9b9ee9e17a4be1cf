"""The one best command for each purpose, in a folder."""

import re

from perseus_plugin_commands.briefing import PURPOSES, Choice
from perseus_plugin_commands.candidates import DERIVED, USUAL, Candidate, Evidence
from perseus_plugin_commands.conditions import Conditions
from perseus_plugin_commands.fitting import following_the_build, of_one_build, of_one_build_tool
from perseus_plugin_commands.guides import CONVENTION, WORKFLOW
from perseus_plugin_commands.notes import note_on
from perseus_plugin_commands.one_test import as_template, one_test_candidates
from perseus_plugin_commands.packages import stack_shares
from perseus_plugin_commands.programs import programs_of
from perseus_plugin_commands.python_installs import in_one_environment
from perseus_plugin_manifests import LOCK_FILES, Folder, Project, package_manager

SECOND_STACK = 0.15  # the share of source files from which a stack gets commands of its own
_GENERAL_RUNNERS = ("make", "just", "task", "mise")
_ONLY_REQUIREMENTS = r"pip3? install(?: -r \S+)+$"


def choices_in(project: Project, evidence: Evidence) -> list[Choice]:
    folder, found = evidence.folder, of_one_build(of_one_build_tool(evidence.candidates(), evidence))
    stacks, present = main_stacks(project, evidence)
    chosen: list[Candidate] = []
    for purpose in PURPOSES:
        offered = [one for one in found if one.purpose == purpose and one.cost < CONVENTION + 1.5]
        if purpose == "one test":
            offered = one_test_candidates(offered, [one for one in chosen if one.purpose == "test"], found, evidence)
            offered = following_the_build(offered, found)
        if purpose == "run" and any(re.search(_ONLY_REQUIREMENTS, one.line) for one in chosen):
            offered = [one for one in offered if " " in one.line or "/" in one.line]  # its program is not installed
        if purpose == "run" and stacks[1:] == ["Node"]:  # unless a guide gives it, `dev` only rebuilds the client
            offered = [one for one in offered if one.meaning.stack != "Node" or one.cost < WORKFLOW]
        # A smaller stack, such as a web client, has its own install, and may be all that is built or has types.
        is_left = purpose in ("build", "type check") and stacks[:1] in (["PHP"], ["Ruby"], ["Python"], ["Go"])
        best = _best(offered, stacks, present if purpose == "install" else stacks)
        chosen += best or (_best(offered, stacks, present) if is_left else [])
    is_node_used = any(one.meaning.runner == "npm" or one.meaning.stack == "Node" for one in chosen)
    if is_node_used and not any(map(_installs_node_packages, chosen)):
        chosen += [one for one in found if (one.purpose, one.meaning.stack) == ("install", "Node")][:1]
    chosen = in_one_environment(chosen, found, evidence)
    more = [one for one in found if one.purpose == "also install" and not _is_done(one, chosen)]
    # The other installs may need what is in a submodule.
    chosen = sorted(chosen + more, key=lambda one: one.meaning.stack != "Git")
    conditions = Conditions(chosen, evidence)
    choices = [_choice(one, chosen, folder, conditions.of(one)) for one in chosen]
    if folder.parents and (top := _installed_from(folder, stacks)):
        above = [
            one for one in choices_in(project, Evidence(top)) if one.purpose == "install" and one.stack in ("", "Node")
        ]
        choices = above + [one for one in choices if one.purpose != "install"]
    return choices


def main_stacks(project: Project, evidence: Evidence) -> tuple[list[str], list[str]]:
    """The one or two that a folder is mostly written in, and all that have a manifest there."""
    shares = stack_shares(project, evidence.folder.path)
    present = sorted(evidence.interpreter.equipment.stacks & shares.keys(), key=lambda one: (-shares[one], one))
    present[1:] = [one for one in present[1:] if shares[one]]  # or its manifest only brings a tool
    if "Deno" in present and "Node" in present:
        present.remove("Deno" if package_manager(evidence.folder) else "Node")
    return present[:1] + [one for one in present[1:2] if shares[one] >= SECOND_STACK and one != "C/C++"], present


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


def _installs_node_packages(command: Candidate) -> bool:
    stack, text = command.meaning.stack, command.meaning.text
    # A script for several stacks does, if it names a manager or calls something that we cannot follow.
    may_do_so = not stack and re.search(r"(?m)\b(?:npm|pnpm|yarn|bun)\b|^\S*(?:/|\$)\S*$", text)
    return command.purpose == "install" and bool(stack == "Node" or may_do_so)


def _is_done(step: Candidate, chosen: list[Candidate]) -> bool:
    start = " ".join(step.line.split()[:3])
    return any(start in f"{one.line}\n{one.meaning.text}" for one in chosen if one.purpose == "install")


def _choice(candidate: Candidate, chosen: list[Candidate], folder: Folder, conditions: list[str]) -> Choice:
    is_example = candidate.purpose == "one test" and candidate.source not in (USUAL, DERIVED)
    line = as_template(candidate, folder) if is_example else candidate.line
    note = note_on(candidate, line, chosen, folder, conditions)
    programs = programs_of(line, candidate.meaning)
    purpose = candidate.purpose.removeprefix("also ")
    return Choice(purpose, line, candidate.source, candidate.meaning.stack, note, programs, folder.path)
