"""Where a path in one file may lead today. It may start at the file's folder or at any above, up to the root."""

import posixpath
import re
from collections.abc import Iterable

from perseus_core import closest
from perseus_plugin_lint.references.files import ProjectFiles

_SHIPPED_FOLDER = re.compile(r".*(?:template|scaffold|skeleton|cookiecutter|fixtures).*|assets|testdata|stubs")
_NEVER_IN_A_CLONE = re.compile(r"(?:^|/)(?:\.git|node_modules|\.?venv|site-packages|__pycache__)(?:/|$)|\.local\b")


class Places:
    def __init__(self, files: ProjectFiles, file: str) -> None:
        self.files = files
        self.file = file
        parts = file.split("/")[:-1]
        self.is_about_another_project = any(map(_SHIPPED_FOLDER.fullmatch, parts))
        self._bases = ["/".join(parts[:depth]) for depth in range(len(parts), -1, -1)]

    def of(self, name: str) -> list[str]:
        bases = [""] if name.startswith("/") else self._bases
        joined = (posixpath.normpath(posixpath.join(base, name.lstrip("/"))) for base in bases)
        return [place for place in joined if place.partition("/")[0] != ".."]

    def is_accounted_for(self, name: str) -> bool:
        """It exists, or a clone is not expected to have it."""
        files, places = self.files, self.of(name)
        if not places or any(map(files.exists, places)) or _NEVER_IN_A_CLONE.search(name):
            return True
        # Below a folder that is ignored whole, as `.claude/` often is, every name would count as expected.
        ignored = tuple(f"{base}/" for base in self._bases if base and files.is_ignored(base))
        places = [place for place in places if not place.startswith(ignored)] or places
        return any(files.is_ignored(place) or files.is_in_submodule(place) for place in places)

    def is_somewhere(self, name: str) -> bool:
        """Prose often leaves out the folders that its section is about, or spells a path as a module."""
        suffixes = ("", ".py", ".js", ".ts", ".tsx", ".go", ".md", ".in", ".example")
        forms = (name.replace(".", "/"), re.sub(r"\.js$", ".ts", name), *(name + suffix for suffix in suffixes))
        return any(map(self.files.ending_in, forms)) or any(map(self.files.exists, self.of(name)))

    def meant_by(self, name: str) -> str | None:
        """The only file of that name elsewhere, or one beside it whose name is a slip away."""
        names = self.files.names
        folder, last = posixpath.split(name)
        parents = {*self.of(folder or "."), *names.ending_in(folder)}
        siblings = (one for one in (*names.files, *names.folders) if (posixpath.dirname(one) or ".") in parents)
        return _only([one for one in names.ending_in(last) if one != self.file]) or _slip_for(last, siblings)

    def hint_for(self, name: str, fact: str = "") -> str:
        advice = f"{fact}; " * bool(fact) + "correct or remove the mention"
        return f"did you mean {meant}?" if (meant := self.meant_by(name)) else advice


def _only(names: list[str]) -> str | None:
    return names[0] if len(names) == 1 else None


def _slip_for(last: str, siblings: Iterable[str]) -> str | None:
    by_last = {posixpath.basename(name).lower(): name for name in siblings}
    stem = posixpath.splitext(last.lower())[0]
    same_stem = _only([name for key, name in by_last.items() if posixpath.splitext(key)[0] == stem])
    return same_stem or by_last.get(closest(last.lower(), by_last) or "")
