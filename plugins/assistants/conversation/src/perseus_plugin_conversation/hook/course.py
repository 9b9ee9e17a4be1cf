"""The course of a conversation: which moments an event stands for, and what each model still holds."""

import json
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from perseus_plugin_conversation.hook.payload import Payload
from perseus_plugin_conversation.moment import Cause, Kind

_MAIN = ""
_KEPT_SUBAGENTS = 20
_SECONDS_BETWEEN_TWINS = 0.5


class Course:
    def __init__(self, payload: Payload, state: dict[str, Any], folder: Path, began: float) -> None:
        self._payload = payload
        self._state = state
        self._began = began
        self._models: dict[str, Any] = state.setdefault("held", {})
        is_anonymous = payload.cause() == "subagent" and not payload.subagent
        self.subagent = "unnamed" if self._is_delegated() or is_anonymous else payload.subagent
        self.notes: dict[str, Any] = state.setdefault("notes", {})
        self.parsed_config: dict[str, str] = state.setdefault("config", {})
        """As JSON, by its text, each config file that holds no secret. The YAML parser is slow to load."""
        self.folder = Path(state.setdefault("folder", str(folder)))
        if payload.transcript and not self.subagent:
            state["transcript"] = payload.transcript
        self.transcript = Path(state["transcript"]) if "transcript" in state else None
        self.is_early = False
        """This prompt has overtaken the hook of its start. It works out that start, for the other hook to send."""
        self.prepared = ""
        """What an early prompt has left for this start to send."""
        if is_anonymous:
            self._models.pop(self.subagent, None)

    def moments(self) -> list[tuple[Kind, Cause]]:
        """A start that the host has no event for comes with the next event whose answer is heard."""
        payload, event, state = self._payload, self._payload.event, self._state
        assert event is not None
        cause = payload.cause()
        self.is_early = self._precedes_start(event.kind, cause)
        if "prepared" in state and not self.subagent and self._was_prepared_for(event.kind):
            return []
        if event.kind == "start":
            # A compaction can end with the last turn, too late for any answer of that run.
            is_owed = cause == "resume" and (self._has_compacted(cause) or state.get("owed") == "compaction")
            return self._start("compaction" if is_owed else cause)
        if self.subagent and event.kind != "tool":
            return []  # its task is not the user's prompt, and its end is not that of the turn
        if self._has_compacted(cause):
            state["owed"] = "compaction"
        # Hermes has one event for both. With nothing kept, only its word tells the first turn from the others.
        if payload.data.get("is_first_turn", "unkept" in state and event.name == payload.hook.event) is True:
            state["owed"] = "new"
        if self.is_early:
            coming = self._owed() or "resume"
            start = self._start(coming)
            state["owed"] = coming  # until the start's own hook has come
            return [*start, ("prompt", "")]
        owed = self._owed() if event.heard and event.kind != "pause" else ""
        # Qwen reports an empty prompt after each tool.
        is_idle = event.kind == "prompt" and payload.data.get("prompt") == ""
        moments = self._start(owed) if owed else []
        return moments if is_idle else [*moments, (event.kind, cause)]

    def held(self) -> dict[str, Any]:
        return dict(self._models.get(self.subagent, {}))

    def keep(self, held: dict[str, Any], notes: dict[str, Any]) -> None:
        self.notes = self._state["notes"] = notes
        if held or self.subagent in self._models:
            self._models[self.subagent] = held
        if "twin" in self._state and self._state["twin"][1] is None:
            self._state["twin"][1] = time.time()

    def set_aside(self, start: str) -> None:
        """Sent with the prompt, a start would stay in the history, and be stale after a resume."""
        self._state["prepared"] = [start, self._payload.timestamp]

    def _is_delegated(self) -> bool:
        """Gemini CLI reports a subagent's tools as the main model's. They end before the tool that runs it does."""
        event, tool = self._payload.event, self._payload.text("tool_name")
        assert event is not None
        running: list[str] = self._state.get("delegating", [])
        if event.joins_argument:
            self._state["delegating"] = [*running, tool]
        elif event.kind != "tool":  # a call that was refused or interrupted reports no end
            running.clear()
        elif tool in running:
            running.remove(tool)
        else:
            return bool(running)
        return False

    def _was_prepared_for(self, kind: Kind) -> bool:
        """Whether an early prompt has done this event's work: it is that prompt's twin, or its start."""
        start, prompted = self._state["prepared"]
        sent = self._payload.timestamp
        if kind == "prompt" and sent and sent == prompted:
            return True
        del self._state["prepared"]
        if kind != "start" or sent > prompted:  # a later start is that of another run
            return False
        self.prepared = start
        self._state.pop("owed", None)
        self._state["twin"] = [self._mark(), time.time()]
        return True

    def _precedes_start(self, kind: Kind, cause: Cause) -> bool:
        """Whether this is the first prompt of a run, and has overtaken the hook of its start."""
        if self.subagent or not self._payload.hook.races_start or "unkept" in self._state:
            return False
        was_running, self._state["running"] = self._state.get("running"), cause != "exit"
        return kind == "prompt" and not was_running

    def _owed(self) -> Cause:
        if self.subagent:
            return "" if self.subagent in self._models else "subagent"
        is_new = _MAIN not in self._models and "unkept" not in self._state
        owed: Cause = self._state.get("owed", "new" if is_new else "")
        return owed

    def _start(self, cause: Cause) -> list[tuple[Kind, Cause]]:
        payload = self._payload
        forgets = cause in ("new", "compaction") or (cause == "resume" and payload.hook.drops_start)
        is_own_event = payload.event is not None and payload.event.kind == "start"
        if is_own_event and forgets and self._is_twin():
            return []
        if forgets or self.subagent not in self._models:
            self._models[self.subagent] = {}
        if not self.subagent:
            self._state.pop("owed", None)
        for name in [name for name in self._models if name != _MAIN][:-_KEPT_SUBAGENTS]:
            del self._models[name]
        return [("start", cause)]

    def _is_twin(self) -> bool:
        """Whether this event has been answered already, by a hook in another of the host's settings files."""
        mark = self._mark()
        earlier, ended = self._state.get("twin", (None, None))
        if mark == earlier and ("timestamp" in self._payload.data or self._began < ended + _SECONDS_BETWEEN_TWINS):
            return True
        self._state["twin"] = [mark, None]
        return False

    def _mark(self) -> int:
        return zlib.crc32(json.dumps(self._payload.data).encode())

    def _has_compacted(self, cause: Cause) -> bool:
        hook = self._payload.hook
        if not hook.compaction_mark:
            return cause == "compaction" and not hook.restarts
        import mmap

        # Such a host announces compactions that never happen, or that end some turns later.
        with (
            suppress(OSError, ValueError),
            open(self.transcript or "", "rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as text,
        ):
            start, self._state["read_to"] = self._state.get("read_to", len(text)), text.rfind(b"\n") + 1
            return text.find(hook.compaction_mark.encode(), start, self._state["read_to"]) >= 0
        return False
