"""Python's entry points and scripts, and the tools that a project configures."""

import re
from collections.abc import Iterator
from typing import Any

from perseus_plugin_manifests.facts import Commands, Reader, Requirement, each, main_program, named, plain, when
from perseus_plugin_manifests.folders import Folder, section, strings
from perseus_plugin_manifests.readers.pre_commit import hook_command, hook_names

_FILES = (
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
_FOR_DEVELOPERS = ("dev", "develop", "development", "test", "tests", "testing")


def pyproject(folder: Folder) -> dict[str, Any]:
    return folder.data("pyproject.toml") if "pyproject.toml" in folder.files else {}


def python_manager(folder: Folder) -> str:
    """`uv`, `poetry`, `pdm` or `pipenv`; empty where the project leaves it to pip."""
    for one in (folder, *folder.parents):
        if lock := one.first(*_MANAGERS):
            return _MANAGERS[lock]
        tools = section(pyproject(one), "tool")
        # With requirements files and no lock, `uv run` would make an environment without them.
        if "poetry" in tools or ("uv" in tools and not one.glob("requirements*.txt") and not one.has("requirements")):
            return "poetry" if "poetry" in tools else "uv"
    return ""


def _run(folder: Folder) -> str:
    return f"{manager} run " if (manager := python_manager(folder)) else ""


def scripts(folder: Folder) -> Iterator[Commands]:
    file, data, run = folder.first(*_FILES), pyproject(folder), _run(folder)
    tool = section(data, "tool")
    items = plain(
        when(_uses_pytest(folder), f"{run}pytest"),
        when(_has_ruff(folder), f"{run}ruff check"),
        when(section(tool, "mypy").keys() & {"files", "packages", "modules"}, f"{run}mypy"),
    )
    yield Commands("Python", file, items + named(run.strip(), dict.fromkeys(_declared_programs(data))), "python")
    environments = section(tool, "hatch", "envs")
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
    return [f"poe {name}" for name in calls] or strings(own)


def _declared_programs(data: dict[str, Any]) -> dict[str, Any]:
    return section(data, "project", "scripts") | section(data, "tool", "poetry", "scripts")


def _older_programs(folder: Folder) -> Iterator[tuple[str, dict[str, str]]]:
    for name, declaration in _CONSOLE_SCRIPTS.items():
        if name in folder.files and (declared := re.search(declaration, folder.text(name))):
            yield name, dict(re.findall(_ENTRY_POINT, declared[1]))


def _older_scripts(folder: Folder, run: str) -> Iterator[Commands]:
    for name, programs in _older_programs(folder):
        yield Commands("Python", name, named(run, dict.fromkeys(programs)), "python")
    if "Pipfile" in folder.files:
        defined = section(folder.data("Pipfile", "toml"), "scripts")
        yield Commands("Python", "Pipfile", named("pipenv run", defined), "pipenv")
    if _is_django(folder):
        yield Commands("Django", "manage.py", each(f"{run} python manage.py", ("runserver", "test", "migrate")))


def conventions(folder: Folder) -> dict[str, str]:
    data, run, manager = pyproject(folder), _run(folder), python_manager(folder)
    tool, manage = section(data, "tool"), when(_is_django(folder), f"{run}python manage.py")
    pytest = when(_uses_pytest(folder), _tool(folder, "pytest"))
    ruff = when(_has_ruff(folder), _tool(folder, "ruff"))
    hooks = hook_names(folder)
    formats = "format" in section(tool, "ruff") or "ruff-format" in hooks
    black = when("black" in tool or "black" in hooks, _tool(folder, "black"))
    has_flake8 = ".flake8" in folder.files or any("[flake8]" in folder.text(one) for one in ("setup.cfg", "tox.ini"))
    test = when(manage, f"{manage} test") or when(_uses_unittest(folder), f"{run}python -m unittest")
    return {
        "install": _install(folder),
        "test": pytest or test,
        "one test": when(pytest, f"{pytest} <file>::<test>") or when(test, f"{test} <dotted.name>"),
        "lint": when(ruff, f"{ruff} check .") or when(has_flake8, _tool(folder, "flake8")),
        "format": when(ruff and formats, f"{ruff} format .")
        or when(black, f"{black} .")
        or hook_command(folder, "ruff-format", "black", "black-jupyter"),
        "type check": _mypy(folder)
        or when("pyright" in tool or "pyrightconfig.json" in folder.files, _tool(folder, "pyright"))
        or hook_command(folder, "mypy", "pyright", "basedpyright", "ty"),
        "build": when("build-system" in data and manager in ("uv", "poetry", "pdm") and not manage, f"{manager} build"),
        "run": when(manage, f"{manage} runserver") or _program(folder),
    }


def _name(folder: Folder) -> str:
    data = pyproject(folder)
    older = re.search(r"""(?m)^\s*name ?= ?["']?([\w-]+)""", folder.text("setup.cfg") + folder.text("setup.py"))
    return str(
        section(data, "project").get("name") or section(data, "tool", "poetry").get("name") or (older and older[1])
    )


def _program(folder: Folder) -> str:
    data = pyproject(folder)
    programs = _declared_programs(data) or next((found for _, found in _older_programs(folder)), {})
    name = main_program(programs, _name(folder))
    # A library's program may need an extra, and uv installs a project only if it can be built.
    needs_more = "cli" in section(data, "project", "optional-dependencies")
    is_built = "build-system" in data or python_manager(folder) != "uv" or section(data, "tool", "uv").get("package")
    return when(name and is_built and not needs_more, _run(folder) + name)


def _mypy(folder: Folder) -> str:
    settings = section(pyproject(folder), "tool", "mypy")
    ini = "".join(text for name in ("mypy.ini", ".mypy.ini", "setup.cfg") if "[mypy]" in (text := folder.text(name)))
    if not (settings or ini) or not (mypy := _tool(folder, "mypy")):
        return ""
    if settings.keys() & {"files", "packages", "modules"} or re.search(r"(?m)^files *=", ini):
        return mypy
    package = next(filter(folder.has, ("src", _name(folder).lower().replace("-", "_"))), "")
    return when(package and "mypy" not in hook_names(folder), f"{mypy} {package}")


def _tool(folder: Folder, name: str) -> str:
    """How to start a tool so that it is there. Empty if the project does not depend on it."""
    lists = [*folder.glob("*requirements*.txt"), *folder.glob("requirements/*.txt"), *folder.matching(*_FILES[:4])]
    depends = re.compile(rf"""(?m)(?:^\s*|["']){name}(?:-[\w-]+)?(?:["'\[<>=~!;]|\s+[=<>~]|$)""")
    above = [one.text("pyproject.toml") for one in folder.parents if "pyproject.toml" in one.files]
    if not any(map(depends.search, [*map(folder.text, lists), *above])):
        return ""
    if python_manager(folder) != "uv":
        return _run(folder) + name
    data = pyproject(folder)
    groups, extras = section(data, "dependency-groups"), section(data, "project", "optional-dependencies")
    chosen = section(data, "tool", "uv").get("default-groups", ["dev"])
    default = list(groups) if chosen == "all" else strings(chosen)
    default += re.findall(r"'include-group': '(.+?)'", str([groups.get(group) for group in default]))
    if depends.search(str([groups.get(group) for group in default])):
        return f"uv run {name}"
    holders = [f"--{kind} {key} " for kind, table in (("group", groups), ("extra", extras)) for key in table
               if depends.search(str(table[key]))]  # fmt: skip
    return f"uv run {''.join(holders[:1])}{name}"


def _install(folder: Folder) -> str:
    if manager := python_manager(folder):
        return {"uv": "uv sync", "pipenv": "pipenv install --dev"}.get(manager, f"{manager} install")
    data = pyproject(folder)
    older = re.search(
        r"(?s)extras_require\b(.*?)(?:\n\[|\n\S*\)|\Z)", folder.text("setup.cfg") + folder.text("setup.py")
    )
    extras = [*section(data, "project", "optional-dependencies")]
    extras += re.findall(r"""(?m)(?:^|["'])(\w+)(?: *=$|["']:)""", older[1]) if older else []
    extra = next((name for name in _FOR_DEVELOPERS if name in extras), "")
    group = next((name for name in _FOR_DEVELOPERS if name in section(data, "dependency-groups")), "")
    if extra or group:
        return f"pip install -e '.[{extra}]'" if extra else f"pip install -e . --group {group}"
    names = ("requirements.txt", "requirements-dev.txt", "requirements_dev.txt", "dev-requirements.txt",
             "requirements/dev.txt", "requirements-test.txt", "test-requirements.txt")  # fmt: skip
    parts = ["-e ."] * ("project" in data or "setup.py" in folder.files) + [
        f"-r {one}" for one in names if folder.glob(one)
    ]
    return when(parts, f"pip install {' '.join(parts)}")


def requirements(folder: Folder) -> Iterator[Requirement]:
    data = pyproject(folder)
    wanted = section(data, "project").get("requires-python") or section(data, "tool", "poetry", "dependencies").get(
        "python"
    )
    file = folder.first(*_FILES)
    for name in () if wanted else folder.matching("setup.cfg", "setup.py"):
        if found := re.search(r"""python_requires\s*=\s*["']?([<>=~!][^"'\n]*)""", folder.text(name)):
            wanted, file = found[1], name
    yield Requirement("python", str(wanted or ""), folder.place(file))
    if manager := python_manager(folder):
        options = section(data, "tool", manager)
        wanted = options.get("required-version") or options.get("requires-poetry") or ""
        yield Requirement(manager, str(wanted), folder.place(file))


def _is_django(folder: Folder) -> bool:
    return "manage.py" in folder.files and "django" in folder.text("manage.py")


def _has_ruff(folder: Folder) -> bool:
    return "ruff" in section(pyproject(folder), "tool") or bool(folder.first("ruff.toml", ".ruff.toml"))


def _uses_unittest(folder: Folder) -> bool:
    """Its discovery enters only packages."""
    files = [
        file
        for name in ("test", "tests")
        if folder.has(f"{name}/__init__.py")
        for file in folder.glob(f"{name}/test*.py")
    ]
    texts = "".join(map(folder.text, files[:5]))
    return "import unittest" in texts and "pytest" not in texts and not _uses_pytest(folder)


def _uses_pytest(folder: Folder) -> bool:
    if "pytest" in section(pyproject(folder), "tool") or folder.first("pytest.ini", "pytest.toml", "conftest.py"):
        return True
    if any(name in folder.files and heading in folder.text(name) for name, heading in _PYTEST_SECTIONS.items()):
        return True
    lists = (
        name for name in sorted(folder.files) if re.fullmatch(r"pyproject\.toml|Pipfile|.*requirements.*\.txt", name)
    )
    has_tests = any(folder.glob(f"test*/{depth}*test*.py") for depth in ("", "*/", "*/*/"))
    return has_tests and any(re.search(r"""(?m)(?:^|["'])pytest(?![\w-])""", folder.text(name)) for name in lists)


READER = Reader("Python", _FILES, scripts, conventions, requirements, sources=(".py",))
