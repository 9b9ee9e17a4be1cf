"""Keeps the Vault in step with Hermes's own MEMORY.md and USER.md."""

import logging
from functools import partial
from pathlib import Path

from .backlog import Backlog
from .vault import WorkspaceVault, short_hash

logger = logging.getLogger(__name__)

CATEGORY = "hermes-memory"
_FILES = {"memory": "MEMORY.md", "user": "USER.md"}
_SEPARATOR = "\n§\n"
_SUMMARY_LENGTH = 600


class Mirror:
    """Hermes names a removed entry only by a fragment, and after it is gone, so the entries are noted beforehand."""

    def __init__(self, vault: WorkspaceVault, backlog: Backlog, hermes_home: Path) -> None:
        self._vault = vault
        self._backlog = backlog
        self._folder = hermes_home / "memories"
        self._seen = {target: self._on_disk(target) for target in _FILES}

    def note(self, action: str, target: str, content: str, old_text: str) -> None:
        """Add the matching writes to the backlog."""
        if target not in _FILES:
            return
        content, on_disk = content.strip(), self._on_disk(target)
        fragment = old_text.strip() or (content if action == "remove" else "")
        if action in ("replace", "remove") and fragment:
            self._note_removal(target, fragment, on_disk)
        if action in ("add", "replace") and content:
            self._seen[target].add(content)
            self._backlog.add(partial(self._remember, target, content))
        self._seen[target] |= on_disk

    def _note_removal(self, target: str, fragment: str, on_disk: set[str]) -> None:
        named = {entry for entry in self._seen[target] if fragment in entry}
        if not named:
            self._backlog.add(partial(self._forget_unseen, target, fragment, on_disk))
        for entry in named - on_disk:
            self._seen[target].remove(entry)
            self._backlog.add(partial(self._forget, _key(target, entry)))

    def _remember(self, target: str, content: str) -> None:
        body = {"summary": content[:_SUMMARY_LENGTH], "source": "hermes-builtin", "target": target}
        if len(content) > _SUMMARY_LENGTH:
            body["content"] = content
        self._vault.remember(CATEGORY, _key(target, content), body, skip_dedup=True)

    def _forget(self, key: str) -> None:
        self._vault.forget(CATEGORY, key, "removed from Hermes's own memory")

    def _forget_unseen(self, target: str, fragment: str, on_disk: set[str]) -> None:
        """Another process on this home wrote the entry. With several matches, some belong to other instances."""
        kept = {_key(target, entry) for entry in on_disk}
        keys = [
            memory.key
            for memory in self._vault.scan(CATEGORY)
            if memory.key.startswith(f"builtin-{target}-") and memory.key not in kept and fragment in memory.text
        ]
        if len(keys) == 1:
            self._forget(keys[0])
        elif keys:
            logger.warning("A removed entry matches %s in the Perseus Vault; none was forgotten", ", ".join(keys))

    def _on_disk(self, target: str) -> set[str]:
        try:
            text = (self._folder / _FILES[target]).read_text(encoding="utf-8", errors="replace")
        except OSError:
            return set()
        return {entry.strip() for entry in text.split(_SEPARATOR)} - {""}


def _key(target: str, content: str) -> str:
    return f"builtin-{target}-{short_hash(content)}"
