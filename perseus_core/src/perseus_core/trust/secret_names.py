"""Which names of variables and keys mean that the value is a secret."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase

HINTS = ("secret", "key", "token", "pass", "pwd", "credential", "certificate", "auth")
"""Every built-in secret name holds one of these, which makes a cheap first test."""

_ENDINGS = ("password", "passwd", "passphrase", "secret", "token", "apikey", "credential", "credentials")
_LATER_PARTS = frozenset({"key", "keys", "secrets", "passwords", "certificate", "certificates"})
_LAST_PARTS = frozenset({"pass", "pwd"})


def name_parts(name: str) -> list[str]:
    """`dbPassword` and `DB_PASSWORD` both give ["db", "password"]."""
    return re.findall(r"[a-z]+", name.lower() if name.isupper() else re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())


def is_secret_name(name: str, globs: Sequence[str] = ()) -> bool:
    """By whole parts of the name, so `API_KEY` is one and `MY_KEYBOARD` and `max_tokens` are not."""
    lowered = name.lower()
    if any(fnmatchcase(lowered, glob) for glob in globs):
        return True
    if not any(hint in lowered for hint in HINTS):
        return False
    parts = name_parts(name)
    return (
        any(part.endswith(_ENDINGS) for part in parts)
        or not _LATER_PARTS.isdisjoint(parts[1:])
        or (len(parts) > 1 and parts[-1] in _LAST_PARTS)
        or parts[:2] == ["docker", "auth"]
    )
