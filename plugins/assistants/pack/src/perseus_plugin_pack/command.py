"""`perseus pack validate` and `perseus pack show`."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from perseus_core import (
    echo_json,
    echo_text,
    hookimpl,
    json_option,
    listed_under,
    open_engine,
    report,
    visible,
    workspace_option,
)
from perseus_plugin_pack.targets import pack_path

if TYPE_CHECKING:
    from perseus_plugin_pack.manifest import Pack, Render

manifest_option = click.option(
    "--manifest", type=click.Path(dir_okay=False, path_type=Path), help="The pack. Default: .perseus/pack.yaml."
)


@listed_under("Assistants", one_shot=True)
@click.group()
def pack() -> None:
    """Check or show the pack, which lists what a bare `render` writes."""


@pack.command()
@workspace_option
@manifest_option
@json_option
def validate(workspace: Path | None, manifest: Path | None, as_json: bool) -> None:
    """Check the pack; exit 1 if it is invalid."""
    _inspect(workspace, manifest, as_json, _verdict)


@pack.command()
@workspace_option
@manifest_option
@json_option
def show(workspace: Path | None, manifest: Path | None, as_json: bool) -> None:
    """List the pack's renders; exit 1 if it is invalid."""
    _inspect(workspace, manifest, as_json, _listing)


def _inspect(
    workspace: Path | None, manifest: Path | None, as_json: bool, lines: Callable[[Pack], Iterator[str]]
) -> None:
    from perseus_plugin_pack.manifest import Pack

    engine = open_engine(workspace)
    if manifest is None:
        manifest = pack_path(engine)
    elif workspace or not manifest.exists():
        manifest = engine.workspace / manifest
    found = Pack(engine, Path(os.path.abspath(manifest)))
    if as_json:
        echo_json(engine.redactor.redact_value(_described(found, engine.workspace)))
    else:
        echo_text("".join(f"{visible(engine.redact(line))}\n" for line in lines(found)))
        report(one._replace(message=engine.redact(one.message)) for one in [*found.errors, *found.warnings])
    sys.exit(1 if found.errors else 0)


def _verdict(found: Pack) -> Iterator[str]:
    yield f"{str(found.path).removeprefix(os.path.join(os.getcwd(), ''))} is {'invalid' if found.errors else 'valid'}"


def _listing(found: Pack) -> Iterator[str]:
    from perseus_plugin_hosts import host_for_output
    from perseus_plugin_pack.profiles import GENERIC

    yield from _verdict(found)
    for label, value in (("name", found.name), ("profile", found.profile), ("trust profile", found.trust_profile)):
        if value:
            yield f"{label}: {value}"
    for render in found.renders:
        part = "" if render.reach == "all" else f", the {render.reach} part"
        by_name = host_for_output(Path(render.output)) if render.assistant == GENERIC else None
        fitted_to = by_name.name if by_name else render.assistant
        yield f"render {render.name}: {render.source} → {render.output} ({fitted_to}{part})"
    for one in found.synthesis:
        yield f"synthesis {one.name}: {'enabled' if one.enabled else 'disabled'}, from {', '.join(one.sources)}"


def _described(found: Pack, workspace: Path) -> dict[str, Any]:
    return {
        "version": 1,
        "workspace": str(workspace),
        "path": str(found.path),
        "exists": found.path.exists(),
        "valid": not found.errors,
        "errors": [one.message for one in found.errors],
        "warnings": [one.message for one in found.warnings],
        "profile": found.profile or None,
        "trust_profile": found.trust_profile or None,
        "renders": [_of_render(render) | {"source_exists": found.has(render.source)} for render in found.renders],
        "synthesis": [
            one._asdict() | {"sources": [{"path": name, "exists": found.has(name)} for name in one.sources]}
            for one in found.synthesis
        ],
    }


def _of_render(render: Render) -> dict[str, Any]:
    return {key: value for key, value in render._asdict().items() if (key, value) != ("reach", "all")}


@hookimpl
def perseus_commands() -> list[click.Command]:
    return [pack]
