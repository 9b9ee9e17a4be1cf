"""The switch for the offer at a prompt."""

from __future__ import annotations

from typing import TYPE_CHECKING

from perseus_core import Setting, git_root, hookimpl, when_false

if TYPE_CHECKING:
    from perseus_core import Engine

OFFER = Setting(
    "find.offer",
    bool,
    True,
    "At a prompt, name the files that it likely needs; off, no index is built unasked",
    guard="user",
    harmless=when_false,
)


def may_index_unasked(engine: Engine) -> bool:
    """In a repository of dotfiles, all of the user's home would count as files that git would add."""
    return engine.config[OFFER] and git_root(engine.workspace) not in (None, engine.user_home.resolve())


@hookimpl
def perseus_settings() -> list[Setting]:
    return [OFFER]
