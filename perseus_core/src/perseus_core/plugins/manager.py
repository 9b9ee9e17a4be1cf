"""A facade over pluggy that imports a plugin only when it is needed, and calls plugins one at a time."""

import importlib
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from inspect import ismodule, isroutine
from pathlib import Path
from typing import Any, NamedTuple

import pluggy

from perseus_core import hookspecs
from perseus_core.config.setting import Setting
from perseus_core.diagnostics import Diagnostic
from perseus_core.errors import PerseusError
from perseus_core.plugins import index
from perseus_core.plugins.isolation import PluginCrashError, call_plugin
from perseus_core.version import __version__

_KEPT_FAILURES = 100
_HOOKSPECS = "perseus.hookspecs"


class Plugin(NamedTuple):
    """Where something comes from: a distribution, or a drop-in file."""

    name: str
    version: str = ""

    @property
    def is_builtin(self) -> bool:
        return self.version == __version__


class Implementation(NamedTuple):
    plugin: Plugin
    function: Callable[..., Any]
    takes: tuple[str, ...]


class _Pluggy(pluggy.PluginManager):
    def parse_hookimpl_opts(self, plugin: object, name: str) -> Any:
        """Pluggy's close look at every name in a module takes 3% of a render, and few of them are hooks."""
        if ismodule(plugin) and not (isroutine(found := vars(plugin).get(name)) and hasattr(found, "perseus_impl")):
            return None
        return super().parse_hookimpl_opts(plugin, name)


class Plugins:
    """One engine's plugins. What fails to load or to answer is listed in `failures`, and never raised."""

    def __init__(self, home: Path) -> None:
        self.state = index.installation_state()
        self.entry_points = index.entry_points(home, self.state)
        self.failures: list[Diagnostic] = []
        self.broken: dict[str, str] = {}
        """Why an entry point's target could not be loaded."""
        self.timeout = 20.0
        self.load_drop_ins: Callable[[str], None] = lambda group: None
        self._home = home
        self._pluggy = _Pluggy("perseus")
        self._pluggy.add_hookspecs(hookspecs)
        self._origins: dict[int, Plugin] = {}
        self._loaded: set[str] = set()
        self._implementations: dict[str, list[Implementation]] = {}
        self._constants: dict[Callable[..., Any], list[Any]] = {}
        self._lock = threading.RLock()

    def add_hookspecs(self, module: Any) -> None:
        """Declare hooks at run time. An installed plugin names its module in the group `perseus.hookspecs`."""
        with self._lock, suppress(ValueError):  # declared already
            self._pluggy.add_hookspecs(module)

    def register(self, hooks: object, plugin: Plugin | None = None) -> None:
        """Add a module or object with hook implementations."""
        if id(hooks) not in self._origins:
            self._origins[id(hooks)] = plugin or self.owner_of(hooks)
            self._pluggy.register(hooks, f"{id(hooks)}")
            self._implementations = {}

    def declared_hooks(self) -> dict[str, tuple[str, ...]]:
        """The arguments of every hook that the core or a plugin declares."""
        self.load(_HOOKSPECS)
        return {name: hook.spec.argnames for name, hook in vars(self._pluggy.hook).items() if hook.spec}

    def all_implementations(self) -> Iterator[tuple[str, Plugin, pluggy.HookImpl]]:
        """Of the plugins loaded so far, with each one's hook: also those that are never called."""
        for name, hook in list(vars(self._pluggy.hook).items()):
            yield from ((name, self._origins[id(one.plugin)], one) for one in hook.get_hookimpls())

    def setting(self, key: str) -> Any:
        """The setting that some plugin declares under this key, or None, loading as little as possible."""
        for name in ("", key.partition(".")[0], None):
            self.load("perseus.settings", name)
            if found := next((one for one, _ in self.offers("perseus_settings", Setting) if one.key == key), None):
                return found
        return None

    def names(self, group: str) -> list[str]:
        """The group's entry-point names, without importing anything."""
        return [entry.name for entry in self.entry_points if entry.group == group]

    def load(self, group: str, name: str | None = None) -> None:
        """Import one entry point of a group, or all of the group and its drop-ins."""
        with self._lock:
            for entry in self.entry_points:
                if entry.group == group and name in (None, entry.name) and entry.target not in self._loaded:
                    self._load_entry(entry)
            if name is None:
                self.load_drop_ins(group)

    def load_third_parties(self, group: str) -> None:
        for entry in self.entry_points:
            if entry.group == group and entry.version != __version__:
                self.load(group, entry.name)
        with self._lock:
            self.load_drop_ins(group)

    def implementations(self, hook: str) -> list[Implementation]:
        """Of the plugins loaded so far: `tryfirst` ones, then built-ins, then the rest in load order."""
        known = self._implementations
        if hook not in known:
            caller = getattr(self._pluggy.hook, hook, None)
            order = list(self._origins)
            found = sorted(
                (one for one in (caller.get_hookimpls() if caller else ()) if not (one.wrapper or one.hookwrapper)),
                key=lambda one: (
                    one.trylast - one.tryfirst,
                    not self._origins[id(one.plugin)].is_builtin,
                    order.index(id(one.plugin)),
                ),
            )
            known[hook] = [Implementation(self._origins[id(one.plugin)], one.function, one.argnames) for one in found]
        return known[hook]

    def call(self, plugin: Plugin, function: Callable[[], Any]) -> Any:
        """Run a plugin's code. Whatever goes wrong comes out as a PerseusError."""
        return call_plugin(function, plugin.name, None if plugin.is_builtin else self.timeout)

    def ask(self, implementation: Implementation, arguments: dict[str, Any]) -> Any:
        plugin, function, takes = implementation
        return self.call(plugin, lambda: function(*[arguments[name] for name in takes]))

    def emit(self, hook: str, **arguments: Any) -> None:
        """Tell every loaded listener. One that fails does not keep the news from the others."""
        for implementation in self.implementations(hook):
            try:
                self.ask(implementation, arguments)
            except PerseusError as error:
                self.report(error)

    def first(self, hook: str, group: str, **arguments: Any) -> Any:
        """The first answer that is not None. A failure is raised, since going on would pick another provider."""
        self.load(group)
        for entry in self.entry_points:
            if entry.group == group and entry.target in self.broken:
                raise PerseusError(self.broken[entry.target], f"repair or uninstall {entry.distribution}")
        answers = (self.ask(implementation, arguments) for implementation in self.implementations(hook))
        return next((answer for answer in answers if answer is not None), None)

    def collect(self, hook: str, group: str, **arguments: Any) -> list[Any]:
        """The items of every plugin in a group, joined into one list."""
        self.load(group)
        return [item for item, _ in self.offers(hook, **arguments)]

    def offers(self, hook: str, kind: type = object, **arguments: Any) -> Iterator[tuple[Any, Plugin]]:
        """Each item of the plugins loaded so far, with its plugin, the winner of a clash first."""
        offered: list[tuple[Any, Plugin]] = []
        for plugin, function, takes in self.implementations(hook):
            items = self._constants.get(function)
            if items is None:
                try:
                    items = self.call(plugin, partial(_items, function, [arguments.get(name) for name in takes], kind))
                except PerseusError as error:
                    self.report(error)
                    items = []
                if not arguments:
                    self._constants[function] = items
            offered += [(item, plugin) for item in items]
        yield from sorted(offered, key=lambda offer: _yields(offer[0]))

    def find(self, hook: str, group: str, name: str, kind: type) -> tuple[Any, Plugin] | None:
        """The item with this name, loading as little as possible."""
        for load in (partial(self.load, group, name), partial(self.load_third_parties, group)):
            load()
            found = next((offer for offer in self.offers(hook, kind) if offer[0].name == name), None)
            if found and not _yields(found[0]):
                break
        return found

    def why_broken(self, group: str, name: str) -> str:
        targets = (entry.target for entry in self.entry_points if (entry.group, entry.name) == (group, name))
        return next((self.broken[target] for target in targets if target in self.broken), "")

    def report(self, error: PerseusError) -> None:
        failure = Diagnostic("note", error.message, error.hint, error.file, error.line, code="plugin")
        if failure not in self.failures:
            self.failures = [*self.failures[-_KEPT_FAILURES:], failure]

    def _load_entry(self, entry: index.EntryPoint) -> None:
        self._loaded.add(entry.target)
        plugin = Plugin(entry.distribution, entry.version)
        try:
            self.call(plugin, lambda: self._adopt(entry, plugin))
        except PerseusError as error:
            self.broken[entry.target] = error.message
            self.report(error)
            if isinstance(error, PluginCrashError):
                index.entry_points(self._home, self.state, rescan=True)

    def _adopt(self, entry: index.EntryPoint, plugin: Plugin) -> None:
        module = self._import(entry.target)
        if any(one.group == _HOOKSPECS and one.target == entry.target for one in self.entry_points):
            self.add_hookspecs(module)
        self.register(module, plugin)

    def _import(self, target: str) -> object:
        module_name, _, attribute = target.partition(":")
        try:
            module = importlib.import_module(module_name)
        except ModuleNotFoundError:
            import site

            for folder in self.state:  # an editable install made since we started has a new .pth file
                site.addsitedir(folder)
            importlib.invalidate_caches()
            module = importlib.import_module(module_name)
        return getattr(module, attribute) if attribute else module

    def owner_of(self, hooks: object) -> Plugin:
        module = getattr(hooks, "__module__", None) or getattr(hooks, "__name__", "")
        package = module.partition(".")[0]
        for entry in self.entry_points:
            if package in sys.modules and entry.target.replace(":", ".").partition(".")[0] == package:
                return Plugin(entry.distribution, entry.version)
        return Plugin(module or "a plugin")


def _yields(item: object) -> bool:
    return getattr(item, "yields", False) is True


def _items(function: Callable[..., Any], arguments: list[Any], kind: type) -> list[Any]:
    answer = function(*arguments)
    items = [answer] if kind is not object and isinstance(answer, kind) else list(answer or ())
    for item in items:
        if not isinstance(item, kind):
            raise TypeError(f"{function.__name__} must return a list of {kind.__name__}, not of {type(item).__name__}")
    return items
