"""`@commands`: the one best command for each everyday purpose. It reads tracked files and runs nothing."""

import os

from perseus_core import Call, Context, Directive, Output, Param, hookimpl


def resolve(call: Call, ctx: Context) -> Output:
    from perseus_plugin_commands import briefing_of, briefing_text, package_of

    path = ""
    if call["path"] != ".":
        path = os.path.relpath(ctx.path(call["path"]), ctx.workspace).replace(os.sep, "/")
        path = package_of(ctx, path) if ctx.exists(path) else path
    briefing = briefing_of(ctx, path)
    commands = [
        {"purpose": one.purpose, "command": one.line, "source": one.source, "folder": one.folder or "."}
        | ({"note": one.note} if one.note else {})
        for part in (briefing, *briefing.details)
        for one in part.choices
    ]
    data = {"folder": briefing.path or ".", "commands": commands}
    return Output(briefing_text(briefing, call["max_bytes"]), data=data)


@hookimpl
def perseus_directives() -> list[Directive]:
    params = (
        Param("path", positional=True, default=".", role="path", help="A file or folder of the package"),
        Param("max_bytes", int, default=1300, minimum=100, help="Size of the list"),
    )
    summary = "Give the command to install, test, run one test, lint, format, type check, build and run"
    examples = ("@commands", "@commands max_bytes=600")
    return [Directive("commands", resolve, summary, params, examples=examples, yields=True)]
