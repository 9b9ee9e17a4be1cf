"""What an assistant says on stdin, in the same terms for all of them."""

from __future__ import annotations

import json
import os
import select
from contextlib import suppress
from pathlib import Path
from typing import Any

from perseus_plugin_conversation.moment import Cause
from perseus_plugin_hosts import HOSTS, Event, Hook, Host

_SECONDS_FOR_INPUT = 2.0
_CHUNK_BYTES = 1 << 20
_SOURCES: dict[str, Cause] = {"resume": "resume", "fork": "resume", "compact": "compaction"}


class Payload:
    def __init__(self, addressed: Host, event_name: str, data: dict[str, Any]) -> None:
        extra = data.get("extra")  # where Hermes puts what is particular to an event
        self.data = (extra if isinstance(extra, dict) else {}) | data
        self.addressed = addressed
        self.host = self._caller()
        """The real caller. Cursor, Copilot and VS Code also run the hooks of others."""
        assert self.host.hook is not None
        self.hook: Hook = self.host.hook
        self.event = self._event(self.text("hook_event_name", "hookEventName") or event_name)
        self.subagent = self.text("agent_id", "agentId")
        # Copilot gives a subagent a session of its own.
        parent = self.text("parentAgentId", "parent_agent_id")
        self.conversation = parent or self.text("conversation_id", "session_id", "sessionId")
        self.transcript = self.text("transcript_path", "transcriptPath")
        self.timestamp: float = sent if isinstance(sent := self.data.get("timestamp"), int | float) else 0
        self.prompt = self.text("prompt", "user_message")
        self.answer = self.text("last_assistant_message", "prompt_response", "assistant_response", "text")

    def value(self, *keys: str) -> Any:
        return next((self.data[key] for key in keys if self.data.get(key) is not None), None)

    def text(self, *keys: str) -> str:
        return next((value for key in keys if isinstance(value := self.data.get(key), str) and value), "")

    def folder(self) -> Path:
        roots = self.data.get("workspace_roots")
        named = [self.data.get("cwd"), *(roots if isinstance(roots, list) else ())]
        if self.host.name == "cursor":
            named.append(os.environ.get("CURSOR_PROJECT_DIR"))
        return Path(next((one for one in named if isinstance(one, str) and os.path.isdir(one)), os.curdir)).resolve()

    def cause(self) -> Cause:
        assert self.event is not None
        if self.event.kind != "start" or self.event.cause:
            return self.event.cause
        return _SOURCES.get(self.text("source"), "new")

    def reply(self, text: str) -> dict[str, Any]:
        assert self.event is not None
        arguments, key = self.data.get("tool_input"), self.event.joins_argument
        if key and isinstance(arguments, dict):
            joined = arguments | {key: f"{text.rstrip()}\n\n{arguments.get(key, '')}"}
            return {"hookSpecificOutput": {"hookEventName": self.event.name, "tool_input": joined}}
        return self.hook.reply(text, self.event.name)

    def _caller(self) -> Host:
        data, name = self.data, self.addressed.name
        names_event = "hook_event_name" in data or "hookEventName" in data
        # The variable alone proves nothing: an assistant that runs in Copilot's shell inherits it.
        is_copilot = "hookEventName" not in data and (not names_event or "COPILOT_CLI" in os.environ)
        if name == "claude-code" and "cursor_version" in data:
            return HOSTS["cursor"]
        if name in ("claude-code", "copilot", "vscode") and ("timestamp" in data or "sessionId" in data):
            return HOSTS["copilot" if is_copilot else "vscode"]
        return self.addressed

    def _event(self, name: str) -> Event | None:
        """A guest calls another host's hook by that host's name for the event, or by its own."""
        assert self.addressed.hook is not None
        wanted = (name or self.hook.event).lower()
        own = next((event for event in self.hook.events if event.name.lower() == wanted), None)
        if own or self.host is self.addressed:
            return own
        theirs = next((event for event in self.addressed.hook.events if event.name.lower() == wanted), None)
        return next((one for one in self.hook.events if theirs and one[1:3] == theirs[1:3]), None)


def read_input() -> dict[str, Any]:
    """Stops at the end of the object, since not every caller closes the pipe."""
    data = bytearray()
    with suppress(OSError):
        while not os.isatty(0) and (chunk := _read_chunk()):
            data += chunk
            if chunk.rstrip().endswith(b"}"):
                with suppress(ValueError, RecursionError):
                    return dict(json.loads(data.decode("utf-8-sig", "replace")))
    return {}


def _read_chunk() -> bytes:
    if os.name == "nt":  # where `select` takes no pipe
        from perseus_core import Job

        reading = Job(lambda: os.read(0, _CHUNK_BYTES))
        return reading.result() if reading.finishes_within(_SECONDS_FOR_INPUT) else b""
    return os.read(0, _CHUNK_BYTES) if select.select([0], [], [], _SECONDS_FOR_INPUT)[0] else b""
