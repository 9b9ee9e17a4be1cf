import hashlib
import hmac
import json

import pytest
import yaml

from perseus_core.testing import Project
from tests.perseus_mcp.support import AUTHORIZED, TOKEN, http, listening
from tests.support import run_published

SECRET = "0123456789abcdef" * 2
GITHUB_TOKEN = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
REMOTE_READER = {"render": {"allow_remote_services_health": True}, "foreign": {"shared_secret": SECRET}}
WRITER = """
from perseus_core import Directive, hookimpl

@hookimpl
def perseus_directives():
    return [Directive("scribble", lambda call, ctx: str((ctx.workspace / "wrote").touch()), effects=("write",))]
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("home"))
    project.configure_user(REMOTE_READER)
    with listening(project, "serve") as url:
        yield project, url


def test_the_context_is_live_and_redacted(served):
    project, url = served
    project.write_source("@read state.txt\n")
    for state in ("first", "second"):
        project.write("state.txt", f"{state} {GITHUB_TOKEN}")
        for route in ("/", "/context", "/api/context?workspace=x"):
            body = http("GET", url + route).text
            assert state in body
            assert GITHUB_TOKEN not in body
    assert http("GET", f"{url}/context").headers["content-type"] == "text/markdown; charset=utf-8"
    assert "second" not in http("GET", f"{url}/context?tier=1").text
    assert http("GET", f"{url}/context?tier=4").status_code == 400


def test_the_api_is_signed(served):
    project, url = served
    project.write_source("Café ☕\n")
    response = http("GET", f"{url}/api/context?workspace=infra")
    answer = response.json()
    assert (answer["resolved"], answer["metadata"]["workspace"]) == ("Café ☕\n", "infra")
    assert answer["integrity"] == {"sha256": hashlib.sha256("Café ☕\n".encode()).hexdigest(), "algorithm": "sha256"}
    refusal = http("GET", f"{url}/api/context")
    assert refusal.status_code == 400
    for signed in (response, refusal):
        assert signed.headers["x-perseus-signature"] == hmac.new(SECRET.encode(), signed.content, "sha256").hexdigest()


def test_nothing_can_be_changed_through_it(served):
    project, url = served
    for method in ("POST", "PUT", "DELETE"):
        assert http(method, f"{url}/context").status_code == 405
    project.write(project.perseus_home / "plugins" / "scribble.py", WRITER)
    project.write_source("Before\n@scribble\nAfter\n")
    assert http("GET", f"{url}/context").text == "Before\nAfter\n"
    assert "@scribble writes, so this view leaves it out" in http("GET", url).text
    assert not (project.root / "wrote").exists()
    project.render()
    assert (project.root / "wrote").exists()


def test_what_is_missing_is_404_and_the_page_says_why(served):
    project, url = served
    project.source.unlink(missing_ok=True)
    for route in ("/context", "/api/context?workspace=x", "/nope", "/.perseus/config.yaml"):
        assert http("GET", url + route).status_code == 404
    assert "does not exist" in http("GET", url).text


def test_other_plugins_show_through_the_registry(served):
    project, url = served
    assert http("GET", f"{url}/checkpoint/latest").status_code == 404
    assert not project.invoke("checkpoint", task="Refund partial orders", status="half done").failed
    checkpoint = yaml.safe_load(http("GET", f"{url}/checkpoint/latest").text)
    assert (checkpoint["task"], checkpoint["status"]) == ("Refund partial orders", "half done")
    assert "Refund partial orders" in http("GET", f"{url}/narrative").text
    assert project.cli("vault", "remember", "We use PostgreSQL").returncode == 0
    assert "We use PostgreSQL" in http("GET", f"{url}/knows").text
    assert "We use PostgreSQL" in str(http("GET", f"{url}/knows?format=json").json())
    for route, directive in (("/health", "health"), ("/agora", "agora")):
        assert http("GET", url + route).text == project.invoke(directive).output + "\n"
        assert f'href=".{route}"' in http("GET", url).text


def test_a_foreign_host_name_is_refused(served):
    assert http("GET", f"{served[1]}/context", headers={"Host": "other.test"}).status_code == 401


def test_a_server_that_includes_itself_stops(served):
    project, url = served
    project.write_source(f"A layer\n@perseus {url}/workspace/me\n")
    text = http("GET", f"{url}/context").text
    assert text.count("A layer") == 4
    assert "nested 3 deep" in text


@pytest.mark.slow
def test_perseus_ctx_reads_us(served, project):
    ours, url = served
    ours.write_source("Never push to main. ☕\n")
    project.configure_user(REMOTE_READER)
    project.write_source(f"@perseus {url}/workspace/infra\n")
    done = run_published(project, "render", project.source)
    assert "Never push to main. ☕\n" in done.stdout, done.stdout + done.stderr
    assert "<<<END_PERSEUS_REMOTE_CONTENT>>>" in done.stdout


def test_a_token_guards_all_but_the_card(project):
    project.write_source("private\n")
    token = project.cli("serve", "--generate-token").stdout.strip()
    assert len(token) >= 32
    project.configure_user({"serve": {"auth_token": token}})
    with listening(project, "serve") as url:
        assert http("GET", f"{url}/context", headers=AUTHORIZED).status_code == 401
        assert http("GET", url).headers["www-authenticate"].startswith("Basic")
        assert http("GET", url, auth=("anyone", TOKEN)).status_code == 401
        assert http("GET", f"{url}/context", auth=("anyone", token)).text == "private\n"
        assert http("GET", f"{url}/context", headers={"Authorization": f"Bearer {token}"}).text == "private\n"
        assert http("GET", f"{url}/.well-known/mcp/server-card.json").json()["authentication"]["required"]


def test_it_does_not_leave_loopback_without_a_token_whatever_a_workspace_says(project):
    project.configure({"serve": {"allow_insecure_remote": True}})
    done = project.cli("serve", "--host", "0.0.0.0", "--port", "0")
    assert done.returncode == 2
    assert "--i-understand-no-auth" in done.stderr


def test_lsp_hands_over_to_the_language_server_if_there_is_one(project):
    def framed(**fields):
        body = json.dumps({"jsonrpc": "2.0", **fields})
        return f"Content-Length: {len(body)}\r\n\r\n{body}"

    session = framed(id=1, method="initialize", params={"processId": None, "rootUri": None, "capabilities": {}})
    done = project.cli(
        "serve", "--lsp", "--stdio", stdin=session + framed(id=2, method="shutdown") + framed(method="exit")
    )
    if "lsp" in project.engine().plugins.names("perseus.commands"):
        assert "hoverProvider" in done.stdout, done.stderr
    else:
        assert (done.returncode, done.stdout) == (2, "")
        assert "'.[lsp]'" in done.stderr
