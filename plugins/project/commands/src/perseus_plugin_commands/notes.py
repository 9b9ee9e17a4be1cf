"""What else a command needs, or leaves undone: the few words beside it, and the programs that it starts."""

import re

from perseus_plugin_commands.candidates import USUAL, Candidate, Evidence
from perseus_plugin_commands.ci_setup import set_up_by_ci
from perseus_plugin_commands.purposes import Meaning
from perseus_plugin_commands.shell import PLACEHOLDER, calls
from perseus_plugin_manifests import conventions_of, python_tool

_STARTS_A_PROGRAM = (
    r"(?:^|&& )(?:cargo run|go run|swift run|node |bun \S+[./]|php \S+$|bundle exec \w+/|(?:\w+ run )?[\w-]+$)"
)
# It builds the client itself, or a tag may leave the client out.
_NEEDS_NO_CLIENT = r"\b(?:npm|pnpm|yarn|bun)\b.* build|-tags\b"
_INSTALLED_APART = (
    r"(?m)^(?:cargo (?:\+\S+ )?(nextest|insta|deny|audit|hack|llvm-cov|tarpaulin|machete|udeps|watch)|"
    r"(golangci-lint|goimports|gofumpt|gotestsum|staticcheck|revive|shellcheck|swiftlint))(?: |$)"
)


def programs_of(line: str, meaning: Meaning) -> list[str]:
    """What the shell must find: the line's own, and well-known tools that its script calls and does not install."""
    text = f"{line}\n{meaning.text if meaning.script and line.startswith(meaning.script.line.split()[0]) else ''}"
    found = [f"cargo-{one}" if one else other for one, other in re.findall(_INSTALLED_APART, text)]
    inner = [] if re.search(r"\b(?:go|cargo|brew) (?:b?install|get)\b|\bcurl ", text) else found
    return list(dict.fromkeys([*(call.program for call in calls(line)), *inner]))


def note_on(candidate: Candidate, line: str, tests: list[Candidate], evidence: Evidence) -> str:
    """`tests` are the briefed commands for all tests."""
    folder = evidence.folder
    purpose, stack = candidate.purpose, candidate.meaning.stack
    first = next((row[2] for row in folder.once(conventions_of) if row[1] == "prepare" and stack in ("", row[0])), "")
    text = f"{line}\n{candidate.meaning.text}"
    is_prepared = first in text or re.search(_NEEDS_NO_CLIENT, text)
    test = next((one for one in tests if "test" in purpose and (one.meaning.stack == stack or len(tests) == 1)), None)
    in_ci = set_up_by_ci(test, evidence) if test else ""
    notes = {
        f"CI {in_ci}": in_ci and purpose == "test",
        "set up as for all tests": in_ci and purpose == "one test",
        "after the build": "test" in purpose and re.search(r"ctest |meson test |^\./build/", line),
        "pip 25.1 or newer": re.search(r"(?<!uv )pip3? install.* --group", line),
        "an example": purpose == "one test" and not PLACEHOLDER.search(line),
        "only checks": purpose == "format" and candidate.meaning.only_checks,
        "add any arguments": purpose == "run" and candidate.source == USUAL and re.search(_STARTS_A_PROGRAM, line),
        "after `pip install build`": line == "python -m build" and not python_tool(folder, "build"),
        f"after `{first}`": purpose not in ("install", "format") and not is_prepared,
    }
    return ", ".join(note for note, applies in notes.items() if applies)
