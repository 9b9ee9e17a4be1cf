"""`@tool`: a program from `tools.allowlist`, run without a shell."""

from perseus_core import Call, Context, Directive, Gate, Param, RefusedError, code_span, expand_home, hookimpl
from perseus_directive_tool.allowlist import find_tool
from perseus_directive_tool.settings import ALLOWLIST, ENABLED


def resolve(call: Call, ctx: Context) -> str:
    if not ctx.config[ENABLED]:
        raise ctx.refuse(RefusedError("tools are turned off", ENABLED.key))
    tool = find_tool(ctx.config[ALLOWLIST], call["name"])
    if tool is None:
        raise ctx.refuse(RefusedError(f"{code_span(call['name'])} is not in {ALLOWLIST.key}", "add it there"))
    if (argument := tool.first_forbidden(call["args"])) is not None:
        raise ctx.refuse(RefusedError(f"the argument {code_span(argument)} is not allowed", "add it to allowed_args"))
    program = str(expand_home(tool.path, ctx.engine.environ)) if tool.path.startswith("~") else tool.path
    cap = (tool.max_output_bytes, "max_output_bytes in tools.allowlist")
    return ctx.capture([program, *call["args"]], timeout=tool.timeout_s, cap=cap).rstrip("\n")


@hookimpl
def perseus_directives() -> list[Directive]:
    params = (
        Param("name", positional=True, help="The tool's name or path, as in tools.allowlist"),
        Param("args", list, positional=True, rest=True, default=(), help="Its arguments, each one allowed there"),
    )
    return [
        Directive(
            "tool",
            resolve,
            "Run an allowlisted program and show its output",
            params,
            tier=3,
            effects=("shell",),
            examples=("@tool scanner --format json",),
            gate=Gate(needs_environment=False),
        )
    ]
