"""How a project is seen to run its tools. A convention is a guess, so it has to follow that."""

import re
from collections.abc import Iterable

from perseus_plugin_commands.arguments import CONFIGURES, NARROWS, arguments_of, judge, without_checking
from perseus_plugin_commands.names import RELEASE_NAME
from perseus_plugin_commands.shell import Call, calls
from perseus_plugin_commands.tools import Tool, tools_of
from perseus_plugin_manifests import Command, Folder

_CHECKS = ("lint", "format", "type check")
_TAKES_PATHS = ("Python", "Node", "PHP")
_SETTING = r"""\b(?:NODE_OPTIONS|NODE_ENV|TZ|PYTHONPATH|DJANGO_\w+)=(?:"[^"$]*"|'[^']*'|[\w./:=-]+)(?= )"""
_NEEDED = ("--all-features", "-p 1")
_COMPILES = ("test", "build", "run")


class Habits:
    def __init__(self, folder: Folder, mentioned: Iterable[Call], scripts: Iterable[Command]) -> None:
        self._folder = folder
        bodies = (one.body for one in scripts if not RELEASE_NAME.search(one.name))
        lines = (line for body in bodies if not re.search(r"\bcd ", body) for line in body.split("\n")[:50])
        self._seen: dict[Tool, list[str]] = {}
        self._settings: dict[Tool, list[list[str]]] = {}
        for call in (*mentioned, *(call for line in lines for call in calls(line))):
            for tool, arguments in tools_of(call.core):
                self._seen.setdefault(tool, []).append(arguments)
                self._settings.setdefault(tool, []).append(re.findall(_SETTING, call.launcher))

    def followed(self, line: str) -> str:
        """A convention with the paths that the project checks, or the flags and variables that it never goes without.

        Empty if the project has another formatter, whose work this one would undo.
        """
        found = calls(line)
        rows = tools_of(found[0].core) if len(found) == 1 else []
        if not rows:
            return line
        tool, own = rows[0]
        head = line.removesuffix(own).rstrip()
        rivals = [one for one in self._seen if (one.stack, one.purpose) == (tool.stack, "format")]
        if tool.purpose == "format" and tool.stack != "Go" and rivals and tool not in rivals:
            return ""
        if tool.purpose in _CHECKS and tool.stack in _TAKES_PATHS:
            return f"{head} {self._whole_check(tool, own)}".rstrip()
        missing = [flag for flag in self._always_given(tool) if flag not in own]
        settings = in_all(self._settings.get(tool, [])) if tool.purpose == "test" else []
        return " ".join(filter(None, (*settings, head, *missing, own)))

    def _whole_check(self, tool: Tool, own: str) -> str:
        """The widest use that names real paths, where the convention could only guess at them."""
        flags, guessed = ([one.text for one in arguments_of(own) if bool(one.flag) == kind] for kind in (True, False))
        for use in sorted(self._seen.get(tool, ()) if guessed else (), key=len, reverse=True):
            paths = " ".join(one.text for one in arguments_of(without_checking(f" {use}")) if not one.flag)
            covers = guessed == ["."] or guessed[0] in re.split("[ /]", paths)
            if (
                paths
                and covers
                and "$" not in paths
                and judge(tool.purpose, paths, self._folder, "", takes_names=False)
            ):
                return " ".join([*flags, paths])
        return own

    def _always_given(self, tool: Tool) -> list[str]:
        uses = self._seen.get(tool, [])
        if tool.stack == "Go" and not uses and (tool.purpose in _COMPILES or "vet" in tool.pattern):
            # Build tags decide which files there are, for every command alike.
            uses = [one for other, rows in self._seen.items() if _compiles_go(other) for one in rows]
        elif tool.stack not in ("Go", "Rust", *_TAKES_PATHS) or (tool.stack != "Go" and tool.purpose != "test"):
            return []
        lists = [
            _needed_flags(one) for one in uses if not any(NARROWS.fullmatch(word.flag) for word in arguments_of(one))
        ]
        return in_all(lists)


def in_all(lists: list[list[str]]) -> list[str]:
    return [word for word in dict.fromkeys(lists[0]) if all(word in other for other in lists)] if lists else []


def _compiles_go(tool: Tool) -> bool:
    return tool.stack == "Go" and tool.purpose in _COMPILES


def _needed_flags(arguments: str) -> list[str]:
    """Those without which the tool may not find, compile or understand the project."""
    own = arguments_of(re.split(r"(?:^| )-- ", arguments)[0])
    needed = (one for one in own if (CONFIGURES.fullmatch(one.flag) and one.value) or one.text in _NEEDED)
    return [one.text for one in needed if "$" not in one.text]
