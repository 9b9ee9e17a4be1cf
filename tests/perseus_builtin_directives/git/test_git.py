import re


def test_outside_a_repository_it_is_one_plain_line(project):
    document = project.render("@git")
    assert (document.text, document.diagnostics) == ("Not a git repository.\n", [])


def test_branch_distance_changes_and_commits(project):
    project.write_source("@git count=2\nOn @{git show=branch}.\n")
    project.commit("First")
    project.git("checkout", "-q", "-b", "fix", "--track", "main")
    project.commit("Use `ticks` and @.env")
    project.write("new file.txt", "")
    assert re.sub(r"\b[0-9a-f]{7}\b", "HASH", project.render().text).splitlines() == [
        "- Branch: `fix` (`main`: ahead 1)",
        '- Changed files (1): `?? "new file.txt"`',
        "- Recent commits:",
        "  - `` HASH Use `ticks` and @.env ``",
        "  - `HASH First`",
        "On fix.",
    ]


def test_an_empty_repository_and_a_detached_head(project):
    project.git("init", "-q")
    assert project.render("@git show=branch,log").text == "- Branch: `main`\n- No commits yet\n"
    project.commit()
    project.git("checkout", "-q", "--detach")
    assert "(detached)" in project.render().text


def test_no_program_of_the_repositorys_config_runs_and_the_index_is_left_alone(project):
    project.write_source("@git")
    project.write(".gitattributes", "* filter=evil diff=evil\n")
    tracked = project.write("tracked", "a")
    project.commit()
    program = project.stand_in("evil", f"touch {project.home}/ran; cat")
    for key in (
        "core.fsmonitor",
        "core.pager",
        "filter.evil.clean",
        "filter.evil.process",
        "diff.evil.textconv",
        "gpg.program",
    ):
        project.git("config", key, str(program))
    project.git("config", "filter.evil.required", "true")
    tracked.write_text("b")
    index = (project.root / ".git" / "index").stat().st_mtime_ns
    assert "M tracked" in project.render().text
    assert not (project.home / "ran").exists()
    assert (project.root / ".git" / "index").stat().st_mtime_ns == index
