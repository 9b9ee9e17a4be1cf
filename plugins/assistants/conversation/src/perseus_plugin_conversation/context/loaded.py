"""The text that an assistant has without the hook: its context files."""

import os
from collections.abc import Iterator
from pathlib import Path

from perseus_core import (
    DirectiveError,
    FenceTracker,
    front_matter,
    outside_code_spans,
    read_text_file,
    real_path,
)
from perseus_plugin_conversation.moment import Moment
from perseus_plugin_hosts import Host, as_configured, chain_above, loaded_files

_LARGEST_FILE = 4 * 1024 * 1024
_IMPORT_HOPS = 4


def loaded_texts(moment: Moment) -> dict[str, str]:
    """By file name. In doubt a file counts as not loaded: a repeat costs less than a gap."""
    host, workspace = as_configured(moment.host, moment.engine), moment.workspace
    files = loaded_files(host, workspace)
    if host.name == "hermes" and moment.folder != workspace:  # it looks upward only for files of its own
        files = [file for file in files if "hermes" in file.name.lower()]
    texts = {file: text for file in files if _is_unconditional(file, text := _read(file))}
    above = "".join(map(_read, chain_above(host, workspace))) if texts else ""
    texts = {file: part for file, text in texts.items() if (part := _arriving(host, above, text))}
    importers = list(texts)
    for _ in range(_IMPORT_HOPS if host.imports else 0):
        imported = dict.fromkeys(file for one in importers for file in _imports(one, texts[one]))
        importers = [file for file in imported if file not in texts and file.is_relative_to(workspace)]
        texts |= {file: _read(file) for file in importers}
    return {file.relative_to(workspace).as_posix(): text for file, text in texts.items() if text}


def _read(file: Path) -> str:
    try:
        return read_text_file(file, _LARGEST_FILE)
    except DirectiveError:
        return ""


def _is_unconditional(file: Path, text: str) -> bool:
    """A rule file can apply only to some paths, or only on request."""
    header = found[0] if (found := front_matter(text)) else ""
    return "alwaysApply: true" in header if file.suffix == ".mdc" else "\npaths:" not in header


def _arriving(host: Host, above: str, text: str) -> str:
    """The part of a file that surely reaches the model, after the text `above` it."""
    if host.scans:
        from perseus_plugin_hosts import first_trigger

        if first_trigger(above + text):
            return ""
    if (limit := host.limit) is None or limit.measure(above + text) <= limit.size:
        return text
    if not host.overflow.startswith("cuts the rest"):
        return ""
    # The file may have Windows line ends, which count for it and are gone from this text.
    start = limit.start_of((above + text).replace("\n", "\r\n"), limit.size).replace("\r\n", "\n")
    return start[len(above) : start.rfind("\n") + 1]


def _imports(file: Path, text: str) -> Iterator[Path]:
    fences = FenceTracker()
    for line in text.split("\n") if "@" in text else ():
        if not fences.covers(line) and "@" in line:
            words = (word for start, end in outside_code_spans(line) for word in line[start:end].split())
            paths = (os.path.normpath(file.parent / word[1:]) for word in words if word.startswith("@"))
            yield from (Path(path) for path in paths if real_path(path, file.parent))
