"""Tests and type checkers import a project's optional dependencies, so the install gets those that CI gives them."""

import re

from perseus_plugin_commands.candidates import Candidate, Evidence
from perseus_plugin_commands.ci_setup import runs_of
from perseus_plugin_commands.habits import in_all
from perseus_plugin_commands.prose import Mention
from perseus_plugin_manifests import section

_INSTALLS = r"(?:uv sync|poetry install|(?:uv )?pip install)\b"
_IN_BRACKETS = r"(?<=\.\[)[\w,-]+(?=\])"
_FLAGS = {"uv sync": "--extra", "poetry install": "-E"}
_MOST = 5


def with_the_extras_of_ci(install: Candidate, chosen: list[Candidate], evidence: Evidence) -> Candidate:
    if (install.purpose, install.meaning.stack) != ("install", "Python"):
        return install
    line, data = install.line, evidence.folder.data("pyproject.toml")
    declared = [*section(data, "project", "optional-dependencies"), *section(data, "tool", "poetry", "extras")]
    if not declared:
        return install
    checks = (one for one in chosen if one.purpose in ("test", "type check") and one.meaning.stack in ("", "Python"))
    by_check = (in_all([_of_job(run, declared, evidence) for run in runs_of(one, evidence)]) for one in checks)
    wanted = list(dict.fromkeys(name for names in by_check for name in names))
    if not (missing := [name for name in wanted if name not in _extras_in(line, declared)]):
        return install
    if flag := next((flag for start, flag in _FLAGS.items() if line.startswith(start)), ""):
        if len(wanted) == len(declared) > 1:
            return install._replace(line=re.sub(r" (?:--extras?|-E) [\w-]+", "", line) + " --all-extras")
        added = "".join(f" {flag} {name}" for name in missing[:_MOST])
        return install._replace(line=line + added)
    return install._replace(line=re.sub(_IN_BRACKETS, lambda own: ",".join([own[0], *missing[:_MOST]]), line, count=1))


def _of_job(run: Mention, declared: list[str], evidence: Evidence) -> list[str]:
    steps = (one for one in evidence.mentions if (one.file, one.job.name) == (run.file, run.job.name))
    installs = (one.call.core for one in steps if re.match(_INSTALLS, one.call.core) and not one.job.condition)
    return _extras_in(" ".join(installs), declared)


def _extras_in(line: str, declared: list[str]) -> list[str]:
    given = re.findall(r"""(?:--extras?|-E)[ =](?:["']([^"']*)|(\S+))""", line)
    names = re.findall(r"[\w-]+", f"{given} {re.findall(_IN_BRACKETS, line)}")
    return [name for name in declared if name in names or "--all-extras" in line]
