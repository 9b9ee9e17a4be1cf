"""What CI sets up before it runs a command. Without that, the command may fail on a fresh clone."""

import posixpath
import re
from collections.abc import Iterator

from perseus_core import code_span, visible
from perseus_plugin_commands.candidates import Candidate, Evidence
from perseus_plugin_commands.habits import in_all
from perseus_plugin_commands.names import purpose_of_name
from perseus_plugin_commands.prose import Mention
from perseus_plugin_commands.shell import Call
from perseus_plugin_commands.steps import left_undone, quoted
from perseus_plugin_commands.tools import tools_of

_SET_UP_FILES = ("phpunit*.php", "conftest.py", "test*/conftest.py", "test*/bootstrap.php", "test/test_helper.*",
                 "spec/spec_helper.rb", "test*/settings.py")  # fmt: skip
_SERVICES = r"postgres|mysql|mariadb|redis|mongo|rabbitmq|elasticsearch|memcached"
_NO_SETTING = r"(?i)^CI$|cov|key|token|secret|pass|user"
_STARTS_A_SERVICE = rf"(?:systemctl|service|init\.d)\b.*(?:{_SERVICES})"
_INSTALLS_PACKAGES = r"\bapt(?:-get)? (?:.* )?install "
_FOR_CHECKS = r"generate|codegen|prepare|proto|tools|\b(?:cargo|go) b?install"
_MOST = 3


def set_up_by_ci(command: Candidate, chosen: list[Candidate], evidence: Evidence) -> str:
    """What all the jobs that run such a command have in common, as a few words."""
    runs = _runs_of(command, evidence) if command.purpose in ("test", "lint", "type check", "build") else []
    earlier = [left_undone(_steps_before(one, command, evidence), chosen) for one in runs]
    steps = [line for line in in_all(earlier) if line not in f"{command.line}\n{command.meaning.text}"]
    starting = [line for line in steps if re.search(_STARTS_A_SERVICE, line)]
    installing = [line for line in steps if re.search(_INSTALLS_PACKAGES, line)]
    steps = [line for line in steps if line not in starting + installing]
    is_test = command.purpose == "test"
    packages = [word for line in installing for word in re.findall(r"(?<= )\w[\w.+-]*", line.partition(" install")[2])]
    words = [f"installs {_some(packages)}"] if packages and is_test else []
    if is_test:
        services = in_all([re.findall(_SERVICES, " ".join([*one.job.services, *starting])) for one in runs])
        parts = {"sets": _variables(runs, command, evidence), "starts": services}
        words += [f"{verb} {_some(items)}" for verb, items in parts.items() if items]
    if steps and (text := quoted(steps)):
        words.insert(0, f"first runs {text}")
    elif steps:
        words.append(f"sets up more first: see job {code_span(visible(runs[0].job.name))} in {visible(runs[0].file)}")
    return f"CI {'; '.join(words)}" if words else ""


def _some(items: list[str]) -> str:
    *others, last = items if len(items) <= _MOST + 1 else [*items[:_MOST], f"{len(items) - _MOST} more"]
    return f"{', '.join(others)} and {last}" if others else last


def _variables(runs: list[Mention], test: Candidate, evidence: Evidence) -> list[str]:
    """Those that the tests' own set-up reads."""
    read = evidence.folder.text_of_all(*_SET_UP_FILES) if runs else ""
    given = [dict(one.job.variables) for one in runs]
    return [
        f"`{name}={'|'.join(dict.fromkeys(value for one in given for value in one[name].split('|')))}`"
        for name in in_all([list(one) for one in given])
        if re.search(rf"""["']{re.escape(name)}["']""", read)
        and not re.search(_NO_SETTING, name)
        and name not in test.line
    ]


def _runs_of(command: Candidate, evidence: Evidence) -> list[Mention]:
    """CI's runs of that very command, or else of any test of its stack."""
    meanings = ((one, evidence.interpreter.meaning(one.call)) for one in evidence.mentions if one.job.name)
    alike = [(one, meaning) for one, meaning in meanings if meaning and command.purpose in meaning.costs]
    same = [one for one, meaning in alike if meaning.identity == command.meaning.identity]
    is_test = command.purpose == "test"
    return same or [one for one, meaning in alike if is_test and meaning.stack == command.meaning.stack]


def _steps_before(run: Mention, command: Candidate, evidence: Evidence) -> Iterator[Call]:
    earlier = evidence.in_ci[: evidence.in_ci.index(run)]
    for step in (one for one in earlier if (one.file, one.job.name) == (run.file, run.job.name)):
        if not step.job.is_conditional and _may_be_needed(step.call, command, evidence):
            place = f"cd {posixpath.relpath(f'/{step.folder}', f'/{run.folder}')} && " * (step.folder != run.folder)
            yield step.call._replace(text=place + step.call.text)


def _may_be_needed(step: Call, command: Candidate, evidence: Evidence) -> bool:
    """Not the project's other checks, nor a build that the command's tool does by itself."""
    meaning = evidence.interpreter.meaning(step)
    is_known = meaning or tools_of(step.core) or purpose_of_name(step.words[-1])
    if command.purpose != "test":  # a job's other checks need little of what it sets up for its tests
        return not is_known and bool(re.search(_FOR_CHECKS, step.text))
    if meaning and meaning.runner == "npm" and meaning.costs.get("build", 9) < 2:
        return command.meaning.stack == "Node" and meaning.text not in command.meaning.text
    return not is_known
