"""What the project does or asks for before a command. A command without its author's conditions is false."""

import re
from itertools import takewhile

from perseus_core import code_span, visible
from perseus_plugin_commands.arguments import NARROWS, arguments_of
from perseus_plugin_commands.candidates import USUAL, Candidate, Evidence
from perseus_plugin_commands.ci_setup import set_up_by_ci, steps_in_ci
from perseus_plugin_commands.guide_setup import set_up_by_guides
from perseus_plugin_commands.guides import ASIDE
from perseus_plugin_commands.prose import Mention
from perseus_plugin_commands.provisions import OWN_ENVIRONMENTS
from perseus_plugin_commands.shell import calls
from perseus_plugin_commands.steps import GENERATES, left_undone, quoted
from perseus_plugin_commands.tools import STARTS_A_SERVER, tools_of

_OWN_WAY = r"(?:make|just|task|\./(?!gradlew|mvnw|bazel)\S+) (?:\S+ )*tests?\b"


def conditions_of(command: Candidate, chosen: list[Candidate], evidence: Evidence) -> list[str]:
    """Each as a few words. A plain project has none."""
    tests = [one for one in chosen if one.purpose == "test"]
    test = next((one for one in tests if one.meaning.stack == command.meaning.stack or len(tests) == 1), None)
    if test and command != test and _shares_the_set_up(command, test, chosen, evidence):
        return ["set up as for all tests" if command.purpose == "one test" else "set up as for the tests"]
    found = [_set_up_for(command, chosen, evidence), _run_otherwise(command, evidence)]
    whole = test if command.purpose == "one test" else None
    if (command.purpose, command.source) == ("type check", USUAL):
        whole = next(
            (one for one in chosen if (one.purpose, one.meaning.stack) == ("build", command.meaning.stack)), None
        )
    if whole and not command.line.startswith(whole.line) and _prepares(whole, chosen, evidence):
        found.append(f"after what {code_span(visible(whole.line))} prepares")
    return [one for one in found if one]


def _shares_the_set_up(command: Candidate, test: Candidate, chosen: list[Candidate], evidence: Evidence) -> bool:
    if command.purpose == "one test":
        return bool(_set_up_for(test, chosen, evidence))
    steps = steps_in_ci(command, chosen, evidence)
    return len(steps) > 1 and steps == steps_in_ci(test, chosen, evidence)


def _set_up_for(command: Candidate, chosen: list[Candidate], evidence: Evidence) -> str:
    is_first = command == next(one for one in chosen if one.purpose == command.purpose)
    in_guides = set_up_by_guides(command, chosen, evidence) if is_first else ""
    return "; ".join(filter(None, (in_guides, set_up_by_ci(command, chosen, evidence))))


def _prepares(whole: Candidate, chosen: list[Candidate], evidence: Evidence) -> bool:
    """Whether its script builds or sets something up first, which a command that goes round the script misses."""
    meaning = whole.meaning
    start = next((call.text for call, tool, _ in meaning.steps if tool.purpose == whole.purpose), "")
    if not (start and meaning.script) or meaning.runner in OWN_ENVIRONMENTS:
        return False
    hook = evidence.interpreter.scripts.get((meaning.runner, f"pre{meaning.script.name}"))
    lines = [hook.body if hook else "", *takewhile(lambda line: line != start, meaning.text.split("\n"))]
    steps = [call for line in lines for call in calls(line) if call.words[0] != "export"]
    undone = left_undone((call for call in steps if not tools_of(call.core)), chosen)
    if whole.purpose == "build":
        return any(re.search(GENERATES, line) for line in undone)
    return bool(undone) or any(tool[:2] == ("Node", "build") for call in steps for tool, _ in tools_of(call.core))


def _run_otherwise(guess: Candidate, evidence: Evidence) -> str:
    """Where a convention stands in for what the project is only seen to do in a way of its own."""
    if guess.source != USUAL or guess.purpose not in ("test", "run"):
        return ""
    is_alike = _runs_all_tests if guess.purpose == "test" else _starts_the_program
    own = [one for one in evidence.mentions if one.is_advice and is_alike(one, guess)]
    if not own or any(one.call.text in guess.line for one in own) or not (text := quoted([own[0].call.text])):
        return ""
    return f"{'CI' if own[0].is_in_ci else visible(own[0].file)} runs {text}"


def _starts_the_program(said: Mention, run: Candidate) -> bool:
    """A server with settings. The arguments of a command-line program are only an example of its use."""
    core = calls(run.line)[-1].core
    return not said.is_in_ci and bool(re.search(STARTS_A_SERVER, core)) and said.call.core.startswith(f"{core} ")


def _runs_all_tests(said: Mention, test: Candidate) -> bool:
    call = said.call
    uses = [arguments_of(rest) for tool, rest in tools_of(call.core) if tool.pattern == test.meaning.identity]
    is_whole = uses and all(one.flag and not NARROWS.fullmatch(one.flag) for one in uses[0])
    return said.cost < ASIDE and bool(is_whole or re.match(_OWN_WAY, call.text))
