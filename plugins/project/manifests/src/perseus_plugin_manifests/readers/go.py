"""Go modules."""

import re
from collections.abc import Iterator

from perseus_plugin_manifests.facts import Commands, Reader, Requirement, each, plain, when
from perseus_plugin_manifests.folders import Folder
from perseus_plugin_manifests.stacks import STACKS

_MOST_PLACES = 10


def scripts(folder: Folder) -> Iterator[Commands]:
    yield Commands("Go", "go.mod", plain("go build ./...", "go test ./...") + each("go run", _programs(folder)))


def conventions(folder: Folder) -> dict[str, str]:
    programs = [path for path in _programs(folder) if not re.search(r"gen|tool|docs|test|release|bench|lint", path)]
    module = re.search(r"(?m)^module\s+(\S+?)(?:/v\d+)?\s*$", folder.text("go.mod"))
    main = [path for path in programs if path in (".", f"./cmd/{module[1].rpartition('/')[2] if module else ''}")]
    compiles = not _embeds_a_missing_build(folder)
    return {
        "install": "go mod download",
        "test": "go test ./...",
        "one test": "go test ./<package> -run <TestName>",
        "lint": "golangci-lint run" if folder.glob(".golangci.*") else "go vet ./...",
        "format": "go fmt ./...",
        "build": when(compiles, "go build ./..."),
        "run": f"go run {(main or programs)[0]}" if compiles and (main or len(programs) == 1) else "",
    }


def _embeds_a_missing_build(folder: Folder) -> bool:
    """Whether the program holds files that have to be built first: a web client, or something that git ignores."""
    manifests = [file for depth in ("*", "*/*") for file in folder.glob(f"{depth}/package.json")]
    ignored = re.findall(
        r"(?m)^/?(\w[\w/-]*/[\w-]+)/?\*?\s*$", folder.text(".gitignore") if ".gitignore" in folder.files else ""
    )
    places = dict.fromkeys(path.rpartition("/")[0] for path in (*manifests[:_MOST_PLACES], *ignored[:_MOST_PLACES]))
    return any(
        not holder.has(name)
        for holder in filter(None, map(folder.at, places))
        for text in map(holder.text, holder.matching("*.go"))
        if not re.search(r"(?m)^//go:build \w+\s*$", text)  # compiled only on request
        for name in re.findall(r"(?m)^\s*//go:embed (?:all:)?([\w-]+)(?:/|\s|$)", text)
    )


def requirements(folder: Folder) -> list[Requirement]:
    found = re.search(r"(?m)^go\s+(\d[\d.]*)", folder.text("go.mod"))
    return [Requirement("go", f">={found[1]}" if found else "", folder.place("go.mod"))]


def _programs(folder: Folder) -> list[str]:
    holder = folder.at("cmd") if "cmd" in folder.folder_names else None
    paths = ["./cmd", *(f"./cmd/{name}" for name in sorted(holder.folder_names))] if holder else []
    return ["."] * _is_program(folder) + [path for path in paths if (one := folder.at(path)) and _is_program(one)]


def _is_program(folder: Folder) -> bool:
    others = sorted(name for name in folder.matching("*.go") if not name.endswith("_test.go"))
    file = folder.first("main.go", f"{folder.path.rpartition('/')[2]}.go", *others[:1])
    text = folder.text(file) if file else ""
    return bool(re.search(r"(?m)^package main\b", text)) and "//go:build" not in text


READER = Reader("Go", STACKS["Go"], scripts, conventions, requirements, sources=(".go",))
