"""Judging the scripts, targets, recipes and tasks that a command calls."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache, cached_property

from perseus_core import closest
from perseus_plugin_lint.references.files import ProjectFiles
from perseus_plugin_lint.references.history import History
from perseus_plugin_lint.references.mentions import Mention
from perseus_plugin_lint.references.rot import Rot
from perseus_plugin_lint.references.wording import (
    is_advised_against,
    is_elsewhere,
    is_placeholder,
    is_supposed,
    looks_back,
    says_it_is_gone,
)
from perseus_plugin_manifests import Declared, section

_WORD = re.compile(r"""&&|[;|&(]|(?:"[^"]*"|'[^']*'|\$\([^)]*\)|[^\s;|&()])+""")
_SEPARATORS = frozenset({"&&", ";", "|", "&", "("})
_PREFIX = re.compile(r"[$%>]|sudo|time|env|exec|\w+=.*")
_NAME = re.compile(r"[A-Za-z_][\w:-]*(?<!:)")
_TAKES_A_VALUE = re.compile(
    r"-[CfFwdp]|--(?:directory|file|justfile|prefix|workspace|filter|dir|cwd|with|extra|group|package|project|python)"
)
_ENGLISH = re.compile(r"an?|any|changes|it|sure|the|this|your")
_USUAL_SCRIPT = re.compile(r".+:.+|bench|build|clean|coverage|dev|docs|e2e|fix|fmt|format|lint|start|test|typecheck")
_BUILT_IN = re.compile(r"add|bin|config|init|install|link|list|pack|publish|remove|run|update|version")
_PYTHON_RUNNERS = frozenset({"uv", "poetry", "pdm", "rye", "pixi", "hatch"})
_PYTHON_TASKS = ("python", "poe", "pdm", "rye", "pixi", "hatch", "taskipy")
# The words that call a task, and its runner.
_TASK_CALLS = {"task": "task", "mise run": "mise", "deno task": "deno", "composer run": "composer"}

Word = re.Match[str]


class ScriptJudge:
    def __init__(self, files: ProjectFiles, history: History) -> None:
        self._files = files
        self._history = history
        self._declared = cache(lambda runner: files.manifests.declared(runner))

    def judge(self, command: Mention) -> Iterator[Rot]:
        if says_it_is_gone(command) or is_elsewhere(command):
            return
        for program, *arguments in _simple_commands(command.text):
            for word, what, defined in self._undefined(program, _operands(arguments)):
                name = word[0]
                if _NAME.fullmatch(name) and not is_placeholder(name):
                    meant = closest(name, defined.names) or "".join(get_close_matches(name, sorted(defined.names), 1))
                    hint = f"did you mean {meant}?" if meant else "correct or remove the mention"
                    place = command._replace(start=command.start + word.start())
                    message = f"{defined.file} has no {what} {name}"
                    is_plain = not (is_supposed(command) or is_advised_against(command) or looks_back(command))
                    is_certain = is_plain and self._was_declared(name, defined.file)
                    correction = f"names the {what} `{name}`; {defined.file} no longer has it" if is_certain else ""
                    yield Rot(place, "dead-script", message, hint, name, correction)

    def _undefined(self, program: Word, operands: list[Word]) -> Iterator[tuple[Word, str, Declared]]:
        name, first = program[0], operands[0][0] if operands else ""
        if name in ("make", "gmake", "just"):
            if operands and not _ENGLISH.fullmatch(first):
                yield from self._targets(name, operands)
        elif name in ("npm", "pnpm", "yarn", "bun"):
            if (script := self._npm_script(name, operands)) and _lacks(self._npm, script):
                yield script, "script", self._npm
        elif runner := _TASK_CALLS.get(name) or _TASK_CALLS.get(f"{name} {first}"):
            # `task` is a common word, and mise also runs tasks that are files or the user's own.
            for task in operands[name != "task" :][:1]:
                if _lacks(declared := self._declared(runner), task) and self._was_declared(task[0], declared.file):
                    yield task, "task", declared
        elif (script := self._python_script(program, operands)) and _lacks(self._python, script):
            yield script, "script", self._python

    def _targets(self, program: str, operands: list[Word]) -> Iterator[tuple[Word, str, Declared]]:
        is_just = program == "just"
        defined = self._declared("just" if is_just else "make")
        # What follows a recipe is its arguments.
        for word in operands[:1] if is_just else operands:
            is_module = is_just and any(name.startswith(f"{word[0]}::") for name in defined.names)
            if _lacks(defined, word) and not is_module and (is_just or not self._files.exists(word[0])):
                yield word, "recipe" if is_just else "target", defined

    def _was_declared(self, name: str, manifest: str) -> bool:
        entry = re.compile(rf"""\s*(?:\[tasks\.)?["'@]?{re.escape(name)}["']?(?:\]|\s*[:=](?!\w)| [^:]*:$)""")
        return any(map(entry.match, self._history.removed_lines(manifest.rpartition("/")[2])))

    @cached_property
    def _python(self) -> Declared:
        found = [one for one in map(self._declared, _PYTHON_TASKS) if one.file]
        manifest = next(iter(self._files.manifests.holding("pyproject.toml")), None)
        file = found[0].file if found else "" if manifest is None else f"{manifest}/pyproject.toml".lstrip("/")
        names = frozenset(name for one in found for name in one.names)
        return Declared(file, names, is_complete=all(one.is_complete for one in found))

    @cached_property
    def _npm(self) -> Declared:
        """A script with an empty body is listed nowhere, but npm runs it."""
        declared = self._declared("npm")
        return declared._replace(names=declared.names.union(self._package_keys("scripts")))

    @cached_property
    def _npm_programs(self) -> set[str]:
        return self._package_keys("dependencies", "devDependencies", "bin")

    def _package_keys(self, *tables: str) -> set[str]:
        manifests = [folder.data("package.json") for folder in self._files.manifests.folders]
        return {name for one in manifests for table in tables for name in section(one, table)}

    def _npm_script(self, program: str, operands: list[Word]) -> Word | None:
        first = operands[0][0] if operands else ""
        is_explicit = first in ("run", "run-script")
        script = next(iter(operands[is_explicit:]), None)
        if script is None or script[0] == "env":
            return None
        if program == "npm":
            return script if is_explicit or first == "test" else None
        if program == "pnpm" and is_explicit:
            return script
        # The others run a dependency's program, or a command of their own, by the same words.
        name = script[0]
        if (program == "bun" and not is_explicit) or _BUILT_IN.fullmatch(name) or name in self._npm_programs:
            return None
        return script if _USUAL_SCRIPT.fullmatch(name) or name in self._former_npm_scripts else None

    def _python_script(self, program: Word, operands: list[Word]) -> Word | None:
        """Any dependency can bring a program, so a name counts only if it was the project's own, or nearly is."""
        python = self._python
        if not python.file:
            return None
        is_run = program[0] in _PYTHON_RUNNERS and len(operands) > 1 and operands[0][0] == "run"
        script, *arguments = operands[1:] if is_run else (program, *operands)
        if script[0] == "poe":
            return arguments[0] if arguments and python.names else None
        if is_run and len(script[0]) > 4 and closest(script[0], python.names):
            return script
        return script if (is_run or arguments) and script[0] in self._former_python_scripts else None

    @cached_property
    def _former_npm_scripts(self) -> set[str]:
        return self._removed("package.json", r'\s{4,}"([\w:-]+)"\s*:\s*"[A-Za-z.]')

    @cached_property
    def _former_python_scripts(self) -> set[str]:
        return self._removed("pyproject.toml", r"""\s*["']?([\w-]+)["']?\s*=\s*["'][\w.]+:[A-Za-z_][\w.]*["']""")

    def _removed(self, manifest: str, entry: str) -> set[str]:
        return {match[1] for line in self._history.removed_lines(manifest) if (match := re.match(entry, line))}


def _lacks(defined: Declared, word: Word) -> bool:
    return bool(defined.file) and defined.is_complete and not defined.has(word[0])


def _simple_commands(text: str) -> Iterator[list[Word]]:
    words: list[Word] = []
    for word in _WORD.finditer(text):
        if word[0] in _SEPARATORS:
            yield from [words] if words else []
            words = []
        elif words or not _PREFIX.fullmatch(word[0]):
            words.append(word)
    yield from [words] if words else []


def _operands(arguments: list[Word]) -> list[Word]:
    """Without options, their values and variables, and up to what is no longer part of the call."""
    operands: list[Word] = []
    previous = ""
    for word in arguments:
        if word[0] in ("--", "--if-present") or word[0].lstrip("12")[:1] in (">", "<") or word[0] in ("-", "—", "→"):
            return [] if word[0] == "--if-present" else operands
        if not word[0].startswith("-") and "=" not in word[0] and not _TAKES_A_VALUE.fullmatch(previous):
            operands.append(word)
        previous = word[0]
    return operands
