"""The `watch` command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from perseus_core import hookimpl, listed_under, open_engine, source_argument, tier_option, workspace_option
from perseus_plugin_pack import pack_path

if TYPE_CHECKING:
    from perseus_core import Engine, Target

_FILE = click.Path(dir_okay=False, path_type=Path)
_DEFAULT_OUTPUT = ".hermes.md"


@listed_under("Assistants")
@click.command()
@source_argument
@click.option("--source", "named_source", type=_FILE, help="The same as SOURCE.")
@click.option("-o", "--output", type=_FILE, help=f"The file to keep fresh. Default: the pack's, or {_DEFAULT_OUTPUT}.")
@click.option("--host", default="", help="Fit the output to this assistant. Default: by the output's name.")
@click.option("--manifest", type=_FILE, help="The pack. Default: .perseus/pack.yaml.")
@click.option("--interval", type=click.FloatRange(0.1), help="Seconds between runs of commands and checks. Default: 5.")
@click.option("--exit-on-error", is_flag=True, help="Exit 1 when a render fails, instead of waiting for a repair.")
@click.option("--allow-outside-workspace", is_flag=True, hidden=True, expose_value=False)  # a typed path needs no flag
@tier_option
@workspace_option
def watch(
    source: Path | None,
    named_source: Path | None,
    output: Path | None,
    host: str,
    manifest: Path | None,
    interval: float | None,
    exit_on_error: bool,
    tier: int | None,
    workspace: Path | None,
) -> None:
    """Render again whenever an input changes.

    Follows the source and all that it reads, the config and git's state. With no SOURCE or output,
    every target of the pack is kept fresh.
    """
    import signal

    from perseus_core import Options, PerseusError, Target, UsageError
    from perseus_plugin_hosts import find_host
    from perseus_plugin_refresh.targets import in_workspace, pack_targets, require_usable
    from perseus_plugin_refresh.watch.session import Session

    source, output, manifest = (in_workspace(path, workspace) for path in (source or named_source, output, manifest))
    if manifest and (source or output or host):
        raise UsageError("--manifest names its own sources and outputs", "leave out the one or the others")
    if manifest and not manifest.is_file():
        raise PerseusError(f"the pack {manifest} does not exist")
    engine = open_engine(workspace, source, overrides={"pack": {"manifest": str(manifest)}} if manifest else None)
    default_output = engine.workspace / ((host and find_host(host).output) or _DEFAULT_OUTPUT)
    single = [Target(source or engine.source, output or default_output, host=host, chosen_by_user=bool(output))]
    uses_pack = not (source or output or host) and bool(pack_targets(engine))

    def find_targets(current: Engine) -> list[Target]:
        found = [] if source or output or host else pack_targets(current)
        if uses_pack and not found:  # the default output could hide the files that the pack has written
            raise PerseusError("the pack is gone", "bring it back, or start `perseus watch` again")
        return found or single

    require_usable(engine, find_targets(engine))
    pack = manifest or pack_path(engine)
    session = Session(
        engine, find_targets, Options(tier), also_follow=pack, interval=interval, exit_on_error=exit_on_error
    )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    click.echo(f"Watching {engine.workspace}. Ctrl-C stops.", err=True)
    try:
        session.run()
    except KeyboardInterrupt:
        return
    except PerseusError as error:
        error.exit_code = 1
        raise


@hookimpl
def perseus_commands() -> list[click.Command]:
    return [watch]
