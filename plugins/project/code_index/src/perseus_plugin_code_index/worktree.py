"""What git says of the workspace now: its commit, its uncommitted files, and the version of every file."""

import os
import re
from typing import NamedTuple

from perseus_core import Context, DirectiveError, git_root, read_text_file, stamp
from perseus_plugin_code_index.kinds import file_kind

_MOST_BYTES = 256 * 2**20
_FIELDS_BEFORE_PATH = {b"1": 8, b"u": 10, b"?": 1}
_NOT_GENERATED, _NOT_VENDORED = (
    [f":(exclude,attr:linguist-{mark}{value})" for value in ("", "=true")] for mark in ("generated", "vendored")
)
_WHOLE_LANGUAGE = r"(?m)^(\*\.\w+)[ \t].*(?<=\s)linguist-vendored(?:=true)?(?!\S)"
_LARGEST_BRANCH = 100  # with more files, it is a line of development and not a task
_BASES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


class Worktree(NamedTuple):
    head: str
    """Empty before the first commit."""
    uncommitted: dict[bytes, bytes]
    """Each changed or new file, with a version that changes when it does."""
    has_untracked: bool


def ask_git(ctx: Context, *arguments: str) -> bytes:
    result = ctx.git(*arguments, timeout=60, max_bytes=_MOST_BYTES)
    if not result.ok or result.truncated:
        reason = "it took too long" if result.timed_out else result.stderr.strip().partition("\n")[0]
        raise DirectiveError(f"git {arguments[0]} failed: {reason}", "check that git works in this folder")
    return result.raw


def read_worktree(ctx: Context) -> Worktree:
    root = git_root(ctx.workspace)
    if root is None:
        raise DirectiveError(f"{ctx.workspace} is not in a git repository", "run `git init`; the index follows git")
    options = ("--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames", "--untracked-files=all")
    prefix = b"" if root == ctx.workspace else os.fsencode(ctx.workspace.relative_to(root).as_posix()) + b"/"
    head, uncommitted, has_untracked = "", {}, False
    for entry in ask_git(ctx, "status", *options, "--", ".").split(b"\0"):
        if entry.startswith(b"# branch.oid ") and not entry.endswith(b")"):
            head = entry.split()[-1].decode()
        elif fields := _FIELDS_BEFORE_PATH.get(entry[:1]):
            path = entry.split(b" ", fields)[-1].removeprefix(prefix)
            if file_kind(os.fsdecode(path)) or path.endswith(b".gitattributes"):  # a growing log is no news
                uncommitted[path] = stamp(os.path.join(ctx.workspace, os.fsdecode(path))).encode()
                has_untracked |= entry[:1] == b"?"
    return Worktree(head, uncommitted, has_untracked)


def file_versions(ctx: Context, worktree: Worktree) -> dict[bytes, bytes]:
    """The files that git tracks or would add, less those that .gitattributes calls generated or vendored."""
    untracked = ("--others", "--exclude-standard") if worktree.has_untracked else ()
    listing = ("ls-files", "-z", "--stage", *untracked, "--", *_NOT_GENERATED)
    entries = ask_git(ctx, *listing, ".", *_NOT_VENDORED)
    if languages := _vendored_languages(ctx):
        entries += ask_git(ctx, *listing, *languages)
    versions = {}
    for entry in entries.split(b"\0"):
        about, tab, path = entry.partition(b"\t")
        if tab and about.startswith(b"100"):  # neither a link nor a submodule
            versions[path] = worktree.uncommitted.get(path, about[7:23])
        elif entry in worktree.uncommitted:
            versions[entry] = worktree.uncommitted[entry]
    return versions


def _vendored_languages(ctx: Context) -> list[str]:
    """Patterns such as `*.js`. Laravel's template marks those only to keep them out of GitHub's count of languages."""
    try:
        return re.findall(_WHOLE_LANGUAGE, read_text_file(ctx.workspace / ".gitattributes"))
    except DirectiveError:
        return []


def branch_changes(ctx: Context) -> bytes:
    """The paths, separated by NUL, of the commits that the main branch does not have yet."""
    refs = [f"refs/{'remotes' if '/' in name else 'heads'}/{name}" for name in _BASES]
    existing = ctx.git("for-each-ref", "--format=%(refname)", *refs).stdout.split()
    base = next((ref for ref in refs if ref in existing), None)
    if base is None:
        return b""
    result = ctx.git("diff", "--name-only", "-z", "--no-renames", "--relative", f"{base}...HEAD", "--")
    return result.raw if result.ok and result.raw.count(b"\0") <= _LARGEST_BRANCH else b""
