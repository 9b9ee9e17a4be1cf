"""`python -m tests.fuzz TARGET [libFuzzer's flags]`: seeded and bounded, unless the flags say otherwise."""

import sys
import tempfile
from pathlib import Path

import atheris

PARSERS = ["perseus_core", "perseus_plugin_install", "perseus_plugin_hermes"]
RUNS = {"source": 4_000, "jsonc": 30_000, "yaml": 15_000, "shell": 50_000}

with atheris.instrument_imports(include=PARSERS):
    import perseus_core.plugins.directives
    import perseus_core.rendering.survey  # noqa: F401 - the engine loads the parser only on first use
    from perseus_core.testing import Project
    from tests.fuzz.targets import TARGETS, spelled


def main(name, *flags):
    target, fragments = TARGETS[name]
    with tempfile.TemporaryDirectory() as folder:
        project = Project(Path(folder, "home"))

        def one(data):
            try:
                target(project, text := spelled(data, fragments))
            except Exception:
                print(f"For tests/fuzz/test_findings.py: {(name, text)!r}", file=sys.stderr)
                raise

        bounds = [
            "-seed=1",
            f"-runs={RUNS[name]}",
            "-max_total_time=40",
            "-max_len=80",
            "-len_control=5",
            "-timeout=20",
        ]
        atheris.Setup([name, *bounds, f"-artifact_prefix={folder}/", "-verbosity=0", *flags], one)
        atheris.Fuzz()


main(*sys.argv[1:])
