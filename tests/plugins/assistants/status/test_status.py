import json

import pytest


def status(project):
    done = project.cli("status", "--json")
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def hook(project, event, conversation, **fields):
    payload = {"hook_event_name": event, "session_id": conversation, "cwd": str(project.root)} | fields
    return project.cli("hook", "claude-code", stdin=json.dumps(payload)).stdout


def stored(project):
    files = (file for file in project.home.rglob("*") if file.is_file() and not {"cache", ".git"} & set(file.parts))
    return {file: file.read_bytes() for file in files if not file.name.endswith(("-shm", "-wal", "audit_log.jsonl"))}


@pytest.fixture
def connected(project):
    project.write("CLAUDE.md", "Keep functions short.\n")
    project.write(".env", "PORT=3001\n")
    project.write_source("# Demo\n@read .env key=PORT\n")
    project.commit()
    trusted = {"hasTrustDialogAccepted": True, "enabledMcpjsonServers": ["perseus"]}
    project.write(project.home / ".claude.json", json.dumps({"projects": {str(project.root): trusted}}))
    assert project.cli("install", "claude-code").returncode == 0
    return project


def test_a_new_project_is_sent_to_quickstart(project):
    done = project.cli("status")
    assert "No assistant is in use here." in done.stdout
    assert done.stdout.endswith("Next step: run `perseus quickstart`\n")


def test_it_shows_the_very_text_that_the_hook_sends(connected):
    hook(connected, "SessionStart", "first", source="startup")
    hook(connected, "UserPromptSubmit", "first", prompt="Rename the login form")
    hook(connected, "Stop", "first", last_assistant_message="Renamed.")
    connected.write(".perseus/personal.md", "Answer in Dutch.\n")
    seen = status(connected)
    (claude,) = seen["assistants"]
    assert [(part["way"], part["name"]) for part in claude["parts"]] == [
        ("file", "CLAUDE.md"),
        ("hook", "live context"),
        ("hook", "handover"),
        ("hook", "rules"),
        ("MCP", "tools, when it asks"),
    ]
    sent = json.loads(hook(connected, "SessionStart", "second", source="startup"))["hookSpecificOutput"]
    shown = " ".join(part["text"] for part in claude["parts"])
    assert [word for word in shown.split() if word.isalpha()] == [
        word for word in sent["additionalContext"].split() if word.isalpha()
    ]
    assert "3001" in shown
    assert (seen["handover"]["asked"], seen["next_step"]) == (["Rename the login form"], "")


def test_looking_changes_nothing(connected):
    connected.configure_user({"ledger": {"enabled": True}})
    connected.write_source("# Demo\n@inbox\n\n@context-diff\n\n@memory\n\n@waypoint\n\n@capture\n")
    connected.cli("inbox", "send", "Schema changed")
    connected.cli("checkpoint", "Halfway")
    connected.cli("vault", "remember", "Orders are stored in PostgreSQL")
    before = stored(connected)
    assert "Schema changed" in connected.cli("status", "--text").stdout
    assert stored(connected) == before


def test_a_command_runs_once_for_all_assistants_and_only_with_an_approval(connected):
    connected.cli("install", "--target", "gemini-cli")
    connected.write_source('@query "echo ran >> runs.txt"\n')
    assert "perseus trust" in status(connected)["next_step"]
    assert not (connected.root / "runs.txt").exists()
    assert connected.cli("trust", "allow", "--yes").returncode == 0
    assert len(status(connected)["assistants"]) == 2
    assert (connected.root / "runs.txt").read_text() == "ran\n"


def test_a_stale_statement_is_named(connected):
    connected.write("src/login.py", "def login(): ...\n")
    connected.write("CLAUDE.md", "The login is in `src/login.py`.\n")
    connected.commit()
    connected.git("mv", "src/login.py", "src/session.py")
    connected.commit("Rename")
    seen = status(connected)
    assert ["src/session.py" in line for line in seen["stale"]] == [True]
    assert "perseus check" in seen["next_step"]


def test_a_hook_that_the_assistant_would_not_run_is_flagged(connected):
    connected.write(connected.home / ".claude.json", "{}")
    assert "trust the folder" in status(connected)["next_step"]


def test_an_assistant_without_a_hook_and_one_with_broken_settings(connected):
    assert connected.cli("uninstall", "claude-code").returncode == 0
    assert status(connected)["next_step"] == "run `perseus install claude-code`"
    connected.write(".claude/settings.json", "{")
    assert "settings.json" in status(connected)["assistants"][0]["problems"][0]["message"]


def test_install_wants_one_assistant(project):
    assert project.cli("install").returncode == project.cli("install", "codex", "--target", "copilot").returncode == 2


def test_a_guest_of_claudes_hook_is_not_held_up_by_claudes_trust(connected):
    connected.write(connected.home / ".claude.json", "{}")
    connected.write(".cursor/mcp.json", "{}")
    claude, cursor = status(connected)["assistants"]
    assert (len(claude["problems"]), cursor["problems"]) == (1, [])
    assert any("3001" in part["text"] for part in cursor["parts"])


def test_a_file_past_the_limit_and_a_broken_pack_are_problems(connected):
    connected.write(".codex/config.toml", "")
    connected.write("AGENTS.md", "Keep functions short.\n" * 2000)
    connected.write(".perseus/pack.yaml", "renders: [")
    seen = status(connected)
    assert seen["assistants"][1]["problems"][0]["message"] == "AGENTS.md does not reach Codex whole"
    assert seen["next_step"] == "in pack.yaml, fix the YAML"


def test_a_hook_of_the_first_release_is_the_next_step(connected):
    settings = json.loads((connected.root / ".claude/settings.json").read_text())
    connected.write(".claude/settings.json", json.dumps({"hooks": {"SessionStart": settings["hooks"]["SessionStart"]}}))
    assert status(connected)["next_step"] == "run `perseus install claude-code`"
