"""What the project does or asks for before a command. A command without its author's conditions is false."""

import re
from itertools import takewhile

from perseus_core import code_span, visible
from perseus_plugin_commands.arguments import CONFIGURES, NARROWS, arguments_of
from perseus_plugin_commands.candidates import USUAL, Candidate, Evidence
from perseus_plugin_commands.ci_setup import CiSetUp, set_up_in_ci
from perseus_plugin_commands.guide_setup import POINTS_TO_A_SECTION, set_up_by_guides
from perseus_plugin_commands.guides import ASIDE
from perseus_plugin_commands.prose import Mention
from perseus_plugin_commands.provisions import OWN_ENVIRONMENTS
from perseus_plugin_commands.shell import calls
from perseus_plugin_commands.steps import GENERATES, left_undone, quoted
from perseus_plugin_commands.tools import STARTS_A_SERVER, tools_of

AS_ALL_TESTS = "set up as for all tests"
_TESTS_TOO = r"^(?!.*(?:skip| -x )).*(?:gradlew?.* build|mvnw?.* (?:package|install|verify))\b"
_OWN_WAY = r"(?:make|just|task|\./(?!gradlew|mvnw|bazel)\S+) (?:\S+ )*tests?\b"
_ONE_AT_A_TIME = ("--test-threads", "--runInBand", "--max-cases", "--concurrency")


class Conditions:
    """Those of a folder's briefed commands. Several commands share the tests' set-up, which is worked out once."""

    def __init__(self, chosen: list[Candidate], evidence: Evidence) -> None:
        self._chosen, self._evidence = chosen, evidence
        self._known: dict[tuple[str, str], tuple[str, CiSetUp]] = {}

    def of(self, command: Candidate) -> list[str]:
        """Each as a few words. A plain project has none."""
        words, in_ci = self._set_up(command)
        test = self._beside(command, "test")
        if test and command != test:
            words_for_tests, in_ci_for_tests = self._set_up(test)
            if command.purpose == "one test" and words_for_tests:
                return [AS_ALL_TESTS]
            if words_for_tests and command.purpose == "build" and re.search(_TESTS_TOO, command.line):
                return ["runs the tests too"]
            if len(in_ci.steps) > 1 and in_ci.steps == in_ci_for_tests.steps:
                return ["set up as for the tests"]
        found = [words, _run_otherwise(command, self._evidence)]
        is_bare_compiler = (command.purpose, command.source) == ("type check", USUAL)
        whole = test if command.purpose == "one test" else self._beside(command, "build") if is_bare_compiler else None
        if whole and not command.line.startswith(whole.line) and _prepares(whole, self._chosen, self._evidence):
            found.append(f"after what {code_span(visible(whole.line))} prepares")
        return [one for one in found if one]

    def _beside(self, command: Candidate, purpose: str) -> Candidate | None:
        """The briefed command for another purpose in the same stack. The only one for tests serves every stack."""
        found = [one for one in self._chosen if one.purpose == purpose]
        serves_all = purpose == "test" and len(found) == 1
        return next((one for one in found if serves_all or one.meaning.stack == command.meaning.stack), None)

    def _set_up(self, command: Candidate) -> tuple[str, CiSetUp]:
        if (key := (command.purpose, command.line)) not in self._known:
            is_first = command == next(one for one in self._chosen if one.purpose == command.purpose)
            in_guides = set_up_by_guides(command, self._chosen, self._evidence) if is_first else ""
            in_ci = set_up_in_ci(command, self._chosen, self._evidence)
            # A guide's section tells the whole set-up, and CI's would only compete with it.
            parts = [in_guides] if in_guides.startswith(POINTS_TO_A_SECTION) else [in_guides, in_ci.words]
            self._known[key] = "; ".join(filter(None, parts)), in_ci
        return self._known[key]


def _prepares(whole: Candidate, chosen: list[Candidate], evidence: Evidence) -> bool:
    """Whether its script builds or sets something up first, which a command that goes round the script misses."""
    meaning = whole.meaning
    start = next((call.text for call, tool, _ in meaning.steps if tool.purpose == whole.purpose), "")
    if not (start and meaning.script) or meaning.runner in OWN_ENVIRONMENTS:
        return False
    hook = evidence.interpreter.scripts.get((meaning.runner, f"pre{meaning.script.name}"))
    lines = [hook.body if hook else "", *takewhile(lambda line: line != start, meaning.text.split("\n"))]
    linting = [line for one in chosen if one.purpose == "lint" for line in one.meaning.text.split("\n")]
    steps = [call for line in lines if line not in linting for call in calls(line) if call.words[0] != "export"]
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
    """By a script of the project's, by the convention itself, or with a flag that the tests may need."""
    call = said.call
    uses = [arguments_of(rest) for tool, rest in tools_of(call.core) if tool.pattern == test.meaning.identity]
    flags = [one.flag for use in uses[:1] for one in use]
    is_whole = uses and all(flag and not NARROWS.fullmatch(flag) for flag in flags)
    matters = call.text in test.line or any(CONFIGURES.fullmatch(flag) or flag in _ONE_AT_A_TIME for flag in flags)
    return said.cost < ASIDE and bool((is_whole and matters) or re.match(_OWN_WAY, call.text))
