"""Doctor checks: whether each assistant's hooks and MCP server are installed, switched on, and really start."""

import shlex
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Any

from perseus_core import Diagnostic, Engine, PerseusError, find_program, hookimpl, program_args, shell_args
from perseus_plugin_hosts import HOSTS, Hook, Host, launcher, sign_of_use
from perseus_plugin_install import probes
from perseus_plugin_install.command_lines import (
    SPARE_LAUNCHER,
    THROUGH_SHELL,
    argv_of,
    command_lines,
    is_bare,
    shell_here,
    shell_program,
)
from perseus_plugin_install.context_files import file_findings
from perseus_plugin_install.editing.nested import peek
from perseus_plugin_install.obstacles import Obstacle, obstacles
from perseus_plugin_install.server_entry import SERVER, names_of_ours, server_argv, variables_key
from perseus_plugin_install.wiring import (
    Wiring,
    hook_obstacles,
    hook_wirings,
    listed_servers,
    missing_events,
    our_server,
)

# About all that the strictest hosts pass on to a server.
_KEPT_VARIABLES = ("HOME", "PATH", "USER", "LANG", "TMPDIR", "USERPROFILE", "SYSTEMROOT", "APPDATA", "LOCALAPPDATA")
_SLOWEST_START = 10.0  # Codex waits this long


@hookimpl
def perseus_doctor_checks(engine: Engine) -> list[Diagnostic]:
    checks = Checks(engine)
    return [finding for host in HOSTS.values() for finding in checks.of(host)]


class Checks:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._started = cache(self._start_server)  # most hosts start the same server

    def of(self, host: Host) -> Iterator[Diagnostic]:
        hooks = self._findings(host, self._hooks) if host.hook else []
        servers = self._findings(host, self._server) if host.mcp else []
        for index, finding in enumerate(hooks):
            twin = next((one for one in servers if _is_same_obstacle(one, finding)), None)
            if twin:
                servers.remove(twin)
                hooks[index] = finding._replace(message=f"and MCP server {finding.message}")
        for part, title, findings in (("hook", "hook", hooks), ("server", "MCP server", servers)):
            for finding in findings:
                yield finding._replace(
                    message=self._engine.redact(f"{host.title}'s {title} {finding.message}"),
                    hint="" if finding.level == "ok" else finding.hint or f"run `perseus install {host.name}`",
                    code="-".join(filter(None, (host.name, part, finding.code))),
                )
        if sign_of_use(host, self._engine):
            yield from file_findings(host, self._engine)

    def _findings(self, host: Host, check: Callable[[Host], Iterator[Diagnostic]]) -> list[Diagnostic]:
        findings: list[Diagnostic] = []
        try:
            findings += check(host)
        except PerseusError as error:
            hint = "repair that file" if error.file else error.hint
            findings.append(Diagnostic("error", f"does not start: {error.message}", hint, error.file))
        return findings or [Diagnostic("note", "is not installed")] * bool(sign_of_use(host, self._engine))

    def _hooks(self, host: Host) -> Iterator[Diagnostic]:
        hook = host.hook
        assert hook is not None
        if not (wirings := hook_wirings(host, self._engine)):
            return
        wired = [event for wiring in wirings for event, entries in wiring.entries.items() for _ in entries]
        if missing := missing_events(host, self._engine):
            message = f"is not called at {', '.join(missing)}, so values go stale and work is not handed over"
            yield Diagnostic("warning", message, file=wirings[0].file, code="events")
        if len(set(wired)) < len(wired):
            message = f"is installed twice, in {' and '.join(str(wiring.file) for wiring in wirings)}"
            hint = f"one answers, but both start; `perseus uninstall {host.name} --personal` removes yours"
            yield Diagnostic("note", message, hint, code="doubled")
        hindered = [list(hook_obstacles(host, self._engine, wiring.file)) for wiring in wirings]
        if all(hindered):
            yield from (_hindrance("will not run, so the context will not arrive", one) for one in hindered[0])
        yield self._try_hook(host, hook, wirings[0])

    def _try_hook(self, host: Host, hook: Hook, wiring: Wiring) -> Diagnostic:
        event = next(iter(wiring.entries))
        entry, shell = wiring.entries[event][0], shell_here(hook)
        if not (argv := argv_of(entry[hook.command_key], hook)):
            return _not_tried(entry[hook.command_key], wiring.file)
        if doubt := self._doubt(argv[: argv.index("hook")], argv, wiring.file):
            return doubt
        folder, environ = self._engine.workspace, self._engine.environ
        if hook.layout in ("hermes", "script"):
            start = partial(program_args, [self._find(argv[0]), *argv[1:]], environ, folder)
        else:
            # Written anew, since only one of an entry's lines has been checked.
            lines = command_lines(hook, argv, shell)
            line = lines.get(hook.powershell_key if shell == "powershell" else "", lines[hook.command_key])
            start = partial(shell_args, shell_program(shell, environ), line, environ)
        began = time.monotonic()
        text, warnings = probes.run_hook(start, hook, event, folder, environ)
        sent = f"{len(text):,} characters" if text else "nothing that the assistant lacks"
        message = f"answers in {time.monotonic() - began:.1f} s with {sent}"
        if warnings:
            hint = "approve commands with `perseus trust allow`; `perseus render` shows other causes"
            return Diagnostic("warning", f"{message}, but says: {warnings[0]}", hint)
        return Diagnostic("ok", message)

    def _server(self, host: Host) -> Iterator[Diagnostic]:
        engine = self._engine
        servers = listed_servers(host, engine)
        if len(names := {name for listed in servers.values() for name in names_of_ours(listed)}) > 1:
            message = f"is there as {' and as '.join(sorted(names))}, so the model gets each tool twice"
            yield Diagnostic("warning", message, f"remove all but the one named {SERVER}", code="doubled")
        if found := our_server(servers):
            yield from (_hindrance("will not be used", one) for one in obstacles(host, engine, "server", found[0]))
            yield self._try_server(host, *found)

    def _try_server(self, host: Host, file: Path, entry: Any) -> Diagnostic:
        engine, argv = self._engine, server_argv(entry)
        assert host.mcp is not None
        start, options = argv[: argv.index("mcp")], [one for one in argv[argv.index("mcp") + 2 :] if one != "--lean"]
        if options and file.is_relative_to(engine.workspace):
            return _not_tried(shlex.join(argv), file)
        if doubt := self._doubt(["perseus"] if start == THROUGH_SHELL else start, argv, file):
            return doubt
        if not (program := find_program(argv[0], engine.environ)):
            raise PerseusError(f"{argv[0]} is not on your PATH")
        if not host.mcp.starts_in_project and argv[-1] != str(engine.workspace):
            return Diagnostic("note", f"serves another folder: `{shlex.join(argv)}`")
        home = peek(entry, variables_key(host), "PERSEUS_HOME")
        is_told = home or not host.mcp.strips_environment or "PERSEUS_HOME" in (peek(entry, "env_vars") or ())
        if Path(str(home or (engine.home if is_told else engine.user_home / ".perseus"))) != engine.home:
            hint = f"`perseus install {host.name} --personal` passes PERSEUS_HOME on"
            return Diagnostic("warning", f"would not use your config and approvals in {engine.home}", hint, file)
        return self._started((program, *argv[1:]))

    def _start_server(self, argv: tuple[str, ...]) -> Diagnostic:
        environ = {
            name: value for name, value in self._engine.environ.items() if name in (*_KEPT_VARIABLES, "PERSEUS_HOME")
        }
        began = time.monotonic()
        count = probes.count_tools(list(argv), self._engine.workspace, environ)
        seconds = time.monotonic() - began
        message = f"lists {count} tools in {seconds:.1f} s"
        if seconds > _SLOWEST_START:
            return Diagnostic("warning", message, "assistants may not wait so long; look in `perseus plugins` for why")
        return Diagnostic("ok", message)

    def _doubt(self, start: list[str], argv: list[str], file: Path) -> Diagnostic | None:
        """Why an entry is not started. The project's files are a stranger's, so from them only we ourselves are."""
        engine = self._engine
        self._find(argv[0] if not start else start[0])
        ours = (["perseus"], launcher(engine), [str(Path(sys.executable).with_name("perseus"))])
        is_ours = any(list(map(Path, start)) == list(map(Path, one)) for one in ours)
        if is_ours or not file.is_relative_to(engine.workspace):
            return None
        return _not_tried(shlex.join(argv), file)

    def _find(self, program: str) -> str:
        spare = (self._engine.user_home / SPARE_LAUNCHER).parent
        if found := find_program(program, self._engine.environ) or find_program(program, {"PATH": str(spare)}):
            return found
        raise PerseusError(f"{program} is not on your PATH" if is_bare([program]) else f"{program} does not exist")


def _hindrance(outcome: str, obstacle: Obstacle) -> Diagnostic:
    return Diagnostic("warning", f"{outcome}: {obstacle.cause}", obstacle.cure, obstacle.file, code="off")


def _is_same_obstacle(one: Diagnostic, other: Diagnostic) -> bool:
    return one.code == other.code == "off" and one.message.partition(": ")[2] == other.message.partition(": ")[2]


def _not_tried(command: str, file: Path) -> Diagnostic:
    return Diagnostic("warning", f"was not tried, since it runs `{command}`", file=file)
