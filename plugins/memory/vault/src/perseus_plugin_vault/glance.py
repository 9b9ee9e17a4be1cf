"""Whether the embedded Vault has anything to offer. Its client and tools take longer to load than the search takes."""

from contextlib import closing
from pathlib import Path

from perseus_plugin_vault.backend import GLOBAL_WEIGHT
from perseus_plugin_vault.recall import Request, recall
from perseus_plugin_vault.sqlite.store import SqliteStore
from perseus_plugin_vault.vault import Vault


def has_relevant(file: Path, situation: str, limit: int, workspace: str | None) -> bool:
    """Whether a keyword recall of this many, in this workspace and among the global memories, clears the floor."""
    request = Request(situation, limit, workspace=workspace, scope_weight=GLOBAL_WEIGHT, only_relevant=True)
    with closing(SqliteStore(file)) as store:
        return bool(recall(Vault(store, mask=lambda value: value), request._replace(reinforce=False)).entities)
