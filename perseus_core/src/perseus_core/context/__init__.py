"""`Context`: a call's only door to the outside. It enforces policy and limits, and records what is touched."""

from perseus_core.context.context import Context

__all__ = ["Context"]
