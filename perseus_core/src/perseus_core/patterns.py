"""Users' regular expressions, which may backtrack without end and so run under a time limit."""

import re
from collections.abc import Iterator

from perseus_core.errors import DirectiveError

_MAX_REPETITIONS = 100_000


def find_all(pattern: str, text: str, timeout: float, *, ignore_case: bool = False) -> Iterator[tuple[int, int]]:
    """The span of each match. `timeout` is the value of `render.regex_timeout_s`."""
    import regex

    # The library unrolls counted repetitions while compiling, where its timeout does not apply.
    repetitions = 1
    for count in re.findall(r"\)\{(\d{1,12})", pattern):
        repetitions *= max(int(count), 1)
    if repetitions * max(map(int, re.findall(r"[^)]\{(\d{1,12})", pattern)), default=1) > _MAX_REPETITIONS:
        raise DirectiveError(f"/{pattern}/ repeats more than {_MAX_REPETITIONS:,} times", "simplify it")
    try:
        for match in regex.finditer(pattern, text, regex.IGNORECASE if ignore_case else 0, timeout=timeout):
            yield match.span()
    except (regex.error, RecursionError) as error:
        raise DirectiveError(f"/{pattern}/ is not a regular expression: {error}") from None
    except TimeoutError:
        message = f"/{pattern}/ ran past the limit of {timeout:g} s (render.regex_timeout_s)"
        raise DirectiveError(message, "simplify the expression") from None
