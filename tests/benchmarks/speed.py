"""Our time as a share of perseus-ctx 1.0.26's: `python -m tests.benchmarks.speed [WORD…]`."""

import shutil
import statistics
import sys
from contextlib import ExitStack

from tests.benchmarks.harness import (
    installed_perseus,
    peak_megabytes,
    print_table,
    run,
    scratch_project,
    share,
    timed_in_turns,
)
from tests.benchmarks.workloads import WORKLOADS
from tests.support import published_perseus


def measure(workload):
    programs = {"ours": installed_perseus(), "theirs": published_perseus()}
    with ExitStack() as stack:
        projects = {name: stack.enter_context(scratch_project()) for name in programs}
        built = {name: workload.build(project, stack) for name, project in projects.items()}
        for project in projects.values():
            del project.env["PERSEUS_HOME"]  # as users run it; HOME is a throwaway one

        def render(name):
            arguments, expected = built[name]
            output = run(projects[name], programs[name], *arguments)
            assert all(text in output for text in expected), f"{name}: {output[:2000]}"

        def forget_values(name):
            # Only perseus-ctx caches unasked; our folder holds just the index of plugins.
            if workload.cold and name == "theirs":
                shutil.rmtree(projects[name].perseus_home / "cache", ignore_errors=True)

        actions = {name: lambda name=name: render(name) for name in programs}
        times = timed_in_turns(actions, workload.rounds, forget_values)
        peaks = []
        for name in programs:
            forget_values(name)
            peaks.append(f"{peak_megabytes(projects[name], programs[name], *built[name][0]):.0f}")
    milliseconds = [f"{statistics.median(times[name]) * 1000:,.0f}" for name in programs]
    return (
        workload.title,
        *milliseconds,
        f"{share(times['ours'], times['theirs']):.2f}",
        workload.goal,
        " / ".join(peaks),
    )


if __name__ == "__main__":
    chosen = [one for one in WORKLOADS if all(word in one.title for word in sys.argv[1:])]
    header = ("Workload", "Ours, ms", "Theirs, ms", "Share", "Goal", "Peak MB, ours / theirs")
    print_table(header, [measure(workload) for workload in chosen])
