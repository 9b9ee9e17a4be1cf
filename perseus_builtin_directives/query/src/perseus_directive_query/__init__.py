"""`@query`: a shell command's output, in a fence."""

import re

from perseus_core import Call, Context, Directive, DirectiveError, Output, Param, code_span, hookimpl


def resolve(call: Call, ctx: Context) -> str | Output:
    command, fallback = call["command"], call["fallback"]
    try:
        stdout = ctx.capture(command, timeout=call["timeout"]).rstrip("\n")
    except DirectiveError:
        if fallback is None:
            raise
        stdout = ""
    if not stdout.strip():
        ctx.skip_cache()
        return Output(f"> (no output from {code_span(command)})", raw="") if fallback is None else fallback
    if call["schema"]:
        ctx.validate(ctx.parse(stdout, "yaml", "the output", as_written=False), call["schema"])
    return Output.code(stdout, _language(command))


def condition(call: Call, ctx: Context) -> str:
    result = ctx.run(call["command"])
    if result.timed_out:
        raise DirectiveError(f"{code_span(call['command'])} timed out", "the limit is render.query_timeout_s")
    return result.stdout


def _language(command: str) -> str:
    if re.match(r"\s*python[\d.]*\b", command):
        return "python"
    return "json" if re.match(r"\s*[jy]q\b", command) else "text"


@hookimpl
def perseus_directives() -> list[Directive]:
    params = (
        Param("command", positional=True, rest=True, role="command", help="The shell command"),
        Param("fallback", default=None, role="fallback", escapes=True, help="Shown on failure or empty output"),
        Param("schema", default=None, role="schema", help="Schema to check the output against, as YAML"),
        Param("timeout", float, default=None, minimum=0.001, help="Seconds; render.query_timeout_s by default"),
    )
    return [
        Directive(
            "query",
            resolve,
            "Run a shell command and show its output",
            params,
            tier=3,
            effects=("shell",),
            examples=('@query "git log -3 --oneline" fallback="no commits" @cache ttl=60',),
            aliases={"q": ""},
            condition=condition,
        )
    ]
