"""The shared part of each live rule, in the files that assistants load by themselves."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

from perseus_core import Diagnostic, Segment, Target
from perseus_plugin_rules.finding import Finder
from perseus_plugin_rules.forms import FORMS, NOTICE, OWN_FOLDER
from perseus_plugin_rules.rule import Rule
from perseus_plugin_rules.settings import NATIVE_FILES

if TYPE_CHECKING:
    from perseus_core import Document, Engine
    from perseus_plugin_hosts import Host
    from perseus_plugin_reach import Repository


def copy_targets(engine: Engine) -> list[Target]:
    workspace = engine.workspace
    rules = Finder(workspace, engine.home).in_folders([""])
    copies = {rule.file for rule in rules if rule.copy_of}
    wanted = {
        name: rule.file
        for name, rule in planned_copies(engine, rules).items()
        if name in copies or not os.path.lexists(workspace / name)
    }
    sources = [
        name for name in dict.fromkeys([*wanted.values(), ".perseus/context.md"]) if (workspace / name).is_file()
    ]
    for name in sorted(copies - wanted.keys()):
        # Given any source but its own rule, a copy is rendered as nothing.
        if other := next((source for source in sources if not _is_copy_of(name, source)), ""):
            wanted[name] = other
    targets = [Target(workspace / rule, workspace / name, reach="shared", scoped=True) for name, rule in wanted.items()]
    if targets and engine.source.is_file():
        from perseus_plugin_pack import pack_path

        if not os.path.lexists(pack_path(engine)):
            return [Target(engine.source), *targets]  # what a bare render does where no plugin names a target
    return targets


def planned_copies(engine: Engine, rules: list[Rule]) -> dict[str, Rule]:
    """Each file that should hold a live rule, even where a hand-written one has the name."""
    live = [rule for rule in rules if rule.folder == OWN_FOLDER and not rule.base and rule.when != "asked"]
    if not live or not engine.config[NATIVE_FILES]:
        return {}
    from perseus_plugin_hosts import managing_tool
    from perseus_plugin_reach import Repository

    if managing_tool(engine.workspace):  # it would delete or fight over our files
        return {}
    repository = Repository(engine)
    hosts = _hosts_of_the_team(engine, repository)
    return {
        _copy_name(rule.file, folder): rule
        for rule in live
        if not repository.is_ignored(rule.file)
        for folder in _folders_for(rule, hosts)
    }


def as_copy(engine: Engine, document: Document, target: Target) -> Document | None:
    from perseus_plugin_rules.reading import without_front_matter

    if not (target.output and (folder := folder_of(engine, target.output))):
        return None
    name = target.output.relative_to(engine.workspace).as_posix()
    rules = Finder(engine.workspace, engine.home).in_folders([""])
    rule = next((one for one in rules if engine.workspace / one.file == target.source), None)
    if rule is None or not _is_copy_of(name, rule.file):
        emptied = document.with_segments([])
        emptied.diagnostics.append(
            Diagnostic("note", "no rule needs this copy now, so a render removes it", "", target.output)
        )
        return emptied
    head = f"{_front_matter(rule, folder)}{NOTICE.format(rule.file)}\n\n"
    return document.with_segments([Segment(head, authored=True), *without_front_matter(document.segments)])


def folder_of(engine: Engine, file: str | Path) -> str | None:
    return next((folder for folder in FORMS if Path(file).is_relative_to(engine.workspace / folder)), None)


def _copy_name(rule_file: str, folder: str) -> str:
    return folder + rule_file.removeprefix(OWN_FOLDER).removesuffix(".md") + FORMS[folder].suffix


def _is_copy_of(name: str, rule_file: str) -> bool:
    return any(name == _copy_name(rule_file, folder) for folder in FORMS)


def _hosts_of_the_team(engine: Engine, repository: Repository) -> list[Host]:
    """By files that git would commit, never by the user's home, so that every clone renders the same."""
    from perseus_plugin_hosts import HOSTS

    candidates = [host for host in HOSTS.values() if host.rule_folders]
    signs = {sign for host in candidates for sign in host.signs if sign[0] not in "~{"}
    present = sorted(sign for sign in signs if os.path.lexists(engine.workspace / sign))
    if present and repository.exists:
        listed = repository.git("ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", *present)
        files = [file for file in listed.split("\0") if ".local." not in file]
        present = [sign for sign in present if any(f"{file}/".startswith(f"{sign}/") for file in files)]
    return [host for host in candidates if not set(host.signs).isdisjoint(present)]


def _folders_for(rule: Rule, hosts: list[Host]) -> list[str]:
    """Some hosts load another's folder too. None may get the rule twice, or get one that is not for it."""
    folders: list[str] = []
    for host in sorted(hosts, key=lambda host: len(host.rule_folders)):
        own = host.rule_folders[0]
        readers = [other for other in hosts if own in other.rule_folders]
        if own in FORMS and set(host.rule_folders).isdisjoint(folders) and all(map(rule.is_for, readers)):
            folders.append(own)
    return folders


def _front_matter(rule: Rule, folder: str) -> str:
    import bracex

    form = FORMS[folder]
    # Where a comma parts the globs, none may stand inside braces.
    globs = [one for glob in rule.globs for one in bracex.expand(glob, keep_escapes=True)]
    globs = [glob if "/" in glob or glob[0] == "!" else f"**/{glob}" for glob in globs]
    listed = "".join(f"\n  - {json.dumps(glob, ensure_ascii=False)}" for glob in globs)
    joined = ",".join(globs)
    scoped = form.scoped.format(list=listed, bare=joined, quoted=json.dumps(joined, ensure_ascii=False))
    fields = scoped if rule.when == "paths" else form.always
    return f"---\n{fields}\n---\n" if fields else ""
