"""All that an install or uninstall would change, worked out before any file is written."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from perseus_core import WINDOWS, Engine, PerseusError, UsageError, find_program, visible, write_atomic
from perseus_plugin_hosts import Host, config_path, launcher
from perseus_plugin_install.command_lines import SPARE_LAUNCHER, THROUGH_SHELL
from perseus_plugin_install.editing.file import ConfigFile, read_if_present
from perseus_plugin_install.editing.nested import peek, prune, section
from perseus_plugin_install.hook_entries import add_hooks, hook_file, remove_hooks
from perseus_plugin_install.reporting import PROVIDER_FILE, described
from perseus_plugin_install.script import script_for, start_in_script
from perseus_plugin_install.server_entry import SERVER, add_server, remove_server, server_argv, server_file

_CONSENT = {
    "claude-code": "Claude Code asks once whether to use the server.",
    "claude-desktop": "Quit Claude Desktop and open it again.",
    "codex": "Trust this project in Codex, and the hooks under /hooks.",
    "copilot": "Copilot loads these once you trust this folder.",
    "gemini-cli": "Gemini CLI loads these once you trust this folder.",
    "hermes": "Hermes asks once whether to run each hook.",
}
_OFF_PATH = (
    "`perseus` is not on your PATH. On Windows, assistants need it there or `perseus install --personal`;"
    f" elsewhere they find it through `sh` and ~/{SPARE_LAUNCHER}."
)


class Change(NamedTuple):
    path: Path
    old: bytes | None
    new: bytes | None
    parts: list[str]
    """What of ours the file holds, such as `hooks`."""

    @property
    def action(self) -> str:
        if self.old == self.new:
            return "keep"
        return "create" if self.old is None else "delete" if self.new is None else "update"


def plan_install(engine: Engine, hosts: Iterable[Host]) -> Plan:
    """Connect these hosts in the project's own files, with entries that are safe to commit."""
    plan = Plan(engine)
    for host in hosts:
        if is_in_project(host):
            plan.connect(host)
        elif host.mcp or host.hook:
            plan.notes.append(f"{host.title} has its settings in your home: run `perseus install {host.name}`.")
        elif host.by_hand:
            plan.notes.append(host.by_hand)
    return plan


def plan_uninstall(engine: Engine, hosts: Iterable[Host]) -> Plan:
    """Take all our entries for these hosts out of the project's own files."""
    plan = Plan(engine)
    for host in filter(is_in_project, hosts):
        plan.disconnect(host)
    return plan


def is_in_project(host: Host) -> bool:
    configs = [part.config for part in (host.mcp, host.hook) if part]
    return bool(configs) and not any(config.startswith(("~", "{")) for config in configs)


class Plan:
    def __init__(
        self, engine: Engine, start: list[str] | None = None, *, personal: bool = False, lean: bool = True
    ) -> None:
        """`start` begins a command line that runs Perseus: by default its name in a project, and its path at home."""
        self.notes: list[str] = []
        self._engine = engine
        self._start = start
        self._personal = personal
        self._lean = lean
        self._configs: dict[Path, ConfigFile] = {}
        self._files: dict[Path, bytes | None] = {}
        self._parts: dict[Path, list[str]] = {}
        self._changes: list[Change] | None = None
        self._is_connecting = False

    def connect(self, host: Host) -> None:
        engine, self._is_connecting = self._engine, True
        is_shared = is_in_project(host) and not self._personal
        start = self._start or (["perseus"] if is_shared else launcher(engine))
        if host.mcp:
            file = self._config(server_file(host, engine, personal=self._personal), "MCP server")
            earlier = server_argv(peek(file.data, host.mcp.key, SERVER))
            add_server(file, host, engine, self._for_server(start), lean=self._lean)
            if not host.mcp.starts_in_project and "--workspace" in earlier and earlier[-1] != str(engine.workspace):
                self.notes.append(f"{host.title} has one Perseus server: this project takes over from {earlier[-1]}.")
        if host.hook and host.hook.layout == "script":
            path = self._claim(hook_file(host, engine, personal=self._personal), "hooks")
            self._files[path] = script_for(start, path)
        elif host.hook:
            add_hooks(self._config(hook_file(host, engine, personal=self._personal), "hooks"), host, start)
        if host.name in _CONSENT and not (self._personal and is_in_project(host)):
            self.notes.append(_CONSENT[host.name])
        self.notes += [host.by_hand] * bool(host.by_hand)

    def disconnect(self, host: Host) -> None:
        engine = self._engine
        if host.mcp and self._has_ours(path := server_file(host, engine, personal=self._personal)):
            remove_server(self._config(path, "MCP server"), host)
        if host.hook and self._has_ours(path := hook_file(host, engine, personal=self._personal)):
            if host.hook.layout != "script":
                remove_hooks(self._config(path, "hooks"), host.hook, [])
            elif start_in_script(path):
                self._files[self._claim(path, "hooks")] = None

    def add_memory(self, host: Host) -> None:
        if (provider := self._provider(host)) is None:
            raise UsageError(f"no installed plugin has a memory provider for {host.title}", "leave out --memory")
        name, files, config = provider
        self._files |= {path: text.encode() for path, text in files.items()}
        memory = section(config, dict, "memory")
        if memory.get("provider") and memory["provider"] != name:
            self.notes.append(f"The memory provider was {memory['provider']}, and there can be only one.")
        memory["provider"] = name
        # Cron jobs get no memory provider, only enabled plugins.
        enabled = section(config, list, "plugins", "enabled")
        enabled += [name] * (name not in enabled)
        self.notes.append(
            "Start the Vault with `perseus vault serve --transport http --mcp-token TOKEN`,"
            f" and put PERSEUS_VAULT_MCP_TOKEN=TOKEN in {config.path.with_name('.env')}."
        )

    def remove_memory(self, host: Host) -> None:
        if (provider := self._provider(host)) is None:
            return
        name, files, config = provider
        self._files |= dict.fromkeys(files)
        if peek(config.data, "memory", "provider") == name:
            del config.data["memory"]["provider"]
            prune(config.data, "memory")
        if isinstance(enabled := peek(config.data, "plugins", "enabled"), list) and name in enabled:
            enabled.remove(name)
            prune(config.data, "plugins", "enabled")

    def changes(self) -> list[Change]:
        """A provider's files come before the config that names them. An uninstall lists only what it changes."""
        if self._changes is None:
            contents = self._files | {path: config.content() for path, config in self._configs.items()}
            changes = (
                Change(path, read_if_present(path), content, self._parts.get(path, [PROVIDER_FILE]))
                for path, content in contents.items()
            )
            self._changes = [change for change in changes if self._is_connecting or change.action != "keep"]
        return self._changes

    def report(self, dry_run: bool) -> list[str]:
        """Lines to print: each file, with its changed lines in a dry run, and then the notes."""
        return [*described(self._engine, self.changes(), dry_run), *map(visible, self.notes)]

    def apply(self) -> None:
        if self._is_connecting:
            self._link_spare_launcher()
        for path, old, new, _ in self.changes():
            real = Path(os.path.realpath(path))  # a link into someone's dotfiles stays a link
            if new is not None and new != old:
                # A config in the user's home will come to hold keys.
                write_atomic(real, new, private=not real.is_relative_to(self._engine.workspace))
            elif new != old and path.is_symlink():
                write_atomic(real, "" if path.suffix == ".toml" else "{}\n")
            elif new != old:
                self._delete(path)

    def _delete(self, path: Path) -> None:
        path.unlink()
        folders = [folder for folder in path.parents if self._engine.workspace in folder.parents]
        if path not in self._parts:
            shutil.rmtree(path.parent / "__pycache__", ignore_errors=True)
            folders = [path.parent]
        with suppress(OSError):  # the first that is not empty ends it
            for folder in folders:
                folder.rmdir()

    def _provider(self, host: Host) -> tuple[str, dict[Path, str], ConfigFile] | None:
        engine = self._engine
        if host.home is None or host.mcp is None:
            return None
        folder = config_path(host, host.home[0], engine)
        asked = {"engine": engine, "host": host.name, "folder": folder, "launcher": self._start or launcher(engine)}
        if (found := engine.plugins.first("perseus_memory_provider", "perseus.install", **asked)) is None:
            return None
        name, files = found
        placed = {folder / "plugins" / name / relative: text for relative, text in files.items()}
        return name, placed, self._config(config_path(host, host.mcp.config, engine), "memory provider")

    def _for_server(self, start: list[str]) -> list[str]:
        if start != ["perseus"] or find_program("perseus", self._engine.environ):
            return start
        if _OFF_PATH not in self.notes:
            self.notes.append(_OFF_PATH)
        return start if WINDOWS else THROUGH_SHELL

    def _link_spare_launcher(self) -> None:
        [program, *arguments], link = launcher(self._engine), self._engine.user_home / SPARE_LAUNCHER
        if not (WINDOWS or arguments or program == str(link)):
            with suppress(OSError):  # most assistants never need it, and `doctor` says when one does
                link.parents[1].mkdir(0o700, exist_ok=True)
                link.parent.mkdir(exist_ok=True)
                link.unlink(missing_ok=True)
                link.symlink_to(program)

    @staticmethod
    def _has_ours(path: Path) -> bool:
        """So that a broken file of another tool's does not stop an uninstall."""
        return b"perseus" in (read_if_present(path) or b"").replace(b"\0", b"").lower()

    def _config(self, path: Path, part: str) -> ConfigFile:
        path = self._claim(path, part)
        if path not in self._configs:
            self._configs[path] = ConfigFile(path)
        return self._configs[path]

    def _claim(self, path: Path, part: str) -> Path:
        workspace, path, real = self._engine.workspace, Path(os.path.abspath(path)), Path(os.path.realpath(path))
        # A link inside the workspace is the repository's choice, not the user's.
        escapes = not real.is_relative_to(workspace) or ".git" in real.relative_to(workspace).parts
        if escapes and path.is_relative_to(workspace) and not self._engine.user_home.is_relative_to(workspace):
            raise PerseusError(f"it is a link to {real}", "nothing was changed; remove the link", file=path)
        self._parts.setdefault(path, []).append(part)
        return path
