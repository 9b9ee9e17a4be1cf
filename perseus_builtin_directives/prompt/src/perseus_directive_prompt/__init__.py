"""`@prompt`: an instruction to the assistant, set apart as a quote."""

from perseus_core import Call, Context, Directive, Segment, hookimpl, quoted


def resolve(call: Call, ctx: Context) -> list[Segment]:
    body = call.body.strip()
    gap = "\n" if body.startswith(("```", "~~~")) else " "
    return ctx.authored(quoted(f"📌 **Perseus prompt:**{gap}{body}".rstrip()))


@hookimpl
def perseus_directives() -> list[Directive]:
    examples = ("@prompt\nThese values are live. Do not check them again.\n@end",)
    return [Directive("prompt", resolve, "Set an instruction apart", body="text", examples=examples, tool=False)]
