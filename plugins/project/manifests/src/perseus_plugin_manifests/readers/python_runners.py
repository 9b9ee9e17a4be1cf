"""tox's environments and nox's sessions."""

import re
from collections.abc import Iterator

from perseus_core import ParseError
from perseus_plugin_manifests.facts import Commands, Reader, named, plain
from perseus_plugin_manifests.folders import Folder, section
from perseus_plugin_manifests.readers.python import pyproject

_TOX_SECTION = r"(?m)^\[(?:tox|testenv)\b"


def tox(folder: Folder) -> Iterator[Commands]:
    settings = section(pyproject(folder), "tool", "tox")
    inis = (name for name in folder.matching("tox.ini", "setup.cfg") if re.search(_TOX_SECTION, folder.text(name)))
    if file := next(inis, ""):
        settings = {"legacy_tox_ini": folder.text(file)}
    elif settings:
        file = "pyproject.toml"
    elif file := folder.first("tox.toml"):
        settings = folder.data(file)
    else:
        return
    sections = re.findall(r"(?ms)^\s*\[testenv:(\w[\w.-]*)\](.*?)(?=^\s*\[\w|\Z)", str(settings.get("legacy_tox_ini")))
    bodies = {name: re.findall(r"(?m)^commands\s*=(.*(?:\n[ \t]+.*)*)", text) for name, text in sections}
    for name, environment in section(settings, "env").items():
        commands = section(environment).get("commands")
        lists = [one for one in commands if isinstance(one, list)] if isinstance(commands, list) else []
        bodies[name] = [" ".join(word for word in words if isinstance(word, str)) for words in lists]
    # Any Python version, and any mix of factors, is an environment too.
    yield Commands("tox", file, plain("tox") + named("tox -e", bodies), "tox", is_complete=False)


def nox(folder: Folder) -> Iterator[Commands]:
    import ast

    try:
        module = ast.parse(folder.text("noxfile.py"))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        folder.skip("noxfile.py", ParseError(f"{folder.place('noxfile.py')} does not parse as Python"))
        return
    bodies = {}
    for function in (node for node in module.body if isinstance(node, ast.FunctionDef)):
        calls = (node for node in ast.walk(function) if isinstance(node, ast.Call))
        runs = (call.args for call in calls if getattr(call.func, "attr", "") == "run")
        body = [" ".join(str(word.value) for word in words if isinstance(word, ast.Constant)) for words in runs]
        for decorator in function.decorator_list:
            call = decorator if isinstance(decorator, ast.Call) else ast.Call(decorator, [], [])
            if ast.unparse(call.func).rpartition(".")[2] == "session":
                given = (getattr(one.value, "value", None) for one in call.keywords if one.arg == "name")
                bodies[next(given, function.name)] = body
    items = named("nox -s", bodies)
    yield Commands("nox", "noxfile.py", items, "nox", frozenset(f"{one.name}[-(]*" for one in items))


TOX = Reader("tox", ("tox.ini", "tox.toml", "pyproject.toml", "setup.cfg"), tox)
NOX = Reader("nox", ("noxfile.py",), nox)
