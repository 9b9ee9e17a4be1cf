"""The names that a pack's `profile`, `assistant` and `trust_profile` take."""

from collections.abc import Iterator, Mapping

from perseus_plugin_hosts import HOSTS

GENERIC = "generic"
TRUST_PROFILES = ("strict", "balanced", "power-user")


class _Profiles(Mapping[str, str]):
    """A view of the hosts, since listing them all asks the plugins, and every hook reads the pack."""

    def __getitem__(self, name: str) -> str:
        if output := "live-context.md" if name == GENERIC else HOSTS[name].output:
            return output
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return iter([GENERIC, *(host.name for host in HOSTS.each() if host.output)])

    def __len__(self) -> int:
        return sum(1 for _ in self)


PROFILES = _Profiles()
"""Each profile's output."""
