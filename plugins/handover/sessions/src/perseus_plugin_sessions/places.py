"""Where transcripts are, and whose they are."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from perseus_core import Context, expand_home
from perseus_plugin_records import earlier_paths
from perseus_plugin_sessions.conversation import Candidate, Conversation


def host_folder(ctx: Context, variable: str, default: str) -> Path:
    return expand_home(ctx.peek_env(variable) or default, ctx.engine.environ)


def names_in(folder: str | Path) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


@lru_cache(maxsize=1)  # it is asked for each transcript's folder
def workspace_paths(ctx: Context) -> tuple[str, ...]:
    """The workspace's path, and those that it had before it was moved. Transcripts keep the path of their day."""
    return str(ctx.workspace), *map(str, earlier_paths(ctx.engine))


def is_in_workspace(ctx: Context, folder: object) -> bool:
    """Whether a conversation held in `folder` is this workspace's. A project nested in it is another project."""
    if not isinstance(folder, str) or not os.path.isabs(folder) or "\0" in folder:
        return False
    real, workspace = os.path.realpath(folder), str(ctx.workspace)
    for earlier in workspace_paths(ctx)[1:]:
        if Path(real).is_relative_to(earlier):
            real = workspace + real[len(earlier) :]
            break
    # Every project that was ever deleted would count as a subfolder of the home folder.
    is_container = ctx.engine.user_home.resolve().is_relative_to(workspace)
    while real.startswith(ctx.engine.workspace_prefix) and not is_container:
        if any(os.path.exists(os.path.join(real, marker)) for marker in (".git", ".perseus")):
            return False
        real = os.path.dirname(real)
    return real == workspace


def candidates(
    assistant: str, paths: list[str], read: Callable[[str, int], Conversation | None]
) -> Iterator[Candidate]:
    for path in paths:
        with suppress(OSError):  # deleted a moment ago
            yield Candidate(os.stat(path).st_mtime, assistant, partial(read, path))


def dashed(path: str) -> str:
    """A working directory as the name of its transcripts' folder."""
    # JavaScript sees two characters in each one beyond the basic plane.
    return re.sub(r"[^A-Za-z0-9]", lambda match: "--" if ord(match[0]) > 0xFFFF else "-", path)
