"""The facade that commands, servers and plugins use."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from perseus_core import locations
from perseus_core.config import keys
from perseus_core.config.approvals import Approvals
from perseus_core.config.config import Config
from perseus_core.config.layer import Parsed
from perseus_core.config.setting import Setting
from perseus_core.context import Context
from perseus_core.directive import Tool
from perseus_core.document import Document, Record, timestamp
from perseus_core.errors import UsageError
from perseus_core.extensions import Target
from perseus_core.files.text import stamp
from perseus_core.plugins import index
from perseus_core.plugins.drop_ins import DropIns
from perseus_core.plugins.manager import Plugins
from perseus_core.rendering.run import Options, Run
from perseus_core.trust.audit import AuditLog
from perseus_core.trust.policy import ENVIRONMENT_GATE, Policy
from perseus_core.trust.redaction import Redactor

if TYPE_CHECKING:
    from perseus_core.plugins.directives import Directives
    from perseus_core.rendering.render import Render
    from perseus_core.rendering.survey import Survey

DEFAULT_OPTIONS = Options()


class Engine:
    """One workspace with its config, policy and plugins. Several threads may render with it at once.

    `overrides` is a config layer above all others. `unattended` is for callers that run unasked in
    any clone. `plugins` are modules or objects to register besides the installed ones. Without
    `workspace_config`, the workspace's config.yaml is not read. `parsed_config` is an earlier engine's
    `config.parsed()`: a file that still has the same text is not parsed again.
    """

    def __init__(
        self,
        workspace: str | Path | None = None,
        *,
        environ: Mapping[str, str] | None = None,
        overrides: dict[str, Any] | None = None,
        unattended: bool = False,
        plugins: Iterable[object] = (),
        workspace_config: bool = True,
        parsed_config: Parsed | None = None,
    ) -> None:
        self.environ: Mapping[str, str] = dict(os.environ if environ is None else environ)
        self.workspace = locations.find_workspace(workspace, self.environ)
        self.workspace_prefix = os.path.join(self.workspace, "")
        self.user_home = locations.user_home(self.environ)
        self.home = locations.perseus_home(self.environ)
        """`PERSEUS_HOME`, by default `~/.perseus`."""
        self.source = self.workspace / locations.SOURCE

        gate = self.environ.get(ENVIRONMENT_GATE) == "1"
        approvals = Approvals(self.home, self.workspace)
        self._approvals_stamp = stamp(approvals.folder)
        self.config = Config(
            self.home,
            self.workspace,
            self.environ,
            approvals,
            trusts_environment=gate and not unattended,
            overrides=overrides or {},
            reads_workspace=workspace_config,
            parsed=parsed_config,
        )
        self.plugins = Plugins(self.home)
        self.policy = Policy(self.config, approvals, self.plugins, environment_gate=gate, unattended=unattended)
        for file in self.plugins.collect("perseus_config_files", "perseus.config", engine=self):
            self.config.add_sections_of(file)
        self._check_config()
        self.redactor = Redactor(self.config, self.environ, self.workspace)
        self.audit = AuditLog(self.config, self.redactor, self.workspace)

        self.drop_ins = DropIns(self.plugins, self.config)
        self.plugins.load_drop_ins = self.drop_ins.load
        self.plugins.timeout = self.config[keys.PLUGIN_TIMEOUT]
        self._extra_plugins, self._workspace_config = tuple(plugins), workspace_config
        for hooks in self._extra_plugins:
            self.plugins.register(hooks)
        self._listening = False

    @classmethod
    def for_source(cls, source: Path, **settings: Any) -> Engine:
        """An engine for the workspace that a source file belongs to."""
        return cls(locations.workspace_of(source), **settings)

    @cached_property
    def directives(self) -> Directives:
        from perseus_core.plugins.directives import Directives

        return Directives(self.plugins)

    @cached_property
    def data_folder(self) -> Path:
        """For new stores and models."""
        return locations.data_folder(self.environ)

    @cached_property
    def workspace_hash(self) -> str:
        return locations.path_hash(self.workspace)

    def render(
        self, source: Path | None = None, options: Options = DEFAULT_OPTIONS, *, text: str | None = None
    ) -> Document:
        """Resolve a source (the workspace's by default), or `text`, for use in memory."""
        document = self.resolve(source, options, text=text)
        self.complete(document, document.text)
        return document

    def resolve(
        self, source: Path | None = None, options: Options = DEFAULT_OPTIONS, *, text: str | None = None
    ) -> Document:
        """Like `render`, for a document that `publish` or `complete` will be given."""
        source = self._source(source, text)
        self._listen()
        self.emit("on_render_start", self._about(source) | {"timestamp": timestamp()})
        return self._render(options, source).document(text)

    def complete(self, document: Document, output: str, path: Path | None = None) -> None:
        """Announce that a document has reached its reader as `output`."""
        if self.plugins.implementations("on_render_complete"):
            summary = document.metadata()
            stats = {f"cache_{name}": count for name, count in summary["cache_stats"].items()}
            counts = {"duration_ms": round(document.duration_ms), "directive_count": summary["directive_count"]}
            payload = self._about(document.source) | {"output_path": str(path or "")} | counts | stats
            self.emit("on_render_complete", payload, document=document, output=output)

    def invoke(
        self,
        name: str | Tool,
        arguments: Mapping[str, Any] | None = None,
        options: Options = DEFAULT_OPTIONS,
        *,
        body: str = "",
    ) -> Record:
        """Call one directive or tool with values, not text. The record has its `output`, and whether it `failed`."""
        if isinstance(name, Tool):
            directive = name.as_directive()
        elif known := self.directives.find(name):
            directive = known.directive
            arguments = known.preset_values() | dict(arguments or {})
        else:
            raise UsageError(f"there is no directive @{name}", "`perseus plugins` lists them")
        self._listen()
        return self._render(options).invocation(directive, arguments or {}, body)

    def survey(
        self, source: Path | None = None, options: Options = DEFAULT_OPTIONS, *, text: str | None = None
    ) -> Survey:
        """Parse a source and all that it includes. Nothing runs."""
        from perseus_core.rendering.survey import survey

        return survey(self, self._source(source, text), text, options)

    def context(self, options: Options = DEFAULT_OPTIONS) -> Context:
        """A context for one piece of work outside a render. What it notices is in `ctx.record.diagnostics`."""
        from perseus_core.rendering.standalone import StandaloneContext

        run = Run(self, options)
        return StandaloneContext(run, run.own_record())

    def tools(self) -> list[Tool]:
        """The MCP tools that are not directives."""
        return self.directives.tools(engine=self)

    def targets(self) -> list[Target]:
        """What a bare `render` writes: what plugins name, or else the workspace's source to stdout."""
        self.plugins.load("perseus.outputs")
        asked = self.plugins.implementations("perseus_targets")
        return [target for one in asked for target in self.plugins.ask(one, {"engine": self}) or ()] or [
            Target(self.source)
        ]

    def all_settings(self) -> list[Setting]:
        """Every setting that any plugin declares, checked against the config."""
        for setting in self.plugins.collect("perseus_settings", "perseus.settings"):
            self.config.resolve(setting)
        return sorted(self.config.settings.values(), key=lambda setting: setting.key)

    def has_written(self, path: Path) -> bool:
        """Whether a render has ever written this file."""
        return os.path.isfile(locations.output_history(self.home, path))

    def redact(self, text: str, *, authored: bool = False) -> str:
        """Mask secrets. All that you store, send or print of a user's data goes through here."""
        return self.redactor.redact(text, authored=authored)

    def is_secret_name(self, name: str) -> bool:
        return self.redactor.shown.is_secret_name(name)

    def emit(self, event: str, payload: dict[str, Any], **arguments: Any) -> None:
        if self.plugins.implementations(event):
            # Value by value: `cache_key` is no secret, whatever its name.
            masked = {name: self.redactor.redact_value(value) for name, value in payload.items()}
            self.plugins.emit(event, engine=self, payload=masked, **arguments)

    def refreshed(self) -> Engine:
        """This engine, or a new one if the config, the approvals or the installed plugins have changed."""
        if (
            all(seen == stamp(file) for file, seen in self.config.stamps.items())
            and self._approvals_stamp == stamp(self.policy.approvals.folder)
            and index.is_current(self.plugins.state)
            and not self.drop_ins.have_changed()
        ):
            return self
        return Engine(
            self.workspace,
            environ=self.environ,
            overrides=self.config.overrides.data,
            unattended=self.policy.unattended,
            plugins=self._extra_plugins,
            workspace_config=self._workspace_config,
        )

    def _check_config(self) -> None:
        for section in sorted(self.config.sections_beyond(keys.CORE_SETTINGS)):
            self.plugins.load("perseus.settings", section)
        declared = [setting for setting, _ in self.plugins.offers("perseus_settings", Setting)]
        self.config.check([*keys.CORE_SETTINGS, *declared], self.plugins.names("perseus.settings"))

    def _listen(self) -> None:
        if not self._listening:
            self.plugins.load("perseus.hooks")
            self._listening = True
            self.plugins.emit("perseus_configure", engine=self)

    def _render(self, options: Options, source: Path | None = None) -> Render:
        from perseus_core.rendering.render import Render

        return Render(Run(self, options, source))

    def _source(self, source: Path | None, text: str | None) -> Path | None:
        if source is None:
            return self.source if text is None else None
        return Path(os.path.abspath(source))

    def _about(self, source: Path | None) -> dict[str, Any]:
        return {"source_path": str(source or ""), "workspace": str(self.workspace)}
