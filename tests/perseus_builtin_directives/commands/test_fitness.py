"""A command has to do the job that it is given for, with the settings of the place that it came from."""

import json

import pytest

from tests.perseus_builtin_directives.commands.projects import CMAKE, GO, RUST, chosen, package, workflow

PIP = {"pyproject.toml": "[project]\nname = 'a'\n", "a/__init__.py": "", "requirements.txt": "mypy\npytest"}
PHP = {
    "composer.json": '{"require-dev": {"phpunit/phpunit": "*", "phpstan/phpstan": "*"}}',
    "phpunit.xml": "",
    "a.php": "",
}
DJANGO = {
    "requirements.txt": "django",
    "manage.py": "import django\nsetdefault('DJANGO_SETTINGS_MODULE', 'settings.main')",
}
CI_SETTINGS = {"DJANGO_SETTINGS_MODULE": "settings.ci"}
WEB = '<Project Sdk="Microsoft.NET.Sdk.Web">{}</Project>'


def agents(*lines):
    return {"AGENTS.md": "\n\n".join(lines)}


CASES = {
    "a formatter's script is not told to check": (
        package({"fmt": "oxfmt"}) | workflow("npm run fmt -- --check"),
        {"format": "npm run fmt"},
    ),
    "a linter is not told to fix": (RUST | agents("Run `cargo clippy --fix`."), {"lint": "cargo clippy"}),
    "a script that fixes yields to one that checks": (
        package({"fix": "eslint . --fix", "check": "eslint ."}),
        {"lint": "npm run check"},
    ),
    "a type check that rewrites files yields": (
        PIP | {"Makefile": "lint:\n\tblack a\n\tmypy a\nmypy:\n\tmypy a", "CONTRIBUTING.md": "Run `make lint`."},
        {"type check": "make mypy"},
    ),
    "the main gem among its variants": (
        {"a.gemspec": "", "a-lib.gemspec": "", "a.rb": ""},
        {"build": "gem build a.gemspec"},
    ),
    "the install brings the task runner": (
        PIP | agents("Run `pip install -r requirements.txt`.", "Run `hatch test`."),
        {"install": "pip install -r requirements.txt | pip install hatch"},
    ),
    "a baseline is no check": (
        PHP
        | {"Makefile": "phpstan:\n\tphpstan analyse\nbaseline:\n\tphpstan analyse --generate-baseline"}
        | agents("Run `make baseline`."),
        {"type check": "make phpstan"},
    ),
    "mypy without files": (PIP | agents("Run `mypy --strict`."), {"type check": None}),
    "mypy with files in its settings": (
        PIP | {"mypy.ini": "[mypy]\nfiles = a"} | agents("Run `mypy --strict`."),
        {"type check": "mypy --strict"},
    ),
    "a script that starts nothing": (
        {"composer.json": json.dumps({"scripts": {"dev": ["Composer\\Config::disableProcessTimeout"]}}), "a.php": ""},
        {"run": None},
    ),
    "a script that opens a prompt": (package({"dev": "tsx --conditions @a/source"}), {"run": None}),
    "a build for all systems": (
        GO | {"Makefile": "build:\n\tgoreleaser build --snapshot"} | agents("Run `make build`."),
        {"build": "go build ./..."},
    ),
    "a container that wants a terminal": (
        PHP | {"Makefile": "test:\n\tdocker run -it php vendor/bin/phpunit"},
        {"test": "vendor/bin/phpunit"},
    ),
    "a step that compiles other code": (
        RUST | workflow({"run": "cargo test --features next", "env": {"RUSTFLAGS": "--cfg next"}}),
        {"test": "cargo test"},
    ),
    "a step keeps its settings": (
        PIP | workflow({"run": "pytest", "env": CI_SETTINGS}),
        {"test": "DJANGO_SETTINGS_MODULE=settings.ci pytest"},
    ),
    "a convention gets CI's settings": (
        DJANGO | workflow({"run": "coverage run manage.py test", "env": CI_SETTINGS}),
        {"test": "DJANGO_SETTINGS_MODULE=settings.ci python manage.py test", "run": None},
    ),
    "a checker comes as CI pins it": (
        PIP
        | {"requirements/new.txt": "ruff==0.9.0"}
        | agents("Run `pip install -r requirements.txt`.")
        | workflow("pip install -r requirements/new.txt", "ruff check ."),
        {"install": "pip install -r requirements.txt | pip install -r requirements/new.txt"},
    ),
    "a crate that demands a feature": (
        RUST
        | {"Cargo.toml": "[package]\nname = 'a'\n[features]\npg = []\nlite = []"}
        | {"build.rs": '#[cfg(not(any(feature = "pg", feature = "lite")))]\ncompile_error!("Use --features lite");'},
        {"test": "cargo test --features lite", "format": "cargo fmt"},
    ),
    "the package's own program": (
        PIP | {"pyproject.toml": "[project]\nname = 'a'\nscripts = {a = 'a.admin:main', go = 'a.__main__:main'}"},
        {"run": "go"},
    ),
    "a tutorial for the reader's project": (
        GO | agents("Run `go mod init app && go mod tidy`.", "Then run `CGO_ENABLED=0 go build`."),
        {"build": "go build ./..."},
    ),
    "a warning for one use": (
        RUST | agents("Use `cargo test` to verify.", "Never use `cargo test` for E2E."),
        {"test": "cargo test"},
    ),
    "a warning with a use, and no advice": (RUST | agents("Never use `cargo test` for anything."), {"test": None}),
    "a formatter for new code only": (
        CMAKE | {".clang-format": ""} | agents("You should only use clang-format on changed code."),
        {"format": None},
    ),
    "a preset that builds the tests": (
        CMAKE | agents("```\ncmake -B a\n```", "```\ncmake -B out --preset all-tests\ncmake --build out\n```"),
        {"test": "ctest --test-dir out"},
    ),
    "one program that ctest starts in several ways": (
        CMAKE
        | {
            "CMakeLists.txt": "project(a)\nenable_testing()\nfunction(suite p n)\nadd_test(${n} ${p})\nendfunction()\n"
            + "".join(f"suite(unit s{number})\n" for number in range(6))
        },
        {"one test": None},
    ),
    "one test without a script that all tests do without": (
        GO
        | {"test.sh": "go test $@"}
        | agents("```\ngo test ./...\ngo test -run TestA ./...\n./test.sh pg16 -run TestA\n```"),
        {"one test": "go test -run TestA ./..."},
    ),
    "one test in a reactor that is only verified": (
        {"pom.xml": "<project><modules><module>a</module></modules></project>", "a/A.java": ""}
        | agents("Run `mvn verify`."),
        {"one test": "mvn test -pl <module> -am -Dtest=<Class> -Dsurefire.failIfNoSpecifiedTests=false"},
    ),
    "a program beside its solution": (
        {"a.sln": '"a.csproj"', "a.csproj": WEB.format(""), "a.cs": ""},
        {"run": "dotnet run"},
    ),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_a_command_does_its_job(project, files, expected):
    found = chosen(project, files)
    assert {purpose: found.get(purpose) for purpose in expected} == expected


def test_a_program_s_frameworks_may_stand_in_a_folder_above(project):
    project.write("Directory.Build.props", "<Usual>net9.0;net8.0</Usual>")
    project.write("cli/cli.csproj", WEB.format("<TargetFrameworks>$(Usual)</TargetFrameworks>"))
    project.write("cli/a.cs", "")
    project.commit()
    assert "`dotnet run --framework net9.0`" in project.invoke("commands", path="cli").output
