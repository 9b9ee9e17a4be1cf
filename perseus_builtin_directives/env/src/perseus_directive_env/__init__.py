"""`@env`: the value of an environment variable."""

from perseus_core import Call, Context, Directive, DirectiveError, Param, hookimpl


def resolve(call: Call, ctx: Context) -> str:
    value = ctx.env(call["name"], default=None if call["required"] else call["fallback"])
    if value is None:
        raise DirectiveError(f"{call['name']} is not set", hint="set it" if call["required"] else 'add fallback="…"')
    ctx.validate(value, call["schema"])
    return value


@hookimpl
def perseus_directives() -> list[Directive]:
    params = (
        Param("name", positional=True, role="variable", aliases=("var",), help="The variable"),
        Param("fallback", default=None, role="fallback", help="Shown when unset"),
        Param("required", bool, default=False, help="Warn when unset, even with a fallback"),
        Param("schema", default=None, role="schema", help="Schema to check the value against"),
    )
    examples = ('@env NODE_ENV fallback="development"',)
    return [Directive("env", resolve, "Show an environment variable", params, examples=examples)]
