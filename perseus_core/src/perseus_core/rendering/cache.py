"""Results that a source asked to keep: one file for each workspace and policy, read once a render."""

from __future__ import annotations

import hashlib
import json
import os
import time
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from perseus_core.config import keys
from perseus_core.document import Input, Record, Segment
from perseus_core.errors import PerseusError
from perseus_core.files.atomic import remove_abandoned_scratch, write_atomic
from perseus_core.files.text import stamp, variable_stamp
from perseus_core.syntax.nodes import CachePolicy, Use
from perseus_core.version import __version__

if TYPE_CHECKING:
    from perseus_core.engine import Engine

Entry = list[Any]
"""When it was stored, when it may be dropped, its inputs, whether it is volatile, and its (text, authored) parts."""

_KEPT_AT_LEAST = 86400  # a source may raise its ttl after the value is stored
_SESSION_ENTRIES = 10_000
_session: dict[tuple[str, str], Entry] = {}


class Cache:
    def __init__(self, engine: Engine, tier: int) -> None:
        self._engine = engine
        self._tier = tier
        self._added: dict[str, Entry] = {}
        self._default_ttl: float = engine.config[keys.CACHE_TTL]

    def key(self, use: Use) -> str:
        parts = [(call.name, call.text, call.body) for call in use.calls]
        identity = repr((parts, use.inline, use.in_table, use.calls[0].holds_directives and self._tier))
        return hashlib.blake2b(identity.encode("utf-8", "replace"), digest_size=12).hexdigest()

    def get(self, key: str, policy: CachePolicy, record: Record) -> list[Segment] | None:
        entry = _session.get((self._name, key)) if policy.in_memory else self._added.get(key) or self._stored.get(key)
        try:
            stored_at, _, inputs, volatile, parts = entry or []
            age = time.time() - stored_at
            inputs = [Input(*seen) for seen in inputs]
            segments = [Segment(text, record, authored) for text, authored in parts]
        except (ValueError, TypeError):
            return None
        if not 0 <= age < self._lifetime(policy) or (policy.fingerprint and not all(map(self._is_unchanged, inputs))):
            return None
        record.cache_age, record.inputs, record.volatile = age, inputs, volatile
        return segments

    def put(self, key: str, policy: CachePolicy, segments: list[Segment], inputs: list[Input]) -> None:
        now = time.time()
        volatile = any(segment.record and segment.record.volatile for segment in segments)
        stamped = [seen for seen in dict.fromkeys(inputs) if seen.kind not in ("command", "url")]
        parts = [(segment.text, segment.authored) for segment in segments]
        if policy.in_memory:
            if len(_session) >= _SESSION_ENTRIES:
                _session.clear()
            _session[self._name, key] = [now, now, stamped, volatile, parts]
        else:
            self._added[key] = [now, now + max(self._lifetime(policy), _KEPT_AT_LEAST), stamped, volatile, parts]

    def save(self) -> None:
        """Add this render's values to whatever is on disk by now, within `render.max_cache_bytes`."""
        if not self._added:
            return
        limit: int = self._engine.config[keys.MAX_CACHE_BYTES]
        now, room, kept = time.time(), limit // 2, []
        older = {key: entry for key, entry in self._read().items() if key not in self._added}
        for key, entry in reversed((older | self._added).items()):
            with suppress(TypeError, LookupError):
                item = f'"{key}":{json.dumps(entry)}'
                if entry[1] > now and len(item) <= room:
                    kept.append(item)
                    room -= len(item) + 1
        write_atomic(self._file, "{" + ",".join(reversed(kept)) + "}", private=True, durable=False)
        _trim(self._file.parent, limit)

    def _lifetime(self, policy: CachePolicy) -> float:
        if policy.ttl is not None:
            return policy.ttl
        return float("inf") if policy.in_memory else self._default_ttl

    def _is_unchanged(self, seen: Input) -> bool:
        if seen.kind == "variable":
            value = self._engine.environ.get(seen.name)
            return seen.stamp == variable_stamp(value, self._engine.is_secret_name(seen.name))
        return seen.stamp == stamp(seen.name)

    @cached_property
    def _name(self) -> str:
        """Changes with anything that decides what may run or be shown, so a closed gate finds nothing."""
        engine = self._engine
        policy = engine.policy
        layers = [_without_lifetime(layer.data) for layer in (*engine.config.layers, engine.config.overrides)]
        state = (__version__, str(engine.workspace), layers, sorted(policy.approvals.digests))
        identity = repr((state, policy.environment_gate, policy.unattended))
        return hashlib.sha256(identity.encode("utf-8", "replace")).hexdigest()

    @cached_property
    def _file(self) -> Path:
        # Named with a secret of this user's, so that no repository can ship a file that we would read.
        name = hashlib.sha256(_secret(self._engine.home) + self._name.encode()).hexdigest()[:32]
        return Path(self._engine.config[keys.CACHE_DIR], f"values-{name}.json")

    @cached_property
    def _stored(self) -> dict[str, Entry]:
        return self._read()

    def _read(self) -> dict[str, Entry]:
        try:
            entries = json.loads(self._file.read_bytes())
        except (OSError, ValueError):
            return {}
        return entries if isinstance(entries, dict) else {}


def _without_lifetime(data: dict[str, Any]) -> dict[str, Any]:
    section, _, name = keys.CACHE_TTL.key.partition(".")
    return data | {section: {key: value for key, value in (data.get(section) or {}).items() if key != name}}


def _secret(home: Path) -> bytes:
    file = home / "cache" / "secret"
    with suppress(OSError):
        return file.read_bytes()
    secret = os.urandom(32).hex().encode()
    with suppress(PerseusError):
        write_atomic(file, secret, private=True, durable=False)
    return secret


def _trim(folder: Path, limit: int) -> None:
    remove_abandoned_scratch(folder)
    with suppress(OSError):
        files = [(file.stat(), file) for file in folder.glob("values-*.json")]
        for status, file in sorted(files, key=lambda pair: -pair[0].st_mtime):
            limit -= status.st_size
            if limit < 0:
                file.unlink()
