"""Rendering as nobody in particular, so that two people write the same bytes."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from perseus_core import Document, Engine, Options, real_path
from perseus_plugin_reach.judging import of_directive
from perseus_plugin_reach.parts import shared_part
from perseus_plugin_reach.repository import Repository

_NEEDED_BY_GIT = ("PATH", "PATHEXT", "SYSTEMROOT", "HOME", "USERPROFILE", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM")


class SharedRender(Document):
    """What `shared_render` gives, which a target takes as it is."""


def shared_render(
    engine: Engine, source: Path, *, text: str | None = None, overlay: Callable[[Path], bytes | None] | None = None
) -> Document:
    """The shared part of a source, without the user's config, variables, stores, approvals or cache.

    These could otherwise change shared text unseen: by a cap, a tier, an alias or a masked word.
    """
    environ = {name: engine.environ[name] for name in _NEEDED_BY_GIT if name in engine.environ}
    environ["PERSEUS_HOME"] = str(engine.home / "cache" / "neutral")
    nobody = Engine(engine.workspace, environ=environ, unattended=True, workspace_config=not has_private_config(engine))
    private = private_macros(nobody)
    options = Options(
        use_cache=False,
        overlay=lambda file: b"" if file == private else overlay and overlay(file),
        withhold=lambda call: bool(of_directive(nobody, call)),
    )
    shared = SharedRender(source, engine.workspace, 0)
    vars(shared).update(vars(shared_part(nobody, nobody.resolve(source, options, text=text))))
    return shared


def has_private_config(engine: Engine) -> bool:
    """Whether the workspace has a config that git ignores."""
    file = engine.config.workspace.file
    return bool(file and file.is_file()) and Repository(engine).is_ignored(".perseus/config.yaml")


def private_macros(engine: Engine) -> Path | None:
    """The workspace's file of macros, if git ignores it."""
    section = engine.config.workspace.data.get("macros")
    name = section.get("file") if isinstance(section, dict) else None
    file = real_path(str(name or ".perseus/macros.md"), engine.workspace)
    repository = Repository(engine)
    return file if file and repository.exists and file.is_file() and not repository.would_commit(file) else None
