"""The examples of each page run, in order, in a small project with a throwaway home."""

import re
import shlex
import subprocess

import click
import pytest
import yaml

from perseus_core import Options, build_cli
from tests.docs.test_docs import PAGES
from tests.support import ROOT

# These serve until stopped, download, or need a server. Their arguments are checked here; their own tests run them.
ONLY_PARSED = r"perseus (?:(?:\w+ )?serve|watch|lsp|slack run|\w+ fetch|store|vault import --command)|://"


def blocks(page, language):
    return [body for _, body in re.findall(rf"(?ms)^(`{{3,}}){language}\n(.*?)^\1$", page.read_text("utf-8"))]


def pages_with(language):
    found = [page for page in PAGES if blocks(page, language)]
    return pytest.mark.parametrize("page", found, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture
def sample(project):
    project.write(".env", "PORT=3001\n")
    project.write("package.json", '{"name": "demo", "scripts": {"test": "jest"}}')
    project.write("README.md", "# Demo\n\nThe API listens on port 3001.\n")
    project.write("tasks/task-01.md", "# Fix the login in production\n")
    project.write("tasks/task-07.md", "# Roll back the last release\n")
    project.write("hermes.yaml", blocks(ROOT / "docs/hermes.md", "yaml")[0])
    project.configure_user({"ledger": {"enabled": True}})
    project.write_source("# Demo\n@read .env key=PORT\n")
    project.write("notes.md", "Orders are stored in PostgreSQL.\n")
    project.write(
        ".perseus/pack.yaml", "version: 1\nrenders:\n- {name: a, source: .perseus/context.md, output: AGENTS.md}\n"
    )
    project.commit()
    project.stand_in("perseus", f'exec {shlex.join(project.command())} "$@"')
    for program in ("crontab", "systemctl", "launchctl", "schtasks", "docker"):
        project.stand_in(program, "cat > /dev/null")
    return project


def parse(words):
    command, context = build_cli(), None
    name = "perseus"
    while True:
        context = command.make_context(name, list(words), parent=context)
        rest = [*context._protected_args, *context.args]
        if not (isinstance(command, click.Group) and rest):
            return
        name, command, words = command.resolve_command(context, rest)


def typed_lines(page):
    """Each command, and whether the page shows it failing."""
    for block in blocks(page, "(?:sh|console)"):
        block = block.replace("\\\n", " ")
        if not block.startswith("$ "):
            yield from ((line, False) for line in block.splitlines())
        for line, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", block):
            yield line, "error" in shown and not line.startswith("perseus check")


@pages_with("(?:sh|console)")
def test_commands(sample, page, monkeypatch):
    monkeypatch.chdir(sample.root)
    for line, fails in typed_lines(page):
        if not re.match(r"(?:[A-Z_]+=\S+ )*perseus ", line):
            continue
        if re.search(ONLY_PARSED, line):
            words = shlex.split(re.split(r" [&|>]", line)[0], comments=True)
            parse(words[words.index("perseus") + 1 :])
            continue
        options = {"cwd": sample.root, "env": sample.env, "input": "", "capture_output": True, "text": True}
        done = subprocess.run(["sh", "-c", line], **options)
        assert bool(done.returncode) == fails, f"{line}\n{done.stdout}{done.stderr}"


@pages_with("markdown")
def test_sources(sample, page):
    engine = sample.engine()

    def stays_here(name):
        return "network" not in engine.directives.find(name).directive.effects

    for block in blocks(page, "markdown"):
        text = block if block.startswith("@perseus\n") else f"@perseus\n{block}"
        document = engine.render(text=text, options=Options(only=stays_here))
        assert [one.describe() for one in document.diagnostics if one.level == "error" or one.code == "crashed"] == []


@pages_with("yaml")
def test_configs(sample, page):
    sections = {setting.key.partition(".")[0] for setting in sample.engine().all_settings()}
    for block in blocks(page, "yaml"):
        data = yaml.safe_load(block)
        if isinstance(data, dict) and sections & set(data) and "renders" not in data:
            sample.write(sample.perseus_home / "config.yaml", block)
            engine = sample.engine()
            engine.all_settings()
            assert list(engine.config.unknown_keys()) == []


@pages_with("python")
def test_programs(sample, page):
    for block in blocks(page, "python"):
        argv = [sample.command()[0], "-c", block]
        done = subprocess.run(argv, cwd=sample.root, env=sample.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
