"""Where else a repository is checked out."""

from contextlib import suppress
from pathlib import Path

from perseus_core import DirectiveError, git_folders, git_root, main_checkout, read_text_file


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
