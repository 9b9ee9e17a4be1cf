"""What it takes for a finding, and for one that is fixed and sent to the assistant."""

import json

import pytest

from perseus_plugin_lint import certain_findings
from tests.plugins.authoring.lint.test_evidence import after_removing
from tests.plugins.authoring.lint.test_references import check, said


def sent(project):
    return [stale.correction for _, stale in certain_findings(project.engine(), [project.root / "AGENTS.md"]).found]


def test_a_path_that_no_commit_had_needs_a_namesake_or_a_pointer(project):
    project.write("tests/test_orders.py", "")
    project.commit()
    text = "```sh\npytest tests/test_auth.py tests/test_order.py\n```\n\nI edited `tests/a/routes.py`.\n\n"
    text += 'See `tests/README.md`. <video src="link-to-your-video.com">\n'
    assert [one.message.split()[0] for one in check(project, text)] == ["tests/test_order.py", "tests/README.md"]


def test_fix_follows_a_rename_in_an_instruction_and_with_backslashes(project):
    text = "Add new queries to `db/{0}/`, e.g. `db\\{0}\\users.py`. Create `conf/app.yaml`.\n"
    for name in ("db/queries/users.py", "conf/app.yaml"):
        project.write(name, name)
    file = project.write("AGENTS.md", text.format("queries"))
    project.commit()
    project.git("mv", "db/queries", "db/sql")
    project.git("mv", "conf/app.yaml", "conf/app.sample.yaml")
    project.cli("check", "--fix")
    assert file.read_text() == text.format("sql")


def test_a_name_written_after_the_deletion_is_weaker_evidence(project):
    after_removing(project, "Nothing yet.", "docs/plan.md", ".vscode/mcp.json", "src/a.py")
    text = "The plan is `docs/plan.md`. Servers are in `.vscode/mcp.json`. Drop the `/src` part.\n"
    assert [one.message for one in check(project, text)] == ["docs/plan.md no longer exists"]
    assert sent(project) == []


def test_a_line_reworded_since_the_deletion_may_tell_of_the_past(project):
    after_removing(project, "Issues are sorted by `ci/triage.yml`.", "ci/triage.yml")
    assert sent(project) == ["names `ci/triage.yml`; that no longer exists"]
    assert check(project, "A bot replaces the retired GitHub Models `ci/triage.yml` job.\n") == []
    assert len(check(project, "Issues get their labels from `ci/triage.yml`.\n")) == 1
    assert sent(project) == []


def test_a_short_name_written_after_the_move_is_not_sent(project):
    project.write("state.md", "# State\n")
    project.commit()
    (project.root / "docs").mkdir()
    project.git("mv", "state.md", "docs/store.md")
    project.commit()
    assert len(check(project, "States are listed in `./state.md`.\n")) == 1
    assert sent(project) == []


def test_a_folder_in_bold_is_a_path(project):
    after_removing(project, "- **tariff/** has the tariffs, and/or prices.", "tariff/a.go")
    assert sent(project) == ["names `tariff/`; that no longer exists"]


def test_a_file_in_an_ignored_folder_is_still_checked(project):
    project.write(".gitignore", ".claude/\n")
    after_removing(project, "Nothing yet.", "src/errors.py")
    assert len(check(project, "Errors are in `src/errors.py`.\n", ".claude/CLAUDE.md")) == 1


def test_a_folder_did_not_go_where_its_last_file_did(project):
    project.write("scripts/ship.py", "print('ship')\n")
    project.write("jobs/c.py", "print('c')\n")
    after_removing(project, "Workers are in `jobs/`.", "jobs/a.py", "jobs/b.py")
    project.git("mv", "jobs/c.py", "scripts")
    (project.root / "jobs").rmdir()
    project.commit()
    assert sent(project) == ["names `jobs/`; that no longer exists"]


@pytest.mark.parametrize(
    ("text", "hints"),
    [
        ("- Node.js v24+ required (use nvm if needed); pnpm v9.1.0", ["package.json has 10.12.1"]),
        ("Targets for pnpm 9 and later support catalogs. It uses Python 3.9.", []),
        ("It requires pnpm\xa09.", ["package.json has 10"]),
        ("It targets .NET 8.", []),
        ("Install the .NET 8 SDK.", ["global.json requires 10"]),
    ],
)
def test_which_versions_are_the_projects(project, text, hints):
    project.write("package.json", json.dumps({"packageManager": "pnpm@10.12.1"}))
    project.write("global.json", json.dumps({"sdk": {"version": "10.0.100"}}))
    project.write("App.csproj", "<Project />")
    project.write("docs/.python-version", "3.12\n")
    project.write("docs/pyproject.toml", '[project]\nname = "docs"\n')
    assert [one.hint for one in check(project, text + "\n")] == hints


def test_a_bare_install_command_is_sent_only_if_its_lock_file_went(project):
    project.write("pnpm-lock.yaml", "")
    assert len(check(project, "Run `npm install`.\n")) == 1
    assert sent(project) == []
    after_removing(project, "Run `npm install`.", "package-lock.json")
    assert sent(project) == ["says to use npm; the project uses pnpm (`pnpm-lock.yaml`)"]


def test_a_tool_is_not_the_function_that_had_its_name(project):
    project.write("app.py", "def get_prompt():\n    pass\n")
    project.write("AGENTS.md", "Ask the `get_prompt` tool.\n")
    project.commit()
    project.write("app.py", "")
    assert said(check(project)) == []


def test_fix_leaves_a_true_sentence_alone(project):
    true = (
        "On the `v1` branch the entry point is `src/app.py`.\n\nReleases before 2.0 have it in `src/app.py`.\n\n"
        "Run `git show v1.0:src/app.py` or `git log --follow -- src/app.py`. Copy `deploy@host:src/app.py`.\n\n"
        "Rename: `src/app.py` -> `src/main.py`\n\nImport by relative paths (`./src/app.py`).\n\n"
        "The v1 branch requires Node 18. Version 1.x requires Node 18.\n\n- 2024-01: added `src/app.py`\n\n"
        "## Changelog\n\n- Added `src/app.py`; requires Node 18.\n\n## Today\n\n"
    )
    today = "Start at `src/{}.py`, then run `git add src/{}.py`. Requires Node {} (see package.json).\n"
    project.write("src/app.py", "print('app')\n")
    project.write("package.json", '{"engines": {"node": ">=18"}}')
    file = project.write("AGENTS.md", true + today.format("app", "app", 18))
    project.commit()
    project.git("mv", "src/app.py", "src/main.py")
    project.write("package.json", '{"engines": {"node": ">=22"}}')
    assert "No problems" in project.cli("check", "--fix").stderr
    assert file.read_text() == true + today.format("main", "main", 22)


@pytest.mark.parametrize(
    "text",
    ["Requires Node 18; run `nvm use 18`.", 'Requires Node 18 (LTS "Hydrogen").', "Run `cd scripts && ./deploy.sh`."],
)
def test_what_one_word_cannot_put_right_is_told_but_not_fixed(project, text):
    project.write("scripts/deploy.sh", "echo deploy\n")
    project.write("package.json", '{"engines": {"node": ">=22"}}')
    project.write("AGENTS.md", text + "\n")
    project.commit()
    project.git("mv", "scripts/deploy.sh", "ship.sh")
    ((_, stale),) = certain_findings(project.engine(), [project.root / "AGENTS.md"]).found
    assert (bool(stale.correction), stale.replacement) == (True, "")


def test_a_file_that_was_tracked_although_ignored(project):
    names = [".claude/ship.md", ".claude/test.md", ".claude/keep.md", ".claude/mine.json", ".env", "dist/app.js"]
    for name in names:
        project.write(name, name)
    project.write(".gitignore", ".claude/\n.env*\ndist/\n")
    project.write("AGENTS.md", "".join(f"Read `{name}`.\n" for name in (*names, ".claude/never.md")))
    project.commit()
    project.git("add", "--force", *names)
    project.commit()
    project.git("mv", ".claude/ship.md", ".claude/release.md")
    project.git("mv", ".env", ".env.example")
    project.git("rm", ".claude/test.md", ".claude/mine.json", "dist/app.js")
    project.commit()
    assert [one.message.split()[0] for one in check(project)] == [".claude/ship.md", ".claude/test.md"]
    assert sent(project) == ["names `.claude/ship.md`; that is now `.claude/release.md`"]


def test_another_packages_lock_file_says_nothing_of_this_one(project):
    project.write("ui/bun.lockb", "")
    after_removing(project, "Run `npm install`.", "explorer/package-lock.json")
    assert check(project) == []
    after_removing(project, "Run `npm install`.", "ui/package-lock.json")
    assert len(check(project)) == 1
    assert check(project, "Run `npm install`. <!-- perseus: ignore -->\n") == []
