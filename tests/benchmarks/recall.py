"""How often the Vault recalls the right conversation session, on a LoCoMo or LongMemEval file.

    python -m tests.benchmarks.recall FILE [--model FOLDER] [--reranker FOLDER] [--every N]

Each haystack gets an empty Vault and one entity for each session, with its date as the first line.
A hit is any evidence session among the first k results.
"""

import argparse
import json
import re
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import NamedTuple

from perseus_plugin_vault.sqlite.store import SqliteStore
from perseus_plugin_vault.tools import find_tool
from perseus_plugin_vault.vault import Vault

RESULTS = 10


class Question(NamedTuple):
    text: str
    evidence: set[str]
    kind: str


class Haystack(NamedTuple):
    name: str
    sessions: dict[str, str]
    questions: list[Question]


class Answered(NamedTuple):
    haystack: str
    kind: str
    rank: int | None  # of the first evidence session, from 1


def load(path):
    records = json.loads(Path(path).read_text(encoding="utf-8"))
    return [_locomo(record) if "conversation" in record else _longmemeval(record) for record in records]


def _locomo(record):
    """Categories 1 to 4: the fifth has no answer. Only what was said is stored, without image captions."""
    conversation = record["conversation"]
    sessions = {
        name: "\n".join([conversation[f"{name}_date_time"], *(f"{turn['speaker']}: {turn['text']}" for turn in turns)])
        for name, turns in conversation.items()
        if re.fullmatch(r"session_\d+", name)
    }
    questions = []
    for asked in record["qa"]:
        evidence = {f"session_{number}" for number in re.findall(r"D:?(\d+):", " ".join(asked.get("evidence", [])))}
        if evidence and asked["category"] <= 4:
            questions.append(Question(asked["question"], evidence, f"category {asked['category']}"))
    return Haystack(record["sample_id"], sessions, questions)


def _longmemeval(record):
    parts = zip(record["haystack_session_ids"], record["haystack_dates"], record["haystack_sessions"], strict=True)
    sessions = {
        name: "\n".join([date, *(f"{turn['role']}: {turn['content']}" for turn in turns)])
        for name, date, turns in parts
    }
    question = Question(record["question"], set(record["answer_session_ids"]), record["question_type"])
    return Haystack("", sessions, [question])


def answer(haystacks, new_store, embedder=None, reranker=None):
    """`new_store()` gives an empty store."""
    answers = []
    for haystack in haystacks:
        with closing(new_store()) as store:
            answers += _answer(haystack, Vault(store, lambda value: value, embedder, reranker=reranker))
    return answers


def _answer(haystack, vault):
    remember, recall = (find_tool(vault, f"perseus_vault_{name}") for name in ("remember", "recall"))
    # Keys are indexed, and a session's own name may give the answer away.
    names = {f"s{number}": name for number, name in enumerate(haystack.sessions)}
    for key, name in names.items():
        body = json.dumps({"content": haystack.sessions[name]})
        remember.call({"category": "session", "key": key, "body_json": body, "skip_dedup": True})
    for question in haystack.questions:
        items = recall.call({"query": question.text, "limit": RESULTS, "reinforce": False, "rerank": True})["items"]
        ranks = (rank for rank, item in enumerate(items, 1) if names[item["key"]] in question.evidence)
        yield Answered(haystack.name, question.kind, next(ranks, None))


def recall_at(answers, k):
    return 100 * sum(each.rank is not None and each.rank <= k for each in answers) / len(answers)


def report(answers):
    groups = defaultdict(list, {"all": list(answers)})
    for field in ("kind", "haystack"):
        for each in sorted(answers, key=lambda each: getattr(each, field)):
            groups[getattr(each, field)].append(each)
    groups.pop("", None)
    lines = [f"{'':28} {'questions':>9} {'R@1':>6} {'R@5':>6} {'R@10':>6} {'MRR':>6}"]
    for name, group in groups.items():
        recalls = " ".join(f"{recall_at(group, k):6.1f}" for k in (1, 5, 10))
        mrr = sum(1 / each.rank for each in group if each.rank) / len(group)
        lines.append(f"{name:28} {len(group):9} {recalls} {mrr:6.3f}")
    return "\n".join(lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--model", type=Path, help="a model folder, such as `perseus semantic fetch` fills")
    parser.add_argument("--reranker", type=Path, help="the reranker's folder")
    parser.add_argument("--every", type=int, default=1, help="ask only every Nth question")
    arguments = parser.parse_args()
    haystacks = [one._replace(questions=one.questions[:: arguments.every]) for one in load(arguments.file)]
    embedder = reranker = None
    if arguments.reranker:
        from perseus_plugin_semantic.reranker import CrossEncoder

        reranker = CrossEncoder(arguments.reranker)
    if arguments.model:
        from perseus_plugin_semantic.model import OnnxEmbedder

        embedder = OnnxEmbedder(arguments.model)
    with tempfile.TemporaryDirectory() as folder:
        paths = (Path(folder, f"{number}.db") for number in count())
        started = time.process_time()
        print(report(answer(haystacks, lambda: SqliteStore(next(paths)), embedder, reranker)))
        print(f"{time.process_time() - started:.1f} s of processor time")


if __name__ == "__main__":
    main()
