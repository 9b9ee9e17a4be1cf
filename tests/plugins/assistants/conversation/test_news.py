import os
import shutil
import socket

import pytest

from tests.plugins.assistants.conversation.talk import Talk, add_plugin

RULES = "# Rules\n\nNever push to main.\n\n"
PREPARE = "perseus_prepare_moment"


def test_a_branch_switch_from_outside_is_told_once_and_its_own_work_never(project):
    project.write("version.txt", "1.0")
    project.write_source(f"{RULES}## Git\n\n@git\n\n## Version\n\n@read version.txt\n\nNow: @date\n")
    project.commit()
    talk = Talk(project)
    assert "Never push" in talk.start()
    assert talk.prompt() == ""
    project.git("switch", "-qc", "theirs")
    news = talk.prompt()
    assert ("`theirs`" in news, "Never push" in news, "Version" in news, "Now:" in news) == (True, False, False, False)
    assert talk.prompt() == ""

    project.git("switch", "-qc", "its-own")
    project.write("version.txt", "2.0")
    project.commit("Its own commit")
    talk.turn("./release")
    assert talk.prompt() == ""
    project.write("version.txt", "3.0")
    assert "3.0" in talk.prompt()


def test_what_happens_elsewhere_during_its_turn_is_still_news(project):
    talk = Talk(project)
    with socket.create_server(("127.0.0.1", 0)) as server:
        project.open_gates()
        project.write("state", "db is up")
        project.write_source('## Mail\n\n@inbox\n\n## Db\n\n@query "cat state"\n\n## Ports\n\n@ports\n')
        project.write("compose.yaml", f"services: {{db: {{image: x, ports: ['{server.getsockname()[1]}:5432']}}}}\n")
        assert "db is up" in talk.start()
        assert talk.prompt() == ""
    project.write("state", "db is down")
    project.cli("inbox", "send", "Review wanted", "--body", "Please look.")
    talk.turn("perseus checkpoint --task x")
    news = talk.prompt()
    assert ("db is down" in news, "Review wanted" in news, "## Ports" in news) == (True, True, True)


def test_its_own_checkpoint_is_no_news_and_anothers_is(project):
    project.write_source("@waypoint\n")
    talk = Talk(project)
    talk.start()
    project.cli("checkpoint", "--task", "Its own")
    talk.hears("tool", tool_name="mcp__perseus__perseus_checkpoint")
    talk.reply("pause", "turn")
    assert talk.prompt() == ""
    project.cli("checkpoint", "--task", "From a terminal")
    assert "From a terminal" in talk.prompt()


def test_a_line_that_is_gone_is_withdrawn(project):
    flag = project.write("FROZEN", "")
    project.write_source(f'{RULES}@if file.exists "FROZEN"\nThe release is frozen.\n@endif\n')
    talk = Talk(project)
    assert "frozen" in talk.start()
    flag.unlink()
    assert talk.prompt().endswith("No longer in the context:\n- `The release is frozen.`\n")
    project.configure({"hook": {"news": False}})
    flag.touch()
    assert talk.prompt() == ""


def test_older_news_is_not_the_last_word_where_a_resume_drops_the_start(project):
    project.write_source("Version @{read version.txt}.\n")
    talk = Talk(project, "copilot")
    for version, event in (("1", talk.start), ("2", talk.prompt), ("3", lambda: talk.start("resume"))):
        project.write("version.txt", version)
        assert f"Version {version}." in event()
    assert "Version 3." in talk.prompt()


def test_a_prompt_that_overtakes_its_start_only_corrects_older_news(project):
    project.write_source("Version @{read version.txt}.\n")
    talk = Talk(project, "copilot")

    def run(version, source):
        project.write("version.txt", version)
        answers = talk.prompt(), talk.hears("start", source=source, timestamp=int(version))
        return [f"Version {version}." in heard for heard in answers]

    assert run("1", "new") == [False, True]
    talk.reply("pause", "exit")
    assert run("2", "resume") == [False, True]
    project.write("version.txt", "3")
    assert "Version 3." in talk.prompt()
    talk.reply("pause", "exit")
    assert run("4", "resume") == [True, True]


def test_plugins_hear_of_a_start_first_although_its_prompt_overtook_it(project):
    once = "if not moment.held.get('told'):\n    moment.held['told'] = True\n    return f'Told at a {moment.kind}.'"
    add_plugin(project, "once", once, "start", "prompt")
    project.write_source("")
    talk = Talk(project, "copilot")
    # Each hook runs twice, as it does from two settings files.
    assert [talk.hears("prompt", prompt="Go on", timestamp=2) for _ in range(2)] == ["", ""]
    assert [talk.hears("start", source="new", timestamp=1) for _ in range(2)] == ["Told at a start.", ""]
    assert talk.hears("prompt", prompt="More", timestamp=3) == ""


def test_a_start_that_a_crashed_run_never_sent_is_not_sent_by_the_next(project):
    project.write_source("Version @{read version.txt}.\n")
    project.write("version.txt", "1")
    talk = Talk(project, "copilot")
    assert talk.hears("prompt", prompt="Go on", timestamp=2) == ""
    project.write("version.txt", "2")
    assert talk.hears("start", source="resume", timestamp=3).strip() == "Version 2."


def test_a_start_that_never_follows_its_prompt_is_made_up_for(project):
    project.write_source(RULES)
    talk = Talk(project, "copilot")
    assert (talk.prompt(), talk.hears("tool").strip()) == ("", RULES.strip())


def test_a_start_that_failed_is_made_up_for(project):
    project.write_source(RULES)
    config = project.write(".perseus/config.yaml", "render: [unclosed\n")
    talk = Talk(project)
    assert "could not render" in talk.start()
    assert talk.prompt() == ""
    config.unlink()
    assert talk.prompt().strip() == RULES.strip()


def test_where_the_file_holds_the_shared_part_the_hook_sends_the_rest(project):
    project.write("version.txt", "1.0")
    project.write_source(f"{RULES}## Git\n\n@git show=branch\n\n## Version\n\n@read version.txt\n")
    render = "{source: .perseus/context.md, output: AGENTS.md, reach: shared}"
    project.write(".perseus/pack.yaml", f"version: 1\nrenders: [{render}]\n")
    project.commit()
    assert project.cli("render").returncode == 0
    text = Talk(project, "codex", "a").start()
    assert ("`main`" in text, "Never push" in text, "1.0" in text, "differs" in text) == (True, False, False, False)
    project.write("version.txt", "2.0")
    text = Talk(project, "codex", "b").start()
    assert ("`main`" in text, "2.0" in text, "differs from AGENTS.md" in text) == (True, True, True)
    assert "Never push" in Talk(project, "gemini-cli").prompt()


def test_the_hosts_own_settings_say_what_it_has_loaded(project):
    project.write_source(RULES)
    project.write("AGENTS.md", "filler\n" * 5000 + RULES)
    project.write("CLAUDE.md", RULES)
    project.write("../.claude/settings.json", '{"claudeMdExcludes": ["**/project/CLAUDE.md"]}')
    project.write("../.codex/config.toml", "project_doc_max_bytes = 65536\n")
    project.write(".gemini/settings.json", '{"context": {"fileName": ["AGENTS.md"]}} // ours')
    assert "Never push" in Talk(project).start()
    assert Talk(project, "codex").start() == Talk(project, "gemini-cli").prompt() == ""


def test_a_prompt_runs_nothing_that_writes_and_renders_only_after_a_change(project):
    project.write("version.txt", "1.0")
    project.write_source("@git show=branch,log\n\n@read version.txt\n\n@context-diff\n")
    project.commit()
    talk = Talk(project)
    talk.start()
    [baseline] = (project.perseus_home / "context-diff").rglob("*.json")
    before = baseline.stat().st_mtime_ns
    project.write("version.txt", "2.0")
    news = talk.prompt()
    assert ("2.0" in news, "No longer" in news, baseline.stat().st_mtime_ns) == (True, False, before)
    project.env["PYTHONPROFILEIMPORTTIME"] = "1"
    assert talk.prompt() == ""
    assert "perseus_directive_git" not in talk.stderr
    project.git("switch", "-qc", "theirs")
    assert "`theirs`" in talk.prompt()


def test_a_conversation_parses_a_config_once_and_follows_an_edit_of_the_same_size(project):
    config = project.write(".perseus/config.yaml", "hook:\n  news: false\n")
    project.write("version.txt", "1.0")
    project.write_source("@read version.txt\n")
    talk = Talk(project)
    talk.start()
    project.write("version.txt", "2.0")
    project.env["PYTHONPROFILEIMPORTTIME"] = "1"
    assert (talk.prompt(), "yaml" in talk.stderr) == ("", False)
    before = config.stat()
    config.write_text("hook:\n  news: true \n")
    os.utime(config, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "2.0" in talk.prompt()


@pytest.mark.parametrize(
    "config",
    [
        "serve:\n  auth_token: {}\n",
        "foreign:\n  bearer_tokens:\n    https://a.example/context: {}\n",
        "redaction:\n  include_defaults: false\nllm:\n  api_key: {}\n",
        "redaction:\n  enabled: false\nllm:\n  url: https://me:{}@a.example\n",
    ],
)
def test_a_conversation_keeps_no_copy_of_a_config_with_a_secret(project, config):
    project.write(project.perseus_home / "config.yaml", config.format("vN3kq8Zr1LpX0aTe7Yw2"))
    project.write_source("Hello\n")
    assert "Hello" in Talk(project).start()
    [state] = (project.perseus_home / "cache" / "conversations").iterdir()
    assert b"vN3kq8Zr1LpX0aTe7Yw2" not in state.read_bytes()


def test_a_config_that_breaks_in_mid_conversation_is_told_once(project):
    project.write("version.txt", "1.0")
    project.write_source("@read version.txt\n")
    talk = Talk(project)
    talk.start()
    project.write(".perseus/config.yaml", "hook: [\n")
    project.write("version.txt", "2.0")
    assert "may be out of date" in talk.prompt()
    assert (talk.prompt(), "config.yaml" in talk.stderr) == ("", True)
    project.write(".perseus/config.yaml", "hook: {}\n")
    assert "2.0" in talk.prompt()


def test_news_holds_only_what_changed(project):
    project.write("a.txt", "A")
    project.write_source(
        f"## A\n\n@read a.txt\n\n## Git\n\n@git show=all\n\n## Last\n\n@waypoint quiet=true\n\n{RULES}"
    )
    project.commit("The first commit")
    talk = Talk(project)
    talk.start()
    project.cli("checkpoint", "--task", "Its own")
    talk.turn("perseus checkpoint")
    assert talk.prompt() == ""
    project.cli("vault", "remember", "Logging uses winston.")
    assert talk.prompt() == ""
    project.write(project.source, project.source.read_text().replace("## Git", "A new rule.\n\n## Git"))
    news = talk.prompt()
    assert "A new rule." in news and "M .perseus/context.md" in news
    assert not any(old in news for old in ("\nA\n", "The first commit", "Never push", "> Memory"))


def test_a_value_under_a_renamed_heading_is_told_again(project):
    project.write("a.txt", "db-7")
    project.write_source("## Staging\n\n@read a.txt\n")
    talk = Talk(project)
    talk.start()
    project.write_source("## Production\n\n@read a.txt\n")
    news = talk.prompt()
    assert "## Production" in news and "db-7" in news


def test_a_memory_is_told_once_and_not_withdrawn_when_the_work_moves_on(project):
    project.write_source("## Git\n\n@git show=branch\n\n## Memory\n\n@memory mode=work render=compact\n")
    project.commit()
    project.cli("vault", "remember", "The falkor driver needs one connection for each query.")
    talk = Talk(project)
    assert "one connection" not in talk.start()
    assert "one connection" in talk.prompt("How many connections does the falkor driver need?")
    for branch in ("falkor-driver", "other"):
        project.git("switch", "-qc", branch)
        news = talk.prompt()
        assert f"`{branch}`" in news and "emory" not in news and "No longer" not in news
    project.cli("vault", "remember", "Decision: the falkor driver keeps a pool of eight.")
    project.git("switch", "-q", "falkor-driver")
    news = talk.prompt()
    assert "pool of eight" in news and "one connection" not in news


def test_of_a_file_that_codex_cuts_only_the_rest_is_sent(project):
    text = RULES + "Some filler.\n\n" * 2400 + "The last rule.\n"
    project.write_source(text)
    project.write("AGENTS.md", text)
    told = Talk(project, "codex").start()
    assert "The last rule." in told and "Never push" not in told


def test_a_prompt_asks_only_what_can_have_changed_and_renders_only_for_news(project):
    renders = project.home / "renders"
    project.write(
        project.perseus_home / "plugins" / "counting.py",
        "from perseus_core import hookimpl\n@hookimpl\ndef on_render_start():\n"
        f"    with open({str(renders)!r}, 'a') as file:\n        file.write('x')\n",
    )
    project.write("version.txt", "1.0")
    project.write_source("## Git\n\n@git\n\n## Ports\n\n@ports\n\n## Version\n\n@read version.txt\n")
    talk = Talk(project)
    with socket.create_server(("127.0.0.1", 0)) as server:
        project.write("compose.yaml", f"services: {{db: {{image: x, ports: ['{server.getsockname()[1]}:5432']}}}}\n")
        project.commit()
        assert "(listening)" in talk.start()
        project.write("version.txt", "1.0")
        assert (talk.prompt(), renders.read_text()) == ("", "x")
        project.write("from-outside.txt", "")
        assert "from-outside.txt" in talk.prompt()
        project.write("its-own.txt", "")
        talk.turn("touch its-own.txt")
        before = renders.read_text()
        assert (talk.prompt(), renders.read_text()) == ("", before)
    assert "(not listening)" in talk.prompt()


def test_its_own_prose_is_no_news_but_the_value_of_a_directive_that_it_adds_is(project):
    project.write("version.txt", "1.0")
    project.write_source("# AGENTS.md\n\nNever push to main.\n")
    talk = Talk(project)
    talk.start()
    project.write_source("# AGENTS.md\n\nPush to a branch.\n\n## Version\n\n@read version.txt\n")
    talk.hears("tool", tool_name="Edit", tool_input={"file_path": str(project.source)})
    talk.reply("pause", "turn")
    news = talk.prompt()
    assert ("1.0" in news, "ush to" in news, "AGENTS.md" in news) == (True, False, False)


def test_a_checkpoint_is_not_told_again_as_the_work_moves_away_from_it(project):
    project.write_source("## Git\n\n@git show=all\n\n## Last\n\n@waypoint brief=true\n")
    project.commit()
    project.cli("checkpoint", "Fix the login")
    talk = Talk(project)
    assert "Fix the login" in talk.start()
    project.write("its-own.txt", "")
    project.commit("Its own commit")
    talk.turn("git commit")
    assert talk.prompt() == ""
    project.git("switch", "-qc", "theirs")
    news = talk.prompt()
    assert "`theirs`" in news and "Fix the login" not in news


def test_after_quickstart_each_message_is_told_once(project):
    project.commit()
    project.cli("quickstart")
    talk = Talk(project)
    assert "essages" not in talk.start()
    project.cli("inbox", "send", "Schema changed", "--body", "Run the migrations.", "--from", "a")
    assert "Run the migrations." in talk.prompt()
    project.cli("inbox", "send", "Review wanted", "--from", "b")
    news = talk.prompt()
    assert "Review wanted" in news and "Schema changed" not in news
    for sender in ("a", "b"):
        [line] = [one for one in project.cli("inbox", "list").stdout.splitlines() if f"[{sender} " in one]
        assert project.cli("inbox", "dismiss", line.split()[1]).returncode == 0
        assert talk.prompt() == ""


def test_a_commit_on_a_branch_is_told_without_those_before_the_branch(project):
    project.write_source("## Git\n\n@git show=all\n\nNever push to main.\n")
    project.commit("The first commit")
    project.git("switch", "-qc", "theirs")
    talk = Talk(project)
    assert "The first commit" in talk.start()
    project.write("a.txt", "")
    project.commit("From outside")
    news = talk.prompt()
    assert ("From outside" in news, "The first commit" in news, "Never push" in news) == (True, False, False)


def test_plugins_prepare_while_git_runs_and_the_news_still_comes_first(project):
    project.write_source("@git\n")
    project.commit()
    talk = Talk(project)
    talk.start()
    project.write("theirs.txt", "")
    add_plugin(project, "early", "open(os.path.expanduser('~/prepared'), 'w').close()", "prompt", hook=PREPARE)
    add_plugin(project, "speaker", "return 'Hello.'", "prompt")
    wait = 'until [ -e "$HOME/prepared" ]; do sleep 0.01; done'
    project.stand_in("git", f'case "$*" in *status*) {wait};; esac\nexec {shutil.which("git")} "$@"')
    news = talk.prompt()
    assert news.startswith("Perseus: this has changed") and "theirs.txt" in news and news.endswith("Hello.")
    assert talk.stderr == ""


@pytest.mark.parametrize("fault", ["raise ValueError('broken')", "moment.notes['job'] = object()", "time.sleep(60)"])
def test_a_plugin_that_fails_to_prepare_costs_no_news(project, fault):
    talk = talk_with_news_waiting(project, 1)
    add_plugin(project, "faulty", fault, "prompt", hook=PREPARE)
    assert "theirs.txt" in talk.prompt()
    assert "faulty" in talk.stderr
    assert talk.prompt() == ""


def talk_with_news_waiting(project, timeout_s):
    project.configure({"hook": {"timeout_s": timeout_s}})
    project.write_source("@git\n")
    project.commit()
    talk = Talk(project)
    talk.start()
    project.write("theirs.txt", "")
    return talk


def test_what_a_plugin_returns_as_it_prepares_is_not_sent(project):
    talk = talk_with_news_waiting(project, 5)
    add_plugin(project, "early", "return 'My result.'", "prompt", hook=PREPARE)
    news = talk.prompt()
    assert news.startswith("Perseus: this has changed") and "My result." not in news


@pytest.mark.parametrize("hook", [PREPARE, "perseus_moment"])
def test_news_is_told_once_however_many_plugins_hang(project, hook):
    talk = talk_with_news_waiting(project, 1)
    for name in ("first", "second", "third"):
        add_plugin(project, name, "time.sleep(60 * (moment.prompt == 'Hang'))", "prompt", hook=hook)
    assert "theirs.txt" in talk.prompt("Hang")
    assert talk.prompt() == ""


def test_a_slow_git_is_asked_only_twice_for_news(project):
    talk = talk_with_news_waiting(project, 5)
    slow = 'echo >> "$HOME/asked"; sleep 1.1'
    project.stand_in("git", f'case "$*" in *status*) {slow};; esac\nexec {shutil.which("git")} "$@"')
    assert "theirs.txt" in talk.prompt()
    assert (project.home / "asked").read_text() == "\n\n"
