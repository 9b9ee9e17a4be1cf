"""Whole renders in files that git tracks: what people add, what stays out, and `--check`."""

import json
import shutil

import pytest

from perseus_core import Directive, hookimpl
from tests.plugins.assistants.setup.support import BEGIN, END, RULES, first_release, read, run


@pytest.fixture
def team(project):
    project.commit("Add the shop")
    first_release(project, "AGENTS.md", prose=RULES)
    project.commit("Adopt Perseus")
    run(project, "render")
    return project


def move_home(project, name="other"):
    project.env["PERSEUS_HOME"] = str(project.home / name)


@pytest.mark.parametrize("is_fresh_home", [False, True])
@pytest.mark.parametrize(
    "added", ["- Run the linter.\n", "\n<!-- beads:begin -->\n## Beads\n\n```sh\nbd ready\n```\n<!-- beads:end -->\n"]
)
def test_text_that_someone_added_stays(team, added, is_fresh_home):
    team.write("AGENTS.md", "Read this first.\n\n" + read(team, "AGENTS.md") + added)
    team.commit("Add a rule")
    if is_fresh_home:
        move_home(team)
    assert "move it to .perseus/context.md" in run(team, "render").stderr
    text = read(team, "AGENTS.md")
    assert text.startswith(f"Read this first.\n\n{BEGIN}") and text.endswith(f"{END}\n{added.lstrip()}")
    assert "kept" not in run(team, "render").stderr and read(team, "AGENTS.md") == text


def test_a_teammates_values_and_removed_prose_are_not_taken_for_additions(team):
    move_home(team)
    run(team, "checkpoint", "--task", "Port the parser", "--next", "Write tests")
    run(team, "vault", "remember", "Decision: node services log with winston.")
    team.git("checkout", "-qb", "feature")
    run(team, "render")
    team.commit("Work on the parser")
    team.write(team.source, team.source.read_text().replace("Never push to main.  \n", ""))
    team.commit("Drop a rule")
    theirs = read(team, "AGENTS.md")
    for home in (".perseus", "third"):
        move_home(team, home)
        team.write("AGENTS.md", theirs)
        assert "kept" not in run(team, "render").stderr
        assert not any(old in read(team, "AGENTS.md") for old in ("Port the parser", "winston", "Never push", BEGIN))


def test_a_setting_brings_back_plain_replacement(team):
    team.configure_user({"render": {"keep_added_text": False}})
    team.write("AGENTS.md", read(team, "AGENTS.md") + "Mine.\n")
    assert "a backup is at" in run(team, "render").stderr and "Mine" not in read(team, "AGENTS.md")


def test_a_line_written_inside_a_shared_region_moves_out_of_it(project):
    project.write_source("Rule one.\n\n@read package.json\n")
    project.write("package.json", "{}")
    project.write(
        ".perseus/pack.yaml", "version: 2\nrenders: [{source: .perseus/context.md, output: A.md, reach: shared}]"
    )
    project.write("A.md", "Ours.\n")
    project.commit()
    run(project, "render")
    project.write("A.md", read(project, "A.md").replace("Rule one.\n", "Rule one.\nRule two.\n"))
    project.commit()
    move_home(project)
    project.write_source("Rule three.\n")
    assert "backup" not in run(project, "render").stderr
    assert read(project, "A.md").startswith("Ours.\n") and read(project, "A.md").endswith(
        f"-->\nRule three.\n{END}\nRule two.\n"
    )


def test_global_memories_and_the_pointer_stay_out_unless_asked_for(team):
    run(team, "vault", "remember", "--global", "node deploys go through my bastion")
    run(team, "vault", "remember", "node services log with winston")
    run(team, "render")
    text = read(team, "AGENTS.md")
    assert "winston" in text and "bastion" not in text and "> Memory:" not in text
    assert "bastion" in run(team, "render", team.source).stdout
    team.write_source("@memory query=node scope=global\n")
    run(team, "render")
    assert "bastion" in read(team, "AGENTS.md")
    team.configure_user({"render": {"memory_in_tracked_files": True}})
    run(team, "render")
    assert "> Memory:" in read(team, "AGENTS.md")


@pytest.mark.parametrize("line", ["@memory query=node scope=project", "@memory mode=work query=node @cache ttl=60"])
def test_only_a_real_scope_lets_global_memories_in(team, line):
    run(team, "vault", "remember", "--global", "node deploys go through my bastion")
    run(team, "vault", "remember", "node services log with winston")
    team.write_source(f"{line}\n")
    run(team, "render")
    assert "winston" in read(team, "AGENTS.md") and "bastion" not in read(team, "AGENTS.md")


def test_rendering_into_a_tracked_file_does_not_count_as_using_a_memory(team):
    run(team, "vault", "remember", "node services log with winston")
    run(team, "render")
    run(team, "render", "--check")
    (memory,) = json.loads(run(team, "vault", "list", "--json").stdout)["items"]
    assert "winston" in read(team, "AGENTS.md") and memory["retrieval_count"] == 0


def test_check_gives_one_verdict_in_every_home_and_shows_a_real_difference(team):
    team.write(
        team.source, team.source.read_text() + "\n@if env.set STAGE\nStaged.\n@endif\nOn @{env STAGE fallback=dev}.\n"
    )
    team.env["STAGE"] = "prod"
    run(team, "checkpoint", "--task", "Port the parser")
    run(team, "vault", "remember", "node services log with winston")
    run(team, "render")
    team.commit("Render")
    run(team, "render", "--check")
    del team.env["STAGE"]
    move_home(team)
    run(team, "render", "--check")
    team.write(team.source, team.source.read_text().replace("Never push", "Rarely push"))
    before, done = read(team, "AGENTS.md"), team.cli("render", "--check")
    assert done.returncode == 1 and "-Never push to main.  \n+Rarely push to main.  \n" in done.stdout
    assert "+Rarely push" in run(team, "render", "--diff").stdout and read(team, "AGENTS.md") == before


def test_check_passes_in_a_fresh_clone_that_lacks_an_ignored_output(project):
    project.write(".gitignore", "CLAUDE.md\n")
    project.commit()
    first_release(project, "CLAUDE.md")
    (project.root / "CLAUDE.md").unlink()
    run(project, "render", "--check")


def test_a_local_part_is_refused_for_a_file_that_git_would_commit(team):
    team.write(".perseus/pack.yaml", "version: 2\nrenders: [{source: .perseus/context.md, output: a.md, reach: local}]")
    done = team.cli("render")
    assert done.returncode == 1 and "git would commit it" in done.stderr and not (team.root / "a.md").exists()


def test_conflict_markers_in_a_source_are_an_error(project):
    project.write_source("```\n<<<<<<< example\n```\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n")
    for arguments in (("render", "--strict"), ("check",)):
        done = project.cli(*arguments)
        assert done.returncode == 1 and "context.md:5" in done.stdout + done.stderr
        assert (done.stdout + done.stderr).count("merge conflict") == 1


def test_a_section_with_nothing_to_say_leaves_no_heading(project):
    class Pack:
        @hookimpl
        def perseus_directives(self):
            return [Directive("quiet", lambda call, ctx: "")]

    project.register(Pack())
    body = "# T\n\n## Empty\n\n## A\n\n### B\n\n@quiet\n\n## C\n\n@quiet\nText.\n"
    assert project.render(body).text == "# T\n\n## Empty\n\n## C\n\n\nText.\n"


def test_a_plugin_that_was_uninstalled_is_named(project):
    site = project.home / "site"
    module = "from perseus_core import *\n@hookimpl\ndef perseus_directives():\n"
    module += "    return [Directive('todos', lambda *_: '3')]\n"
    project.write(site / "todos.py", module)
    project.write(site / "team_todos-1.dist-info/METADATA", "Name: team-todos\nVersion: 1\n")
    project.write(site / "team_todos-1.dist-info/entry_points.txt", "[perseus.directives]\ntodos = todos\n")
    project.env["PYTHONPATH"] = str(site)
    project.write_source("@todos\n")
    assert run(project, "render", "--strict").stdout == "3\n"
    shutil.rmtree(site)
    strict = project.cli("render", "--strict")
    assert strict.returncode == 1 and "its plugin team-todos is no longer installed" in strict.stderr
    assert "team-todos" in project.cli("doctor").stdout


def test_the_views_say_which_is_which(team):
    team.write("a.txt", "a")
    team.write_source("Rule.\n\n@read a.txt\n\n@if env.unset CI\nMine.\n@endif\n\n@date\n")
    team.commit()
    trace = json.loads(run(team, "explain").stdout)
    assert (
        [one["reach"] for one in trace["directives"]] == [one["reach"] for one in trace["text"]] == ["shared", "local"]
    )
    sized = json.loads(run(team, "prompt-size", "--json").stdout)
    assert {one["name"]: one["reach"] for one in sized["directives"]} == {"read": "shared", "date": "local"}
    assert (
        sum(sized["reach"].values()) == sized["total"]["bytes"] and "Reach: shared" in run(team, "prompt-size").stdout
    )
    assert run(team, "render", "-f", "html").stdout.count('class="reach"') == 2
