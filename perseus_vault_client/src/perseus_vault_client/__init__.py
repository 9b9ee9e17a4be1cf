"""A typed client for any Perseus Vault, over stdio, HTTP or in-process."""

from perseus_vault_client.breaker import CircuitBreaker
from perseus_vault_client.client import Retry, VaultClient
from perseus_vault_client.errors import VaultError, VaultRefusedError, VaultTimeoutError, VaultUnavailableError
from perseus_vault_client.results import Memory, Recall, Receipt, State
from perseus_vault_client.transport import InProcessTransport, Transport

__all__ = [
    "CircuitBreaker",
    "InProcessTransport",
    "Memory",
    "Recall",
    "Receipt",
    "Retry",
    "State",
    "Transport",
    "VaultClient",
    "VaultError",
    "VaultRefusedError",
    "VaultTimeoutError",
    "VaultUnavailableError",
]
