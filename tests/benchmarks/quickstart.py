"""Runs quickstart on real projects, and asks each project's own tools whether its commands and ports are true.

    unshare -n python -m tests.benchmarks.quickstart FOLDER...

Each folder is an unpacked source package. Its build files do get run, so give it only packages that you trust.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

from perseus_plugin_setup.templates import HEADING
from tests.benchmarks.harness import print_table, scratch_project


def ask(project, folder, command):
    return subprocess.run(command, shell=True, cwd=folder, env=project.env, capture_output=True, text=True, timeout=900)


def is_true(run, folder, line):
    """Whether the tool knows the command; None where it cannot tell without the network or an engine."""
    words = shlex.split(line.removeprefix("uv run "))
    match words:
        case ["npm" | "yarn" | "pnpm", "run", name]:
            return name in json.loads(run("npm pkg get scripts --workspaces=false").stdout)
        case ["make", name]:
            return bool(re.search(rf"(?m)(?<!^# Not a target:\n)^{re.escape(name)}:", run("make -qp .DEFAULT").stdout))
        case ["tox", *rest]:
            environments = run("tox list --no-desc").stdout.split()
            return rest[-1] in environments if rest else bool(environments)
        case ["cargo", verb, *rest]:
            packages = json.loads(run("cargo metadata --no-deps --offline --format-version 1").stdout)["packages"]
            programs = [one["name"] for package in packages for one in package["targets"] if one["kind"] == ["bin"]]
            return rest[-1] in programs if verb == "run" else bool(packages)
        case ["go", verb, path]:
            names = run(f"go list -e -f '{{{{.Name}}}}' {path}").stdout.split()
            return names == ["main"] if verb == "run" else bool(names)
        case ["cmake", "--build", "build", "--target", name]:
            return name in run("cmake --build build --target help").stdout.split()
        case ["cmake" | "ctest" | "meson", *_]:
            return run(line).returncode == 0
        case ["ruff" | "mypy", *_]:
            return run(shlex.join(words)).returncode in (0, 1)  # 1 is findings; 2, a config that it cannot use
        case ["pytest"]:
            return any(folder.rglob("test_*.py"))
        case ["docker", "compose", "up"]:
            return run("docker-compose config -q").returncode == 0
    return None


def listed_ports(services):
    """The file, service and port of each Compose port in the rendered section."""
    return {
        (file, name, port)
        for file, line in re.findall(r"(?m)^- `(\S*compose\.ya?ml)`: (.*)", services)
        for name, shown in re.findall(r"`([^`]+)` on ([^`]*)", line)
        for port in re.findall(r"(\d+) \(", shown)
    }


def is_published(project, file, name, port):
    config = json.loads(ask(project, (project.root / file).parent, "docker-compose config --format json").stdout)
    return any(one.get("published") == port for one in config["services"][name]["ports"])


def trial(source):
    with scratch_project() as project:
        shutil.rmtree(project.root)
        shutil.copytree(source, project.root, symlinks=True)
        project.env |= {name: os.environ[name] for name in ("RUSTUP_HOME", "GOROOT") if name in os.environ}
        project.commit("Import the source package")
        # As in a clone: some Makefiles stop where `git describe` fails.
        project.git("tag", "-m", "Release", "0.0.0")
        done = project.cli("quickstart")
        text = HEADING + (project.root / "AGENTS.md").read_text().rpartition(HEADING)[2]
        assert (done.returncode, done.stderr) == (0, "") and "⚠" not in text and str(project.home) not in text
        assert "nothing was changed" in project.cli("quickstart").stdout
        commands, services = (text.partition(f"### {name}")[2].partition("###")[0] for name in ("Commands", "Services"))
        ports = listed_ports(services)
        wrong = [":".join(port) for port in ports if not is_published(project, *port)]
        verdicts = {}
        for place, listing in re.findall(r"(?m)^- .*?\)(?:, in `(.*?)`)?: (.*)", commands):
            run = cache(partial(ask, project, project.root / place))
            for line in re.findall(r"`([^`]+)`", listing):
                verdicts[place, line] = is_true(run, project.root / place, line)
        wrong += [place + line for (place, line), verdict in verdicts.items() if verdict is False]
        unasked = [line for (_, line), verdict in verdicts.items() if verdict is None]
        stack = re.search(r"Stack: +(.*)", done.stdout)[1]
        counts = (len(text.encode()), len(verdicts), list(verdicts.values()).count(True), len(ports))
        return (source.name, stack, *counts, ", ".join(wrong) or "none", ", ".join(unasked) or "none")


if __name__ == "__main__":
    header = ("Project", "Stack", "Bytes", "Commands", "Confirmed", "Compose ports", "Wrong", "Not asked")
    print_table(header, [trial(Path(folder).resolve()) for folder in sys.argv[1:]])
