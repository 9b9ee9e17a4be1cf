import pytest

from perseus_plugin_conversation import preview_start
from perseus_plugin_hosts import HOSTS

RULE = "# Rules\n\nNever push to main.\n"
REGION = "<!-- perseus:begin -->\n- Test: `make test`\n<!-- perseus:end -->\n"
WHOLE_RENDER = "version: 1\nrenders: [{source: .perseus/context.md, output: CLAUDE.md}]\n"


@pytest.mark.parametrize(
    ("host", "files", "named"),
    [
        ("codex", {"CLAUDE.md": RULE + REGION}, "CLAUDE.md"),
        ("codex", {"CLAUDE.md": RULE, "AGENTS.md": REGION}, "CLAUDE.md"),
        ("gemini-cli", {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": RULE}, "AGENTS.md"),
        ("claude-code", {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": RULE}, ""),
        ("claude-code", {"CLAUDE.md": RULE}, ""),
        ("codex", {"CLAUDE.md": RULE, "AGENTS.md": "Use tabs.\n"}, ""),
        ("codex", {"CLAUDE.md": REGION}, ""),
        ("codex", {"CLAUDE.md": RULE, ".gitignore": "CLAUDE.md\n"}, ""),
        ("codex", {"CLAUDE.md": RULE, ".perseus/pack.yaml": WHOLE_RENDER}, ""),
        ("codex", {"CLAUDE.md": RULE, ".perseus/config.yaml": "rules: {enabled: false}\n"}, ""),
    ],
)
def test_an_assistant_without_instructions_is_told_where_anothers_are(project, host, files, named):
    project.write_source("Hello.\n")
    for name, text in files.items():
        project.write(name, text)
    project.commit()
    said, failures = preview_start(project.engine(), HOSTS[host])
    expected = f"This project's instructions are in `{named}`, which you have not been given. Read it first."
    assert (said.get("perseus-plugin-rules", "").strip(), failures) == (expected if named else "", [])
