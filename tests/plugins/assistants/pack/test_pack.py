import json

import pytest
import yaml

from perseus_core import PerseusError
from tests.support import run_published

SOURCE = ".perseus/context.md"


def write_pack(project, *renders, **keys):
    entries = [{"source": SOURCE} | ({"output": one} if isinstance(one, str) else one) for one in renders]
    project.write(".perseus/pack.yaml", yaml.safe_dump({"version": 1, "renders": entries} | keys))


def test_a_bare_render_writes_every_target_from_one_resolution(project):
    project.open_gates()
    project.write_source('@query "echo run >> runs.txt; seq 6000"\nLast rule.\n')
    project.write("other.md", "@perseus\nOther.\n")
    write_pack(project, "CLAUDE.md", "AGENTS.md", ".hermes.md", {"source": "other.md", "output": "docs/out.md"})
    (project.root / "sub").mkdir()
    done = project.cli("render", cwd=project.root / "sub")
    assert (done.returncode, done.stdout.count("wrote")) == (0, 4)
    assert "hides" not in done.stderr
    assert (project.root / "runs.txt").read_text() == "run\n"
    claude, agents, hermes = ((project.root / name).read_text() for name in ("CLAUDE.md", "AGENTS.md", ".hermes.md"))
    assert claude == agents and "\n6000\n" in claude
    assert len(hermes) < 20_000 and hermes.endswith("Last rule.\n")
    assert (project.root / "docs/out.md").read_text() == "Other.\n"


def test_a_shared_output_suits_the_assistant_that_takes_least(project):
    project.write_source("")
    write_pack(project, *({"output": "AGENTS.md", "assistant": name} for name in ("rovodev", "windsurf", "codex")))
    assert [target.host for target in project.engine().targets()] == ["windsurf"]


@pytest.mark.parametrize(
    ("render", "message"),
    [
        ({"output": "../out.md"}, "outside the workspace"),
        ({"output": "~/.bashrc"}, "outside the workspace"),
        ({"output": ".git/hooks/pre-commit"}, "inside .git"),
        ({"output": ".perseus/config.yaml"}, "would replace"),
        ({"output": SOURCE}, "would replace"),
        ({"source": "../private.md", "output": "out.md"}, "outside the workspace"),
        ({"source": "link.md", "output": "out.md"}, "outside the workspace"),
        ({"source": "gone.md", "output": "out.md"}, "does not exist"),
        ({"source": "other.md", "output": "first.md"}, "another render writes"),
        ({"output": ["a"]}, "needs a path as its output"),
        ({"output": "a\0b"}, "needs a path as its output"),
    ],
)
def test_a_bad_render_stops_all_of_them(project, render, message):
    project.write_source("")
    project.write("other.md", "")
    (project.root / "link.md").symlink_to(project.write("../private.md", "Private."))
    write_pack(project, "first.md", render)
    with pytest.raises(PerseusError, match=rf"renders\[2\]: .*{message}"):
        project.engine().targets()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("renders: [", "not usable YAML"),
        ("", "must be a map"),
        ("version: 3\nrenders: []", "version 3 is not known"),
        ("renders: CLAUDE.md", "must be a list"),
        ("renders: [CLAUDE.md]", r"renders\[1\] must be a map"),
        ("profile: emacs", "unknown profile emacs"),
        ("trust_profile: [a]", "unknown trust_profile"),
    ],
)
def test_a_bad_pack(project, text, message):
    project.write(".perseus/pack.yaml", text)
    with pytest.raises(PerseusError, match=message):
        project.engine().targets()


def test_validate_and_show(project):
    assert project.cli("pack", "validate").returncode == 1
    project.write_source("")
    write_pack(project, {"name": "main", "output": "CLAUDE.md", "asistant": "x"}, profile="claude-code")
    shown = project.cli("pack", "show")
    assert shown.returncode == 0 and "render main: .perseus/context.md → CLAUDE.md (claude-code)" in shown.stdout
    assert "did you mean assistant?" in shown.stderr
    project.write("team.yaml", "renders:\n- {source: a.md}\n- {source: b.md, output: c.md}\n")
    done = project.cli("pack", "validate", "--manifest", "team.yaml", "--json")
    assert done.returncode == 1 and len(json.loads(done.stdout)["errors"]) == 2


def test_another_manifest_by_override(project):
    project.write_source("")
    manifest = project.write("team.yaml", f"renders:\n- {{source: {SOURCE}, output: team.md}}\n")
    (target,) = project.engine(overrides={"pack": {"manifest": str(manifest)}}).targets()
    assert target.output == project.root / "team.md"


@pytest.mark.slow
def test_a_published_pack_reads_the_same(project):
    assert run_published(project, "init", "--profile", "hermes").returncode == 0
    theirs = json.loads(run_published(project, "pack", "validate", "--json").stdout)
    ours = json.loads(project.cli("pack", "validate", "--json").stdout)
    assert len(ours.pop("warnings")) == len(theirs.pop("warnings"))
    assert ours["renders"][0].pop("format") == "md"
    assert ours == theirs


def test_vault_overrides_count_as_the_workspaces_config(project):
    project.write_source('@memory query="x"\n')
    write_pack(project, "out.md", perseus_vault={"enabled": False, "command": ["touch", "ran"]})
    document = project.render()
    assert "Memory is turned off" in document.text
    assert "perseus_vault.command is ignored" in document.problems[0].message


def test_show_names_the_assistant_that_an_outputs_name_chooses(project):
    project.write_source("Hello.\n")
    project.write(".perseus/pack.yaml", "version: 1\nrenders: [{source: .perseus/context.md, output: GEMINI.md}]\n")
    assert "GEMINI.md (gemini-cli)" in project.cli("pack", "show").stdout
