"""The `perseus-vault` MemoryProvider.

This folder is copied into Hermes and runs in Hermes's environment. It may import only the standard library,
Hermes and httpx (which Hermes requires), and Hermes's loader needs it flat.
"""

import logging
import os
from typing import Any


def register(ctx: Any) -> None:
    """Hermes calls this from its memory loader and, where the plugin is enabled, from its plugin loader."""
    # Not left to `initialize`: Hermes carries on without a provider that fails to start.
    _guard_tools()
    if hasattr(ctx, "register_memory_provider"):
        from .memory import PerseusVaultProvider

        ctx.register_memory_provider(PerseusVaultProvider())


def _guard_tools() -> None:
    mode = os.environ.get("PERSEUS_VAULT_AUTHORITY_MODE") or "off"
    try:
        from .settings import load_settings

        mode = load_settings().authority_mode
        if mode != "off":
            from .middleware import install_middleware

            install_middleware()
    except Exception as error:
        if mode not in ("off", "shadow"):
            # Hermes swallows any Exception from a plugin, and would go on unguarded.
            raise SystemExit(f"perseus-vault cannot enforce authority, so Hermes stops: {error!r}") from error
        logging.getLogger(__name__).exception("perseus-vault cannot record actions")
