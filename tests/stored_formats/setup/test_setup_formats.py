from pathlib import Path


def test_what_quickstart_0_1_wrote_still_renders(project):
    for name in ("context.md", "pack.yaml"):
        project.write(f".perseus/{name}", Path(__file__).with_name(name).read_text())
    project.write("Makefile", "test:\n")
    done = project.cli("render", "--strict")
    assert (done.returncode, done.stderr) == (0, "")
    assert "`make test`" in (project.root / "CLAUDE.md").read_text()
