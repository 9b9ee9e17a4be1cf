"""Copying between the embedded stores and PostgreSQL. Each store merges what it is given, so a repeat adds nothing."""

import json
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from perseus_core import Diagnostic, Engine
from perseus_plugin_checkpoints import MAX_KEEP, CheckpointStore, FileCheckpoints
from perseus_plugin_inbox import FileInbox, InboxStore
from perseus_plugin_ledger import JOIN_ON_COPY, LedgerError, LedgerStore, copy_ledger, embedded_store, join_chain
from perseus_plugin_postgres.checkpoints import PostgresCheckpoints
from perseus_plugin_postgres.claims import PostgresClaims
from perseus_plugin_postgres.database import Database
from perseus_plugin_postgres.inbox import PostgresInbox
from perseus_plugin_postgres.ledger import PostgresLedger
from perseus_plugin_postgres.places import Place, other_folders, place_of, unplaced_here, unplaced_on_server
from perseus_plugin_postgres.vault import PostgresVault
from perseus_plugin_store import Bar, Copied, Side
from perseus_plugin_tasks import Claim, FileClaims, Task, read_tasks
from perseus_plugin_vault import (
    GLOBAL,
    Filter,
    SqliteStore,
    Store,
    absorb,
    change_marker,
    database_file,
    pages,
    versions,
)

T = TypeVar("T")
_KINDS = ("checkpoints", "messages", "claims", "memories", "events")
_NAMED = 5


class Copy:
    def __init__(self, engine: Engine, database: Database, to: Side, bar: Bar) -> None:
        self._engine = engine
        self._database = database
        self._is_upload = to == "postgres"
        self._bar = bar
        self._changed = Counter(dict.fromkeys(_KINDS, 0))
        self._findings: list[Diagnostic] = []

    def run(self, folders: Sequence[Path], *, everything: bool) -> Copied:
        self._database.rows("SELECT 1")  # fail on an outage even where there is nothing to copy
        chosen = [*folders, *(other_folders(self._engine, self._database) if everything else ())]
        places = [place_of(self._engine, folder) for folder in dict.fromkeys(chosen)]
        for place in places:
            self._copy_checkpoints(place)
            self._copy_messages(place)
            self._copy_claims(place)
            self._findings += place.ctx.record.diagnostics
        self._copy_memories(places, everything)
        self._copy_ledger()
        self._note_the_rest(places, everything)
        return Copied(dict(self._changed), self._findings)

    def _source_and_target(self, embedded: T, server: T) -> tuple[T, T]:
        return (embedded, server) if self._is_upload else (server, embedded)

    def _copy_checkpoints(self, place: Place) -> None:
        files: CheckpointStore = FileCheckpoints(place.ctx, place.folder)
        source, target = self._source_and_target(files, PostgresCheckpoints(self._database, place.name))
        present = {checkpoint.fingerprint for checkpoint in target.recent()}
        missing = [checkpoint for checkpoint in source.recent() if checkpoint.fingerprint not in present]
        with self._bar("checkpoints", len(missing)) as advance:
            for checkpoint in reversed(missing):
                target.add(checkpoint)
                advance(1)
        self._changed["checkpoints"] += len(missing)
        if missing and 0 < (keep := place.ctx.config[MAX_KEEP]) < len(present) + len(missing):
            message = f"the next checkpoint in {place.name} will drop all but the newest {keep}"
            self._findings.append(Diagnostic("note", message, f"set {MAX_KEEP.key} to 0 to keep all"))

    def _copy_messages(self, place: Place) -> None:
        files: InboxStore = FileInbox(place.ctx, place.folder)
        source, target = self._source_and_target(files, PostgresInbox(self._database, place.name))
        present = {message.fingerprint: message for message in target.messages()}
        news = [
            one for one in source.messages() if not (twin := present.get(one.fingerprint)) or twin.merged(one) != twin
        ]
        with self._bar("messages", len(news)) as advance:
            for message in reversed(news):
                target.add(message)
                advance(1)
        self._changed["messages"] += len(news)

    def _copy_claims(self, place: Place) -> None:
        tasks = read_tasks(place.ctx) if place.ctx.workspace == place.folder else []
        server = PostgresClaims(self._database, place.name)
        stored = server.claims(tasks)
        for task in tasks:
            before = stored.get(task.id, Claim())
            if self._is_upload and task.claim not in (before, Claim()):
                after = self._upload_claim(server, task)
                self._changed["claims"] += after != before
            elif not self._is_upload and task.id in stored and task.status != "completed" and task.claim != before:
                after = self._download_claim(place, task, before)
                self._changed["claims"] += 1
            else:
                continue
            if task.claimed_by not in ("", after.claimed_by):
                owner = after.claimed_by or "nobody"
                message = f"{task.id} of {place.name} is {owner}'s on the server, which stands over {task.claimed_by}"
                self._findings.append(Diagnostic("note", message))

    @staticmethod
    def _upload_claim(server: PostgresClaims, task: Task) -> Claim:
        """A copy takes no task from its owner on the server, unless it is completed."""

        def merged(current: Claim) -> Claim:
            return task.claim if current == Claim() or task.status == "completed" != current.status else current

        return server.update(task, merged)

    @staticmethod
    def _download_claim(place: Place, task: Task, claim: Claim) -> Claim:
        return FileClaims(place.ctx).update(task, lambda current: claim)

    def _copy_memories(self, places: Sequence[Place], everything: bool) -> None:
        file, server = database_file(self._engine), PostgresVault(self._database.address)
        names = dict(self._source_and_target(place.vault_hash, place.name) for place in reversed(places))
        where = Filter(workspaces=None if everything else [GLOBAL, *names])
        if not (file.exists() or (not self._is_upload and server.select(where, limit=1))):
            return
        embedded: Store = SqliteStore(file, change_marker(file))
        with closing(embedded):
            source, target = self._source_and_target(embedded, server)
            wanted = [entity.id for page in pages(source, where) for entity in page]
            left = sum(tally.versions for tally in source.tally() if tally.live) - len(wanted)
            histories = (
                [version._replace(workspace=names.get(version.workspace, version.workspace)) for version in history]
                for entity_id in wanted
                if (history := versions(source, entity_id))
            )
            with self._bar("memories", len(wanted)) as advance:
                changes = absorb(target, histories, advance)
        self._changed["memories"] = changes["created"] + changes["updated"]
        if left > 0 and not everything:
            self._findings.append(Diagnostic("note", f"memories of other workspaces were left: {left:,}", _hint(False)))

    def _copy_ledger(self) -> None:
        embedded: LedgerStore = embedded_store(self._engine)
        source, target = self._source_and_target(embedded, PostgresLedger(self._database))
        with closing(embedded), self._bar("events", _length(source)) as advance:

            def count(events: int) -> None:
                self._changed["events"] += events
                advance(events)

            def join(org_id: str) -> None:
                if added := join_chain(self._engine, source, target, org_id, count):
                    message = f"the two chains of {org_id} differ, so one got the other's events at its end: {added:,}"
                    self._findings.append(Diagnostic("note", message, "both chains and their checkpoints still verify"))

            try:
                copy_ledger(source, target, count, join=join if self._engine.config[JOIN_ON_COPY] else None)
            except LedgerError as error:
                self._findings.append(Diagnostic("error", error.message, error.hint))

    def _note_the_rest(self, places: Sequence[Place], everything: bool) -> None:
        left = unplaced_here(self._engine, places) if self._is_upload else unplaced_on_server(self._database, places)
        if left:
            listed = ", ".join(left[:_NAMED]) + (f" and {len(left) - _NAMED} more" if len(left) > _NAMED else "")
            message = f"the checkpoints, messages or claims of other workspaces were left: {listed}"
            self._findings.append(Diagnostic("warning" if everything else "note", message, _hint(everything)))


def _length(ledger: LedgerStore) -> int:
    """For the progress bar only: what the chains' tips say, which saves reading them."""
    return sum(int(json.loads(tip.value)["event_count"]) for tip in ledger.records("tip"))


def _hint(everything: bool) -> str:
    return "name their folders on this machine" + ("" if everything else ", or add --all")
