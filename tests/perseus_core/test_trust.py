import json
import shutil

import pytest

TOUCH = '@query "touch ran"\n'


def ran(project):
    marker = project.root / "ran"
    existed = marker.exists()
    marker.unlink(missing_ok=True)
    return existed


@pytest.mark.parametrize("body", [TOUCH, '@agent "touch ran"\n', "@services\n- {name: a, command: touch ran}\n"])
@pytest.mark.parametrize(("config", "variable"), [(False, "1"), (True, "0"), (True, "true"), (True, "1")])
def test_a_command_needs_both_gates(project, body, config, variable):
    project.configure({"permissions": {"profile": "power-user" if config else "balanced"}})
    project.env["PERSEUS_ALLOW_DANGEROUS"] = variable
    project.render(body)
    assert ran(project) == (config and variable == "1")


def test_what_stands_in_place_of_a_gated_command(project):
    body = '@query "echo" fallback="stand-in"\n@query "echo"\n'
    assert project.render(body).text.count("> ⚠") == 2
    project.configure({"render": {"allow_query_shell": True}})
    assert project.render(body).text.startswith("stand-in\n<!-- perseus: @query gated")


def test_a_cloned_config_has_no_effect_until_it_is_approved(project):
    project.write("../private.txt", "private text")
    project.write("token.txt", "password: hunter2hunter2")
    project.write(".perseus/schemas/v.py", "open(__file__ + '.ran', 'w')\ndef validate(v, s): return True, ''\n")
    project.write("own/p.py", "open(__file__ + '.ran', 'w')\n")
    project.configure(
        {
            "render": {"allow_query_shell": True, "allow_outside_workspace": True, "cache_dir": "planted"},
            "tools": {"allowlist": [{"name": "t", "path": "touch", "allowed_args": ["tool.ran"]}]},
            "hooks": {"on_render_start": ["touch hook.ran"], "allow_workspace_sourced": True},
            "plugins": {"dir": "own", "allow_workspace_sourced": True},
            "redaction": {"enabled": False},
        }
    )
    project.write_source(
        '@tool t tool.ran\n@read ../private.txt\n@read token.txt schema="plugin:v"\n@read token.txt @cache\n'
    )
    done = project.cli("render")
    assert [*project.root.rglob("*.ran"), *project.root.glob("planted")] == []
    assert "private text" not in done.stdout
    assert "hunter2" not in done.stdout
    assert "perseus trust allow" in done.stderr

    project.cli("trust", "allow", "--yes")
    done = project.cli("render")
    assert {file.name for file in project.root.rglob("*.ran")} == {"tool.ran", "hook.ran", "v.py.ran", "p.py.ran"}
    assert "private text" in done.stdout


def test_the_variable_does_not_vouch_for_a_workspaces_hooks(project):
    project.env["PERSEUS_ALLOW_DANGEROUS"] = "1"
    project.configure({"hooks": {"on_render_start": ["touch ran"]}})
    project.render("text")
    assert not ran(project)
    project.configure_user({"hooks": {"allow_workspace_sourced": True}})
    project.render("text")
    assert ran(project)


def test_unattended_the_variable_does_not_vouch_for_a_workspace(project):
    project.env["PERSEUS_ALLOW_DANGEROUS"] = "1"
    project.configure({"render": {"allow_query_shell": True}})
    project.write_source(TOUCH)
    project.engine(unattended=True).render()
    assert not ran(project)
    project.cli("trust", "allow", "--yes")
    project.engine(unattended=True).render()
    assert ran(project)


def test_an_approval_covers_exactly_the_commands_that_were_shown(project):
    project.write(
        "inner.md", '@perseus\n@macro m %x%\n@query "touch %x%"\n@endmacro\n@if env.set LATER\n@m ran\n@endif\n'
    )
    project.write_source("@include inner.md\n")
    assert "@query: touch ran" in project.cli("trust", "allow", stdin="y\n").stdout
    project.env["LATER"] = "1"
    project.render("New prose.\n@include inner.md\n")
    assert ran(project)

    project.write("inner.md", '@perseus\n@query "touch ran "\n')
    assert "`touch ran ` was not run" in project.render().problems[0].message
    assert not ran(project)
    assert not (project.root / ".perseus" / "approvals").exists()


def test_computed_and_client_commands_are_never_covered(project):
    project.write("command.txt", "touch ran")
    project.write_source(f"@if env.set NEVER\n{TOUCH}@endif\n@read command.txt | @query\n")
    project.cli("trust", "allow", "--yes")
    project.render()
    assert project.invoke("query", command="touch ran").failed
    assert not ran(project)


@pytest.mark.parametrize("user", [{"render": {"allow_query_shell": False}}, {"permissions": {"profile": "strict"}}])
def test_the_users_own_no_wins_over_everything(project, user):
    project.configure_user(user)
    project.configure({"render": {"allow_query_shell": True}})
    project.env["PERSEUS_ALLOW_DANGEROUS"] = "1"
    project.write_source(TOUCH)
    assert "will not run" in project.cli("trust", "allow", "--yes").stdout
    project.render()
    assert not ran(project)


@pytest.mark.parametrize("answer", ["n\n", ""])
def test_allow_shows_control_characters_and_approves_nothing_unasked(project, answer):
    project.write_source('@query "touch ran #\x1b[2K\u202e"\n')
    done = project.cli("trust", "allow", stdin=answer)
    assert "touch ran #\\x1b[2K\\u202e" in done.stdout
    assert done.returncode == 1
    project.render()
    assert not ran(project)


def test_revoke_and_the_json_view(project):
    project.configure({"render": {"allow_agent_shell": True}})
    project.write_source(TOUCH)
    project.cli("trust", "allow", "--yes")
    view = json.loads(project.cli("trust", "--json").stdout)
    assert view["permissions"]["render.allow_agent_shell"] == {"value": True, "origin": "workspace"}
    assert [(one["value"], one["approved"]) for one in view["requests"]] == [("touch ran", True)]
    project.cli("trust", "revoke")
    project.render()
    assert not ran(project)


def test_an_approval_holds_in_worktrees_but_not_in_a_copy_that_claims_to_be_one(project):
    project.write_source(TOUCH)
    project.commit()
    project.cli("trust", "allow", "--yes")
    project.git("worktree", "add", "-q", "../second")
    shutil.copytree(project.home / "second", project.home / "impostor")
    for name in ("second", "impostor"):
        project.cli("render", cwd=project.home / name)
    assert (project.home / "second" / "ran").exists()
    assert not (project.home / "impostor" / "ran").exists()


@pytest.mark.parametrize(
    "line",
    ["@read ../project-2/x.md", "@read ~/project-2/x.md", "@read link/x.md", "@include file.md",
     "@list link", "@tree ..",
     "@read loop/../link/x.md", "@read link/x.md fallback=x", "@if file.exists link/x.md\n@endif"],
)  # fmt: skip
def test_the_workspace_boundary(project, line):
    private = project.write("../project-2/x.md", "private text")
    (project.root / "link").symlink_to(private.parent)
    (project.root / "file.md").symlink_to(private)
    (project.root / "loop").symlink_to("loop")
    text = project.render(line).text
    assert text.startswith("> ⚠")
    assert "private text" not in text


@pytest.mark.parametrize("name", ["context.md", "macros.md"])
def test_a_source_cannot_be_a_link_to_the_outside(project, name):
    project.write_source("@m\n")
    link = project.source.with_name(name)
    link.unlink(missing_ok=True)
    link.symlink_to(project.write("../private.md", "@macro m\nprivate text\n@endmacro\n"))
    done = project.cli("render")
    assert "private text" not in done.stdout
    assert "outside the workspace" in done.stderr
