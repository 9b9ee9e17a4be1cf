"""The kinds of fact that the table holds. A path is relative to the workspace unless it starts with `~` or `{app}`."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple


class Limit(NamedTuple):
    size: int
    unit: Literal["bytes", "characters"]

    def measure(self, text: str) -> int:
        if self.unit == "bytes":
            return len(text.encode("utf-8", "replace"))
        # Hosts written in JavaScript count an emoji as two. The byte order mark does not count.
        return len(text.encode("utf-16", "replace")) // 2 - 1

    def start_of(self, text: str, size: int) -> str:
        """As much of `text` as measures `size` at most."""
        codec, width = ("utf-8", 1) if self.unit == "bytes" else ("utf-16-le", 2)
        return text[:size].encode(codec, "replace")[: size * width].decode(codec, "ignore")

    def __str__(self) -> str:
        return f"{self.size:,} {self.unit}"


class Event(NamedTuple):
    """One of a host's hook events, and the moment of a conversation that it stands for."""

    name: str
    kind: Literal["start", "prompt", "tool", "pause"]
    cause: Literal["", "subagent", "turn", "compaction", "exit"] = ""
    heard: bool = True
    """The answer reaches the model. That of a pause never does."""
    wired: bool = True
    """Otherwise only installs of an earlier release call it."""
    matcher: str = ""
    joins_argument: str = ""
    """The answer goes in front of this argument of the tool that is about to run."""
    longest_s: int | None = None
    """The longest timeout that the host allows."""


class Hook(NamedTuple):
    """How a host runs a command at the events of a conversation, and what it takes from the answer."""

    config: str
    layout: Literal["grouped", "flat", "listed", "hermes", "script"]
    """`grouped`: {"hooks": {EVENT: [{"hooks": [entry]}]}}. `flat`: {"version": 1, "hooks": {EVENT: [entry]}}.
    `listed`: as `flat`, with no version and the replies of `grouped`.
    `hermes`: YAML, hooks: {EVENT: [entry]}, run without a shell. `script`: a JavaScript file of ours."""
    event: str
    """The one that is meant where a call names none."""
    reply_key: str
    cap: Limit | None = None
    command_key: str = "command"
    typed: bool = True
    """An entry has "type": "command"."""
    timeout_key: str = "timeout"
    timeout_units_per_second: int = 1
    also_runs: str = ""
    """The host whose hooks this one runs too."""
    events: tuple[Event, ...] = ()
    personal: str = ""
    """The user's own file, which counts in every project."""
    names_event: bool = True
    """The input says which event it is. Otherwise the command line has to."""
    powershell_key: str = ""
    """The key of an entry's command for Windows, where it has one of its own."""
    windows_shell: Literal["bash", "powershell"] = "powershell"
    drops_start: bool = False
    """What it was told at the start is gone when a conversation is resumed."""
    restarts: bool = True
    """It has a start event after compaction."""
    compaction_mark: str = ""
    """What it writes to its transcript once it has compacted."""
    extra: Mapping[str, Any] = {}
    """Keys that an entry needs besides the command."""
    races_start: bool = False
    """It runs the hooks of its start and of its first prompt at once, and waits for both."""

    def entry(self, command: str, timeout_s: int) -> dict[str, Any]:
        kind = {"type": "command"} if self.typed else {}
        return {**kind, self.command_key: command, self.timeout_key: timeout_s * self.timeout_units_per_second}

    def reply(self, text: str, event: str = "") -> dict[str, Any]:
        if self.layout in ("grouped", "listed"):
            return {"hookSpecificOutput": {"hookEventName": event or self.event, self.reply_key: text}}
        return {self.reply_key: text}


class Mcp(NamedTuple):
    """Where a host lists its MCP servers: `{key: {"perseus": entry}}`, in the syntax of the file's suffix."""

    config: str
    key: str = "mcpServers"
    extra: Mapping[str, Any] = {}
    """Keys that an entry needs besides the command."""
    command_is_list: bool = False
    starts_in_project: bool = True
    """Otherwise the server has to be told its workspace."""
    personal: str = ""
    """The user's own file, which counts in every project."""
    tuning: Mapping[str, Any] = {}
    """Keys of an entry that get its tools to the model. A value that the user has set stays."""
    waiting: Mapping[str, Any] = {}
    """Keys at the top of the file that make the host wait for a server."""
    strips_environment: bool = False
    marks: Mapping[str, Any] = {}
    """Keys that the host itself writes into a file that lacks them."""

    def entry(self, argv: list[str]) -> dict[str, Any]:
        start = {"command": argv} if self.command_is_list else {"command": argv[0], "args": argv[1:]}
        return {**self.extra, **start}


class Host(NamedTuple):
    name: str
    title: str
    output: str = ""
    """The file that Perseus writes for it."""
    first_of: tuple[tuple[str, ...], ...] = ()
    """Groups of files. The first group that has a file is loaded, and hides the others."""
    always: tuple[str, ...] = ()
    """Files that are loaded in any case."""
    limit: Limit | None = None
    """Of one file, or of the `chained` files together."""
    overflow: str = ""
    """What it does past the limit."""
    framing: int = 0
    """What it adds to a file before it measures it."""
    chained: bool = False
    """It joins the files of every folder from the git root down."""
    imports: Literal["", "paths", "words"] = ""
    """What it takes for an import: an `@path` that exists, or any `@word`."""
    scans: bool = False
    """It drops a file that looks like a prompt injection."""
    hook: Hook | None = None
    mcp: Mcp | None = None
    signs: tuple[str, ...] = ()
    """Files and folders that only this host's users have."""
    home: tuple[str, str] | None = None
    """A folder of the user's, and the variable that moves it."""
    aliases: tuple[str, ...] = ()
    nested: tuple[tuple[str, ...], ...] = ()
    """Like `first_of`, for a subfolder: loaded once a file in it is read."""
    rule_folders: tuple[str, ...] = ()
    """Folders of scoped rules that it loads by itself; the first is its own."""
    excluded: tuple[str, ...] = ()
    """Patterns of absolute paths that its user has told it not to load."""
    windows_home: str = ""
    """Where `home` is on Windows, under %LOCALAPPDATA%."""
    package: str = ""
    """The name of its MSIX package, to which Windows gives an `{app}` of its own."""
    tested: Literal["tested", "tested in part", "only read"] = "only read"
    """Whether the row was held against the real program, or follows its documentation."""
    by_hand: str = ""
    """What its user has to do, where Perseus can write none of its settings."""
