"""Python files in the user's plugins, validators, formats and hooks folders."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from perseus_core.config import keys
from perseus_core.config.config import Config
from perseus_core.errors import PerseusError
from perseus_core.files.data import parse_data
from perseus_core.files.text import read_bytes, read_text_file, stamp
from perseus_core.plugins.manager import Plugin, Plugins

_KIND_OF_GROUP = {"perseus.validators": "validators", "perseus.formats": "formats", "perseus.hooks": "hooks"}


class DropIns:
    """Files in `plugins/` may implement any hook, so they load with any group; the others with their own."""

    def __init__(self, plugins: Plugins, config: Config) -> None:
        self.modules: dict[tuple[str, str], ModuleType] = {}
        """By kind and file stem."""
        self._plugins = plugins
        self._config = config
        self._stamps: dict[str, list[tuple[Path, str]]] = {}

    def load(self, group: str) -> None:
        for kind in ("plugins", _KIND_OF_GROUP.get(group, "plugins")):
            if kind not in self._stamps:
                self._stamps[kind] = self._current_stamps(kind)
                for file in self._files(kind):
                    self._load_file(kind, file)

    def have_changed(self) -> bool:
        return any(stamps != self._current_stamps(kind) for kind, stamps in list(self._stamps.items()))

    def _current_stamps(self, kind: str) -> list[tuple[Path, str]]:
        files = list(self._files(kind))
        return [(file, stamp(file)) for file in (*files, *(file.with_name("MANIFEST.toml") for file in files[:1]))]

    def _files(self, kind: str) -> Iterator[Path]:
        folder = self._config[keys.DROP_IN_FOLDERS[kind]]
        allowlist = self._config[keys.PLUGIN_ALLOWLIST] if kind == "plugins" else []
        if self._config[keys.DROP_INS_ENABLED[kind]] and stamp(folder):
            for file in sorted(folder.glob("*.py")):
                if not file.name.startswith(("_", ".")) and (not allowlist or file.stem in allowlist):
                    yield file

    def _load_file(self, kind: str, file: Path) -> None:
        from perseus_core.plugins import published

        plugin = Plugin(f"{kind}/{file.name}")
        try:
            code = read_bytes(file, plugin.name, None)
            self._check_manifest(kind, file, code)
            published.provide_imports()
            module = self.modules[kind, file.stem] = self._plugins.call(plugin, partial(run_module, file, code))
            self._plugins.call(plugin, lambda: self._plugins.register(module, plugin))
            self._plugins.call(plugin, lambda: self._plugins.register(published.adapt(kind, file.stem, module), plugin))
        except PerseusError as error:
            error.file = file
            self._plugins.report(error)

    def _check_manifest(self, kind: str, file: Path, code: bytes) -> None:
        manifest = file.with_name("MANIFEST.toml")
        if not manifest.exists() or self._config[keys.ALLOW_UNSIGNED[kind]]:
            return
        import hashlib

        listed: Any = parse_data(read_text_file(manifest), "toml", manifest.name)
        for key in (kind, file.stem, "hash"):
            listed = listed.get(key) if isinstance(listed, dict) else None
        digest = hashlib.sha256(code).hexdigest()
        if str(listed).lower() != digest:
            cause = "its hash differs from the one in" if listed else "it is not listed in"
            cure = f'if you trust it, put hash = "{digest}" under [{kind}.{file.stem}]'
            raise PerseusError(f"not loaded: {cause} MANIFEST.toml", cure)


def run_module(file: Path, code: bytes | str) -> ModuleType:
    """Run exactly the code that was checked, as a module. No bytecode is read or written."""
    module = ModuleType(f"perseus_drop_in_{file.parent.name}_{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    exec(compile(code, file, "exec"), vars(module))
    return module
