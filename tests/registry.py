"""Everything that is installed, as the reference pages and the surface snapshot see it."""

from contextlib import chdir, contextmanager
from unittest import mock

import click

from perseus_core import build_cli
from tests.benchmarks.harness import scratch_project


@contextmanager
def clean_engine():
    """An engine with a throwaway home, so that nobody's own config or drop-ins show."""
    with scratch_project() as project, mock.patch.dict("os.environ", project.env, clear=True), chdir(project.root):
        yield project.engine()


def commands(group=None, parent=None):
    """The context of each command and subcommand, depth first."""
    group = group or build_cli()
    parent = parent or click.Context(group, info_name="perseus")
    for name in group.list_commands(parent):
        command = group.get_command(parent, name)
        context = click.Context(command, parent, name)
        yield context
        if isinstance(command, click.Group):
            yield from commands(command, context)
