"""Importing less, so that a start pays only for what it needs."""

import sys
from collections.abc import Callable
from functools import cache
from types import ModuleType


def lazy_exports(package: str) -> tuple[Callable[[str], object], list[str]]:
    """`__getattr__` and `__all__` for a package whose `__init__.pyi` lists each name as `from M import N as N`."""
    module = sys.modules[package]
    with open(f"{module.__file__}i", encoding="utf-8") as stub:
        homes = {words[3]: words[1] for words in map(str.split, stub) if words[:1] == ["from"]}

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = vars(module)[name] = getattr(__import__(homes[name], fromlist=[name]), name)
        return value

    return find, sorted(homes)


@cache
def module_alone(name: str) -> ModuleType:
    """A module without its package's `__init__`. For dotenv's parser, that spares 7% of a render."""
    from importlib.machinery import PathFinder
    from importlib.util import find_spec, module_from_spec

    package = find_spec(name.partition(".")[0])
    spec = package and PathFinder.find_spec(name, package.submodule_search_locations)
    if not (spec and spec.loader):
        raise ModuleNotFoundError(f"No module named {name!r}")
    spec.loader.exec_module(module := module_from_spec(spec))
    return module
