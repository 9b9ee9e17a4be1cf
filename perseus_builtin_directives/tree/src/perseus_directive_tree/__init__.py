"""`@tree`: a folder and what is below it."""

from fnmatch import fnmatch
from itertools import islice

from perseus_core import Call, Context, Directive, Output, Param, hookimpl, visible


def resolve(call: Call, ctx: Context) -> Output:
    walked = ctx.walk(call["path"], depth=call["depth"], ignored=call["all"], exclude=call["exclude"])
    entries = (entry for entry in walked if entry.is_folder or fnmatch(entry.name, call["match"]))
    lines = [f"{visible(ctx.path(call['path']).name)}/"]
    lines += [
        f"{'  ' * (one.depth + 1)}{visible(one.name)}{'/' * one.is_folder}" for one in islice(entries, call["limit"])
    ]
    if left := sum(1 for _ in entries):
        lines.append(f"… {left} more (raise limit=)")
    return Output.code("\n".join(lines), "")


@hookimpl
def perseus_directives() -> list[Directive]:
    params = (
        Param("path", positional=True, default=".", role="path", help="The folder"),
        Param("depth", int, default=3, minimum=1, help="Levels to show"),
        Param("match", default="*", help="Glob for file names"),
        Param("exclude", default="", help="Glob for names to leave out"),
        Param("all", bool, default=False, help="Also show what git ignores"),
        Param("limit", int, default=500, minimum=1, help="Most entries to show"),
    )
    return [Directive("tree", resolve, "Show a folder tree", params, 3, examples=('@tree src depth=2 match="*.py"',))]
