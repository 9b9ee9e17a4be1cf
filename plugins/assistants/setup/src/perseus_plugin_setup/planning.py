"""What `quickstart` changes, for a project without a pack and for one that has it."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from perseus_core import OutputFile, checked_path
from perseus_plugin_hosts import text_of
from perseus_plugin_pack import Pack, pack_path
from perseus_plugin_reach import new_part
from perseus_plugin_setup.context_files import obstacle
from perseus_plugin_setup.outputs import choose_outputs
from perseus_plugin_setup.placing import Output, Placement, local_outputs, place_regions
from perseus_plugin_setup.templates import DEFAULT, template_text

if TYPE_CHECKING:
    from perseus_core import Target
    from perseus_plugin_hosts import Host
    from perseus_plugin_setup.scaffold import Scaffold


def plan_regions(scaffold: Scaffold, hosts: list[Host]) -> list[Target]:
    """People's files stay theirs. Like the other plans, it returns the targets that still need a live render."""
    placement = place_regions(scaffold.engine, hosts)
    scaffold.write_source(_template(scaffold), [])
    if scaffold.is_private:
        reason = "git ignores .perseus/context.md, so the hook alone brings it"
        placement = Placement([], placement.left_alone | {one.name: reason for one in placement.outputs})
    return _finish(scaffold, hosts, *placement)


def plan_adoption(scaffold: Scaffold, hosts: list[Host], *, wires: bool) -> list[Target]:
    """One source holds all the text. Without hooks, files that git does not track get the whole render."""
    choice = choose_outputs(scaffold.engine, hosts)
    tracked = scaffold.repository.tracked
    is_shared = {name: wires or name in tracked or scaffold.has_markers(name) for name in choice.outputs}
    outputs = [Output(name, host, "shared" if is_shared[name] else "all") for name, host in choice.outputs.items()]
    scaffold.write_source(_template(scaffold), list(choice.outputs))
    return _finish(scaffold, hosts if wires else [], outputs, choice.left_alone, adopts=True)


def plan_missing(scaffold: Scaffold) -> list[Target]:
    """With a pack in place: what a fresh clone lacks, or what an interrupted run left undone."""
    engine, template = scaffold.engine, _template(scaffold)
    pack = Pack(engine, pack_path(engine))
    renders = [one for one in pack.renders if engine.workspace / one.source == engine.source]
    if template and renders:
        scaffold.write_source(template, [one.output for one in renders if one.reach == "all"])
        scaffold.write_defaults()
        outputs = [Output(one.output, one.assistant, one.reach) for one in renders]
        return _write(scaffold, [scaffold.target(output) for output in outputs], adopts=False)
    scaffold.write_defaults()
    due = [one for one in pack.targets() if _is_unwritten(scaffold, one)]
    if not scaffold.ignore([scaffold.name_of(_file(one)) for one in due if one.reach == "local"]):
        due = [one for one in due if one.reach != "local"]
    return _write(scaffold, due, adopts=False)


def _finish(
    scaffold: Scaffold, hosts: list[Host], outputs: list[Output], left_alone: dict[str, str], *, adopts: bool = False
) -> list[Target]:
    for name, reason in left_alone.items():
        scaffold.leave(name, reason)
    scaffold.write_defaults()
    personal = local_outputs(scaffold.engine, hosts)
    if scaffold.ignore([one.name for one in (*outputs, *personal) if one.reach != "shared"]):
        outputs = outputs + personal
    if outputs:
        scaffold.write_pack(outputs)
    return _write(scaffold, [scaffold.target(output) for output in outputs], adopts=adopts)


def _write(scaffold: Scaffold, targets: list[Target], *, adopts: bool) -> list[Target]:
    for target in targets:
        file = _file(target)
        name = scaffold.name_of(file)
        if target.reach == "shared":
            is_moved = (adopts or _is_in_source(target)) and file.is_file() and not scaffold.has_markers(name)
            scaffold.write_region(target, "" if is_moved else None)
        elif name in scaffold.adopted or (target.reach == "all" and _is_in_source(target)):
            scaffold.changes.put(file, "", "its text is in the source now", back_up=True)
    return [target for target in targets if target.reach != "shared"]


def _is_unwritten(scaffold: Scaffold, target: Target) -> bool:
    file = checked_path(scaffold.engine, _file(target), chosen_by_user=False)
    if not os.path.lexists(file):
        return True
    if target.reach == "all":
        return not scaffold.engine.has_written(file) and (not text_of(file) or _is_in_source(target))
    return not (obstacle(scaffold.engine, file) or OutputFile(scaffold.engine, file).around[0])


def _is_in_source(target: Target) -> bool:
    """Whether an interrupted `--adopt` has moved all of the file's text."""
    sources = "\n".join(map(text_of, [target.source, *target.source.parent.glob("adopted-*.md")]))
    text = text_of(_file(target)).strip("\n")
    return bool(text) and not new_part(text, sources)


def _template(scaffold: Scaffold) -> str | None:
    return None if scaffold.engine.source.exists() else template_text(scaffold.engine, DEFAULT, scaffold.stacks)


def _file(target: Target) -> Path:
    assert target.output is not None
    return target.output
