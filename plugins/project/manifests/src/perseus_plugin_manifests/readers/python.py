"""Python's entry points and scripts, and the tools that a project configures."""

import re
from collections.abc import Iterator
from typing import Any

from perseus_plugin_manifests.facts import Commands, Requirement, each, named, plain, when
from perseus_plugin_manifests.folders import Folder, section, strings

FILES = (
    "pyproject.toml",
    "setup.cfg",
    "setup.py",
    "Pipfile",
    "pytest.ini",
    "tox.ini",
    "requirements.txt",
    "manage.py",
)
_MANAGERS = {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm", "Pipfile": "pipenv"}
_PYTEST_SECTIONS = {"tox.ini": "[pytest]", "setup.cfg": "[tool:pytest]"}
_CONSOLE_SCRIPTS = {
    "setup.cfg": r"(?m)^console_scripts\s*=(.*(?:\n[ \t].*)*)",
    "setup.py": r"""["']console_scripts["']\s*:\s*[\[(]([^\])]*)""",
}
_ENTRY_POINT = r"""(?m)(?:^|,)\s*["']?([\w.-]+)\s*=\s*([\w.]+:[\w.]*)"""


def pyproject(folder: Folder) -> dict[str, Any]:
    return folder.data("pyproject.toml") if "pyproject.toml" in folder.files else {}


def python_manager(folder: Folder) -> str:
    """`uv`, `poetry`, `pdm` or `pipenv`; empty where the project leaves it to pip."""
    for one in (folder, *folder.parents):
        if lock := one.first(*_MANAGERS):
            # uv cannot read Poetry's own tables, so its lock file beside Poetry's is then a stray.
            is_stray = "poetry.lock" in one.files and "project" not in pyproject(one)
            return "poetry" if is_stray else _MANAGERS[lock]
        tools = section(pyproject(one), "tool")
        # With requirements files and no lock, `uv run` would make an environment without them.
        if "poetry" in tools:
            return "poetry"
        if section(tools, "pdm", "scripts"):
            return "pdm"
        if ("uv" in tools or one.once(_speaks_of_uv)) and not (
            one.glob("requirements*.txt") or one.has("requirements")
        ):
            return "uv"
    return ""


def _speaks_of_uv(folder: Folder) -> bool:
    """A library often keeps its lock file out of git."""
    guides = [name for name in sorted(folder.files) if re.match(r"README|CONTRIBUTING|AGENTS|CLAUDE", name)]
    guides += folder.glob("docs/contributing.*")
    texts = map(folder.text, guides if "dependency-groups" in pyproject(folder) else ())
    in_ci = any("uv sync" in folder.text(name) for name in folder.glob(".github/workflows/*") if pyproject(folder))
    return in_ci or any(re.search(r"\buv (?:sync|run (?:pytest|poe|tox|nox|ruff))\b", text) for text in texts)


def launcher(folder: Folder) -> str:
    return f"{manager} run " if (manager := python_manager(folder)) else ""


def scripts(folder: Folder) -> Iterator[Commands]:
    file, data, run = folder.first(*FILES), pyproject(folder), launcher(folder)
    tool = section(data, "tool")
    items = plain(
        when(uses_pytest(folder), f"{run}pytest"),
        when(has_ruff(folder), f"{run}ruff check"),
        when(section(tool, "mypy").keys() & {"files", "packages", "modules"}, f"{run}mypy"),
    )
    yield Commands("Python", file, items + named(run.strip(), dict.fromkeys(declared_programs(data))), "python")
    own_file = folder.data("hatch.toml") if "hatch.toml" in folder.files else {}
    environments = section(tool, "hatch", "envs") | section(own_file, "envs")
    hatch = {
        ("" if name == "default" else f"{name}:") + script: body
        for name in environments
        for script, body in section(environments, name, "scripts").items()
        if script[:1] != "_"
    }
    for runner, prefix, defined in (
        ("pdm", "pdm run", section(tool, "pdm", "scripts")),
        ("poe", f"{run}poe", section(tool, "poe", "tasks")),
        ("taskipy", f"{run}task", section(tool, "taskipy", "tasks")),
        ("hatch", "hatch run", hatch),
        ("rye", "rye run", section(tool, "rye", "scripts")),
        ("pixi", "pixi run", section(tool, "pixi", "tasks")),
    ):
        if defined:
            bodies = {name: _body(task, runner) for name, task in defined.items()}
            yield Commands(
                "Python", file, named(prefix, bodies), runner, is_complete="include" not in section(tool, runner)
            )
    yield from _older_scripts(folder, run.strip())


def _body(task: Any, runner: str) -> list[str]:
    options = section(task)
    calls = strings(options.get("sequence") or options.get("ref"))
    calls += strings(task) if runner == "poe" and isinstance(task, list) else []
    own = options.get("cmd") or options.get("shell") or options.get("composite") or task
    steps = options.get("sequence", task)
    inline = (
        [line for one in steps if isinstance(one, dict) for line in _body(one, runner)]
        if isinstance(steps, list)
        else []
    )
    return [f"poe {name}" for name in calls] + inline or strings(own)


def declared_programs(data: dict[str, Any]) -> dict[str, Any]:
    own = section(data, "project", "scripts") | section(data, "project", "gui-scripts")
    return own | section(data, "tool", "poetry", "scripts")


def older_programs(folder: Folder) -> Iterator[tuple[str, dict[str, str]]]:
    for name, declaration in _CONSOLE_SCRIPTS.items():
        if name in folder.files and (declared := re.search(declaration, folder.text(name))):
            yield name, dict(re.findall(_ENTRY_POINT, declared[1]))


def _older_scripts(folder: Folder, run: str) -> Iterator[Commands]:
    for name, programs in older_programs(folder):
        yield Commands("Python", name, named(run, dict.fromkeys(programs)), "python")
    if "Pipfile" in folder.files:
        defined = section(folder.data("Pipfile", "toml"), "scripts")
        yield Commands("Python", "Pipfile", named("pipenv run", defined), "pipenv")
    if is_django(folder):
        yield Commands("Django", "manage.py", each(f"{run} python manage.py", ("runserver", "test", "migrate")))


def requirements(folder: Folder) -> Iterator[Requirement]:
    data = pyproject(folder)
    wanted = section(data, "project").get("requires-python") or section(data, "tool", "poetry", "dependencies").get(
        "python"
    )
    file = folder.first(*FILES)
    for name in () if wanted else folder.matching("setup.cfg", "setup.py"):
        if found := re.search(r"""python_requires\s*=\s*["']?([<>=~!][^"'\n]*)""", folder.text(name)):
            wanted, file = found[1], name
    yield Requirement("python", str(wanted or ""), folder.place(file))
    if manager := python_manager(folder):
        options = section(data, "tool", manager)
        wanted = options.get("required-version") or options.get("requires-poetry") or ""
        yield Requirement(manager, str(wanted), folder.place(file))


def is_django(folder: Folder) -> bool:
    return "manage.py" in folder.files and "django" in folder.text("manage.py")


def has_ruff(folder: Folder) -> bool:
    return "ruff" in section(pyproject(folder), "tool") or bool(folder.first("ruff.toml", ".ruff.toml"))


def uses_pytest(folder: Folder) -> bool:
    if "pytest" in section(pyproject(folder), "tool") or folder.first("pytest.ini", "pytest.toml", "conftest.py"):
        return True
    if any(name in folder.files and heading in folder.text(name) for name, heading in _PYTEST_SECTIONS.items()):
        return True
    lists = (
        name
        for name in sorted(folder.files)
        if re.fullmatch(r"pyproject\.toml|Pipfile|setup\.py|.*requirements.*\.txt", name)
    )
    has_tests = any(folder.glob(f"{place}*test*.py") for place in ("", "test*/", "test*/*/", "test*/*/*/", "*/test*/"))
    return has_tests and any(re.search(r"""(?m)(?:^|["'])pytest(?![\w-])""", folder.text(name)) for name in lists)
