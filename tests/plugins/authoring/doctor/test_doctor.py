import json

from perseus_core import Diagnostic, hookimpl


def doctor(project):
    done = project.cli("doctor", "--json")
    answer = json.loads(done.stdout)
    assert done.returncode == answer["exit"] == (answer["summary"]["error"] > 0)
    assert all(check["remediation"] for check in answer["checks"] if check["status"] != "ok")
    return answer["checks"]


def findings(checks, status):
    return {check["id"]: check["value"] for check in checks if check["status"] == status}


def test_its_cure_for_a_new_project_works(project):
    (project.home / ".codex").mkdir()
    before = doctor(project)
    assert findings(before, "warn").keys() == {"source-missing", "codex-context"}
    assert {check["remediation"] for check in before if check["status"] == "warn"} == {"run `perseus quickstart`"}
    project.cli("quickstart")
    after = doctor(project)
    # Only the user can trust a folder in Codex.
    assert set(findings(after, "warn")) == {"codex-hook-off"} and not findings(after, "error")
    assert findings(after, "ok").keys() >= {
        "config",
        "source",
        "pack",
        "codex-context",
        "codex-fit",
        "output",
        "plugins",
    }
    assert "ok    Codex loads AGENTS.md (" in project.cli("doctor").stdout


def test_a_broken_config_is_a_finding(project):
    project.write(".perseus/config.yaml", "render:\n  query_timeout_s: soon\n")
    assert findings(doctor(project), "error")["config"].startswith(
        ".perseus/config.yaml:2: render.query_timeout_s must"
    )


def test_a_broken_pack_source_and_plugin_are_all_reported(project):
    project.write_source("@read\n")
    project.write(".perseus/pack.yaml", "renders: 3\n")
    project.write(project.perseus_home / "plugins/bad.py", "raise ValueError('no')\n")
    checks = doctor(project)
    assert {"pack", "plugins", "source"} <= findings(checks, "error").keys() | findings(checks, "warn").keys()


def test_commands_are_checked_for_approval_and_never_run(project):
    project.open_gates()
    project.write_source('@query "touch ran"\n')
    project.write(".perseus/pack.yaml", "renders: [{source: .perseus/context.md, output: out.md}]")
    project.write("out.md", "")
    assert "1 of 1 commands are not approved" in findings(doctor(project), "warn")["trust"]
    project.cli("trust", "allow", "--yes")
    assert "trust" in findings(doctor(project), "ok")
    assert not (project.root / "ran").exists()


def test_plugins_contribute_checks(project, monkeypatch):
    from perseus_plugin_doctor import examination

    class Helpful:
        @hookimpl
        def perseus_doctor_checks(self):
            print("chatter")
            return [Diagnostic("warning", "the key ghp_" + "a1B2" * 9 + " is old", "renew it", code="mine")]

    class Crashing:
        @hookimpl
        def perseus_doctor_checks(self):
            raise KeyError("oops")

    project.register(Crashing())
    project.register(Helpful())
    monkeypatch.setattr(examination, "open_engine", lambda workspace: project.engine())
    found = {one.code: one for one in examination.examine(project.root)}
    assert "REDACTED" in found["mine"].message and found["mine"].hint == "renew it"
    assert found["plugins"].level == "error" and "oops" in found["plugins"].message
