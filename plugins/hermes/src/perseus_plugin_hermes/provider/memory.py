"""The provider: Hermes's memory events, turned into calls to the Vault."""

import json
import logging
from functools import partial
from pathlib import Path
from typing import Any

from agent.memory_provider import MemoryProvider  # type: ignore[import-not-found]

from . import host
from .backlog import Backlog
from .mirror import Mirror
from .model_tools import SCHEMAS, run_tool
from .prefetch import Audience, Prefetcher
from .settings import SETUP_FIELDS, load_settings
from .vault import WorkspaceVault

logger = logging.getLogger(__name__)

_DIALOGUE_LENGTH = 8000
_NOTES_PER_SESSION = 5
_SYSTEM_PROMPT = (
    "# Perseus Vault\n"
    "You share a lasting memory with other Hermes instances. Call perseus_recall before asking the user for "
    "something they may have said before, perseus_remember for facts and decisions worth keeping, and "
    "perseus_forget for ones that turn out wrong. When the Vault is unavailable, say so rather than that "
    "nothing is known."
)


class PerseusVaultProvider(MemoryProvider):  # type: ignore[misc]
    @property
    def name(self) -> str:
        return host.NAME

    def is_available(self) -> bool:
        """Always: a missing Vault or token is reported on use, where Hermes would drop the provider in silence."""
        return True

    def initialize(self, session_id: str, **kwargs: Any) -> None:
        settings = load_settings()
        self._audience = Audience("", session_id, str(kwargs.get("user_id") or ""), settings.workspace_hash)
        self._is_primary = kwargs.get("agent_context", "primary") == "primary" and kwargs.get("platform") != "cron"
        self._vault = WorkspaceVault(settings)
        self._backlog = Backlog()
        self._prefetcher = Prefetcher(self._vault)
        self._mirror = Mirror(self._vault, self._backlog, Path(kwargs.get("hermes_home") or host.home()))
        self._turns: list[dict[str, Any]] = []
        self._distilled = ""

    def system_prompt_block(self) -> str:
        return _SYSTEM_PROMPT

    def get_tool_schemas(self) -> list[dict[str, Any]]:
        return SCHEMAS

    def handle_tool_call(self, tool_name: str, args: dict[str, Any], **kwargs: Any) -> str:
        self._catch_up()
        result = run_tool(self._vault, tool_name, args or {})
        if tool_name != "perseus_recall":
            self._prefetcher.invalidate()
        return json.dumps(result, ensure_ascii=False)

    def prefetch(self, query: str, *, session_id: str = "") -> str:
        if not query.strip():
            return ""
        # Otherwise an entry removed during an outage would be recalled once more.
        self._catch_up()
        return self._prefetcher.block_for(self._audience_for(query, session_id))

    def queue_prefetch(self, query: str, *, session_id: str = "") -> None:
        if query.strip():
            self._prefetcher.warm(self._audience_for(query, session_id))

    def sync_turn(self, user_content: str, assistant_content: str, **kwargs: Any) -> None:
        # Some of Hermes's exits end the session without passing its messages.
        if len(_dialogue(self._turns)) < _DIALOGUE_LENGTH:
            self._turns += [
                {"role": "user", "content": user_content},
                {"role": "assistant", "content": assistant_content},
            ]

    def on_session_end(self, messages: list[dict[str, Any]]) -> None:
        dialogue = _dialogue(messages or self._turns)
        self._turns = []
        if self._is_primary and dialogue and dialogue != self._distilled:
            self._distilled = dialogue
            self._backlog.add(partial(self._vault.capture, dialogue, _NOTES_PER_SESSION))
            self._catch_up()

    def on_session_switch(self, new_session_id: str, *, reset: bool = False, rewound: bool = False, **_: Any) -> None:
        self._audience = self._audience._replace(session_id=new_session_id)
        self._prefetcher.invalidate()
        if reset or rewound:
            self._turns = []

    def on_memory_write(self, action: str, target: str, content: str, metadata: dict[str, Any] | None = None) -> None:
        self._prefetcher.invalidate()
        self._mirror.note(action, target, content, str((metadata or {}).get("old_text") or ""))
        self._catch_up()

    def shutdown(self) -> None:
        self._prefetcher.invalidate()
        self._catch_up()
        if self._backlog:
            logger.error("%d write(s) never reached the Perseus Vault", len(self._backlog))
        self._vault.close()

    def get_config_schema(self) -> list[dict[str, Any]]:
        return SETUP_FIELDS

    def save_config(self, values: dict[str, Any], hermes_home: str) -> None:
        host.save_own_config({name: value for name, value in values.items() if name != "token"}, hermes_home)

    def _audience_for(self, query: str, session_id: str) -> Audience:
        return self._audience._replace(query=query, session_id=session_id or self._audience.session_id)

    def _catch_up(self) -> None:
        if self._backlog:
            self._backlog.flush()
            self._prefetcher.invalidate()


def _dialogue(messages: list[dict[str, Any]]) -> str:
    """What the user and the assistant said, less tool results and the memories that were put before a turn."""
    said = (
        (message["role"], host.without_recalled_memory(_text_of(message.get("content"))).strip())
        for message in messages
        if message.get("role") in ("user", "assistant")
    )
    return "\n".join(f"{role}: {text}" for role, text in said if text)[:_DIALOGUE_LENGTH]


def _text_of(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(str(part["text"]) for part in content if isinstance(part, dict) and "text" in part)
    return content if isinstance(content, str) else ""
