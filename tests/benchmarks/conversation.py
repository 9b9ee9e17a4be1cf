"""What a hook costs when it has nothing to say: `python -m tests.benchmarks.conversation [--here]`.

`--here` times this environment's `perseus`, and spares the fresh install.
"""

import json
import resource
import statistics
import sys
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks.harness import installed_perseus, print_table, run, scratch_project, share
from tests.benchmarks.workloads import WORKLOADS, small_repository

ROUNDS = 101
READ = {"hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": {"file_path": "src/part1/file1.js"}}
SHELL = {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "cat src/part1/file1.js"}}
PROMPT = {"hook_event_name": "UserPromptSubmit", "prompt": "Go on, please."}
TASK = PROMPT | {"prompt": "Explain how invoices get their numbers."}


def processor_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


class Conversation:
    def __init__(self, project, perseus):
        self.project, self.perseus = project, perseus

    def hook(self, event):
        stdin = json.dumps({"session_id": "s"} | event)
        return run(self.project, self.perseus, "hook", "claude-code", stdin=stdin)

    def begin(self, expected):
        assert expected in self.hook({"hook_event_name": "SessionStart"})
        for event in (READ, SHELL, PROMPT, TASK):  # whatever is said once
            self.hook(event)

    def quiet(self, event, touching=None):
        def action():
            if touching:
                (self.project.root / touching).touch()
            assert self.hook(event) == ""

        return action


def at_work_after_quickstart(project, perseus):
    """On a branch with a commit of its own and an uncommitted file."""
    small_repository(project)
    project.commit()
    run(project, perseus, "quickstart")
    project.commit()
    project.git("switch", "-qc", "invoices")
    project.write("src/part1/file1.js", "// committed\n")
    project.commit("Number the invoices")
    project.write("src/part2/file2.js", "// uncommitted\n")


def main():
    perseus = Path(sys.executable).with_name("perseus") if "--here" in sys.argv else installed_perseus()
    with ExitStack() as stack:
        project, briefed_project, remembering_project = (stack.enter_context(scratch_project()) for _ in range(3))
        render, _ = next(one for one in WORKLOADS if one.title.startswith("Typical")).build(project, stack)
        at_work_after_quickstart(briefed_project, perseus)
        typical, briefed = Conversation(project, perseus), Conversation(briefed_project, perseus)
        typical.begin("1.4.2")
        briefed.begin("Number the invoices")
        at_work_after_quickstart(remembering_project, perseus)
        for number in range(20):
            run(remembering_project, perseus, "vault", "remember", f"Service {number} is deployed through the bastion.")
        remembering = Conversation(remembering_project, perseus)
        remembering.begin("Number the invoices")
        actions = {
            "The typical render": lambda: run(project, perseus, *render),
            "A prompt, with no input changed": typical.quiet(PROMPT),
            "The same, with a task to look up in the code index": typical.quiet(TASK),
            "A prompt after an input was saved unchanged": typical.quiet(PROMPT, "package.json"),
            "A prompt with quickstart's source, which asks git each time": briefed.quiet(PROMPT),
            "The same, with a task to look up in the code index too": briefed.quiet(TASK),
            "The same, with memories to search as well": remembering.quiet(TASK),
            "A file is read": briefed.quiet(READ),
            "A shell command has run": briefed.quiet(SHELL),
        }
        samples = defaultdict(list)
        for name, action in [*actions.items()] * ROUNDS:
            wall, processor = time.perf_counter(), processor_seconds()
            action()
            samples[name].append((time.perf_counter() - wall, processor_seconds() - processor))
    series = {name: [*zip(*pairs, strict=True)] for name, pairs in samples.items()}
    base = series["The typical render"]
    rows = [
        (name, f"{statistics.median(wall) * 1000:.0f} ms", f"{share(wall, base[0]):.2f}", f"{share(cpu, base[1]):.2f}")
        for name, (wall, cpu) in series.items()
    ]
    print_table(("Event", "Time", "Renders, by the clock", "Renders, by processor time"), rows)


if __name__ == "__main__":
    main()
