"""What the embedded Vault has to offer. Its client and tools take longer to load than the search takes."""

from contextlib import closing
from pathlib import Path

from perseus_plugin_vault.backend import GLOBAL_WEIGHT
from perseus_plugin_vault.entity import Entity
from perseus_plugin_vault.recall import Request, search
from perseus_plugin_vault.sqlite.store import SqliteStore
from perseus_plugin_vault.vault import Vault


def relevant_entities(file: Path, situation: str, limit: int, workspace: str | None) -> list[Entity]:
    """The hits of a keyword recall, in this workspace and among the global memories, that clear the floor."""
    request = Request(situation, limit, workspace=workspace, scope_weight=GLOBAL_WEIGHT, only_relevant=True)
    with closing(SqliteStore(file)) as store:
        return search(Vault(store, mask=lambda value: value), request, limit).entities[:limit]
