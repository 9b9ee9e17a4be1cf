"""What memory adds to a typical render: `python -m tests.benchmarks.memory_render [MEMORIES]`."""

import sys
from contextlib import ExitStack
from functools import partial

from perseus_plugin_memory.pointer import POINTER
from tests.benchmarks.harness import installed_perseus, interleaved, print_table, run, scratch_project
from tests.benchmarks.vault_scale import Language, export_file
from tests.benchmarks.workloads import WORKLOADS

ROUNDS = 61


def prepared(stack, memories, search):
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
        output = perseus(*arguments)
        assert all(text in output for text in expected), output

    return render


def main(memories=1000):
    cases = {"No Vault": (0, False), "With the pointer": (memories, False), "And a search": (memories, True)}
    with ExitStack() as stack:
        times = interleaved({name: prepared(stack, *case) for name, case in cases.items()}, ROUNDS)
    rows = [(name, f"{seconds * 1000:.0f}", f"{seconds / times['No Vault']:.2f}") for name, seconds in times.items()]
    print_table((f"Render, {memories:,} memories", "ms", "Ratio"), rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
