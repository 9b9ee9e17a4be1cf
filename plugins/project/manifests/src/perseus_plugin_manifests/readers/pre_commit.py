"""pre-commit's hooks, which in many projects are the only way to the linter, formatter and type checker."""

import re

from perseus_plugin_manifests.facts import Reader, when
from perseus_plugin_manifests.folders import Folder, section, strings

_FILE = ".pre-commit-config.yaml"
_CHECKS_CODE = r"ruff.*|black.*|flake8|pylint|mypy|eslint|prettier|golangci-lint|clippy|cpplint|clang-.*"


def hook_names(folder: Folder) -> list[str]:
    """Those that run before a commit."""
    repositories = folder.data(_FILE).get("repos") if _FILE in folder.files else None
    lists = [section(one).get("hooks") for one in repositories] if isinstance(repositories, list) else []
    hooks = [section(hook) for one in lists if isinstance(one, list) for hook in one]
    return [
        str(hook.get("id"))
        for hook in hooks
        if any("commit" in stage for stage in strings(hook.get("stages", "pre-commit")))
    ]


def hook_command(folder: Folder, *names: str) -> str:
    """How to run the first of these hooks that the project has."""
    return next((f"{folder.once(_program)} run {name} --all-files" for name in names if name in hook_names(folder)), "")


def conventions(folder: Folder) -> dict[str, str]:
    checks_code = any(re.fullmatch(_CHECKS_CODE, name) for name in hook_names(folder))
    return {"lint": when(checks_code, f"{folder.once(_program)} run --all-files")}


def _program(folder: Folder) -> str:
    """prek reads the same file, and a project that has moved to it installs nothing else."""
    text = folder.text_of_all("pyproject.toml", "AGENTS.md", "CLAUDE.md", "CONTRIBUTING*", ".github/CONTRIBUTING*")
    return (
        "prek" if re.search(r"\bprek\b", text) and not re.search("pre-commit (?:run|install)", text) else "pre-commit"
    )


READER = Reader("", (_FILE,), conventions=conventions)
