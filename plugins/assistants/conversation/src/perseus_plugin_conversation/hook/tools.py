"""What a tool call did, from the assistant's report of it."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from perseus_core import real_path
from perseus_plugin_conversation.hook.payload import Payload
from perseus_plugin_conversation.moment import ToolUse

_READS = {"read", "readfile", "readmanyfiles", "view", "notebookread"}
_EDITS = {"edit", "multiedit", "write", "writefile", "notebookedit", "replace", "create", "createfile", "delete"}
_EDITS |= {"patch", "applypatch", "strreplace", "strreplaceeditor", "editfiles", "replacestringinfile"}
_EDITS |= {"inserteditintofile"}
_SHELLS = {"bash", "shell", "powershell", "runshellcommand", "runinterminal", "terminal", "execcommand"}
_PATH_KEYS = ("file_path", "filePath", "path", "absolute_path", "notebook_path", "files", "paths", "include")
_OUTPUT_KEYS = ("stdout", "stderr", "output", "llmContent", "textResultForLlm", "text_result_for_llm")
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\s*$"
# Gemini and Qwen, Copilot, and Claude Code: each in its own place, which a command's own words seldom take.
_EXIT_CODE = r"\nExit Code: (\d+)\n(?:Signal|Process Group)|exit code (\d+)>\s*\Z|\AExit code:? (\d+)\n"
_KEPT_OUTPUT = 4000
_MOST_PATHS = 50


def tool_use(payload: Payload, folder: Path, workspace: Path) -> ToolUse:
    name = payload.text("tool_name", "toolName")
    given = _decoded(payload.value("tool_input", "toolArgs"))
    arguments = given if isinstance(given, dict) else {"input": given}
    result = _decoded(payload.value("tool_response", "toolResult", "tool_result", "tool_output", "result", "error"))
    family, failed = name.lower().replace("_", ""), _failed(payload, result)
    if family in _SHELLS:
        from perseus_plugin_conversation.hook.shell import command_line, files_of

        command = command_line(arguments.get("command") or arguments.get("cmd") or "")
        inner = next(iter(_strings(arguments, ("workdir", "dir_path", "directory"))), "")
        read, written = files_of(command, folder / inner)
        edited = _inside([*written, *_patched([command])], folder / inner, workspace)
        paths = tuple(dict.fromkeys([*_inside(read, folder, workspace), *edited]))
        return ToolUse("shell", paths, command, _printed(result)[-_KEPT_OUTPUT:], failed, edited, name)
    named = _strings(arguments, _PATH_KEYS)
    if family in _READS or (family == "strreplaceeditor" and arguments.get("command") == "view"):
        return ToolUse("read", _inside(named, folder, workspace), failed=failed, name=name)
    if family in _EDITS:
        patches = _strings(arguments, ("command", "input", "patch", "patchText"))
        paths = _inside([*named, *_patched(patches)], folder, workspace)
        return ToolUse("edit", paths, failed=failed, edited=() if failed else paths, name=name)
    return ToolUse(failed=failed, name=name)


def _decoded(value: Any) -> Any:
    """Some hosts pass an object as JSON in a string."""
    with suppress(ValueError, RecursionError):
        if isinstance(value, str) and value.startswith("{"):
            decoded = json.loads(value)
            return decoded if decoded.keys() & {*_PATH_KEYS, *_OUTPUT_KEYS, "command"} else value
    return value


def _strings(holder: dict[str, Any], keys: Iterable[str]) -> list[str]:
    values = (holder.get(key) for key in keys)
    items = (item for value in values for item in (value if isinstance(value, list) else [value]))
    return [item for item in items if isinstance(item, str) and item]


def _patched(texts: list[str]) -> list[str]:
    return [path for text in texts if "*** Begin Patch" in text for path in re.findall(_PATCHED, text)]


def _printed(result: Any) -> str:
    return "\n".join(_strings(result if isinstance(result, dict) else {"output": result}, _OUTPUT_KEYS))


def _failed(payload: Payload, result: Any) -> bool | None:
    fields = result if isinstance(result, dict) else {}
    if payload.text("error") or fields.get("error") or fields.get("interrupted"):
        return True
    if codes := [code for key in ("exit_code", "exitCode") if isinstance(code := fields.get(key), int)]:
        return codes[0] != 0
    printed = _printed(result)
    if "stdout" not in fields and "xit " in printed and (found := re.search(_EXIT_CODE, printed)):
        return int(found[found.lastindex or 0]) != 0
    # Claude Code has another event for a failure, and Gemini names every exit code but 0.
    return False if "stdout" in fields or "llmContent" in fields else None


def _inside(paths: Iterable[str], folder: Path, workspace: Path) -> tuple[str, ...]:
    prefix = os.path.join(workspace, "")
    joined = (os.path.join(folder, path) for path in list(paths)[:_MOST_PATHS] if "\0" not in path)
    real = (str(found) for path in joined if (found := real_path(path, workspace)))
    return tuple(dict.fromkeys(one[len(prefix) :].replace(os.sep, "/") for one in real if one.startswith(prefix)))
