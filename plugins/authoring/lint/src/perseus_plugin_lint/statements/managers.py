"""Judging which package manager prose tells the reader to use."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property

from perseus_plugin_lint.references.files import ProjectFiles
from perseus_plugin_lint.references.history import History
from perseus_plugin_lint.references.mentions import Mention, part_of
from perseus_plugin_lint.references.rot import Rot
from perseus_plugin_lint.references.wording import (
    is_advised_against,
    is_elsewhere,
    is_of_another_revision,
    says_it_is_gone,
)
from perseus_plugin_lint.statements.subjects import is_of_the_project

_RIVALS = (
    {
        "npm": ("package-lock.json", "npm-shrinkwrap.json"),
        "yarn": ("yarn.lock",),
        "pnpm": ("pnpm-lock.yaml",),
        "bun": ("bun.lock", "bun.lockb"),
    },
    {"uv": ("uv.lock",), "poetry": ("poetry.lock",), "pdm": ("pdm.lock",), "pipenv": ("Pipfile.lock",)},
)
_NAME = "(" + "|".join(name for rivals in _RIVALS for name in rivals) + ")"
_ADVICE = re.compile(
    rf"\b(?:us(?:e|es|ing)|managed (?:with|by)|package manager(?: is)?)[\s:*`]+{_NAME}"
    rf"(?=[*`]*(?:\s*$|[.,;)\n]|\s+(?:for|to|as|and|only|not|instead|rather|over|workspaces|v?\d|\()))",
    re.IGNORECASE,
)
_RIVALS_RULED_OUT = re.compile(
    rf"\b(?:(?:do not|don't|not|never)(?: use)?|instead of|rather than|over)(?:[\s*`,/]+(?:n?or )?[*`]*{_NAME}\b)+",
    re.IGNORECASE,
)
_INSTALL = re.compile(rf"(?:^|&& |\$ )\s*{_NAME} (?:install|ci|sync|i)(?: +--(?!global)[\w-]+)*\s*(?:$|&&)")
_ANY_USE = re.compile(r"(?:^|&& |\$ )\s*(yarn|pnpm|poetry|pdm|pipenv) (?!dlx|global|create|.* -g\b)[a-z]")


class ManagerJudge:
    def __init__(self, files: ProjectFiles, history: History) -> None:
        self._files = files
        self._history = history

    def judge(self, mention: Mention) -> Iterator[Rot]:
        is_command = mention.kind == "command"
        plain = (_INSTALL if is_command else _ADVICE).search(mention.text)
        if not (found := plain or (_ANY_USE.search(mention.text) if is_command else None)):
            return
        said, named = part_of(mention, *found.span(1)), found[1].lower()
        rivals = next(rivals for rivals in _RIVALS if named in rivals)
        in_use = {name: locks[0] for name in rivals if (locks := self._locks(rivals[name]))}
        if len(in_use) != 1 or named in in_use or named in self._declared:
            return
        ((current, lock),) = in_use.items()
        # "Use yarn, never npm" advises against only the other.
        said = said._replace(after=_RIVALS_RULED_OUT.sub("", said.after))
        sentence = f"{said.before} {said.after}".lower()
        if re.search(rf"\b{current}\b", sentence) or is_advised_against(said) or says_it_is_gone(said):
            return
        if is_elsewhere(said) or is_of_another_revision(said) or any(map(self._files.is_ignored, rivals[named])):
            return
        # Only a lock file at the root or in the same folder gave way to this one. Any other was another package's.
        folder = posixpath.dirname(lock)
        formers = (former for name in rivals[named] for former in self._history.gone.ending_in(name))
        was_used = any(posixpath.dirname(former) in ("", folder) for former in formers)
        # A lock file deep in the tree may be one example's own.
        is_ours = "/" not in lock and is_of_the_project(self._files, said.before, said.after)
        if was_used or (plain and is_ours):
            # A bare install command may be for a folder that has no lock file, or for the project's users.
            is_certain = is_ours and (was_used or not is_command)
            correction = f"says to use {named}; the project uses {current} (`{lock}`)" if is_certain else ""
            message, hint = f"the project does not use {named}", f"it uses {current}: the only lock file is {lock}"
            yield Rot(said, "stale-manager", message, hint, named, correction)

    def _locks(self, names: tuple[str, ...]) -> list[str]:
        found = [name for name in names if self._files.exists(name)]
        return found or sorted((lock for name in names for lock in self._files.ending_in(name)), key=posixpath.dirname)

    @cached_property
    def _declared(self) -> set[str]:
        """By a manifest, whether or not its lock file is committed."""
        names = self._files.names
        manifests = "\n".join(
            map(self._files.text, [*names.ending_in("package.json"), *names.ending_in("pyproject.toml")])
        )
        return set(map("".join, re.findall(r'(?m)"packageManager"\s*:\s*"(\w+)|^\[tool\.(poetry|pdm)\]', manifests)))
