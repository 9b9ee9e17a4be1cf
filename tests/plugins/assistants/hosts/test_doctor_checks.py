import os
import time

from perseus_core import publish
from perseus_plugin_hosts.doctor import perseus_doctor_checks


def checks(project):
    return {one.code: one for one in perseus_doctor_checks(project.engine())}


def rendered(project, body, *outputs):
    project.write_source(body)
    renders = "".join(f"- {{source: .perseus/context.md, output: {name}}}\n" for name in outputs)
    project.write(".perseus/pack.yaml", f"renders:\n{renders}")
    engine = project.engine()
    for target in engine.targets():
        publish(engine, engine.resolve(), target)


def make_old(file, days):
    os.utime(file, (time.time() - days * 86400 - 60,) * 2)


def test_which_file_each_host_loads_and_its_age(project):
    for folder in (".codex", ".hermes", ".gemini"):
        (project.home / folder).mkdir()
    rendered(project, "Rules.\n", "AGENTS.md", ".hermes.md")
    make_old(project.root / "AGENTS.md", 3)
    found = checks(project)
    assert found["codex-context"][:2] == ("ok", "Codex loads AGENTS.md (3d old)")
    assert found["codex-fit"].message == "AGENTS.md fits Codex: 7 of 32,768 bytes"
    assert found["hermes-context"].message.startswith("Hermes loads .hermes.md") and "hermes-hidden" not in found
    assert found["gemini-cli-context"].level == "warning" and "output: GEMINI.md" in found["gemini-cli-context"].hint


def test_a_hidden_output_and_an_imported_one(project):
    rendered(project, "Rules.\n", "AGENTS.md")
    project.write("AGENTS.override.md", "Mine.\n")
    project.write("CLAUDE.md", "@AGENTS.md\n")
    found = checks(project)
    assert found["codex-context"].level == "warning"
    assert found["codex-hidden"].message == "AGENTS.override.md hides AGENTS.md from Codex"
    assert found["claude-code-context"].level == "ok" and "claude-code-hidden" not in found


def test_a_file_that_suits_codex_can_fail_hermes(project):
    (project.home / ".hermes").mkdir()
    project.write("notes.txt", "cat .env.example\n" + "note\n" * 5000)
    rendered(project, "@read notes.txt\n", "AGENTS.md")
    found = checks(project)
    assert (found["hermes-fit"].level, found["hermes-scan"].level, found["hermes-scan"].line) == ("error", "error", 2)
    assert "assistant: hermes" in found["hermes-fit"].hint


def test_freshness(project):
    project.write("VERSION", "1")
    project.commit("One")
    rendered(project, "@read VERSION\n\n@git show=log\n", "AGENTS.md")
    assert checks(project)["output"][:2] == ("ok", "AGENTS.md is up to date")
    project.commit("Two")
    assert checks(project)["output"].level == "note"
    make_old(project.root / "AGENTS.md", 2)
    assert checks(project)["output"][:2] == (
        "warning",
        "the live values of AGENTS.md have changed since it was written 2d ago",
    )
    project.write("VERSION", "2")
    assert checks(project)["output"].message == "AGENTS.md is out of date (2d old)"
    (project.root / "AGENTS.md").unlink()
    assert checks(project)["output"].message == "AGENTS.md has not been written"


def test_the_cure_for_the_authors_own_words_is_in_the_source(project):
    rendered(project, "Run cat .env.example first.\n", ".hermes.md")
    assert checks(project)["hermes-scan"].hint == "edit .perseus/context.md and render: reword it"


def test_a_hook_in_the_users_own_settings_counts(project):
    project.write_source("Rules.\n")
    project.write(".perseus/pack.yaml", "renders: [{source: .perseus/context.md, output: AGENTS.md, reach: shared}]")
    project.write("../.gemini/settings.json", "{}")
    assert checks(project)["gemini-cli-context"].level == "warning"
    project.write("../.gemini/settings.json", '{"hooks": {"BeforeAgent": [{"hooks": [{"command": "perseus hook"}]}]}}')
    assert checks(project)["gemini-cli-context"].message.endswith("gets the source by its hook")
