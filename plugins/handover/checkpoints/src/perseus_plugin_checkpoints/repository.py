"""Where a git repository stands, and how far it has moved."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from perseus_core import Context, DirectiveError, code_span, git_folders, git_root, main_checkout, read_text_file
from perseus_plugin_records import counted

MOST_RECORDED_FILES = 50
_STATUS = ("status", "--porcelain=v2", "--branch", "-z", "--no-renames", "--no-ahead-behind", "--untracked-files=all")
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}


class Position(NamedTuple):
    """All empty outside a repository. Paths start at the repository's root."""

    branch: str = ""
    commit: str = ""
    uncommitted: tuple[str, ...] = ()


class Changes(NamedTuple):
    commits: int = 0
    missing_commits: int = 0
    """Commits of then that the present branch does not have."""
    unknown_commit: bool = False
    """The commit of then is not in this clone."""
    new_branch: str = ""
    detached_at: str = ""
    files: tuple[str, ...] = ()

    def describe(self) -> str:
        """Such as "2 commits since, now on branch `fix-auth`, 3 files changed"; empty if nothing has changed."""
        parts = (
            self.commits and f"{counted(self.commits, 'commit')} since",
            self.missing_commits and f"{counted(self.missing_commits, 'earlier commit')} not on this branch",
            self.unknown_commit and "its commit is not in this clone",
            self.new_branch and f"now on branch {code_span(self.new_branch)}",
            self.detached_at and f"now detached at {code_span(self.detached_at)}",
            self.files and f"{counted(len(self.files), 'file')} changed",
        )
        return ", ".join(part for part in parts if isinstance(part, str) and part)


def position(ctx: Context) -> Position:
    """Empty too where git fails: that is no reason to lose a checkpoint."""
    return _position(ctx) or Position()


def current_branch(ctx: Context) -> str:
    """Empty outside a repository and on a detached HEAD. It is asked at every prompt, so it starts no git."""
    if not (root := git_root(ctx.workspace)):
        return ""
    head = git_folders(root)[0] / "HEAD"
    ctx.track(head)
    try:
        name = read_text_file(head).partition("ref: refs/heads/")[2].strip()
    except DirectiveError:
        return ""
    return position(ctx).branch if name == ".invalid" else name  # which a reftable repository writes there


def other_worktrees(workspace: Path) -> list[Path]:
    """The workspace's counterparts in the repository's other worktrees. It starts no git."""
    if not (root := git_root(workspace)):
        return []
    main = main_checkout(workspace)
    found = {main}
    for link in git_folders(root)[1].glob("worktrees/*/gitdir"):
        with suppress(DirectiveError, OSError, ValueError):
            other = (link.parent / read_text_file(link).strip()).resolve().parent / workspace.relative_to(root)
            if main_checkout(other) == main:  # anyone can ship a link to a folder, but not the link back
                found.add(other)
    return sorted(found - {workspace})


def changes_since(ctx: Context, then: Position, moment: float, now: Position | None = None) -> Changes | None:
    """What happened after `moment`, when the repository stood at `then`. None outside a repository."""
    root, now = git_root(ctx.workspace), now or _position(ctx)
    if root is None or now is None:
        return None
    changes, committed = _commits(ctx, then, moment, now)
    # A file that was clean then has changed if it differs now. For the others, only its time can tell.
    knows_clean_files = bool(then.commit) and len(then.uncommitted) < MOST_RECORDED_FILES
    files = [
        name
        for name in sorted({*committed, *now.uncommitted, *then.uncommitted})
        if not _is_our_own(ctx, root / name)
        and ((knows_clean_files and name not in then.uncommitted) or _touched_after(root / name, moment))
    ]
    moved = bool(then.branch or then.commit) and then.branch != now.branch
    return changes._replace(
        new_branch=now.branch if moved else "",
        detached_at=now.commit[:7] if moved and not now.branch else "",
        files=tuple(files),
    )


def _position(ctx: Context) -> Position | None:
    output = _git(ctx, *_STATUS, "--", ".") if git_root(ctx.workspace) else None
    if output is None:
        return None
    headers, files = {}, []
    for record in output.split("\0")[:-1]:
        if record.startswith("# "):
            key, _, value = record[2:].partition(" ")
            headers[key] = "" if value in ("(initial)", "(detached)") else value
        elif record[:1] in _FIELDS_BEFORE_PATH:
            files.append(record.split(" ", _FIELDS_BEFORE_PATH[record[0]])[-1])
    return Position(headers.get("branch.head", ""), headers.get("branch.oid", ""), tuple(files))


def _commits(ctx: Context, then: Position, moment: float, now: Position) -> tuple[Changes, list[str]]:
    if not now.commit or then.commit == now.commit:
        return Changes(), []
    # A stored value must never reach git as an option.
    if re.fullmatch(r"[0-9a-f]{7,64}", then.commit):
        counts = _git(ctx, "rev-list", "--left-right", "--count", f"{then.commit}...{now.commit}", "--", quiet=True)
        if counts:
            missing, added = map(int, counts.split())
            names = _git(ctx, "diff-tree", "-r", "-z", "--name-only", then.commit, now.commit, "--", ".") or ""
            return Changes(added, missing), names.split("\0")[:-1]
    first_commits = bool(then.branch) and not then.commit
    since = () if first_commits else (f"--max-age={int(moment) + 1}",)
    log = _git(ctx, "log", *since, "-z", "--name-only", "--no-renames", "--format=tformat:/", now.commit, "--") or ""
    records = [record.lstrip("\n") for record in log.split("\0")[:-1]]
    inside = os.path.relpath(ctx.workspace, git_root(ctx.workspace)).replace(os.sep, "/") + "/"
    names_inside = [name for name in records if name != "/" and (inside == "./" or name.startswith(inside))]
    return Changes(records.count("/"), unknown_commit=bool(then.commit)), names_inside


def _git(ctx: Context, *arguments: str, quiet: bool = False) -> str | None:
    try:
        result = ctx.git(*arguments)
    except DirectiveError as error:
        cause = error.message
    else:
        if result.ok or result.truncated:
            return result.stdout
        cause = "it timed out" if result.timed_out else result.stderr.strip().partition("\n")[0]
    if not quiet:
        ctx.note(f"git {arguments[0]} failed: {cause}", code="git")
    return None


def _is_our_own(ctx: Context, path: Path) -> bool:
    """A rendered file would count itself after every render, and a task's lock is no work."""
    return path.name.endswith(".md.lock") or ctx.engine.has_written(path)


def _touched_after(path: Path, moment: float) -> bool:
    """A deleted file goes by the nearest folder that is left."""
    existing = next(place for place in (path, *path.parents) if os.path.lexists(place))
    return os.lstat(existing).st_mtime > moment
