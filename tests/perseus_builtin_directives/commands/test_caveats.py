"""A command that would mislead is corrected, marked or left out, and a note that would not help is left out too."""

import json

import pytest

from tests.perseus_builtin_directives.commands.projects import GO, RUST, UV, chosen, notes_on, package, workflow

DOTNET = {"a.csproj": '<Project><PackageReference Include="xunit"/></Project>', "A.cs": ""}
WORKSPACE = package({"test": "pnpm --filter unit test", "build": "pnpm -r build"}) | {"pnpm-lock.yaml": ""}


def hatch(script):
    return {
        "pyproject.toml": f"[project]\nname = 'a'\n[tool.hatch.envs.default.scripts]\ntest = '{script}'",
        "tests/test_a.py": "",
        "AGENTS.md": "Run `hatch run test`.\n\nFor one file, run `hatch run test tests/test_a.py`.",
    }


def meson(tests):
    return {"meson.build": "project('a')\nsubdir('tests')", "tests/meson.build": tests, "a.c": ""}


def reactor(dependency):
    return {
        "pom.xml": "<project><modules><module>core</module><module>web</module></modules></project>",
        "core/pom.xml": "<project><artifactId>core</artifactId><shadedPattern>a.b</shadedPattern></project>",
        "web/pom.xml": f"<project><dependencies><artifactId>{dependency}</artifactId></dependencies></project>",
        "core/src/main/java/A.java": "",
    }


def gem(*gemfiles):
    job = {
        "strategy": {"matrix": {"gemfile": gemfiles}},
        "env": {"BUNDLE_GEMFILE": "${{ github.workspace }}/${{ matrix.gemfile }}"},
        "steps": [{"run": "bundle exec rspec"}],
    }
    ci = json.dumps({"on": "push", "jobs": {"test": job}})
    return dict.fromkeys(("Gemfile", *gemfiles), "gem 'rspec'") | {"spec/a_spec.rb": "", ".github/workflows/ci.yml": ci}


def linted(script):
    return package({"lint": script, "build": "tsdown"}, devDependencies={"publint": "1", "tsdown": "1"})


COMMANDS = {
    "a script that passes all tests too": (hatch("pytest tests/ {args}"), "one test", None),
    "a script that passes only its arguments": (hatch("pytest {args}"), "one test", "hatch run test tests/test_a.py"),
    "Meson knows one suite": (meson("foreach l : locales\ntest('a' + l, exe)\nendforeach"), "one test", None),
    "Meson knows each test": (
        meson("foreach t : all\ntest(t, executable(t))\nendforeach"),
        "one test",
        "meson test -C build <name>",
    ),
    "a shaded sibling is packaged first": (reactor("core"), "test", "mvn package"),
    "no module needs the shaded one": (reactor("junit"), "test", "mvn test"),
    "a check for another target": (RUST | {"Makefile": "check-wasm:\n\tcargo check\n"}, "type check", "cargo check"),
    "a job for the oldest dependencies": (
        RUST
        | {".github/workflows/ci.yml": "on: push\njobs:\n minimal-versions:\n  steps:\n  - run: cargo check --locked"},
        "type check",
        "cargo check",
    ),
}
NOTES = {
    "a linter of the built package": (linted("publint"), "lint", "after the build"),
    "a linter that builds first": (linted("npm run build && publint"), "lint", ""),
    "a linter in a container": (
        GO | {"Makefile": "lint:\n\tdocker run --rm linter golangci-lint run --fix\n"} | workflow("make lint"),
        "lint",
        "needs Docker, rewrites files",
    ),
    "CI never uses the plain Gemfile": (
        gem("Gemfile.7", "Gemfile.8"),
        "test",
        "CI sets another Gemfile, such as `BUNDLE_GEMFILE=Gemfile.8`",
    ),
    "CI uses the plain Gemfile too": (gem("Gemfile", "Gemfile.8"), "test", ""),
    "the build comes before the tests": (
        WORKSPACE | {"AGENTS.md": "1. Run `pnpm install`\n2. Run `pnpm build`\n3. Run `pnpm test`\n"},
        "test",
        "AGENTS.md first runs `pnpm build`",
    ),
    "a tool that builds as it tests": (
        DOTNET | {"AGENTS.md": "## Testing\n\n1. Build first: Run `dotnet build`.\n2. Run `dotnet test`."},
        "test",
        "",
    ),
    "snapshots are no set-up": (
        UV | {"AGENTS.md": "Some tests rely on snapshots.\n\nRun `uv run pytest`."},
        "test",
        "",
    ),
    "the install is no further set-up": (
        UV | {"AGENTS.md": "To run the tests you need to install Shop's dependencies.\n\nRun `uv run pytest`."},
        "test",
        "",
    ),
    "logging is no set-up": (
        RUST | {"src/main.rs": "", "AGENTS.md": "Debug logs need an environment variable.\n\n```sh\ncargo run\n```"},
        "run",
        "",
    ),
    "a list of checks is no sequence": (
        GO
        | {"Makefile": "generate:\n\tgo generate\ntest:\n\tgo test ./...\n"}
        | {"AGENTS.md": "## Checks\n\n```sh\nmake generate\nmake test\n```"},
        "test",
        "",
    ),
    "a linter prepares no test": (
        GO | {"Makefile": "lint:\n\tgo vet ./...\n\taddlicense -c Shop .\ntest: lint\n\tgo test ./...\n"},
        "one test",
        "",
    ),
}


@pytest.mark.parametrize(("files", "purpose", "expected"), COMMANDS.values(), ids=COMMANDS)
def test_the_command_does_its_job(project, files, purpose, expected):
    assert chosen(project, files).get(purpose) == expected


@pytest.mark.parametrize(("files", "purpose", "expected"), NOTES.values(), ids=NOTES)
def test_the_note_is_needed(project, files, purpose, expected):
    assert notes_on(project, files, purpose) == [expected]
