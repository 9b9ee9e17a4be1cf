"""`perseus rules`."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from perseus_core import (
    PerseusError,
    echo_json,
    hookimpl,
    json_option,
    listed_under,
    open_engine,
    visible,
    workspace_option,
)

if TYPE_CHECKING:
    from perseus_core import Engine
    from perseus_plugin_hosts import Host
    from perseus_plugin_rules.delivery import Delivery

_NOT_SENT = {"asked": "not sent: only on request", "other host": "not sent: for another assistant"}


@listed_under("Everyday", yields=True)
@click.command()
@click.argument("path", required=False)
@click.option("--host", "host_name", help="One assistant. Default: those in use.")
@click.option("--text", "with_text", is_flag=True, help="Also print what Perseus sends.")
@workspace_option
@json_option
def rules(path: str | None, host_name: str | None, with_text: bool, workspace: Path | None, as_json: bool) -> None:
    """Show the rules that each assistant gets for a path.

    For each rule it names the file, the way by which it arrives and its size. With no PATH it lists them all.
    """
    from perseus_plugin_hosts import find_host, hosts_in_use
    from perseus_plugin_rules.listing import deliveries, rules_for

    engine = open_engine(workspace, unattended=True)  # as the hook does, so that the same commands run
    found = rules_for(engine, path and (path if workspace else os.path.abspath(path)))
    hosts = (
        [find_host(host_name)] if host_name else hosts_in_use(engine) or [find_host("claude-code"), find_host("codex")]
    )
    listed = {
        host.name: [_row(engine, host, one) for one in deliveries(engine, host, found, for_one_path=bool(path))]
        for host in hosts
    }
    if as_json:
        echo_json(listed)
    elif not any(listed.values()):
        click.echo("No rule applies there, beyond the project's main context." if path else "There are no such rules.")
    else:
        for host in hosts:
            _print(host, listed[host.name], with_text)
            if any(row["text"] for row in listed[host.name]) and not _is_connected(engine, host):
                click.echo(f"  Perseus sends nothing until you run `perseus install {host.name}`.")


def _is_connected(engine: Engine, host: Host) -> bool:
    """Also where there is nothing to install."""
    from perseus_plugin_install import hook_connection, server_connection

    with suppress(PerseusError):  # settings that do not parse connect nothing
        return bool(hook_connection(host, engine) if host.hook else not host.mcp or server_connection(host, engine))
    return False


def _row(engine: Engine, host: Host, delivery: Delivery) -> dict[str, Any]:
    arrives = delivery.way in ("itself", "perseus")
    size = len(delivery.text.encode("utf-8", "replace")) * arrives
    row = {"file": delivery.file, "applies_to": delivery.scope, "way": _way(engine, host, delivery), "bytes": size}
    return row | {"text": delivery.message if delivery.way == "perseus" else ""}


def _way(engine: Engine, host: Host, delivery: Delivery) -> str:
    from perseus_plugin_rules.settings import ENABLED

    match delivery.way:
        case "itself":
            return "loads it itself"
        case "known":
            return f"not sent: it has this from {delivery.text}" if delivery.text else "not sent: it is empty"
        case "unreadable":
            return f"not sent: {delivery.text}"
        case "perseus" if not engine.config[ENABLED] and not delivery.file.endswith("personal.md"):
            return f"not sent: {ENABLED.key} is off"
        case "perseus":
            return _by_perseus(engine, host, delivery)
    return _NOT_SENT[delivery.way]


def _by_perseus(engine: Engine, host: Host, delivery: Delivery) -> str:
    if host.hook is None:
        return "by the MCP tool perseus_rules, if it asks" if host.mcp else "not sent: it has no hook"
    return "too long: the hook says to read it" if delivery.is_too_long else "by the hook"


def _print(host: Host, rows: list[dict[str, Any]], with_text: bool) -> None:
    click.echo(f"{host.title}:")
    width = max((len(row["file"]) for row in rows), default=0)
    for row in rows:
        size = f"{row['bytes']:,} B" if row["bytes"] else ""
        scope = row["applies_to"][:60] + "…" * (len(row["applies_to"]) > 60)
        click.echo(visible(f"  {row['file']:<{width}}  {size:>8}  {row['way']}  ({scope})"))
    for row in rows if with_text else ():
        if row["text"]:
            click.echo("\n" + "\n".join(visible(line.expandtabs(4)) for line in row["text"].split("\n")))


@hookimpl
def perseus_commands() -> list[click.Command]:
    return [rules]
