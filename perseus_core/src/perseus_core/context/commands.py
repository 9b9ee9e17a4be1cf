"""Commands: gated ones that a source chose, fixed ones that a plugin chose, and git."""

import os
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from perseus_core.config import keys
from perseus_core.context.base import CLIP_MARGIN
from perseus_core.context.files import FileAccess
from perseus_core.directive import Call
from perseus_core.document import Input
from perseus_core.errors import DirectiveError, RefusedError
from perseus_core.files.text import stamp
from perseus_core.locations import git_folders, git_root
from perseus_core.markdown import code_span
from perseus_core.outside import git
from perseus_core.outside.results import CommandResult
from perseus_core.system import ShellKind, find_program, program_folders, shell_kind, shell_quote

Command = str | Sequence[str]
"""A string goes to the shell; a list of arguments does not."""
_Cap = tuple[int, str] | None
_Env = Mapping[str, str] | None


class CommandAccess(FileAccess):
    _cleared = False

    @property
    def cleared(self) -> bool:
        """Whether the gates were checked for the whole call."""
        return self._cleared

    @property
    def shell_kind(self) -> ShellKind:
        """Whose rules of quoting apply to a command that is given as a string."""
        return shell_kind(self.config[keys.SHELL])

    def begin(self, call: Call) -> None:
        """Make `call` the one that is running, if its gates allow it."""
        self.call, self._cleared = call, False
        if "shell" in call.directive.effects and not call.directive.commands:
            for command in call.commands():
                self.require_command(command)
            self._cleared = True

    def run(
        self, command: Command, *, timeout: float | None = None, max_bytes: int | None = None, text: str | None = None
    ) -> CommandResult:
        """Run in the workspace, if the gates or an approval allow it. `text` is one more argument for a shell."""
        if "shell" not in self.call.directive.effects:
            raise self.refuse(RefusedError("it may not run commands", 'declare effects=("shell",)'))
        if not self.cleared:
            self.require_command(_shown(command, text))
        if text is not None:
            command = f"{_shown(command)} {shell_quote(text, self.shell_kind)}"
        self._run.real_folders.clear()  # a command can move links, and make files
        self._run.ignored_paths = {}
        return self.run_trusted(command, timeout=timeout, max_bytes=max_bytes)

    def capture(
        self, command: Command, *, timeout: float | None = None, cap: _Cap = None, text: str | None = None
    ) -> str:
        """The stdout of a command that succeeds, cut at `cap` (bytes, and the key that sets them). Else it raises."""
        limit, key = cap or (self.config[keys.MAX_COMMAND_BYTES], keys.MAX_COMMAND_BYTES.key)
        seconds = timeout or self.config[keys.COMMAND_TIMEOUT]
        result = self.run(command, timeout=seconds, max_bytes=limit, text=text)
        shown = code_span(_shown(command, text)[:200])
        if result.timed_out:
            self.time_left()
            raise DirectiveError(f"{shown} timed out after {seconds:g} s", "raise timeout= or render.query_timeout_s")
        if result.code and not result.truncated:
            details = self.clip(
                (result.stdout.strip() or result.stderr.strip()), limit or keys.MIB, "its output", key=key
            )
            raise DirectiveError(f"{shown} exited {result.code}", details=details)
        if limit is None:
            return result.stdout
        said = len(self.notices)
        stdout = self.clip(result.stdout, limit, "the output", key=key)
        if result.truncated and len(self.notices) == said:  # it shrank when its colour codes went
            self.note_cut("the output", limit, key)
        return stdout

    def require_command(self, command: str) -> None:
        if refusal := self.engine.policy.refusal(self.call, command):
            source = self._run.document.source
            if source and source != self.engine.source:
                refusal.hint = refusal.hint.replace("trust allow", f"trust allow {source}")
            raise self.refuse(refusal)

    def run_trusted(
        self, command: Command, *, timeout: float | None = None, max_bytes: int | None = None
    ) -> CommandResult:
        """Run without a gate. Only for a fixed program of your code's choosing, or one from a guarded setting."""
        seconds = min(timeout or self.config[keys.COMMAND_TIMEOUT], self.time_left())
        return self._execute(command, _shown(command), seconds, max_bytes)

    def git(self, *arguments: str, timeout: float = 10, max_bytes: int = 4 * keys.MIB) -> CommandResult:
        """A read-only git command, ungated: no shell, no lock, and no program that the repository's config names."""
        root = git_root(self.workspace)
        for file in git.state_files(root) if root else [self.workspace / ".git"]:
            self.track(file)
        environ = git.git_environment(self.engine.environ)
        if arguments[0] in git.READS_WORKTREE and git.may_have_filters(self.workspace):
            filters = self._execute(git.git_argv(git.LIST_FILTERS), "", timeout, keys.MIB, environ)
            if filters.truncated or filters.timed_out or filters.code > 1:
                return CommandResult(filters.code or 1, "", filters.stderr, timed_out=filters.timed_out)
            environ = git.git_environment(self.engine.environ, filters.stdout)
        return self._execute(git.git_argv(arguments), _shown(("git", *arguments)), timeout, max_bytes, environ)

    def tracked_files(self) -> tuple[str, ...] | None:
        """The workspace's files that git tracks, as sorted relative paths with `/`; None outside a repository.

        Every clone of a commit has the same ones, so unlike `git` this leaves a result the same for everyone.
        """
        root = git_root(self.workspace)
        index = git_folders(root)[0] / "index" if root else self.workspace / ".git"
        self._inputs.append(Input("tracked", str(index), stamp(index)))
        if root and self._run.tracked_files is None:
            listed = self._list_by_git(("ls-files", "-z"), self.workspace)
            self._run.tracked_files = listed and tuple(dict.fromkeys(listed.stdout.split("\0")[:-1]))
        return self._run.tracked_files

    def _ignored_by_git(self, folder: Path) -> frozenset[str] | None:
        if folder not in (known := self._run.ignored_paths):
            listed = self._list_by_git(git.LIST_IGNORED, folder)
            known[folder] = listed and git.ignored_paths(folder, listed.raw)
        return known.get(folder)

    def _list_by_git(self, arguments: Sequence[str], folder: Path) -> CommandResult | None:
        if not find_program("git", environ := git.git_environment(self.engine.environ)):
            return None
        listed = self._start(["git", "-C", str(folder), *arguments], 10, 256 * keys.MIB, environ)
        return listed if listed.ok and not listed.truncated else None

    def _execute(
        self, command: Command, shown: str, timeout: float, cap: int | None, git_env: _Env = None
    ) -> CommandResult:
        self.record.volatile = True
        result = self._start(command, timeout, cap, git_env)
        if shown:
            self._inputs.append(
                Input("command", self._run.redact(shown), f"{zlib.crc32(result.raw):x}" if git_env else "")
            )
            outcome = {"exit_code": result.code, "timed_out": result.timed_out}
            self.engine.audit.record("command", directive=self.call.name, command=shown, **outcome)
        return result

    def _start(self, command: Command, timeout: float, cap: int | None, git_env: _Env) -> CommandResult:
        from perseus_core.outside.process import run_process

        limit, environ = cap or self.config[keys.MAX_COMMAND_BYTES], git_env or self.engine.environ
        return run_process(
            command,
            self.workspace,
            environ if self.cleared else {**environ, "PATH": os.pathsep.join(program_folders(environ))},
            timeout=min(timeout, self._run.time_left()),
            max_bytes=limit and limit + CLIP_MARGIN,
            cancellation=self._run.cancellation,
            shell=self.config[keys.SHELL],
            ends_by_itself=git_env is not None,
        )


def _shown(command: Command, text: str | None = None) -> str:
    """In POSIX quoting on every system, since approvals are of this form."""
    shown = command if isinstance(command, str) else " ".join(shell_quote(word, "posix") for word in command)
    return shown if text is None else f"{shown} {shell_quote(text, 'posix')}"
