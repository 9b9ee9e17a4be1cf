"""The named targets of a Makefile, read without running make, which would run the file's `$(shell …)`."""

import re
from collections.abc import Iterator

from perseus_plugin_manifests.facts import Command, Commands, Reader, named
from perseus_plugin_manifests.folders import Folder
from perseus_plugin_manifests.stacks import STACKS

_FILES = ("GNUmakefile", "makefile", "Makefile")
_RULE = r"((?:[\w./+$%@ \t-]|\\:)+?)&?::?(?![:=])(.*)"
_ASSIGNMENT = r"\s*(?:(?:export|override|private)\s+)*([^\s=;]+?)\s*([:+?!]*)=(.*)"
_REFERENCE = r"\$(?:\(([^()]*)\)|\{([^{}]*)\})"
_NO_RULES = ("vpath", "export", "unexport", "override", "undefine")
_MOST_INCLUDES = 100
_LONGEST_LINE = 20_000


def targets(folder: Folder) -> Iterator[Commands]:
    file = folder.first(*_FILES)
    makefile = _Makefile(folder)
    makefile.read(file)
    # A Makefile below another is mostly a fragment of it, unless it shows that people call it.
    stands_alone = makefile.phony or any(folder.matching(*names) for names in STACKS.values())
    is_called = bool(stands_alone) or not folder.is_part_of(*_FILES)
    certain = set(makefile.targets)
    items = [
        command._replace(
            is_private=not (is_called and name in certain and makefile.is_for_people(name)),
            needs=makefile.needs.get(name, ""),
        )
        for name in makefile.recipes
        for command in named("make", {name: makefile.body(name)})
    ]
    if goal := makefile.default_goal:
        items.append(Command("make", "(default)", f"make {goal}", is_private=True))
    yield Commands("Make", file, items, "make", frozenset(makefile.patterns), makefile.is_complete)


class _Makefile:
    def __init__(self, folder: Folder) -> None:
        self.phony: set[str] = set()
        self.recipes: dict[str, list[str]] = {}
        self.needs: dict[str, str] = {}
        self.patterns: set[str] = set()
        self.is_complete = True
        self._folder = folder
        self._seen: set[str] = set()
        self._variables: dict[str, str] = {"MAKE": "make", "CURDIR": "."}
        self._prerequisites: dict[str, list[str]] = {}
        self._evaluated: list[str] = []  # lines that can add to any target
        self._current: list[str] = []
        self._branches: list[list[dict[str, None]]] = [[{}]]  # of each open conditional, the targets of each branch
        self._has_else = [False]

    @property
    def targets(self) -> list[str]:
        """Those that exist whichever way the conditionals go."""
        return list(self._branches[0][0])

    @property
    def default_goal(self) -> str:
        return self._variables.get(".DEFAULT_GOAL") or next((name for name in self.recipes if name[0] != "."), "")

    def is_for_people(self, name: str) -> bool:
        is_file = "." in name or ("/" in name and ("$@" in "".join(self.recipes[name]) or self._is_needed(name)))
        return (name in self.phony or not is_file) and name[0] not in "._" and name.upper() != "FORCE"

    def body(self, name: str) -> str:
        before = [f"make {other}" for other in self._prerequisites[name] if other in self.recipes]
        if not (before or self.recipes[name]):  # all that it does is behind names that only make can work out
            before = [f"make {other}" for other in self._prerequisites[name]] or self._evaluated[:1]
        return "\n".join(before + [self._expanded(line).lstrip("@-+ \t") for line in self.recipes[name]])

    def read(self, file: str) -> None:
        self._seen.add(file)
        defining, unset = 0, ""
        for line in self._folder.text(file).replace("\\\n", " ").split("\n"):
            code = re.split(r"(?<!\\)#", line, maxsplit=1)[0]
            words = code.replace("(", " (").split()
            if line.startswith("\t") and not defining:
                for name in self._current:
                    self.recipes[name].append(line)
                    if unset and re.match(r"\s*@?(?:echo|exit|\$\(error)", line):
                        self.needs[name] = unset
            elif not words:
                continue
            elif words[0] == "define" or (words[0] in _NO_RULES and words[1:2] == ["define"]):
                defining += 1
            elif defining:
                defining -= words[0] == "endef"
            elif words[0] in ("ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"):
                self._branch(words)
                unset = words[-1] if words[0] == "ifndef" and words[-1] not in self._variables else ""
            elif words[0] in ("include", "-include", "sinclude"):
                self._include(code.strip().removeprefix(words[0]))
            else:
                self._statement(code, words[0])

    def _is_needed(self, name: str) -> bool:
        return self._folder.has(name) or any(name in others for others in self._prerequisites.values())

    def _include(self, names: str) -> None:
        for pattern in self._expanded(re.sub(r"\$\(wildcard\s+((?:[^()]|\([^()]*\))*)\)", r"\1", names)).split():
            found = [] if "$" in pattern else self._folder.glob(pattern)
            self.is_complete &= bool(found) or pattern.endswith((".env", ".d")) or "*" in pattern
            for name in found:
                if name not in self._seen and len(self._seen) < _MOST_INCLUDES:
                    self.read(name)

    def _expanded(self, text: str) -> str:
        """With the values of plain variables. What only make could work out stays as written."""
        for _ in range(4):
            if "$" in text and len(text) < _LONGEST_LINE:
                text = re.sub(_REFERENCE, lambda found: self._variables.get(found[1] or found[2], found[0]), text)
        return text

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

    def _statement(self, line: str, first: str) -> None:
        if (assigned := re.match(_ASSIGNMENT, line)) and ":" not in assigned[1]:
            name, operator, value = assigned.groups()
            if operator in ("+", "!") or len(value) > 500 or (len(self._branches) > 1 and name in self._variables):
                self._variables[name] = f"$({name})"
            elif operator != "?" or name not in self._variables:
                self._variables[name] = value.strip()
        elif first not in _NO_RULES:
            self._evaluated += re.findall(r"^\s*(\$[({](?:eval|foreach|call))\b", line)
            self.is_complete &= not self._evaluated
            self._rule(line)

    def _rule(self, line: str) -> None:
        if ":" not in line:
            return
        line, _, recipe = line.partition(";")
        if line.startswith(".PHONY"):
            line = self._expanded(line)
        spelled_out = self._expanded(line).partition(":")[0].replace("%", "*").split()
        is_known = not any("$" in name or name == "*" for name in spelled_out)
        for _ in range(10):  # references nest, and may hold colons
            line = re.sub(_REFERENCE, "$", line)
        rule = re.match(_RULE, line)
        if not rule or re.match(_ASSIGNMENT, rule[2]):
            return
        names, needed = (part.replace("\\:", ":").split() for part in rule.groups())
        self._current = [name for name in names if "$" not in name and "%" not in name]
        computed = {re.sub(r"[$%]+", "*", name) for name in names if name not in self._current}
        self.patterns |= computed - {"*"}
        self.patterns.update(spelled_out if is_known and "*" in computed else ())
        self.is_complete &= is_known or "*" not in computed
        if names == [".PHONY"]:
            self.phony.update(needed)
        for name in self._current:
            self.recipes.setdefault(name, []).extend(filter(None, [recipe]))
            self._prerequisites.setdefault(name, []).extend(needed)
        self._branches[-1][-1] |= dict.fromkeys(self._current)


READER = Reader("Make", _FILES, targets)
