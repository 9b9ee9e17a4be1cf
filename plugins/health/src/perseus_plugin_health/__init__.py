"""Upkeep that a workspace needs."""

from perseus_plugin_health.findings import findings, report

__all__ = ["findings", "report"]
