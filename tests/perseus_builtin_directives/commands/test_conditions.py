"""A command comes with its author's conditions, and a plain project gets none."""

import pytest

from tests.perseus_builtin_directives.commands.projects import GO, RUST, chosen, package, workflow

PROGRAM = RUST | {"src/main.rs": ""}
PIP = {"pyproject.toml": "[project]\nname = 'a'\n", "a/__init__.py": "", "pytest.ini": "[pytest]"}


def guide(title, *parts):
    return {"CONTRIBUTING.md": f"# Contributing\n\n## {title}\n\n" + "\n\n".join(parts)}


def block(*lines):
    return "\n".join(["```sh", *lines, "```"])


def notes(project, files):
    chosen(project, files)
    found = project.invoke("commands").data["commands"]
    return {one["purpose"]: one["note"] for one in found if one.get("note")}


CASES = {
    "earlier steps of the block": (
        RUST | guide("Tests", block("docker compose up -d", "./tool seed", "cargo test")),
        {"test": "CONTRIBUTING.md first runs `docker compose up -d` and `./tool seed`"},
    ),
    "too many steps to repeat": (
        PROGRAM | guide("Local use", block("cp a.dist a", "createdb a", "./tool migrate", "cargo run")),
        {"run": 'needs set-up: see "Local use" in CONTRIBUTING.md'},
    ),
    "the sentence after the command": (
        PROGRAM | guide("Steps", "1. Run `cargo run`. You might need *root* privileges."),
        {"run": 'CONTRIBUTING.md says "You might need root privileges"'},
    ),
    "a section on tests holds for a convention": (
        RUST | guide("Running the tests", "Make sure that [Redis](https://redis.io) is running."),
        {"test": 'CONTRIBUTING.md says "Make sure that Redis is running"'},
    ),
    "whatever the tests are said to need, wherever": (
        RUST | guide("Cloning", "The full test suite depends on a sibling clone of the samples."),
        {"test": 'CONTRIBUTING.md says "The full test suite depends on a sibling clone of the samples"'},
    ),
    "steps after the install": (
        package({}) | guide("Setup", block("npm install", "cp config.sample.js config.js")),
        {"install": "CONTRIBUTING.md also runs `cp config.sample.js config.js`"},
    ),
    "a step of CI that sets something up": (
        RUST
        | workflow("rustup update", "cargo --version", "./fetch-corpus.sh small", "cargo fmt --check", "cargo test"),
        {"test": "CI first runs `./fetch-corpus.sh small`"},
    ),
    "a program of the project's": (RUST | workflow("bin/seed", "cargo test"), {"test": "CI first runs `bin/seed`"}),
    "several of them": (
        RUST | workflow("a seed", "b migrate", "c prepare", "cargo test"),
        {"test": "CI sets up more first: see job `check` in .github/workflows/ci.yml"},
    ),
    "system packages and services": (
        RUST | workflow("sudo apt-get install -y ffmpeg", "sudo systemctl start mysql", "cargo test"),
        {"test": "CI installs ffmpeg; starts mysql"},
    ),
    "another repository": (
        RUST
        | workflow({"uses": "actions/checkout@v4", "with": {"repository": "a/data", "path": "data"}}, "cargo test"),
        {"test": "CI first runs `git clone https://github.com/a/data`"},
    ),
    "a step in another folder": (
        RUST | {"data/a": ""} | workflow({"run": "unzip all.zip", "working-directory": "data"}, "cargo test"),
        {"test": "CI first runs `cd data && unzip all.zip`"},
    ),
    "generated code before the type check": (
        package({"typecheck": "tsc", "db:generate": "orm"}) | workflow("npm run db:generate", "npm run typecheck"),
        {"type check": "CI first runs `npm run db:generate`"},
    ),
    "what the tests' script does first": (
        GO | {"a_test.go": "", "Makefile": "test:\n\topenssl genpkey -out a.pem\n\tgo test ./..."},
        {"one test": "after what `make test` prepares"},
    ),
    "the project's own way beside a convention": (
        RUST | workflow("cargo test -- --test-threads 1"),
        {"test": "CI runs `cargo test -- --test-threads 1`"},
    ),
    "a step under the tests' own condition": (
        RUST | workflow({"run": "./get x", "if": "env.GO"}, {"run": "cargo test", "if": "env.GO"}),
        {"test": "CI first runs `./get x`"},
    ),
    "a step for every system but Windows": (
        RUST | workflow({"run": "./get x", "if": "runner.os != 'Windows'"}, "cargo test"),
        {"test": "CI first runs `./get x`"},
    ),
    "a run with a matrix's values": (
        RUST | workflow("./get x", "cargo test ${{ matrix.flags }}"),
        {"test": "CI first runs `./get x`"},
    ),
    "generated code that every command of a compiled stack needs": (
        RUST | workflow("./tool generate", "./tool copy-files", "cargo test"),
        {"type check": "set up as for the tests", "build": "set up as for the tests"},
    ),
    "the build before CI's type check": (
        package({"build": "tsup", "typecheck": "tsc"}) | workflow("npm run build", "npm run typecheck"),
        {"type check": "CI first runs `npm run build`"},
    ),
    "the build in the package that the tests hand over to": (
        package({"test": "npm --prefix cli test"})
        | {"cli/package.json": '{"scripts": {"build": "tsup", "test": "node --test"}}'}
        | workflow({"run": "npm run build\nnpm test", "working-directory": "cli"}),
        {"test": "CI first runs `cd cli && npm run build`"},
    ),
    "what the build generates for the compiler": (
        package({"build": "node generate.js all && tsc"}, devDependencies={"typescript": "*"})
        | {"tsconfig.json": '{"include": ["src"]}', "src/a.ts": ""},
        {"type check": "after what `npm run build` prepares"},
    ),
    "a secret of the tests": (
        RUST
        | workflow(
            {"run": "cargo test", "env": {"GITHUB_TOKEN": "${{ secrets.A }}", "CHAT_TOKEN": "${{ secrets.B }}"}}
        ),
        {"test": "CI sets the secret `CHAT_TOKEN`"},
    ),
    "any service, and the workflow's variables": (
        {"composer.json": '{"require-dev": {"phpunit/phpunit": "*"}}', "a.php": ""}
        | {"phpunit.xml": '<env name="DB_HOST" value="db"/>'}
        | {
            ".github/workflows/ci.yml": "on: push\nenv: {DB_HOST: localhost}\njobs:\n  a:\n"
            "    services: {db: {image: mysql}, solr: {image: solr}}\n    steps: [{run: vendor/bin/phpunit}]"
        },
        {"test": "CI sets `DB_HOST=localhost`; starts mysql and solr"},
    ),
    "a Makefile that the build makes": (
        {"configure.ac": "", "Makefile.am": "", "a.c": "", "AGENTS.md": "Run `make check`."},
        {"test": "after the build"},
    ),
    "a server's settings": (
        {"build.gradle": 'plugins {\n id "java"\n id "org.springframework.boot"\n}', "gradlew": "", "A.java": ""}
        | {"README.md": "Run `./gradlew bootRun --args=dev`."},
        {"run": "README.md runs `./gradlew bootRun --args=dev`"},
    ),
    "a builder that the install lacks": (
        PIP | {"pyproject.toml": "[build-system]\n[project]\nname = 'a'\noptional-dependencies = {pack = ['build']}"},
        {"build": "after `pip install build`"},
    ),
    "a linter that formats": (
        PIP | {"Makefile": "lint:\n\tblack a\n\tflake8 a"},
        {"lint": "rewrites files"},
    ),
    "a guide's section, without CI's rival steps": (
        RUST | guide("Tests", block("createdb a", "createdb b", "createdb c")) | workflow("./get x", "cargo test"),
        {"test": 'needs set-up: see "Tests" in CONTRIBUTING.md'},
    ),
    "the build between the install and the start": (
        package({"build": "tsup", "dev": "tsx a.ts"})
        | guide("Local use", block("npm ci", "npm run build", "npm run dev")),
        {"run": "CONTRIBUTING.md first runs `npm run build`"},
    ),
    "sources that the build generates and git ignores": (
        package({"gen": "openapi", "build": "npm run gen && vite build", "test": "jest", "lint": "eslint ."})
        | {".gitignore": "/src/generated", "package-lock.json": "{}"},
        {"test": "after `npm run gen`", "lint": None, "build": None},
    ),
    "a package that the install leaves out": (
        PIP | {"Makefile": "lint:\n\truff check .\n\tyarn --cwd web lint", "web/yarn.lock": ""},
        {"lint": "after an install in web/"},
    ),
    "an embedded client of which only a placeholder is tracked": (
        GO
        | {"web/package.json": '{"scripts": {"build": "vite build"}}', "web/dist/.gitkeep": ""}
        | {"web/a.go": "package web\n//go:embed dist/*", "AGENTS.md": "Run `go run .`."},
        {"run": "after `npm --prefix web run build`", "test": None},
    ),
    "a program with a screen": (
        PROGRAM | {"Cargo.toml": "[package]\nname = 'a'\n[dependencies]\nratatui = '1'"},
        {"run": "may need a terminal"},
    ),
}
PLAIN = {
    "a sentence without end": guide("Tests", "the tests need a [x " * 20_000, block("cargo test")),
    "a sentence about something else": guide("Tests", "It, however, requires Docker."),
    "tests of another kind": guide("Tests", "To run fuzz tests, first install afl.", block("cargo test")),
    "an indented paragraph": guide("Setup", "1. Fetch:", "    and tools we need to work on it"),
    "a package manager's installer": guide("Setup", block('powershell -c "irm a.sh/install.ps1 | iex"')),
    "an alternative environment": guide("Tests in a Codespace", block("./tool setup", "cargo test")),
    "steps of CI that show no set-up": workflow("./tool report", ".github/fetch.sh", "./get $SHA", "cargo test"),
    "a secret that opens no service": workflow({"run": "cargo test", "env": {"SSH_KEY": "${{ secrets.A }}"}}),
    "CI's flags for its log": workflow("cargo test --message-format short"),
    "manners": guide("Tests", "Before you submit, make sure that the tests pass.", block("cargo test")),
    "dependencies": guide("Tests", "To run the tests, you need to install the dependencies.", block("cargo test")),
    "another suite": guide("Tests", "The integration tests require Docker.", block("cargo test")),
    "a list to choose from": guide("Commands", block("./tool migrate", "cargo test")),
    "a later step": guide("Tests", block("cargo test", "./tool prepare")),
    "CI's housekeeping": workflow("corepack enable", "echo a", "mkdir out", "cargo build", "cargo test"),
    "a later section for an occasion": guide(
        "Tests", block("cargo test"), "## With a card", block("./card setup", "cargo test")
    ),
    "a step for another system": workflow({"run": "./get x", "if": "runner.os == 'macOS'"}, "cargo test"),
    "a step of one job in two": workflow("./get x", "cargo test") | workflow("cargo test", name="main"),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_a_condition_is_carried_along(project, files, expected):
    found = notes(project, files)
    assert {purpose: found.get(purpose) for purpose in expected} == expected


@pytest.mark.parametrize("files", PLAIN.values(), ids=PLAIN)
def test_a_plain_project_gets_no_note(project, files):
    assert notes(project, RUST | files) == {}


def test_a_section_on_another_script_s_tests_does_not_hold(project):
    files = RUST | {"justfile": "test:\n  cargo test\nitest:\n  nix build"}
    assert notes(project, files | guide("Tests", "To run the tests you need Nix.", block("just itest"))) == {}


def test_notes_go_before_any_command_does(project):
    chosen(project, PROGRAM | workflow("./fetch-corpus.sh small", "cargo test"))
    whole = project.invoke("commands").output
    cut = project.invoke("commands", max_bytes=len(whole) - 10).output
    assert cut == whole.replace(", set up as for all tests", "") != whole


def test_one_test_needs_what_all_tests_need(project):
    assert notes(project, RUST | workflow("./get x", "cargo test"))["one test"] == "set up as for all tests"


@pytest.mark.parametrize(("body", "expected"), [("docker run tests", None), ("$(RUN)pytest", "pytest <file>::<test>")])
def test_one_test_is_not_guessed_past_a_script_with_its_own_way(project, body, expected):
    files = PIP | {"requirements.txt": "pytest", "Makefile": f"test:\n\t{body}"}
    assert chosen(project, files).get("one test") == expected


def test_the_install_brings_what_tox_gives_pytest(project):
    files = PIP | {
        "tox.ini": "[testenv]\ndeps =\n  freezegun>=1\n  py39: old\n  coverage",
        "AGENTS.md": "Run `pytest`.",
    }
    assert chosen(project, files)["install"] == "pip install -e . | pip install pytest freezegun"
