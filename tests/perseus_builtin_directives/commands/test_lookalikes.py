"""What only looks like the command for a purpose, or like a step before it, is passed over."""

import json

import pytest

from tests.perseus_builtin_directives.commands.projects import CMAKE, GO, GRADLE, RUST, UV, chosen, package, workflow

VITEST = {"devDependencies": {"vitest": "3"}}
PIP = {"pyproject.toml": "[project]\nname = 'a'\ndependencies = ['ruff', 'pyright']\n", "a/__init__.py": ""}
RUBY = {"Gemfile": "gem 'rubocop'", ".rubocop.yml": "", "a.rb": ""}
MULTIPLATFORM = {
    "build.gradle.kts": 'plugins {\n  id("my.multiplatform")\n}\n',
    "buildSrc/src/my.multiplatform.gradle.kts": "kotlin {\n  jvm {\n  }\n}\n",
    "gradlew": "",
    "src/commonMain/A.kt": "",
}


def monorepo(dev):
    members = {"packages/lib": "tsdown --watch", "packages/cli": "tsx src/index.ts", "www": "next dev"}
    return package({"dev": dev}) | {
        f"{path}/package.json": json.dumps({"scripts": {"dev": body}}) for path, body in members.items()
    }


COMMANDS = {
    "a command in a folder's description": (
        package({"test": "vitest"}, **VITEST)
        | {"test/plain/a.js": "", "AGENTS.md": "- `test/plain` - Tests without a framework (run with `node --test`)"},
        {"test": "npm run test"},
    ),
    "all packages' tests under another name": (
        package({"test": "turbo test"}, **VITEST) | {"a.test.js": "", "AGENTS.md": "Never run `npm test`."},
        {"test": None},
    ),
    "a filter that leaves only watchers": (
        monorepo("turbo dev --filter=./packages/* --filter=!./packages/cli"),
        {"run": None},
    ),
    "a filter that keeps a server": (monorepo("turbo dev --filter=./www"), {"run": "npm run dev"}),
    "a `fmt` that only lists files": (GO | {"Makefile": "fmt:\n\tgofmt -l ."}, {"format": "go fmt ./..."}),
    "a `fmt` that only lints": (
        RUBY | {"script/fmt": "#!/bin/sh\nbundle exec rubocop -D $@"},
        {"format": "bundle exec rubocop -a"},
    ),
    "`style` formats and `quality` checks": (
        PIP | {"Makefile": "quality:\n\truff check a\nstyle:\n\truff check a --fix\n\truff format a"},
        {"lint": "make quality", "format": "make style"},
    ),
    "a linter that `go get` no longer installs": (
        GO | {"Makefile": "lint:\n\tgo get -u golang.org/x/lint/golint\n\tgolint ./..."},
        {"lint": "go vet ./..."},
    ),
    "a library's fixture": (RUST | {"src/bin/io-fixture.rs": ""}, {"run": None}),
    "a group that is named for a tool": (
        UV | {"pyproject.toml": "[dependency-groups]\nmypy = ['other']\n[tool.mypy]\nstrict = true", "src/a.py": ""},
        {"type check": None},
    ),
    "uv's lock file in a project of Poetry's": (
        {"pyproject.toml": "[tool.poetry]\nname = 'a'", "poetry.lock": 'name = "pytest"', "uv.lock": "version = 1"}
        | {"a.py": "", "Makefile": "test:\n\tpoetry run pytest"},
        {"install": "poetry install", "test": "make test"},
    ),
    "a target that installs only some of the tools": (
        PIP
        | {"Makefile": "init:\n\tpip install -r requirements.txt", "requirements.txt": "-e ."}
        | {"AGENTS.md": "Run `make init`.\n\nRun `pyright a`."},
        {"install": "make init | pip install pyright"},
    ),
    "tests whose framework has to be downloaded": (
        CMAKE
        | {"CMakeLists.txt": 'project(a)\nenable_testing()\noption(A_TESTS "" ON)\noption(A_DOWNLOAD_GTEST "" OFF)'},
        {"build": "cmake -S . -B build -DA_DOWNLOAD_GTEST=ON && cmake --build build"},
    ),
    "Gradle's `test` in a multiplatform build": (
        MULTIPLATFORM | {"AGENTS.md": "Run `./gradlew test`.\n\nRun `./gradlew jvmTest --tests '*.A'`."},
        {"test": "./gradlew jvmTest"},
    ),
    "Spring's formatter also checks": (
        {"pom.xml": "<project><artifactId>spring-javaformat-maven-plugin</artifactId></project>", "A.java": ""},
        {"lint": "mvn spring-javaformat:validate"},
    ),
    "Spotless in a shared script": (
        GRADLE | {"build-logic/style.gradle.kts": "configure<com.diffplug.SpotlessExtension> {\n}"},
        {"format": "./gradlew spotlessApply"},
    ),
    "a formatter that only tox names": (
        UV | {"tox.ini": "commands = ruff format ."},
        {"format": "uv run ruff format ."},
    ),
    "what is left of CI's coverage flag": (
        package({"test": "vitest run"}, **VITEST) | {"pnpm-lock.yaml": ""} | workflow("pnpm test -- --coverage"),
        {"test": "pnpm test", "one test": "pnpm test <file>"},
    ),
}
NOTES = {
    "snapshots are no set-up": (
        UV | {"AGENTS.md": "```\nuv sync\nmake snapshots-create\n```"},
        "- Install: `uv sync` (AGENTS.md)",
    ),
    "a package's module is no step": (
        UV | {"AGENTS.md": "- `a/__init__.py` defines the API.\n- Run `uv run pytest`.", "a/__init__.py": ""},
        "- Test: `uv run pytest` (AGENTS.md)",
    ),
    "a script that fixes only on request": (
        PIP | {"scripts/lint": '#!/bin/sh\nif [ "$1" = --fix ]; then\nruff check --fix .\nelse\nruff check .\nfi'},
        "scripts/lint` (scripts/)",
    ),
    "a list of commands names the tests' servers": (
        UV | {"AGENTS.md": "## Commands\n\n- `invoke env` - start the test servers.\n- Run `uv run pytest`."},
        'says "`invoke env` - start the test servers"',
    ),
    "a gem's extension is compiled before its program runs": (
        RUBY | {"a.gemspec": "", "exe/a": "", "Rakefile": "Rake::ExtensionTask.new('a')"},
        "`bundle exec exe/a` (convention, after `bundle exec rake compile`)",
    ),
}


@pytest.mark.parametrize(("files", "expected"), COMMANDS.values(), ids=COMMANDS)
def test_the_true_command_is_given_or_none(project, files, expected):
    found = chosen(project, files)
    assert {purpose: found.get(purpose) for purpose in expected} == expected


@pytest.mark.parametrize(("files", "expected"), NOTES.values(), ids=NOTES)
def test_a_note_says_only_what_is_needed(project, files, expected):
    chosen(project, files)
    assert expected in project.invoke("commands").output
