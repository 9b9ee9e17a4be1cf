"""A rule written for one assistant reaches each of them, once, when its path is read."""

RULES = {
    ".cursor/rules/python.mdc": "---\nglobs: **/*.py\nalwaysApply: false\n---\nRULE_FOR_CURSOR\n",
    ".claude/rules/python.md": '---\npaths:\n  - "**/*.py"\n---\nRULE_FOR_CLAUDE\n',
    ".github/instructions/python.instructions.md": "---\napplyTo: '**/*.py'\n---\nRULE_FOR_COPILOT\n",
    "src/AGENTS.md": "RULE_IN_AGENTS\n",
    "src/GEMINI.md": "RULE_IN_GEMINI\n",
    "src/lib/CLAUDE.md": "RULE_IN_CLAUDE\n",
    "src/lib/AGENTS.md": "RULE_BESIDE_CLAUDE\n",
}


def test_each_rule_is_absent_at_first_and_then_present_exactly_once(project, assistant):
    for name, text in {**RULES, "CLAUDE.md": "The root's rules.\n", "src/lib/a.py": "", "src/lib/b.py": ""}.items():
        project.write(name, text or "pass\n")
    project.write(".cursor/rules/sql.mdc", "---\nglobs: **/*.sql\n---\nRULE_FOR_SQL\n")
    project.commit()
    first, *_, last = assistant.ask("Look", [assistant.read("src/lib/a.py"), assistant.read("src/lib/b.py")])
    words = [text.split()[-1] for text in RULES.values()]
    assert "RULE_" not in first.text
    assert {word: last.text.count(word) for word in words} == dict.fromkeys(words, 1)
    assert "RULE_FOR_SQL" not in last.text


def test_a_rule_that_geminis_subagent_got_still_reaches_the_main_model(project, start):
    assistant = start("gemini-cli")
    project.write(".cursor/rules/python.mdc", RULES[".cursor/rules/python.mdc"])
    launch, end = assistant.subagent("SUB_TASK")
    read = assistant.read("src/app.py")
    requests = assistant.ask("Look", [launch, read, end, read])
    assert [request.text.count("RULE_FOR_CURSOR") for request in requests] == [0, 0, 1, 0, 1]


def test_claude_code_loads_a_nested_agents_file_itself_where_the_root_has_no_claude_file(project, start):
    assistant = start("claude-code")
    project.write("src/AGENTS.md", "RULE_IN_AGENTS\n")
    *_, last = assistant.ask("Look", [assistant.read("src/app.py")])
    assert (last.text.count("RULE_IN_AGENTS"), "Rules for" in last.text) == (1, False)
