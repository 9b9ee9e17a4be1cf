"""What a call would find wrong if it ran: missing files, and commands that may not run."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from perseus_core import Call, Context, Diagnostic, DirectiveError, Engine, MissingFileError, closest
from perseus_plugin_lint.columns import column_of


class CallChecker:
    """`renamed(path)` gives a hint where git knows a file's new name."""

    def __init__(self, engine: Engine, lines: list[str], renamed: Callable[[Path], str]) -> None:
        self._engine = engine
        self._lines = lines
        self._renamed = renamed

    def missing_files(self, call: Call, ctx: Context) -> Iterator[Diagnostic]:
        is_optional = not call.literal or bool(call.with_role("fallback"))
        for name in [] if is_optional else paths_of(call):
            try:
                if not os.path.exists(path := ctx.path(name)):
                    raise MissingFileError(f"{name} does not exist", self._renamed(path) or _cure(name, path, call))
            except DirectiveError as error:
                yield self._finding(call, error, name)
        for schema in call.with_role("schema"):
            try:
                if not schema.startswith("plugin:"):  # that would run a validator
                    ctx.mismatches(None, schema)
            except DirectiveError as error:
                yield self._finding(call, error, schema)

    def unapproved_commands(self, call: Call) -> Iterator[Diagnostic]:
        try:
            commands = call.commands()
        except DirectiveError as error:
            error.code = "arguments"
            yield self._finding(call, error, "")
            return
        for command in commands:
            if refusal := self._engine.policy.refusal(call, command):
                refusal.code = "unapproved"
                refusal.message = refusal.message.replace(" was not run", " will not run")
                yield self._finding(call, refusal, command)

    def _finding(self, call: Call, error: DirectiveError, word: str) -> Diagnostic:
        column = column_of(word, self._lines, call.line)
        return Diagnostic(
            "warning", f"@{call.name}: {error.message}", error.hint, call.file, call.line, column, error.code
        )


def paths_of(call: Call) -> list[str]:
    return [name for name in call.with_role("path", "source") if name]


def _cure(name: str, path: Path, call: Call) -> str:
    with suppress(OSError):
        siblings = {sibling.lower(): sibling for sibling in os.listdir(path.parent)}
        if meant := siblings.get(path.name.lower()) or siblings.get(closest(path.name.lower(), siblings) or ""):
            return f"did you mean {os.path.join(os.path.dirname(name), meant)}?"
    takes_fallback = any(param.role == "fallback" for param in call.directive.params)
    guard = 'add fallback="…"' if takes_fallback else "put it under @if file.exists"
    return f"paths start at the workspace; if it is optional, {guard}"
