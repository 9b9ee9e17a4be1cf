"""What a project asks of a machine. It follows from tracked files, so it is worked out once."""

from typing import Any, NamedTuple

from perseus_core import Context
from perseus_plugin_commands import Briefing
from perseus_plugin_manifests import remembered

_STACK_OF = {
    tool: stack
    for stack, tools in {
        "Node": "node npm pnpm yarn bun", "Deno": "deno", "Python": "python uv poetry pdm pipenv", "Rust": "rust",
        "Go": "go", "Java": "java", ".NET": "dotnet", "Ruby": "ruby", "PHP": "php composer", "Elixir": "elixir",
        "Swift": "swift", "Dart": "dart flutter", "C/C++": "cmake meson",
    }.items()
    for tool in tools.split()
}  # fmt: skip


class Need(NamedTuple):
    tool: str
    wanted: str
    file: str
    is_pin: bool
    is_floor: bool = False


class Place(NamedTuple):
    """A folder whose commands are briefed."""

    path: str
    installs: dict[str, str]
    """By stack, the command that installs its dependencies."""
    manifests: dict[str, str]
    """By stack, the folder that holds the lock file, and so the dependencies."""
    example: str
    variables: dict[str, bool]
    """The names in the example, and whether it gives each a value."""


def needs_of(ctx: Context, briefing: Briefing) -> tuple[list[Need], list[Place]]:
    needs, places = remembered(ctx, f"needs of {briefing.path}", lambda: _work_out(ctx, briefing.path))
    return [Need(*one) for one in needs], [Place(*one) for one in places]


def _work_out(ctx: Context, path: str) -> Any:
    from perseus_directive_toolchain.stated import with_stated_versions
    from perseus_plugin_commands import briefing_of
    from perseus_plugin_manifests import ENV_EXAMPLES, LOCK_FILES, Project

    project, top = Project(ctx), briefing_of(ctx, path)
    needs, places = [], []
    for briefing in (top, *top.details):
        folder = project.folder(briefing.path) or project.root
        # A package.json that only brings a formatter does not make Node a need.
        installs = {one.stack: one.line for one in reversed(briefing.choices) if one.purpose == "install"}
        added = [one for one in briefing.choices if (one.purpose, one.source) == ("install", "derived")]
        installs |= {one.stack: f"{installs[one.stack]} && {one.line}" for one in added}
        stacks = [stack for stack in dict.fromkeys([*briefing.stacks, *installs]) if stack]
        # CMake is often called by a script, so it counts unless one of its rivals is briefed.
        used = {program for one in briefing.choices for program in one.programs}
        unused = ({"meson", "cmake"} if used & {"meson", "bazel", "./configure"} else {"meson"}) - used
        unused |= {"uv", "poetry", "pdm", "pipenv"} - used if "pip install" in installs.get("Python", "") else set()
        found = [one for one in project.requirements(folder) if one.tool not in unused]
        found = [one for one in found if one.tool not in _STACK_OF or _STACK_OF[one.tool] in stacks]
        # A command that is run in a package needs that package's runtime.
        elsewhere = {one.folder: one.stack for one in briefing.choices if one.stack not in stacks}
        for inner, stack in elsewhere.items():
            found += [one for one in project.requirements(project.folder(inner)) if _STACK_OF.get(one.tool) == stack]
        needs += [Need(*one) for one in with_stated_versions(folder, found)]
        manifests = {
            stack: next((one.path for one in (folder, *folder.parents) if one.first(*LOCK_FILES[stack])), folder.path)
            for stack in stacks
            if stack in LOCK_FILES and (stack in installs or "" in installs)
        }
        example = folder.first(*ENV_EXAMPLES)
        variables = {name: bool(value) for name, value in folder.data(example, "dotenv").items()} if example else {}
        cures = {stack: installs.get(stack) or installs[""] for stack in manifests}
        places.append(Place(folder.path, cures, manifests, example, variables))
    return list(dict.fromkeys(needs)), places
