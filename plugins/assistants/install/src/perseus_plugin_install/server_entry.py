"""Our MCP server among the entries of a host's config."""

from pathlib import Path
from typing import Any

from perseus_core import Engine
from perseus_plugin_hosts import Host, config_path
from perseus_plugin_install.command_lines import THROUGH_SHELL, is_bare
from perseus_plugin_install.editing.file import ConfigFile
from perseus_plugin_install.editing.nested import peek, prune, section

SERVER = "perseus"


def server_file(host: Host, engine: Engine, *, personal: bool = False) -> Path:
    assert host.mcp is not None
    path = config_path(host, (personal and host.mcp.personal) or host.mcp.config, engine)
    with_comments = path.with_suffix(".jsonc")
    return with_comments if host.name in ("opencode", "amp") and with_comments.exists() else path


def server_argv(entry: Any) -> list[str]:
    """The command line of an entry that runs `mcp serve`, else nothing."""
    command, arguments = peek(entry, "command"), peek(entry, "args")
    argv = [*(command if isinstance(command, list) else [command]), *(arguments if isinstance(arguments, list) else ())]
    return [str(word) for word in argv] if "mcp" in argv and "serve" in argv else []


def names_of_ours(servers: Any) -> list[str]:
    """Of the servers that run Perseus for the current project, under whatever name."""
    commands = {name: server_argv(entry) for name, entry in (servers.items() if isinstance(servers, dict) else ())}
    own = (name for name, argv in commands.items() if "--workspace" not in argv)
    return [str(name) for name in own if "perseus" in " ".join(commands[name]).lower()]


def variables_key(host: Host) -> str:
    return "environment" if host.mcp and host.mcp.command_is_list else "env"


def add_server(file: ConfigFile, host: Host, engine: Engine, start: list[str], *, lean: bool) -> None:
    mcp = host.mcp
    assert mcp is not None
    is_new = not file.data
    for key, value in mcp.waiting.items():
        file.data.setdefault(key, value)
    entry = section(file, dict, mcp.key, SERVER)
    if is_new:  # or the host's first run would change a file that has just been committed
        file.data |= mcp.marks
    if entry and not server_argv(entry):
        raise file.error(f"its server named {SERVER} does not run `perseus mcp serve`", "rename that server")
    if start == ["perseus"] and server_argv(entry)[: len(THROUGH_SHELL)] == THROUGH_SHELL:
        start = THROUGH_SHELL  # a teammate needs it
    workspace = [] if mcp.starts_in_project else ["--workspace", str(engine.workspace)]
    entry |= mcp.entry([*start, "mcp", "serve", *["--lean"] * lean, *workspace])
    entry |= {key: value for key, value in mcp.tuning.items() if key not in entry}
    variables = variables_key(host)
    if (is_bare(start) or start == THROUGH_SHELL) and file.path.is_relative_to(engine.workspace):
        if Path(str(peek(entry, variables, "PERSEUS_HOME"))).is_absolute():
            del entry[variables]["PERSEUS_HOME"]
            prune(entry, variables)
    elif engine.environ.get("PERSEUS_HOME"):  # several hosts start the server with a stripped environment
        section(file, dict, mcp.key, SERVER, variables)["PERSEUS_HOME"] = str(engine.home)


def remove_server(file: ConfigFile, host: Host) -> None:
    assert host.mcp is not None
    if server_argv(peek(file.data, host.mcp.key, SERVER)):
        began_with_ours = next(iter(file.data)) == host.mcp.key
        del file.data[host.mcp.key][SERVER]
        prune(file.data, host.mcp.key)
        for key in [key for key, value in host.mcp.waiting.items() if file.data.get(key) == value]:
            del file.data[key]
        if began_with_ours and file.data.keys() - {"hooks"} == host.mcp.marks.keys():
            for key in host.mcp.marks:
                del file.data[key]
