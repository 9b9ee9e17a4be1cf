import json

import pytest

from perseus_core import hookimpl
from perseus_plugin_checkpoints import save
from perseus_plugin_warming import Prediction, Predictor

TESTS, DOCS = "@read tests.txt @cache ttl=300", "@read docs.txt @cache ttl=300"


def work_on(project, *tasks):
    for task in tasks:
        save(project.engine().context(), task)


def configure(project, **speculate):
    project.configure({"speculate": {"enabled": True, "intents": {"*TEST*": [TESTS], "docs": DOCS}} | speculate})


def cached(project):
    return [record.cached for record in project.render(f"{TESTS}\n{DOCS}\n").records]


@pytest.fixture(autouse=True)
def history(project):
    project.write("tests.txt", "t" * 400)
    project.write("docs.txt", "d" * 400)
    work_on(project, "code", "run tests", "code", "docs", "code", "run tests", "code")


@pytest.mark.parametrize(
    ("line", "config", "warm"),
    [
        ("@speculate", {}, [True, True]),
        ("@speculate", {"enabled": False}, [False, False]),
        ("@speculate", {"confidence_threshold": 0.5}, [True, False]),
        ("@speculate k=1\n@speculate k=3", {}, [True, False]),
        ("@speculate budget=50", {}, [True, False]),
        ("@speculate budget=0", {}, [False, False]),
        ("@if env.set NOPE\n@speculate\n@endif", {}, [False, False]),
    ],
)
def test_it_leaves_no_line_and_warms_the_ordinary_cache(project, line, config, warm):
    configure(project, **config)
    assert project.render(f"a\n{line}\nb\n").text == "a\nb\n"
    assert cached(project) == warm


def test_warming_starts_after_the_output_is_written(project):
    project.open_gates()
    configure(project, intents={"*": ['@query "cp out.md seen.md; echo ok" @cache ttl=60']})
    project.write_source("Hello\n@speculate\n")
    assert project.cli("render", "-o", "out.md").returncode == 0
    assert "Hello" in (project.root / "seen.md").read_text()


def test_commands_obey_the_gates_and_can_be_approved(project):
    intents = {"*": ['@query "touch ran; echo ok" @cache ttl=60', "@read gone @cache ttl=60"]}
    configure(project, intents=intents)
    project.write_source("@speculate\n")
    assert project.cli("render", "--strict").returncode == 0
    assert not (project.root / "ran").exists()
    project.cli("trust", "allow", "--yes")
    project.render()
    assert (project.root / "ran").exists()


def test_a_plugin_can_replace_the_predictor(project):
    class Plugin:
        @hookimpl
        def perseus_predictor(self):
            return Predictor("docs-only", lambda history: [Prediction("docs", 1.0)])

    project.register(Plugin())
    configure(project)
    project.render("@speculate\n")
    assert cached(project) == [False, True]


def test_explain_shows_predictions_and_scores_each_once(project):
    configure(project, confidence_threshold=0.5)
    project.render("@speculate\n")
    project.render()
    about = json.loads(project.cli("explain", "--speculate", "--json").stdout)
    assert [(one["intent"], one["meets_threshold"], one["candidates"]) for one in about["predicted"]] == [
        ("run tests", True, [{"line": TESTS, "warm": True}]),
        ("docs", False, [{"line": DOCS, "warm": False}]),
    ]
    assert about["stats"] == {"hits": 0, "misses": 0, "settled": 0, "hit_rate": None}
    work_on(project, "run tests")
    project.render()
    project.render()
    work_on(project, "something else")
    assert "hits=1 misses=1 hit_rate=50%" in project.cli("explain", "--speculate").stdout
    assert cached(project) == [True, False]
