"""`perseus plugins`: what is installed, adding to it, and starting a plugin of your own."""

import sys
from contextlib import suppress
from pathlib import Path

import click

from perseus_core import (
    WINDOWS,
    PerseusError,
    echo_json,
    hookimpl,
    json_option,
    listed_under,
    open_engine,
    shell_quote,
    workspace_option,
)


@listed_under("Authoring")
@click.group(invoke_without_command=True)
@workspace_option
@json_option
@click.pass_context
def plugins(context: click.Context, workspace: Path | None, as_json: bool) -> None:
    """List, install or create plugins.

    Alone, it lists what is installed, with name clashes and faults.
    """
    if context.invoked_subcommand:
        return
    from perseus_plugin_plugins.inventory import take_inventory

    inventory = take_inventory(open_engine(workspace))
    if as_json:
        echo_json(inventory._asdict())
        return
    width = max(len(plugin["name"]) for plugin in inventory.plugins)
    for plugin in inventory.plugins:
        lists = {kind: names for kind, names in plugin.items() if isinstance(names, list)}
        parts = [" ".join(f"@{name}" for name in lists.pop("directives", []))]
        parts += [f"{kind}: {', '.join(names)}" for kind, names in lists.items()]
        click.echo(f"{plugin['name']:<{width}}  {'; '.join(filter(None, parts))}".rstrip())
    for clash in inventory.clashes:
        click.echo(f"clash: {clash['name']} of {clash['loser']} is not used; {clash['winner']} has that name")
    for error in inventory.errors:
        click.echo(error.replace("note: ", "load error: ", 1))


@plugins.command()
@click.argument("name")
@click.option("--into", type=click.Path(file_okay=False, path_type=Path), default=".", help="The parent folder.")
def new(name: str, into: Path) -> None:
    """Scaffold an installable plugin with the directive @NAME and a test."""
    from importlib.util import find_spec

    from perseus_plugin_plugins.environment import installer
    from perseus_plugin_plugins.scaffold import scaffold

    folder = scaffold(name, into, open_engine().directives.names)
    click.echo(f"Created {folder}. To use it while you work on it, run:")
    click.echo(f"  perseus plugins install --editable {_quoted(str(folder))}")
    click.echo("To test it, run this in its folder:")
    if not find_spec("pytest"):
        with suppress(PerseusError):  # `plugins install` says what is missing
            click.echo(f"  {' '.join(map(_quoted, [*installer('install'), 'pytest']))}")
    click.echo(f"  {_quoted(sys.executable)} -m pytest")


@plugins.command()
@click.argument("source", metavar="PATH_OR_URL")
@click.option("-e", "--editable", is_flag=True, help="Use the folder's files where they are, so that edits count.")
def install(source: str, editable: bool) -> None:
    """Install a plugin beside Perseus. Its code will run as you, so trust it first."""
    from perseus_plugin_plugins import environment

    names = environment.install(source, editable=editable)
    click.echo(f"Installed {', '.join(names)}." if names else "No new plugin came of it; `perseus plugins` lists them.")


@plugins.command()
@click.argument("name")
def uninstall(name: str) -> None:
    """Remove a plugin, by the name that `perseus plugins` shows."""
    from perseus_plugin_plugins import environment

    click.echo(f"Uninstalled {environment.uninstall(name)}.")


def _quoted(word: str) -> str:
    return shell_quote(word, "cmd" if WINDOWS else "posix")


@hookimpl
def perseus_commands() -> list[click.Command]:
    return [plugins]
