"""Every command that may serve a purpose in one folder, with what speaks against it."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from perseus_plugin_commands.arguments import FIXES, setting_cost, without_checking
from perseus_plugin_commands.guides import ASIDE, CONVENTION, README, RUNNER, WORKFLOW
from perseus_plugin_commands.habits import Habits
from perseus_plugin_commands.house_rules import HouseRules
from perseus_plugin_commands.meaning import DELEGATES, Interpreter
from perseus_plugin_commands.native_builds import configured_builds
from perseus_plugin_commands.prose import Mention
from perseus_plugin_commands.provisions import is_provided
from perseus_plugin_commands.purposes import Meaning
from perseus_plugin_commands.shell import calls
from perseus_plugin_commands.tools import STARTS_A_SERVER
from perseus_plugin_commands.workflows import FOR_CI_ALONE, workflow_mentions
from perseus_plugin_manifests import ENV_EXAMPLES, Folder, conventions_of, scripts_of

USUAL, DERIVED = "convention", "derived"
_LONGEST = 120
_ONLY_FOR_NEW_CODE = r"\bonly\b.*\b(?:changed|modified|touched) (?:code|lines)|\bnot (?:re)?format (?:code|lines) that"


class Candidate(NamedTuple):
    purpose: str
    line: str
    source: str
    """A file, or `USUAL`."""
    cost: float
    meaning: Meaning


class Evidence:
    """What the project says about a folder, in that folder and in those above it."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.interpreter = Interpreter(folder)
        self._rules = HouseRules(folder)
        self.sections = self._rules.sections
        self.in_ci = (folder, *folder.parents)[-1].once(workflow_mentions)
        """In any folder."""
        self.mentions = [one for one in (*self._rules.said, *self.in_ci) if one.folder == folder.path]
        self.heeded: dict[str, str] = {}
        """The warnings that ruled a command out, each with its file."""

    def candidates(self) -> list[Candidate]:
        found = [*self._mentioned(), *self._native_builds(), *self._defined(), *self._usual()]
        found = [
            one for one in found if is_provided(one.line, one.meaning, self.folder) and not self._is_a_part_of_ci(one)
        ]
        sources: dict[tuple[str, str], set[str]] = {}
        for one in found:
            sources.setdefault((one.purpose, one.meaning.identity), set()).add(one.source)
        # What several files agree on is more likely to be the everyday command.
        agreed = (
            one._replace(cost=one.cost - 0.2 * min(len(sources[one.purpose, one.meaning.identity]), 4)) for one in found
        )
        verdicts = [(one, self.as_the_author_would(one)) for one in agreed]
        # A warning against `make test` holds for a guess at what it runs, too, be that in each package.
        warned = [one for one, kept in verdicts if not kept and one.line in self.heeded]
        banned = {step[1].pattern for one in warned for step in one.meaning.steps}
        tests = (one for one, kept in verdicts if not kept and one.purpose == "test")
        stacks = {one.meaning.stack for one in tests if re.search(DELEGATES, one.meaning.text)}
        allowed = [kept for _, kept in verdicts if kept]
        guesses = [one for one in allowed if (one.source, one.purpose) == (USUAL, "test")]
        ruled_out = [one for one in guesses if one.meaning.identity in banned or one.meaning.stack in stacks]
        return sorted((one for one in allowed if one not in ruled_out), key=lambda one: one.cost)

    def as_the_author_would(self, candidate: Candidate) -> Candidate | None:
        """Spelled as the project's rules demand, or None if they warn against it."""
        line = self._rules.spelled(candidate.line)
        is_guess = candidate.source in (USUAL, DERIVED) and candidate.purpose in ("test", "one test", "build", "run")
        if is_guess and self._rules.lacks_a_flag(line):
            return None
        is_authors = candidate.cost < WORKFLOW - 1 and not (candidate.source == DERIVED and candidate.meaning.script)
        if warning := self._rules.warning_against(line, is_authors=is_authors):
            if len(warning.call.words) > 1:
                self.heeded[warning.call.text] = warning.file
            return None
        is_short = all(len(part) <= _LONGEST for part in line.split(" && ", 1))  # CMake's build takes two commands
        return candidate._replace(line=line) if is_short and line.isprintable() else None

    def _is_a_part_of_ci(self, candidate: Candidate) -> bool:
        """A shard of the tests, or a script named `run` that only runs one of CI's checks."""
        in_ci = [f"{one.call.core} " for one in self.mentions if one.is_in_ci]
        if candidate.purpose == "run" and candidate.meaning.script and candidate.line.endswith(" run"):
            return any(
                re.match(rf"{re.escape(step.core)} (?:--\w|$)", line)
                for line in in_ci
                for step in calls(candidate.meaning.text)[-1:]
            )
        left_out = re.findall(r"--exclude (\S+)", candidate.line) if candidate.purpose == "test" else []
        return any(line.startswith("cargo test") and f"-p {name} " in line for line in in_ci for name in left_out)

    def _mentioned(self) -> Iterator[Candidate]:
        for mention in dict.fromkeys(self.mentions):
            meaning, line = self.interpreter.meaning(mention.call, mention.label), mention.call.text
            if meaning and meaning.only_checks and not meaning.script and "format" in meaning.costs:
                # For want of any other linter.
                yield Candidate("lint", line, mention.file, CONVENTION + 1 + meaning.costs["format"] / 4, meaning)
            if meaning and (line := _fit_for_its_purpose(line, meaning)) != mention.call.text:
                meaning = self.interpreter.meaning(calls(line)[0])
            for purpose, cost in meaning.costs.items() if meaning else ():
                if meaning and _is_meant(mention, purpose, meaning):
                    # The project's own script knows what its tools need, and a tool that is only spoken of may be
                    # there as an example of anything.
                    standing = -0.3 * (cost == 0) if meaning.script else 0 if mention.is_advice else RUNNER
                    takes_variables = purpose in ("test", "one test", "run")
                    cost += standing - self._relief(mention) * takes_variables
                    if purpose == "install" and meaning.script and "setup" in line and mention.cost >= ASIDE:
                        cost -= ASIDE - README  # it does more than CI's bare install, wherever the README names it
                    settings = mention.settings * takes_variables
                    yield Candidate(purpose, settings + line, mention.file, mention.cost + cost, meaning)

    def _relief(self, mention: Mention) -> float:
        """A variable picks no variant if a guide never gives the command without one."""
        alike = (one.call for one in self.mentions if (one.file, one.call.core) == (mention.file, mention.call.core))
        added = setting_cost(mention.call.launcher)
        return (
            max(added - 0.5, 0) if added and not mention.is_in_ci and all("=" in one.launcher for one in alike) else 0
        )

    def _native_builds(self) -> Iterator[Candidate]:
        for line, first in configured_builds(self.folder, self.mentions):
            cost = first.cost + 0.5 * first.call.text.count(" -D")
            yield Candidate("build", line, first.file, cost, Meaning({}, "C/C++", first.call.program))

    def _defined(self) -> Iterator[Candidate]:
        in_use = {one.call.words[0] for one in self.mentions}
        # A tox.ini often outlives the use of tox.
        for found in (
            one for one in scripts_of(self.folder) if one.runner != "tox" or "tox" in in_use or self._requires_tox()
        ):
            for command in (one for one in found.items if one.name and not one.is_private and found.runner != "python"):
                script = self.interpreter.scripts[found.runner, command.name]
                meaning = self.interpreter.script_meaning(found.runner, script)
                extra = {"tox": 1, "nox": 1, "script": 0.3}.get(found.runner, 0)
                if meaning:
                    line, file = script.line, self.folder.place(found.file)
                    for purpose, cost in meaning.costs.items():
                        # A build script that nothing speaks of mostly makes the release's files.
                        doubt = CONVENTION * (found.runner == "script" and purpose == "build")
                        yield Candidate(purpose, line, file, RUNNER + extra + cost + doubt, meaning)

    def _requires_tox(self) -> bool:
        files = [*self.folder.glob("pyproject.toml"), *self.folder.glob("*requirements*.txt")]
        return any(re.search(r"""(?m)(?:^|["'])tox\b(?!\.)|^\[tool\.tox""", self.folder.text(file)) for file in files)

    def _usual(self) -> Iterator[Candidate]:
        habits = Habits(self.folder, (one.call for one in self.mentions), self.interpreter.scripts.values())
        for stack, purpose, plain in self.folder.once(conventions_of):
            # A server with settings to fill in does not start as the framework's own sample does.
            if not (line := habits.followed(plain)) or (
                re.search(STARTS_A_SERVER, line) and self.folder.first(*ENV_EXAMPLES)
            ):
                continue
            if self._is_only_for_new_code(purpose, line) or not (line := self._with_settings_of_ci(purpose, line)):
                continue
            known = self.interpreter.meaning(calls(plain)[-1]) if calls(plain) else None
            meaning = known._replace(stack=stack) if known else Meaning({}, stack, line)
            is_stopgap = purpose == "lint" and meaning.only_checks  # a formatter, for want of any other linter
            doubt = 1.45 if is_stopgap else 0 if stack else 0.5
            yield Candidate(purpose, line, USUAL, CONVENTION + doubt, meaning)

    def _is_only_for_new_code(self, purpose: str, line: str) -> bool:
        """Whether a guide keeps a formatter from whole files."""
        sentences = (one for section in self.sections for one in section.entries if isinstance(one, str))
        program = line.partition(" ")[0]
        passages = (f"{before} {one}" for before, one in pairwise(["", *sentences]) if purpose == "format")
        return any(program in one and re.search(_ONLY_FOR_NEW_CODE, one) for one in passages)

    def _with_settings_of_ci(self, purpose: str, line: str) -> str:
        """Where CI never leaves Django's settings to manage.py, the tests take CI's, and the server's are unknown."""
        if "manage.py" not in line or "DJANGO_SETTINGS_MODULE" in line:
            return line
        given = {one.settings for one in self.mentions if one.is_in_ci and "manage.py" in one.call.text}
        found = re.search(r"DJANGO_SETTINGS_MODULE=(\S+)", given.pop()) if len(given) == 1 else None
        if not found or found[1] in self.folder.text("manage.py"):
            return line
        return "" if purpose == "run" else f"{found[0]} {line}"


def _fit_for_its_purpose(line: str, meaning: Meaning) -> str:
    """The same command without the flags that make a formatter only check, or a linter rewrite files."""
    if meaning.costs.keys() == {"format"} or (meaning.only_checks and not meaning.script):
        return without_checking(line)
    return re.sub(FIXES, "", line) if meaning.costs.keys() == {"lint"} and not meaning.script else line


def _is_meant(mention: Mention, purpose: str, meaning: Meaning) -> bool:
    if mention.is_in_ci and (purpose in ("one test", "run") or re.search(FOR_CI_ALONE, mention.call.text)):
        return False  # CI does these for reasons of its own
    if purpose == "install" and setting_cost(mention.call.launcher) > 1:
        return False  # it installs some other set of dependencies
    # Outside its part for developers, a README mostly tells users what to run in their own projects.
    is_generic = purpose in ("lint", "format", "type check") or (purpose, meaning.stack) == ("run", "Python")
    return mention.is_in_ci or mention.cost < ASIDE or bool(meaning.script) or not is_generic
