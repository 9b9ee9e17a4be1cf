"""A config key, declared by the code that reads it."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

Guard = Literal["none", "limit", "shown", "dangerous", "code", "user", "gate"]
UNSTATED: Any = type("Unstated", (str,), {})("none")
"""Equal to "none", and yet a test can tell it from a guard that someone chose."""


class Setting(NamedTuple):
    """`config[setting]` is its typed value."""

    key: str
    type: Any
    """`bool`, `int`, `float`, `str`, `list`, `dict`, or `Path` (whose default is relative to `PERSEUS_HOME`)."""
    default: Any
    help: str = ""
    guard: Guard = UNSTATED
    """What a workspace's value needs before it counts; docs/security.md lists the guards."""
    harmless: Callable[[Any, Any], bool] | None = None
    """Given the workspace's value and the user's, whether the change needs no guard."""
    older_keys: tuple[str, ...] = ()
    additive: bool = False
    """A workspace adds to the user's list instead of replacing it."""
    nullable: bool = False
    """`null` is a value, such as "no limit", rather than "use the default"."""
    choices: tuple[Any, ...] = ()


def when_false(value: Any, users_value: Any) -> bool:
    """For `Setting.harmless`: turning it off, or emptying it, only tightens."""
    return not value


def when_true(value: Any, users_value: Any) -> bool:
    """For `Setting.harmless`: turning it on only tightens."""
    return bool(value)


def when_lower(value: Any, users_value: Any) -> bool:
    """For `Setting.harmless`: lowering a limit only tightens."""
    return value is not None and (users_value is None or value <= users_value)
