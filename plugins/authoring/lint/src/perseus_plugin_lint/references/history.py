"""What git remembers of files and scripts that are gone."""

import posixpath
import re
from collections import Counter
from functools import cache, cached_property
from typing import NamedTuple

from perseus_plugin_lint.references.files import Names, ProjectFiles
from perseus_plugin_lint.references.shapes import PROGRAM_SUFFIXES, is_program

_MOST_COMMITS = 5000
_MOST_MANIFEST_COMMITS = 500
_MOST_UNTRACKED = 200
_UNCOMMITTED = ""
_DIFF = ("--no-relative", "--name-status", "-z")


class _Change(NamedTuple):
    commit: str
    age: int
    """How many commits are newer."""


class _Log(NamedTuple):
    deletions: dict[str, _Change]
    ages: dict[str, int]
    """Of each file's last change."""


class History:
    def __init__(self, files: ProjectFiles) -> None:
        self.is_cut_short = False
        """The deadline left older commits unread."""
        self.rests_on_working_tree = False
        """An answer may change with the next `git add` or commit."""
        self._files = files
        self._git = cache(files.git)

    @cached_property
    def is_whole(self) -> bool:
        """Whether a file that git does not remember has never been there."""
        return self._git("rev-parse", "--is-shallow-repository", "HEAD").startswith("false")

    @cached_property
    def gone(self) -> Names:
        """Deleted files, and the folders that they were in. Some may exist again."""
        return Names(self._log.deletions)

    def text_before_deletion(self, gone: str, file: str) -> str:
        """`file` as it was while `gone` still existed, under whichever usual name it had then."""
        commit = self._deletion(gone).commit
        folder, revision = posixpath.dirname(file), f"{commit}^" if commit else "HEAD"
        names = dict.fromkeys([file, *(posixpath.join(folder, name) for name in ("AGENTS.md", "CLAUDE.md"))])
        texts = (self._git("cat-file", "blob", f"{revision}:{name}") for name in names)
        # A link's text is its target's name, with no line end.
        return next((text for text in texts if "\n" in text or " " in text), "")

    def new_name(self, gone: str) -> str | None:
        """Where a file or folder is now, through any number of renames."""
        seen = set()
        name: str | None = gone
        while name and name not in seen and not self._files.exists(name):
            seen.add(name)
            name = self._renamed(name) if name in self.gone.ending_in(name) else None
        return name if name not in seen else None

    def is_spelled_by_code(self, name: str, *, since_deletion_of: str = "") -> bool:
        """Whether a program has this name in a string, as it has for the files that it reads and writes elsewhere.

        Code that nobody has touched since a deletion proves nothing: it may be as stale as the prose.
        """
        options = (word for quote in "\"'" for start in (quote, "/") for word in ("-e", start + name + quote))
        sources = (f":(top)*{suffix}" for suffix in PROGRAM_SUFFIXES)
        found = self._git("grep", "-IlzF", "--full-name", *options, "--", *sources).split("\0")[:-1]
        if not since_deletion_of:
            return bool(found)
        deleted = self._deletion(since_deletion_of).age
        return any(self._log.ages.get(file, _MOST_COMMITS) < deleted for file in found)

    def removed_lines(self, file_name: str) -> list[str]:
        """The lines that files of this name have lost."""
        options = ("--no-relative", "--unified=0", "--", f":(top,glob,icase)**/{file_name}")
        log = self._git("log", "--format=", "--patch", f"--max-count={_MOST_MANIFEST_COMMITS}", *options)
        return re.findall(r"(?m)^-(?!--)(.*)", log + self._git("diff", "HEAD", *options))

    @cached_property
    def _log(self) -> _Log:
        uncommitted = self._git("diff", "HEAD", "--no-renames", *_DIFF)
        options = ("--format=%x00%H", "--no-renames", f"--max-count={_MOST_COMMITS}", *_DIFF)
        printed, is_whole = self._files.git_for_a_while(0.4, "log", *options)
        self.is_cut_short = not is_whole
        log = _Log({}, {})
        change = _Change(_UNCOMMITTED, 0)
        fields = iter((uncommitted + printed).split("\0")[:-1])
        for field in map(str.strip, fields):
            if len(field) > 1:
                change = _Change(field, change.age + 1)
            elif field and (name := next(fields, "")):
                log.ages.setdefault(name, change.age)
                if field == "D":
                    log.deletions.setdefault(name, change)
        return log

    def _deletion(self, gone: str) -> _Change:
        deletions = self._log.deletions
        change = deletions.get(gone) or next(one for name, one in deletions.items() if name.startswith(f"{gone}/"))
        self.rests_on_working_tree |= change.commit == _UNCOMMITTED
        return change

    def _renamed(self, gone: str) -> str | None:
        commit = self._deletion(gone).commit
        between = (f"{commit}^", commit) if commit else ("HEAD",)
        fields = self._git("diff", *between, "--find-renames", "--diff-filter=R", *_DIFF).split("\0")
        renames = dict(zip(fields[1::3], fields[2::3], strict=False))
        lost = [name for name, one in self._log.deletions.items() if one.commit == commit and _is_in(name, gone)]
        if not commit:
            renames = self._moves_unknown_to_git(lost) | renames
        if gone in renames:
            return renames[gone] if self._is_same_file(gone, renames[gone], commit) else None
        # A folder went where most of its code did, or most of its files if it had no code.
        lost = _code_among(lost)
        moves = ((old.removeprefix(gone), renames.get(old, "")) for old in lost)
        folders = Counter(new.removesuffix(rest) for rest, new in moves if rest and new.endswith(rest))
        folder, count = next(iter(folders.most_common(1)), ("", 0))
        if 2 * count <= len(lost):
            return None
        # The last files of a folder that was emptied bit by bit say little by joining one that was there already.
        ever = [name for name in self._log.deletions if _is_in(name, gone)]
        is_new = not self._git("ls-tree", "--full-tree", between[0], "--", folder or ".")
        return folder if is_new or 2 * count > len(_code_among(ever)) else None

    def _is_same_file(self, old: str, new: str, commit: str) -> bool:
        """Git pairs any empty file with any other."""
        if posixpath.basename(old) == posixpath.basename(new):
            return True
        return self._git("cat-file", "-s", f"{commit}^:{old}" if commit else f"HEAD:{old}").strip() != "0"

    def _moves_unknown_to_git(self, lost: list[str]) -> dict[str, str]:
        """Files that were moved without `git mv`, found by their content."""
        listed = self._git("ls-files", "-z", "--others", "--exclude-standard", "--full-name", ":/")
        untracked = [name for name in listed.split("\0")[:_MOST_UNTRACKED] if name and not name.endswith("/")]
        if not untracked:
            return {}
        paths = (str(self._files.root / name) for name in untracked)
        by_hash = dict(zip(self._git("hash-object", "--no-filters", "--", *paths).split(), untracked, strict=False))
        hashes = self._git("rev-parse", *(f"HEAD:{name}" for name in lost[:_MOST_UNTRACKED])).split()
        return {name: by_hash[blob] for name, blob in zip(lost, hashes, strict=False) if blob in by_hash}


def _code_among(names: list[str]) -> list[str]:
    return list(filter(is_program, names)) or names


def _is_in(name: str, folder: str) -> bool:
    return f"{name}/".startswith(f"{folder}/")
