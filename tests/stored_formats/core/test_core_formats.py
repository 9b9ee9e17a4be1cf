import json
from pathlib import Path

from perseus_core import path_hash


def place(project, sample, name):
    return project.write(project.perseus_home / name, Path(__file__).with_name(sample).read_bytes())


def test_an_approval_still_lets_its_command_run(project):
    place(project, "approvals.json", f"approvals/{path_hash(project.root)}.json")
    assert project.render('@agent "echo approved"\n').text == "approved\n"


def test_the_audit_log_opens(project):
    place(project, "audit_log.jsonl", "audit_log.jsonl")
    assert [event["event_type"] for event in json.loads(project.cli("audit", "--json").stdout)] == [
        "approval",
        "command",
    ]


def test_an_earlier_output_is_known_as_ours(project):
    output = place(project, "output.md", project.root / "out.md")
    place(project, "output-history", f"outputs/{path_hash(output)}")
    project.write_source("new\n")
    assert (project.cli("render", "-o", output).stderr, output.read_text()) == ("", "new\n")
