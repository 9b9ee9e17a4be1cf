"""Python's briefed install has to bring the tools that the other commands start, where they will find them."""

import posixpath
import re

from perseus_plugin_commands.arguments import arguments_of
from perseus_plugin_commands.candidates import DERIVED, USUAL, Candidate
from perseus_plugin_commands.house_rules import PYTHON_PROGRAMS
from perseus_plugin_manifests import Folder, python_manager, python_tool, section

_MOST_LISTS = 10


def in_one_environment(chosen: list[Candidate], found: list[Candidate], folder: Folder) -> list[Candidate]:
    chosen = [_with_the_project(one, found) for one in _with_an_install_that_serves(chosen, found, folder)]
    is_in_use = any(
        one.line.split()[0] == python_manager(folder) and one.source not in (USUAL, DERIVED) for one in found
    )
    is_managed = is_in_use and any(_is_managed(one, folder) for one in chosen)
    chosen = [_started_by_the_manager(one, folder) for one in chosen] if is_managed else chosen
    install = next((one for one in chosen if (one.purpose, one.meaning.stack) == ("install", "Python")), None)
    return [_after(install.line, one, folder) if install and one.source == USUAL else one for one in chosen]


def _after(install: str, guess: Candidate, folder: Folder) -> Candidate:
    """A convention does not ask uv again for what the install has brought."""
    if not (found := re.match(r"uv run (?:--(extra|group) (\S+) )?(\S+)", guess.line)):
        return guess
    kind, name, program = found.groups()
    if install.startswith("uv sync") and kind and re.search(rf"--all-{kind}s|--{kind} {re.escape(name)}\b", install):
        return guess._replace(line=guess.line.replace(f"--{kind} {name} ", "", 1))
    is_brought = " -e " in install if guess.purpose == "run" else program in _requested(install, folder)
    is_pip = re.match(r"(?:python\S* -I?m )?pip", install)
    return guess._replace(line=guess.line[found.start(3) :]) if is_pip and is_brought else guess


def _with_the_project(install: Candidate, found: list[Candidate]) -> Candidate:
    """A guide may install the project in one step, and its group of tools in the next."""
    if not (_is_pip(install) and re.search(r"install(?: --group \S+)+$", install.line)):
        return install
    others = (re.search(r" -e \S+", one.line) for one in found if _is_pip(one) and one.source == install.source)
    return install._replace(line=install.line + next((one[0] for one in others if one), ""))


def _is_managed(candidate: Candidate, folder: Folder) -> bool:
    return (
        candidate.purpose == "install"
        and candidate.line.split()[0] == python_manager(folder)
        and not _is_pip(candidate)
    )


def _started_by_the_manager(candidate: Candidate, folder: Folder) -> Candidate:
    program = candidate.line.split()[0]
    started = python_tool(folder, program) if program in PYTHON_PROGRAMS else ""
    return candidate._replace(line=candidate.line.replace(program, started or program, 1))


def _with_an_install_that_serves(chosen: list[Candidate], found: list[Candidate], folder: Folder) -> list[Candidate]:
    """Where the tests call pytest by its bare name, a `pip install` that leaves it out is not the install."""
    tests = (call for one in chosen if "test" in one.purpose for call, _, _ in one.meaning.steps)
    if not any(call.words[0] in ("pytest", "py.test") and " run " not in call.launcher for call in tests):
        return chosen
    serving = next((one for one in found if _is_pip(one) and "pytest" in _requested(one.line, folder)), None)
    serving = serving or next((one for one in found if _is_managed(one, folder) and one.source != USUAL), None)
    return [
        serving if serving and _is_pip(one) and "pytest" not in _requested(one.line, folder) else one for one in chosen
    ]


def _is_pip(candidate: Candidate) -> bool:
    return candidate.purpose == "install" and bool(re.search(r"\bpip3? install ", candidate.line))


def _requested(line: str, folder: Folder) -> str:
    """The text of all that a `pip install` asks for."""
    data, arguments = folder.data("pyproject.toml"), arguments_of(line)
    lists = [one.value for one in arguments if one.flag == "-r"]
    for name in lists:
        included = re.findall(r"(?m)^-r *(\S+)", folder.text(name)) if len(lists) < _MOST_LISTS else []
        lists += [posixpath.join(posixpath.dirname(name), one) for one in included]
    text = "\n".join([line, *map(folder.text, lists)])
    extras, groups = section(data, "project", "optional-dependencies"), section(data, "dependency-groups")
    text += str([groups.get(one.value) for one in arguments if one.flag == "--group"])
    for _ in range(3):  # groups and extras include one another
        names = re.findall(r"[\w-]+", " ".join(re.findall(r"(?<=[\w.])\[([\w, -]+)\]", text)))
        text += str([groups.get(name) for name in re.findall(r"'include-group': '(.+?)'", text)])
        text += str([extras.get(name) for name in names])
    # The extras of an older manifest cannot be told apart.
    return text + (folder.text("setup.py") + folder.text("setup.cfg") if names and not extras else "")
