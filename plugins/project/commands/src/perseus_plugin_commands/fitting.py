"""The briefed commands have to work together: one build tool, and one build folder."""

import re

from perseus_plugin_commands.candidates import USUAL, Candidate, Evidence
from perseus_plugin_commands.shell import calls

_RIVALS = (
    (r"mvn", r"gradle"),
    (r"cmake|ctest", r"meson", r"bazel(?:isk)?", r"make check|autoreconf|autogen\.sh|configure"),
)
_TESTS_A_BUILD = r"ctest |meson test |\./build/"
_BUILD_FOLDER = r'(?:cmake --build|(?:meson compile|ninja) -C) "?(?:\./)?(\w[^\s"]*)'


def of_one_build_tool(found: list[Candidate], evidence: Evidence) -> list[Candidate]:
    """Where a project can be built in several ways, only the one that its authors use counts."""
    said = sorted(evidence.mentions, key=lambda one: one.cost)
    for tools in _RIVALS:
        built = [_tool_of(one.line, tools) for one in found if one.purpose == "build"]
        used = [_tool_of(one.call.core, tools) for one in said if not re.match(_TESTS_A_BUILD, one.call.core)]
        best = next((tool for tool in (*used, *built) if tool and tool in built), "")
        found = [one for one in found if not best or _tool_of(one.line, tools) in ("", best)]
    return found


def _tool_of(line: str, tools: tuple[str, ...]) -> str:
    return next((tool for tool in tools for call in calls(line) if re.match(rf"(?:{tool})(?: |$)", call.core)), "")


def of_one_build(found: list[Candidate]) -> list[Candidate]:
    """ctest and Meson test what a build has left in a folder, so that build is the briefed one."""
    test = next((one.line for one in found if one.purpose == "test"), "")
    builds = [one for one in found if one.purpose == "build"]
    if re.match(_TESTS_A_BUILD, test):
        builds = [one for one in builds if re.search(_BUILD_FOLDER, one.line) or "--preset" in one.line] or builds
    found = [one for one in found if one.purpose != "build" or one in builds]
    return following_the_build(found, builds)


def following_the_build(candidates: list[Candidate], found: list[Candidate]) -> list[Candidate]:
    """With the folder of the best build that was found, less those that could not follow it."""
    build = next((one.line for one in found if one.purpose == "build"), "")
    return [one._replace(line=line) for one in candidates if (line := _following(one.line, build, one.source))]


def _following(line: str, build: str, source: str) -> str:
    if not re.match(_TESTS_A_BUILD, line):
        return line
    if preset := re.search(r"--preset[ =](\S+)", line):
        return line if re.search(rf"--preset[ =]{re.escape(preset[1])}(?: |$)", build) else ""
    if folder := re.search(_BUILD_FOLDER, build):
        return re.sub(
            r"(--test-dir |^meson test.* -C |^\./)\S+?(?=/\w*tests?\b| |$)",
            lambda flag: flag[1] + folder[1].rstrip("/"),
            line,
        )
    return "" if source == USUAL or "--preset" in build else line
