"""An append-only log of commands, refusals and network calls, bounded in size."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from perseus_core.config import keys
from perseus_core.config.config import Config
from perseus_core.document import timestamp
from perseus_core.trust.redaction import Redactor
from perseus_core.version import __version__

_LONGEST_DETAIL = 1000


class AuditLog:
    def __init__(self, config: Config, redactor: Redactor, workspace: Path) -> None:
        self.path: Path = config[keys.AUDIT_PATH]
        self._previous = self.path.with_name(self.path.name + ".1")
        self._config = config
        self._redactor = redactor
        self._workspace = workspace

    def record(self, event_type: str, **details: Any) -> None:
        """Add an event. A log that cannot be written never stops the work."""
        if not self._config[keys.AUDIT]:
            return
        event = {"ts": timestamp(), "event_type": event_type, "perseus_version": __version__, "pid": os.getpid()}
        event["workspace"] = str(self._workspace)
        for name, value in self._redactor.redact_value(details).items():
            event[name] = value[:_LONGEST_DETAIL] if isinstance(value, str) else value
        line = (json.dumps(event, default=str) + "\n").encode()
        with suppress(OSError):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with open(os.open(self.path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600), "ab", buffering=0) as log:
                log.write(line)
            if self.path.stat().st_size > self._config[keys.AUDIT_BYTES]:
                os.replace(self.path, self._previous)  # only now, since Windows cannot rename an open file

    def events(self) -> Iterator[dict[str, Any]]:
        """Oldest first, without lines that are damaged."""
        for file in (self._previous, self.path):
            with suppress(FileNotFoundError), file.open("rb") as log:
                for line in log:
                    with suppress(ValueError):
                        if isinstance(event := json.loads(line), dict):
                            yield event
