"""Deciding a condition. A test that could not run is unknown (None), and `not` leaves it so."""

from perseus_core.context import Context
from perseus_core.errors import DirectiveError, RefusedError
from perseus_core.rendering.calls import Caller
from perseus_core.syntax.nodes import Condition, Logic, Match, Test


def decide(condition: Condition, ctx: Context, caller: Caller) -> bool | None:
    if isinstance(condition, Test):
        return _test(condition, ctx)
    if isinstance(condition, Match):
        return _match(condition, ctx, caller)
    return _logic(condition, ctx, caller)


def _logic(condition: Logic, ctx: Context, caller: Caller) -> bool | None:
    if condition.operator == "not":
        inner = decide(condition.operands[0], ctx, caller)
        return None if inner is None else not inner
    decisive = condition.operator == "or"
    result: bool | None = not decisive
    for operand in condition.operands:
        value = decide(operand, ctx, caller)
        if value is decisive:
            return decisive
        result = None if value is None else result
    return result


def _test(test: Test, ctx: Context) -> bool:
    subject = test.arguments[0]
    if test.name.startswith("file."):
        return ctx.exists(subject) == (test.name == "file.exists")
    value = ctx.peek_env(subject) or ""
    if test.name in ("env.set", "env.unset"):
        return bool(value) == (test.name == "env.set")
    return (value == test.arguments[1]) == (test.name == "env.eq")


def _match(match: Match, ctx: Context, caller: Caller) -> bool | None:
    assert match.call.directive.condition is not None
    own_call = ctx.call
    try:
        text = caller.call(match.call, ctx, match.call.directive.condition)
    except DirectiveError as error:
        code = error.code if isinstance(error, RefusedError) else "condition"
        ctx.warn(f"{error.message}, so the condition is false", error.hint, code=code)
        return None
    finally:
        ctx.call = own_call
    return ctx.matches(match.pattern, str(text), ignore_case=match.ignore_case)
