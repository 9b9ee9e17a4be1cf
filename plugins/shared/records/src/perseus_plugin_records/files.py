"""Reading, writing and locking record files."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from perseus_core import ParseError, PerseusError, parse_data, read_text_file

LOCK_PATIENCE_S = 120
_LARGEST_RECORD = 16 * 1024 * 1024
_PATHS = ("workspace", "written_in")
_PATH_LINE = re.compile(rf'^(?:{"|".join(_PATHS)}): "/.*', re.MULTILINE)
_STRAY_BYTES = {0x10FF00 + byte: 0xDC00 + byte for byte in range(128, 256)}


def read_record(path: Path) -> dict[str, Any]:
    """The map in a YAML file. Raises MissingFileError, or another DirectiveError that names the damage."""
    # A path that is not UTF-8 is written with escapes that YAML refuses, so private characters stand in for those.
    text = _PATH_LINE.sub(lambda line: line[0].replace(r"\uDC", r"\U0010FF"), read_text_file(path, _LARGEST_RECORD))
    record = parse_mapping(text, str(path))
    return record | {key: record[key].translate(_STRAY_BYTES) for key in _PATHS if isinstance(record.get(key), str)}


def parse_mapping(text: str, shown: str) -> dict[str, Any]:
    mapping = parse_data(text, "yaml", shown)
    if not isinstance(mapping, dict | None):
        raise ParseError(f"{shown} is not a map of keys and values")
    return mapping or {}


def to_yaml(record: Mapping[str, Any]) -> str:
    """One line a key, which `read_record` relies on to find a path."""
    import yaml

    class OneLineDumper(yaml.SafeDumper):
        def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
            return super().represent_scalar(tag, value, style if value.isprintable() else '"')

        def represent_sequence(self, tag: str, sequence: Any, flow_style: bool | None = None) -> yaml.SequenceNode:
            return super().represent_sequence(tag, sequence, flow_style=True)

    return yaml.dump(dict(record), Dumper=OneLineDumper, allow_unicode=True, sort_keys=False, width=float("inf"))


def file_names(folder: Path, suffix: str) -> list[str]:
    """The visible files with this suffix, in no order; none if the folder is missing."""
    try:
        return [name for name in os.listdir(folder) if name.endswith(suffix) and name[0] != "."]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise PerseusError(f"cannot read {folder}: {error.strerror}") from None


def digest(*values: Any) -> str:
    """32 hex digits that stand for these JSON values."""
    import hashlib

    return hashlib.sha256(json.dumps(values).encode()).hexdigest()[:32]


@contextmanager
def locked(lock_file: Path) -> Iterator[None]:
    """Hold a lock that the system releases if this process is killed."""
    from filelock import FileLock, Timeout

    lock = FileLock(lock_file, timeout=LOCK_PATIENCE_S)
    try:
        lock.acquire()
    except Timeout:
        raise PerseusError(f"another process has held {lock_file} for too long", "nothing was changed") from None
    except OSError as error:
        raise PerseusError(f"cannot write {lock_file}: {error.strerror}", "nothing was changed") from None
    try:
        yield
    finally:
        lock.release()
