# mypy: disable-error-code="import-not-found"
"""Everything that the provider asks of Hermes. Imports wait until use, as some are slow."""

import os
from pathlib import Path
from typing import Any

NAME = "perseus-vault"


def home() -> Path:
    from hermes_constants import get_hermes_home

    return Path(get_hermes_home())


def environment(name: str, *, secret: bool = False) -> str | None:
    """A variable of the active profile: one gateway may serve several, each with its own `.env`."""
    from agent.secret_scope import UnscopedSecretError, get_secret

    try:
        value: str | None = get_secret(name)
    except UnscopedSecretError:
        value = None
    return value if value or secret else os.environ.get(name)


def own_config() -> dict[str, Any]:
    from hermes_cli.config import cfg_get, load_config_readonly

    section = cfg_get(load_config_readonly(), "memory", NAME)
    return section if isinstance(section, dict) else {}


def save_own_config(values: dict[str, Any], hermes_home: str) -> None:
    from hermes_cli.config import load_config, save_config
    from hermes_constants import reset_hermes_home_override, set_hermes_home_override

    override = set_hermes_home_override(hermes_home)
    try:
        config = load_config()
        config["memory"] = {**(config.get("memory") or {}), NAME: {**own_config(), **values}}
        save_config(config)
    finally:
        reset_hermes_home_override(override)


def without_recalled_memory(text: str) -> str:
    from agent.memory_manager import sanitize_context

    return str(sanitize_context(text))


def starting_directory() -> Path:
    return Path(os.environ.get("TERMINAL_CWD") or ".").expanduser().absolute()


def terminal_directory(task_id: str) -> Path:
    """Where the session's next command runs, after any `cd` of its earlier ones."""
    from tools.approval import get_current_session_key
    from tools.terminal_tool import get_session_cwd

    recorded = get_session_cwd(get_current_session_key(default="") or task_id) or get_session_cwd(task_id)
    return Path(recorded) if recorded else starting_directory()


def plugin_manager() -> Any:
    from hermes_cli.plugins import get_plugin_manager

    return get_plugin_manager()


def approves_unasked() -> bool:
    """Whether Hermes would answer yes without showing anyone a prompt."""
    from tools.approval import is_approval_bypass_active
    from utils import env_var_enabled

    return bool(is_approval_bypass_active() or env_var_enabled("HERMES_CRON_SESSION"))


def ask_approval(tool_name: str, reason: str, rule_key: str) -> bool:
    from tools.approval import request_tool_approval

    return request_tool_approval(tool_name, reason, rule_key=rule_key).get("approved") is True
