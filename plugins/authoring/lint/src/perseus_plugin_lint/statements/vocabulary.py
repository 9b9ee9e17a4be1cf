"""The words that a project's code and settings use today, and those that git shows they have lost."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from typing import NamedTuple

from perseus_plugin_lint.references.files import ProjectFiles

_PROSE_SUFFIXES = (".md", ".mdc", ".mdx", ".rst", ".adoc", ".cursorrules", ".windsurfrules", ".clinerules")
_NOISE_SUFFIXES = (".lock", "-lock.json", "-lock.yaml", ".sum", ".svg", ".map", ".min.js")
_NOT_CODE = (*_PROSE_SUFFIXES, *_NOISE_SUFFIXES)
_ONLY_CODE = (":/", *(f":(top,exclude,icase)*{suffix}" for suffix in _NOT_CODE))
_WORD_BYTES = bytes(byte if chr(byte).isascii() and (chr(byte).isalnum() or byte == 95) else 32 for byte in range(256))
_MOST_FILE_BYTES = 2**20
_MOST_REVISIONS = 12
_RECENT_COMMITS = 30
_MOST_FILES = 20
_TOKEN = re.compile(r"\w+|\S")


class Loss(NamedTuple):
    lines: list[tuple[str, str]]
    """Each file and line that had the word."""
    successor: str
    """The word that now stands in its place in those lines, if there is one."""


class Vocabulary:
    def __init__(self, files: ProjectFiles) -> None:
        self._files = files
        self._git = cache(files.git)

    def has(self, word: str) -> bool:
        return word.encode() in self._words

    def losses(self, file: str, lines_by_word: Mapping[str, int]) -> dict[str, Loss]:
        """Of these words, which `file` has on these lines, those that the code had then or lately."""
        if not lines_by_word:
            return {}
        written = self._blame(file)
        by_revision: dict[str, list[str]] = defaultdict(list)
        for word, line in lines_by_word.items():
            by_revision[written.get(line, "HEAD")].append(word)
        found: dict[str, Loss] = {}
        for revision, words in sorted(by_revision.items(), key=lambda pair: -len(pair[1]))[:_MOST_REVISIONS]:
            found |= self._lost_since(revision, words)
        for revision, words in self._recent_removals(lines_by_word.keys() - found.keys()):
            found = self._lost_since(revision, words) | found
        return found

    @cached_property
    def _words(self) -> set[bytes]:
        words: set[bytes] = set()
        for name in self._files.names.files:
            path = self._files.root / name
            if not name.lower().endswith(_NOT_CODE) and path.is_file() and not path.is_symlink():
                with suppress(OSError), path.open("rb") as file:
                    data = file.read(_MOST_FILE_BYTES)
                    words.update(() if b"\0" in data else data.translate(_WORD_BYTES).split())
        return words

    def _blame(self, file: str) -> dict[int, str]:
        printed = self._git("blame", "--porcelain", "-w", "--", str(self._files.root / file))
        headers = re.findall(r"(?m)^([0-9a-f]{40,64}) \d+ (\d+)", printed)
        return {int(line): commit for commit, line in headers if commit.strip("0")}

    def _recent_removals(self, words: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
        """For prose that was written, or reworded, after the code had changed."""
        if not (words := sorted(words)):
            return
        commits = self._git("rev-list", f"--max-count={_RECENT_COMMITS}", "--no-merges", "HEAD").split()
        options = ("--no-walk=unsorted", "--format=%x00%H", "--patch", "--unified=0", "--no-relative")
        # A patch may hold a NUL too, and none of its text may reach git as a revision.
        entries = re.split(r"(?m)^\0([0-9a-f]{40,64})$", self._git("log", *options, *commits, "--", *_ONLY_CODE))
        for commit, patch in zip(entries[1::2], entries[2::2], strict=True):
            removed = set(re.findall(r"\w+", "".join(re.findall(r"(?m)^-.*\n", patch))))
            if lost := [word for word in words if word in removed]:
                words = [word for word in words if word not in removed]
                yield f"{commit}^", lost

    def _lost_since(self, revision: str, words: list[str]) -> dict[str, Loss]:
        pattern = "|".join(words)
        printed = self._git("grep", "-IzE", "--full-name", "-e", pattern, revision, "--", *_ONLY_CODE)
        rows = [row.removeprefix(f"{revision}:").partition("\0")[::2] for row in printed.split("\n")]
        held = {word: [(file, line) for file, line in rows if re.search(rf"\b{word}\b", line)] for word in words}
        return {word: Loss(lines, self._successor(word, revision, lines)) for word, lines in held.items() if lines}

    def _successor(self, word: str, revision: str, lines: list[tuple[str, str]]) -> str:
        files = [f":(top,literal){file}" for file in dict.fromkeys(file for file, _ in lines)][:_MOST_FILES]
        patch = self._git("diff", revision, "--unified=0", "--no-relative", "--", *files)
        votes: Counter[str] = Counter()
        for hunk in patch.split("\n@@"):
            sides = (re.findall(rf"(?m)^\{sign}(?!\{sign}\{sign} )(.*)", hunk) for sign in "-+")
            removed, added = ([_TOKEN.findall(line) for line in side] for side in sides)
            # From both ends, since a line that was added or dropped shifts those after it.
            for old, new in (*zip(removed, added, strict=False), *zip(removed[::-1], added[::-1], strict=False)):
                changes = {pair for pair in zip(old, new, strict=False) if pair[0] != pair[1]}
                if len(old) == len(new) > 2 and len(changes) == 1 and (change := changes.pop())[0] == word:
                    # Where more than the name changed, something else may merely stand in the same place.
                    is_renamed = word.isdigit() or len(removed) == len(added) <= 3 or _parts(word) & _parts(change[1])
                    votes.update([change[1]] if is_renamed and re.match(r"\w", change[1]) else [])
        return next(iter(votes)) if len(votes) == 1 else ""


def _parts(name: str) -> set[str]:
    return {part.lower() for part in re.findall(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}", name)}
