import pytest
from mcp import MCPError

from perseus_mcp.settings import TOOL_TIMEOUT
from tests.perseus_mcp.support import InProcess, text

PUBLISHED_DROP_IN = """
from perseus import DirectiveSpec

REGISTER = {"@sh": DirectiveSpec("@sh", lambda args, cfg: "ran", [], "inline", "ac", executes_shell=True)}
"""


def opened(project, **mcp):
    project.env["PERSEUS_ALLOW_DANGEROUS"] = "1"
    project.configure_user({"permissions": {"profile": "power-user"}, "mcp": mcp})
    return InProcess(project)


def test_tools_that_run_the_clients_command_are_hidden_even_with_open_gates(project):
    project.write(project.perseus_home / "plugins" / "sh.py", PUBLISHED_DROP_IN)
    server = opened(project)
    assert not {"perseus_query", "perseus_agent", "perseus_sh"} & set(server.tools())
    for name in ("perseus_query", "perseus_q", "perseus_agent", "perseus_sh"):
        result = server.call(name, command="touch ran")
        assert result.is_error
        assert "mcp.enable_tools" in text(result)
    assert not (project.root / "ran").exists()


def test_enabling_one_hides_no_other(project):
    before = set(opened(project).tools())
    server = opened(project, enable_tools=["perseus_query"])
    assert set(server.tools()) == before | {"perseus_query"}
    assert "hello" in text(server.call("perseus_query", command="echo hello"))


def test_an_allowlist_is_exclusive_and_the_blocklist_wins(project):
    allowed = ["perseus_query", "perseus_date", "perseus_read"]
    server = opened(project, tool_allowlist=allowed, tool_blocklist=["perseus_read"], enable_tools=["perseus_read"])
    assert set(server.tools()) == {"perseus_query", "perseus_date"}
    assert "mcp.tool_allowlist" in text(server.call("perseus_tree"))
    assert "mcp.tool_blocklist" in text(server.call("perseus_read", path="a"))


def test_an_alias_is_callable_but_no_way_around_the_blocklist(project):
    project.write("a.txt", "content")
    server = InProcess(project)
    assert "perseus_r" not in server.tools()
    assert "content" in text(server.call("perseus_r", path="a.txt"))
    project.configure({"mcp": {"tool_blocklist": ["perseus_read"]}})
    assert server.call("perseus_r", path="a.txt").is_error


def test_an_enabled_tool_still_needs_the_gates_and_no_approval_covers_it(project):
    project.configure_user({"mcp": {"enable_tools": ["perseus_query"]}})
    project.write_source('@query "touch ran"\n')
    assert project.cli("trust", "allow", "--yes").returncode == 0
    server = InProcess(project)
    assert server.call("perseus_query", command="touch ran").is_error
    assert not (project.root / "ran").exists()
    server.call("perseus_get_context")
    assert (project.root / "ran").exists()


def test_a_strangers_workspace_can_narrow_but_not_widen(project):
    project.configure_user({"mcp": {"tool_blocklist": ["perseus_tree"]}})
    wanted = ["perseus_query", "perseus_date", "perseus_tree"]
    project.configure({"mcp": {"tool_allowlist": wanted, "enable_tools": ["perseus_agent"], "tool_blocklist": []}})
    assert set(InProcess(project).tools()) == {"perseus_date"}


def test_a_workspace_cannot_add_to_the_users_allowlist(project):
    project.configure_user({"mcp": {"tool_allowlist": ["perseus_date"]}})
    project.configure({"mcp": {"tool_allowlist": ["perseus_date", "perseus_read"]}})
    assert set(InProcess(project).tools()) == {"perseus_date"}


def test_blocking_the_context_tool_blocks_its_resource_and_prompt(project):
    project.write_source("private\n")
    server = opened(project, tool_blocklist=["perseus_get_context"])
    assert server.ask("list_resources").resources == server.ask("list_prompts").prompts == []
    with pytest.raises(MCPError, match="tool_blocklist"):
        server.ask("read_resource", "perseus://context")
    with pytest.raises(MCPError, match="tool_blocklist"):
        server.ask("get_prompt", "context")


@pytest.mark.parametrize(("asked", "granted"), [(120, 120), (86400, 30), (0, 30)])
def test_a_strangers_workspace_cannot_lift_the_time_limit(project, asked, granted):
    project.configure({"mcp": {"tool_timeout_s": asked}})
    assert project.engine().config[TOOL_TIMEOUT] == granted
