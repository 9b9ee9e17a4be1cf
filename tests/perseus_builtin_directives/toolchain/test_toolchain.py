import json
import os
import shutil

import pytest

from perseus_plugin_manifests import satisfies

NODE = {
    "package.json": json.dumps({"packageManager": "pnpm@9.1.0", "scripts": {"test": "vitest"}}),
    "pnpm-lock.yaml": "packages:\n  left-pad@1.0.0:\n",
    "AGENTS.md": "Node 24+ is required.",
    "index.js": "",
}


@pytest.fixture
def machine(project):
    """Has git, and the programs that a test gives it."""
    git = shutil.which("git")
    project.stand_in("git", f'exec {git} "$@"')
    project.env["PATH"] = str(project.home / "bin")

    def set_up(files, **programs):
        for name, text in files.items():
            project.write(name, text)
        project.commit()
        for name, answer in programs.items():
            project.stand_in(
                name, f'echo "$0 $PWD $COREPACK_ENABLE_NETWORK $GOTOOLCHAIN" >> {project.home}/probes; echo {answer}'
            )
        return project.render("@toolchain").text.splitlines()

    return set_up


def test_every_problem_comes_with_its_cure(project, machine):
    (project.home / ".nvm").mkdir()
    assert machine(NODE, node="v20.1.0") == [
        "- node is 20.1.0, but AGENTS.md needs >=24: run `nvm install 24`.",
        "- pnpm is not installed (package.json pins 9.1.0): run `npm install -g pnpm@9.1.0`.",
        "- Node dependencies are not installed: run `pnpm install`.",
    ]


def test_a_healthy_machine_takes_one_line_and_is_probed_once_from_outside(project, machine):
    machine(NODE, node="v24.2.0", pnpm="9.4.0")
    receipt = project.write("node_modules/.pnpm/lock.yaml", NODE["pnpm-lock.yaml"])
    os.utime(receipt, (1, 1))  # as after a switch of branches
    assert (
        project.render().text
        == "- Found: node 24.2.0 (needs >=24); pnpm 9.4.0 (pinned 9.1.0); Node dependencies are installed.\n"
    )
    assert [line.split()[1:] for line in (project.home / "probes").read_text().splitlines()] == [
        ["/", "0", "local"]
    ] * 2
    project.write("pnpm-lock.yaml", "packages:\n  left-pad@2.0.0:\n")
    assert "differ from pnpm-lock.yaml (left-pad): run `pnpm install`" in project.render().text
    project.stand_in("node", "echo v22.0.0")
    assert "node is 22.0.0" in project.render().text


def test_a_version_may_stand_in_a_variable_of_ci(machine):
    ci = "env:\n  BUN_VERSION: 1.3.14\nwith:\n  bun-version: ${{ env.BUN_VERSION }}\n"
    files = {"package.json": "{}", "bun.lock": "", "a.js": "", ".github/workflows/ci.yml": ci}
    assert "- bun is 1.1.0, but CI uses >=1.3: run `npm install -g bun@1`." in machine(files, bun="1.1.0")


def test_a_version_may_stand_in_the_compiler_plugin(machine):
    pom = "<project><plugin><artifactId>maven-compiler-plugin</artifactId><release>21</release></plugin></project>"
    assert "java is not installed (pom.xml needs >=21)" in machine({"pom.xml": pom, "A.java": ""})[0]


def test_the_version_to_build_with_beats_the_one_to_run_on(machine):
    readme = "It requires Java 17 or better to run. It takes Java 25 or better to build."
    assert "(README.md needs >=25)" in machine({"pom.xml": "<project/>", "A.java": "", "README.md": readme})[0]


def test_rust_s_version_may_stand_only_in_ci(machine):
    ci = "steps:\n- uses: dtolnay/rust-toolchain@1.74.0\n- with:\n    toolchain: nightly-2025-01-01\n"
    files = {"Cargo.toml": "[package]", "src/lib.rs": "", ".github/workflows/ci.yml": ci}
    assert "(CI uses >=1.74)" in machine(files)[0]


def test_java_is_as_new_as_the_oldest_that_ci_builds_with(machine):
    files = {"pom.xml": "<project><release>8</release></project>", "A.java": ""}
    assert "(CI uses >=17)" in machine(files | {".github/workflows/ci.yml": "java: [17, 21]\n"})[0]


def test_a_missing_runtime_is_named_with_its_range_and_its_pin(machine):
    files = {"a.gemspec": "s.required_ruby_version = '>= 3.1'", ".ruby-version": "3.4.1", "a.rb": ""}
    assert "(a.gemspec needs >= 3.1, .ruby-version pins 3.4.1)" in machine(files)[0]


def test_a_command_in_a_package_needs_that_package_s_runtime(machine):
    files = {"Makefile": "test:\n\tcd api && go test ./...", "api/go.mod": "go 1.24", "api/a.go": ""}
    assert "go is not installed (api/go.mod needs >=1.24)" in machine(files)[0]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"Cargo.toml": "[package]\nedition = '2024'", "src/lib.rs": ""}, "needs >=1.85, and the code may need newer"),
        ({"pom.xml": "<a/>", "A.java": "", "README.md": "Java 21 is required for building."}, "(README.md needs >=21)"),
        (
            {"a.sln": "", "A.cs": "", ".github/workflows/ci.yml": "dotnet-version: [8.0.x, 10.0.x]"},
            "(CI uses >=10.0)",
        ),
    ],
)
def test_a_version_may_follow_from_other_facts(machine, files, expected):
    assert expected in machine(files)[0]


def test_php_is_as_new_as_the_locked_packages_need(machine):
    lock = '{"packages-dev": [{"require": {"php": "^7.2 || ^8.0"}}, {"require": {"php": ">=8.1 <8.5"}}]}'
    files = {"composer.json": '{"require": {"php": ">=7.4"}}', "composer.lock": lock, "a.php": ""}
    assert "(composer.lock needs >=8.1): install a version that fits" in machine(files)[0]


def test_the_node_of_ci_is_named_beside_the_users_range(machine):
    files = {"package.json": '{"engines": {"node": ">=16"}}', "a.js": "", "package-lock.json": "{}"}
    lines = machine(files | {".github/workflows/ci.yml": "node-version: [20, 22]\n"})
    assert "(package.json allows >=16, and CI uses >=20" in "".join(lines)


def test_a_tool_that_a_briefed_script_calls_is_looked_for(machine):
    files = {"Cargo.toml": "[package]", "src/lib.rs": "", "Makefile": "test:\n\tcargo insta test"}
    lines = machine(files | {".github/workflows/ci.yml": "uses: dtolnay/rust-toolchain@stable"}, rustc="1.90.0")
    assert "- `cargo-insta` (for test) is not on PATH: install it." in lines
    assert "rust 1.90.0 (CI uses stable)" in lines[-1]


def test_a_cargo_command_is_looked_for_unless_it_is_an_alias(machine):
    files = {"Cargo.toml": "[package]", "src/lib.rs": "", "Makefile": "build:\n\tcargo lbuild"}
    found = "\n".join(machine(files | {".cargo/config.toml": "[alias]\nformat = 'fmt'"}))
    assert ("`cargo-lbuild` (for build)" in found, "cargo-format" in found) == (True, False)


def test_a_workspace_needs_the_newest_rust_of_its_crates(machine):
    crates = {f"crates/{minor}/Cargo.toml": f"[package]\nrust-version = '1.{minor}'" for minor in (9, 87)}
    files = {"Cargo.toml": "[workspace]\nmembers = ['crates/*']", "crates/9/src/lib.rs": ""}
    assert "(crates/87/Cargo.toml needs >=1.87)" in machine(files | crates)[0]


def test_the_project_s_own_program_comes_from_the_checkout(machine):
    files = {"pyproject.toml": "[build-system]\n[project]\nname = 'shop'\nscripts = {shop = 'a:main'}", "a.py": ""}
    assert "- `shop` (for run) is not on PATH: run `pip install -e .`." in machine(
        files, python="3.12.0", pip="25", pytest=""
    )


def test_of_two_installs_each_program_gets_the_one_that_brings_it(machine):
    files = {"pyproject.toml": "[build-system]\n[project]\nname = 'shop'\nscripts = {shop = 'a:main'}", "a.py": ""}
    files["noxfile.py"] = "import nox\n@nox.session\ndef lint(session):\n    session.run('ruff', 'check')\n"
    lines = machine(files, python="3.12.0", pip="25", pytest="")
    assert "- `shop` (for run) is not on PATH: run `pip install -e .`." in lines
    assert "- `nox` (for lint) is not on PATH: run `pip install nox`." in lines


def test_no_cure_needs_pip_outside_an_environment(project, machine):
    assert "- uv is not installed: install it." in machine({"pyproject.toml": "", "uv.lock": "", "a.py": ""})
    project.stand_in("pipx", "")
    assert "- uv is not installed: run `pipx install uv`." in project.render().text


def test_no_program_of_the_workspace_runs(project, machine):
    project.write("tools/node", f"#!/bin/sh\n: > {project.home}/ran\n").chmod(0o755)
    (project.home / "bin" / "pnpm").symlink_to(project.root / "tools" / "node")
    project.env["PATH"] += f":{project.root / 'tools'}"
    assert "node of an unknown version" in machine(NODE)[-1]
    assert not (project.home / "ran").exists()


def test_a_shim_counts_as_the_pinned_version_that_its_manager_has(project, machine):
    project.write(project.home / ".asdf/shims/node", "#!/bin/sh\necho v18.0.0\n").chmod(0o755)
    (project.home / ".asdf/installs/nodejs/24.1.0").mkdir(parents=True)
    project.env["PATH"] += f":{project.home / '.asdf/shims'}"
    assert "Otherwise: node 24.1.0" in machine(NODE | {".tool-versions": "nodejs 24.1.0\n"})[-1]


def test_a_tool_that_fetches_the_right_version_is_no_problem(machine):
    files = {"go.mod": "go 1.25\n", "a.go": "", "Taskfile.yml": "tasks: {test: go test}"}
    assert machine(files, go="go version go1.22.1") == [
        "- `task` (for test) is not on PATH: install it.",
        "- Otherwise: go >=1.25 (go fetches it); the build fetches missing Go dependencies.",
    ]


def test_the_virtual_environment_is_read_and_not_run(project, machine):
    files = {
        "pyproject.toml": '[project]\nrequires-python = ">=3.12"\n[dependency-groups]\ndev = ["pytest"]',
        "tests/test_a.py": "",
    }
    assert "make one with `python3 -m venv .venv`" in "".join(machine(files, python3="Python 3.9.1", pip="x"))
    project.write(".venv/pyvenv.cfg", "version = 3.13.1\n")
    project.write(".venv/lib/python3.13/site-packages/pytest-8.0.dist-info/METADATA", "")
    project.write(".venv/bin/pytest", "")
    assert project.render().text.splitlines() == [
        "- `pytest` is only in the virtual environment: run `source .venv/bin/activate`.",
        "- Otherwise: python 3.13.1 (needs >=3.12); Python dependencies are installed; use the environment `.venv`.",
    ]


def test_variables_without_a_value_are_named_and_no_value_is_shown(project, machine):
    assert machine({".env.example": "A=\nB=1\nC=\nD=\n"})[0].startswith("- There is no `.env`: copy `.env.example`")
    project.write(".env", "A=hunter2hunter2\nC=\n")
    project.env["D"] = "set"
    assert project.render().text == "- No value for `B`, `C` of `.env.example`: set what you need in `.env`.\n"
    assert not any("hunter2" in file.read_text() for file in project.perseus_home.rglob("*.json"))


@pytest.mark.parametrize(
    ("wanted", "fits", "does_not"),
    [
        ("^20.19.0 || >=22.12.0", "23.0.0", "21.0.0"),
        (">=3.10,<3.13", "3.12.9", "3.13.0"),
        ("~> 1.15", "1.18.0", "2.0.0"),
        ("~=3.11.2", "3.11.9", "3.12.0"),
        ("~18.2", "18.2.5", "18.3.0"),
        ("20.x", "20.5.1", "22.0.0"),
        (">=3.9, !=3.9.1", "3.9.2", "3.9.1"),
        ("^7.4|^8.0", "8.3.0", "7.3.0"),
        ("18 - 20", "20.9.0", "21.0.0"),
    ],
)
def test_ranges(wanted, fits, does_not):
    assert satisfies(fits, wanted) and not satisfies(does_not, wanted)


def test_node_has_to_suit_the_locked_build_tool(machine):
    lock = "packages:\n  vite@7.0.0:\n    resolution: {}\n    engines: {node: '>=22.12.0'}\n"
    files = {"package.json": '{"devDependencies": {"vite": "7"}}', "pnpm-lock.yaml": lock, "a.js": ""}
    assert "node is 20.1.0, but vite in pnpm-lock.yaml needs >=22.12.0" in machine(files, node="v20.1.0")[0]


def test_node_has_to_suit_the_pinned_pnpm(machine):
    files = {"package.json": '{"packageManager": "pnpm@11.3.0", "engines": {"node": ">=12"}}', "a.js": ""}
    assert "node is 20.1.0, but pnpm in package.json needs >=22.13" in machine(files, node="v20.1.0")[0]


def test_flutter_is_asked_for_as_ci_has_it(machine):
    files = {"pubspec.yaml": "dependencies:\n  flutter:\n    sdk: flutter", "lib/a.dart": ""}
    assert "CI uses >=3.44" in machine(files | {".github/workflows/ci.yml": "flutter-version: 3.44.9"})[0]


def test_a_build_number_is_no_version(machine):
    files = {"pom.xml": "<project/>", "A.java": "", ".github/workflows/ci.yml": "java-version: '25.0.1+8'"}
    assert "CI uses >=25" in machine(files)[0]


def test_a_pom_s_version_may_stand_in_a_property(machine):
    files = {"pom.xml": "<project><our.jdk>25</our.jdk><release>${our.jdk}</release></project>", "A.java": ""}
    assert "pom.xml needs >=25" in machine(files)[0]


def test_a_version_for_one_feature_is_not_the_project_s(machine):
    files = {"package.json": "{}", "a.js": "", "README.md": "EdDSA is only supported on Node.js 12+"}
    assert "12" not in "".join(machine(files, node="v20.1.0"))


def test_a_missing_runtime_is_installed_as_ci_has_it(machine):
    files = {"a.gemspec": "s.required_ruby_version = '>= 2.6'", "a.rb": "", ".github/workflows/ci.yml": "ruby: [3.3]"}
    assert machine(files) == [
        "- ruby is not installed (a.gemspec allows >= 2.6, and CI uses >=3.3): install CI's version."
    ]


def test_a_tool_that_an_extra_brings_is_cured_by_the_install(project, machine):
    files = {
        "pyproject.toml": "[project]\nname = 'a'\noptional-dependencies = {dev = ['tox', 'pre-commit']}",
        "a.py": "",
        "tox.ini": "[tox]",
        ".pre-commit-config.yaml": "repos: [{hooks: [{id: flake8}]}]",
        "AGENTS.md": "Run `tox`.",
        ".gitignore": ".venv",
    }
    assert not any("pre-commit" in line for line in machine(files, python3="3.12.1"))
    project.write(".venv/pyvenv.cfg", "version = 3.12.1")
    project.write(".venv/lib/python3.12/site-packages/other-1.dist-info/METADATA", "")
    assert "- `tox` (for test) is not on PATH: run `pip install -e '.[dev]'`." in machine({"b.py": ""})


@pytest.mark.parametrize(
    ("files", "programs", "expected"),
    [
        (
            {"meson.build": "project('a', meson_version: '>=1.2')", "a.c": ""},
            {"meson": "1.0.1"},
            "meson.build needs >=1.2",
        ),
        (
            {"Cargo.toml": "[package]", "a.rs": "", "README.md": "The minimum supported Rust version is `1.74.1`."},
            {"rustc": "1.70.0"},
            "README.md needs >=1.74",
        ),
        (
            {"pom.xml": "<project><maven.compiler.release>17</maven.compiler.release></project>"}
            | {"A.java": "", ".github/workflows/ci.yml": "java-version: 25"},
            {"java": "'version \"17.0.1\"'"},
            "java 17.0.1 (pom.xml allows >=17, and CI uses >=25)",
        ),
        (
            {"build.gradle": "", "A.java": "", "gradle/gradle-daemon-jvm.properties": "toolchainVersion=21"},
            {"java": "'version \"17.0.1\"'"},
            "gradle-daemon-jvm.properties needs >=21",
        ),
        (
            {"build.gradle": "", "core/build.gradle": "jvmToolchain(21)", "core/A.java": ""},
            {"java": "'version \"17.0.1\"'"},
            "core/build.gradle needs >=21",
        ),
        (
            {"build.gradle": "if (JavaVersion.current() < JavaVersion.VERSION_21) {\n  throw e\n}", "A.java": ""},
            {"java": "'version \"17.0.1\"'"},
            "build.gradle needs >=21",
        ),
        (
            {"package.json": '{"engines": {"node": ">=20"}}', "a.js": ""}
            | {"CONTRIBUTING.md": "Install a runtime (Node >=22 is recommended)."},
            {"node": "20.1.0"},
            "node 20.1.0 (needs >=20)",
        ),
    ],
)
def test_a_version_is_found_where_its_authors_state_it(machine, files, programs, expected):
    assert expected in "\n".join(machine(files, **programs))


@pytest.mark.parametrize(
    ("build", "expected"),
    [
        ("meson setup out", "- Found: meson 9.0.0 (needs >=1.2)."),
        ("cmake -B out", "- Found: cmake 9.0.0 (needs >=3.14)."),
    ],
)
def test_only_the_briefed_build_tool_is_checked(machine, build, expected):
    files = {
        "meson.build": "project('a', meson_version: '>=1.2')",
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.14)\nproject(a)",
        "a.c": "",
        "AGENTS.md": f"Run `{build}`.",
    }
    assert machine(files, meson="9.0.0", cmake="9.0.0") == [expected]
