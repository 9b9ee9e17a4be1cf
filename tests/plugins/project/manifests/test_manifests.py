import runpy

import pytest

from perseus_core import Directive, hookimpl
from perseus_plugin_manifests import Group, Item, Project, listing, project_folders, remembered, stacks_of


@pytest.mark.parametrize(
    ("files", "stacks"),
    [
        (["requirements.txt", "Dockerfile"], ["Python", "Docker"]),
        (["Makefile", "src/main.c"], ["C/C++"]),
        (["Makefile", "docs/requirements.txt"], []),
        (
            ["package.json", "services/api/go.mod", "packages/@ui/kit/Cargo.toml", "app/pom.xml"],
            ["Node", "Java", "Go", "Rust"],
        ),
        (["go.mod", "node_modules/a/package.json", "tests/app/pom.xml", "env/pyvenv.cfg", "env/x/setup.py"], ["Go"]),
    ],
)
def test_stacks(project, files, stacks):
    for name in files:
        project.write(name, "")
    assert stacks_of(project_folders(project.engine().context())) == stacks


def test_ignored_deep_and_linked_folders_are_not_listed(project):
    project.write(".gitignore", "generated/\n")
    for name in ("generated/a", "src/deep/er/a", "node_modules/x/a", "../outside/a"):
        project.write(name, "")
    (project.root / "link").symlink_to(project.home / "outside")
    ctx = project.engine().context()
    assert [folder.path for folder in project_folders(ctx)] == ["", "src", "src/deep"]
    assert not any("node_modules" in seen.name for seen in ctx.record.inputs)


def test_a_listing_keeps_its_size_and_accounts_for_every_item():
    groups = [Group(f"g{n}", f"{n}.json", [Item(f"é{n}-{i}", rank=n) for i in range(20)]) for n in range(6)]
    assert listing(groups, 10_000).count("é") == 120
    short = listing(groups, 300)
    assert 285 < len(short.encode()) <= 300
    shown = short.count("é1-")
    assert short.count("é0-") == 20 and f" and {20 - shown} more\n" in short
    assert short.endswith("- 80 more in `2.json`, `3.json` and 2 other files")


def test_declared_names_include_private_ones_and_admit_what_is_unknown(project):
    project.write("Makefile", "_helper:\nrun-%:\n")
    project.write("tools/justfile", "_a:\nalias b := _a\nimport? 'local.just'\n")
    project.commit()
    project.write("sub/Makefile", "untracked:\n")
    found = Project(project.engine().context())
    make, just = found.declared("make"), found.declared("just")
    assert make.has("_helper") and make.has("run-api") and not make.has("untracked") and make.is_complete
    assert (just.file, just.names, just.is_complete) == ("tools/justfile", {"_a", "b"}, False)


def test_a_kept_value_is_dropped_when_the_code_that_made_it_changes(project):
    module = project.write("maker.py", "make = lambda: 'old'")

    def resolve(call, ctx):
        return remembered(ctx, "kept", runpy.run_path(str(module))["make"])

    class Plugin:
        @hookimpl
        def perseus_directives(self):
            return [Directive("kept", resolve, "Kept", volatile=True)]

    project.register(Plugin())
    assert project.invoke("kept").output == "old"
    project.write("maker.py", "make = lambda: 'newer'")
    assert project.invoke("kept").output == "newer"


@pytest.mark.parametrize(
    ("files", "stacks"),
    [
        ({"meson.build": "", "a.sln": '"a.vcxproj"', "tools/requirements.txt": ""}, ["C/C++"]),
        ({"a.sln": '"a.vcxproj" "b.csproj"'}, [".NET"]),
        ({"src/a.csproj": "", "src/package.json": '{"devDependencies": {}}'}, [".NET"]),
        ({"src/a.csproj": "", "src/package.json": '{"devDependencies": {}, "dependencies": {}}'}, ["Node", ".NET"]),
    ],
)
def test_a_stray_file_names_no_stack(project, files, stacks):
    for name, text in files.items():
        project.write(name, text)
    assert stacks_of(project_folders(project.engine().context())) == stacks
