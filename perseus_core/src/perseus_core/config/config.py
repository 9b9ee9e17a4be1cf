"""The effective config: defaults, the user's file, and as much of the workspace's file as is trusted."""

import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from perseus_core.config import keys
from perseus_core.config.approvals import Approvals, Request
from perseus_core.config.layer import UNSET, Layer, Parsed, merge
from perseus_core.config.setting import Setting, when_lower
from perseus_core.diagnostics import Diagnostic, closest

Origin = Literal["default", "user", "user profile", "workspace", "workspace profile", "override"]


class Resolved(NamedTuple):
    value: Any
    origin: Origin


class Config:
    """`config[setting]` is a setting's typed value."""

    def __init__(
        self,
        home: Path,
        workspace: Path,
        environ: Mapping[str, str],
        approvals: Approvals,
        *,
        trusts_environment: bool,
        overrides: dict[str, Any],
        reads_workspace: bool = True,
        parsed: Parsed | None = None,
    ) -> None:
        self._earlier = earlier = parsed or {}
        self.user = Layer.load(home / "config.yaml", home, environ, earlier)
        file = workspace / ".perseus" / "config.yaml"
        is_read = reads_workspace and file.parent != home.resolve()  # in the user's home the two files are one
        place = (file, workspace, environ)
        self.workspace = Layer.load(*place, earlier) if is_read else Layer({}, *place)
        self.layers = (self.user, self.workspace)
        self.stamps = self.user.stamps | self.workspace.stamps
        self.diagnostics = [Diagnostic("note", layer.note, file=layer.file) for layer in self.layers if layer.note]
        self.requests: dict[str, Request] = {}
        """The workspace's guarded settings, by key."""
        self.withheld: set[str] = set()
        """The keys of those that do not count."""
        self.settings: dict[str, Setting] = {}
        self._home = home
        self._approvals = approvals
        self._trusts_environment = trusts_environment
        self.overrides = Layer(overrides, None, workspace, environ)
        self._resolved: dict[str, Resolved] = {}

    def __getitem__(self, setting: Setting) -> Any:
        return (self._resolved.get(setting.key) or self.resolve(setting)).value

    def resolve(self, setting: Setting) -> Resolved:
        """The value, and the layer that it comes from."""
        if setting.key not in self._resolved:
            self._resolved[setting.key] = self._resolve(self.settings.setdefault(setting.key, setting))
        return self._resolved[setting.key]

    def for_storing(self, setting: Setting) -> Any:
        """The value for code that writes to a store, where a workspace's `shown` setting needs an approval."""
        value, origin = self.resolve(setting)
        if origin != "workspace" or self._trusts_environment or self._request(setting, value) in self._approvals:
            return value
        return setting.default if (users := self.user.get(setting)) is UNSET else users

    def add_sections_of(self, file: Path) -> None:
        """Lay the config sections of another of the workspace's files over its config."""
        self.workspace.add_sections_of(file, self._earlier)
        self.stamps |= self.workspace.stamps

    def parsed(self) -> Parsed:
        """What its files hold, for the `parsed_config` of a later engine."""
        return self.user.parsed | self.workspace.parsed

    def sections(self) -> list[str]:
        return list(dict.fromkeys([*self.user.data, *self.workspace.data]))

    def sections_beyond(self, settings: Iterable[Setting]) -> set[str]:
        """The sections that hold a key other than these."""
        known, parents = _keys_and_parents(settings)
        return {key.partition(".")[0] for layer in self.layers for key in _unknown(layer.data, "", known, parents)}

    def check(self, settings: Iterable[Setting], other_sections: Iterable[str]) -> None:
        """Type-check these settings now, and note keys that look like a slip for one of them."""
        sections = set(self.sections())
        for setting in settings:
            self.settings[setting.key] = setting
            if setting.key.partition(".")[0] in sections or setting.older_keys:
                self.resolve(setting)
        self.diagnostics += [unknown for unknown in self.unknown_keys(other_sections) if unknown.hint]

    def unknown_keys(self, other_sections: Iterable[str] = ()) -> Iterator[Diagnostic]:
        """A note for each key that no declared setting reads."""
        if not self.sections():
            return
        known, parents = _keys_and_parents(self.settings.values())
        for layer in self.layers:
            for key in _unknown(layer.data, "", known, parents):
                meant = closest(key, [*known, *parents, *other_sections])
                hint = f"did you mean {meant}?" if meant else ""
                yield Diagnostic("note", f"unknown config key {key}", hint, *layer.place_of(key), code="unknown-key")

    def is_forbidden(self, setting: Setting) -> bool:
        """Whether the user's own config rules it out, whatever a workspace or an approval says."""
        stated = self.user.get(setting)
        return stated is False or (self.user.get(keys.PROFILE) == "strict" and stated is not True)

    def as_dict(self) -> dict[str, Any]:
        """All of it as nested maps, with unknown keys passed through and withheld ones left out."""
        merged: dict[str, Any] = merge(self.user.data, self.workspace.data)
        for setting in list(self.settings.values()):
            value = str(self[setting]) if isinstance(self[setting], Path) else self[setting]
            for part in reversed(setting.key.split(".")):
                value = {part: value}
            merged = merge(merged, value, setting.key.count(".") + 1)
        return merged

    def _resolve(self, setting: Setting) -> Resolved:
        is_path = setting.type is Path and setting.default is not None
        result = Resolved(self._home / setting.default if is_path else setting.default, "default")
        if users := self._offer(self.user, setting, result):
            result = Resolved(users[0], "user profile" if users[1] else "user")
        offer = self._offer(self.workspace, setting, result)
        # A key that the user set by name stands over the workspace's profile.
        if offer and not (offer[1] and result.origin == "user"):
            if offer[0] == result.value:
                result = result if offer[0] and result.origin != "default" else _from_workspace(offer)
            elif self._admits(setting, offer[0], result.value):
                result = _from_workspace(offer)
        override = self.overrides.get(setting)
        return result if override is UNSET else Resolved(override, "override")

    def _offer(self, layer: Layer, setting: Setting, below: Resolved) -> tuple[Any, bool] | None:
        """What the layer would make of the value, and whether only its profile says so."""
        value = layer.get(setting)
        if value is not UNSET:
            return (below.value + value if setting.additive else merge(below.value, value)), False
        if is_gate(setting) and (profile := layer.get(keys.PROFILE)) is not UNSET:
            return profile in keys.OPEN_PROFILES and setting.key != keys.OUTSIDE.key, True
        return None

    def _admits(self, setting: Setting, value: Any, users_value: Any) -> bool:
        if setting.guard == "gate":  # alone, it lets nothing run
            return not (value and self.is_forbidden(setting))
        if setting.guard == "shown":
            self.requests[setting.key] = self._request(setting, value)
        harmless = setting.harmless or (when_lower if setting.guard == "limit" else None)
        section = setting.key.partition(".")[0]
        is_switch = setting.guard == "code" and setting.key == f"{section}.enabled"
        if is_switch and (section in self.user.data or (self._home / section).exists()):
            harmless = None  # the user's own hooks and drop-ins may be their checks
        if setting.guard in ("none", "shown") or (harmless and harmless(value, users_value)):
            return True
        if setting.guard == "limit" and self.user.get(setting) is UNSET and not self.is_forbidden(setting):
            return True
        if setting.guard == "user":
            return self._withhold(setting, f"it counts only in {self.user.file}")
        if self.is_forbidden(setting):
            return self._withhold(setting, f"{self.user.file} forbids it")
        request = self.requests[setting.key] = self._request(setting, value)
        if setting.guard in ("dangerous", "limit"):
            waived = self._trusts_environment
        else:
            waived = section in keys.WORKSPACE_SOURCED and self[keys.WORKSPACE_SOURCED[section]]
        if waived or request in self._approvals:
            return True
        return self._withhold(setting, "review and approve it with `perseus trust allow`")

    def _request(self, setting: Setting, value: Any) -> Request:
        # As written, so that a relative path is the same request in every worktree.
        written = self.workspace.get(setting._replace(type=str)) if setting.type is Path else value
        return Request("setting", setting.key, json.dumps(written, sort_keys=True, default=str, ensure_ascii=False))

    def _withhold(self, setting: Setting, hint: str) -> bool:
        self.withheld.add(setting.key)
        message = f"this workspace's {setting.key} is ignored"
        place = self.workspace.place_of(setting.key, *setting.older_keys)
        self.diagnostics.append(Diagnostic("warning", message, hint, *place, code="unapproved"))
        return False


def is_gate(setting: Setting) -> bool:
    """Whether `permissions.profile` decides it where it is not set by name."""
    return setting.guard == "gate" or setting in (keys.REMOTE, keys.OUTSIDE)


def _from_workspace(offer: tuple[Any, bool]) -> Resolved:
    return Resolved(offer[0], "workspace profile" if offer[1] else "workspace")


def _keys_and_parents(settings: Iterable[Setting]) -> tuple[set[str], set[str]]:
    known = {key for setting in settings for key in (setting.key, *setting.older_keys)}
    return known, {key.rsplit(".", cut)[0] for key in known for cut in (1, 2) if "." in key}


def _unknown(data: dict[str, Any], prefix: str, known: set[str], parents: set[str]) -> Iterator[str]:
    for name, value in data.items():
        key = prefix + name
        if key in known:
            continue
        if key not in parents:
            yield key
        elif isinstance(value, dict):
            yield from _unknown(value, f"{key}.", known, parents)
