"""The entries of `tools.allowlist`, in both of their forms."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from perseus_core import DirectiveError


class AllowedTool(NamedTuple):
    path: str
    exact: list[str]
    """`allowed_args`: each matches exactly, and `--flag=` allows any value."""
    flags: list[str]
    """`args_allowlist`: each may also be followed by a value."""
    timeout_s: float
    max_output_bytes: int

    def first_forbidden(self, arguments: Sequence[str]) -> str | None:
        previous = ""
        for argument in arguments:
            flag, equals, _ = argument.partition("=")
            is_value = previous.startswith("-") and previous in self.flags and not argument.startswith("-")
            if not (is_value or argument in self.exact or flag in self.flags or (equals and f"{flag}=" in self.exact)):
                return argument
            previous = argument
        return None


def find_tool(allowlist: list[Any], name: str) -> AllowedTool | None:
    for entry in allowlist:
        if isinstance(entry, dict) and name in (entry.get("name"), entry.get("path")):
            try:
                return AllowedTool(
                    str(entry["path"]),
                    _strings(entry.get("allowed_args")),
                    _strings(entry.get("args_allowlist")),
                    float(entry.get("timeout_s") or 30),
                    int(entry.get("max_output_bytes") or 65536),
                )
            except (KeyError, TypeError, ValueError):
                hint = "it needs a path, lists of arguments, and numbers for its limits"
                raise DirectiveError(f"the entry for {name} in tools.allowlist is malformed", hint) from None
    return None


def _strings(value: Any) -> list[str]:
    if not isinstance(value, list | None):
        raise TypeError(value)
    return [str(item) for item in value or ()]
