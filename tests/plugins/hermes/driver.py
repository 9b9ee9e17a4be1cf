"""Runs in Hermes's environment. Each line of input is a call of a `Session` method; each line of output its result."""

import json
import os
import sys
import threading
import traceback
from pathlib import Path


class Session:
    def __init__(self):
        self.original_environment = dict(os.environ)
        self.manager = None

    def start(self, home, environment, directory, load_memory=True, **context):
        """What Hermes does when an agent starts."""
        from agent.memory_manager import MemoryManager
        from hermes_cli import plugins
        from hermes_cli.config import load_config
        from tools.memory_tool import MemoryStore

        from plugins.memory import load_memory_provider

        if self.manager:
            self.manager.shutdown_all()
        os.environ.clear()
        os.environ.update(self.original_environment, HERMES_HOME=home, TERMINAL_CWD=directory, **environment)
        os.chdir(directory)
        plugins._plugin_manager = None
        self.prompts, self.manager, self.store = [], MemoryManager(), MemoryStore()
        self.store.load_from_disk()
        if not load_memory:
            return plugins.discover_plugins()
        provider = load_memory_provider(load_config()["memory"]["provider"])
        assert provider.is_available()
        self.manager.add_provider(provider)
        self.manager.initialize_all("s1", **{"platform": "cli", "agent_context": "primary"} | context)
        return sorted(self.manager.get_all_tool_names())

    def memory_manager(self, method, *args, **kwargs):
        return getattr(self.manager, method)(*args, **kwargs)

    def provider(self, method, *args):
        return getattr(self.manager.providers[0], method)(*args)

    def memory_tool(self, name, **args):
        return json.loads(self.manager.handle_tool_call(name, args))

    def builtin_memory(self, **args):
        from tools.memory_tool import memory_tool

        result = memory_tool(store=self.store, **args)
        self.manager.notify_memory_tool_write(result, args)
        assert json.loads(result)["success"], result

    def settle(self):
        self.manager.flush_pending()
        for thread in threading.enumerate():
            if thread.name == "perseus-prefetch":
                thread.join()

    def tool(self, name, **args):
        """A real tool, through Hermes's own dispatch."""
        from model_tools import handle_function_call

        return json.loads(handle_function_call(name, args, task_id=Path.cwd().parent.name, tool_call_id="call"))

    def stand_in_tool(self, name, args, passes=1, raises=False):
        """A tool that Hermes lacks, through Hermes's middleware: twice over, as on its concurrent path, if asked."""
        from hermes_cli.middleware import run_tool_execution_middleware

        def run(next_args):
            if passes > 1:
                return json.dumps(self.stand_in_tool(name, next_args, passes - 1))
            if raises:
                raise OSError("the tool broke")
            return '{"ran": true}'

        context = {"task_id": Path.cwd().parent.name, "tool_call_id": "call"}
        return json.loads(run_tool_execution_middleware(name, args, run, **context))

    def answer_prompts(self, answer):
        from tools.terminal_tool import set_approval_callback

        os.environ["HERMES_INTERACTIVE"] = "1"
        set_approval_callback(lambda command, description, **_: self.prompts.append(description) or answer)

    def prompts_shown(self):
        return self.prompts

    def rediscover_plugins(self):
        from hermes_cli.plugins import discover_plugins

        discover_plugins(force=True)


if __name__ == "__main__":
    replies, sys.stdout = sys.stdout, sys.stderr
    session = Session()
    for line in sys.stdin:
        method, args, kwargs = json.loads(line)
        try:
            reply = {"result": getattr(session, method)(*args, **kwargs)}
        except Exception:  # noqa: BLE001 - the test that asked raises it
            reply = {"error": traceback.format_exc()}
        print(json.dumps(reply), file=replies, flush=True)
