"""A briefing as markdown, within a size."""

from __future__ import annotations

from typing import TYPE_CHECKING

from perseus_core import code_span, visible
from perseus_plugin_commands.briefing import PURPOSES, Briefing, Choice, briefing_of

if TYPE_CHECKING:
    from perseus_core import Context


def briefing_text(briefing: Briefing, max_bytes: int) -> str:
    """What does not fit goes in this order: names of packages, notes, lines of packages, then the last commands."""
    text, lost = _fitted(briefing, max_bytes)
    if not lost:
        return text
    noted = [one for part in (briefing, *briefing.details) for one in part.choices if one.note]
    tries = [_fitted(_without_notes(briefing, noted[kept:]), max_bytes) for kept in range(len(noted), -1, -1)]
    return min(tries, key=lambda one: one[1])[0]


def _without_notes(briefing: Briefing, dropped: list[Choice]) -> Briefing:
    return briefing._replace(
        choices=[one._replace(note="") if one in dropped else one for one in briefing.choices],
        details=[_without_notes(one, dropped) for one in briefing.details],
    )


def _fitted(briefing: Briefing, max_bytes: int) -> tuple[str, int]:
    """The text, and how many lines it has lost."""
    own = [f"- {purpose.capitalize()}: {text}" for purpose, text in _by_purpose(briefing, cites=True)]
    if any(one.stack == "Java" for one in briefing.choices) and not any(
        one.purpose == "install" for one in briefing.choices
    ):
        own.insert(0, "- Install: nothing to run, as the build fetches its dependencies")
    own += [f"- {visible(file)} warns against {code_span(line)}" for line, file in briefing.warnings[:2]]
    own += [f"- Could not be read: {code_span(visible(file))}" for file in briefing.unreadable[:2]]
    if own and briefing.path:
        own.insert(0, f"In {_folder(briefing.path)}:")
    details = [f"- In {_folder(one.path)}: {_in_one_line(one)}" for one in briefing.details if one.choices]
    named, lost = min(len(briefing.packages), 8), 0
    while len((text := "\n".join([*own, *details, *_packages(briefing, named)])).encode()) > max_bytes:
        if named > 3 or (named and not details):
            named -= 1
        else:
            (details or own).pop()
            lost += 1
    return text, lost


def package_text(ctx: Context, package: str) -> str:
    """A package's commands in one line, or nothing if it has none."""
    briefing = briefing_of(ctx, package)
    return f"Commands to run in {_folder(package)}: {_in_one_line(briefing)}" if briefing.choices else ""


def _in_one_line(briefing: Briefing) -> str:
    return "; ".join(f"{purpose} {text}" for purpose, text in _by_purpose(briefing, cites=False))


def _by_purpose(briefing: Briefing, *, cites: bool) -> list[tuple[str, str]]:
    """Without `cites`, only a convention says where it comes from."""
    has_several = len({one.stack for one in briefing.choices} - {"", "Docker", "Git"}) > 1
    lines = []
    for purpose in PURPOSES:
        parts = []
        for one in (one for one in briefing.choices if one.purpose == purpose):
            source = "CI" if "/workflows/" in one.source else visible(one.source)
            source = "" if one.note.startswith(f"{source} ") or one.note.endswith(f" in {source}") else source
            is_of_one_stack = one.stack not in ("Docker", "Git") and not one.line.startswith(
                ("make", "just", "task", "mise")
            )
            stack = one.stack if has_several and cites and is_of_one_stack else ""
            place = f"in {visible(one.folder)}/" if one.folder else "in the top folder"
            shown = (stack, source * (cites or source == "convention"), one.note, place * (one.folder != briefing.path))
            notes = ", ".join(filter(None, shown))
            parts.append(code_span(one.line) + (f" ({notes})" if notes else ""))
        lines += [(purpose, " and ".join(parts))] * bool(parts)
    return lines


def _packages(briefing: Briefing, named: int) -> list[str]:
    if not named:
        return []
    rest = briefing.package_count - named
    return [f"- Packages: {', '.join(map(_folder, briefing.packages[:named]))}" + f" and {rest} more" * bool(rest)]


def _folder(path: str) -> str:
    return code_span(f"{visible(path)}/")
