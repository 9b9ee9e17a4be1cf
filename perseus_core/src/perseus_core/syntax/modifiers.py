"""`@cache …` and `@tier:N`, which may follow any directive's arguments."""

from perseus_core.errors import ArgumentError
from perseus_core.syntax.nodes import CachePolicy
from perseus_core.syntax.words import Word, value_of
from perseus_core.values import to_float

MOCK_PLACEHOLDER = "(mock — directive skipped)"
_CACHE_WORDS = frozenset({"ttl", "persist", "fingerprint", "nofingerprint", "session", "mock"})


def split_modifiers(words: list[Word]) -> tuple[list[Word], CachePolicy | None, int | None]:
    """The arguments proper, the cache policy and the tier."""
    arguments: list[Word] = []
    cache_words: dict[str, Word] | None = None
    tier = None
    in_cache = False
    for word in words:
        written = word[0]
        if written[0] == "@" and written.lower() == "@cache":
            cache_words, in_cache = cache_words or {}, True
        elif written[0] == "@" and written.lower().startswith("@tier:"):
            if written[6:] not in ("1", "2", "3"):
                raise ArgumentError(f"{written} is not a tier", "the tiers are 1, 2 and 3")
            tier, in_cache = int(written[6:]), False
        elif in_cache and cache_words is not None and (mode := word[1] or written) in _CACHE_WORDS:
            cache_words[mode] = word
        elif in_cache and not word[1]:
            raise ArgumentError(f"{written} is not a cache mode", "use ttl=N, persist, session, nofingerprint or mock")
        else:
            arguments.append(word)
    return arguments, None if cache_words is None else _policy(cache_words), tier


def _policy(words: dict[str, Word]) -> CachePolicy | None:
    if "mock" in words:
        return CachePolicy(mock=value_of(words["mock"]) if words["mock"][1] else MOCK_PLACEHOLDER)
    ttl = None
    if "ttl" in words:
        try:
            ttl = to_float(value_of(words["ttl"]))
        except ValueError:
            raise ArgumentError(f"@cache {words['ttl'][0]} needs a number of seconds", "write ttl=300") from None
    if "nofingerprint" in words and ttl is None:
        return None
    return CachePolicy(ttl, "nofingerprint" not in words, "session" in words)
