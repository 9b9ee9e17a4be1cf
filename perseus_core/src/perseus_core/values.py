"""Turning what people type into typed values. Each raises ValueError with what it expected."""

import math
from typing import Any

_TRUTH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def to_bool(value: Any) -> bool:
    truth = _TRUTH.get(str(value).strip().lower())
    if truth is None:
        raise ValueError("true or false")
    return truth


def to_float(value: Any) -> float:
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise ValueError("a number")
    return number


def to_int(value: Any) -> int:
    try:
        if (number := to_float(value)).is_integer():
            return value if isinstance(value, int) else int(number)
    except ValueError:
        pass
    raise ValueError("a whole number")


def to_str(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str | int | float):
        raise ValueError("text")
    return str(value)


SCALARS: dict[type, Any] = {bool: to_bool, int: to_int, float: to_float, str: to_str}
