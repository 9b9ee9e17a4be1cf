"""A command has to work as it is given, or say what it needs first."""

import pytest

from tests.perseus_builtin_directives.commands.projects import (
    CMAKE,
    COMPOSED,
    GO,
    GRADLE,
    RUST,
    UV,
    chosen,
    package,
    workflow,
)

PIP = {"pyproject.toml": "[project]\nname = 'a'\n", "a/__init__.py": ""}
MAVEN = {"pom.xml": "<project/>", "mvnw": "", "src/test/java/A.java": ""}
MODULES = MAVEN | {"pom.xml": "<project><modules><module>web</module></modules></project>"}
PHP = {"composer.json": '{"require-dev": {"phpunit/phpunit": "*", "squizlabs/php_codesniffer": "*"}}'}
PHP |= {"phpunit.xml": "", "a.php": "", "b.php": "", "tests/boot.php": ""}
SITE = GO | {"ui/serve.go": "//go:embed dist/*", "ui/package.json": '{"scripts": {"build": "vite build"}}'}
SERVICE = "services:\n  app:\n    build: .\n"

CASES = {
    "a how-to page for developers is a guide": (
        PIP | {"tox.ini": "[tox]", "docs/how-to/develop-on-a.md": "Run `tox`."},
        {"test": "tox"},
    ),
    "the tests' requirements are installed": (
        PIP | {"test_requirements.txt": "pytest", "docs_requirements.txt": "sphinx"},
        {"install": "pip install -e . -r test_requirements.txt"},
    ),
    "a guide's two installs become one": (
        PIP | {"dev.txt": "", "CONTRIBUTING.md": "```\npip install -e .\npip install -r dev.txt\n```"},
        {"install": "pip install -e . -r dev.txt"},
    ),
    "a briefed tool that the install leaves out is added": (
        PIP | {"tox.ini": "[tox]", "AGENTS.md": "Run `tox`."},
        {"install": "pip install -e . | pip install tox"},
    ),
    "so are the project and the plugins that pytest's options need": (
        {"setup.py": "", "a.py": "", "requirements.txt": "pytest", "pytest.ini": "[pytest]\naddopts = --cov=a"}
        | {"AGENTS.md": "Run `pip install -r requirements.txt`."},
        {"install": "pip install -r requirements.txt | pip install -e . pytest-cov"},
    ),
    "a guide's only linter may be a small client's": (
        PIP
        | {f"a/m{number}.py": "" for number in range(20)}
        | {"a/ui/package.json": '{"scripts": {"lint": "eslint ."}}', "AGENTS.md": "```\ncd a/ui\nnpm run lint\n```"},
        {"lint": "npm run lint"},
    ),
    "CI's install is made editable": (
        PIP | {"dev.txt": ""} | workflow("pip install . -r dev.txt"),
        {"install": "pip install -e . -r dev.txt"},
    ),
    "tests that uv runs get uv's install": (
        UV | {"AGENTS.md": "Run `pip install -e .`, and run `uv run pytest`."},
        {"install": "uv sync"},
    ),
    "submodules are fetched": (
        GO | {".gitmodules": "[submodule]\n path = tests/data"},
        {"install": "git submodule update --init --recursive | go mod download"},
    ),
    "but not a site's theme": (GO | {".gitmodules": "path = docs/theme"}, {"install": "go mod download"}),
    "local tools are restored": (
        {"a.sln": "", "A.cs": "", ".config/dotnet-tools.json": '{"tools": {"csharpier": {"version": "1.2.1"}}}'},
        {"install": "dotnet restore | dotnet tool restore", "format": "dotnet csharpier format ."},
    ),
    "manage.py needs its settings": (
        PIP | {"manage.py": "from django.core.management import execute_from_command_line"},
        {"test": None, "run": None},
    ),
    "gulp's tasks are read": (
        package({}) | {"gulpfile.js": 'gulp.task("lint", lint)', "AGENTS.md": "Run `gulp lint`."},
        {"lint": "npx gulp lint"},
    ),
    "cargo has to be told which program": (
        RUST | {"src/main.rs": "", "src/bin/b.rs": "", "AGENTS.md": "Run `cargo run`."},
        {"run": "cargo run --bin a"},
    ),
    "a plugin's goal belongs to its module": (
        MODULES | {"web/pom.xml": "<a>spotless-maven-plugin</a>", "AGENTS.md": "Run `./mvnw spotless:apply`."},
        {"format": "./mvnw -pl web spotless:apply"},
    ),
    "a filter may match nothing in other modules": (
        MODULES | {"AGENTS.md": "Run `./mvnw test -Dtest=A`."},
        {"one test": "./mvnw test -Dtest=A -Dsurefire.failIfNoSpecifiedTests=false"},
    ),
    "a suite that is one entry is filtered by GoogleTest": (
        CMAKE | {"test/CMakeLists.txt": "link(gtest)\nadd_test(NAME all COMMAND all)"},
        {"one test": "GTEST_FILTER=<Suite.Name> ctest --test-dir build"},
    ),
    "mocha adds a file to those of its settings": (
        package({"test": "mocha"}, devDependencies={"mocha": "*"}) | {".mocharc.yml": "spec: test/*.js"},
        {"one test": "npm run test -- --grep <name>"},
    ),
    "one file cannot meet jest's thresholds": (
        package({"test": "jest --coverage"}, devDependencies={"jest": "*"}, jest={"coverageThreshold": {}}),
        {"one test": "npm run test -- <file> --coverage=false"},
    ),
    "a build script that nothing speaks of is withheld": (PHP | {"bin/build": "#!/bin/sh\nbox"}, {"build": None}),
    "half of the application is not the way to run it": (
        package({"dev": "npm run dev:backend & vite", "dev:backend": "tsx a.ts"})
        | {"CONTRIBUTING.md": "Run `npm run dev:backend`."},
        {"run": "npm run dev"},
    ),
    "a formatter of staged files yields": (
        GO | {"Makefile": "fmt:\n\tgit diff --cached --name-only | xargs gofmt -w"},
        {"format": "go fmt ./..."},
    ),
    "a linter of style is the formatter": (package({}, devDependencies={"xo": "*"}), {"format": "npx xo --fix"}),
    "a guide starts the main file": (
        PIP | {"main.py": "", "README.md": "Run `python main.py`."},
        {"run": "python main.py"},
    ),
    "or PHP's own server": (
        PHP | {"public/index.php": "", "AGENTS.md": "Run `php -S localhost:8000 -t public`."},
        {"run": "php -S localhost:8000 -t public"},
    ),
    "Gradle's linters have tasks": (
        GRADLE | {"build.gradle.kts": "plugins {\n  java\n  checkstyle\n}\n"},
        {"lint": "./gradlew checkstyleMain"},
    ),
    "a solution with a desktop program is built on any system": (
        {"a.sln": '"Ui", "Ui.csproj"', "Ui.csproj": "<TargetFramework>net9.0-windows</TargetFramework>", "A.cs": ""},
        {"build": "dotnet build a.sln -p:EnableWindowsTargeting=true"},
    ),
    "a gem is built": ({"a.gemspec": "", "a.rb": ""}, {"build": "gem build a.gemspec"}),
    "one test cannot meet a demand for coverage": (
        UV | {"pytest.ini": "[pytest]\naddopts =\n  --cov=a\n", ".coveragerc": "[report]\nfail_under = 90"},
        {"test": "uv run pytest", "one test": "uv run pytest <file>::<test> --no-cov"},
    ),
    "a package is built as its release builds it": (
        PIP | workflow("python -m build", "twine upload dist/*", on="release", name="release"),
        {"build": "python -m build"},
    ),
    "one test keeps the Makefile's bootstrap file": (
        PHP | {"Makefile": "test:\n\tvendor/bin/phpunit --bootstrap tests/boot.php --testsuite unit"},
        {"one test": "vendor/bin/phpunit --bootstrap tests/boot.php --filter <name>"},
    ),
    "a linter of the lesser language does not lint the project": (
        PHP | package({}) | {"Makefile": "eslint:\n\t$(YARN) eslint\nsniff:\n\tvendor/bin/phpcs"},
        {"lint": "make sniff | make eslint"},
    ),
    "Compose runs the project": (COMPOSED | {"compose.yaml": SERVICE}, {"run": "docker compose up"}),
    "but only if its authors say so": (COMPOSED | {"compose.yaml": SERVICE, "AGENTS.md": ""}, {"run": None}),
    "unless it gets certificates": (
        COMPOSED | {"compose.yaml": f"{SERVICE}    command: --acme.email=a"},
        {"run": None},
    ),
    "or lacks an image's tag": (COMPOSED | {"compose.yaml": SERVICE + "    image: a:${TAG}"}, {"run": None}),
    "a wrapper is not on PATH": (MAVEN | {"CONTRIBUTING.md": "Run `mvnw install`."}, {"build": "./mvnw install"}),
    "a build stops before it signs": (
        MAVEN
        | {"pom.xml": "<project><artifactId>maven-gpg-plugin</artifactId></project>"}
        | {"CONTRIBUTING.md": "Run `./mvnw clean install`."},
        {"build": "./mvnw package"},
    ),
    "a target that asks for a variable is passed over": (
        RUST | {"src/main.rs": "", "Makefile": "run:\nifndef ARGS\n\t@echo Set ARGS\nendif\n\tcargo run -- $(ARGS)"},
        {"run": "cargo run --bin a"},
    ),
    "a guide's server in a folder gets the variables that were exported": (
        PIP
        | {"site/manage.py": "import django"}
        | {
            "CONTRIBUTING.md": "## Setup\n```\nexport DB=sqlite\nexport API_KEY=abc\n```\n"
            "From the root of the `site` directory start it:\n```\npython manage.py runserver\n```"
        },
        {"run": "DB=sqlite python manage.py runserver"},
    ),
    "an embedded client is built first": (SITE, {"build": "npm --prefix ui run build && go build ./..."}),
    "by the project's own target": (
        SITE | {"Makefile": "client:\n\t(cd ui && npm run build)\n"},
        {"run": "make client && go run ."},
    ),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_a_command_works_as_it_is_given(project, files, expected):
    answers = chosen(project, files)
    assert {purpose: answers.get(purpose) for purpose in expected} == expected


@pytest.mark.parametrize(
    ("files", "line"),
    [
        (SITE | workflow("go test ./..."), "`go test ./...` (CI, after `npm --prefix ui run build`)"),
        (
            package({"build": "tsup", "test": "vitest run"}) | workflow("npm run build", "npm test"),
            "`npm test` (CI first runs `npm run build`)",
        ),
        (
            PHP
            | {"tests/bootstrap.php": "getenv('MODE')"}
            | workflow({"run": "vendor/bin/phpunit", "env": {"MODE": "a"}}),
            "`vendor/bin/phpunit` (CI sets `MODE=a`)",
        ),
        (RUST | workflow({"uses": "ankane/setup-postgres@v1"}, "cargo test"), "`cargo test` (CI starts postgres)"),
        (CMAKE, "`ctest --test-dir build` (convention, after the build)"),
        (PIP | workflow("python -m build"), "`python -m build` (CI, after `pip install build`)"),
        (RUST | {"src/main.rs": ""}, "`cargo run --bin a` (convention)"),
    ],
)
def test_a_note_says_what_else_a_command_needs(project, files, line):
    chosen(project, files)
    assert line in project.invoke("commands").output
