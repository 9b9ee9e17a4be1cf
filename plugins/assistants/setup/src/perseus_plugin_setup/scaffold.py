"""Planning a workspace's source, config, pack and outputs."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Any

from perseus_core import (
    Diagnostic,
    OutputFile,
    PerseusError,
    Target,
    checked_path,
    prepare,
    publish,
    read_text_file,
    visible,
)
from perseus_plugin_manifests import project_folders, stacks_of
from perseus_plugin_pack import GENERIC, MANIFEST, pack_path
from perseus_plugin_reach import Repository, shared_render, with_region
from perseus_plugin_setup.adoption import adopt
from perseus_plugin_setup.changes import Changes
from perseus_plugin_setup.ignoring import ignore

if TYPE_CHECKING:
    from perseus_core import Document, Engine
    from perseus_plugin_setup.placing import Output

_CONFIG = """\
render:
  # Run the source's commands at once. Turn this off if one depends on another.
  parallel_queries: true
"""


class Scaffold:
    """Nothing is written before `carry_out`."""

    def __init__(self, engine: Engine) -> None:
        if engine.workspace == engine.user_home.resolve() or engine.source.parent == engine.home.resolve():
            raise PerseusError("this is your home folder, not a project", "run it in a project's folder")
        self.engine = engine
        self.repository = Repository(engine)
        self.changes = Changes(engine)
        self.name_of = self.changes.name_of
        self.stacks = stacks_of(project_folders(engine.context()))
        self.steps: list[str] = []
        """What is worth saying besides the changes."""
        self.notes: list[Diagnostic] = []
        self.adopted: list[str] = []
        self.backups: list[str] = []
        self._regions: list[tuple[Document, Target]] = []

    def write_source(self, template: str | None, adopting: list[str]) -> None:
        """Without a template, the present source stays, and gains only what is adopted."""
        source = checked_path(self.engine, self.engine.source, chosen_by_user=False)
        previous = read_text_file(source) if source.exists() else None
        for name in adopting:
            checked_path(self.engine, self.engine.workspace / name, chosen_by_user=False)
        adoption = adopt(self.engine, adopting, (previous or "") if template is None else template)
        for name, text in adoption.files.items():
            self.changes.put(self.engine.workspace / name, text)
        if adoption.source != previous:
            self.changes.put(source, adoption.source, back_up=True)
        self.adopted = adoption.adopted
        self.steps += [f"adopted {name} into the source, word for word" for name in adoption.adopted]

    def write_defaults(self) -> None:
        """The config, and the rule that keeps personal rules out of git."""
        files = {"config.yaml": _CONFIG} | ({".gitignore": "/personal.md\n"} if self.repository.exists else {})
        for name, text in files.items():
            if not os.path.lexists(file := self.engine.source.with_name(name)):
                self.changes.put(file, text)

    def write_pack(self, outputs: list[Output], **keys: str) -> None:
        import yaml

        if MANIFEST.key in self.engine.config.withheld:
            message = f"nothing was changed, because this project's {MANIFEST.key} keeps the pack in another place"
            raise PerseusError(message, "approve that with `perseus trust allow`, or remove the setting")
        source = self.name_of(self.engine.source)
        renders = [
            {"name": one.assistant, "source": source, "output": one.name, "assistant": one.assistant}
            | ({} if one.reach == "all" else {"reach": one.reach})
            for one in outputs
        ]
        # The first release would write the whole render into a region, so it must refuse this pack.
        version = 2 if any("reach" in render for render in renders) else 1
        pack = {"version": version, "name": self.engine.workspace.name, **keys, "renders": renders}
        self.changes.put(
            pack_path(self.engine), yaml.safe_dump(pack, sort_keys=False, allow_unicode=True), back_up=True
        )

    def write_region(self, target: Target, above: str | None = None, below: str = "") -> None:
        """Give the target's file its shared part. With `above`, that and `below` replace an earlier render."""
        assert target.output is not None
        engine, file = self.engine, checked_path(self.engine, target.output, chosen_by_user=False)
        document = shared_render(engine, target.source, overlay=self.changes.planned.get)
        rendition = prepare(engine, document, target)
        replacing = None if above is None else (above, below)
        content = with_region(engine, file, rendition.text, replacing=replacing)
        self.changes.put(file, content, "shared values, between markers", back_up=above is not None)
        self._regions.append((document, target))
        if above is None:  # otherwise the old text was measured too
            self.notes += rendition.notes

    def ignore(self, outputs: list[str]) -> bool:
        """Keep outputs with live values out of git. False, with a warning, where that cannot be done."""
        files = {name: self.engine.workspace / name for name in outputs if name not in self.repository.tracked}
        names = [name for name, file in files.items() if self.repository.would_commit(file)]
        if reason := ignore(self.changes, names):
            self.notes.append(Diagnostic("warning", f"git does not ignore {', '.join(names)}: {reason}"))
        return not reason

    @property
    def is_private(self) -> bool:
        """Whether git ignores the source, so that none of it may go into a tracked file."""
        return self.repository.exists and not self.repository.would_commit(self.engine.source)

    def has_markers(self, name: str) -> bool:
        return bool(OutputFile(self.engine, self.engine.workspace / name).around[0])

    def target(self, output: Output) -> Target:
        reach: Any = output.reach
        host = "" if output.assistant == GENERIC else output.assistant
        return Target(self.engine.source, self.engine.workspace / output.name, host=host, reach=reach)

    def leave(self, name: str, reason: str) -> None:
        self.steps.append(f"left    {name} as it is: {reason}")

    def note(self, message: str, hint: str) -> None:
        self.notes.append(Diagnostic("note", message, hint))

    def carry_out(self, *, dry_run: bool = False) -> list[str]:
        """Make the changes, and return the lines that tell of them."""
        lines = [*self.changes.report(dry_run=dry_run), *map(visible, self.steps)]
        self.backups = [] if dry_run else self.changes.apply()
        for document, target in () if dry_run else self._regions:
            publish(self.engine, document, target)  # changes nothing, but the next render will know these lines as ours
        return lines
