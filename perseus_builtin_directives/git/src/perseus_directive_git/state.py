"""Asking git, once for each thing and only for what is shown."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from perseus_core import Context, DirectiveError, code_span, git_folders, git_root

_MAIN_BRANCHES = ("HEAD", "main", "master", "trunk", "develop")
_BASES = [
    f"refs/{place}/{name}" for place in ("remotes/upstream", "remotes/origin", "heads") for name in _MAIN_BRANCHES
]
_OPERATIONS = {
    "rebase-merge": "rebase", "rebase-apply/applying": "am", "rebase-apply": "rebase", "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert", "BISECT_LOG": "bisect",
}  # fmt: skip


class Base(NamedTuple):
    name: str
    ahead: int
    behind: int


class Repository:
    def __init__(self, ctx: Context, show: Sequence[str], count: int, base: str) -> None:
        self.ctx = ctx
        self._show, self._count, self._chosen_base = show, count, base

    @cached_property
    def _status(self) -> list[str]:
        untracked = "--untracked-files=normal" if "status" in self._show else "--untracked-files=no"
        return self._git("status", "--porcelain", "--branch", untracked)

    @property
    def changes(self) -> list[str]:
        return self._status[1:]

    @cached_property
    def branch(self) -> tuple[str, str]:
        """Its name, and what is to say about it."""
        heading = self._status[0].removeprefix("## ")
        if heading.startswith("No commits yet on "):
            return heading.rpartition(" ")[2], ""
        if heading.startswith("HEAD (no branch)"):
            return self._git("rev-parse", "--short", "HEAD")[0], " (detached)"
        names, _, distance = heading.partition(" [")
        branch, _, upstream = names.partition("...")
        return branch, f" ({code_span(upstream)}: {distance.rstrip(']') or 'in step'})" if upstream else ""

    @cached_property
    def commits(self) -> list[str]:
        return self._git("log", f"--max-count={self._count}", "--format=%h %s", "--ignore-missing", "HEAD", "--")

    @cached_property
    def base(self) -> Base | None:
        """Of the main branches, the one that this branch left last. None on a main branch itself."""
        if self._chosen_base:
            return self._distance(self._chosen_base)
        found = [self._references[name] for name in _BASES if name in self._references]
        if self._status[0].startswith("## No commits") or any(
            self.branch[0] == name.split("/", 1)[-1] for _, name in found
        ):
            return None
        distinct = dict(reversed(found))
        bases = [self._distance(name) for name in dict.fromkeys(name for _, name in found) if name in distinct.values()]
        return min(bases, key=lambda one: one.ahead, default=None)

    @cached_property
    def own_commits(self) -> list[str]:
        assert self.base
        return self._git(
            "log", f"--max-count={self._count}", "--format=%h %s", "--end-of-options", f"{self.base.name}..HEAD", "--"
        )

    @cached_property
    def own_changes(self) -> list[str]:
        """Empty where no common commit is at hand, as in a shallow clone."""
        assert self.base
        result = self.ctx.git(
            "diff", "--name-status", "--no-renames", "--end-of-options", f"{self.base.name}...HEAD", "--"
        )
        return [line.replace("\t", "  ", 1) for line in result.stdout.split("\n") if line]

    @cached_property
    def operation(self) -> tuple[str, str]:
        """What is in progress, and for a rebase, of which branch."""
        own = self._folders[0]
        name = next((name for name in _OPERATIONS if (own / name).exists()), "")
        head = own / name / "head-name"
        branch = self.ctx.read_text(head, anywhere=True).strip() if name and head.is_file() else ""
        return _OPERATIONS.get(name, ""), branch.removeprefix("refs/heads/")

    @cached_property
    def stashes(self) -> list[str]:
        return (
            self._git("log", "--walk-reflogs", "--format=%gs", "refs/stash", "--")
            if "refs/stash" in self._references
            else []
        )

    @cached_property
    def worktrees(self) -> list[tuple[str, str]]:
        """The others, each with its branch."""
        if not (self._folders[1] / "worktrees").is_dir():
            return []
        blocks = "\n".join(self._git("worktree", "list", "--porcelain")).split("\nworktree ")
        rows = [
            block.removeprefix("worktree ").split("\n")
            for block in blocks
            if "\nprunable" not in block and "\nbare" not in block
        ]
        here = self._folders[2].resolve()
        return [
            (row[0], row[2].removeprefix("branch refs/heads/"))
            for row in rows
            if len(row) > 2 and Path(row[0]).resolve() != here
        ]

    @cached_property
    def _references(self) -> dict[str, tuple[str, str]]:
        """Each one's commit and short name."""
        rows = self._git(
            "for-each-ref", "--format=%(refname) %(objectname) %(refname:short) %(symref:short)", "refs/stash", *_BASES
        )
        return {words[0]: (words[1], words[-1]) for words in map(str.split, rows)}

    @cached_property
    def _folders(self) -> list[Path]:
        """This worktree's git folder, the one that all worktrees share, and the top of this one."""
        root = git_root(self.ctx.workspace) or self.ctx.workspace
        return [*git_folders(root), root]

    def _distance(self, name: str) -> Base:
        behind, ahead = self._git("rev-list", "--left-right", "--count", "--end-of-options", f"{name}...HEAD", "--")[
            0
        ].split()
        return Base(name, int(ahead), int(behind))

    def _git(self, *arguments: str) -> list[str]:
        result = self.ctx.git(*arguments)
        if not result.ok and not result.truncated:
            cause = "it timed out" if result.timed_out else result.stderr.strip().partition("\n")[0]
            raise DirectiveError(f"git {arguments[0]} failed: {cause}")
        return [line for line in result.stdout.split("\n") if line]
