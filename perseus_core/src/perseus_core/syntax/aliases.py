"""The user's own names for directives, from `directives.aliases`."""

from collections.abc import Callable, Mapping
from typing import Any

from perseus_core.diagnostics import Diagnostic


def resolve_aliases(
    configured: Mapping[str, Any], is_directive: Callable[[str], bool]
) -> tuple[dict[str, tuple[str, str]], list[Diagnostic]]:
    """Each usable alias with its final target's name and arguments, and a note for each that is not."""
    targets = {name.removeprefix("@"): str(target).strip().removeprefix("@") for name, target in configured.items()}
    problems = {name: "it is a directive's name" for name in targets if is_directive(name.lower())}
    usable = {name: target for name, target in targets.items() if name not in problems}
    aliases = {}
    for name, target in usable.items():
        seen = {name}
        while target in usable and target not in seen:
            seen.add(target)
            target = usable[target]
        if target in seen:
            problems[name] = "it leads back to itself"
        else:
            aliases[name] = target.partition(" ")[::2]
    notes = [
        Diagnostic("note", f"the alias @{name} is ignored: {cause}", "change directives.aliases", code="alias")
        for name, cause in problems.items()
    ]
    return aliases, notes
