"""What benchmarks share: a real install, throwaway projects, and interleaved timing."""

import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from perseus_core.testing import Project
from tests.support import ROOT, uv


@cache
def installed_perseus():
    """The `perseus` script of a fresh install of this checkout: default plugins, wheels, bytecode compiled."""
    folder = ROOT / ".test-envs" / "installed"
    uv("venv", "--clear", "--no-project", "--python", sys.executable, folder)
    uv("pip", "install", "--python", folder, "--no-editable", "--compile-bytecode", "--refresh", ROOT, cwd=ROOT)
    return folder / "bin" / "perseus"


@contextmanager
def scratch_project():
    with tempfile.TemporaryDirectory() as folder:
        yield Project(Path(folder, "home"))


def run(project, *argv, stdin=""):
    """The stdout of a program that must succeed."""
    done = subprocess.run(argv, input=stdin, cwd=project.root, env=project.env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def interleaved(actions, rounds=15, before=None):
    """The median seconds of each named action."""
    return {name: statistics.median(samples) for name, samples in timed_in_turns(actions, rounds, before).items()}


def share(samples, others):
    """The median of each round's ratio, which a machine that changes its speed disturbs least."""
    return statistics.median(one / other for one, other in zip(samples, others, strict=True))


def timed_in_turns(actions, rounds, before=None):
    """The seconds of each named action in each round. They take turns, so that load weighs on all alike."""
    times = {name: [] for name in actions}
    for round_number in range(rounds + 1):
        for name, action in actions.items():
            if before:
                before(name)
            started = time.perf_counter()
            action()
            if round_number:  # the first round warms the system's caches
                times[name].append(time.perf_counter() - started)
    return times


def peak_megabytes(project, *argv):
    """The peak resident memory of one run."""
    # Measured from a small process, since a child starts with its parent's peak.
    probe = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(run(project, sys.executable, "-S", "-c", probe, *argv))
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def print_table(header, rows):
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
