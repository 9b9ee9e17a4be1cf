"""The one table of what assistants do. These numbers change: docs/assistants.md says how far each is checked."""

from pathlib import Path

from perseus_core import UsageError, closest
from perseus_plugin_hosts import events
from perseus_plugin_hosts.facts import Hook, Host, Limit, Mcp
from perseus_plugin_hosts.registry import Hosts
from perseus_plugin_hosts.without_hook import WITHOUT_HOOK

_WITH_HOOK = (
    Host(
        "claude-code",
        "Claude Code",
        "CLAUDE.md",
        first_of=(("CLAUDE.md", ".claude/CLAUDE.md"), ("AGENTS.md",)),
        always=("CLAUDE.local.md", ".claude/rules/**/*.md"),
        limit=Limit(4 * 1024 * 1024, "bytes"),
        overflow="skips the file",
        imports="paths",
        hook=Hook(
            ".claude/settings.json",
            "grouped",
            "SessionStart",
            "additionalContext",
            Limit(10_000, "characters"),
            events=events.CLAUDE_CODE,
            personal="~/.claude/settings.json",
            windows_shell="bash",
        ),
        mcp=Mcp(".mcp.json", personal="~/.claude.json", tuning={"alwaysLoad": True}),
        signs=("CLAUDE.md", "CLAUDE.local.md", ".claude", "~/.claude"),
        home=("~/.claude", "CLAUDE_CONFIG_DIR"),
        aliases=("claude",),
        nested=(("CLAUDE.md",), ("AGENTS.md",)),
        rule_folders=(".claude/rules",),
        tested="tested",
    ),
    Host(
        "codex",
        "Codex",
        "AGENTS.md",
        first_of=(("AGENTS.override.md",), ("AGENTS.md",)),
        limit=Limit(32_768, "bytes"),
        overflow="cuts the rest without notice",
        chained=True,
        # The cap is 2,500 tokens, at about four bytes each.
        hook=Hook(
            ".codex/hooks.json",
            "grouped",
            "SessionStart",
            "additionalContext",
            Limit(10_000, "bytes"),
            events=events.CODEX,
            personal="~/.codex/hooks.json",
            powershell_key="commandWindows",
        ),
        mcp=Mcp(
            ".codex/config.toml",
            "mcp_servers",
            personal="~/.codex/config.toml",
            tuning={"env_vars": ["PERSEUS_HOME"]},
            waiting={"mcp_optional_startup_grace_ms": 5000},
            strips_environment=True,
        ),
        signs=("AGENTS.override.md", ".codex", "~/.codex"),
        home=("~/.codex", "CODEX_HOME"),
        tested="tested",
    ),
    Host(
        "gemini-cli",
        "Gemini CLI",
        "GEMINI.md",
        always=("GEMINI.md",),
        imports="words",
        hook=Hook(
            ".gemini/settings.json",
            "grouped",
            "SessionStart",
            "additionalContext",
            timeout_units_per_second=1000,
            events=events.GEMINI_CLI,
            personal="~/.gemini/settings.json",
            drops_start=True,
            restarts=False,
            compaction_mark='"removeIds":["',  # not always the first key of its patch
        ),
        mcp=Mcp(".gemini/settings.json", personal="~/.gemini/settings.json"),
        signs=("GEMINI.md", ".gemini", "~/.gemini"),
        aliases=("gemini",),
        nested=(("GEMINI.md",),),
        tested="tested",
    ),
    Host(
        "qwen-code",
        "Qwen Code",
        "QWEN.md",
        always=("QWEN.md", "AGENTS.md", ".qwen/QWEN.local.md", ".qwen/rules/**/*.md"),
        imports="paths",
        hook=Hook(
            ".qwen/settings.json",
            "grouped",
            "SessionStart",
            "additionalContext",
            events=events.QWEN_CODE,
            personal="~/.qwen/settings.json",
            drops_start=True,
            windows_shell="bash",
            extra={"shell": "bash"},
        ),
        mcp=Mcp(".qwen/settings.json", personal="~/.qwen/settings.json"),
        signs=("QWEN.md", ".qwen", "~/.qwen"),
        home=("~/.qwen", "QWEN_HOME"),
        aliases=("qwen",),
        rule_folders=(".qwen/rules",),
        tested="tested",
    ),
    Host(
        "hermes",
        "Hermes",
        ".hermes.md",
        first_of=(
            (".hermes.md",),
            ("HERMES.md",),
            ("AGENTS.md",),
            ("CLAUDE.md",),
            (".cursorrules", ".cursor/rules/*.mdc"),
        ),
        limit=Limit(20_000, "characters"),  # its floor; a model with a large window gets more
        overflow="drops the middle",
        framing=len("## .cursorrules\n\n"),
        scans=True,
        hook=Hook(
            "~/.hermes/config.yaml",
            "hermes",
            "pre_llm_call",
            "context",
            Limit(10_000, "characters"),
            typed=False,
            events=events.HERMES,
            restarts=False,
        ),
        mcp=Mcp("~/.hermes/config.yaml", "mcp_servers", strips_environment=True),
        signs=(".hermes.md", "HERMES.md", "~/.hermes"),
        home=("~/.hermes", "HERMES_HOME"),
        windows_home="hermes",
        nested=(("AGENTS.md",), ("CLAUDE.md",)),
        tested="tested in part",
    ),
    Host(
        "cursor",
        "Cursor",
        ".cursorrules",
        always=(".cursorrules", "AGENTS.md", ".cursor/rules/*.mdc"),
        hook=Hook(
            ".cursor/hooks.json",
            "flat",
            "sessionStart",
            "additional_context",
            typed=False,
            also_runs="claude-code",
            events=events.CURSOR,
            personal="~/.cursor/hooks.json",
            restarts=False,
        ),
        mcp=Mcp(".cursor/mcp.json", personal="~/.cursor/mcp.json"),
        nested=(("AGENTS.md",),),
        rule_folders=(".cursor/rules",),
        signs=(".cursorrules", ".cursor", "~/.cursor"),
    ),
    Host(
        "copilot",
        "Copilot",
        ".github/copilot-instructions.md",
        always=(".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md", "GEMINI.md"),
        imports="paths",
        hook=Hook(
            ".github/hooks/perseus.json",
            "flat",
            "sessionStart",
            "additionalContext",
            Limit(10 * 1024 * 1024, "bytes"),
            command_key="bash",
            timeout_key="timeoutSec",
            also_runs="claude-code",
            events=events.COPILOT,
            personal="~/.copilot/hooks/perseus.json",
            names_event=False,
            powershell_key="powershell",
            drops_start=True,
            restarts=False,
            compaction_mark='"type":"session.compaction_complete","data":{"success":true',
            races_start=True,
        ),
        mcp=Mcp(".github/mcp.json", personal="~/.copilot/mcp-config.json", strips_environment=True),
        signs=(".github/copilot-instructions.md", ".github/hooks", "~/.copilot"),
        home=("~/.copilot", "COPILOT_HOME"),
        aliases=("copilot-cli",),
        nested=(("AGENTS.md", "CLAUDE.md", "GEMINI.md"),),
        rule_folders=(".github/instructions", ".claude/rules"),
        tested="tested",
    ),
    Host(
        "vscode",
        "VS Code",
        always=(".github/copilot-instructions.md", "AGENTS.md", "CLAUDE.md"),
        hook=Hook(
            ".github/hooks/perseus-vscode.json",
            "listed",
            "SessionStart",
            "additionalContext",
            also_runs="claude-code",
            events=events.VSCODE,
            personal="~/.copilot/hooks/perseus-vscode.json",
            powershell_key="windows",
            restarts=False,
        ),
        mcp=Mcp(".vscode/mcp.json", "servers", {"type": "stdio"}, personal="{app}/Code/User/mcp.json"),
        signs=(".vscode/mcp.json",),
        rule_folders=(".github/instructions", ".claude/rules"),
    ),
    Host(
        "opencode",
        "opencode",
        "AGENTS.md",
        first_of=(("AGENTS.md",), ("CLAUDE.md",)),
        hook=Hook(
            ".opencode/plugins/perseus.js",
            "script",
            "SessionStart",
            "context",
            events=events.CODEX,
            personal="~/.config/opencode/plugins/perseus.js",
            drops_start=True,
        ),
        mcp=Mcp(
            "opencode.json", "mcp", {"type": "local"}, command_is_list=True, personal="~/.config/opencode/opencode.json"
        ),
        nested=(("AGENTS.md",), ("CLAUDE.md",)),
        signs=("opencode.json", "opencode.jsonc", ".opencode", "~/.config/opencode"),
        tested="tested",
    ),
)
HOSTS = Hosts((*_WITH_HOOK, *WITHOUT_HOOK))

# Several hosts read some of these. Each stands for the host that it is named for.
_NAMED_FOR = {
    "CLAUDE.md": "claude-code",
    "CLAUDE.local.md": "claude-code",
    ".claude/rules/*.md": "claude-code",
    "AGENTS.md": "codex",
    "AGENTS.override.md": "codex",
    "AGENTS.local.md": "rovodev",
    "GEMINI.md": "gemini-cli",
    "QWEN.md": "qwen-code",
    ".hermes.md": "hermes",
    "HERMES.md": "hermes",
    ".cursorrules": "cursor",
    ".cursor/rules/*.mdc": "cursor",
    "copilot-instructions.md": "copilot",
    ".windsurf/rules/*.md": "windsurf",
    ".devin/rules/*.md": "windsurf",
}


def find_host(name: str) -> Host:
    """The host with this name or alias. Raises `UsageError` if there is none."""
    for host in HOSTS.each():
        if name.lower() in (host.name, *host.aliases):
            return host
    meant = closest(name, HOSTS)
    hint = f"did you mean {meant}?" if meant else f"the assistants are {', '.join(HOSTS)}"
    raise UsageError(f"unknown assistant {name}", hint)


def host_for_output(output: Path) -> Host | None:
    return next((HOSTS[name] for pattern, name in _NAMED_FOR.items() if output.match(pattern)), None)
