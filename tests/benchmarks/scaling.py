"""What ten times the input costs: `python -m tests.benchmarks.scaling`."""

from tests.benchmarks.harness import installed_perseus, interleaved, peak_megabytes, print_table, run, scratch_project
from tests.benchmarks.workloads import prose


def directives(project, scale):
    project.write("d.json", '{"a": "value"}')
    return "@read d.json path=a\n" * 5000 * scale


def static_text(project, scale):
    return prose(2_000_000 * scale)


def file_size(project, scale):
    project.configure({"render": {"max_read_bytes": None}})
    project.write("big.txt", prose(2_000_000 * scale))
    return "@read big.txt\n"


def measure(title, build):
    with scratch_project() as project:
        argv = {}
        for scale in (0, 1, 10):
            # Each size has a workspace of its own, since the file's name is the same.
            sized = type(project)(project.home, f"times-{scale}")
            argv[scale] = installed_perseus(), "render", "--strict", sized.write_source(build(sized, scale))
        times = interleaved({scale: lambda scale=scale: run(project, *argv[scale]) for scale in argv}, rounds=5)
        peaks = {scale: peak_megabytes(project, *argv[scale]) for scale in argv}

    def growth(cost):
        return f"{(cost[10] - cost[0]) / (cost[1] - cost[0]):.1f}"

    seconds, megabytes = f"{times[1]:.2f} → {times[10]:.2f}", f"{peaks[1]:.0f} → {peaks[10]:.0f}"
    return title, seconds, growth(times), megabytes, growth(peaks)


if __name__ == "__main__":
    rows = {"5,000 → 50,000 directives": directives, "2 → 20 MB of text": static_text, "a 2 → 20 MB file": file_size}
    header = ("Input", "Seconds", "Growth above an empty render", "Peak MB", "Growth above an empty render")
    print_table(header, [measure(title, build) for title, build in rows.items()])
