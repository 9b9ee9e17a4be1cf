"""`@ports`: the services and ports that a project's files declare, and whether anything listens there."""

from perseus_core import Call, Context, Directive, Param, hookimpl


def resolve(call: Call, ctx: Context) -> str:
    from perseus_directive_ports.survey import service_groups
    from perseus_plugin_manifests import is_deployment, is_for_publishing, listing, project_folders

    folders = project_folders(ctx, call["path"])
    if call["development"]:
        folders = [one for one in folders if not is_for_publishing(one.path) and not is_deployment(one)]
    groups = service_groups(folders, ctx, check=call["check"])
    nothing = "" if call["quiet"] else "No manifest declares a service or port."
    return listing(groups, call["max_bytes"], folders) or nothing


@hookimpl
def perseus_directives() -> list[Directive]:
    params = (
        Param("path", positional=True, default=".", role="path", help="The folder"),
        Param("check", bool, default=True, help="Say which local ports listen"),
        Param("max_bytes", int, default=2000, minimum=100, help="Size of the list"),
        Param("quiet", bool, default=False, help="Say nothing if there is none"),
        Param("development", bool, default=False, help="Leave out those of documentation and deployment"),
    )
    summary = "List the services and ports that manifests declare"
    examples = ("@ports", "@ports deploy check=false")
    return [Directive("ports", resolve, summary, params, effects=("read", "network"), examples=examples)]
