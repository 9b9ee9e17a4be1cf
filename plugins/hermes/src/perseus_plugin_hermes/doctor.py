"""What `perseus doctor` says about the provider, where Hermes is set to use it."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from perseus_core import (
    DataKind,
    Diagnostic,
    DirectiveError,
    Engine,
    expand_home,
    hookimpl,
    parse_data,
    read_text_file,
)

from .install import provider_files
from .provider.host import NAME
from .provider.settings import TOKEN_VARIABLE, Settings, settings_from

_INSTALL = "run `perseus install hermes --memory`"
_LIST_TOOLS = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).encode()


@hookimpl
def perseus_doctor_checks(engine: Engine) -> list[Diagnostic]:
    home = expand_home(engine.environ.get("HERMES_HOME") or "~/.hermes", engine.environ)
    config = _read(home / "config.yaml", "yaml")
    memory = _section(config, "memory")
    if memory.get("provider") != NAME:
        return []
    # Hermes lets its .env stand over the environment.
    settings = settings_from({**engine.environ, **_read(home / ".env", "dotenv")}.get, _section(memory, NAME))
    return [_check_files(home / "plugins" / NAME), _check_vault(engine, settings, home), *_check_mode(settings, config)]


def _check_files(folder: Path) -> Diagnostic:
    try:
        is_current = all(read_text_file(folder / name) == text for name, text in provider_files().items())
    except DirectiveError:
        return Diagnostic("error", f"Hermes is set to use {NAME}, but files are missing from {folder}", _INSTALL)
    if not is_current:
        return Diagnostic("warning", f"Hermes has another version of {NAME}", _INSTALL)
    return Diagnostic("ok", f"Hermes has this version of {NAME}")


def _check_vault(engine: Engine, settings: Settings, home: Path) -> Diagnostic:
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    headers |= {"Authorization": f"Bearer {settings.token}"} if settings.token and settings.token.isprintable() else {}
    try:
        status = (
            engine.context()
            .http(settings.url, method="POST", headers=headers, body=_LIST_TOOLS, timeout=3, max_bytes=0, trusted=True)
            .status
        )
    except DirectiveError as error:
        hint = "start it with `perseus vault serve --transport http`"
        return Diagnostic("warning", f"Hermes cannot reach its Vault: {error.message}", hint)
    if status in (401, 403):
        return Diagnostic("error", "the Vault rejects Hermes's token", f"set {TOKEN_VARIABLE} in {home / '.env'}")
    # A server that keeps sessions answers 400 to a request outside one.
    if status not in (200, 400):
        return Diagnostic("warning", f"Hermes's Vault at {settings.url} answers HTTP {status}", "check its URL")
    return Diagnostic("ok", f"Hermes's Vault answers at {settings.url}")


def _check_mode(settings: Settings, config: dict[str, Any]) -> Iterator[Diagnostic]:
    mode = settings.authority_mode
    if mode not in ("off", "shadow", "enforce"):
        yield Diagnostic("error", f"the authority mode {mode} blocks every tool", "use off, shadow or enforce")
    elif mode != "off" and NAME not in (_section(config, "plugins").get("enabled") or ()):
        yield Diagnostic("warning", f"{mode} mode may miss Hermes's cron jobs", f"run `hermes plugins enable {NAME}`")


def _read(path: Path, kind: DataKind) -> dict[str, Any]:
    try:
        data = parse_data(read_text_file(path), kind, as_written=False)
    except DirectiveError:
        return {}
    return data if isinstance(data, dict) else {}


def _section(data: dict[str, Any], name: str) -> dict[str, Any]:
    return data[name] if isinstance(data.get(name), dict) else {}
