"""A guess has to follow what the project is seen to do, and the commands have to fit together."""

import pytest

from tests.perseus_builtin_directives.commands.projects import CMAKE, GO, RUST, UV, chosen, package, workflow

PIP = {"pyproject.toml": "[project]\nname = 'a'\n", "a/__init__.py": ""}
MAVEN = {"pom.xml": "<project/>", "src/test/java/A.java": ""}
SOLUTION = {"a.sln": '"A.Tests", "tests\\A.Tests.csproj"', "tests/A.Tests.csproj": "xunit", "tests/A.cs": ""}

CASES = {
    "a convention checks the paths that the project checks": (
        {"pyproject.toml": "[dependency-groups]\ndev = ['black']\n[tool.black]", "src/a.py": "", "tests/b.py": ""}
        | {"Makefile": "qa:\n\tblack --check src tests\n\tpytest"},
        {"format": "black src tests"},
    ),
    "a convention keeps the tags that the project always gives": (
        GO | workflow("go test -tags sqlite ./..."),
        {"build": "go build -tags sqlite ./..."},
    ),
    "and its one test at a time": (
        GO | {"a/a.go": "", "b/b.go": ""} | workflow("go test -p 1 ./a ./b"),
        {"test": "go test -p 1 ./..."},
    ),
    "the build tool that the authors use counts": (
        CMAKE | {"meson.build": "project('a')"} | workflow("meson setup out\nninja -C out"),
        {"build": "meson setup out && ninja -C out", "test": "meson test -C out"},
    ),
    "the install has to bring the test runner": (
        PIP
        | {"requirements-dev.txt": "pytest", "tests/test_a.py": "", "README.md": "## Development\n`pip install -e .`"},
        {"install": "pip install -e . -r requirements-dev.txt", "test": "pytest"},
    ),
    "an action stands for its command": (
        RUST
        | workflow({"uses": "actions-rs/cargo@v1", "with": {"command": "test", "args": "tests"}}, {"uses": "x/y"})
        | {"tests/a.rs": ""},
        {"test": "cargo test tests"},
    ),
    "of two formatting scripts, the one that fixes": (
        package({"format": "turbo format", "format:fix": "turbo format:fix"}),
        {"format": "npm run format:fix"},
    ),
    "a runner of the project's own replaces unittest": (
        PIP | {"runtests.py": "unittest.main()", "tests/__init__.py": "", "tests/test_a.py": "import unittest"},
        {"test": "python runtests.py", "one test": "python runtests.py <dotted.name>"},
    ),
    "but it may take no names": (PIP | {"runtests.py": "run(['a'])"}, {"test": "python runtests.py", "one test": None}),
    "a setup target may install only the tools": (
        PIP | {"Makefile": "init:\n\tpip install tox\ninstall:\n\tpip install ."},
        {"install": "make init"},
    ),
    "the README's title names the program": (
        {"Cargo.toml": "[workspace]", "README.md": "# shop", "engine/src/lib.rs": "", "engine/src/a.rs": ""}
        | {f"{name}/Cargo.toml": f"[package]\nname = '{name}'" for name in ("shop", "engine")}
        | {"shop/src/main.rs": ""},
        {"run": "cargo run --bin shop"},
    ),
    "a guide's test project and framework are kept": (
        SOLUTION | {"AGENTS.md": "Run `dotnet test tests/A.Tests.csproj -f net8.0`."},
        {"one test": "dotnet test tests/A.Tests.csproj -f net8.0 --filter <Name>"},
    ),
    "frameworks may come from a shared property": (
        SOLUTION | {"Directory.Build.props": "<All>net48;net9.0</All><TargetFrameworks>$(All)</TargetFrameworks>"},
        {"test": "dotnet test --framework net9.0"},
    ),
    "the newer test platform filters in one project": (
        SOLUTION | {"global.json": '{"test": {"runner": "Microsoft.Testing.Platform"}}'},
        {"one test": "dotnet test --project tests/A.Tests.csproj --filter-method <Name>"},
    ),
    "Django's runner keeps its settings": (
        PIP | {"Makefile": "test:\n\tDJANGO_SETTINGS_MODULE=t.settings python -m django test"},
        {"one test": "DJANGO_SETTINGS_MODULE=t.settings python -m django test <dotted.name>"},
    ),
    "a filter narrows the files that a script names": (
        {"composer.json": '{"scripts": {"unit": "phpunit tests"}, "require-dev": {"phpunit": ""}}', "tests/A.php": ""},
        {"one test": "composer run unit -- --filter <name>"},
    ),
    "a target may only prepare the next": (
        GO | {"Makefile": "local:\n\t@:\nformat:\n\tx\n", "AGENTS.md": "Run `make local format`."},
        {"format": "make local format"},
    ),
    "a convention keeps the variables that the tool always gets": (
        package({"test": "NODE_OPTIONS=--vm jest tests && x"}, devDependencies={"jest": ""}) | {"tests/a.js": ""},
        {"one test": "NODE_OPTIONS=--vm npx jest <file>"},
    ),
    "a script that takes a file beats the bare tool": (
        package({"test": "a && b", "test:spec": "vitest run"}, devDependencies={"vitest": ""}),
        {"one test": "npm run test:spec -- <file>"},
    ),
    "PHPUnit needs its settings in the folder": (
        {"composer.json": '{"require-dev": {"phpunit/phpunit": ""}}', "t/phpunit.xml": "", "a.php": ""}
        | {"AGENTS.md": "Run `vendor/bin/phpunit`."},
        {"test": None},
    ),
    "the tests' extra may stand beside the developers'": (
        {"pyproject.toml": "[project.optional-dependencies]\ndev = ['mypy']\ntest = ['pytest']", "a.py": ""},
        {"install": "pip install -e '.[dev,test]'"},
    ),
    "only tox has the plugins that the tests need": (
        PIP
        | {"requirements-dev.txt": "pytest\ntox", "tests/test_a.py": "", "CONTRIBUTING.md": "Run `tox`."}
        | {"tox.ini": "[testenv]\ndeps =\n  pytest-django\n  dj5: Django\ncommands = pytest {posargs}"},
        {"one test": "tox -e <environment> -- -k <name>"},
    ),
    "pytest gets the settings that tox gives it": (
        PIP
        | {"requirements-dev.txt": "pytest", "tests/test_a.py": ""}
        | {"tox.ini": "[testenv]\nsetenv =\n  DJANGO_SETTINGS_MODULE = tests.settings"},
        {"test": "DJANGO_SETTINGS_MODULE=tests.settings pytest"},
    ),
    "a solution below the top speaks for the project, even without tests": (
        {"src/a.sln": "", "src/A/A.csproj": "", "src/A/A.cs": ""},
        {"build": "dotnet build src/a.sln"},
    ),
    "a test project for Windows alone leaves the main one": (
        {"a.sln": '"A.Tests.csproj" "B.Tests.csproj"', "A.cs": ""}
        | {"A.Tests.csproj": "<TargetFramework>net9.0<", "B.Tests.csproj": "<TargetFramework>net9.0-windows<"},
        {"test": "dotnet test A.Tests.csproj"},
    ),
    "a guide's pip yields to the lock file's manager if it leaves the tests out": (
        UV | {"CONTRIBUTING.md": "```\npip install -e .\npytest\n```"} | workflow("uv sync"),
        {"install": "uv sync", "test": "uv run pytest"},
    ),
    "a variable that a guide always sets is needed for the tests, and a variant of an install": (
        {"Gemfile": "gem 'rspec'", "spec/a_spec.rb": ""}
        | {"CONTRIBUTING.md": "```\nBUNDLE_GEMFILE=site/Gemfile bundle install\nDB=pg bundle exec rspec\n```"},
        {"install": "bundle install", "test": "DB=pg bundle exec rspec"},
    ),
    "CI's uv is the project's, for any Python": (
        {"pyproject.toml": "[project.optional-dependencies]\ndev = ['pytest']", "tests/test_a.py": ""}
        | workflow("uv sync --all-extras -p ${{ matrix.python }}"),
        {"install": "uv sync --all-extras", "test": "uv run pytest"},
    ),
    "a guide at the top may name the tests of a solution below it": (
        {f"src/{name}": text for name, text in SOLUTION.items()} | {"AGENTS.md": "Run `dotnet test src/tests`."},
        {"test": "dotnet test src/tests", "one test": "dotnet test src/tests --filter <Name>"},
    ),
    "a PHP tool that Composer does not bring is on PATH": (
        {"composer.json": "{}", "phpunit.xml": "", "a.php": ""} | workflow("phpunit"),
        {"test": "phpunit"},
    ),
    "a prompt may name its environment": (
        PIP | {"dev.txt": "", "CONTRIBUTING.md": "```\n(venv) $ pip install -r dev.txt\n```"},
        {"install": "pip install -r dev.txt"},
    ),
    "above its solution, dotnet has to be told where that is": (
        {f"src/{name}": text for name, text in SOLUTION.items()} | {"AGENTS.md": "Run `dotnet test`."},
        {"test": "dotnet test src/a.sln"},
    ),
    "a guide's way to run keeps its subcommand": (
        GO | {"AGENTS.md": "Run `go run . serve`."},
        {"run": "go run . serve"},
    ),
    "a web client's script does not run its server": (
        package({"dev": "vite"}) | {"composer.json": "{}", "a.php": "", "b.php": ""},
        {"run": None},
    ),
    "a test program that ctest is not told of lies in the briefed build": (
        {"CMakeLists.txt": "project(a)\nadd_subdirectory(test)", "test/CMakeLists.txt": "add_executable(a_test a.cpp)"}
        | {"a.cpp": "", "README.md": "## Building\n```\ncmake -B out\ncmake --build out\n```"},
        {"test": "./out/test/a_test"},
    ),
    "the documentation's server is not the product": (package({"start": "cd website && npm start"}), {"run": None}),
    "a benchmark is not the product": (
        SOLUTION | {"A.Benchmarks/a.csproj": "", "AGENTS.md": "Run `dotnet run --project A.Benchmarks`."},
        {"run": None},
    ),
    "a second stack's package.json gets no guesses": (
        GO | package({}, devDependencies={"jest": ""}) | {"b.go": ""},
        {"install": "go mod download | npm install", "test": "go test ./..."},
    ),
    "what tox installs for itself is not on PATH": (
        PIP
        | {"setup.cfg": "[tox:tox]\n[testenv]\ndeps =\n  pytest\ncommands = pytest {posargs}\n[tool:pytest]"}
        | workflow("tox"),
        {"one test": "tox -e py -- -k <name>"},
    ),
    "a server's client is built before it runs": (
        GO | package({"build": "esbuild"}) | {"b.go": ""},
        {"run": "npm run build && go run ."},
    ),
    "a guide's bare tool is started by the manager that CI uses": (
        UV | {"CONTRIBUTING.md": "Run `pytest`."} | workflow("uv run ruff check"),
        {"install": "uv sync", "test": "uv run pytest"},
    ),
    "a program for several frameworks is run on the newest": (
        {"a.csproj": "<OutputType>Exe</OutputType><TargetFrameworks>net9.0;net10.0</TargetFrameworks>", "a.cs": ""},
        {"run": "dotnet run --framework net10.0"},
    ),
    "a stable toolchain does not read the nightly formatter's settings": (
        RUST | {"rustfmt.toml": "group_imports = 'One'", "rust-toolchain": "1.90"},
        {"format": "cargo +nightly fmt"},
    ),
    "a guide's command for some tests only yields to the one for all": (
        {"Gemfile": "gem 'rake'", "Rakefile": "task :test", "a.rb": ""}
        | {"AGENTS.md": "- `bundle exec rake` - Run all tests\n- `bundle exec rake test` - Run Minitest tests only"},
        {"test": "bundle exec rake"},
    ),
    "a server that the top's tests reach still tells how to run one": (
        {f"server/{name}": text for name, text in GO.items()}
        | {f"web/{name}": text for name, text in package({"test": "x"}).items()}
        | {"Makefile": "test:\n\tcd server && go test ./..."},
        {"one test": "go test ./<package> -run <TestName>"},
    ),
    "tox hands a name on to Django's runner": (
        PIP | {"tox.ini": "[testenv]\ncommands = python -m django test {posargs}"} | workflow("tox"),
        {"one test": "tox -e py -- <dotted.name>"},
    ),
    "PHP CS Fixer writes unless it is told not to": (
        {"a.php": ""}
        | {"composer.json": '{"scripts": {"cs": "php-cs-fixer fix --dry-run", "fix": "php-cs-fixer fix --diff"}}'},
        {"lint": "composer run cs", "format": "composer run fix"},
    ),
    "a placeholder for a report's file selects no test": (
        GO | {"CONTRIBUTING.md": "Run `go test -coverprofile <file> ./...`."},
        {"one test": "go test ./<package> -run <TestName>"},
    ),
    "an install in two steps is given whole": (
        {"pyproject.toml": "[dependency-groups]\ndev = ['pytest']", "tests/test_a.py": ""}
        | {"CONTRIBUTING.md": "```\npip install -e .\npip install --group dev\n```"},
        {"install": "pip install -e . --group dev"},
    ),
    "a guide's bare compiler is a dependency's program": (
        package({}) | {"tsconfig.json": "{}", "AGENTS.md": "Run `tsc --noEmit`."},
        {"type check": "npx tsc --noEmit"},
    ),
    "a package's develop script runs it": (
        package({"develop": "tsx watch a.ts", "start": "node ./build/a.js"}),
        {"run": "npm run develop"},
    ),
    "a program may have a window": (
        PIP | {"pyproject.toml": "[project]\nname = 'a'\ngui-scripts = {a = 'a:main'}"},
        {"run": "a"},
    ),
    "a convention uses the environment that the guide's pip has filled": (
        UV | {"CONTRIBUTING.md": "Run `pip install -e . --group dev`."},
        {"install": "pip install -e . --group dev", "test": "pytest"},
    ),
    "a variable in front does not keep a program out of its environment": (
        {"Gemfile": "gem 'rspec'", "spec/a_spec.rb": "", "CONTRIBUTING.md": "Run `DB=pg rspec`."},
        {"test": "DB=pg bundle exec rspec"},
    ),
}


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_choice(project, files, expected):
    answers = chosen(project, files)
    assert {purpose: answers.get(purpose) for purpose in expected} == expected
