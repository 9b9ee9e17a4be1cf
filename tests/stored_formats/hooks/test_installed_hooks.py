"""Each sample holds the files that `perseus install` wrote into a project, by their names."""

import json
import os
import shlex
import subprocess
from pathlib import Path

import pytest

from perseus_plugin_hosts import HOSTS
from perseus_plugin_install import plan_install, plan_uninstall
from perseus_plugin_install.doctor import perseus_doctor_checks

FIRST_HOSTS = [HOSTS[name] for name in ("claude-code", "codex", "gemini-cli", "copilot", "cursor")]


def lay_out(project, version):
    project.env["PATH"] = os.defpath
    program = project.stand_in("perseus", f'exec {shlex.join(project.command())} "$@"')
    project.write_source("Live fact.\n")
    for name, text in json.loads(Path(__file__).with_name(f"version-{version}.json").read_text()).items():
        project.write(name, text.replace("/opt/tools/perseus", str(program)))


@pytest.mark.parametrize("version", [1, 2])
def test_the_hooks_answer_and_can_be_removed(project, version):
    lay_out(project, version)
    for host in FIRST_HOSTS:
        hooks = json.loads((project.root / host.hook.config).read_text())["hooks"]
        event = host.hook.event if host.hook.event in hooks else "BeforeAgent"
        [entry] = hooks[event][0].get("hooks", hooks[event])
        payload = json.dumps({"session_id": "s"} | ({"hook_event_name": event} if host.hook.names_event else {}))
        command = entry[host.hook.command_key]
        said = subprocess.check_output(command, shell=True, input=payload, cwd=project.root, env=project.env, text=True)
        assert json.loads(said) == host.hook.reply("Live fact.\n", event)
    plan_uninstall(project.engine(), HOSTS.values()).apply()
    assert [path.name for path in project.root.iterdir()] == [".perseus"]


def test_doctor_says_how_the_first_version_gets_the_rest(project):
    lay_out(project, 1)
    behind = {one.code: one.hint for one in perseus_doctor_checks(project.engine()) if one.code.endswith("-events")}
    assert behind == {f"{host.name}-hook-events": f"run `perseus install {host.name}`" for host in FIRST_HOSTS}
    (plan := plan_install(project.engine(), FIRST_HOSTS)).apply()
    assert not any(os.fsencode(project.home) in change.new for change in plan.changes())
    assert "SessionStart" not in (project.root / ".gemini/settings.json").read_text()
