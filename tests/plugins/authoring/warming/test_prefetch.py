import json

import pytest

from perseus_plugin_warming.rules import configured_rules

COUNTING = '@query "echo run >> runs; echo done" @cache ttl=300'


def rule(trigger, *lines):
    return {"prefetch": {"rules": [{"name": "one", "trigger": trigger, "prefetch": list(lines)}]}}


def results(project):
    done = project.cli("prefetch", "--json")
    return done.returncode, [(one["status"], one["reason"]) for one in json.loads(done.stdout)["results"]]


def test_a_prefetched_line_is_a_cache_hit_in_the_next_render(project):
    project.open_gates()
    project.configure(rule("@date", COUNTING))
    project.write_source("@date\n")
    assert "- ran: one -> " in project.cli("prefetch").stdout
    assert results(project) == (0, [("skipped", "cache hit")])
    assert project.render(COUNTING + "\n").records[0].cached
    assert (project.root / "runs").read_text() == "run\n"


@pytest.mark.parametrize(
    ("trigger", "fires"),
    [
        ("query", True),
        ("@q", True),
        ('@query "git status"', True),
        ('@query "git *"', True),
        ({"directive": "read", "resource": "*.txt"}, True),
        ('@query "git"', False),
        ("@env", False),
    ],
)
def test_triggers(project, trigger, fires):
    project.configure(rule(trigger))
    project.write_source('@query "git status" timeout=3\n@read a.txt\n')
    engine = project.engine()
    assert any(map(configured_rules(engine)[0].is_triggered_by, engine.survey().calls)) is fires


def test_what_is_not_run_and_what_fails(project):
    lines = ("@date", "@context-diff @cache ttl=5", "@read gone @cache ttl=5", "prose", "@read @cache ttl=5")
    project.configure(rule("@date", *lines))
    project.write_source("@date\n")
    code, outcomes = results(project)
    assert code == 1
    assert [status for status, _ in outcomes] == ["skipped", "skipped", "failed", "failed", "failed"]
    assert "@cache" in outcomes[0][1] and "gone does not exist" in outcomes[2][1]


def test_a_cloned_workspaces_command_waits_for_approval(project):
    project.configure(rule("@date", COUNTING) | {"render": {"allow_query_shell": True}})
    project.write_source("@date\n")
    _, [(status, reason)] = results(project)
    assert status == "skipped" and "perseus trust allow" in reason
    assert not (project.root / "runs").exists()
    assert "echo run" in project.cli("trust", "allow", "--yes").stdout
    assert results(project) == (0, [("ran", "cached")])


def test_a_rule_without_a_trigger_is_a_config_error(project):
    project.configure({"prefetch": {"rules": ["@date"]}})
    project.write_source("@date\n")
    done = project.cli("prefetch")
    assert done.returncode == 2 and "rule 1 of prefetch.rules has no trigger" in done.stderr


def test_warmup_fills_the_cache_and_writes_nothing(project):
    project.write("a.txt", "hello")
    project.write_source("@read a.txt @cache ttl=60\n@read gone @cache ttl=60\n@date\n")
    assert project.cli("warmup").stdout == "Warmup complete: 3 directives, 0 already cached, 1 newly cached, 1 failed\n"
    assert project.render().records[0].cached
    assert sorted(path.name for path in project.root.iterdir()) == [".perseus", "a.txt"]


def test_explain_traces_a_render_without_its_secrets(project):
    project.write("a.txt", "DB_PASSWORD=Tr0ub4dor&3")
    project.write_source("@read a.txt\n")
    output = project.cli("explain").stdout
    assert [one["name"] for one in json.loads(output)["directives"]] == ["read"]
    assert "Tr0ub4dor" not in output


@pytest.mark.parametrize("command", ["warmup", "prefetch", "explain"])
def test_a_missing_source_exits_1(project, command):
    done = project.cli(command, "gone.md")
    assert done.returncode == 1 and "gone.md" in done.stderr


def test_explain_has_a_table_for_people(project):
    project.write("VERSION", "7")
    project.write_source("Ours.\n@read VERSION\n@if env.set HOME\nMine.\n@endif\n@env HOME\n")
    project.commit()
    rows = [" ".join(line.split()) for line in project.cli("explain", "--table").stdout.splitlines()]
    assert rows[1].startswith("3 @read VERSION") and rows[1].endswith(" ms shared")
    assert rows[2].startswith("7 @env HOME") and " ms local: " in rows[2]
    assert rows[3].startswith('5 "Mine." local: its @if is local')
