"""`@scripts`: the commands that a project's manifests define. It reads them and runs nothing."""

from perseus_core import Call, Context, Directive, Param, hookimpl


def resolve(call: Call, ctx: Context) -> str:
    from perseus_directive_scripts.survey import command_groups
    from perseus_plugin_manifests import listing, project_folders

    folders = project_folders(ctx, call["path"])
    return listing(command_groups(folders), call["max_bytes"], folders) or "No manifest defines a command."


@hookimpl
def perseus_directives() -> list[Directive]:
    params = (
        Param("path", positional=True, default=".", role="path", help="The folder"),
        Param("max_bytes", int, default=4000, minimum=100, help="Size of the list"),
    )
    examples = ("@scripts", "@scripts apps/web max_bytes=800")
    return [Directive("scripts", resolve, "List the commands that manifests define", params, examples=examples)]
