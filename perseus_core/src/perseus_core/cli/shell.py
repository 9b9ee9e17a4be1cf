"""The `perseus` command. It has no subcommand of its own: it lists what plugins register."""

from __future__ import annotations

import gc
import os
import re
from contextlib import suppress
from functools import cached_property
from typing import Any, get_args

import click

from perseus_core.cli.options import Section
from perseus_core.diagnostics import closest
from perseus_core.errors import PerseusError, UsageError
from perseus_core.locations import perseus_home
from perseus_core.plugins.manager import Plugins
from perseus_core.version import __version__

GROUP, HOOK = "perseus.commands", "perseus_commands"


class PluginCommands(click.Group):
    installed: Plugins

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self._all)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        found = self.installed.find(HOOK, GROUP, cmd_name, click.Command)
        return found[0] if found else self._all.get(cmd_name)

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        command = self.get_command(ctx, args[0])
        if command is None and not ctx.resilient_parsing and not args[0].startswith("-"):
            if cause := self.installed.why_broken(GROUP, args[0]):
                raise PerseusError(cause, "repair or uninstall that plugin")
            if args[0] in _extras():
                raise UsageError(
                    f"`perseus {args[0]}` is not installed", f"install again with the extra: '.[{args[0]}]'"
                )
            meant = closest(args[0], self._all)
            ctx.fail(f"No such command {args[0]!r}." + (f" Did you mean {meant!r}?" if meant else ""))
        if not getattr(command, "one_shot", False):
            gc.enable()
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        shown = [command for _, command in sorted(self._all.items()) if not command.hidden]
        width = max((len(command.name or "") for command in shown), default=0)
        for section in get_args(Section):
            commands = [command for command in shown if getattr(command, "section", "More") == section]
            if commands:
                with formatter.section(section):
                    room = formatter.width - width - 6
                    formatter.write_dl(
                        [((one.name or "").ljust(width), one.get_short_help_str(room)) for one in commands]
                    )

    @cached_property
    def _all(self) -> dict[str, click.Command]:
        """Drop-ins too, which takes an engine and its config."""
        from perseus_core.engine import Engine

        plugins = self.installed
        with suppress(PerseusError):  # help must work beside a broken config
            plugins = Engine().plugins
        plugins.load(GROUP)
        return {command.name: command for command, _ in reversed(list(plugins.offers(HOOK, click.Command)))}


def _extras() -> list[str]:
    """Those of the root distribution that add a plugin."""
    from importlib_metadata import PackageNotFoundError, requires

    with suppress(PackageNotFoundError):
        return re.findall(
            r"perseus-plugin-(\w+)\b.*extra == .\1\b", "\n".join(requires("perseus-context-engine") or ())
        )
    return []


def build_cli(installed: Plugins | None = None) -> click.Group:
    @click.group("perseus", cls=PluginCommands, context_settings={"help_option_names": ["-h", "--help"]})
    @click.version_option(__version__, message="perseus %(version)s")
    def cli() -> None:
        """Perseus resolves the directives in .perseus/context.md into current facts for AI coding assistants."""

    cli.installed = installed or Plugins(perseus_home(os.environ))
    return cli
