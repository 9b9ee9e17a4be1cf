"""A conversation played through the real `perseus hook`, with the inputs that the assistants send."""

import json

from perseus_plugin_hosts import HOSTS


class Talk:
    def __init__(self, project, host="claude-code", identifier="one"):
        self.project, self.host = project, host
        self.always = {"sessionId" if host == "copilot" else "session_id": identifier, "cwd": str(project.root)}
        self.stderr = ""

    def arguments(self, kind, cause="", **fields):
        hook = HOSTS[self.host].hook
        event = fields.pop("event", None) or next(one.name for one in hook.events if one[1:3] == (kind, cause))
        named = {"hook_event_name": event} if hook.names_event else {}
        return ("hook", self.host, *[event] * (not named)), json.dumps(self.always | named | fields)

    def reply(self, kind, cause="", **fields):
        arguments, stdin = self.arguments(kind, cause, **fields)
        done = self.project.cli(*arguments, stdin=stdin)
        assert done.returncode == 0, done.stderr
        self.stderr = done.stderr
        return json.loads(done.stdout or "null")

    def hears(self, kind, cause="", **fields):
        reply = self.reply(kind, cause, **fields) or {}
        return reply.get("hookSpecificOutput", reply).get(HOSTS[self.host].hook.reply_key, "")

    def start(self, source="startup"):
        return self.hears("start", source=source)

    def prompt(self, text="Go on"):
        return self.hears("prompt", prompt=text)

    def turn(self, command):
        """The model runs a shell command, and its turn ends."""
        assert self.hears("tool", tool_name="Bash", tool_input={"command": command}) == ""
        assert self.reply("pause", "turn") == {}


def add_plugin(project, name, code, *kinds, hook="perseus_moment"):
    """A third party's distribution, whose `hook(moment)` has this body."""
    folder = project.home / "site"
    body = "".join(f"    {line}\n" for line in code.split("\n"))
    module = f"import json, os, time\nfrom perseus_core import hookimpl\n@hookimpl\ndef {hook}(moment):\n{body}"
    project.write(folder / f"{name}.py", module)
    project.write(folder / f"{name}-1.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
    entries = "".join(f"{kind} = {name}\n" for kind in kinds)
    project.write(folder / f"{name}-1.dist-info/entry_points.txt", f"[perseus.moments]\n{entries}")
    project.env["PYTHONPATH"] = str(folder)
