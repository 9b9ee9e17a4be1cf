"""`@validate`: its body, or the value from a pipe, if that fits a schema."""

import re

from perseus_core import Call, Context, Directive, Output, Param, Segment, hookimpl

_ENCLOSING_FENCE = r"(?s)(`{3,}|~{3,})[^\n]*\n(.*)\n\1"


def resolve(call: Call, ctx: Context) -> Output | list[Segment]:
    if call.children is None:
        _check(call.body, call, ctx)
        return Output(call.body)
    segments = ctx.render_body()
    _check("".join(segment.text for segment in segments), call, ctx)
    return [*segments[:-1], *(last._replace(text=last.text.removesuffix("\n")) for last in segments[-1:])]


def _check(text: str, call: Call, ctx: Context) -> None:
    if call.piped and call.piped.typed:
        ctx.validate(call.piped.typed(), call["schema"])
        return
    fence = re.fullmatch(_ENCLOSING_FENCE, text.strip())
    ctx.validate(ctx.parse(fence[2] if fence else text, "yaml", "the body", as_written=False), call["schema"])


@hookimpl
def perseus_directives() -> list[Directive]:
    params = (Param("schema", role="schema", help="A schema file, or plugin:NAME"),)
    examples = ("@validate schema=service\n@read service.yaml\n@end", "@read service.yaml | @validate schema=service")
    summary = "Show a body only if it fits a schema"
    return [Directive("validate", resolve, summary, params, body="source", examples=examples, tool=False)]
