"""Pytest fixtures for plugins. Turn them on with `-p perseus_core.testing`."""

import os
import subprocess
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pytest
import yaml

from perseus_core.document import Document, Record
from perseus_core.engine import Engine
from perseus_core.files.atomic import write_atomic
from perseus_core.plugins.manager import Plugins
from perseus_core.rendering.run import Options

_PASSED_ON = ("PATH", "SYSTEMROOT", "COMSPEC", "TMPDIR", "TEMP", "PATHEXT")


class Project:
    """A workspace inside a throwaway home, with a clean environment. Nothing of the real user's is touched."""

    def __init__(self, home: Path, name: str = "project") -> None:
        self.home = home.resolve()
        self.root = self.home / name
        self.perseus_home = self.home / ".perseus"
        self.source = self.root / ".perseus" / "context.md"
        self.source.parent.mkdir(parents=True, exist_ok=True)
        self.env = {name: os.environ[name] for name in _PASSED_ON if name in os.environ}
        self.env |= {"HOME": str(self.home), "USERPROFILE": str(self.home), "PERSEUS_HOME": str(self.perseus_home)}
        self.env["GIT_CONFIG_NOSYSTEM"] = "1"
        self._plugins: list[object] = []

    def write(self, name: str | Path, content: str | bytes) -> Path:
        """Create a file, relative to the workspace."""
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def write_source(self, body: str) -> Path:
        """Make `body`, under a header, the workspace's source."""
        return self.write(self.source, f"@perseus\n{body}")

    def configure(self, config: Mapping[str, Any]) -> None:
        """Replace the workspace's config."""
        self.write(".perseus/config.yaml", yaml.safe_dump(dict(config)))

    def configure_user(self, config: Mapping[str, Any]) -> None:
        """Replace the user's config, which is trusted."""
        self.write(self.perseus_home / "config.yaml", yaml.safe_dump(dict(config)))

    def open_gates(self, **render: Any) -> None:
        """Let commands run, by the user's config and environment. `render` adds to that section."""
        self.env["PERSEUS_ALLOW_DANGEROUS"] = "1"
        self.configure_user({"permissions": {"profile": "power-user"}, "render": render})

    def register(self, plugin: object) -> None:
        """Add a module or object with hook implementations, as if it were installed."""
        self._plugins.append(plugin)

    def stand_in(self, program: str, script: str) -> Path:
        """Put a shell script on PATH in place of a program."""
        path = self.write(self.home / "bin" / program, f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        self.env["PATH"] = f"{path.parent}{os.pathsep}{self.env['PATH']}"
        return path

    def engine(self, **settings: Any) -> Engine:
        return Engine(self.root, environ=self.env, plugins=self._plugins, **settings)

    def render(self, body: str | None = None, **options: Any) -> Document:
        """Render `body` under a header, or else the source as it is, in this process."""
        if body is not None:
            self.write_source(body)
        return self.engine().render(self.source, Options(**options))

    def invoke(self, name: str, /, **arguments: Any) -> Record:
        """Call a directive or tool the way an MCP client does."""
        engine = self.engine()
        return engine.invoke(next((tool for tool in engine.tools() if tool.name == name), name), arguments)

    def command(self, *arguments: str | Path) -> list[str]:
        """The argument list that runs `perseus`, for starting it yourself with `env`."""
        return [sys.executable, "-P", "-m", "perseus_core", *map(str, arguments)]

    def cli(self, *arguments: str | Path, stdin: str = "", cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
        """Run `perseus` as a real process."""
        return self._run(self.command(*arguments), stdin, cwd)

    def git(self, *arguments: str) -> str:
        """Run git in the workspace, and return what it prints."""
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main")
        done = self._run(["git", *identity, *arguments], "", None)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def commit(self, subject: str = "Add files") -> None:
        """Commit everything, creating the repository if need be."""
        self.git("init", "-q")
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", subject)

    def _run(self, argv: list[str], stdin: str, cwd: Path | None) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            argv, input=stdin, cwd=cwd or self.root, env=self.env, capture_output=True, encoding="utf-8", timeout=120
        )


@pytest.fixture
def project(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Project:
    """A fresh `Project`. The test process's own home points there too."""
    fresh = Project(tmp_path / "home")
    for name in [name for name in os.environ if name.startswith(("PERSEUS_", "XDG_")) and name != "PERSEUS_TEST_DATA"]:
        monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "PERSEUS_HOME"):
        monkeypatch.setenv(name, fresh.env[name])
    for name, content in _plugin_index().items():
        write_atomic(fresh.perseus_home / "cache" / name, content, private=True, durable=False)
    return fresh


@cache
def _plugin_index() -> dict[str, str]:
    """Made once, since finding the installed plugins takes longer than most tests."""
    with TemporaryDirectory() as home:
        Plugins(Path(home))
        return {file.name: file.read_text("utf-8") for file in Path(home, "cache").iterdir()}
