"""Hashes, which are all that the Vault and the Ledger learn of a call's arguments and result."""

import hashlib
import json


def canonical_json(value: object) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), default=repr)


def digest(value: object) -> str:
    return hashlib.sha256(canonical_json(value).encode()).hexdigest()
