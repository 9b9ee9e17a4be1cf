"""Doctor checks: for each assistant in use, which file it will load, how old that is, and whether it fits."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from perseus_core import Diagnostic, PerseusError, hookimpl
from perseus_plugin_hosts.advice import carries, imports, text_of
from perseus_plugin_hosts.facts import Host
from perseus_plugin_hosts.freshness import age_of, name_of, output_freshness
from perseus_plugin_hosts.preferences import as_configured
from perseus_plugin_hosts.presence import chain_above, config_path, hidden_files, hosts_in_use, loaded_files
from perseus_plugin_hosts.table import HOSTS, find_host, host_for_output

if TYPE_CHECKING:
    from perseus_core import Engine, Target


@hookimpl
def perseus_doctor_checks(engine: Engine) -> Iterator[Diagnostic]:
    try:
        targets = {target.output: target for target in engine.targets() if target.output}
    except PerseusError:
        targets = {}  # the pack's own check says why
    named = [find_host(target.host) for target in targets.values() if target.host]
    in_use = hosts_in_use(engine)
    hosts = [host for host in HOSTS.values() if host.output and (host in in_use or host in named)]
    unchecked = [host for host in in_use if host.by_hand and not host.output]
    yield from (Diagnostic("note", host.by_hand, code=f"{host.name}-context") for host in unchecked)
    if not hosts and not unchecked:
        yield Diagnostic(
            "note", "found no assistant in use", "`perseus init --profile NAME` names one", code="assistants"
        )
    for host in hosts:
        yield from _reach(engine, as_configured(host, engine), targets)
    for output, target in targets.items():
        yield output_freshness(engine, output, target)


def _reach(engine: Engine, host: Host, targets: dict[Path, Target]) -> Iterator[Diagnostic]:
    folder, code = engine.workspace, f"{host.name}-context"
    loaded = loaded_files(host, folder)
    paths = ((file, one, os.path.relpath(file, one.parent)) for file in targets if file.exists() for one in loaded)
    imported = [file for file, one, path in paths if imports(host, text_of(one), path.replace(os.sep, "/"))]
    listed = ", ".join(f"{name_of(file, engine)} ({age_of(file)} old)" for file in dict.fromkeys([*loaded, *imported]))
    rendered = {file.resolve() for file in targets}
    if any(file.resolve() in rendered for file in [*loaded, *imported]):
        yield Diagnostic("ok", f"{host.title} loads {listed}", code=code)
    elif engine.source.exists() and all(one.reach != "all" for one in targets.values()) and _is_wired(engine, host):
        yield Diagnostic("ok", f"{host.title} loads {listed or 'no file'}, and gets the source by its hook", code=code)
    else:
        planned = set(loaded_files(host, folder, targets)) & set(targets)
        cure = f"add a render with `output: {host.output}` to the pack" if targets else "run `perseus quickstart`"
        has_rules = any((folder / one).is_dir() for one in host.rule_folders)
        message = f"{host.title} finds no context file{' beside its own rules' * has_rules}"
        message = f"{host.title} loads {listed}, and no file of the pack" if loaded else message
        yield Diagnostic("warning", message, "run `perseus render`" if planned else cure, code=code)
    for file in hidden_files(host, folder):
        is_twin = file in targets and loaded[0] in targets and targets[file].source == targets[loaded[0]].source
        if not (is_twin or carries(host, loaded[0], text_of(loaded[0]), file)):
            message = f"{name_of(loaded[0], engine)} hides {name_of(file, engine)} from {host.title}"
            yield Diagnostic(
                "warning", message, "move its text into the source, or remove one of them", code=f"{host.name}-hidden"
            )
    for file in loaded:
        yield from _fit(engine, host, file, targets.get(file))


def _is_wired(engine: Engine, host: Host) -> bool:
    files = (host.hook.config, host.hook.personal) if host.hook else ()
    return any("perseus" in text_of(config_path(host, file, engine)) for file in files if file)


def _fit(engine: Engine, host: Host, file: Path, target: Target | None) -> Iterator[Diagnostic]:
    text, name = text_of(file), name_of(file, engine)
    refit = ""
    if target:
        fitted_to = find_host(target.host) if target.host else host_for_output(file)
        other = (
            "" if fitted_to and fitted_to.name == host.name else f"set `assistant: {host.name}` for it in the pack, or "
        )
        refit = f"{other}edit {name_of(target.source, engine)} and render: " if target.reach == "all" else ""
    if limit := host.limit:
        chain = [*chain_above(host, engine.workspace), file]
        size = sum(one.stat().st_size for one in chain) if limit.unit == "bytes" else limit.measure(text)
        subject = f"{name} with the files above it" if len(chain) > 1 else name
        if size + host.framing <= limit.size:
            yield Diagnostic("ok", f"{subject} fits {host.title}: {size:,} of {limit}", code=f"{host.name}-fit")
        else:
            message = f"{subject} has {size:,} {limit.unit}; past {limit.size:,}, {host.title} {host.overflow}"
            yield Diagnostic("error", message, f"{refit}move details to other files", code=f"{host.name}-fit")
    if host.scans:
        from perseus_plugin_hosts.triggers import first_trigger

        if found := first_trigger(text):
            message = f"{host.title} drops the whole file over {found[1]}"
            yield Diagnostic("error", message, f"{refit}reword it", file, found[0], code=f"{host.name}-scan")
