import pytest

NAMED = {"name": "say", "path": "/bin/echo", "allowed_args": ["a", "$HOME", "--level="]}
BY_PATH = {"path": "/bin/echo", "args_allowlist": ["--workspace", "--format"]}


@pytest.mark.parametrize(
    ("entry", "line", "shown"),
    [
        (NAMED, "say a $HOME --level=3", "a $HOME --level=3"),
        (NAMED, "say b", "> ⚠ `@tool`: the argument `b` is not allowed"),
        (NAMED, "other", "> ⚠ `@tool`: `other` is not in tools.allowlist"),
        (BY_PATH, '"/bin/echo" --workspace . --format json @cache ttl=3600', "--workspace . --format json"),
        (BY_PATH, "/bin/echo --format --evil", "> ⚠ `@tool`: the argument `--evil` is not allowed"),
    ],
)
def test_only_listed_programs_and_arguments_run(project, entry, line, shown):
    project.configure_user({"render": {"allow_query_shell": True}, "tools": {"allowlist": [entry]}})
    assert project.render(f"@tool {line}").text == shown + "\n"


def test_a_workspace_cannot_open_the_gate_for_the_users_tools(project):
    project.configure_user({"tools": {"allowlist": [NAMED]}})
    project.configure({"render": {"allow_query_shell": True}})
    assert project.render("@tool say a").records[0].failed
