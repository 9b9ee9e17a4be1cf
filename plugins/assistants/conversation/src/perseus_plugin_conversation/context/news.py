"""What has changed between the render that a model holds and the present one."""

import re
from collections.abc import Callable
from itertools import groupby

from perseus_core import Document, Record, Segment, code_span
from perseus_plugin_conversation.context.difference import without_known
from perseus_plugin_conversation.context.snapshot import pieces_of
from perseus_plugin_conversation.context.watching import is_clock, timeless

_HEADING = r"(?m)^#{1,6} .*"
_ITEM = r"(?m)^- .*(?:\n +.*)*\n?"
_EARLIER_COMMITS = r"(?m)^- Earlier commits:.*\n((?: +.*\n?)+)"
_POINTER = r"(?m)^> Memory: earlier.*\n"
_RECALL, _INBOX = "memory", "inbox"
_START_OF_MEMORY = 100
_MOST_WITHDRAWN = 5
_LONGEST_WITHDRAWN = 120


def changes(
    held: list[list[str]], document: Document, has_heard: Callable[[str], bool], *, with_clock: bool
) -> list[Segment]:
    """The passages that are new, with a list of those that are gone."""
    now = {key: (text, record) for key, text, record in pieces_of(document) if key}

    def brought_forward(key: str, old: str) -> str:
        text, record = now.get(key, ("", None))
        return text if record and _is_no_news(old, text, record, with_clock) else old

    told = [(key, brought_forward(key, text)) for key, text in held]
    known = "".join(text for _, text in told)
    if known == document.text:
        return []
    segments, headings = document.segments, re.findall(_HEADING, document.text)
    earlier = re.findall(_HEADING, known)
    # Under a renamed heading the same value may mean something else, so there it is told again.
    if {*earlier} <= {*headings} or {*headings} <= {*earlier}:
        segments, known = _without_settled(document, told, has_heard)
        known += "".join(f"\n\n{heading}" for heading in headings if heading not in earlier)
    segments = without_known(segments, {"": known})[0]
    lasting = (f"{_RECALL} ", f"{_INBOX} ")  # what was said stays true when it is no longer listed
    gone = [text for key, text in held if not (now.get(key, ("",))[0].strip() or key.startswith(lasting))]
    if withdrawn := _withdrawn(gone, document.text):
        segments.append(Segment("\n" * bool(segments) + f"No longer in the context:\n{withdrawn}", authored=True))
    return segments


def _without_settled(
    document: Document, told: list[tuple[str, str]], has_heard: Callable[[str], bool]
) -> tuple[list[Segment], str]:
    """The render and the model's text, both less the data that it has, whatever changed beside that."""
    olds = dict(told)
    segments: list[Segment] = []
    settled = set()
    groups = (list(group) for _, group in groupby(document.segments, lambda segment: segment.record))
    for (key, text, record), group in zip(pieces_of(document), groups, strict=True):
        if record is None:  # the pointer to the memories comes with the model's own first one, and says nothing new
            segments += [one for one in group if one.authored or not re.search(_POINTER, one.text)]
        elif record.inline or any(one.authored and one.text.strip() for one in group):
            segments += group
        elif text != olds.get(key) and (new := _unheard(record.name, text, olds.get(key, ""), has_heard)):
            segments.append(group[0]._replace(text=_without_same_lists(new, olds.get(key, "")), authored=False))
        else:
            settled.add(key)
    return segments, re.sub(_POINTER, "", "".join(text for key, text in told if key not in settled))


def _unheard(directive: str, text: str, old: str, has_heard: Callable[[str], bool]) -> str:
    """Memories and messages are told one by one, and each once."""
    items = re.findall(_ITEM, text)
    if directive == _RECALL:  # one comes and goes with the work at hand, and may have been offered at a prompt
        heard = [item for item in items if has_heard(item.partition(" (data")[0][:_START_OF_MEMORY])]
    elif directive == _INBOX:  # its mark changes when somebody reads it
        heard = [item for item in items if item.split(" ", 2)[-1].strip() in old]
    else:
        return text
    rest = _without(text, heard)
    return rest if not heard or re.search(_ITEM, rest) else ""


def _without_same_lists(new: str, old: str) -> str:
    """A changed file is no reason to list the commits again."""
    lists, earlier = ([item.strip() for item in re.findall(_ITEM, text) if "\n " in item] for text in (new, old))
    rest = _without(new, lists)
    if "```" in new:
        return new
    if lists and lists == earlier and rest.strip():
        return rest
    # Nor is a branch's own commit a reason to list those before the branch.
    before = re.search(_EARLIER_COMMITS, new)
    return _without(new, [before[0]]) if before and {*before[1].splitlines()} <= {*old.splitlines()} else new


def _without(text: str, items: list[str]) -> str:
    unwanted = {item.strip() for item in items}
    rest = re.sub(_ITEM, lambda item: "" if item[0].strip() in unwanted else item[0], text)
    return rest if text.endswith("\n") else rest.removesuffix("\n")


def _is_no_news(old: str, new: str, record: Record, with_clock: bool) -> bool:
    if is_clock(record):
        return not with_clock
    return record.volatile and timeless(old) == timeless(new)


def _withdrawn(texts: list[str], current: str) -> str:
    """Nothing takes the place of these lines, so the model would go on believing them."""
    lines = dict.fromkeys(line.strip() for text in texts for line in text.split("\n"))
    gone = [line for line in lines if re.search(r"\w", line) and line[0] not in "#`" and line not in current]
    listed = [code_span(line[:_LONGEST_WITHDRAWN]) for line in gone[:_MOST_WITHDRAWN]]
    rest = [f"and {len(gone) - _MOST_WITHDRAWN} more lines"] * (len(gone) > _MOST_WITHDRAWN)
    return "".join(f"- {line}\n" for line in listed + rest)
