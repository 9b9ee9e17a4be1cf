"""With the real model, which the first run downloads."""

import json
import shutil

import pytest
from filelock import FileLock

from perseus_core.testing import Project
from perseus_plugin_vault.connection import connect
from perseus_plugin_vault.sqlite.store import SqliteStore
from tests.benchmarks.recall import answer, load, recall_at, report
from tests.support import INSTALLER_ENV, ROOT, shared_data

pytest.importorskip("perseus_plugin_semantic", reason="the [semantic] extra is not installed")

from perseus_plugin_semantic.model import OnnxEmbedder
from perseus_plugin_semantic.plugin import perseus_doctor_checks
from perseus_plugin_semantic.reranker import CrossEncoder

pytestmark = pytest.mark.slow

PARAPHRASES = {
    "We deploy to production every Friday afternoon": "which weekday do releases ship",
    "Her automobile broke down near Lyon": "car trouble",
    "Customer records live in PostgreSQL": "database holding client data",
    "Maria is allergic to peanuts": "food intolerance",
    "Invoices must be settled within thirty days": "payment deadline for bills",
}


@pytest.fixture(scope="module")
def model():
    home = Project(ROOT / ".test-envs" / "semantic")
    # The download needs this machine's network settings, and nothing else of it.
    wanted = ("HF_", "PROXY", "CERT", "CA_BUNDLE")
    home.env |= {name: value for name, value in INSTALLER_ENV.items() if any(part in name.upper() for part in wanted)}
    home.configure_user({"semantic": {"rerank": True}})
    with FileLock(home.home / "fetch.lock"):
        done = home.cli("semantic", "fetch")
    assert done.returncode == 0, done.stderr
    return home.perseus_home / "models" / "Xenova--all-MiniLM-L6-v2"


def test_paraphrases_that_share_no_word_are_found(project, model):
    keywords_only = project.engine()
    for number, text in enumerate(PARAPHRASES):
        connect(keywords_only).client.remember("note", f"n{number}", text)
    assert [connect(keywords_only).client.recall(query).state for query in PARAPHRASES.values()] == ["empty"] * 5

    project.configure_user({"semantic": {"model_dir": str(model)}})
    assert project.cli("semantic", "fetch").stdout.endswith("Memories embedded: 5.\n")
    assert list(project.home.rglob(".onnxruntime")) == []  # where its telemetry would be
    engine = project.engine()
    client = connect(engine).client
    assert [client.recall(query).memories[0].text for query in PARAPHRASES.values()] == list(PARAPHRASES)
    assert client.recall("quantum chromodynamics").state == "empty"
    assert [check.level for check in perseus_doctor_checks(engine)] == ["ok"]


def test_the_end_of_a_long_text_is_embedded(project, model):
    project.configure_user({"semantic": {"model_dir": str(model)}})
    engine = project.engine()
    client = connect(engine).client
    client.remember(
        "note",
        "long",
        "Minutes of the budget meeting, " + "a,b;" * 400 + "\nNothing new.\n" * 60 + "Her automobile broke down",
    )
    assert [memory.key for memory in client.recall("car trouble").memories] == ["long"]


def test_locomo_is_no_worse_with_the_model(model, tmp_path):
    # All five conversations: within one, a few questions turn the result either way.
    haystacks = load(shared_data("locomo-half.json"))
    paths = (tmp_path / f"{number}.db" for number in range(2 * len(haystacks)))
    plain, semantic = (
        answer(haystacks, lambda: SqliteStore(next(paths)), each) for each in (None, OnnxEmbedder(model))
    )
    assert recall_at(semantic, 1) >= recall_at(plain, 1), report(semantic)
    assert recall_at(semantic, 5) >= max(recall_at(plain, 5), 93), report(semantic)


def test_a_damaged_model_leaves_keyword_recall(project, model):
    folder = project.write("../model/model.onnx", "not a model").parent
    shutil.copy(model / "tokenizer.json", folder)
    project.configure_user({"semantic": {"model_dir": str(folder)}})
    assert project.cli("vault", "remember", "walrus").returncode == 0
    found = json.loads(project.cli("vault", "recall", "walrus", "--json").stdout)
    assert (found["state"], len(found["items"]), "cannot run" in found["reason"]) == ("partial", 1, True)
    assert [check.level for check in perseus_doctor_checks(project.engine())] == ["error"]


def test_a_failed_download_leaves_no_model(project):
    project.env["HF_HUB_OFFLINE"] = "1"
    done = project.cli("semantic", "fetch")
    assert (done.returncode, "cannot fetch Xenova/all-MiniLM-L6-v2" in done.stderr) == (1, True)
    assert [check.hint for check in perseus_doctor_checks(project.engine())] == ["`perseus semantic fetch`"]


def test_the_reranker_tells_an_answer_from_a_text_on_the_same_topic(model):
    reranker = CrossEncoder(model.with_name("cross-encoder--ms-marco-MiniLM-L6-v2"))
    texts = ["Berlin has about 3.5 million registered inhabitants.", "Berlin is well known for its museums."]
    answering, related = reranker.scores("How many people live in Berlin?", texts)
    assert answering > 5 > 0 > related


def test_the_reranker_is_for_explicit_searches_and_says_when_it_is_missing(project):
    project.configure_user({"semantic": {"rerank": True}})
    for text in ("Backups run nightly.", "Backups are encrypted."):
        project.cli("vault", "remember", text)
    done = project.cli("vault", "recall", "backups")
    assert (done.stdout.count("Backups"), "were not reranked" in done.stderr) == (2, True)
    assert project.render('@memory query="backups"\n').diagnostics == []
    assert perseus_doctor_checks(project.engine())[-1].message == "semantic.rerank is on, but its model is missing"
