"""What memory adds to a typical render: `python -m tests.benchmarks.memory_render [MEMORIES]`."""

import resource
import statistics
import sys
from contextlib import ExitStack
from functools import partial

from perseus_plugin_memory.pointer import POINTER
from tests.benchmarks.harness import installed_perseus, interleaved, print_table, run, scratch_project
from tests.benchmarks.vault_scale import Language, export_file
from tests.benchmarks.workloads import WORKLOADS

ROUNDS = 61


def children_cpu():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def prepared(stack, cpu_seconds, memories, search):
    """The typical project of the speed benchmark, as an action that renders it and checks the output."""
    project = stack.enter_context(scratch_project())
    typical = next(workload for workload in WORKLOADS if workload.title.startswith("Typical"))
    arguments, expected = typical.build(project, stack)
    del project.env["PERSEUS_HOME"]  # as users run it; HOME is a throwaway one
    perseus = partial(run, project, installed_perseus())
    language = Language(seed=1)
    if memories:
        perseus("vault", "import", "-", stdin=export_file(language, memories, project.engine().workspace_hash))
        expected.append(POINTER)
    if search:
        project.write(project.source, f'{project.source.read_text()}@memory query="{language.phrase(4)}"\n')
        expected.append("(data, ")

    def render():
        before = children_cpu()
        output = perseus(*arguments)
        cpu_seconds.append(children_cpu() - before)
        assert all(text in output for text in expected), output

    return render


def main(memories=1000):
    cases = {"No Vault": (0, False), "With the pointer": (memories, False), "And a search": (memories, True)}
    samples = {name: [] for name in cases}
    with ExitStack() as stack:
        wall = interleaved({name: prepared(stack, samples[name], *case) for name, case in cases.items()}, ROUNDS)
    cpu = {name: statistics.median(seconds) for name, seconds in samples.items()}
    rows = [
        (name, *(f"{times[name] * 1000:.0f} ({times[name] / times['No Vault']:.2f})" for times in (wall, cpu)))
        for name in cases
    ]
    print_table((f"Render, {memories:,} memories", "Wall ms (ratio)", "CPU ms (ratio)"), rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
