"""One moment of a conversation, in the same terms for every assistant."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from perseus_core import Engine
    from perseus_plugin_hosts import Host

Kind = Literal["start", "prompt", "tool", "pause"]
"""`start` is whenever the model begins without what it was told. What a `pause` answers reaches no model."""
Cause = Literal["", "new", "resume", "compaction", "subagent", "turn", "exit"]
"""Of a `start`: new, resume, compaction or subagent. Of a `pause`: turn, compaction or exit."""
HEARD = "heard"
"""The key of `held` for the end of all that the model was sent."""


class ToolUse(NamedTuple):
    """A tool call that has just ended."""

    action: Literal["read", "edit", "shell", "other"] = "other"
    paths: tuple[str, ...] = ()
    """What it read or edited, also through a shell command or a patch: from the workspace's root, with `/`."""
    command: str = ""
    output: str = ""
    """The end of what a shell command printed."""
    failed: bool | None = None
    """None where the assistant does not say."""
    edited: tuple[str, ...] = ()
    """Those of `paths` that it wrote."""
    name: str = ""
    """The assistant's own name for the tool."""


class Rendered(str):
    """An answer that came out of a render. It is redacted already, with the care that an author's prose needs."""


class Moment:
    """What `perseus_moment` is told. A plugin keeps JSON values in `held` and `notes`, under a key of its own."""

    cause: Cause = ""
    conversation = ""
    """The assistant's own id for it."""
    prompt = ""
    answer = ""
    """The model's last words, at a pause, where the assistant passes them on."""
    tool = ToolUse()
    transcript: Path | None = None
    room = 10_000
    """The bytes that the assistant will still take in this answer; 0 where no answer reaches the model."""
    subagent = ""
    """Its id, if the model is a subagent of the conversation."""
    is_preview = False
    """Somebody only looks, as `perseus status` does. No model hears the answer, so nothing may be stored."""

    def __init__(
        self, kind: Kind, host: Host, workspace: Path, home: Path, open_engine: Callable[[], Engine], seconds: float = 5
    ) -> None:
        self.kind = kind
        self.host = host
        self.workspace = workspace
        self.folder = workspace  # where the assistant was started
        self.home = home  # PERSEUS_HOME
        self.held: dict[str, Any] = {}  # what this model was told: empty in a subagent, and again once it forgets
        self.notes: dict[str, Any] = {}  # lasts as long as the conversation
        self._open_engine = open_engine
        self.deadline = time.monotonic() + seconds  # on the clock of `time.monotonic`

    @cached_property
    def engine(self) -> Engine:
        """Opened on first use, which costs more than all the rest of a moment that has nothing to say."""
        return self._open_engine()

    def has_heard(self, text: str) -> bool:
        """Whether any plugin's recent answer to this model held `text`."""
        return text in self.held.get(HEARD, "")

    def time_left(self) -> float:
        return self.deadline - time.monotonic()
