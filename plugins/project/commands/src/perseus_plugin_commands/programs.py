"""The programs that a command starts, which `@toolchain` looks for."""

import re

from perseus_plugin_commands.purposes import Meaning
from perseus_plugin_commands.shell import calls

_CARGO_S_OWN = (
    "add|bench|build|check|clean|clippy|doc|fetch|fix|fmt|generate-lockfile|install|metadata|miri|package|run|rustc|"
    "rustdoc|test|tree|uninstall|update|vendor|xtask"
)
_INSTALLED_APART = (
    rf"(?m)^(?:cargo (?:\+\S+ )?(?!(?:{_CARGO_S_OWN})(?: |$))([a-z][\w-]+)|"
    r"(golangci-lint|goimports|gofumpt|gotestsum|staticcheck|revive|"
    r"shellcheck|shfmt|swiftlint|clang-format|wasm-pack|taplo))(?: |$)"
)


def programs_of(line: str, meaning: Meaning) -> list[str]:
    """What the shell must find: the line's own, and well-known tools that its script calls and does not install."""
    text = f"{line}\n{meaning.text if meaning.script and line.startswith(meaning.script.line.split()[0]) else ''}"
    text = meaning.text if meaning.runner == "cargo" else text  # an alias is no program
    found = [f"cargo-{one}" if one else other for one, other in re.findall(_INSTALLED_APART, text)]
    inner = [] if re.search(r"\b(?:go|cargo|brew) (?:b?install|get)\b|\bcurl ", text) else found
    return list(dict.fromkeys([*(call.program for call in calls(line)), *inner]))
