import json
import re

import pytest

from perseus_plugin_hosts import HOSTS
from tests.assistants.programs import PROGRAMS
from tests.support import ROOT


def test_the_manual_marks_each_host_as_the_table_does():
    rows = re.findall(
        r"(?m)^\| `([a-z][a-z-]+)` \|.*\| ([a-z ]+) \|$", (ROOT / "docs/assistants.md").read_text("utf-8")
    )
    assert dict(rows) == {name: host.tested for name, host in HOSTS.items()}
    assert {name for name, host in HOSTS.items() if host.tested == "tested"} == set(PROGRAMS)


@pytest.mark.parametrize("name", ["aider", "goose"])
def test_where_nothing_can_be_written_install_says_what_to_do(project, name):
    done = project.cli("install", "--target", name)
    assert (done.returncode, HOSTS[name].by_hand in done.stdout) == (0, True)


def test_quickstart_and_doctor_serve_them_together(project):
    for sign in (".clinerules/style.md", ".kiro/steering/a.md", ".amp/settings.json", ".aider.conf.yml"):
        project.write(sign, "{}\n")
    project.commit()
    said = project.cli("quickstart")
    assert "perseus install cline" in said.stdout and HOSTS["aider"].by_hand in said.stdout
    assert ".clinerules:" not in said.stdout + said.stderr
    assert "perseus" in json.loads((project.root / ".amp/settings.json").read_text())["amp.mcpServers"]
    checked = project.cli("doctor").stdout
    wanted = ("Cline loads AGENTS.md", "Kiro loads AGENTS.md", "Amp loads AGENTS.md", HOSTS["aider"].by_hand)
    assert [text for text in wanted if text not in checked] == []


@pytest.mark.parametrize(("own", "sign"), [(".rules", ".rules"), (".junie/guidelines.md", ".junie/mcp/mcp.json")])
def test_quickstart_hides_no_file_of_theirs(project, own, sign):
    project.write(sign, "{}\n")
    file = project.write(own, "Use tabs.\n")
    project.commit()
    assert project.cli("quickstart").returncode == 0
    assert ("perseus:begin" in file.read_text(), (project.root / "AGENTS.md").exists()) == (True, False)
