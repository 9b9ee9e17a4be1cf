"""A statement in prose that the project contradicts."""

from typing import NamedTuple

from perseus_plugin_lint.references.mentions import Mention


class Rot(NamedTuple):
    mention: Mention
    code: str
    message: str
    hint: str
    subject: str
    """What is wrong; one finding a line is enough for it."""
    correction: str = ""
    """Set only where the finding is certain: the rest of a sentence that starts with the file's name."""
    replacement: str = ""
    """What `--fix` writes in place of the mention's text."""


def dead_path(name: str, mention: Mention, verdict: str, hint: str) -> Rot:
    code = "dead-link" if mention.kind == "link" else "dead-path"
    return Rot(mention, code, f"{name}{'/' * mention.text.endswith('/')} {verdict}", hint, name)
