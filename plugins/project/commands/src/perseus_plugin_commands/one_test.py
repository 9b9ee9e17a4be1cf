"""From the command that runs all tests, the one that runs a single test."""

import re

from perseus_plugin_commands.arguments import CONFIGURES, SWITCH, arguments_of
from perseus_plugin_commands.candidates import DERIVED, USUAL, Candidate, Evidence
from perseus_plugin_commands.guides import CONVENTION
from perseus_plugin_commands.meaning import Interpreter
from perseus_plugin_commands.provisions import OWN_ENVIRONMENTS
from perseus_plugin_commands.selecting import for_one_test
from perseus_plugin_commands.shell import Call, calls
from perseus_plugin_commands.tools import NARROW, Tool
from perseus_plugin_manifests import Folder, conventions_of, node_launcher

_HAND_ARGUMENTS_ON = ("npm", "composer", "deno", "mix", "poe", "pdm")
_POSARGS = {
    "tox": (("tox.ini", "setup.cfg", "pyproject.toml"), r"\bpy\.?test\b.*(?:\\\n.*)*\{posargs"),
    "nox": (("noxfile.py",), r"session\.posargs"),
}
_ALL_ARGUMENTS = r"\$\{?[@*]"
_SETS_THE_SCENE = r"(?m)^(?:cd|pushd|export|source|function) "
_EXPORTED = r"""(?m)^export (\w+=["']?[\w.:/-]+["']?)$"""
_MEASURES = r"(?:(?:python\S* -m )?coverage run|c8|nyc) .*"
_SEVERAL_TEST_TOOLS = ("Python", "Node", "PHP", "Ruby")
_OWN_ENVIRONMENT = r"(?:uv|poetry|pdm|pipenv|rye) run |bundle exec |\S*vendor/bin/|DJANGO_SETTINGS_MODULE=[\w.]+ "


def one_test_candidates(
    given: list[Candidate], tests: list[Candidate], found: list[Candidate], evidence: Evidence
) -> list[Candidate]:
    """The `given` ones and those derived from `tests`, the briefed commands for all tests. The best comes first."""
    offered = [_set_up_as(one, tests) for one in given if not _contradicts(one, tests)]
    if tests and not any(one.meaning.script for one in tests):
        # A script that the command for all tests does without is there for some other set-up.
        offered = [one._replace(cost=one.cost + (one.meaning.runner == "script")) for one in offered]
    # The project's other scripts for its tests may take an argument, and know more than the convention does.
    others = [one for one in found if one.purpose == "test" and one.meaning.script and one.cost < CONVENTION]
    for test in (*tests, *(one._replace(cost=CONVENTION - 2) for one in others)):
        derived = _derived(test, evidence.interpreter)
        offered += filter(None, [derived and evidence.as_the_author_would(derived)])
    fitted = (one._replace(line=line) for one in offered if (line := for_one_test(one, tests, evidence.folder)))
    return sorted(fitted, key=lambda one: one.cost)


def _set_up_as(guess: Candidate, tests: list[Candidate]) -> Candidate:
    """A convention gets the variables and the environment that the project's own command has."""
    own = calls(guess.line)[0].launcher
    launchers = (calls(one.line)[0].launcher for one in tests if one.meaning.stack == guess.meaning.stack)
    longer = next((one for one in launchers if own and own in one and guess.source == USUAL), own)
    scripts = (one.meaning.text for one in tests if one.meaning.stack == guess.meaning.stack and guess.source == USUAL)
    exported = [one for text in scripts if not re.search(r"(?m)^if ", text) for one in re.findall(_EXPORTED, text)]
    return guess._replace(line="".join(f"{one} " for one in exported) + longer + guess.line.removeprefix(own))


def _derived(test: Candidate, interpreter: Interpreter) -> Candidate | None:
    line = _through_environments(test, interpreter.folder)
    step = next((step for step in test.meaning.steps if step[1].purpose == "test"), None)
    if not line and step and step[1].selector:
        line = _through_script(test, *step, interpreter.folder) or _by_the_tool(test, *step, interpreter)
    # A guide's own example is safer than a step taken out of its script.
    cost = max(test.cost + 1.5, 2 if test.meaning.script and not line.startswith(test.line) else 0)
    cost += NARROW * bool(step and "playwright" in step[1].pattern)  # it knows only the tests in a browser
    cost = CONVENTION + 1 if test.line.endswith("tox") else cost  # pytest by itself is quicker, if it is installed
    source = USUAL if test.source == USUAL else DERIVED
    return test._replace(purpose="one test", line=line, source=source, cost=cost) if line else None


def _contradicts(guess: Candidate, tests: list[Candidate]) -> bool:
    """Whether the project is seen to run its tests with other tools than the convention's."""
    used = {one for test in tests for one in _test_tools(test) if one[0].stack == guess.meaning.stack}
    is_other = bool(used and guess.meaning.steps) and used.isdisjoint(_test_tools(guess))
    is_other |= not used and any(_has_its_own_way(test, guess) for test in tests)
    return guess.source == USUAL and (is_other or (guess.meaning.stack == "Node" and any(map(_tests_a_build, tests))))


def _has_its_own_way(test: Candidate, guess: Candidate) -> bool:
    """A script that wraps the convention's tool, or never names it, is there because the tool alone would not do."""
    tool = next(word for word in re.findall(r"[\w-]+", calls(guess.line)[0].core) if word != "python")
    is_open = guess.meaning.stack in _SEVERAL_TEST_TOOLS and test.meaning.stack in ("", guess.meaning.stack)
    is_readable = test.meaning.script and test.meaning.runner not in (*OWN_ENVIRONMENTS, "rake")
    text = f"{test.line}\n{test.meaning.text}".replace("py.test", "pytest")
    uses = (line.partition(tool)[0] for line in text.split("\n") if tool in line)
    return bool(is_open and is_readable) and all(re.search(r"^\w+=|^docker|\.(?:py|sh|js) ", before) for before in uses)


def _tests_a_build(test: Candidate) -> bool:
    """Whether the script compiles TypeScript for a runner that does not read it."""
    return bool(re.search(r"(?ms)^tsc(?![^\n]*--noEmit)\b.*^(?:mocha|ava|node) ", f"{test.meaning.text} "))


def _test_tools(test: Candidate) -> set[tuple[Tool, str]]:
    """Each with its program, since one row of the table may stand for several."""
    steps = ((tool, call.core.removesuffix(rest).split()) for call, tool, rest in test.meaning.steps if tool.selector)
    return {
        (tool, [word for word in head if word != "run"][-1] if tool.stack == "Node" else "") for tool, head in steps
    }


def as_template(candidate: Candidate, folder: Folder) -> str:
    """A guide's example, with a placeholder for a file that it made up."""

    def placeholder(found: re.Match[str]) -> str:
        return found[0] if folder.has(found[0]) or "vendor/" in found[0] else "<file>"

    line = re.sub(r"(?<= )[\w./-]*\w\.(?:py|[cm]?[jt]sx?|rb|php|exs|dart)\b(?![\w.>])", placeholder, candidate.line)
    return re.sub(r"<file>:\d+", "<file>:<line>", line)


def _through_environments(test: Candidate, folder: Folder) -> str:
    """Where tox or nox makes the environment, no other may have the tests' dependencies."""
    call = calls(test.line)[-1]
    files, hands_on = _POSARGS.get(call.words[0], ((), ""))
    text = folder.text_of_all(*files)
    if call.words == ("tox",):
        # Where no setting depends on an environment's name, this machine's Python gets them all.
        name = "<environment>" if re.search(r"(?m)^\s+[\w.,!{}-]+: ", text) else "py"
        return _through_environments(test._replace(line=f"{test.line} -e {name}"), folder)
    is_one_environment = len(call.words) > 2 and "--" not in call.words  # all of them would include the linter's
    if is_one_environment and re.search(r"(?:django(?:-admin)?|manage\.py) test\b.*\{posargs", text):
        return f"{test.line} -- <dotted.name>"
    is_pytest = call.words[0] == "tox" or "pytest" in test.meaning.text
    takes_names = text and is_one_environment and is_pytest and re.search(hands_on, text)
    return f"{test.line} -- -k <name>" if takes_names else ""


def _through_script(test: Candidate, call: Call, tool: Tool, arguments: str, folder: Folder) -> str:
    """Where a script's arguments reach the tool, and a file is not just added to those that the script names."""
    script, runner = test.meaning.script, test.meaning.runner
    if not script or not (
        runner in _HAND_ARGUMENTS_ON or (runner == "script" and re.search(_ALL_ARGUMENTS, arguments))
    ):
        return ""
    if tool.stack == "Java" and not folder.has("src/test"):
        return ""  # the filter has to go to one module
    *earlier, last = script.body.strip().split("\n")
    values = (one.value for one in arguments_of(arguments) if one.value and not CONFIGURES.fullmatch(one.flag))
    names_files = tool.selector[0] != "-" and any("*" in value or folder.has(value) for value in values)
    is_measured = re.search(_MEASURES, call.launcher)  # and so may demand a coverage that one test cannot reach
    # Composer hands them to every step.
    if calls(last)[-1:] != [call] or names_files or is_measured or (earlier and runner == "composer"):
        return ""
    is_parted = test.line.startswith("npm") or (runner == "composer" and tool.selector[0] == "-")
    return f"{test.line}{' --' * (is_parted and ' -- ' not in test.line)} {tool.selector}"


def _by_the_tool(test: Candidate, call: Call, tool: Tool, arguments: str, interpreter: Interpreter) -> str:
    folder = interpreter.folder
    line = _selecting(call, tool, arguments, folder)
    if test.meaning.script:
        # Outside its script, a step needs the same folder and variables, and a way to find its program.
        if (
            re.search(_SETS_THE_SCENE, test.meaning.text)
            or re.search("docker|node -", call.launcher)
            or _tests_a_build(test)
        ):
            return ""
        if sum(bool(folder.glob(word)) for word in arguments.split() if "*" not in word and ".test." in word) > 1:
            return ""  # a runner for a few special files
        if tool.stack == "Node" and tool.needs == "=":
            settings = "".join(re.findall(r"""\b\w+=(?:"[^"]*"|'[^']*'|\S*) """, call.launcher))
            program = re.sub(r"^(?:(?:yarn|pnpm)(?: run)? |\S*/)", "", line.removeprefix(call.launcher))
            line = f"{settings}{node_launcher(folder)} {program}"
        elif tool.stack not in ("Go", "Rust", "Node") and not re.search(
            _OWN_ENVIRONMENT, call.launcher + call.words[0]
        ):
            return ""
    # What was put together must itself read as a command for one test.
    meaning = interpreter.meaning(calls(line.replace("<module>", "module"))[0]) if line else None
    return line if meaning and "one test" in meaning.costs else ""


def _selecting(call: Call, tool: Tool, arguments: str, folder: Folder) -> str:
    """The tool with the flags that it needs, and none of those that choose tests or make reports."""
    head = " ".join(call.words).removesuffix(arguments).split()
    if head[-1] == "discover":
        head, arguments = head[:-1], ""
    elif tool.stack == "Java":
        head = _one_module(head, folder)
    elif head[0] == "gotestsum" or head[-1] == "vitest":
        head = ["go", "test"] if tool.stack == "Go" else [*head, "run"]
    settings = (one.text("global.json") for one in (folder, *folder.parents) if tool.stack == ".NET")
    if not head or any("Testing.Platform" in text for text in settings):
        return ""
    own = arguments if tool.stack == "Go" else re.split(r"(?:^| )-- ", arguments)[0]
    kept = [
        one.text
        for one in arguments_of(own)
        if CONFIGURES.fullmatch(one.flag)
        or (SWITCH.fullmatch(one.flag) and one.flag not in ("--", "--run", "-short", "-v"))
        or (tool.stack == ".NET" and one.flag in ("", "-f", "--framework"))
    ]
    return re.sub(_MEASURES, "", call.launcher) + " ".join([*head, *kept, tool.selector])


def _one_module(head: list[str], folder: Folder) -> list[str]:
    """A filter fails in each module where it matches nothing."""
    if "mvn" in head[0]:
        return head if folder.has("src/test") and not folder.glob("*/pom.xml") else []
    task = re.sub(r"(test\w*Debug)$", r"\1UnitTest", head[-1])  # only the variant's own task takes a filter
    if task == "test" and any(line.endswith(" testDebugUnitTest") for _, _, line in folder.once(conventions_of)):
        task = "testDebugUnitTest"
    return [head[0], task if ":" in task or folder.has("src/test") else f":<module>:{task}"]
