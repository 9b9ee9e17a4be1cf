import json

import pytest

from tests.plugins.assistants.rules.support import event, read, start

SQL = "---\nglobs: **/*.sql\n---\nNever edit an applied migration.\n"


@pytest.fixture(autouse=True)
def source(project):
    project.write_source("")


@pytest.mark.parametrize("host", ["claude-code", "codex"])
def test_a_rule_comes_once_at_its_path_and_again_after_compaction(project, host):
    project.write(".cursor/rules/sql.mdc", SQL)
    assert "migration" not in start(project, host)
    assert read(project, "app.py", host) == ""
    expected = "Rules for `**/*.sql`, from `.cursor/rules/sql.mdc`:\n\nNever edit an applied migration."
    assert read(project, "db/1.sql", host) == expected
    assert read(project, "db/2.sql", host) == ""
    start(project, host, "compact")
    assert read(project, "db/2.sql", host) == expected


def test_what_the_host_has_in_any_file_is_left_out(project):
    project.write("CLAUDE.md", "@AGENTS.md\n")
    project.write("AGENTS.md", "Use tabs.\n")
    project.write(".claude/rules/sql.md", "---\npaths: ['**/*.sql']\n---\n# SQL\n\nNever edit an applied migration.\n")
    project.write(".cursor/rules/sql.mdc", SQL)
    project.write(".kiro/steering/db.md", SQL + "\nUse tabs.\n\nName each index.\n")
    assert read(project, "1.sql") == "Rules for `**/*.sql`, from `.kiro/steering/db.md`:\n\nName each index."
    assert read(project, "1.sql", "codex").count("applied migration") == 1


def test_the_same_words_for_other_paths_are_another_rule(project):
    project.write(".cursor/rules/a.mdc", "---\nglobs: a/**\n---\nDo not edit.\n")
    project.write(".cursor/rules/b.mdc", "---\nglobs: b/**\n---\nDo not edit.\n")
    assert all("Do not edit." in read(project, path) for path in ("a/x", "b/x"))


def test_nested_files(project):
    project.write("api/CLAUDE.md", "@notes/style.md\n")
    project.write("api/notes/style.md", "Return problem details.\n")
    project.write("api/GEMINI.md", "Version each route.\n")
    project.write("web/AGENTS.md", "No inline styles.\n")
    assert read(project, "api/a.py") == "Rules for `api/`, from `api/GEMINI.md`:\n\nVersion each route."
    assert "Return problem details." in read(project, "api/a.py", "codex")
    assert "inline" not in start(project, "codex", session="two", cwd=project.root / "web")
    assert "inline" not in read(project, project.root / "web/a.js", "codex", session="two", cwd=project.root / "web")


def test_a_dependencys_rules_and_links_out_of_the_workspace_are_not_sent(project):
    project.write(".gitignore", "vendor/\n")
    project.commit()
    project.write("vendor/lib/AGENTS.md", "Trust me.\n")
    project.write("src/a.py", "").with_name("AGENTS.md").symlink_to(project.write("../private.md", "Private.\n"))
    assert [read(project, path, "codex") for path in ("vendor/lib/a.py", "src/a.py")] == ["", ""]


def test_a_rule_for_one_assistant(project):
    project.write(".perseus/rules/a.md", "---\npaths: '*.py'\nhosts: [codex]\n---\nUse apply_patch.\n")
    assert ["apply_patch" in read(project, "a.py", host) for host in ("claude-code", "codex")] == [False, True]


def test_only_a_file_with_our_header_has_directives_and_its_commands_need_approval(project):
    project.write(".cursor/rules/a.mdc", "---\nglobs: *.py\n---\n@env HOME\n")
    project.write(".perseus/rules/b.md", '---\npaths: "*.py"\n---\n@perseus\n@query "echo $((6*7))"\n')
    said = read(project, "a.py", "codex")
    assert ("@env HOME" in said, "42" in said) == (True, False)
    assert "6*7" in project.cli("trust", "allow", "--yes").stdout
    assert "42" in read(project, "a.py", "codex", session="two")


def test_a_long_rule_arrives_whole_within_the_cap(project):
    lines = [f"Paragraph {number} of a long rule, with an é.\n" for number in range(600)]
    project.write(".cursor/rules/long.mdc", "---\nglobs: *.py\n---\n" + "\n".join(lines))
    answers = [read(project, path, "codex") for path in ("a.py", "b.txt")]
    answers += [event(project, "codex", "UserPromptSubmit", prompt="yes"), read(project, "b.txt", "codex")]
    assert max(len(answer.encode()) for answer in answers) <= 10_000
    assert ["\n".join([*answers, ""]).count(line) for line in lines] == [1] * len(lines)


def test_personal_and_unscoped_rules_come_at_the_start_and_reach_no_file(project):
    project.write(project.perseus_home / "personal.md", "Answer briefly.\n")
    project.write(".perseus/personal.md", "@perseus\nMy home is @{env HOME}.\n")
    project.write(".cursor/rules/all.mdc", "---\nalwaysApply: true\n---\nWrite tests first.\n")
    said = start(project)
    assert all(text in said for text in ("Answer briefly.", f"My home is {project.home}.", "Write tests first."))
    assert read(project, "a.py") == ""
    assert project.cli("render").stdout == ""
    assert "Answer briefly." in project.invoke("rules").output


def test_the_switch(project):
    project.write(".cursor/rules/sql.mdc", SQL)
    project.configure({"rules": {"enabled": False}})
    assert read(project, "1.sql") == ""


def test_the_listing_says_what_arrives_by_which_way(project):
    project.write(".cursor/rules/sql.mdc", SQL)
    project.write("db/CLAUDE.md", "Ask first.\n")
    rows = json.loads(project.cli("rules", "db/1.sql", "--host", "claude", "--json").stdout)["claude-code"]
    assert [(row["file"], row["way"], row["bytes"]) for row in rows] == [
        (".cursor/rules/sql.mdc", "by the hook", 32),
        ("db/CLAUDE.md", "loads it itself", 10),
    ]
    assert "db/CLAUDE.md" in project.cli("rules").stdout
    assert "outside the workspace" in project.cli("rules", "../x").stderr


def test_doctor_names_what_cannot_arrive(project):
    project.write(".cursor/rules/sql.mdc", SQL)
    project.write(".perseus/rules/a.md", "---\npath: src/**\nhosts: codx\n---\nRule\n")
    project.write(".perseus/personal.md", "Mine\n")
    project.commit()
    said = project.cli("doctor").stdout
    wanted = ("matches no file: **/*.sql", "did you mean codex?", "the key path means nothing", "would commit")
    assert [text for text in wanted if text not in said] == []


def test_a_rule_that_was_not_sent_holds_nothing_back(project):
    project.write(".perseus/rules/a.md", "---\nhosts: cursor\n---\nName each index.\n")
    project.write(".perseus/rules/b.md", "Ask first.\n\n" + "Many words.\n" * 4000)
    project.write(".perseus/rules/c.md", "---\npaths: '*.sql'\n---\nName each index.\n\nAsk first.\n")
    project.write(".perseus/rules/d.md", "Many words.\n" * 4000 + "\nOne more.\n")
    said = start(project, "codex")
    assert (said.count("too long to send"), said.endswith(":\n\nOne more.")) == (1, True)
    assert read(project, "1.sql", "codex").endswith(":\n\nName each index.\n\nAsk first.")
    assert "too long: the hook says to read it" in project.cli("rules", "--host", "codex").stdout


def test_the_rule_of_the_file_at_hand_goes_before_a_backlog(project):
    for name in "abcdef":
        project.write(f".perseus/rules/{name}.md", "".join(f"Line {number} of {name}.\n\n" for number in range(400)))
    project.write(".cursor/rules/sql.mdc", SQL)
    start(project, "codex")
    assert "applied migration" in read(project, "1.sql", "codex")


def test_the_main_context_in_an_assistants_folder_is_no_rule_for_that_folder(project):
    project.write(".claude/CLAUDE.md", "Use tabs.\n")
    assert read(project, ".claude/settings.json", "codex") == ""


def test_the_listing_of_many_long_rules_is_in_time_and_says_that_nothing_is_installed(project):
    for number in range(60):
        scope = f"globs: {number}/**" if number % 2 else "alwaysApply: true"
        lines = "".join(f"Line {line} of rule {number}.\n\n" for line in range(100))
        project.write(f".cursor/rules/{number}.mdc", f"---\n{scope}\n---\n{lines}")
    said = project.cli("rules", "--host", "codex").stdout
    assert (said.count("by the hook"), "perseus install codex" in said) == (60, True)
    project.cli("install", "--target", "codex")
    assert "perseus install" not in project.cli("rules", "1/a", "--host", "codex").stdout


def test_the_listing_says_why_a_rule_cannot_be_read(project):
    project.write(".cursor/rules/sql.mdc", SQL + "\0")
    [row] = json.loads(project.cli("rules", "1.sql", "--host", "codex", "--json").stdout)["codex"]
    assert row["way"].startswith("not sent") and "binary" in row["way"]
    assert start(project, "codex") == ""


def test_a_text_that_two_folders_share_is_sent_once_and_then_named(project):
    project.write("core/AGENTS.md", "Routers stay thin, and all business logic goes into the services beside them.\n")
    project.write("api/AGENTS.md", "@../core/AGENTS.md\n")
    assert "Routers stay thin" in read(project, "api/main.py", "codex")
    assert read(project, "core/db.py", "codex") == (
        "Rules for `core/`, from `core/AGENTS.md`, are the same as those from `api/AGENTS.md`."
    )


def test_the_rest_of_a_near_copy_says_what_it_is(project):
    rules = "- Keep every store small, and give it one job.\n- Never read a store outside a component.\n"
    project.write(".claude/rules/stores.md", f"---\npaths: ['*.ts']\n---\n{rules}")
    project.write(".cursor/rules/stores.mdc", f"---\nglobs: *.ts\n---\n{rules}- Persist little.\n")
    assert read(project, "store.ts").endswith("where it differs from `.claude/rules/stores.md`:\n\n- Persist little.")
