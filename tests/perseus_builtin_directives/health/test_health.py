import json
import time

from perseus_core import Diagnostic, hookimpl
from perseus_core.testing import Project
from perseus_plugin_checkpoints import Checkpoint, open_store
from perseus_plugin_records import iso_time


def plant(project, task, days=0):
    open_store(project.engine().context()).add(Checkpoint(task, iso_time(time.time() - days * 86400)))


def neglect(project):
    plant(project, "Ancient", days=8)
    plant(project, "Same")
    plant(project, "Same")
    project.write("tasks/task-01.md", "---\ntitle: Done\nstatus: completed\nclosed: 2020-01-01\n---\n")
    project.write_source("@health\n" + "line\n" * 400)


def test_all_clear_whatever_other_projects_hold(project):
    neglect(Project(project.home, "other"))
    assert project.render("@health\n").text == "All clear: nothing needs upkeep.\n"
    assert project.invoke("get_health").data["status"] == "ok"


def test_the_directive_command_and_tool_agree_on_the_four_findings(project):
    neglect(project)
    report = project.render().records[0].output
    lines = report.splitlines()
    assert lines[::3] == [
        "### Stale checkpoints",
        "### Duplicate checkpoints",
        "### Oversized source",
        "### Old completed tasks",
    ]
    details = ("written 8d ago: Ancient", "2 of the last 3", "402 lines", "`task-01`")
    assert all(detail in line for detail, line in zip(details, lines[1::3], strict=True))
    assert project.cli("health").stdout == report + "\n"
    assert project.invoke("get_health").data == {"status": "warning", "report": report}


def test_the_workspace_sets_the_thresholds(project):
    neglect(project)
    limits = {"stale_checkpoint_days": 9, "duplicate_checkpoint_window": 1, "context_line_warning": 402}
    project.configure({"health": limits | {"include_completed_tasks_older_than_days": 36500}})
    assert json.loads(project.cli("health", "--json").stdout) == {"status": "ok", "findings": {}}


def test_doctor_mode_collects_every_plugins_checks(project):
    class Plugin:
        @hookimpl
        def perseus_doctor_checks(self, engine):
            return [Diagnostic("error", "it is broken", "mend it", code="mine")]

    project.register(Plugin())
    for program in ("crontab", "systemctl", "docker"):
        project.stand_in(program, "exit 1")
    data = project.invoke("get_health", mode="doctor").data
    assert (data["status"], data["mode"], data["workspace"]) == ("critical", "doctor", str(project.root))
    assert {"id": "mine", "status": "error", "message": "it is broken", "hint": "mend it"} in data["checks"]
    assert sum(data["summary"].values()) == len(data["checks"])
