import pytest

from perseus_core import Directive, hookimpl
from perseus_plugin_reach import local_part, shared_part, shared_render, with_region, without_region, write_region


@pytest.fixture
def project(project):
    project.write(".gitignore", ".env\nprivate.md\ndist/\n")
    project.write("package.json", '{"name": "shop"}')
    project.write("rules.md", "@perseus\nIncluded.\n@if env.set STAGE\nStaged.\n@endif\nLast.\n")
    project.write("src/app.py", "")
    project.commit()
    project.write(".env", "PORT=7\n")
    project.write("private.md", "Mine.\n")
    project.write("new.md", "Not added.\n")
    project.env["STAGE"] = "prod"
    return project


def parts(project, body):
    document, engine = project.render(body), project.engine()
    shared = shared_part(engine, document).text
    assert shared_render(engine, project.source).text == shared
    return shared, local_part(engine, document).text


@pytest.mark.parametrize(
    ("body", "shared", "local"),
    [
        ("Rule.\n@read package.json path=name\n", "Rule.\nshop\n", ""),
        ("Rule.\nPort @{read .env key=PORT}.\n", "Rule.\n", "Port 7.\n"),
        ("@if env.set STAGE\nYes.\n@else\nNo.\n@endif\nRule.\n", "Rule.\n", "Yes.\n"),
        ("@if env.set NOPE\nYes.\n@elif file.exists src\nNo.\n@endif\n", "", "No.\n"),
        ("@if file.exists src\nYes.\n@endif\n@if file.missing gone\nGone.\n@endif\n", "Yes.\nGone.\n", ""),
        ("@if file.missing dist\nBuild first.\n@endif\n", "", "Build first.\n"),
        ("@if env.set STAGE\n@read package.json path=name\n@endif\n", "", "shop\n"),
        ("@include rules.md\n", "Included.\nLast.\n", "Staged.\n"),
        ("@include private.md\n@include new.md\n", "", "Mine.\nNot added.\n"),
        (
            "# T\n\n## A\n\nRule.\n\n## B\n\n@env STAGE\n\n## C\n",
            "# T\n\n## A\n\nRule.\n\n## C\n",
            "# T\n\n## B\n\nprod\n",
        ),
        ("Rule.\n\n@{read package.json path=name} is on:\n\n@env STAGE\n", "Rule.\n", "shop is on:\n\nprod\n"),
        ("Rule.\n\nThe stage is:\n\n@env STAGE\n", "Rule.\n", "The stage is:\n\nprod\n"),
        ("Never deploy to\n@{env STAGE} on a\nFriday.\nRule.\n", "Rule.\n", "Never deploy to\nprod on a\nFriday.\n"),
        ("| K |\n|---|\n| @{env STAGE} |\n| b |\n", "| K |\n|---|\n| b |\n", "| K |\n|---|\n| prod |\n"),
        ("@list src\n", "", "- app.py\n"),
        ("@todos limit=3\n@alice owns the parser.\n", "@alice owns the parser.\n", "@todos limit=3\n"),
    ],
)
def test_each_line_goes_to_one_part(project, body, shared, local):
    assert parts(project, body) == (shared, local)


@pytest.mark.parametrize(
    "line", ["@date", "@git", "@read gone.txt", "@read", '@query "echo"', "@waypoint", "@memory", "@inbox", "@profile"]
)
def test_clocks_stores_commands_and_warnings_are_local(project, line):
    shared, local = parts(project, f"Rule.\n\n## Live\n\n{line}\n")
    assert shared == "Rule.\n" and local.startswith("## Live\n\n")


def test_a_constraint_keeps_the_reach_of_its_place(project):
    body = "@if env.set STAGE\n@constraint id=a\nMine.\n@end\n@endif\n@constraint id=b\nOurs.\n@end\n"
    header = "| ID | Severity | Rule |\n|---|---|---|\n"
    assert parts(project, body) == (f"{header}| b | info | Ours. |\n", f"{header}| a | info | Mine. |\n")


def test_a_third_partys_directive_is_local(project):
    class Pack:
        @hookimpl
        def perseus_directives(self):
            return [Directive("name", lambda call, ctx: ctx.read_data("package.json")["name"])]

    project.register(Pack())
    assert parts(project, "Rule.\n@name\n") == ("Rule.\n", "shop\n")


def test_the_users_config_and_macros_do_not_reach_the_shared_part(project):
    macros = project.write(project.home / "macros.md", "@macro mine\nMy habit.\n@endmacro\n")
    project.configure_user({"macros": {"file": str(macros)}, "render": {"max_read_bytes": 2}})
    document = project.render("Rule.\n@mine\n@read package.json path=name\n")
    assert shared_render(project.engine(), project.source).text == "Rule.\nshop\n"
    assert local_part(project.engine(), document).text.startswith("My habit.\n")


def test_an_ignored_source_is_all_local(project):
    project.write(".git/info/exclude", ".perseus/\n")
    assert parts(project, "Rule.\n") == ("", "Rule.\n")


@pytest.mark.parametrize(
    "content", [b"a\n", b"a", b"a\r\nb\r\n", b"a\r\nb", b"a\n\n\n", b"\x93\xfa\x96{\n", "a\r\n".encode("utf-16")]
)
def test_a_region_comes_and_goes_without_a_trace(project, content):
    file, engine = project.write("AGENTS.md", content), project.engine()
    planned = with_region(engine, file, "ours\n")
    assert write_region(engine, file, "ours\n") == (True, [])
    assert file.read_bytes() == planned and planned.startswith(content)
    assert without_region(engine, file) == content


def test_a_config_that_git_ignores_does_not_reach_the_shared_part(project):
    project.write("ours.md", "@macro habit\nMy habit.\n@endmacro\n")
    project.configure({"macros": {"file": "ours.md"}, "render": {"max_read_bytes": 2}})
    project.write_source("Rule.\n@habit\n")
    assert shared_render(project.engine(), project.source).text == "Rule.\nMy habit.\n"
    project.write(".git/info/exclude", "config.yaml\n")
    document = project.render("Rule.\n@habit\n@read package.json path=name\n")
    assert shared_render(project.engine(), project.source).text == "Rule.\nshop\n"
    assert local_part(project.engine(), document).text.startswith("My habit.\n")


def test_an_adopted_files_title_does_not_head_the_local_part(project):
    body = "# AGENTS.md\n\nRule.\n\n## State\n\n@env STAGE\n"
    assert parts(project, body) == ("# AGENTS.md\n\nRule.\n", "## State\n\nprod\n")
