"""What each assistant in use is told at the start of a conversation, and by which way."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import perseus_plugin_conversation as conversation
import perseus_plugin_hosts as hosts
import perseus_plugin_install as install
from perseus_core import Diagnostic, Engine, PerseusError, read_text_file
from perseus_plugin_hosts import Host

_TOPICS = {"conversation": "live context", "commands": "this package's commands"}


class Part(NamedTuple):
    way: Literal["file", "hook", "MCP"]
    name: str
    size: int = 0
    """In UTF-8 bytes."""
    text: str = ""


class Assistant(NamedTuple):
    name: str
    title: str
    parts: list[Part]
    problems: list[Diagnostic]

    @property
    def size(self) -> int:
        return sum(part.size for part in self.parts)


def as_hooks_open(engine: Engine) -> Engine:
    """A fresh engine in which, as under `perseus hook`, only an approval lets a command run."""
    return Engine(engine.workspace, environ=engine.environ, unattended=True)


def assistants_of(engine: Engine) -> list[Assistant]:
    """Those that the project or its user has. No conversation is recorded, and no directive that writes is run."""
    found = (_look_at(engine, host) for host in hosts.HOSTS.values())
    return [one for one in found if one]


def _look_at(engine: Engine, host: Host) -> Assistant | None:
    is_in_use = hosts.sign_of_use(host, engine) is not None
    found: list[Part | Diagnostic] = []
    for way in (_by_hook, _by_server):
        try:
            found += way(engine, host, is_in_use)
        except PerseusError as error:
            found.append(Diagnostic("warning", str(error), "repair that file"))
    if not (is_in_use or any(isinstance(one, Part) for one in found)):
        return None
    found[:0] = _by_file(engine, host)
    parts, problems = (
        [one for one in found if isinstance(one, Part)],
        (one for one in found if not isinstance(one, Part)),
    )
    by_cure: dict[str, Diagnostic] = {}  # one missing approval stops both the hook and the server
    for one in problems:
        by_cure.setdefault(one.hint, one._replace(message=engine.redact(one.message), hint=engine.redact(one.hint)))
    return Assistant(host.name, host.title, parts, list(by_cure.values()))


def _by_file(engine: Engine, host: Host) -> Iterator[Part | Diagnostic]:
    texts = conversation.loaded_texts(conversation.Moment("start", host, engine.workspace, engine.home, lambda: engine))
    yield from (Part("file", name, _size(text)) for name, text in texts.items())
    for file in hosts.loaded_files(hosts.as_configured(host, engine), engine.workspace):
        # Files in subfolders are rules, which may be left out because they apply only to some paths.
        if file.parent != engine.workspace or not (size := file.stat().st_size):
            continue
        if file.name not in texts:
            yield Part("file", file.name, size)
        if file.name not in texts or texts[file.name] != read_text_file(file):
            yield Diagnostic("warning", f"{file.name} does not reach {host.title} whole", "run `perseus doctor`")


def _by_hook(engine: Engine, host: Host, is_in_use: bool) -> Iterator[Part | Diagnostic]:
    if host.hook is None:
        return
    connection = install.hook_connection(host, engine)
    if connection and install.missing_events(host, engine):
        message = f"{host.title} does not call its hook at every moment, so it misses news or hands no work over"
        yield Diagnostic("warning", message, _install(host))
    if connection is None and is_in_use and host.hook.also_runs:
        borrowed = install.hook_connection(hosts.find_host(host.hook.also_runs), engine)
        connection = borrowed and borrowed._replace(obstacles=[])  # those hinder only the hook's owner
    if connection is None:
        yield Diagnostic("warning", f"{host.title} has no hook, so it gets no live values", _install(host))
        return
    if not (engine.workspace / ".perseus").is_dir():  # a hook is silent here
        return
    for one in connection.obstacles:
        yield Diagnostic("warning", f"{host.title} will not run its hook yet: {one.cause}", one.cure)
    said, failures = conversation.preview_start(engine, host)
    for plugin, text in said.items():
        topic = plugin.removeprefix("perseus-plugin-")
        yield Part("hook", _TOPICS.get(topic, topic), _size(text), text)
    if not said:
        yield Part("hook", "nothing that the files lack")
    yield from (one._replace(hint=one.hint or "repair or uninstall that plugin") for one in failures)


def _by_server(engine: Engine, host: Host, is_in_use: bool) -> Iterator[Part | Diagnostic]:
    if connection := install.server_connection(host, engine):
        yield Part("MCP", "tools, when it asks")
        for one in connection.obstacles:
            yield Diagnostic("warning", f"{host.title} will not use its MCP server yet: {one.cause}", one.cure)
    elif host.mcp and not host.hook:
        yield Diagnostic("warning", f"{host.title} has no MCP server, so it gets no live values", _install(host))


def _install(host: Host) -> str:
    return f"run `perseus install {host.name}`"


def _size(text: str) -> int:
    return len(text.encode("utf-8", "replace"))
