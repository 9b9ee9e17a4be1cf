"""Fits the weights of `perseus find` to the history of some repositories, and prints them for its weights.py.

python -m tests.benchmarks.find_weights REPOSITORY... [--titles REPOSITORY...]
"""

import argparse
import random
from functools import partial
from pathlib import Path

import numpy as np

from perseus_plugin_code_index import file_kind, with_index
from perseus_plugin_find import weights
from perseus_plugin_find.finding import text_of
from perseus_plugin_find.ranking import ordered, rank
from perseus_plugin_find.task import Task
from tests.benchmarks.find import CHATTER, PATIENT, scenes
from tests.benchmarks.past_tasks import PastTask, commits, git, is_source, move_to

SHRINKAGE = 5


def examples(repository, titles):
    """Each task with its ranking: from an index that is some commits behind, and from one that is up to date."""
    for project, tasks in scenes(repository, 40 if titles else 200, titles):
        yield from asked(project, tasks if titles else [*tasks, *other_tasks(repository, project, tasks)])
        for task in () if titles else tasks[:50]:
            move_to(project, f"{task.commit}^")
            yield from asked(project, [task])


def other_tasks(repository, project, tasks):
    """Long requests, chatter, and changes to docs, tests or config alone, which could otherwise never be found."""
    later = commits(repository, f"{git(project.root, 'rev-parse', 'HEAD').strip()}..HEAD")
    others = [one for one in later if any(map(file_kind, one.answers)) and not any(map(is_source, one.answers))]
    bodies = [one._replace(text=git(repository, "log", "-1", "--format=%b", one.commit)) for one in tasks[::4]]
    return [
        *random.Random(0).sample(others, min(10, len(others))),
        *(one for one in bodies if len(one.text) > 200),
        *(PastTask(prompt, frozenset(), "") for prompt in CHATTER[::2]),
    ]


def asked(project, tasks):
    ctx = project.engine().context(PATIENT)
    return with_index(ctx, 3600, partial(ranked, tasks, partial(text_of, ctx)))


def ranked(tasks, read, index):
    return [(task, rank(index, Task.of(task.text), [], read)) for task in tasks]


def fit(groups):
    """Multinomial logistic regression by Newton's method. A group is its rows of signals, and which are right."""
    names = sorted({name for rows, _ in groups for row in rows for name in row})
    values = np.array([[row.get(name, 0) for name in names] for rows, _ in groups for row in rows], dtype=float)
    right = np.array([one for _, marks in groups for one in marks], dtype=float)
    sizes = [len(rows) for rows, _ in groups]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(groups)), sizes)

    def shares(amounts):
        return amounts / np.add.reduceat(amounts, starts)[owner]

    def chances(found):
        scores = values @ found
        return shares(np.exp(scores - np.maximum.reduceat(scores, starts)[owner]) + 1e-300)

    def loss(found, target):
        return SHRINKAGE / 2 * found @ found - target @ np.log(chances(found))

    found = np.zeros(len(names))
    for _ in range(12):
        chance = chances(found)
        target = shares(right * np.sqrt(chance))  # one right file is enough, so the likeliest counts most
        means = np.add.reduceat(values * chance[:, None], starts)
        curvature = (values.T * chance) @ values - means.T @ means + SHRINKAGE * np.eye(len(names))
        step = np.linalg.solve(curvature, values.T @ (chance - target) + SHRINKAGE * found)
        found = min((found - step / 2**halvings for halvings in range(6)), key=partial(loss, target=target))
    return {name: round(float(weight), 2) for name, weight in zip(names, found, strict=True)}


def fit_relevance(found):
    groups = [
        ([one.signals for one in ranking.files], [one.file.path in task.answers for one in ranking.files])
        for task, ranking in found
    ]
    return fit([group for group in groups if any(group[1])])


def fit_confidence(found):
    groups = []
    for task, ranking in found:
        named = {one.file: one.named for one in ranking.files if one.named}
        if ranking.files and (again := ordered(ranking.task, ranking.evidence, named)).shortlist():
            is_right = any(one.file.path in task.answers for one in again.shortlist())
            groups.append(([again.confidence_signals(), {}], [is_right, not is_right]))
    return fit(groups)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--titles", nargs="*", type=Path, default=[], help="ask these their issue titles")
    options = parser.parse_args()
    sources = [*((path, False) for path in options.repositories), *((path, True) for path in options.titles)]
    found = [example for path, titles in sources for example in examples(path.resolve(), titles)]
    weights.RELEVANCE.update(fit_relevance(found))
    print(f"RELEVANCE = {weights.RELEVANCE}\nCONFIDENCE = {fit_confidence(found)}")


if __name__ == "__main__":
    main()
