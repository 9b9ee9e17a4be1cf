"""The real programs that the provider's tests talk to."""

import json
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from tests.support import hermes_python


class VaultServer:
    """`perseus vault serve` on loopback. It keeps its port and its data across a restart."""

    token = "vault-test-token"

    def __init__(self, project):
        self.project = project
        self.port = 0
        self.start()

    def start(self):
        options = ("--transport", "http", "--port", str(self.port), "--mcp-token", self.token)
        command = self.project.command("vault", "serve", *options)
        self._process = subprocess.Popen(
            command, cwd=self.project.root, env=self.project.env, stderr=subprocess.PIPE, text=True
        )
        self.port = int(self._process.stderr.readline().rpartition(":")[2])
        self.url = f"http://127.0.0.1:{self.port}/message"
        self.call("health")

    def kill(self):
        self._process.kill()
        self._process.communicate()

    def call(self, tool, **arguments):
        params = {"name": f"perseus_vault_{tool}", "arguments": arguments}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("POST", "/message", body, headers)
            result = json.load(connection.getresponse())["result"]
        assert not result.get("isError"), result
        return result["structuredContent"]


class Hermes:
    """A process in Hermes's own environment. Its methods are those of `driver.Session`."""

    home = None

    def __init__(self, project):
        command = [hermes_python(), "-P", Path(__file__).with_name("driver.py")]
        self._process = subprocess.Popen(
            command, cwd=project.root, env=hermes_environment(project), stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def __getattr__(self, method):
        def call(*args, **kwargs):
            self._process.stdin.write(json.dumps([method, args, kwargs]).encode() + b"\n")
            self._process.stdin.flush()
            reply = json.loads(self._process.stdout.readline())
            if "error" in reply:
                raise RuntimeError(reply["error"])
            return reply["result"]

        return call

    def close(self):
        self._process.kill()
        self._process.communicate()


def hermes_environment(project):
    # Left to itself, Hermes downloads a command scanner and missing packages.
    return project.env | {"TIRITH_ENABLED": "false", "HERMES_DISABLE_LAZY_INSTALLS": "1"}
