"""From an install to a whole conversation, through the `hermes` command itself."""

import json
import shutil
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import yaml

import perseus_plugin_hermes.provider
from perseus_plugin_hermes.doctor import perseus_doctor_checks
from tests.plugins.hermes.support import hermes_environment
from tests.support import ROOT, hermes_python

pytestmark = pytest.mark.slow

PROVIDER = Path(perseus_plugin_hermes.provider.__file__).parent
SUBFOLDER = "plugins/hermes/src/perseus_plugin_hermes/provider"


class ScriptedModel(BaseHTTPRequestHandler):
    """Calls the server's `tool_calls` in one turn, then ends the conversation."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        message = {"role": "assistant", "content": "We decided to keep the lighthouse."}
        if request.get("tools"):
            self.server.conversation = request["messages"]
            if request["messages"][-1]["role"] == "user":
                functions = [{"name": name, "arguments": json.dumps(args)} for name, args in self.server.tool_calls]
                calls = [
                    {"index": n, "id": f"c{n}", "type": "function", "function": f} for n, f in enumerate(functions)
                ]
                message = {"role": "assistant", "tool_calls": calls}
        ending = "tool_calls" if "tool_calls" in message else "stop"
        choice = {"index": 0, "delta": message, "message": message, "finish_reason": ending}
        reply = json.dumps({"id": "1", "model": "scripted", "choices": [choice]})
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream" if request.get("stream") else "application/json")
        self.end_headers()
        self.wfile.write((f"data: {reply}\n\ndata: [DONE]\n\n" if request.get("stream") else reply).encode())

    def log_message(self, *args):
        pass


@pytest.fixture
def model():
    with ThreadingHTTPServer(("127.0.0.1", 0), ScriptedModel) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def hermes(project, *arguments, **environment):
    command = [hermes_python().with_name("hermes"), *arguments]
    env = hermes_environment(project) | environment
    done = subprocess.run(command, cwd=project.root, env=env, input="", capture_output=True, text=True, timeout=240)
    assert done.returncode == 0, done.stdout + done.stderr


def test_installed_by_hermes_the_provider_remembers_and_enforces_in_a_conversation(project, vault, model, workspace):
    shutil.copytree(ROOT / SUBFOLDER, project.root / SUBFOLDER, ignore=shutil.ignore_patterns("__pycache__"))
    project.commit()
    hermes(project, "plugins", "install", "--enable", f"{project.root.as_uri()}#{SUBFOLDER}")
    config_file = project.home / ".hermes/config.yaml"
    model_url = f"http://127.0.0.1:{model.server_port}"
    own = {"url": vault.url, "workspace_hash": workspace, "authority_mode": "enforce", "authority_scope": "here"}
    config = yaml.safe_load(config_file.read_text()) | {
        "memory": {"provider": "perseus-vault", "perseus-vault": own},
        "model": {
            "provider": "custom",
            "default": "scripted",
            "base_url": f"{model_url}/v1",
            "context_length": 200_000,
        },
    }
    config_file.write_text(yaml.safe_dump(config))
    project.write(project.home / ".hermes/.env", f"PERSEUS_VAULT_MCP_TOKEN={vault.token}\n")
    scoped = {"agent_id": "hermes", "workspace_hash": workspace}
    vault.call("authority_set", **scoped, allowed_capabilities=["filesystem_write"], scope_anchors=["here"])
    vault.call("remember", **scoped, category="fact", key="colour", body_json='{"summary": "The lighthouse is red"}')
    model.tool_calls = [
        # Writes to different files take Hermes's concurrent path.
        ("write_file", {"path": "a.txt", "content": "a"}),
        ("write_file", {"path": "b.txt", "content": "b"}),
        ("terminal", {"command": "touch c.txt && git push"}),
        ("perseus_remember", {"content": "The keeper is on leave", "key": "keeper"}),
    ]

    # The proxy, which refuses all, keeps Hermes's own look-ups on this machine.
    proxy = {"HTTPS_PROXY": model_url, "HTTP_PROXY": model_url, "NO_PROXY": "127.0.0.1"}
    hermes(project, "chat", "-Q", "-q", "Paint the lighthouse", "-t", "file,terminal,memory", **proxy)

    said = {message.get("tool_call_id", message["role"]): str(message["content"]) for message in model.conversation}
    assert "- [fact/colour] The lighthouse is red" in said["user"]
    assert "Blocked by Perseus authority" in said["c2"] and '"success": true' in said["c3"]
    assert sorted(path.name for path in project.root.glob("*.txt")) == ["a.txt", "b.txt"]
    statuses = sorted(action["status"] for action in vault.call("action_list", **scoped)["items"])
    assert statuses == ["denied", "executed", "executed"]
    assert vault.call("recall", query="lighthouse", category="capture", workspace_hash=workspace)["items"]


def test_enforce_stops_a_hermes_in_which_it_cannot_be_loaded(project):
    folder = shutil.copytree(PROVIDER, project.home / ".hermes/plugins/perseus-vault")
    (folder / "rules.py").unlink()
    load = "from plugins.memory import load_memory_provider; load_memory_provider('perseus-vault')"
    env = hermes_environment(project) | {"PERSEUS_VAULT_AUTHORITY_MODE": "enforce"}
    done = subprocess.run([hermes_python(), "-c", load], cwd=project.root, env=env, capture_output=True, text=True)
    assert done.returncode == 1 and "cannot enforce authority" in done.stderr


def test_doctor_follows_the_provider_from_missing_to_working(project, vault):
    def problems():
        return [check.message for check in perseus_doctor_checks(project.engine()) if check.level != "ok"]

    assert perseus_doctor_checks(project.engine()) == []
    home = project.home / ".hermes"
    memory = {"provider": "perseus-vault", "perseus-vault": {"url": vault.url, "authority_mode": "enforce"}}
    project.write(home / "config.yaml", yaml.safe_dump({"memory": memory}))
    missing, token, cron = problems()
    assert "files are missing" in missing and "rejects Hermes's token" in token and "cron jobs" in cron

    shutil.copytree(PROVIDER, home / "plugins/perseus-vault")
    project.write(home / "config.yaml", yaml.safe_dump({"memory": memory, "plugins": {"enabled": ["perseus-vault"]}}))
    project.write(home / ".env", f"PERSEUS_VAULT_MCP_TOKEN='{vault.token}'\n")
    assert problems() == []
    project.write(home / "plugins/perseus-vault/rules.py", "# older")
    assert problems() == ["Hermes has another version of perseus-vault"]


def test_installed_by_perseus_the_provider_is_healthy_and_loads_in_hermes(project, vault, start):
    done = project.cli("install", "--target", "hermes", "--memory")
    assert done.returncode == 0, done.stderr
    project.env |= {"PERSEUS_VAULT_URL": vault.url, "PERSEUS_VAULT_MCP_TOKEN": vault.token}
    project.env["PERSEUS_VAULT_AUTHORITY_MODE"] = "enforce"
    assert [check.level for check in perseus_doctor_checks(project.engine())] == ["ok", "ok"]
    assert start(home=project.home / ".hermes").memory_tool("perseus_remember", content="Installed")["success"]
