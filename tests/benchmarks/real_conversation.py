"""What a silent hook costs in real repositories: `python -m tests.benchmarks.real_conversation CLONE...`.

Each clone is copied, and needs its history. Its own commit subjects serve as the tasks and as the memories.
"""

import shutil
import statistics
import sys
from contextlib import ExitStack
from pathlib import Path

from tests.benchmarks.conversation import PROMPT, READ, Conversation
from tests.benchmarks.harness import installed_perseus, print_table, run, scratch_project, share, timed_in_turns
from tests.benchmarks.workloads import WORKLOADS

TASKS, MEMORIES, ROUNDS = 10, 20, 9
END_OF_TURN = {"hook_event_name": "Stop"}


def subjects_of(project):
    """Those of people, latest first."""
    lines = (
        line.split("\t", 1) for line in project.git("log", "-1000", "--no-merges", "--format=%an\t%s").splitlines()
    )
    return list(dict.fromkeys(subject for author, subject in lines if "bot" not in author and subject.count(" ") > 3))


def events_in(clone, project, perseus):
    """Actions for each kind of event, in a conversation that has heard all that it will hear about them."""
    shutil.copytree(clone, project.root, dirs_exist_ok=True, symlinks=True)
    subjects = subjects_of(project)
    run(project, perseus, "quickstart")
    project.commit()
    for subject in subjects[TASKS : TASKS + MEMORIES]:
        run(project, perseus, "vault", "remember", "--", subject)
    run(project, perseus, "find", "anything")  # completes the index
    files = project.git("ls-files").splitlines()
    events = {
        "go-ahead": [PROMPT],
        "task": [PROMPT | {"prompt": subject} for subject in subjects[:TASKS]],
        "read": [READ | {"tool_input": {"file_path": files[len(files) // 2]}}],
    }
    conversation = Conversation(project, perseus)
    conversation.hook({"hook_event_name": "SessionStart"})
    for event in [one for some in events.values() for one in some] * 2:
        conversation.hook(event)
        conversation.hook(END_OF_TURN)
    return len(files), {kind: [conversation.quiet(one) for one in some] for kind, some in events.items()}


def costs(render, actions, rounds):
    """Each action's, in renders. A render is timed next to each, since a machine's speed drifts."""
    pairs = (timed_in_turns({"render": render, "hook": action}, rounds) for action in actions)
    return [share(times["hook"], times["render"]) for times in pairs]


def main():
    perseus, rows = installed_perseus(), []
    with ExitStack() as stack:
        typical = stack.enter_context(scratch_project())
        arguments, _ = next(one for one in WORKLOADS if one.title.startswith("Typical")).build(typical, stack)

        def render():
            run(typical, perseus, *arguments)

        for clone in map(Path, sys.argv[1:]):
            with scratch_project() as project:
                size, events = events_in(clone, project, perseus)
                tasks = costs(render, events["task"], ROUNDS)
                others = costs(render, events["go-ahead"] + events["read"], 5 * ROUNDS)
            rows.append((clone.name, size, *(f"{one:.2f}" for one in (*others, statistics.median(tasks), max(tasks)))))
    print_table(("Repository", "Files", "A go-ahead", "A read", "The median task", "The dearest task"), rows)


if __name__ == "__main__":
    main()
