"""One config file: its values, typed on request, and the line of each."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from perseus_core.config import keys
from perseus_core.config.setting import Setting
from perseus_core.errors import ConfigError, DirectiveError
from perseus_core.files.data import likely_cause, read_yaml
from perseus_core.files.text import decode_file, read_bytes, stamp
from perseus_core.locations import expand_home
from perseus_core.values import SCALARS, to_str

UNSET: Any = object()
Parsed = dict[str, tuple[Any, dict[str, int]]]
"""By the text of a config file, its values and the line of each key."""


class Layer:
    """`base` is the folder that the layer's relative paths start at."""

    def __init__(self, data: dict[str, Any], file: Path | None, base: Path, environ: Mapping[str, str]) -> None:
        self.data = data
        self.file = file
        self.lines: dict[str, int] = {}
        self.note = ""
        self.stamps: dict[Path, str] = {}
        self.parsed: Parsed = {}
        self._files: dict[str, Path | None] = {}
        self._base = base
        self._environ = environ

    @classmethod
    def load(cls, file: Path, base: Path, environ: Mapping[str, str], earlier: Parsed) -> "Layer":
        layer = cls({}, file, base, environ)
        layer.stamps[file] = stamp(file)
        if not layer.stamps[file]:
            return layer
        text = ""
        try:
            text, layer.note = decode_file(read_bytes(file, "the config", 4 * keys.MIB), "the config")
            data, layer.lines = layer.parsed[text] = earlier.get(text) or read_yaml(text, as_written=False)
        except DirectiveError as error:
            hint = error.hint or likely_cause(text, error.line) or "fix the YAML"
            raise ConfigError(error.message, hint, file=file, line=error.line) from None
        if not isinstance(data, dict | None):
            raise ConfigError("the config must be one map of sections", "start with `render:`", file=file, line=1)
        layer.data = data or {}
        return layer

    def add_sections_of(self, file: Path, earlier: Parsed) -> None:
        """Lay the config sections of another file over this one. Its owner reports it if it is broken."""
        self.stamps[file] = stamp(file)
        with suppress(ConfigError):
            other = Layer.load(file, self._base, self._environ, earlier)
            self.data = merge(self.data, {name: value for name, value in other.data.items() if isinstance(value, dict)})
            self.lines = self.lines | other.lines
            self.parsed |= other.parsed
            self._files |= dict.fromkeys(other.lines, file)

    def place_of(self, *names: str) -> tuple[Path | None, int]:
        """The file and line of the first of these keys that is written here."""
        key = next((key for key in names if key in self.lines), "")
        return self._files.get(key, self.file), self.lines.get(key, 0)

    def get(self, setting: Setting) -> Any:
        """The typed value under the setting's key or an older one, or UNSET."""
        for key in (setting.key, *setting.older_keys):
            value = self._find(key)
            if setting.nullable and value in (None, "None", "none"):
                return None
            if value is not UNSET and value is not None:
                return self._typed(setting, key, value)
        return UNSET

    def _find(self, key: str) -> Any:
        value: Any = self.data
        walked = ""
        for part in key.split("."):
            if value is None:
                return UNSET
            if not isinstance(value, dict):
                raise self._error(walked[:-1], "a section of `key: value` lines", value)
            if part not in value:
                return UNSET
            value, walked = value[part], f"{walked}{part}."
        return value

    def _typed(self, setting: Setting, key: str, value: Any) -> Any:
        typed: Any
        try:
            if setting.type is Path:
                typed = Path(os.path.normpath(self._base / expand_home(to_str(value), self._environ)))
            elif setting.type in SCALARS:
                typed = SCALARS[setting.type](value)
            elif isinstance(value, setting.type):
                typed = value
            else:
                raise ValueError("a list" if setting.type is list else "a map")
            if setting.choices and typed not in setting.choices:
                raise ValueError("one of " + ", ".join(map(str, setting.choices)))
            if setting.type in (int, float) and typed < 0:
                raise ValueError("zero or more")
        except ValueError as error:
            raise self._error(key, str(error), value) from None
        return typed

    def _error(self, key: str, expected: str, value: Any) -> ConfigError:
        found = "a list" if isinstance(value, list) else "a map" if isinstance(value, dict) else repr(value)[:40]
        file, line = self.place_of(key)
        return ConfigError(f"{key} must be {expected}, not {found}", file=file, line=line)


def merge(below: Any, above: Any, depth: int = -1) -> Any:
    """Maps merge, down to `depth` levels if that is given; anything else is replaced."""
    if depth == 0 or not (isinstance(below, dict) and isinstance(above, dict)):
        return above
    return below | {key: merge(below.get(key), value, depth - 1) for key, value in above.items()}
