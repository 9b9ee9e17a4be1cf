"""Python's entry points and task runners, and the tools that a project configures."""

import re
from collections.abc import Iterator
from typing import Any

from perseus_core import ParseError
from perseus_directive_scripts.commands import Commands, each
from perseus_plugin_manifests import Folder, section

_RUNNERS = {"uv.lock": "uv run", "poetry.lock": "poetry run", "pdm.lock": "pdm run", "Pipfile": "pipenv run"}
_PYTEST_SECTIONS = {"tox.ini": "[pytest]", "setup.cfg": "[tool:pytest]"}
_CONSOLE_SCRIPTS = {
    "setup.cfg": r"(?m)^console_scripts\s*=(.*(?:\n[ \t].*)*)",
    "setup.py": r"""["']console_scripts["']\s*:\s*[\[(]([^\])]*)""",
}
_ENTRY_POINT = r"""(?m)(?:^|,)\s*["']?([\w.-]+)\s*=\s*[\w.]+:"""


def project(folder: Folder) -> Iterator[Commands]:
    file = folder.first(
        "pyproject.toml", "setup.cfg", "setup.py", "Pipfile", "pytest.ini", "tox.ini", "requirements.txt"
    )
    if not file:
        return
    data, run = _pyproject(folder), _runner(folder)
    tool = section(data, "tool")
    tools = {
        "pytest": _uses_pytest(folder, tool),
        "ruff check": "ruff" in tool or folder.first("ruff.toml", ".ruff.toml"),
        "mypy": section(tool, "mypy").keys() & {"files", "packages", "modules"},
    }
    lines = [f"{run} {command}".lstrip() for command, is_set_up in tools.items() if is_set_up]
    lines += each(run, [*section(data, "project", "scripts"), *section(tool, "poetry", "scripts")])
    lines += each("pdm run", _public(section(tool, "pdm", "scripts")))
    lines += each(f"{run} poe", _public(section(tool, "poe", "tasks")))
    lines += each(f"{run} task", section(tool, "taskipy", "tasks"))
    for name, environment in section(tool, "hatch", "envs").items():
        prefix = "" if name == "default" else f"{name}:"
        lines += each("hatch run", (prefix + script for script in _public(section(environment, "scripts"))))
    yield Commands("Python", file, lines)
    for name, declaration in _CONSOLE_SCRIPTS.items():
        if name in folder.files and (declared := re.search(declaration, folder.text(name))):
            yield Commands("Python", name, each(run, re.findall(_ENTRY_POINT, declared[1])))
    if "Pipfile" in folder.files:
        yield Commands("Python", "Pipfile", each("pipenv run", section(folder.data("Pipfile", "toml"), "scripts")))


def django(folder: Folder) -> Iterator[Commands]:
    if "manage.py" in folder.files and "django" in folder.text("manage.py"):
        yield Commands(
            "Django", "manage.py", each(f"{_runner(folder)} python manage.py", ("runserver", "test", "migrate"))
        )


def tox(folder: Folder) -> Iterator[Commands]:
    settings = section(_pyproject(folder), "tool", "tox")
    ini = folder.text("tox.ini") if "tox.ini" in folder.files else ""
    if re.search(r"(?m)^\[(?:tox|testenv)\b", ini):
        file, settings = "tox.ini", {"legacy_tox_ini": ini}
    elif settings:
        file = "pyproject.toml"
    elif file := folder.first("tox.toml"):
        settings = folder.data(file)
    else:
        return
    names = [
        *re.findall(r"(?m)^\s*\[testenv:(\w[\w.-]*)\]", str(settings.get("legacy_tox_ini"))),
        *section(settings, "env"),
    ]
    yield Commands("tox", file, ["tox", *each("tox -e", _public(names))])


def nox(folder: Folder) -> Iterator[Commands]:
    if "noxfile.py" not in folder.files:
        return
    import ast

    try:
        module = ast.parse(folder.text("noxfile.py"))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        folder.skip("noxfile.py", ParseError(f"{folder.place('noxfile.py')} does not parse as Python"))
        return
    names = []
    for function in (node for node in module.body if isinstance(node, ast.FunctionDef)):
        for decorator in function.decorator_list:
            call = decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], [])
            if ast.unparse(call.func).rpartition(".")[2] == "session":
                given = (getattr(one.value, "value", None) for one in call.keywords if one.arg == "name")
                names.append(next(given, function.name))
    yield Commands("nox", "noxfile.py", each("nox -s", names))


def _pyproject(folder: Folder) -> dict[str, Any]:
    return folder.data("pyproject.toml") if "pyproject.toml" in folder.files else {}


def _runner(folder: Folder) -> str:
    for one in (folder, *folder.parents):
        if lock := one.first(*_RUNNERS):
            return _RUNNERS[lock]
        if "poetry" in section(_pyproject(one), "tool"):
            return "poetry run"
    return ""


def _uses_pytest(folder: Folder, tool: dict[str, Any]) -> bool:
    if "pytest" in tool or folder.first("pytest.ini", "pytest.toml", "conftest.py"):
        return True
    if any(name in folder.files and heading in folder.text(name) for name, heading in _PYTEST_SECTIONS.items()):
        return True
    lists = (
        name for name in sorted(folder.files) if re.fullmatch(r"pyproject\.toml|Pipfile|.*requirements.*\.txt", name)
    )
    has_tests = not folder.folder_names.isdisjoint({"test", "tests"})
    return has_tests and any(re.search(r"""(?m)(?:^|["'])pytest(?![\w-])""", folder.text(name)) for name in lists)


def _public(names: dict[str, Any] | list[str]) -> list[str]:
    return [name for name in names if not name.startswith(("_", "."))]
