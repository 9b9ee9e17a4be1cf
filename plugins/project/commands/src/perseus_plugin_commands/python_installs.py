"""Python's briefed install has to bring the tools that the other commands start, where they will find them."""

import posixpath
import re
from collections.abc import Iterable

from perseus_plugin_commands.arguments import arguments_of
from perseus_plugin_commands.briefing import BROUGHT_BY_PIP, PYTHON_CHECKERS
from perseus_plugin_commands.candidates import DERIVED, USUAL, Candidate, Evidence
from perseus_plugin_commands.guides import CONVENTION
from perseus_plugin_commands.prose import Mention, is_ci_file
from perseus_plugin_commands.provisions import OWN_ENVIRONMENTS, PYTHON_PROGRAMS
from perseus_plugin_commands.python_extras import with_the_extras_of_ci
from perseus_plugin_commands.selecting import ADDED_OPTIONS, PYTEST_SETTINGS
from perseus_plugin_commands.shell import calls
from perseus_plugin_manifests import Folder, python_manager, python_tool, section

_BUILDS_A_PACKAGE = r"python3? -I?m build"
_ONLY_PIP = r"(?:python3? -m )?pip3? install [^$\n]*"
_MOST_LISTS = 10
_FOR_DEVELOPERS = r" -r \S*(?:dev|test)\S*| --group (?:dev|tests?)\b"
_LAUNCHED = r"(?<!coverage )run |uvx|exec |venv/"
_OWN_SET_UP = r"\bactivate\b|(?<!poetry )(?<!pdm )\binstall\b"
_NOT_FOR_TESTS = r"^(?:pip|uv|wheel|setuptools|build|twine|ruff|black|isort|mypy)$|tox|flake8|lint|cov|sugar|github"
# Each with its tool, and the setting that the tool rejects without it.
_PLUGINS = {
    "tox-uv": ("tox", r"uv-venv"),
    "pytest-cov": ("pytest", rf"{ADDED_OPTIONS}--cov\b"),
    "pytest-xdist": ("pytest", rf"{ADDED_OPTIONS}(?:--numprocesses|(?<![\w-])-n\b)"),
    "pytest-timeout": ("pytest", rf"{ADDED_OPTIONS}--timeout\b"),
    "pytest-django": ("pytest", r"(?m)^DJANGO_SETTINGS_MODULE\b"),
    "pytest-asyncio": ("pytest", r"(?m)^asyncio_mode\b"),
}


def in_one_environment(chosen: list[Candidate], found: list[Candidate], evidence: Evidence) -> list[Candidate]:
    folder = evidence.folder
    chosen = _with_an_install_that_serves([_with_the_other_steps(one, found) for one in chosen], found, folder)
    is_in_use = any(
        one.line.split()[0] == python_manager(folder) and one.source not in (USUAL, DERIVED) for one in found
    )
    chosen = _in_the_manager_s_environment(chosen, found, folder) if is_in_use else chosen
    chosen = [_with_the_lists_of_its_job(one, chosen, evidence) if _is_pip(one) else one for one in chosen]
    chosen = [_with_the_tools_groups(one, chosen, folder) if one.line.startswith("uv sync") else one for one in chosen]
    chosen = [with_the_extras_of_ci(one, chosen, evidence) for one in chosen]
    is_managed = any(_is_managed(one, folder) or _calls_the_manager(one, folder) for one in chosen)
    given, chosen = chosen, [_started_by_the_manager(one, folder) for one in chosen] if is_managed else chosen
    install = next((one for one in chosen if (one.purpose, one.meaning.stack) == ("install", "Python")), None)
    chosen = [
        _after(install.line, one, folder) if install and (one.source == USUAL or one not in given) else one
        for one in chosen
    ]
    return [_as_pip_needs_it(one, folder) if _is_pip(one) else one for one in chosen + _left_out(chosen, evidence)]


def missing_builder(line: str, chosen: list[Candidate], folder: Folder) -> str:
    """The program that makes the package, if the install does not bring it. Few developers need it."""
    name = "build" if re.fullmatch(_BUILDS_A_PACKAGE, line) else "flit" if line == "flit build" else ""
    install = next(filter(_is_pip, chosen), None) if name else None
    is_brought = (
        re.search(rf"(?m)(?:^|['\"]){name}\b(?![_-])", _requested(install.line, folder))
        if install
        else name and python_tool(folder, name)
    )
    return "" if is_brought else name


def _with_the_tools_groups(install: Candidate, chosen: list[Candidate], folder: Folder) -> Candidate:
    """A script's plain `uv run mypy` finds only what the install has brought."""
    steps = (call for one in chosen if one.meaning.script for call, _, _ in one.meaning.steps)
    names = [call.words[0] for call in steps if call.launcher == "uv run " and call.words[0] in PYTHON_CHECKERS]
    line = install.line
    for kind, name in re.findall(r"--(group|extra) (\S+)", " ".join(python_tool(folder, name) for name in names)):
        line += "" if _syncs(line, kind, name) else f" --{kind} {name}"
    return install._replace(line=line)


def _syncs(install: str, kind: str, name: str) -> bool:
    """Whether uv's install brings this group or extra."""
    return bool(re.search(rf"--all-{kind}s|--{kind} {re.escape(name)}\b", install))


def _as_pip_needs_it(install: Candidate, folder: Folder) -> Candidate:
    line = re.sub(r"(?<= )\.\[[\w,-]+\]", r"'\g<0>'", install.line)  # zsh takes the brackets for a pattern
    # An editable Meson project rebuilds on import, with tools that pip has deleted by then.
    is_meson = section(folder.data("pyproject.toml"), "build-system").get("build-backend") == "mesonpy"
    return install._replace(
        line=re.sub(r" (?:-e|--editable)\b", "", line) if is_meson and "isolation" not in line else line
    )


def _after(install: str, guess: Candidate, folder: Folder) -> Candidate:
    """A line of our own making does not ask uv again for what the install has brought."""
    if not (found := re.match(r"uv run (?:--(extra|group) (\S+) )?(\S+)", guess.line)):
        return guess
    kind, name, program = found.groups()
    if install.startswith("uv sync") and kind and _syncs(install, kind, name):
        return guess._replace(line=guess.line.replace(f"--{kind} {name} ", "", 1))
    is_brought = " -e " in install if guess.purpose == "run" else program in _requested(install, folder)
    is_pip = re.match(r"(?:python\S* -I?m )?pip", install)
    return guess._replace(line=guess.line[found.start(3) :]) if is_pip and is_brought else guess


def _with_the_other_steps(install: Candidate, found: list[Candidate]) -> Candidate:
    """A guide may install the project in one step, and a group or list of tools in another."""
    line = install.line
    if not _is_pip(install) or install.source == USUAL:
        return install
    if is_ci_file(install.source):  # CI needs no editable install, and a developer does
        line = re.sub(r"""(?<!-e)(?<!--editable) (?=["']?\.(?:\[| |$))""", " -e ", line)
    steps = " ".join(
        one.line for one in found if _is_pip(one) and one.source == install.source and one.cost < CONVENTION
    )
    if not re.search(r" (?:-e|--editable) ", line):
        line += "".join(re.findall(r" -e \S+", steps)[:1])
    if not re.search(r"dev|test|\[", line):
        line += "".join(re.findall(_FOR_DEVELOPERS, steps)[:1])
    return install._replace(line=line)


def _with_the_lists_of_its_job(install: Candidate, chosen: list[Candidate], evidence: Evidence) -> Candidate:
    """CI installs one list of requirements after another, and the briefed commands' jobs need them all."""
    lines = {one.line for one in chosen if one.source == install.source and one.purpose != "install"}
    said = [one for one in evidence.mentions if one.file == install.source and one.is_in_ci and not one.job.condition]
    jobs = {one.job.name for one in said if one.call.text in lines}
    known = _requested(install.line, evidence.folder).replace("/", " ").split()
    lists = _lists_in(one for one in said if one.job.name in jobs)
    lists = [name for name in lists if evidence.folder.has(name) and posixpath.basename(name) not in known]
    return install._replace(line=" -r ".join([install.line, *dict.fromkeys(lists)]))


def _lists_in(steps: Iterable[Mention]) -> list[str]:
    """The lists of requirements that they install."""
    return re.findall(r" -r (\S+)", " ".join(one.call.core for one in steps if one.call.core.startswith("pip install")))


def _left_out(chosen: list[Candidate], evidence: Evidence) -> list[Candidate]:
    """One more install, for what the briefed commands need and pip's install does not bring."""
    wrappers = (one for one in chosen if one.purpose == "install" and re.fullmatch(_ONLY_PIP, one.meaning.text))
    wrapped = (one._replace(line=one.meaning.text) for one in wrappers)
    if not (install := next(filter(_is_pip, [*chosen, *wrapped]), None)):
        return []
    folder = evidence.folder
    requested = _requested(install.line, folder)
    tools = [name for one in chosen for name in _bare_programs(one) if name in BROUGHT_BY_PIP]
    tools += _given_to_pytest(evidence, requested) if "pytest" in tools else []
    settings = folder.text_of_all(*PYTEST_SETTINGS)
    tools += [name for name, (tool, sign) in _PLUGINS.items() if tool in tools and re.search(sign, settings)]
    names = [name for name in dict.fromkeys(tools) if name not in requested.lower().replace("_", "-")]
    is_package = "setup.py" in folder.files or folder.data("pyproject.toml").keys() >= {"project", "build-system"}
    is_installed = re.search(r"""(?m)(?:^|-e |--editable |install )["']?(?:file:)?\.+/?(?:[\["'# ]|$)""", requested)
    # An application's requirements are all that it needs, and tox installs the project by itself.
    is_needed = is_package and "pytest" in tools and "manage.py" not in folder.files
    pinned = dict.fromkeys(_as_declared(one, evidence) for one in names)
    names = ["-e ."] * bool(is_needed and not is_installed) + [*pinned]
    line = f"{install.line.partition(' install ')[0]} install {' '.join(names)}"
    return [install._replace(line=line, source=DERIVED)] if names else []


def _as_declared(tool: str, evidence: Evidence) -> str:
    """CI's list that pins it, or the group or extra that has it with its plugins. Failing those, its name."""
    lists = _lists_in(one for one in evidence.mentions if one.is_in_ci and tool in PYTHON_CHECKERS)
    pins = [f"-r {name}" for name in lists if re.search(rf"(?m)^{tool}==", evidence.folder.text(name))]
    data = evidence.folder.data("pyproject.toml")
    forms = {
        "--group {}": section(data, "dependency-groups"),
        "-e '.[{}]'": section(data, "project", "optional-dependencies"),
    }
    holders = (
        form.format(key)
        for form, table in forms.items()
        for key in table
        if re.search(rf"'{tool}(?![\w-])", str(table[key]))
    )
    return next(iter([*pins, *holders]), tool)


def _given_to_pytest(evidence: Evidence, requested: str) -> list[str]:
    """The packages that tox, CI or a guide installs by name for the tests, beyond the project's own dependencies."""
    folder = evidence.folder
    tox = "".join(re.findall(r"(?ms)^\[testenv\]$(.*?)(?=^\[|\Z)", folder.text("tox.ini")))
    lists = "".join(re.findall(r"(?m)^deps *=(.*(?:\n[ \t]+.*)*)", tox))
    names = re.findall(r"(?m)^[ \t]*([A-Za-z][\w-]*)(?: *[<>=~!][^:;\n]*)?$", lists)
    for call in (one.call for one in evidence.mentions if re.match(r"pip install.* pytest\b", one.call.core)):
        operands = (one.value for one in arguments_of(call.core)[2:] if one.flag in ("", "-U", "--upgrade"))
        names += [found[1] for one in operands if (found := re.fullmatch(r"([A-Za-z][\w-]*)(?:[<>=~!][^$]*)?", one))]
    data = folder.data("pyproject.toml")
    own = f"{section(data, 'project').get('dependencies')} {folder.text_of_all('setup.py', 'setup.cfg')}"
    known = f"{requested} {own}".lower().replace("_", "-")
    names = [name.lower().replace("_", "-") for name in names]
    return [name for name in names if name not in known and not re.search(_NOT_FOR_TESTS, name)]


def _bare_programs(candidate: Candidate) -> list[str]:
    """Those that it, or its script, expects in the active environment."""
    meaning = candidate.meaning
    is_followed = meaning.script and calls(candidate.line)[0].words == calls(meaning.script.line)[0].words
    is_followed = (
        is_followed and meaning.runner not in OWN_ENVIRONMENTS and not re.search(_OWN_SET_UP, meaning.without_messages)
    )
    own = calls(candidate.line)
    if any(re.search(_LAUNCHED, call.launcher) for call in own):
        return []
    steps = [call for call, _, _ in meaning.steps] if is_followed else []
    return [call.words[0] for call in (*own, *steps) if not re.search(_LAUNCHED, call.launcher)]


def _in_the_manager_s_environment(chosen: list[Candidate], found: list[Candidate], folder: Folder) -> list[Candidate]:
    """What pip installs is not in the environment of a manager that the project uses."""
    managed = next((one for one in found if _is_managed(one, folder)), None)
    is_used = any(one.line.startswith(f"{python_manager(folder)} run ") for one in chosen if "test" in one.purpose)
    return [managed if managed and is_used and _is_pip(one) and one.line[:2] != "uv" else one for one in chosen]


def _is_managed(candidate: Candidate, folder: Folder) -> bool:
    is_the_manager = candidate.line.split()[0] == python_manager(folder)
    return candidate.purpose == "install" and is_the_manager and not _is_pip(candidate)


def _calls_the_manager(candidate: Candidate, folder: Folder) -> bool:
    call = rf"(?m)^{python_manager(folder) or 'uv'} (?:install|sync)\b"
    return candidate.purpose == "install" and bool(re.search(call, candidate.meaning.text))


def _started_by_the_manager(candidate: Candidate, folder: Folder) -> Candidate:
    program, manager = candidate.line.split()[0], python_manager(folder)
    if re.fullmatch(_BUILDS_A_PACKAGE, candidate.line) and manager != "pipenv":
        return candidate._replace(line=f"{manager} build", source=USUAL)
    if candidate.meaning.runner in ("make", "just", "task", "script") and candidate.purpose != "install":
        tools = (python_tool(folder, name) for name in _bare_programs(candidate) if name in PYTHON_CHECKERS)
        launcher = max((tool.rpartition(" ")[0] for tool in tools), key=len, default="")
        return candidate._replace(line=f"{launcher} {candidate.line}") if launcher and "=" not in program else candidate
    # uv is told of a group or an extra that its default environment lacks.
    found = re.match(r"(?:uv run )?(\S+)", candidate.line)
    started = python_tool(folder, found[1]) if found and found[1] in PYTHON_PROGRAMS else ""
    return candidate._replace(line=started + candidate.line[found.end() :]) if found and started else candidate


def _with_an_install_that_serves(chosen: list[Candidate], found: list[Candidate], folder: Folder) -> list[Candidate]:
    """Where the tests call pytest by its bare name, a `pip install` that leaves it out is not the install."""
    tests = (call for one in chosen if "test" in one.purpose for call, _, _ in one.meaning.steps)
    if not any(call.words[0] in ("pytest", "py.test") and " run " not in call.launcher for call in tests):
        return chosen
    whole = (_with_the_other_steps(one, found) for one in found)
    serving = next((one for one in whole if _is_pip(one) and "pytest" in _requested(one.line, folder)), None)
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
