"""Errors that users see as one line: where, why and what to do."""

from pathlib import Path


class PerseusError(Exception):
    """A failure to report without a traceback."""

    exit_code = 1
    code = "error"

    def __init__(self, message: str, hint: str = "", *, file: Path | None = None, line: int = 0) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.file = file
        self.line = line

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}: " if self.line else f"{self.file}: "
        return (place if self.file else "") + self.message + (f" ({self.hint})" if self.hint else "")


class UsageError(PerseusError):
    """The command was asked for something that makes no sense."""

    exit_code = 2


class ConfigError(UsageError):
    """A config file cannot be used."""


class LimitError(PerseusError):
    """A limit on the whole render was passed. It ends the render, not one call."""

    code = "limit"


class DirectiveError(PerseusError):
    """One call failed. It becomes a warning line, with `details` in a fence below it."""

    code = "failed"

    def __init__(self, message: str, hint: str = "", *, details: str = "") -> None:
        super().__init__(message, hint)
        self.details = details


class ArgumentError(DirectiveError):
    """A call's arguments do not fit its directive."""

    code = "arguments"


class MissingFileError(DirectiveError):
    """A file or folder does not exist."""

    code = "missing-file"


class ParseError(DirectiveError):
    """A data file is not valid in its format. `line` is the line in that file."""

    code = "unparsable"


class RefusedError(DirectiveError):
    """Policy forbids it: the workspace boundary, a closed gate or the deny list."""

    code = "refused"


class UnapprovedError(RefusedError):
    """The config allows a command, but neither the user's environment nor an approval does."""

    code = "unapproved"
