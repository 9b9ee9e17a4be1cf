"""Files, folders and variables, inside the workspace boundary."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING, Any

from perseus_core.config import keys
from perseus_core.config.setting import Setting
from perseus_core.context.base import ContextBase
from perseus_core.document import Input
from perseus_core.errors import DirectiveError, MissingFileError, RefusedError
from perseus_core.files.data import DataKind, Dotenv, kind_of, parse_data
from perseus_core.files.text import decode_file, read_bytes, read_text_file, stamp, variable_stamp
from perseus_core.locations import expand_home
from perseus_core.system import WINDOWS, is_spelled_as_listed, leaves_host, variable_name

if TYPE_CHECKING:
    from perseus_core.files.walk import Entry, Walker

Name = str | Path


class FileAccess(ContextBase):
    @property
    def reads_for_owner(self) -> bool:
        """Whether it reads only what the owner chose, so that `public_only` does not apply."""
        return False

    def path(self, name: Name) -> Path:
        """Where a name leads, with `~` and links resolved. Refused if that is outside the workspace."""
        return Path(self._locate(name))

    def exists(self, name: Name) -> bool:
        return os.path.exists(self._locate(name))

    def read_text(self, name: Name, *, anywhere: bool = False, limit: Setting = keys.MAX_FILE_BYTES) -> str:
        """A file's text, however it was saved. `anywhere` is for paths that your code chose, never the source."""
        shown = os.fspath(name)
        path = self._locate(shown, anywhere)
        data = self.options.overlay(Path(path)) if self.options.overlay else None
        if data is None:
            data = read_bytes(path, shown, self.config[limit], limit.key)
        text, note = decode_file(data, shown)
        if note:
            self.note(note, "save it as UTF-8", code="encoding")
        return text

    def read_data(self, name: Name, kind: DataKind | None = None, *, as_written: bool = True) -> Any:
        """A parsed file. Its kind comes from the suffix, else it is taken as YAML, which includes JSON."""
        shown = os.fspath(name)
        return self.parse(self.read_text(shown), kind or kind_of(shown) or "yaml", shown, as_written=as_written)

    def parse(self, text: str, kind: DataKind, shown: str = "the text", *, as_written: bool = True) -> Any:
        """Parse within the configured limits. Without `as_written`, YAML scalars such as `3.10` get their types."""
        data = parse_data(text, kind, shown, as_written=as_written, limits=self._run.data_limits)
        if isinstance(data, Dotenv):
            self.engine.redactor.shown.learn(data)
            for line in data.bad_lines[:5]:
                self.note(f"{shown}:{line} is not a KEY=value line and was skipped", "check its quotes")
        return data

    def walk(
        self,
        name: Name = ".",
        *,
        depth: int = 1000,
        ignored: bool = False,
        exclude: str = "",
        enter: Callable[[Entry], bool] = lambda folder: True,
    ) -> Iterator[Entry]:
        """What is below a folder, less `.git`, the glob `exclude` and (unless `ignored`) what git ignores.

        A folder that `enter` rejects is listed, but not its content.
        """
        top = self.path(name)
        if not os.path.isdir(top):
            kind = DirectiveError if os.path.exists(top) else MissingFileError
            raise kind(f"{name} is not a folder" if kind is DirectiveError else f"{name} does not exist")
        public_only = self.options.public_only
        return self._walker().walk(
            top,
            self.workspace,
            ignored=ignored and not public_only,
            omit=lambda name: (public_only and name[0] == ".") or (exclude != "" and fnmatch(name, exclude)),
            enter=lambda folder: folder.depth + 1 < depth and enter(folder),
        )

    def is_ignored(self, name: Name) -> bool:
        """Whether git ignores a path in the workspace. Without git, the ignore files decide."""
        return self._walker().is_ignored(Path(self._locate(name)), self.workspace)

    def env(self, name: str, default: str | None = None) -> str | None:
        """A variable's value. One with a secret's name is refused."""
        self.require_public_name(name)
        value = self.peek_env(name)
        return default if value is None else value

    def peek_env(self, name: str) -> str | None:
        """A variable's value for your own use, secret or not. Do not show it."""
        value = self.engine.environ.get(name := variable_name(name))
        self._inputs.append(Input("variable", name, variable_stamp(value, self.engine.is_secret_name(name))))
        return value

    def require_public_name(self, name: str) -> None:
        if self.engine.is_secret_name(name):
            raise self.refuse(RefusedError(f"{name} has a secret's name, so its value is not shown", "env.deny_list"))

    def track(self, path: Name) -> None:
        """Record a file or folder that you read by other means, so that the cache and `watch` follow it."""
        self._inputs.append(Input("folder" if os.path.isdir(path) else "file", os.fspath(path), stamp(path)))

    def _locate(self, name: Name, anywhere: bool = False) -> str:
        text = os.fspath(name)
        if "\0" in text:
            raise DirectiveError("a path cannot hold a NUL character")
        root = self.engine.workspace_prefix
        written = os.path.join(root, expand_home(text, self.engine.environ) if text[:1] == "~" else text)
        if not anywhere and WINDOWS and leaves_host(written, root):
            self._check_boundary(text, "")  # nowhere inside; resolving it would already contact the host
        real = self._resolve(written)
        if not anywhere:
            self._check_boundary(text, real)
        self._inputs.append(Input("file", real, stamp(real)))
        if real != written and real != os.path.normpath(written):
            self.track(written)  # the link can be pointed elsewhere
        return real

    def _resolve(self, written: str) -> str:
        folder, name = os.path.split(written)
        folders = self._run.real_folders
        try:
            real = os.path.join(folders.get(folder) or folders.setdefault(folder, _real(folder)), name)
            return _real(real) if WINDOWS or name in ("", ".", "..") or os.path.islink(real) else real
        except (OSError, ValueError, RecursionError) as error:
            raise DirectiveError(f"{name or folder} cannot be reached: {getattr(error, 'strerror', error)}") from None

    def _check_boundary(self, name: str, real: str) -> None:
        root = self.engine.workspace_prefix
        public_only = self.options.public_only and not self.reads_for_owner
        if not (real + os.sep).startswith(root) and (public_only or not self.config[keys.OUTSIDE]):
            raise self.refuse(RefusedError(f"{name} is outside the workspace", f"{keys.OUTSIDE.key} allows that"))
        if public_only and (
            f"{os.sep}." in real[len(root) - 1 :] or self._walker().is_ignored(Path(real), self.workspace)
        ):
            raise self.refuse(RefusedError(f"{name} is a dotfile or an ignored file, which this caller may not see"))
        if public_only and not is_spelled_as_listed(real, root):
            raise self.refuse(RefusedError(f"{name} is not spelled as its folder lists it", "use the exact name"))

    def _walker(self) -> Walker:
        from perseus_core.files.walk import Walker

        return Walker(self._ignore_rules, self.track, self._ignored_by_git)

    def _ignored_by_git(self, folder: Path) -> frozenset[str] | None:
        return None  # until `CommandAccess` adds git

    def _ignore_rules(self, file: str) -> str:
        try:
            return read_text_file(Path(file), keys.MIB)
        except DirectiveError:
            return ""


def _real(path: str) -> str:
    # At a loop of links, realpath gives up and leaves the rest unresolved, where another link may hide.
    real = os.path.realpath(path)
    if os.path.realpath(real) != real:
        raise OSError(0, "its links form a loop")
    return real
