"""What the project does or asks for before a command. A command without its author's conditions is false."""

import re

from perseus_core import code_span, visible
from perseus_plugin_commands.arguments import NARROWS, arguments_of
from perseus_plugin_commands.candidates import USUAL, Candidate, Evidence
from perseus_plugin_commands.ci_setup import set_up_by_ci
from perseus_plugin_commands.guide_setup import set_up_by_guides
from perseus_plugin_commands.guides import ASIDE
from perseus_plugin_commands.provisions import OWN_ENVIRONMENTS
from perseus_plugin_commands.shell import Call, calls
from perseus_plugin_commands.steps import left_undone, quoted
from perseus_plugin_commands.tools import tools_of

_OWN_WAY = r"(?:make|just|task|\./(?!gradlew|mvnw|bazel)\S+) (?:\S+ )*tests?\b"


def conditions_of(command: Candidate, chosen: list[Candidate], evidence: Evidence) -> list[str]:
    """Each as a few words. A plain project has none."""
    if command.purpose != "one test":
        found = [_set_up_for(command, chosen, evidence), _run_otherwise(command, evidence)]
        return [one for one in found if one]
    tests = [one for one in chosen if one.purpose == "test"]
    test = next((one for one in tests if one.meaning.stack == command.meaning.stack or len(tests) == 1), None)
    if test and _set_up_for(test, chosen, evidence):
        return ["set up as for all tests"]
    if test and not command.line.startswith(test.line) and _prepares_its_tests(test, chosen, evidence):
        return [f"after what {code_span(visible(test.line))} prepares"]
    return []


def _set_up_for(command: Candidate, chosen: list[Candidate], evidence: Evidence) -> str:
    is_first = command == next(one for one in chosen if one.purpose == command.purpose)
    in_guides = set_up_by_guides(command, chosen, evidence) if is_first else ""
    return "; ".join(filter(None, (in_guides, set_up_by_ci(command, chosen, evidence))))


def _prepares_its_tests(test: Candidate, chosen: list[Candidate], evidence: Evidence) -> bool:
    """Whether its script builds or sets something up first, which a command that goes round the script misses."""
    meaning = test.meaning
    start = next((call.text for call, tool, _ in meaning.steps if tool.purpose == "test"), "")
    if not (start and meaning.script) or meaning.runner in OWN_ENVIRONMENTS:
        return False
    hook = evidence.interpreter.scripts.get((meaning.runner, f"pre{meaning.script.name}"))
    lines = [hook.body if hook else "", *meaning.text.partition(start)[0].split("\n")]
    steps = [call for line in lines for call in calls(line)]
    builds = any(tool[:2] == ("Node", "build") for call in steps for tool, _ in tools_of(call.core))
    return builds or bool(left_undone((call for call in steps if not tools_of(call.core)), chosen))


def _run_otherwise(test: Candidate, evidence: Evidence) -> str:
    """Where a convention stands in for tests that the project is only seen to run in a way of its own."""
    if (test.purpose, test.source) != ("test", USUAL):
        return ""
    own = [one for one in evidence.mentions if one.cost < ASIDE and one.is_advice and _runs_all_tests(one.call, test)]
    if not own or any(one.call.text in test.line for one in own) or not (text := quoted([own[0].call.text])):
        return ""
    return f"{'CI' if own[0].is_in_ci else visible(own[0].file)} runs {text}"


def _runs_all_tests(call: Call, test: Candidate) -> bool:
    uses = [arguments_of(rest) for tool, rest in tools_of(call.core) if tool.pattern == test.meaning.identity]
    is_whole = uses and all(one.flag and not NARROWS.fullmatch(one.flag) for one in uses[0])
    return bool(is_whole or re.match(_OWN_WAY, call.text))
