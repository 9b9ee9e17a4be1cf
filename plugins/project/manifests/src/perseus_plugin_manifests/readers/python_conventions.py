"""The usual commands of a Python project, for the tools that it has set up."""

import re
from typing import Any

from perseus_plugin_manifests.databases import database_in
from perseus_plugin_manifests.facts import Reader, main_program, when
from perseus_plugin_manifests.folders import Folder, section, strings
from perseus_plugin_manifests.readers.pre_commit import hook_command, hook_names
from perseus_plugin_manifests.readers.python import (
    FILES,
    declared_programs,
    has_ruff,
    is_django,
    launcher,
    older_programs,
    pyproject,
    python_manager,
    requirements,
    scripts,
    uses_pytest,
)

_FOR_DEVELOPERS = ("dev", "develop", "development", "test", "tests", "testing")
_MAKES_PACKAGES = r"\b((?:uv|hatch|flit) build)\b|-I?m build\b|pyproject-build|pipx run build|build-and-inspect-python"
_LIST = r"(?:(?:dev|tests?)[-_/])?requirements(?:[-_./](?:base|common|dev|development|tests?|testing))?\.txt"
_DJANGO_SETTINGS = ("*/*settings*.py", "*/settings/*.py")
_OWN_RUNNERS = ("runtests.py", "run_tests.py", "tests/runtests.py")


def conventions(folder: Folder) -> dict[str, str]:
    data, run = pyproject(folder), launcher(folder)
    tool, manage = (
        section(data, "tool"),
        when(is_django(folder) and _names_its_settings(folder), f"{run}python manage.py"),
    )
    pytest = when(uses_pytest(folder), _pytest(folder))
    ruff = when(has_ruff(folder), python_tool(folder, "ruff"))
    hooks = hook_names(folder)
    formats = "format" in section(tool, "ruff") or "ruff-format" in hooks or "ruff format" in folder.text("tox.ini")
    black = when("black" in tool or "black" in hooks, python_tool(folder, "black"))
    has_flake8 = ".flake8" in folder.files or any("[flake8]" in folder.text(one) for one in ("setup.cfg", "tox.ini"))
    is_test_bed = manage and re.search(
        r"""["'](?:\w+\.)*(?:test|example|demo)[\w.]*settings""", folder.text("manage.py")
    )
    own = next(filter(folder.has, _OWN_RUNNERS), "")
    test = when(own, f"{run}python {own}") or when(manage, f"{manage} test")
    test = test or when(_uses_unittest(folder), f"{run}python -m unittest")
    takes_names = not own or re.search(r"unittest\.main\(|argv\[1:\]|test_labels", folder.text(own))
    return {
        "install": _install(folder),
        "test": pytest or test,
        "one test": when(pytest, f"{pytest} <file>::<test>") or when(test and takes_names, f"{test} <dotted.name>"),
        "lint": when(ruff, f"{ruff} check .") or when(has_flake8, python_tool(folder, "flake8")),
        "format": when(ruff and formats, f"{ruff} format .")
        or when(black, f"{black} .")
        or hook_command(folder, "ruff-format", "black", "black-jupyter", "yapf", "autopep8"),
        "type check": _mypy(folder)
        or when("pyright" in tool or "pyrightconfig.json" in folder.files, python_tool(folder, "pyright"))
        or hook_command(folder, "mypy", "pyright", "basedpyright", "ty"),
        "build": _build(folder),
        # uv builds the extension only of a project that it installs.
        "prepare": when("maturin" in tool and section(tool, "uv").get("package") is False, f"{run}maturin develop"),
        "database": database_in(folder, r"db\.backends\.(\w+)", *_DJANGO_SETTINGS) if is_django(folder) else "",
        "run": when(manage and not is_test_bed, f"{manage} runserver") or _program(folder),
    }


def _build(folder: Folder) -> str:
    """An application's manifest often only lists dependencies, so it has to be seen to make packages."""
    data, manager = pyproject(folder), python_manager(folder)
    files = [*folder.glob(".github/workflows/*"), *folder.glob("script*/*release*"), *folder.matching("Makefile")]
    is_declared = "build-system" in data or "setup.py" in folder.files
    seen = re.search(_MAKES_PACKAGES, "\n".join(map(folder.text, files if is_declared or "project" in data else ())))
    is_only_listed = is_django(folder) or section(data, "tool", "poetry").get("package-mode") is False
    if not seen and (is_only_listed or not is_declared):
        return ""
    return f"{manager} build" if manager in ("uv", "poetry", "pdm") else (seen and seen[1]) or "python -m build"


def _names_its_settings(folder: Folder) -> bool:
    """A manage.py that reads a dotenv file, or nothing at all, may be left without settings."""
    text = folder.text("manage.py")
    return "execute_from_command_line" not in text or bool(re.search(r"(?i)settings", text + folder.text(".env")))


def _pytest(folder: Folder) -> str:
    """With the settings that tox gives it. Empty if only tox installs the plugins that it needs."""
    tox = "".join(re.findall(r"(?ms)^\[testenv\]$(.*?)(?=^\[|\Z)", folder.text("tox.ini")))
    plugins = re.findall(r"(?m)^(?:deps *=)?[ \t]+(pytest-(?!cov|xdist|sugar|random|github)[\w-]+)", tox)
    if not (pytest := python_tool(folder, "pytest")) or not all(python_tool(folder, one) for one in plugins):
        return ""
    own = folder.text_of_all("pyproject.toml", "pytest.ini", "setup.cfg", "conftest.py", "tests/conftest.py")
    module = re.search(r"(?m)^(?:set_?env *=)?\s*(DJANGO_SETTINGS_MODULE) *= *([\w.]+)", tox)
    return f"{module[1]}={module[2]} {pytest}" if module and module[1] not in own else pytest


def _name(folder: Folder) -> str:
    data = pyproject(folder)
    older = re.search(r"""(?m)^\s*name ?= ?["']?([\w-]+)""", folder.text("setup.cfg") + folder.text("setup.py"))
    return str(
        section(data, "project").get("name") or section(data, "tool", "poetry").get("name") or (older and older[1])
    )


def _program(folder: Folder) -> str:
    data = pyproject(folder)
    programs = declared_programs(data) or next((found for _, found in older_programs(folder)), {})
    name = main_program(programs, _name(folder))
    # A library's program may need an extra, and uv installs a project only if it can be built.
    needs_more = "cli" in section(data, "project", "optional-dependencies")
    is_built = "build-system" in data or python_manager(folder) != "uv" or section(data, "tool", "uv").get("package")
    is_a_helper = name != _name(folder) and "migrat" in str(programs.get(name))
    return when(name and is_built and not needs_more and not is_a_helper, launcher(folder) + name)


def names_files_for_mypy(folder: Folder) -> bool:
    """Whether its settings do. Otherwise a bare `mypy` finds nothing to check."""
    return bool(re.search(r"(?m)^(?:files|packages|modules) *(?:=|$)", _mypy_settings(folder)))


def _mypy_settings(folder: Folder) -> str:
    """Each line starts with a setting's name."""
    ini = (text for name in ("mypy.ini", ".mypy.ini", "setup.cfg") if "[mypy]" in (text := folder.text(name)))
    own = (part for text in ini for part in re.findall(r"(?ms)^\[mypy\].*?(?=^\[|\Z)", text))
    return "\n".join([*section(pyproject(folder), "tool", "mypy"), *own])


def _mypy(folder: Folder) -> str:
    if not _mypy_settings(folder) or not (mypy := python_tool(folder, "mypy")):
        return ""
    if names_files_for_mypy(folder):
        return mypy
    package = next(filter(folder.has, ("src", _name(folder).lower().replace("-", "_"))), "")
    return when(package and "mypy" not in hook_names(folder), f"{mypy} {package}")


def python_tool(folder: Folder, name: str) -> str:
    """How to start a tool so that it is there. Empty if the project does not depend on it."""
    lists = [*folder.glob("*requirements*.txt"), *folder.glob("requirements/*.txt"), *folder.matching(*FILES[1:4])]
    depends = re.compile(rf"""(?m)(?:^\s*|["']){name}(?:-[\w-]+)?(?:["'\[<>=~!;]|\s+[=<>~]|$)""")
    declared = [str(_dependencies(pyproject(one))) for one in (folder, *folder.parents)]
    # What tox installs is only in its own environments.
    texts = (re.sub(r"(?ms)^\[(?:tox|testenv)\b.*?(?=^\[|\Z)", "", folder.text(file)) for file in lists)
    if not any(map(depends.search, [*texts, *declared])):
        return ""
    if python_manager(folder) != "uv":
        return launcher(folder) + name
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


def _dependencies(data: dict[str, Any]) -> list[Any]:
    """A name elsewhere in the file, as in isort's `profile = "black"`, installs nothing."""
    tool, project = section(data, "tool"), section(data, "project")
    poetry = section(tool, "poetry")
    return [
        project.get("dependencies"),
        *section(project, "optional-dependencies").values(),
        *(poetry.get(key) for key in ("dependencies", "group")),
        *(section(tool, name).get("dev-dependencies") for name in ("poetry", "pdm", "uv", "rye")),
        *section(data, "dependency-groups").values(),
    ]


def _install(folder: Folder) -> str:
    if manager := python_manager(folder):
        return {"uv": "uv sync", "pipenv": "pipenv install --dev"}.get(manager, f"{manager} install")
    data = pyproject(folder)
    older = re.search(
        r"(?s)extras_require\b(.*?)(?:\n\[|\n\S*\)|\Z)", folder.text("setup.cfg") + folder.text("setup.py")
    )
    extras = [*section(data, "project", "optional-dependencies")]
    extras += re.findall(r"""(?m)(?:^|["'])(\w+)(?: *=$|["']:)""", older[1]) if older else []
    groups = section(data, "dependency-groups")
    if wanted := [name for name in _FOR_DEVELOPERS if name in extras or name in groups]:
        # The first mostly includes the tests' dependencies, but some keep them apart.
        first = str(groups.get(wanted[0]) or section(data, "project", "optional-dependencies").get(wanted[0], "test"))
        wanted = wanted[: 1 if re.search(r"\btest", first) else 2]
        own = ",".join(name for name in wanted if name in extras)
        is_package = data.keys() & {"project", "build-system"} or "setup.py" in folder.files
        target = f" -e '.[{own}]'" if own else " -e ." if is_package else " --group main" * ("main" in groups)
        return f"pip install{target}" + "".join(f" --group {name}" for name in wanted if name not in extras)
    lists = [*folder.glob("*.txt"), *folder.glob("requirements/*.txt"), *folder.glob("test*/requirements.txt")]
    parts = ["-e ."] * ("project" in data or "setup.py" in folder.files)
    parts += [f"-r {one}" for one in sorted(lists, key=len) if re.fullmatch(_LIST, one)]
    return when(parts, f"pip install {' '.join(parts)}")


def _uses_unittest(folder: Folder) -> bool:
    """Its discovery enters only packages."""
    files = [
        file
        for name in ("test", "tests")
        if folder.has(f"{name}/__init__.py")
        for file in folder.glob(f"{name}/test*.py")
    ]
    texts = "".join(map(folder.text, files[:5]))
    return "import unittest" in texts and "pytest" not in texts and not uses_pytest(folder)


READER = Reader("Python", FILES, scripts, conventions, requirements, sources=(".py",))
