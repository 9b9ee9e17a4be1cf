"""Writing the events as JSON Lines. An earlier export is replaced only by a finished one."""

import json
import os
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from perseus_core import replace_file

from .errors import LedgerError
from .store import LedgerStore


def export_events(store: LedgerStore, org_id: str | None, output: Path) -> None:
    events = store.events({"org_id": org_id} if org_id else None)
    lines = (json.dumps(event._asdict(), default=repr) + "\n" for event in events)
    if str(output) == "-":
        sys.stdout.writelines(lines)
        return
    try:
        if output.exists() and not output.is_file():  # a pipe or a device
            with open(output, "w", encoding="utf-8") as stream:
                stream.writelines(lines)
        elif output.exists() and os.path.isfile(store.location) and output.samefile(store.location):
            raise LedgerError(f"{output} is the Ledger itself", "name another file")
        else:
            _replace(output.resolve(), lines)
    except OSError as error:
        raise LedgerError(f"cannot write {output}: {error.strerror}", "nothing was changed") from None


def _replace(file: Path, lines: Iterable[str]) -> None:
    """Streamed, since a Ledger can be larger than memory."""
    scratch = file.with_name(f".{file.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(scratch, "x", encoding="utf-8", newline="") as stream:
            if file.exists():
                shutil.copymode(file, scratch)
            stream.writelines(lines)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists() and file.stat().st_size and not scratch.stat().st_size:
            raise LedgerError(f"there are no events to export, so {file} is kept", "check --org and LEDGER_DB")
        replace_file(scratch, file)
    finally:
        scratch.unlink(missing_ok=True)
