"""Doctor checks of the context files that an assistant's settings exclude, or that it reads twice over."""

import os
from collections.abc import Iterator
from itertools import combinations

from perseus_core import Diagnostic, Engine
from perseus_plugin_hosts import Host, as_configured, loaded_files, text_of

_SHORTEST_LINE = 20  # shorter ones, such as headings, are alike by chance
_FEWEST_LINES = 3


def file_findings(host: Host, engine: Engine) -> Iterator[Diagnostic]:
    configured = as_configured(host, engine)
    loaded = loaded_files(configured, engine.workspace)
    for file in loaded_files(host, engine.workspace) if configured.excluded else ():
        if file not in loaded:
            message = f"{host.title} does not load {file.name}, because `claudeMdExcludes` covers it"
            hint = "the hook sends what the source says in its place; other text of that file does not arrive"
            yield Diagnostic("note", message, hint, file, code=f"{host.name}-excluded")
    texts = {os.path.realpath(file): (file, text_of(file)) for file in loaded if "rules" not in file.parts[-3:-1]}
    for (one, text), (other, other_text) in combinations(texts.values(), 2):
        count = len(_lines(text) & _lines(other_text))
        # Copilot drops a file that is the same as another.
        if count >= _FEWEST_LINES and not (host.name == "copilot" and text == other_text):
            names = " and ".join(file.relative_to(engine.workspace).as_posix() for file in (one, other))
            message = f"{host.title} loads both {names}, and so reads {count:,} lines twice"
            yield Diagnostic("note", message, "keep those lines in one of the files", code=f"{host.name}-doubled")


def _lines(text: str) -> set[str]:
    return {line for line in map(str.strip, text.split("\n")) if len(line) >= _SHORTEST_LINE and line[:4] != "<!--"}
