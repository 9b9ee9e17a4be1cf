"""The named targets of a Makefile, read without running make, which would run the file's `$(shell …)`."""

import re
from collections.abc import Iterator

from perseus_directive_scripts.commands import Commands, each
from perseus_plugin_manifests import STACKS, Folder

_FILES = ("GNUmakefile", "makefile", "Makefile")
_RULE = r"([\w./+$%@ \t-]+?)&?::?(?![:=])(.*)"
_ASSIGNMENT = r"\s*(?:(?:export|override|private)\s+)*[^\s=;]+?\s*[:+?!]*="
_NO_RULES = ("vpath", "export", "unexport", "override", "undefine")
_MOST_INCLUDES = 20


def targets(folder: Folder) -> Iterator[Commands]:
    if not (file := folder.first(*_FILES)):
        return
    makefile = _Makefile(folder)
    makefile.read(file)
    # A Makefile below another is mostly a fragment of it, unless it shows that people call it.
    stands_alone = makefile.phony or any(folder.first(*names) for names in STACKS.values())
    if stands_alone or not folder.is_part_of(*_FILES):
        named = (name for name in makefile.targets if name in makefile.phony or not re.search(r"[./]", name))
        lines = each("make", (name for name in named if name[0] not in "._" and name.upper() != "FORCE"))
        yield Commands("Make", file, lines)


class _Makefile:
    def __init__(self, folder: Folder) -> None:
        self.phony: set[str] = set()
        self._folder = folder
        self._seen: set[str] = set()
        self._branches: list[list[dict[str, None]]] = [[{}]]  # of each open conditional, the targets of each branch
        self._has_else = [False]

    @property
    def targets(self) -> list[str]:
        """Those that exist whichever way the conditionals go."""
        return list(self._branches[0][0])

    def read(self, file: str) -> None:
        self._seen.add(file)
        defining = 0
        for line in self._folder.text(file).replace("\\\n", " ").split("\n"):
            words = line.partition("#")[0].replace("(", " (").split()
            if line.startswith("\t") or not words:
                continue
            if words[0] == "define" or (words[0] in _NO_RULES and words[1:2] == ["define"]):
                defining += 1
            elif defining:
                defining -= words[0] == "endef"
            elif words[0] in ("ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"):
                self._branch(words)
            elif words[0] in ("include", "-include", "sinclude"):
                for name in words[1:]:
                    if re.fullmatch(r"[\w./-]+", name) and name not in self._seen and len(self._seen) < _MOST_INCLUDES:
                        self.read(name)
            elif words[0] not in _NO_RULES:
                self._rule(line.partition("#")[0])

    def _branch(self, words: list[str]) -> None:
        if words[0].startswith("if"):
            self._branches.append([{}])
            self._has_else.append(False)
        elif len(self._branches) > 1 and words[0] == "else":
            self._branches[-1].append({})
            self._has_else[-1] = len(words) == 1
        elif len(self._branches) > 1:
            first, *others = self._branches.pop()
            if self._has_else.pop():
                self._branches[-1][-1] |= {name: None for name in first if all(name in other for other in others)}

    def _rule(self, line: str) -> None:
        if ":" not in line:
            return
        for _ in range(10):  # references nest, and may hold colons
            line = re.sub(r"\$(?:\([^()]*\)|\{[^{}]*\})", "$", line)
        rule = re.match(_RULE, line)
        if rule and not re.match(_ASSIGNMENT, rule[2]):
            names = [name for name in rule[1].split() if "$" not in name and "%" not in name]
            if names == [".PHONY"]:
                self.phony.update(rule[2].split())
            self._branches[-1][-1] |= dict.fromkeys(names)
