"""Collecting every plugin's checks."""

import sys
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path

from perseus_core import ConfigError, Diagnostic, Engine, open_engine
from perseus_plugin_doctor.basics import failure

_LEVELS = ("ok", "note", "warning", "error")


def examine(workspace: Path) -> list[Diagnostic]:
    """All findings, redacted."""
    try:
        engine = open_engine(workspace)
    except ConfigError as error:
        return [failure(error, "config")]
    with redirect_stdout(sys.stderr):
        findings = list(dict.fromkeys([*_checks(engine), *_load_failures(engine)]))
    if not any(one.code == "plugins" for one in findings):
        count = len({entry.distribution for entry in engine.plugins.entry_points})
        findings.append(Diagnostic("ok", f"all {count} plugins load", code="plugins"))
    return [one._replace(message=engine.redact(one.message), hint=engine.redact(one.hint)) for one in findings]


def _checks(engine: Engine) -> Iterator[Diagnostic]:
    engine.plugins.load("perseus.doctor")
    for finding, plugin in engine.plugins.offers("perseus_doctor_checks", Diagnostic, engine=engine):
        level = finding.level if finding.level in _LEVELS else "warning"
        yield finding._replace(level=level, code=finding.code or plugin.name.removeprefix("perseus-plugin-"))


def _load_failures(engine: Engine) -> list[Diagnostic]:
    """Last, so that it also names the plugins whose checks failed."""
    plugins = engine.plugins
    for group in dict.fromkeys([*(entry.group for entry in plugins.entry_points), "perseus.directives"]):
        plugins.load(group)
    cure = "repair or uninstall that plugin"
    return [one._replace(level="error", hint=one.hint or cure, code="plugins") for one in plugins.failures]
