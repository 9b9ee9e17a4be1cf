"""The command-line shell and the core's own commands."""
