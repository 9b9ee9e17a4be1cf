"""A command has to work in a fresh clone, or name the server, build or file that is still lacking."""

import json

import pytest

from tests.perseus_builtin_directives.commands.projects import GO, GRADLE, RUST, UV, chosen, notes_on, package, workflow

RAILS = {"Gemfile": 'gem "rails"', "bin/rails": "", "config/application.rb": "", "test/a_test.rb": ""}
DJANGO = {"manage.py": "import django  # settings", "requirements.txt": "django", "site/__init__.py": ""}
MIX = {"mix.exs": "{:postgrex, []}", "test/a_test.exs": ""}
EXTRAS = UV | {"pyproject.toml": "[project.optional-dependencies]\na = []\nb = []\n" + UV["pyproject.toml"]}
HOOKS = {".pre-commit-config.yaml": "repos:\n- hooks:\n  - id: black", "setup.py": ""}
JEST = "node --experimental-vm-modules node_modules/jest/bin/jest.js"


def workspace(main, **scripts):
    return package({"build": "tsc", "test": "vitest run"} | scripts, workspaces=["packages/*"]) | {
        "packages/core/package.json": json.dumps({"name": "core", "main": main}),
        "packages/core/src/index.ts": "",
        "packages/cli/package.json": json.dumps({"dependencies": {"core": "*"}}),
    }


def tools(*names):
    return {"devDependencies": dict.fromkeys(names, "1")}


NOTES = {
    "Rails on a server": (RAILS | {"config/database.yml": "adapter: postgresql"}, "test", "needs PostgreSQL"),
    "Rails with a choice": (RAILS | {"config/database.yml": "adapter: mysql2\nadapter: sqlite3"}, "test", ""),
    "Django on a server": (DJANGO | {"site/settings.py": "'django.db.backends.mysql'"}, "one test", "needs MySQL"),
    "Ecto with a database": (MIX | {"config/test.exs": 'database: "a"'}, "test", "needs PostgreSQL"),
    "a driver that is only offered": (MIX, "test", ""),
    "a sibling with only built files": (workspace("dist/index.js"), "test", "after `npm run build`"),
    "a sibling with its sources": (workspace("src/index.ts"), "test", ""),
    "a sibling that the install builds": (workspace("dist/index.js", prepare="npm run build"), "test", ""),
    "a sibling that the runner builds": (workspace("dist/index.js") | {"turbo.json": "{}"}, "test", ""),
    "a sample config": (
        package({"start": "node ."}) | {".gitignore": "/config.js", "config.js.sample": ""},
        "run",
        "may need a copy of `config.js.sample`",
    ),
    "a build before steps in parallel": (
        package({"build": "vite build", "typecheck": "tsc --noEmit"})
        | workflow("nr build", {"parallel": [{"run": "nr typecheck"}]}),
        "type check",
        "CI first runs `npm run build`",
    ),
    "servers that a target starts": (
        GO
        | {"Makefile": "start:\n\tdocker compose -f t.yml up -d\ntest:\n\tgo test ./...\n"}
        | {"AGENTS.md": "```\nmake start # no Redis needed\nmake test\n```"},
        "test",
        "AGENTS.md first runs `make start`",
    ),
    "a step in another folder": (
        RUST | {"it/a.yml": "", "AGENTS.md": "```\ncd it && docker compose up -d\ncd .. && cargo test\n```"},
        "test",
        "AGENTS.md first runs `cd it && docker compose up -d`",
    ),
    "a build that tests": (GRADLE | workflow("./seed.sh", "./gradlew test"), "build", "runs the tests too"),
    "a justfile's variable": (
        GO | {"justfile": 'db := env("DB")\ntest:\n  go test ./...', ".envrc": ""},
        "test",
        "after `direnv allow`",
    ),
    "a device": (
        GRADLE | {"Makefile": "test:\n\t./gradlew test connectedDebugAndroidTest"},
        "test",
        "needs an Android device",
    ),
    "generated Dart": (
        {"pubspec.yaml": "name: a", "test/a_test.dart": "", ".gitignore": "*.g.dart"},
        "test",
        "after `dart run build_runner build`",
    ),
    "an extension that uv leaves out": (
        UV | {"pyproject.toml": UV["pyproject.toml"] + "[tool.maturin]\n[tool.uv]\npackage = false"},
        "test",
        "after `uv run maturin develop`",
    ),
    "flags that one script gives another": (
        {"composer.json": json.dumps({"scripts": {"cs": "php-cs-fixer fix", "lint": "@cs --dry-run"}}), "a.php": ""},
        "lint",
        "",
    ),
}
COMMANDS = {
    "CI's extras": (EXTRAS | workflow("uv sync --extra a", "uv run pytest") | {"AGENTS.md": "Run `uv sync`."},
                    "install", "uv sync --extra a"),
    "a tool's group": (
        {"pyproject.toml": "[project]\n[dependency-groups]\nqa = ['pytest', 'looptime']", "pytest.ini": "", "a.py": ""},
        "install",
        "pip install -e . | pip install --group qa",
    ),
    "Node's packages beside a set-up script": (
        RAILS | package({"lint": "eslint ."}, **tools("eslint")) | {"bin/setup": "#!/bin/sh\nbundle install"},
        "install",
        "./bin/setup | npm install",
    ),
    "not the product's install": (
        GO | {"Makefile": "deps:\n\tgo mod download\ninstall: deps\n\tinstall a $(DESTDIR)/bin"}, "install", "make deps"
    ),
    "prek for pre-commit": (HOOKS | {"CONTRIBUTING.md": "We use prek."}, "format", "prek run black --all-files"),
    "a crate that is empty by default": (
        RUST | {"Cargo.toml": "[package]\n[features]\nfull = []"}, "test", "cargo test --features full"
    ),
    "tests that CMake leaves out": (
        {"CMakeLists.txt": "project(a)\nif(BUILD_TESTING)\nenable_testing()\nendif()", "a.cpp": ""},
        "build",
        "cmake -S . -B build -DBUILD_TESTING=ON && cmake --build build",
    ),
    "not a special Gradle task": (GRADLE | workflow("./gradlew testNpm"), "test", "./gradlew test"),
    "not one Go package": (GO | {"AGENTS.md": "Run `go test -coverprofile=c.out`."}, "test", "go test ./..."),
    "a target that make fills in": (
        GO | {"Makefile": "test::\n$(foreach one,a b,$(eval test:: ; t))"}, "test", "make test"
    ),
    "Jest with Node's flags": (package({"test": JEST}, **tools("jest")), "one test", "npm run test -- <file>"),
    "Mocha's files in another config": (
        package({"test": "mocha --config t/rc.json"}, **tools("mocha")) | {"t/rc.json": '{"spec": "t"}'},
        "one test",
        "npm run test -- --grep <name>",
    ),
    "not a program that is forbidden": (
        {"requirements.txt": "pytest", "pytest.ini": "", "a.py": "", "AGENTS.md": "Use tox (not pytest directly)."},
        "test",
        None,
    ),
    "not a task that no package has": (workspace("a.js", typecheck="turbo run types"), "type check", None),
    "not a linter that is off": (
        package({}, **tools("@biomejs/biome")) | {"biome.json": '{"linter": {"enabled": false}}'}, "lint", None
    ),
    "not a check of the helpers": ({"deno.json": '{"tasks": {"lint": "deno check tools/*.ts"}}', "a.ts": ""},
                                   "type check", "deno check ."),
    "not a tool in a folder that is not there": (
        {"composer.json": "{}", "a.php": "", "Makefile": "format:\n\tphp cs/vendor/bin/phpcbf"}, "format", None
    ),
    "one of several solutions": (
        {"Aot.sln": '"X.csproj"', "Shop.sln": '"Shop.Api.csproj"', "a.cs": "", "AGENTS.md": "Run `dotnet build`."},
        "build",
        "dotnet build Shop.sln",
    ),
    "not the samples' solution": (
        {"A.sln": '"A.csproj"', "A.Samples.sln": '"A.Samples.X.csproj" "A.Samples.Y.csproj"', "a.cs": ""},
        "build",
        "dotnet build A.sln",
    ),
    "a launcher that starts a built file": (
        package({"build": "tsc"}, name="a", bin="bin/a", **tools("typescript"))
        | {"bin/a": '#!/usr/bin/env node\nrequire(__dirname + "/../dist/a.js")'},
        "run",
        "npm run build && node bin/a",
    ),
    "not a Python that was dropped": (
        {"pyproject.toml": "[project]\nrequires-python = '>=3.10'", "tox.ini": "[tox]"}
        | {"AGENTS.md": "Run `tox -e py39`."},
        "test",
        None,
    ),
    "not a hook that was renamed": (HOOKS | {"Makefile": "fmt:\n\tpre-commit run ruff -a"}, "format",
                                    "pre-commit run black --all-files"),
    "not only the tests in a browser": (
        package({"test": "playwright test", "test:unit": "vitest run"}, **tools("vitest", "playwright")),
        "one test",
        "npm run test:unit -- <file>",
    ),
    "not a build that formats its output": (package({"build:types": "tsc && prettier -w types"}), "format", None),
    "not the checks as the way to run": ({"deno.json": '{"tasks": {"dev": "deno lint && deno test"}}'}, "run", None),
    "not an update as the way to run": (package({"up": "taze"}), "run", None),
    "not the build as the way to run": (package({"dev": "npm run build", "build": "node make.js"}), "run", None),
}  # fmt: skip


@pytest.mark.parametrize(("files", "purpose", "expected"), NOTES.values(), ids=NOTES)
def test_the_note_names_what_is_lacking(project, files, purpose, expected):
    assert notes_on(project, files, purpose) == [expected]


@pytest.mark.parametrize(("files", "purpose", "expected"), COMMANDS.values(), ids=COMMANDS)
def test_the_command_works_there(project, files, purpose, expected):
    assert chosen(project, files).get(purpose) == expected
