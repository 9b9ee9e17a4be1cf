"""An install has to serve every briefed command, and a command has to do its whole job or be left out."""

import pytest

from tests.perseus_builtin_directives.commands.projects import GO, RUST, chosen, package, workflow

PIP = {"pyproject.toml": "[project]\nname = 'a'\n", "a/__init__.py": "", "pytest.ini": "[pytest]"}
TESTED = PIP | {"requirements.txt": "pytest"}
MAVEN = {"pom.xml": "<project><plugin>failsafe</plugin></project>", "src/test/java/A.java": ""}
GO_TESTS = GO | {"a_test.go": ""}
DJANGO = PIP | {"manage.py": "import django  # settings"}

CASES = {
    "all the lists that the tests' job installs": (
        PIP
        | {"test.txt": "pytest", "drivers/sqlite.txt": ""}
        | workflow("pip install -e . -r test.txt", "pip install -r drivers/sqlite.txt", "pytest"),
        {"install": "pip install -e . -r test.txt -r drivers/sqlite.txt"},
    ),
    "the base list beside the tests' list": (
        {"setup.cfg": "", "a.py": "", "requirements_base.txt": "", "requirements_tests.txt": ""},
        {"install": "pip install -r requirements_base.txt -r requirements_tests.txt"},
    ),
    "what is no package is not installed": (
        {"pyproject.toml": "[dependency-groups]\nmain = []\ndev = []", "a.py": ""},
        {"install": "pip install --group main --group dev"},
    ),
    "the group that a script's tool is in": (
        {"pyproject.toml": "[dependency-groups]\ntyping = ['mypy']", "uv.lock": '"mypy"', "a.py": ""}
        | {"Makefile": "mypy:\n\tuv run mypy ."},
        {"install": "uv sync --group typing", "type check": "make mypy"},
    ),
    "a target that installs with Poetry": (
        {"pyproject.toml": "[tool.poetry.dependencies]\npytest = '*'", "a.py": ""}
        | {"Makefile": "deps:\n\tpoetry install\ntest: deps\n\tpytest"},
        {"install": "make deps", "test": "poetry run make test"},
    ),
    "an environment that no install makes": (
        TESTED | {"Makefile": "test:\n\t. venv/bin/activate; pytest"},
        {"test": "pytest"},
    ),
    "one that a rule makes": (
        TESTED | {"Makefile": "$(VENV)/ok:\n\tpython -m venv venv\ntest: $(VENV)/ok\n\t. venv/bin/activate; pytest"},
        {"test": "make test"},
    ),
    "a marker selects a part": (TESTED | {"AGENTS.md": "Run `pytest -m unit`."}, {"test": "pytest"}),
    "a flag that lacks its value": (TESTED | {"AGENTS.md": "Run `pytest -k`."}, {"test": "pytest"}),
    "a shard is not the tests": (
        RUST | workflow("cargo test --workspace --exclude cli", "cargo test -p cli"),
        {"test": "cargo test"},
    ),
    "one of Rake's suites is not the tests": (
        {"Gemfile": "", "a.rb": "", "Rakefile": "task :test\ntask :all_tests"},
        {"test": "bundle exec rake all_tests"},
    ),
    "the check that CI runs is a C project's test": (
        {"a.c": "", "Makefile": "test:\n\t./a-test\ncheck:\n\t./test.sh"} | workflow("make check"),
        {"test": "make check"},
    ),
    "what a guide says to ensure is its advice": (
        RUST
        | {"CONTRIBUTING.md": "- Please ensure `cargo test --features bundled` passes."}
        | workflow({"run": "cargo test", "env": {}}),
        {"test": "cargo test --features bundled"},
    ),
    "one test keeps the script's variables": (
        TESTED | {"scripts/test.sh": "#!/bin/sh\nexport CONF=tests.conf\npytest tests/a"},
        {"one test": "CONF=tests.conf pytest <file>::<test>"},
    ),
    "and its features": (
        RUST | {"justfile": "test:\n  shell --run 'cargo test --all-features'"},
        {"one test": "cargo test --all-features <name>"},
    ),
    "a wrapped tool is not called bare": (
        TESTED | {"Makefile": "test:\n\tpython with_env.py python -m pytest"},
        {"one test": None},
    ),
    "Ginkgo's specs have no function's name": (
        GO_TESTS | {"Makefile": "test:\n\tgo tool ginkgo -r"},
        {"one test": "go test ./<package> -ginkgo.focus <text>"},
    ),
    "tags that only make can work out": (
        GO_TESTS | {"Makefile": "FLAGS += -tags fts\ntest:\n\tgo test $(FLAGS) ./..."},
        {"one test": None},
    ),
    "an alias that hands its arguments elsewhere": (
        {"mix.exs": 'defp aliases do\n    [\n      test: ["test", &adapters/1]\n    ]\n  end', "test/a.exs": ""},
        {"test": "mix test", "one test": None},
    ),
    "npm needs `run` for most scripts": (
        package({"test:unit": "vitest run"}) | {"AGENTS.md": "Run `npm test:unit`."},
        {"test": "npm run test:unit"},
    ),
    "Angular's tests need a target": (
        package({}, devDependencies={"ng": "*"}) | {"angular.json": "{}", "AGENTS.md": "Run `ng test`."},
        {"test": None},
    ),
    "struck-out advice is withdrawn": (
        RUST | {"AGENTS.md": "<del>Run `cargo test --locked`.</del> ~~Run `cargo fmt --all`.~~"},
        {"test": "cargo test", "format": "cargo fmt"},
    ),
    "a formatter's plugin has to be declared": (MAVEN | {"Makefile": "format:\n\tmvn old:format"}, {"format": None}),
    "integration tests are no build": (MAVEN | {"AGENTS.md": "Run `mvn verify`."}, {"build": "mvn package"}),
    "databases are not the program": (
        GO | {"Makefile": "start:\n\tdocker compose up -d", "compose.yaml": "services: {db: {image: mysql}}"},
        {"run": "go run ."},
    ),
    "nor is what the tests start": (
        GO | {"Makefile": "start:\n\tredis-server\ntest: start\n\tgo test ./..."},
        {"run": "go run ."},
    ),
    "nor a check of CI": (
        GO | {"Makefile": "run:\n\tchecker run"} | workflow("checker run --all"),
        {"run": "go run ."},
    ),
    "a plain server is started by convention": (DJANGO, {"run": "python manage.py runserver"}),
    "but not one with settings to fill in": (DJANGO | {".env.example": "KEY="}, {"run": None}),
    "a program whose package is built": (
        package({"build": "tsup"}, bin="cli.js", main="lib/a.js", dependencies={"a": "*"})
        | {"cli.js": "#!/usr/bin/env node\nimport './main.js'"},
        {"run": "npm run build && node cli.js"},
    ),
    "a Dart workspace's tools would reach its submodules": (
        {"pubspec.yaml": "workspace: [app]", "a.dart": "", ".gitmodules": "path = sdk"},
        {"lint": None, "format": None},
    ),
    "a style that ESLint formats": (
        package({}, devDependencies={"@antfu/eslint-config": "*", "prettier": "*"}),
        {"format": "npx eslint --fix"},
    ),
    "Android has its own linter": (
        {"build.gradle": "", "gradlew": "", "src/main/AndroidManifest.xml": "", "A.java": ""},
        {"lint": "./gradlew lint"},
    ),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_a_command_does_its_whole_job(project, files, expected):
    answers = chosen(project, files)
    assert {purpose: answers.get(purpose) for purpose in expected} == expected
