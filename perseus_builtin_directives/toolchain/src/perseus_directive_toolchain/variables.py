"""The names in a project's `.env.example` that have no value on this machine."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress

from perseus_core import Context, DirectiveError, code_span, visible
from perseus_directive_toolchain.findings import Finding
from perseus_directive_toolchain.needs import Place
from perseus_plugin_manifests import remembered

_NAMED_VARIABLES = 4


def check_variables(ctx: Context, place: Place) -> Iterator[Finding]:
    if not place.variables or ctx.options.public_only:
        return
    file, example = (posixpath.join(place.path, name) for name in (".env", place.example))
    files = [name for name in (file, f"{file}.local") if (ctx.workspace / name).is_file()]
    ctx.track(ctx.workspace / file)
    given = {name for one in files for name in _names_with_values(ctx, one)}
    unset = [name for name in place.variables if name not in given and not ctx.peek_env(name)]
    if not files and unset:
        blank = [name for name in unset if not place.variables[name]]
        cure = f"copy {code_span(visible(example))} to it" + f", and fill in what you need of {_names(blank)}" * bool(
            blank
        )
        yield Finding(f"There is no {code_span(visible(file))}", cure)
    elif unset:
        yield Finding(
            f"No value for {_names(unset)} of {code_span(visible(example))}",
            f"set what you need in {code_span(visible(file))}",
        )


def _names_with_values(ctx: Context, file: str) -> list[str]:
    def read() -> list[str]:
        with suppress(DirectiveError):
            return [name for name, value in ctx.read_data(file, "dotenv").items() if value]
        return []

    return list(remembered(ctx, f"names in {file}", read))


def _names(names: list[str]) -> str:
    rest = len(names) - _NAMED_VARIABLES
    return ", ".join(code_span(visible(name[:50])) for name in names[:_NAMED_VARIABLES]) + f" and {rest} more" * (
        rest > 0
    )
