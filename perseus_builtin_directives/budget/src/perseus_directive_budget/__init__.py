"""`@budget`: a token limit. A render ignores it, and `perseus prompt-size` enforces it."""

from perseus_core import Call, Context, Directive, Param, hookimpl


def resolve(call: Call, ctx: Context) -> str:
    return ""


@hookimpl
def perseus_directives() -> list[Directive]:
    params = (
        Param("max", int, default=None, minimum=0, help="Most tokens of the whole render"),
        Param("strict", bool, default=False, help="Going over exits 1"),
        Param("forensic", bool, default=False, help="Going over lists every directive"),
    )
    summary = "Set a token limit for `perseus prompt-size`"
    examples = ("@budget max=4000", "@budget max=8000 strict forensic")
    return [Directive("budget", resolve, summary, params, examples=examples, tool=False)]
