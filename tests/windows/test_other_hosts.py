"""A look at a path on another host signs the user in there, so a clone must not be able to cause one."""

import json
import os
import subprocess
import sys
from functools import reduce
from pathlib import Path

import pytest

from perseus_core import real_path

pytestmark = pytest.mark.windows
SPELLINGS = [r"\\host\share\x", "//host/share/x", r"\\?\UNC\host\share\x", r"/\host\share\x"]
LINES = ["@read {}", "@include {}.md", "@tree {}", "@if file.exists {}\n@endif"]


def run(project, *arguments):
    """What it prints, and who looked."""
    event = json.dumps({"cwd": str(project.root), "hook_event_name": "SessionStart", "source": "startup"})
    argv = [sys.executable, Path(__file__).with_name("with_fake_host.py"), *arguments]
    done = subprocess.run(argv, input=event, cwd=project.root, env=project.env, capture_output=True, encoding="utf-8")
    assert "Usage:" not in done.stderr and "Traceback" not in done.stderr
    return done.stdout, {line for line in done.stderr.splitlines() if line.startswith("LOOKED")}


def test_a_source_cannot_name_one_unless_the_user_allows_it(project):
    project.write_source("\n\n".join(line.format(path) for line in LINES for path in SPELLINGS))
    text, looks = run(project, "render", project.source)
    assert (text.count("outside the workspace"), looks) == (16, set())
    project.configure_user({"render": {"allow_outside_workspace": True}})
    project.write_source(f"@read {SPELLINGS[0]}")
    assert run(project, "render", project.source)[1]


def every_free_setting(project, path):
    """So that a new setting's reader is tried too, which may have forgotten `real_path`."""
    config = {}
    for setting in project.engine().all_settings():
        if setting.guard in ("none", "limit") and setting.type in (str, Path, list) and not setting.choices:
            *sections, name = setting.key.split(".")
            section = reduce(lambda parent, key: parent.setdefault(key, {}), sections, config)
            section[name] = [path] if setting.type is list else path
    assert {"macros", "render"} <= set(config)
    return config


@pytest.mark.parametrize("command", ["render .perseus/context.md", "check", "quickstart", "hook claude-code"])
def test_nor_can_a_clones_other_files(project, command):
    far = "//host/share/x.md"
    project.write_source(f"@include AGENTS.md\n@include {far}\n@agora\n@date\n")
    project.write("AGENTS.md", f"@{far}\n\nSee [this]({far}) and `{far}`.\n")
    project.write("CLAUDE.md", f"@AGENTS.md\n@{far}\n")
    project.write("GEMINI.md", far)
    project.write(".perseus/pack.yaml", json.dumps({"version": 1, "renders": [{"source": far, "output": far}]}))
    project.configure(every_free_setting(project, far))
    assert run(project, *command.split())[1] == set()


def plain(path):
    return Path(str(path).removeprefix("\\\\?\\"))


@pytest.mark.parametrize("target", [r"\\?\UNC\host\share", r"\\host\share", r"..\next", "link"])
def test_a_link_to_one_is_read_and_not_followed(project, monkeypatch, target):
    """Wine cannot make links, so these are pretended."""
    links = {project.root / "docs/link": target, project.root / "next": r"\\?\UNC\host\share"}
    links[project.root / "local"] = rf"\\?\{project.root}\docs"
    resolved, realpath = [], os.path.realpath
    monkeypatch.setattr(os.path, "islink", lambda path: plain(path) in links)
    monkeypatch.setattr(os, "readlink", lambda path: links[plain(path)])
    monkeypatch.setattr(os.path, "realpath", lambda path, **options: resolved.append(str(path)) or realpath(path))
    assert real_path("docs/link/x", project.root) is real_path("local/link/x", project.root) is None
    assert real_path("local/x", project.root) is not None
    assert "outside the workspace" in project.render("@read docs/link/x").text
    assert [path for path in resolved if Path(path).match("link/x") or Path(path).name == "link"] == []
