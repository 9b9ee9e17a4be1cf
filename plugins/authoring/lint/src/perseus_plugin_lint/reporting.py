"""The forms in which `perseus check` prints a finding."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from perseus_core import git_root, visible

if TYPE_CHECKING:
    from perseus_core import Diagnostic


def in_order(finding: Diagnostic) -> tuple[str, int, int, str]:
    return shown_name(finding.file), finding.line, finding.column, finding.message


def as_line(finding: Diagnostic) -> str:
    place = f"{shown_name(finding.file)}:{max(finding.line, 1)}:{finding.column}: " if finding.file else ""
    return f"{place}{finding.level}: {_with_hint(finding)} [{finding.code}]"


def as_annotation(finding: Diagnostic) -> str:
    """A workflow command. GitHub wants the file named from the repository's root."""

    def escaped(text: str, also: str = "") -> str:
        return "".join(f"%{ord(one):02X}" if one in f"%\r\n{also}" else one for one in text)

    place: dict[str, object] = {}
    if file := finding.file:
        root = git_root(file.parent)
        name = file.relative_to(root).as_posix() if root and file.is_relative_to(root) else shown_name(file)
        place = {"file": name, "line": max(finding.line, 1), "col": finding.column}
    fields = ",".join(f"{key}={escaped(str(value), ':,')}" for key, value in (place | {"title": finding.code}).items())
    return visible(f"::{finding.level} {fields}::{escaped(_with_hint(finding))}")


def as_json_object(finding: Diagnostic) -> dict[str, Any]:
    place = {"file": shown_name(finding.file), "line": max(finding.line, 1), "column": finding.column}
    return place | {"level": finding.level, "code": finding.code, "message": finding.message, "hint": finding.hint}


def shown_name(file: Path | None) -> str:
    return str(file or "").removeprefix(os.path.join(os.getcwd(), ""))


def _with_hint(finding: Diagnostic) -> str:
    return f"{finding.message} ({finding.hint})" if finding.hint else finding.message
