"""`@list`: a folder, or a value in a data file, as bullets or a table."""

from perseus_core import Call, Context, Directive, Param, hookimpl
from perseus_directive_list.folders import list_folder
from perseus_directive_list.values import list_value


def resolve(call: Call, ctx: Context) -> str:
    return list_value(call, ctx) if ctx.path(call["path"]).is_file() else list_folder(call, ctx)


@hookimpl
def perseus_directives() -> list[Directive]:
    params = (
        Param("path", positional=True, default=".", role="path", help="A folder, or a JSON, YAML or TOML file"),
        Param("type", default="all", choices=("all", "dirs", "files"), help="Which entries to show"),
        Param("depth", int, default=1, minimum=1, help="Levels to show"),
        Param("match", default="*", help="Glob for file names"),
        Param("all", bool, default=False, help="Also show what git ignores"),
        Param("sort", default=None, choices=("name", "modified", "size"), help="Order of the entries"),
        Param("limit", int, default=500, minimum=1, help="Most entries to show"),
        Param("select", default="", spelled="path", help="Dotted path to a value in the file"),
        Param("as", default="list", choices=("list", "table"), help="How to show the value"),
        Param("columns", list, default=(), help="Table columns, as key:Label"),
    )
    examples = ("@list src type=dirs", '@list package.json path=scripts as=table columns="key:Script,value:Runs"')
    return [Directive("list", resolve, "List a folder or a value in a data file", params, 3, examples=examples)]
