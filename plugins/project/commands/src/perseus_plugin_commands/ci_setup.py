"""What CI sets up before it runs a command. Without that, the command may fail on a fresh clone."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from perseus_core import code_span, visible
from perseus_plugin_commands.candidates import Candidate, Evidence
from perseus_plugin_commands.habits import in_all
from perseus_plugin_commands.names import purpose_of_name
from perseus_plugin_commands.prose import Mention
from perseus_plugin_commands.shell import Call, calls
from perseus_plugin_commands.steps import GENERATES, left_undone, quoted, sets_up, started_from
from perseus_plugin_commands.tools import tools_of
from perseus_plugin_commands.workflows import FOR_CI_ALONE, GEMFILE, SECRET, SERVICES

_SET_UP_FILES = ("phpunit*", "conftest.py", "test*/conftest.py", "test*/bootstrap.php", "test/test_helper.*",
                 "spec/spec_helper.rb", "test*/settings.py")  # fmt: skip
_NO_SETTING = r"(?i)^CI$|cov|key|token|secret|pass|user|port|timeout"
_OPENS_A_SERVICE = (
    r"(?i)(?!.*(?:cov|github|^gh_|npm|sonar|codacy|cc_|gradle|develocity|turbo|^nx_|cache|maven|docker|sentry))"
    r"\w*(?:TOKEN|API_KEY)"
)
_STARTS_A_SERVICE = rf"(?:systemctl|service|init\.d)\b.*(?:{SERVICES})"
_INSTALLS_PACKAGES = r"\bapt(?:-get)? (?:.* )?install "
_BUILDS_WITH_NODE = r"(?:npm|pnpm|yarn|bun|nr)(?: run)? build$"
# In a guide these are as often one of several things to do, but a job runs them for its tests.
_SERVES_THE_TESTS = r"^(?:git clone|touch|unzip|tar) |locale-gen|(?<![a-z])(?:build|server|get|depend\w*)\b"
_COMPILED = ("Rust", "Go", "Elixir")
_MOST_RUNS = 20
_MOST = 3


class CiSetUp(NamedTuple):
    """What all the jobs that run a command do before it."""

    steps: list[str]
    words: str


def set_up_in_ci(command: Candidate, chosen: list[Candidate], evidence: Evidence) -> CiSetUp:
    runs = runs_of(command, evidence)
    earlier = [left_undone(_steps_before(one, command, evidence), chosen) for one in runs[:_MOST_RUNS]]
    lines = [line for line in in_all(earlier) if line not in f"{command.line}\n{command.meaning.text}"]
    starting = [line for line in lines if re.search(_STARTS_A_SERVICE, line)]
    installing = [line for line in lines if re.search(_INSTALLS_PACKAGES, line)]
    steps = [line for line in lines if line not in starting + installing]
    words = [f"first runs {text}"] if (text := quoted(steps)) else []
    if command.purpose == "test":
        parts = {
            "installs": re.findall(r"(?<= )\w[\w.+-]*", "".join(one.partition(" install")[2] for one in installing)),
            "sets": _variables(runs, command, evidence),
            "starts": in_all([[*one.job.services, *re.findall(SERVICES, " ".join(starting))] for one in runs]),
        }
        words += [f"{verb} {_some(items)}" for verb, items in parts.items() if items]
    if steps and not text:
        words.append(f"sets up more first: see job {code_span(visible(runs[0].job.name))} in {visible(runs[0].file)}")
    return CiSetUp(lines, f"CI {'; '.join(words)}" if words else "")


def _some(items: list[str]) -> str:
    *others, last = items if len(items) <= _MOST + 1 else [*items[:_MOST], f"{len(items) - _MOST} more"]
    return visible(f"{', '.join(others)} and {last}" if others else last)


def _variables(runs: list[Mention], test: Candidate, evidence: Evidence) -> list[str]:
    """Those that the tests' own set-up reads, and secrets that only the tests can have a use for."""
    read = evidence.folder.text_of_all(*_SET_UP_FILES) if runs else ""
    given = [dict(one.job.variables) for one in runs]
    names = [name for name in in_all([list(one) for one in given]) if name not in test.line]
    values = {name: "|".join(dict.fromkeys(value for one in given for value in one[name].split("|"))) for name in names}
    secrets = [name for name in names if values[name] == SECRET]
    plain = [name for name in names if name not in secrets and re.search(rf"""["']{re.escape(name)}["']""", read)]
    found = [code_span(f"{name}={values[name]}") for name in plain if not re.search(_NO_SETTING, name)]
    if GEMFILE in names and GEMFILE not in plain and evidence.folder.has(given[-1][GEMFILE]):
        found.append(f"another Gemfile, such as {code_span(f'{GEMFILE}={given[-1][GEMFILE]}')}")
    return found + [f"the secret {code_span(name)}" for name in secrets if re.fullmatch(_OPENS_A_SERVICE, name)][:1]


def runs_of(command: Candidate, evidence: Evidence) -> list[Mention]:
    """CI's runs of that very command, or else of its stack's tests, which need at least as much."""
    if command.purpose not in ("test", "lint", "type check", "build"):
        return []
    stack, own = command.meaning.stack, [one for one in evidence.mentions if one.job.name]
    meanings = [(one, meaning) for one in own if (meaning := evidence.interpreter.meaning(one.call))]
    serving = ((one, meaning) for one, meaning in meanings if command.purpose in meaning.costs)
    same = [one for one, meaning in serving if meaning.identity == command.meaning.identity]
    same = [one for one in same if one.call.text == command.line] or same  # a variant may need less
    if same or not (command.purpose == "test" or (command.purpose != "lint" and stack in _COMPILED)):
        return same
    tests = [one for one, meaning in meanings if "test" in meaning.costs and meaning.stack == stack]
    # With a matrix's values among its arguments, or in the package that a script hands over to, it is not understood.
    inner = [one for one in evidence.in_ci if one.folder and one.folder in command.meaning.text.split()]
    return tests or [one for one in own + inner if command.purpose == "test" and _starts_alike(one.call, command)]


def _starts_alike(call: Call, test: Candidate) -> bool:
    own, other = (one.core.replace(" run ", " ").split() for one in (calls(test.line)[-1], call))
    length = 1 if own[0] in ("tox", "nox") else 2
    is_the_tool = any(tool[:2] == (test.meaning.stack, "test") for tool, _ in tools_of(call.core))
    return is_the_tool or own[:length] == other[:length]


def _steps_before(run: Mention, command: Candidate, evidence: Evidence) -> Iterator[Call]:
    earlier = evidence.in_ci[: evidence.in_ci.index(run)]
    for step in (one for one in earlier if (one.file, one.job.name) == (run.file, run.job.name)):
        if step.job.condition in ("", run.job.condition) and _may_be_needed(step, command, evidence):
            yield started_from(evidence.folder.path, step)


def _may_be_needed(step: Mention, command: Candidate, evidence: Evidence) -> bool:
    """Only a step whose words show that it sets something up, and that a developer could type."""
    call, is_here = step.call, step.folder == evidence.folder.path
    if "$" in call.text or re.search(FOR_CI_ALONE, call.words[0]) or call.words[0] == "export":
        return False
    meaning = evidence.interpreter.meaning(call) if is_here else None
    builds_by_script = meaning and meaning.runner == "npm" and meaning.costs.get("build", 9) < 2
    if builds_by_script or re.match(_BUILDS_WITH_NODE, call.core):
        # Other stacks' tools build by themselves.
        is_done = meaning and meaning.text in command.meaning.text
        is_used = command.meaning.stack == "Node" or not is_here
        return command.purpose in ("test", "type check") and is_used and not is_done
    names = call.words[1:] if call.words[0] == "make" else call.words[-1:]
    if meaning or tools_of(call.core) or any(map(purpose_of_name, names)):
        return False  # another of the project's checks
    # A job's other checks need little of what it sets up for its tests.
    is_for_tests = command.purpose == "test" and (sets_up(call) or re.search(_SERVES_THE_TESTS, call.core))
    return bool(is_for_tests or re.search(GENERATES, call.text))
