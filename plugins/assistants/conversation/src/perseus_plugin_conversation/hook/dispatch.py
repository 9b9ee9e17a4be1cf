"""Asking the plugins about each moment of an event, and joining what they say within the host's cap."""

from __future__ import annotations

import json
import os
import re
import time
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from perseus_core import PerseusError, Plugins, UsageError, find_workspace, perseus_home
from perseus_plugin_conversation.hook.course import Course
from perseus_plugin_conversation.hook.payload import Payload, read_input
from perseus_plugin_conversation.hook.room import as_heard, room_after
from perseus_plugin_conversation.hook.state import KeptState
from perseus_plugin_conversation.moment import HEARD, Cause, Kind, Moment
from perseus_plugin_conversation.settings import BUDGET, budget_of
from perseus_plugin_hosts import find_host

if TYPE_CHECKING:
    from collections.abc import Iterator

    from perseus_core import Engine, Plugin
    from perseus_plugin_conversation.hook.answer import Answer

_KEPT_OF_ANSWERS = 16_000
_LEAST_SECONDS = 1.0  # a slow plugin does not silence those after it
_LEAST_SECONDS_TO_PREPARE = 0.1


def respond(name: str, event_name: str, answer: Answer) -> None:
    began = time.time() - time.process_time()
    addressed = find_host(name)
    if addressed.hook is None:
        raise UsageError(f"{addressed.title} has no hooks")
    payload = Payload(addressed, event_name, read_input())
    if payload.event is None:
        return
    os.chdir(folder := payload.folder())
    workspace = find_workspace(None, os.environ)
    if not os.path.isdir(workspace / ".perseus") or workspace == Path.home().resolve():
        return
    if payload.host is not addressed and _has_own_hook(payload, workspace):
        return
    answer.payload = payload
    state = KeptState(perseus_home(os.environ), workspace, payload.host.name, payload.conversation)
    course = Course(payload, state.values, folder, began)
    dispatcher = Dispatcher(payload, course, workspace, answer)
    # Unsaved, a start that hangs would be owed again, and hang, at every later event.
    answer.when_late = [dispatcher.keep_what_was_said, state.release]
    for kind, cause in course.moments():
        dispatcher.announce(kind, cause)
        if kind == "start" and course.is_early:
            course.set_aside(answer.text)
            answer.text = ""
    answer.add(course.prepared)
    answer.send()
    state.release()


class Dispatcher:
    def __init__(self, payload: Payload, course: Course, workspace: Path, answer: Answer) -> None:
        assert payload.event is not None
        self._payload = payload
        self._course = course
        self._workspace = workspace
        self._answer = answer
        self._home = perseus_home(os.environ)
        self._is_heard = payload.event.heard and payload.event.kind != "pause"
        self._began = time.monotonic()
        self._settled = ""  # the moment's `held` and `notes`, less the changes of the plugin that is being asked
        self._engine = cache(self._open_engine)
        self._allow(BUDGET.default)

    def announce(self, kind: Kind, cause: Cause) -> None:
        plugins = Plugins(self._home)  # of its own, so that it holds only those who answer this kind
        plugins.load("perseus.moments", kind)
        for failure in plugins.failures:
            self._complain(failure.message)
        moment = self._moment(kind, cause)
        self._settled = json.dumps([moment.held, moment.notes])
        # Half of the budget, so that a plugin which hangs there leaves time for the news.
        prepared_by = time.monotonic() + self._budget / 2
        for implementation in plugins.implementations("perseus_prepare_moment"):
            with self._turn_of(implementation.plugin, moment):
                plugins.timeout = max(prepared_by - time.monotonic(), _LEAST_SECONDS_TO_PREPARE)
                plugins.ask(implementation, {"moment": moment})
                self._settled = _as_left_by(implementation.plugin, moment)
        for implementation in plugins.implementations("perseus_moment"):
            with self._turn_of(implementation.plugin, moment):
                plugins.timeout = moment.time_left() + _LEAST_SECONDS
                self._take(plugins.ask(implementation, {"moment": moment}), moment, implementation.plugin)
        self._course.keep(moment.held, moment.notes)
        self._settled = ""

    def keep_what_was_said(self) -> None:
        """A hook that runs out of time sends the answers so far, and must not repeat them at the next event."""
        if settled := self._settled:
            self._course.keep(*json.loads(settled))

    @contextmanager
    def _turn_of(self, plugin: Plugin, moment: Moment) -> Iterator[None]:
        """A plugin that fails loses its changes."""
        self._answer.has_asked_third_party |= not plugin.is_builtin
        moment.room = room_after(self._answer.text, moment.host) * self._is_heard
        moment.deadline = max(self._began + self._budget, time.monotonic() + _LEAST_SECONDS)
        try:
            yield
        except PerseusError as error:
            self._complain(str(error))
            moment.held, moment.notes = json.loads(self._settled)

    def _take(self, text: object, moment: Moment, plugin: Plugin) -> None:
        left, sent = _as_left_by(plugin, moment), len(self._answer.text)
        self._answer.add(as_heard(text, moment, plugin.name))
        if text and not moment.room:  # it must not believe that it was heard
            moment.held = json.loads(self._settled)[0]
        elif said := self._answer.text[sent:]:
            moment.held[HEARD] = (moment.held.get(HEARD, "") + said)[-_KEPT_OF_ANSWERS:]
        self._settled = json.dumps([moment.held, moment.notes]) if text else left

    def _moment(self, kind: Kind, cause: Cause) -> Moment:
        payload, course = self._payload, self._course
        moment = Moment(kind, payload.host, self._workspace, self._home, self._engine)
        moment.cause, moment.conversation, moment.subagent = cause, payload.conversation, course.subagent
        moment.prompt, moment.answer, moment.transcript = payload.prompt, payload.answer, course.transcript
        moment.folder, moment.held, moment.notes = course.folder, course.held(), course.notes
        if kind == "tool":
            from perseus_plugin_conversation.hook.tools import tool_use

            moment.tool = tool_use(payload, Path.cwd(), self._workspace)
        return moment

    def _complain(self, cause: str) -> None:
        with suppress(PerseusError):
            self._engine()  # which redacts it
        self._answer.complain(cause)

    def _open_engine(self) -> Engine:
        from perseus_core import open_engine

        kept = self._course.parsed_config
        earlier = {text: json.loads(values) for text, values in kept.items()}
        engine = self._answer.engine = open_engine(self._workspace, unattended=True, parsed_config=earlier)
        self._allow(budget_of(engine))
        if (parsed := engine.config.parsed()).keys() != kept.keys():
            kept.clear()
            kept |= {text: json.dumps(values) for text, values in parsed.items() if not _has_secret(engine, text)}
        return engine

    def _allow(self, budget: float) -> None:
        self._budget = budget
        self._answer.end_after(self._began + budget)


def _as_left_by(plugin: Plugin, moment: Moment) -> str:
    """The moment's `held` and `notes`, in JSON."""
    try:
        return json.dumps([moment.held, moment.notes])
    except (TypeError, ValueError) as error:
        raise PerseusError(f"{plugin.name} left something in the moment that is not JSON: {error}") from None


def _has_secret(engine: Engine, config: str) -> bool:
    """Also where the user has switched masking or its rules off, and where the secret stands a level below its name."""
    keys = re.findall(r"""\b(\w++)["']? *:""", config)
    return any(map(engine.is_secret_name, keys)) or bool(engine.redactor.find(config))


def _has_own_hook(payload: Payload, workspace: Path) -> bool:
    """Whether a guest's own settings call us at this event."""
    assert payload.event is not None
    for file in (workspace / payload.hook.config, Path(payload.hook.personal).expanduser()):
        text = file.read_text("utf-8", "replace") if file.is_file() else ""
        if f" hook {payload.host.name}" in text and f'"{payload.event.name}"' in text:
            return True
    return False
