"""Settings: `PERSEUS_VAULT_<NAME>` in the environment, else `<name>` under `memory.perseus-vault`."""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from . import host

DEFAULT_URL = "http://127.0.0.1:8767/message"
TOKEN_VARIABLE = "PERSEUS_VAULT_MCP_TOKEN"
_VARIABLES = {
    "token": TOKEN_VARIABLE,
    "workspace_hash": "PERSEUS_VAULT_WORKSPACE",
    "ledger_url": "LEDGER_PROVENANCE_URL",
    "ledger_api_key": "LEDGER_API_KEY",
}
_SECRETS = (TOKEN_VARIABLE, "LEDGER_API_KEY")

SETUP_FIELDS: list[dict[str, Any]] = [
    {"key": "url", "description": "The Vault's address", "default": DEFAULT_URL},
    {"key": "token", "description": "The Vault's token", "secret": True, "required": True, "env_var": TOKEN_VARIABLE},
    {"key": "workspace_hash", "description": "A workspace to keep these memories in (blank: the global one)"},
]


class Settings(NamedTuple):
    url: str = DEFAULT_URL
    token: str = ""
    workspace_hash: str = ""
    agent_id: str = "hermes"
    authority_mode: str = "off"
    approver_principal: str = ""
    authority_scope: str = ""
    authority_external_ref: str = ""
    authority_tool_capabilities_json: str = "{}"
    ledger_url: str = ""
    ledger_api_key: str = ""


def _variable_for(name: str) -> str:
    return _VARIABLES.get(name, f"PERSEUS_VAULT_{name.upper()}")


def load_settings() -> Settings:
    return settings_from(lambda variable: host.environment(variable, secret=variable in _SECRETS), host.own_config())


def settings_from(environment: Callable[[str], str | None], config: dict[str, Any]) -> Settings:
    found = {name: environment(_variable_for(name)) or _as_text(config.get(name)) for name in Settings._fields}
    settings = Settings(**{name: value.strip() for name, value in found.items() if value.strip()})
    url = settings.url.rstrip("/") + "/message" if re.fullmatch(r"\w+://[^/]+/?", settings.url) else settings.url
    return settings._replace(url=url, authority_mode=settings.authority_mode.lower())


def _as_text(value: Any) -> str:
    # YAML reads a bare `off` as false.
    if value is None or value is False:
        return ""
    return json.dumps(value) if isinstance(value, dict) else str(value)
