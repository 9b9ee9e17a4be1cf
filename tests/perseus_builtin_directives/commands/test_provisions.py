"""A command is briefed only if the repository, the briefed install or the stack provides all that it calls."""

import json

import pytest

from tests.perseus_builtin_directives.commands.projects import CMAKE, COMPOSED, GO, RUST, UV, chosen, package, workflow

PIP = {"pyproject.toml": "[project]\nname = 'a'\n", "a/__init__.py": ""}
LOCKED = UV | {"uv.lock": 'name = "pytest"\nname = "ruff"\n'}
PHP = {"composer.json": '{"require-dev": {"phpunit/phpunit": "*"}}', "phpunit.xml": "", "a.php": ""}
STAN = PHP | {"phpstan.neon": ""} | workflow("vendor/bin/phpstan analyse")
MIX = {"mix.exs": 'defp aliases do\n    [\n      setup: ["deps.get", "ecto.setup"]\n    ]\n  end', "lib/a.ex": ""}
MEASURED = {"scripts/test": '#!/bin/sh\ncoverage run -m pytest "$@"\ncoverage report', "tests/test_a.py": ""}
LOADED = "[package]\nname = 'a'\n[lib]\ncrate-type = ['cdylib']\n[dev-dependencies]\nwasm-bindgen-test = '1'"
SUITE = "find_package(Catch2)\nfunction(suite name)\nadd_test(NAME ${name} COMMAND ${name})\nendfunction()\nsuite(all)"
TYPED = package({}, devDependencies={"vue-tsc": "1"}) | {"AGENTS.md": "Run `npx vue-tsc`."}

CASES = {
    "a tox environment that is gone": (
        PIP | {"tox.ini": "[tox]\nenvlist = py312", "Makefile": "lint:\n\ttox -e lint"},
        {"lint": None},
    ),
    "one that is there": (
        PIP | {"tox.ini": "[tox]\nenvlist = py312-lint", "Makefile": "lint:\n\ttox -e py313-lint"},
        {"lint": "make lint"},
    ),
    "a target that is gone": (GO | {"Makefile": "test:\n\tmake unit"}, {"test": "go test ./..."}),
    "a script that is gone": (package({"test": "npm run unit"}), {"test": None}),
    "a file that is gone": (package({"build": "node scripts/build.js"}), {"build": None}),
    "a tool that is not locked": (
        LOCKED | {"Makefile": "lint:\n\t@echo 'pip install flake8'\n\tflake8"},
        {"lint": "uv run ruff check ."},
    ),
    "a locked one that a target calls by its bare name": (
        LOCKED | {"Makefile": "test:\n\tpytest"},
        {"test": "uv run make test"},
    ),
    "one in a group that uv leaves out": (
        UV | {"pyproject.toml": "[dependency-groups]\ntyping = ['mypy']", "AGENTS.md": "Run `uv run mypy .`."},
        {"install": "uv sync", "type check": "uv run --group typing mypy ."},
    ),
    "a gem that is not in the bundle": (
        {"Gemfile": "", "a.rb": "", ".rubocop.yml": ""} | workflow("bundle exec rubocop"),
        {"lint": None},
    ),
    "a Mix task without its package": (MIX | {"AGENTS.md": "Run `mix credo`."}, {"lint": None}),
    "pip is told of a target's tool": (
        PIP | {"Makefile": "lint:\n\tflake8"},
        {"install": "pip install -e . | pip install flake8", "lint": "make lint"},
    ),
    "and of the plugins that a guide installs with pytest": (
        PIP | {"pytest.ini": "", "AGENTS.md": "```\npip install pytest pytest-mock\npip install -e .\npytest\n```"},
        {"install": "pip install -e . | pip install pytest pytest-mock"},
    ),
    "a Meson project cannot be editable": (
        PIP | {"pyproject.toml": "[project]\nname = 'a'\n[build-system]\nbuild-backend = 'mesonpy'"},
        {"install": "pip install ."},
    ),
    "extras are quoted": (PIP | {"AGENTS.md": "Run `pip install -e .[dev]`."}, {"install": "pip install -e '.[dev]'"}),
    "a PHP tool that only CI installs": (STAN, {"type check": None}),
    "one that another package brings": (
        STAN | {"composer.lock": json.dumps({"packages-dev": [{"name": "phpstan/phpstan"}]})},
        {"type check": "vendor/bin/phpstan analyse"},
    ),
    "CI's reports need a driver": (
        PHP | workflow("vendor/bin/phpunit --coverage-clover=a.xml --coverage-text"),
        {"test": "vendor/bin/phpunit"},
    ),
    "a server for the tests is not the product": (
        PHP | {"tests/server.js": "", "Makefile": "serve:\n\tnode tests/server.js"},
        {"run": None},
    ),
    "a Compose file that mounts a server's folders": (
        COMPOSED | {"compose.yaml": "services:\n  app:\n    build: .\n    volumes:\n      - /root/a.pfx:/a.pfx\n"},
        {"run": None},
    ),
    "a README's set-up script beats CI's bare install": (
        MIX | {"README.md": "Run `mix setup`."} | workflow("mix deps.get"),
        {"install": "mix setup"},
    ),
    "commands for another repository": (
        GO | {"AGENTS.md": "```\n# In the billing repo\ngo test -race ./...\n```"},
        {"test": "go test ./..."},
    ),
    "a script that ends by demanding coverage runs no single test": (
        PIP | MEASURED | {".coveragerc": "fail_under = 100", "AGENTS.md": "Run `scripts/test tests/test_a.py`."},
        {"one test": None},
    ),
    "nor does a wrapper that measures": (package({"test": "c8 --100 node --test"}), {"one test": "node --test <file>"}),
    "a crate for the browser": (RUST | {"Cargo.toml": LOADED}, {"test": None, "lint": "cargo clippy"}),
    "ctest knows only the suite": (CMAKE | {"tests/CMakeLists.txt": SUITE}, {"one test": None}),
    "a tsconfig that only refers to others": (TYPED | {"tsconfig.json": '{"files": []}'}, {"type check": None}),
    "one that has files": (TYPED | {"tsconfig.json": '{"include": ["src"]}'}, {"type check": "npx vue-tsc"}),
    "older frameworks need their own runtimes": (
        {"A.Tests.csproj": "xunit <TargetFrameworks>net8.0;net10.0</TargetFrameworks>", "A.cs": ""},
        {"test": "dotnet test --framework net10.0"},
    ),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_all_that_a_command_calls_is_there(project, files, expected):
    answers = chosen(project, files)
    assert {purpose: answers.get(purpose) for purpose in expected} == expected


@pytest.mark.parametrize(
    ("files", "note"),
    [
        (package({"lint": "eslint . --fix"}), "rewrites files"),
        (CMAKE, "`ctest -N` lists the names"),
        (PHP | {"artisan": ""}, "`key:generate`"),
        (PHP | {"Makefile": "test:\n\tvendor/bin/phpunit --coverage-text"}, "needs Xdebug or PCOV"),
        (PIP | {"scripts/install": "#!/bin/sh\npython -m venv venv\npip install -e ."}, "then activate"),
    ],
)
def test_a_note_names_what_is_not_provided(project, files, note):
    chosen(project, files)
    assert note in project.invoke("commands").output


@pytest.mark.parametrize(
    "files",
    [
        {"Taskfile.yml": "tasks:\n  1: echo\n  null: [2]"},
        {".github/workflows/ci.yml": "on: push\njobs:\n  a:\n    services: {1: 2}\n    steps: [run: go test ./...]"},
        {".circleci/config.yml": "jobs: {1: {steps: [3]}}", ".gitlab-ci.yml": "1: {script: {2: 3}}"},
    ],
)
def test_values_of_an_odd_type_are_passed_over(project, files):
    assert chosen(project, GO | files)["test"] == "go test ./..."
