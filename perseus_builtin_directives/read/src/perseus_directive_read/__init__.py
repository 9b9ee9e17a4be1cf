"""`@read`: a file, some of its lines, or one value from it."""

import re
from typing import Any

from perseus_core import (
    ArgumentError,
    Call,
    Context,
    Directive,
    DirectiveError,
    Output,
    Param,
    ParseError,
    RefusedError,
    closest,
    hookimpl,
    kind_of,
    language_of,
    select,
    show_value,
)
from perseus_directive_read.settings import MAX_BYTES


def resolve(call: Call, ctx: Context) -> Output:
    try:
        output = _read(call, ctx)
        value = output.typed() if call["schema"] and output.typed else output.raw
    except (RefusedError, ArgumentError):
        raise
    except DirectiveError as error:
        if call["fallback"] is None:
            raise
        if isinstance(error, ParseError):
            ctx.note(error.message, "the fallback is shown")
        output, value = Output(call["fallback"]), call["fallback"]
    ctx.validate(value, call["schema"])
    return output


def _read(call: Call, ctx: Context) -> Output:
    path, dotted, kind = call["path"], call["select"], kind_of(call["path"])
    if call["key"] is not None:
        value = _dotenv_value(path, call["key"], ctx)
        return Output(ctx.clip(value, MAX_BYTES, "the value"), typed=lambda: value)
    text = ctx.read_text(path)

    def parsed() -> Any:
        return select(ctx.parse(text, kind or "yaml", path, as_written=False), dotted or "")

    if dotted is not None:
        shown = show_value(ctx.pick(ctx.parse(text, kind or "yaml", path), dotted))
        return Output(ctx.clip(shown, MAX_BYTES, "the value"), typed=parsed)
    if call["lines"]:
        text = _lines(text, call["lines"], path, ctx)
    output = Output.code(ctx.clip(text.rstrip(), MAX_BYTES, path), language_of(path))
    return output._replace(typed=parsed) if kind else output


def _dotenv_value(path: str, key: str, ctx: Context) -> str:
    ctx.require_public_name(key)
    variables: dict[str, str] = ctx.read_data(path, "dotenv")
    if key not in variables:
        meant = closest(key, variables)
        hint = f"did you mean {meant}?" if meant else "for JSON, YAML and TOML use path=" if kind_of(path) else ""
        raise DirectiveError(f"key {key} not found in {path}", hint or 'add fallback="…"')
    return variables[key]


def _lines(text: str, span: str, path: str, ctx: Context) -> str:
    match = re.fullmatch(r"([1-9]\d{0,8})(-([1-9]\d{0,8})?)?", span)
    if not match or (match[3] and int(match[3]) < int(match[1])):
        raise ArgumentError(f"lines={span} is not a range", "write it like 10-20, 10- or 10")
    lines = ctx.mask_lines(text.removesuffix("\n"))
    first = int(match[1])
    if first > len(lines):
        raise DirectiveError(f"{path} has only {len(lines)} lines", "adjust lines=")
    return "\n".join(lines[first - 1 : int(match[3] or len(lines)) if match[2] else first])


@hookimpl
def perseus_directives() -> list[Directive]:
    params = (
        Param("path", positional=True, role="path", help="The file"),
        Param("key", default=None, help="One variable of a dotenv file"),
        Param("select", default=None, spelled="path", help="Dotted path to a JSON, YAML or TOML value"),
        Param("lines", default=None, help="A range such as 10-20"),
        Param("fallback", default=None, role="fallback", help="Shown when the file or value is missing"),
        Param("schema", default=None, role="schema", help="Schema to check the value against"),
    )
    examples = ("@read .env key=PORT", "@read package.json path=scripts.test", "@read README.md lines=1-5")
    return [
        Directive("read", resolve, "Show a file or one value from it", params, 3, examples=examples, aliases={"r": ""})
    ]
