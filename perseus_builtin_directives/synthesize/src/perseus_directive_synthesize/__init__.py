"""`@synthesize`: a question about some files, as a cited prompt or as claims whose quotes were found."""

from perseus_core import Call, Context, Directive, Output, Param, hookimpl


def resolve(call: Call, ctx: Context) -> Output:
    # Any config with a `generation:` section imports this package.
    from perseus_directive_synthesize.synthesis import synthesize

    return synthesize(call, ctx)


@hookimpl
def perseus_directives() -> list[Directive]:
    params = (
        Param("question", positional=True, help="What to ask"),
        Param("source", list, default=None, role="path", help="Files to cite"),
        Param("label", default=None, help="The heading"),
        Param("consistency_mode", bool, default=False, help="Find contradictions"),
    )
    return [
        Directive(
            "synthesize",
            resolve,
            "Answer from files with checked quotes, or give the prompt",
            params,
            tier=3,
            effects=("read", "network"),
            body="text",
            examples=('@synthesize question="Which database do we use?" source=README.md\ndocs/design.md\n@end',),
            aliases={"syn": ""},
        )
    ]
