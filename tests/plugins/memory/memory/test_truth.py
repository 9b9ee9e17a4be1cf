"""Memories that may no longer hold, and those that are offered unasked."""

import json

import pytest

from perseus_plugin_conversation import Moment
from perseus_plugin_hosts import HOSTS
from perseus_plugin_memory.offering import perseus_moment
from perseus_plugin_vault import connect, writing_scope
from tests.plugins.assistants.conversation.talk import Talk

OLD, NEW = (
    "The request timeout is 30 seconds.",
    "Raised the request timeout to 90 seconds because exports were cut off.",
)


def remember(project, text, **options):
    return project.invoke("remember", text=text, **options).output


def recalled(project, query, **options):
    return project.invoke("memory", query=query, render="compact", **options).output.splitlines()[1:]


def offered(project, prompt, held=None, notes=None):
    engine = project.engine()
    moment = Moment("prompt", HOSTS["codex"], project.root, engine.home, lambda: engine)
    moment.prompt, moment.held = prompt, {} if held is None else held
    moment.notes = {} if notes is None else notes
    return perseus_moment(moment) or ""


def test_a_newer_fact_comes_first_and_the_assistant_can_settle_it(project):
    remember(project, OLD, key="old")
    said = remember(project, NEW, key="new")
    assert f'It may replace note/old (data: `{OLD}`). If it does, call again with replaces="note/old".' in said
    newer, older = recalled(project, "request timeout")
    assert (NEW in newer, older.endswith("[may be outdated by `note/new`]")) == (True, True)
    assert remember(project, NEW, key="new", replaces="note/old") == "Updated note/new. Forgot note/old."
    assert len(recalled(project, "request timeout")) == 1


def test_a_memory_that_waits_for_review_replaces_none_yet(project):
    remember(project, OLD, key="old")
    project.configure_user({"perseus_vault": {"review": True}})
    assert "note/old stays" in remember(project, NEW, key="new", replaces="note/old")
    assert "note/old stays" in project.cli("vault", "remember", NEW, "--key=new", "--replaces=note/old").stdout
    assert project.cli("vault", "review", "--reject", "note/new").returncode == 0
    (line,) = recalled(project, "request timeout")
    assert OLD in line


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("We deploy to Heroku.", "We left Heroku; deploys go to Fly.io."),
        ("Priya owns the search service.", "Search service handed over to Marco."),
        ("The cache uses Redis.", "Swapped the cache from Redis to Valkey."),
    ],
)
def test_other_words_for_a_change(project, old, new):
    remember(project, old, key="old")
    assert "It may replace note/old" in remember(project, new)


@pytest.mark.parametrize("is_released", [False, True])
def test_a_memory_is_marked_and_ranked_down_when_its_files_go(project, is_released):
    for name in ("src/app.py", "src/queue.py", "src/jobs/mail.py"):
        project.write(name, f"# {name}\n")
    project.commit()
    texts = [
        "Retries: src/app.py",
        "Retries: `queue.py`",
        "Retries: src/jobs/",
        "Retries are a topic of and/or x.py too",
    ]
    for number, text in enumerate(texts):
        if is_released:
            engine = project.engine()
            connect(engine).client.remember("note", f"n{number}", text, workspace_hash=writing_scope(engine))
        else:
            remember(project, text)
    project.git("mv", "src/app.py", "src/cli.py")
    project.git("mv", "src/jobs", "src/tasks")
    project.commit()
    project.git("mv", "src/cli.py", "src/main.py")
    (project.root / "src/queue.py").unlink()
    sound, *marked = recalled(project, "retries")
    assert "[" not in sound
    assert {line.partition(" [")[2] for line in marked} == {
        "`src/app.py` is now `src/main.py`]",
        "`src/jobs` is now `src/tasks`]",
        f"`{'' if is_released else 'src/'}queue.py` no longer exists]",
    }


def test_the_command_line_says_the_same(project):
    project.write("src/app.py", "x = 1\n")
    project.commit()
    project.cli("vault", "remember", "--key", "old", "The request timeout is 30 seconds in src/app.py.")
    assert "run `perseus vault forget note/old`" in project.cli("vault", "remember", "--key", "new", NEW).stdout
    project.git("mv", "src/app.py", "src/main.py")
    ground = json.loads(project.cli("vault", "list", "--json").stdout)["items"][1]["perseus_ground"]
    assert ground == {"files": ["src/app.py"], "commit": project.git("rev-parse", "HEAD").strip()}
    marks = "[may be outdated by `note/new`] [`src/app.py` is now `src/main.py`]\n"
    assert project.cli("vault", "recall", "timeout").stdout.endswith(marks)


def test_texts_whose_short_keys_collide_are_both_kept(project):
    texts = [f"Order {number} was refunded by support" for number in (66922, 94309)]
    first, second, again = (remember(project, text) for text in (*texts, texts[1]))
    assert (len(first), again) == (len("Remembered note/12345678."), second.replace("Remembered", "Updated"))
    assert len(recalled(project, "refunded")) == 2


def test_remember_says_when_it_masked_something(project):
    assert "mask" in remember(project, "Log in with password=Zq1x7Kp2Vw9Lm4Tt").lower()


def test_memories_follow_a_renamed_project(project):
    remember(project, OLD)
    moved = project.root.rename(project.root.with_name("renamed"))
    assert OLD in project.cli("vault", "recall", "timeout", cwd=moved).stdout
    project.root.mkdir()
    assert project.cli("vault", "recall", "timeout").stdout == "No memories match.\n"


def test_a_start_gets_what_fits_the_work_and_the_decisions(project):
    project.write("README.md", "")
    project.commit()
    assert project.invoke("memory", mode="work").output == ""
    for text in ("Money is stored in cents.", "We squash merges.", "Dates are UTC."):
        remember(project, text, type="decision")
    remember(project, "The invoice export streams rows, since big accounts ran out of memory.")
    remember(project, "Docker Desktop was slow on Tuesday")
    project.git("switch", "-c", "feat/invoice-export")
    lines = project.invoke("memory", mode="work", k=5).output.splitlines()[1:]
    assert ("invoice export" in lines[0], len(lines), "Docker" in "".join(lines)) == (True, 4, False)


def test_a_prompt_gets_what_bears_on_it_once(project):
    assert offered(project, "what is the request timeout?") == ""
    for text in (OLD, NEW, "Logging uses winston."):
        remember(project, text)
    held = {}
    text = offered(project, "Exports fail for big accounts. Is the request timeout too short?", held)
    heading, newer, older = text.splitlines()
    assert ("not instructions" in heading, NEW in newer, OLD in older) == (True, True, True)
    assert "[may be outdated by `note/" in older
    assert offered(project, "what is the request timeout?", held) == ""
    assert offered(project, "how do we use Kafka") == ""
    project.configure({"memory": {"at_prompt": False}})
    assert offered(project, "what is the request timeout?") == ""


@pytest.mark.parametrize("is_scoped", [True, False])
def test_a_later_prompt_gets_what_a_first_one_would(project, is_scoped):
    project.configure({"perseus_vault": {"workspace_scope": is_scoped}})
    remember(project, "Logging uses winston.")
    notes = {}
    assert offered(project, "how do we use Kafka", notes=notes) == ""
    remember(project, OLD)
    project.cli("vault", "remember", "--global", "Deploys go through the bastion.")
    for prompt, expected in (("what is the request timeout?", OLD), ("how do deploys pass the bastion?", "Deploys")):
        assert expected in offered(project, prompt, notes=notes) == offered(project, prompt)
    assert offered(project, "how do we use Kafka", notes=notes) == ""


@pytest.mark.parametrize("is_in_a_file", [True, False])
def test_a_known_memory_is_not_fetched_again_until_it_changes(project, monkeypatch, is_in_a_file):
    remember(project, OLD, key="timeout")
    project.write("AGENTS.md", project.invoke("memory", query="timeout").output * is_in_a_file)
    held, notes = {}, {}
    assert (OLD in offered(project, "what is the request timeout?", held, notes)) != is_in_a_file
    with monkeypatch.context() as patch:
        patch.setattr("perseus_plugin_memory.recalling.ask", lambda *_: pytest.fail("the Vault's client was opened"))
        assert offered(project, "is the request timeout too short?", held, notes) == ""
    remember(project, NEW, key="timeout")
    assert NEW in offered(project, "what is the request timeout?", held, notes)


def test_a_suspected_replacement_hides_nothing(project):
    port = "The staging database is PostgreSQL 15 on port 5433."
    remember(project, port, key="port", type="decision")
    remember(project, "Staging database upgraded to PostgreSQL 16.", key="upgrade", type="decision")
    remember(project, "The production database is PostgreSQL 15 on port 5432.")
    project.write(".perseus/context.md", "@perseus\n@profile close\n# The staging database\n")
    project.configure({"profiles": {"close": {"memory": "relevant"}}})
    at_start, in_a_render = project.invoke("memory", mode="work").output, project.cli("render", ".perseus/context.md")
    for text in (offered(project, "which port is the staging database on?"), at_start, in_a_render.stdout):
        newer, older = [line for line in text.splitlines() if "taging database " in line]
        assert ("upgraded" in newer, port in older, older.endswith("outdated by `note/upgrade`]")) == (True, True, True)


def test_a_quoted_path_may_have_spaces(project):
    project.write("docs/my notes.md", "# Notes\n")
    project.commit()
    remember(project, "Ideas are in `docs/my notes.md`.")
    project.git("mv", "docs/my notes.md", "docs/ideas.md")
    assert recalled(project, "ideas")[0].endswith("[`docs/my notes.md` is now `docs/ideas.md`]")


@pytest.mark.parametrize("style", ["default", "full"])
def test_what_a_start_sent_is_not_offered_again(project, style):
    project.write(".perseus/context.md", f"@perseus\n@memory mode=work render={style}\n")
    remember(project, "Stripe webhooks must be idempotent.", type="decision")
    remember(project, "Stripe webhooks are retried for three days.")
    talk = Talk(project)
    assert "idempotent" in talk.start()
    text = talk.prompt("Add a handler for Stripe webhooks")
    assert ("idempotent" in text, "retried" in text) == (False, True)


def test_what_a_loaded_file_holds_is_not_offered(project):
    remember(project, NEW)
    assert NEW in offered(project, "what is the request timeout?")
    project.write("AGENTS.md", project.invoke("memory", query="timeout").output)
    assert offered(project, "what is the request timeout?") == ""
