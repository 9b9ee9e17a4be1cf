import pytest

from perseus_core import REGION_BEGIN, REGION_END, hookimpl
from perseus_plugin_manifests import Reader
from tests.perseus_builtin_directives.commands.projects import (
    CMAKE,
    GO,
    GRADLE,
    LONG_CONFIGURE,
    RUST,
    UV,
    chosen,
    package,
    workflow,
)

CASES = {
    "a context file beats CI, which beats a runner": (
        GO
        | {"AGENTS.md": "Test with `go test -race ./...`.", "Makefile": "test:\n\tgo test ./...\nlint:\n\tx\n"}
        | workflow("golangci-lint run"),
        {
            "test": "go test -race ./...",
            "one test": "go test -race ./<package> -run <TestName>",
            "lint": "golangci-lint run",
        },
    ),
    "a warning rules a convention out": (
        GRADLE | {"README.md": "> You should not run `./gradlew test` or `./gradlew build` as this\nwill fail."},
        {"test": None, "one test": None, "build": None},
    ),
    "so does a failure, and CI knows better": (
        GRADLE | {"README.md": "`./gradlew test` fails."} | workflow("./gradlew testDemoDebug"),
        {"test": "./gradlew testDemoDebug"},
    ),
    "a reminder is no warning": (
        GO | {"AGENTS.md": "Never commit without running `go test ./...`. Don't forget to run `go vet ./...`."},
        {"test": "go test ./...", "lint": "go vet ./..."},
    ),
    "a warning for one occasion is none, and a quote may stay open": (
        GO | {"AGENTS.md": "Avoid `go test ./...` between edits. Set `A=\"x y` and `B='`."},
        {"test": "go test ./..."},
    ),
    "a guide's label says what a script is for": (
        package({"check": "pnpm -r check", "dev": "next dev --turbo", "start": "next start"})
        | {"AGENTS.md": "```sh\nnpm run check  # Type checking\n```", "README.md": "Run `npm start`."},
        {"type check": "npm run check", "run": "npm run dev"},
    ),
    "production is not how a developer runs it": (
        GO
        | {
            "README.md": "## Run locally\n`ENV=prod go run .`\n## Development\n`go run .`",
            "Makefile": "lint:\n\trubocop",
        },
        {"run": "go run .", "lint": "make lint"},
    ),
    "a demanded flag reaches every command": (
        UV
        | {
            "AGENTS.md": "Tools: `uv run --frozen <tool>`. Always pass `--frozen`.",
            "CONTRIBUTING.md": "```\nuv run pytest\n```",
        },
        {"install": "uv sync --frozen", "test": "uv run --frozen pytest", "lint": "uv run --frozen ruff check ."},
    ),
    "a guess that lacks a demanded flag is dropped": (
        RUST | {"AGENTS.md": "Always give `cargo doc` and its kin `--features full`."},
        {"test": None, "build": None},
    ),
    "stale text is checked against the manifests": (
        package({"test": "jest"})
        | {"pnpm-lock.yaml": "", "AGENTS.md": "Run `yarn test`, `pnpm lint` and `cargo build`."},
        {"test": "pnpm run test", "lint": None, "build": None},
    ),
    "what users type is not what developers type": (
        package({}) | UV | {"README.md": "```sh\nnpm install lib\npip install lib\nuvicorn main:app\n```"},
        {"install": "uv sync", "run": None},
    ),
    "nothing that releases": (
        package({"build": "tsc && npm run ship", "ship": "npm publish", "start": "wrangler deploy"})
        | workflow("npm run build")
        | workflow("make test", on={"push": {"tags": ["v*"]}}, name="tag"),
        {"build": None, "run": None},
    ),
    "make install is the product's": (
        GO | {"Makefile": "install:\n\tgo install .\n", "CONTRIBUTING.md": "Run `make install`."},
        {"install": "go mod download"},
    ),
    "npm's placeholder and a watcher are no answers": (
        package({"test": 'echo "Error: no test specified" && exit 1', "dev": "tsup --watch"}),
        {"test": None, "run": None},
    ),
    "a script is known by its body": (
        package({"ts": "tsc --noEmit", "style": "prettier --write .", "test": "vitest run"}),
        {"type check": "npm run ts", "format": "npm run style", "one test": "npm run test -- <file>"},
    ),
    "one more file would not narrow this script": (
        package({"test": "mocha --bail test/"}) | {"test/a.js": ""},
        {"one test": "npx mocha --bail <file>"},
    ),
    "CI's formatter is told to write": (
        RUST | workflow("cargo +nightly fmt --all -- --check", "cargo test --doc", "cargo build ${{ matrix.flags }}"),
        {"format": "cargo +nightly fmt --all", "test": "cargo test", "build": "cargo build"},
    ),
    "a command stays in its folder": (
        RUST
        | {"fuzz/Cargo.toml": "", "AGENTS.md": "```sh\ncd fuzz\ncargo test --release\n```"}
        | workflow({"run": "cargo build --locked", "working-directory": "fuzz"}),
        {"test": "cargo test", "build": "cargo build"},
    ),
    "the folder of a fresh clone is the root": (
        GO | {"CONTRIBUTING.md": "    git clone https://example.com/app\n    cd app\n    go test -race ./...\n"},
        {"test": "go test -race ./..."},
    ),
    "our own region is not the author's word": (
        GO | {"AGENTS.md": f"{REGION_BEGIN}\n- Test: `go test -short ./...`\n{REGION_END}\n"},
        {"test": "go test ./..."},
    ),
    "a recipe for one system is not shared": (
        GO | {"justfile": "[windows]\ntest:\n  x\n[linux]\nlint:\n  x\n[macos]\nlint:\n  y\n"},
        {"test": "go test ./...", "lint": "just lint"},
    ),
    "scripts to rule them all": (
        {"script/bootstrap": "#!/bin/sh\nbrew bundle", "scripts/test.sh": "#!/bin/sh\nbats t", "bin/start": "data"},
        {"install": "./script/bootstrap", "test": "bash scripts/test.sh", "run": None},
    ),
    "two stacks": (
        package({"build": "vite build"}, dependencies={"vite": "1"})
        | {"composer.json": '{"scripts": {"test": "phpunit"}}', "a.php": "", "b.php": ""},
        {
            "install": "composer install | npm install",
            "one test": "composer run test -- --filter <name>",
            "build": "npm run build",
        },
    ),
    "dotnet, with every service under a profile": (
        {
            "a.sln": '"t/A.Tests.csproj"',
            "b.slnf": "",
            "a.cs": "",
            "compose.yaml": "services:\n  a:\n    build: .\n    profiles: [x]",
        },
        {"test": "dotnet test a.sln", "run": None},
    ),
    "cmake turns its tests on": (
        {
            "CMakeLists.txt": 'project(a)\noption(USE_SYSTEM_GTEST "" OFF)\noption(DISABLE_TESTS "" OFF)\n'
            'cmake_dependent_option(A_TESTS\n "" OFF "X" OFF)\nenable_testing()',
            "a.c": "",
        },
        {"build": "cmake -S . -B build -DA_TESTS=ON && cmake --build build", "test": "ctest --test-dir build"},
    ),
    "rails": (
        {"Gemfile": "gem 'rspec-rails'", "spec/a.rb": "", "bin/rails": "", "config/application.rb": ""},
        {"one test": "bundle exec rspec <file>:<line>", "run": "bin/rails server"},
    ),
    "elixir": ({"mix.exs": "{:credo, 1}", "test/a.exs": ""}, {"test": "mix test", "lint": "mix credo"}),
    "swift": ({"Package.swift": ".testTarget("}, {"one test": "swift test --filter <Name>"}),
    "flutter through fvm": (
        {"pubspec.yaml": "dependencies: {flutter: {}}", "test/a.dart": "", "AGENTS.md": "Run `fvm flutter analyze`."},
        {"test": "fvm flutter test"},
    ),
    "a pytest that is only in an extra": (
        UV | {"pyproject.toml": '[project.optional-dependencies]\nt = ["pytest"]'},
        {"test": "uv run --extra t pytest"},
    ),
    "a link in reStructuredText is no command": (
        UV | {"CONTRIBUTING.rst": "Pass options to :doc:`pytest <pytest:index>` or `ruff check <https://a.test>`_."},
        {"one test": "uv run pytest <file>::<test>", "lint": "uv run ruff check ."},
    ),
    "tox takes one test after two dashes": (
        UV | {"tox.ini": "[testenv]\n", "CONTRIBUTING.rst": "Use ``tox -- tests/t.py`` for one file."},
        {"one test": "tox -- tests/t.py"},
    ),
    "a step for a tag is the release's": (
        GO | workflow({"run": "go build -trimpath .", "if": "startsWith(github.ref, 'refs/tags/v')"}),
        {"build": "go build ./..."},
    ),
    "so is a build for several systems": (
        GO | {"Makefile": "build: for-linux for-windows\nfor-linux:\n\tx | y\nfor-windows:\n\tx | y\n"},
        {"build": "go build ./..."},
    ),
    "a program that embeds an unbuilt client does not compile": (
        GO | {"ui/package.json": "{}", "ui/serve.go": "package ui\n//go:embed build/*\n"},
        {"build": None, "run": None},
    ),
    "one whose client is committed does": (
        GO | {"ui/package.json": "{}", "ui/serve.go": "package ui\n//go:embed build/*\n", "ui/build/index.html": ""},
        {"build": "go build ./...", "run": "go run ."},
    ),
    "an essay that speaks of a command does not advise it": (
        package({"test": "x"}) | {"AGENTS.md": "Names matter, and `node --test` skips a file. " + "And so on. " * 70},
        {"test": "npm run test"},
    ),
    "nor does a reason": (
        package({"test": "x"}) | {"AGENTS.md": "Names matter, since `node --test` skips a file."},
        {"test": "npm run test"},
    ),
    "a list of requirements for one job is not the install": (
        {"requirements.txt": "a", "requirements-sbom.txt": "b", "a.py": ""}
        | workflow("pip install -r requirements-sbom.txt"),
        {"install": "pip install -r requirements.txt"},
    ),
    "a page on pull requests is a guide": (
        RUST | {"docs/contributing/pull-requests.md": "```\ncargo test --all-features\n```"},
        {"test": "cargo test --all-features"},
    ),
    "a context file's bare program gets the environment too": (
        UV | {"AGENTS.md": "Run `uv sync`, then `ruff check`."},
        {"lint": "uv run ruff check"},
    ),
    "a build that only installs is none": (UV | {"justfile": "build:\n    uv sync\n"}, {"build": None}),
    "CI's scratch folder and debug log are its own": (
        {"pom.xml": "<project/>", "src/main/java/A.java": ""} | workflow("mvn -X test", "mvn package -Dto=/tmp/out"),
        {"test": "mvn test", "build": "mvn package"},
    ),
    "a generator that formats its output is no formatter": (
        RUST | {"justfile": "schema:\n    app schema\n    prettier --write schema.json\n"},
        {"format": "cargo fmt"},
    ),
    "the project's own formatter beats a leftover setting": (
        {"CMakeLists.txt": "project(a)", "a.cpp": "", ".clang-format": "", "Makefile": "pretty:\n\tastyle a.cpp\n"},
        {"format": "make pretty"},
    ),
    "one test keeps the build tags of all tests": (
        GO | {"Makefile": "test:\n\tgo test -tags='testing no_ui' ./...\n"},
        {"one test": "go test -tags='testing no_ui' ./<package> -run <TestName>"},
    ),
    "a dependency's program runs in the environment that the guide made": (
        UV | {"CONTRIBUTING.md": "Run `uv sync`, then `pytest -q`."},
        {"test": "uv run pytest -q"},
    ),
    "but not in one that the guide does not use": (
        UV | {"CONTRIBUTING.md": "Run `pip install -e .`, then `pytest -q`."},
        {"test": "pytest -q"},
    ),
    "a gem's program runs in the bundle": (
        {"Gemfile": "gem 'rubocop'", "a.rb": ""} | workflow("rubocop --parallel"),
        {"lint": "bundle exec rubocop --parallel"},
    ),
    "cargo runs its default program": (
        {"Cargo.toml": "[package]\nname='a'\ndefault-run='b'\n[[bin]]\nname='b'\n[[bin]]\nname='c'\n", "src/b.rs": ""},
        {"run": "cargo run --bin b"},
    ),
    "an unknown flag is for some occasion": (
        UV | {"AGENTS.md": "Run `uv run ruff check --select S106`.", "Makefile": "lint:\n\tuv run ruff check\n"},
        {"lint": "make lint"},
    ),
    "unless the guide gives it as the command for the purpose": (
        UV | {"AGENTS.md": "- Lint: `uv run ruff check --preview`", "Makefile": "lint:\n\tuv run ruff check\n"},
        {"lint": "uv run ruff check --preview"},
    ),
    "a variable in front picks a variant": (
        {"bin/test": "#!/bin/sh\nbats t", "CONTRIBUTING.md": "```\nORM=other bin/test\nbin/test\n```"},
        {"test": "bin/test"},
    ),
    "a tool that is only spoken of yields to the plain target": (
        GO | {"AGENTS.md": "Caching makes `go test ./...` quick.", "Makefile": "test:\n\tgo test ./...\n"},
        {"test": "make test"},
    ),
    "a sentence that denies gives no advice, and a word in capitals is to be filled in": (
        GO | {"AGENTS.md": "Do not use root `go build -v .`. Run `go mod download -x MODULE`."},
        {"build": "go build ./...", "install": "go mod download"},
    ),
    "a page does not warn against its own answer": (
        package({"test": "x"})
        | {"AGENTS.md": "- Run all tests: `npm test`\n- Evals take `npm run ai` (not `npm test`)"},
        {"test": "npm test"},
    ),
    "without a pattern, go formats one folder": (GO | {"CONTRIBUTING.md": "Run `go fmt`."}, {"format": "go fmt ./..."}),
    "one file for many jobs is not read as one job": (
        package({"test": "node tasks.js test"}) | {"tasks.js": "function release() {\nnpm publish\n}"},
        {"test": "npm run test"},
    ),
    "another package's script is not this one's": (
        package({"typecheck": "tsc --noEmit"}) | {"a/index.js": ""} | workflow("npm run typecheck -w a"),
        {"type check": "npm run typecheck"},
    ),
    "a script that looks at its arguments need not demand any": (
        {"script/test": "#!/bin/sh\nif [ $# -lt 1 ]; then\nbats t\nelse\nbats $1\nfi\nexit"}
        | {"script/build": "#!/bin/sh\nif [ $# -lt 1 ]; then\nexit 1\nfi\ncc $1"},
        {"test": "./script/test", "build": None},
    ),
    "a name alone does not make an install, a dev server or a build": (
        GO
        | {"bootstrap.py": "import app", "CONTRIBUTING.md": "Run `python bootstrap.py`."}
        | {"Makefile": "dev:\n\tcp a b\nbuild:\n\tdocker compose build\n"},
        {"install": "go mod download", "run": "go run .", "build": "go build ./..."},
    ),
    "one test keeps what configures the tool, and drops what reports": (
        package({"test": "vitest --dir src --coverage -c a.config.js"}, devDependencies={"vitest": "1"})
        | {"src/a.js": ""},
        {"one test": "npx vitest run -c a.config.js <file>"},
    ),
    "one test keeps the tool's whole name": (
        UV | {"CONTRIBUTING.md": "Run `hatch test`."},
        {"one test": "hatch test <file>::<test>"},
    ),
    "one test is not guessed for a tool that the tests do not use": (
        package({"test": "cd a && vitest run src/*"}, devDependencies={"mocha": "1"}),
        {"test": "npm run test", "one test": None},
    ),
    "one test runs in nox's environment": (
        {"noxfile.py": "@nox.session\ndef test(session):\n    session.run('pytest', *session.posargs)\n"},
        {"one test": "nox -s test -- -k <name>"},
    ),
    "a warning against a tool holds for a script's step": (
        GO | {"AGENTS.md": "Run `make test`. Never run `go test` directly.", "Makefile": "test:\n\tgo test ./...\n"},
        {"test": "make test", "one test": None},
    ),
    "a build without tests, and CI's variants, are not the one that ctest needs": (
        {"CMakeLists.txt": "project(a)\nenable_testing()", "a.c": ""}
        | {"README.md": "## Building\n```\ncmake -B out -DBUILD_TESTING=OFF\ncmake --build out\n```"}
        | workflow("cmake -B ci -DWITH_RUST=ON\ncmake --build ci"),
        {"build": "cmake -S . -B build && cmake --build build", "test": "ctest --test-dir build"},
    ),
    "pre-commit's hooks serve the stack that they are for": (
        {"CMakeLists.txt": "project(a)", "a.c": ""}
        | {".pre-commit-config.yaml": "repos: [{hooks: [{id: black}, {id: clang-format}, {id: mypy}]}]"},
        {"lint": "pre-commit run --all-files", "format": "pre-commit run clang-format --all-files", "type check": None},
    ),
    "a Python program": (
        UV | {"pyproject.toml": "[build-system]\n[project]\nname='a_b'\nscripts={helper='a:h', a-b='a:main'}"},
        {"run": "uv run a-b"},
    ),
    "but not one that needs an extra": (
        UV | {"pyproject.toml": "[build-system]\n[project]\nscripts={a='a:main'}\noptional-dependencies={cli=[]}"},
        {"run": None},
    ),
    "a Node program is built first": (
        package({"build": "tsc"}, bin="./bin/a.js", name="a", dependencies={"x": "1"})
        | {"bin/a.js": "#!/usr/bin/env node\nimport '../dist/a.js'"},
        {"run": "npm run build && node bin/a.js"},
    ),
    "or has a script of its name": (package({"a": "tsx a.ts"}, bin={"a": "dist/a.js"}), {"run": "npm run a"}),
    "a gem's program": ({"a.gemspec": "", "exe/a": "", "a.rb": ""}, {"run": "bundle exec exe/a"}),
    "a crate's program in src/bin": (
        RUST | {"src/bin/a/main.rs": "", "src/bin/b.rs": ""},
        {"run": "cargo run --bin a"},
    ),
    "a test bed is not the program": (
        {"a.sln": "", "A/a.csproj": "", "A/a.cs": "", "TestApp/t.csproj": "<OutputType>Exe", "TestApp/t.cs": ""},
        {"run": None},
    ),
    "a folder of tests that holds none": (
        {"requirements.txt": "pytest", "tests/evaluate.py": ""},
        {"test": None},
    ),
    "a job for the program is not the way to run it": (
        RUST | {"src/main.rs": "", "CONTRIBUTING.md": "Run `cargo run -- -c job`. Run `cargo run`."},
        {"run": "cargo run"},
    ),
    "a program in another language is not read as shell": (
        package({"dev": "node scripts/build.mjs --watch"}) | {"scripts/build.mjs": "serve(vite)"},
        {"run": None},
    ),
    "one module for Android does not make an Android project": (
        GRADLE
        | {f"{name}/build.gradle": "" for name in ("a", "b", "c", "device")}
        | {"device/src/main/AndroidManifest.xml": ""},
        {"test": "./gradlew test"},
    ),
    "CI's Gradle tasks count one by one": (
        GRADLE | workflow("./gradlew assembleDebug lintDebug testDebugUnitTest --continue"),
        {"test": "./gradlew testDebugUnitTest", "lint": "./gradlew lintDebug", "build": "./gradlew assembleDebug"},
    ),
    "a target that only needs a computed one": (
        GO | {"Makefile": "build: $(BIN)\n$(BIN):\n\tgo build -o $@\n"},
        {"build": "make build"},
    ),
    "a tool's name in a setting installs nothing": (
        UV | {"pyproject.toml": "[tool.black]\n[tool.isort]\nprofile = 'black'"},
        {"format": None},
    ),
    "a formatter that writes beats one that checks": (
        package({"format:check": "prettier --check .", "format:fix": "prettier --write ."})
        | {"AGENTS.md": "Run `npm run format:check`."},
        {"format": "npm run format:fix"},
    ),
    "a symptom is no warning": (
        package({"test": "x"}) | {"CONTRIBUTING.md": "- `npm test` fails right away with lint errors: fix them."},
        {"test": "npm run test"},
    ),
    "Compose's helpers are not the project": (
        {"composer.json": "{}", "a.php": "", "compose.yaml": "services:\n  ftp:\n    build: tests/ftp"},
        {"run": None},
    ),
    "a program that the install leaves out": (
        {"pyproject.toml": "[project]\nscripts={a='a:main'}", "requirements.txt": ""}
        | {"CONTRIBUTING.md": "Run `pip install -r requirements.txt`."},
        {"run": None},
    ),
    "a rake task is known by its name": (
        {"Gemfile": "", "a.rb": "", "Rakefile": "task :lint do\nend\n"},
        {"lint": "bundle exec rake lint"},
    ),
    "CI's own script and flags stay in CI": (
        {"pom.xml": "<project/>", "src/main/java/A.java": "", "ci/test": "#!/bin/sh\nmvn test"}
        | workflow("ci/test", "mvn -DonCi=true package"),
        {"test": "mvn test", "build": "mvn package"},
    ),
    "a guide's bare program gets the group that holds it": (
        UV
        | {"pyproject.toml": '[dependency-groups]\nt = ["pytest"]', "CONTRIBUTING.md": "Run `uv sync`. Run `pytest`."},
        {"test": "uv run --group t pytest"},
    ),
    "up may mean update": (UV | {"Makefile": "up:\n\tuv lock --upgrade\n"}, {"run": None}),
    "a stub is no program": (
        package({}, bin="bin.js", name="a", dependencies={"x": "1"}) | {"bin.js": "#!/usr/bin/env node\nexit(1)"},
        {"run": None},
    ),
    "tests that are compiled first have no file to name": (
        package({"test": "tsc && mocha build/*.js"}, devDependencies={"mocha": "1"}),
        {"test": "npm run test", "one test": None},
    ),
    "unittest alone": (
        {"setup.py": "", "tests/__init__.py": "", "tests/test_a.py": "import unittest"},
        {"test": "python -m unittest", "one test": "python -m unittest <dotted.name>"},
    ),
    "an escaped hash does not hide the next line of a recipe": (
        {"Makefile": 'H="\\#\\#"\ntest:\n\techo $(H)\n\tbats t\n'},
        {"test": "make test"},
    ),
    "Go does not build without an ignored folder that it embeds": (
        GO | {".gitignore": "server/site/\n", "server/a.go": "package server\nvar (\n\t//go:embed site\n)\n"},
        {"build": None, "run": None},
    ),
    "unless that file is compiled only on request": (
        GO | {".gitignore": "server/site/\n", "server/a.go": "//go:build embed\npackage server\n//go:embed site\n"},
        {"build": "go build ./..."},
    ),
    "a Composer dependency is not on PATH": (
        {
            "composer.json": '{"scripts": {"phpcs": "phpcs"}, "require-dev": {"php_codesniffer": "*", "phpstan": "*"}}',
            "a.php": "",
            "AGENTS.md": "Use PHP 7.4 to run `phpcs`.\n\n- `composer phpcs`\n- Type check: `phpstan analyse`",
        },
        {"lint": "composer phpcs", "type check": "vendor/bin/phpstan analyse"},
    ),
    "Meson's tests do not follow CMake's build": (
        CMAKE | {"meson.build": "project('a')"} | workflow("meson test -C out"),
        {"test": "ctest --test-dir build"},
    ),
    "Meson tests in the folder that it built in": (
        {"meson.build": "project('a')", "a.c": ""} | workflow("meson test -C out"),
        {"test": "meson test -C build"},
    ),
    "CMake's two commands may be long together": (
        CMAKE | {"README.md": f"## Building\n```sh\n{LONG_CONFIGURE}\ncmake --build build --config Release\n```"},
        {"build": f"{LONG_CONFIGURE} && cmake --build build --config Release"},
    ),
    "tests for .NET Framework are left to Windows": (
        {
            "a.sln": '"A.Tests", "tests\\A.Tests.csproj"',
            "tests/A.Tests.csproj": "<TargetFrameworks>net8.0;net10.0;net48</TargetFrameworks> xunit",
            "tests/A.cs": "",
        },
        {"test": "dotnet test --framework net10.0"},
    ),
    "counting annotations is no type check": (
        {"pyproject.toml": "# pyright", "a.py": "", "Makefile": "pyright:\n\tpyright --verifytypes a\n"},
        {"type check": None},
    ),
    "a wrapper in another language does not hide the program": (
        {"Cargo.toml": "[workspace]\nmembers = ['a']", "a/Cargo.toml": "[package]\nname = 'a'", "a/src/main.rs": ""}
        | {"a/src/b.rs": ""}
        | {f"npm/{name}": text for name, text in package({"start": "node index.js"}).items()},
        {"run": "cargo run --bin a | npm run start"},
    ),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_choice(project, files, expected):
    answers = chosen(project, files)
    assert {purpose: answers.get(purpose) for purpose in expected} == expected


def test_each_answer_says_where_it_comes_from(project):
    chosen(project, GRADLE | {"README.md": "Do not run `./gradlew build`."} | workflow("./gradlew test"))
    assert project.render("@commands").text.splitlines() == [
        "- Install: nothing to run, as the build fetches its dependencies",
        "- Test: `./gradlew test` (CI)",
        "- One test: `./gradlew test --tests <Class>` (derived)",
        "- README.md warns against `./gradlew build`",
    ]


def test_only_tracked_files_count_and_an_edit_is_seen(project):
    assert chosen(project, GO | {"AGENTS.md": ""})["test"] == "go test ./..."
    project.write("Makefile", "test:\n\tgo test ./...\n")
    project.write(".env", "COMPOSE_FILE=x")
    record = project.render("@commands").records[0]
    assert "`go test ./...` (convention)" in record.output and not record.volatile
    assert {seen.kind for seen in record.inputs} == {"tracked", "file"}
    assert not any(seen.name.endswith(("Makefile", ".env")) for seen in record.inputs)
    project.write("AGENTS.md", "Run `go test -race ./...`.")
    assert "`go test -race ./...` (AGENTS.md)" in project.render().text


def test_a_monorepo_names_what_matters_and_counts_the_rest(project):
    files = package({"test": "turbo test"}, workspaces=["*/*"]) | {"pnpm-lock.yaml": ""}
    for name in ("packages/core", "packages/tiny", *(f"examples/demo-{number}" for number in range(30))):
        files |= {f"{name}/{file}": text for file, text in package({"test": "vitest run", "dev": "vite"}).items()}
    answers = chosen(project, files | {"packages/core/more.js": ""}, path="packages/core/more.js")
    assert answers == {
        "install": "pnpm install",
        "test": "pnpm run test",
        "one test": "pnpm run test <file>",
        "run": "pnpm run dev",
    }
    assert project.render("@commands").text.endswith("- Packages: `packages/core/`, `packages/tiny/` and 30 more\n")
    assert len(project.render("@commands max_bytes=100").text) <= 101


def test_the_data_says_in_which_folder_each_command_runs(project):
    web = {f"web/{name}": text for name, text in package({"test": "vitest run"}).items()}
    chosen(project, GO | web)
    rows = project.invoke("commands").data["commands"]
    tests = {one["folder"]: one["command"] for one in rows if one["purpose"] == "test"}
    assert tests == {".": "go test ./...", "web": "npm run test"}


def test_a_third_party_adds_a_stack(project):
    class Zig:
        @hookimpl
        def perseus_manifest_readers(self):
            return [
                Reader("Zig", ("build.zig",), conventions=lambda folder: {"test": "zig build test"}, sources=(".zig",))
            ]

    project.register(Zig())
    assert chosen(project, {"build.zig": ""}) == {"test": "zig build test"}


@pytest.mark.parametrize(
    "content", [b"{[", b"[1]", b"\0\1", b'{"scripts": [1], "jobs": {"a": 1}, "on": 2, "tasks": 3}']
)
def test_bad_files_cost_only_themselves(project, content):
    names = (
        "package.json pyproject.toml Cargo.toml pom.xml composer.json deno.json mise.toml Taskfile.yml pubspec.yaml "
        "a.sln global.json mix.exs Gemfile compose.yaml justfile AGENTS.md .gitlab-ci.yml .github/workflows/ci.yml"
    )
    assert chosen(project, dict.fromkeys(names.split(), content) | {"Makefile": "test:\n\tx"})["test"] == "make test"
