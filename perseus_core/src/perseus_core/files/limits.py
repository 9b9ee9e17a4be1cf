"""The bounds on one parsed file, and the error that names its line."""

from perseus_core.errors import ParseError


class DataLimits:
    """By default those of `render.max_nesting` and `render.max_work`."""

    def __init__(self, nesting: int = 100, aliased_values: int = 200_000) -> None:
        self.nesting, self.aliased_values = nesting, aliased_values

    def too_deep(self) -> str:
        return f"it nests deeper than the limit of {self.nesting} (render.max_nesting)"


DEFAULT_LIMITS = DataLimits()


def parse_error(cause: str, line: int) -> ParseError:
    error = ParseError(cause)
    error.line = line
    return error
