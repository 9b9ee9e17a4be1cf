"""Go modules."""

import re
from collections.abc import Iterator

from perseus_plugin_manifests.facts import Commands, Reader, Requirement, each, plain, when
from perseus_plugin_manifests.folders import Folder, section
from perseus_plugin_manifests.readers.node import package_manager
from perseus_plugin_manifests.stacks import STACKS

_MOST_PLACES = 10
_MOST_FILES = 60
_IN_FOLDER = {"npm": "--prefix {} run", "pnpm": "--dir {} run", "yarn": "--cwd {} run", "bun": "run --cwd {}"}
_NO_CLIENT = r"docs?|website|site|www|examples?|tests?|e2e|npm"


def scripts(folder: Folder) -> Iterator[Commands]:
    yield Commands("Go", "go.mod", plain("go build ./...", "go test ./...") + each("go run", _programs(folder)))


def conventions(folder: Folder) -> dict[str, str]:
    programs = [path for path in _programs(folder) if not re.search(r"gen|tool|docs|test|release|bench|lint", path)]
    module = re.search(r"(?m)^module\s+(\S+?)(?:/v\d+)?\s*$", folder.text("go.mod"))
    main = [path for path in programs if path in (".", f"./cmd/{module[1].rpartition('/')[2] if module else ''}")]
    settings = folder.text_of_all(".golangci.y*ml")
    missing, empty = _missing_files(folder)
    # It would start, but without the web client that it serves.
    clients = [file for file in _manifests(folder) if _builds_a_client(folder, file)]
    client = clients[0].removesuffix("package.json") if len(clients) == 1 else None
    prepare = _client_build(folder, client) if client is not None else ""
    is_prepared = bool(missing and client and all(name.startswith(client) for name in missing))
    runs = is_prepared or (not missing and clients in ([], ["package.json"]))
    first, compiles = when(prepare, f"{prepare} && "), not missing
    return {
        "install": "go mod download",
        "prepare": when(is_prepared, prepare),
        "prepare to run": when(client and any(name.startswith(client) for name in empty), prepare),
        "test": when(compiles, "go test ./..."),
        "one test": "go test ./<package> -run <TestName>",
        "lint": "golangci-lint run" if folder.glob(".golangci.*") else when(compiles, "go vet ./..."),
        "format": "golangci-lint fmt" if re.search(r"(?m)^formatters:\s+enable", settings) else "go fmt ./...",
        "build": when(compiles, "go build ./...") or when(is_prepared, f"{first}go build ./..."),
        "run": f"{first}go run {(main or programs)[0]}" if runs and (main or len(programs) == 1) else "",
    }


def _manifests(folder: Folder) -> list[str]:
    return [file for depth in ("", "*/", "*/*/") for file in folder.glob(f"{depth}package.json")][:_MOST_PLACES]


def _builds_a_client(folder: Folder, file: str) -> bool:
    return not re.match(_NO_CLIENT, file) and "build" in section(folder.data(file), "scripts")


def _client_build(folder: Folder, client: str) -> str:
    """The Makefile's target that only builds the client in that folder, or else the client's own script."""
    path, manager = client.rstrip("/"), package_manager(folder.at(client or ".") or folder) or "npm"
    only_builds = (
        rf"(?m)^([\w-]+):\s*\n\t\W*cd (?:\./)?{re.escape(path)}/? && [^\n]*\b{manager} (?:run )?build\)?\n(?!\t)"
    )
    if target := re.search(only_builds, folder.text("Makefile")):
        return f"make {target[1]}"
    return f"{manager} {_IN_FOLDER[manager].format(path) if path else 'run'} build"


def _missing_files(folder: Folder) -> tuple[list[str], list[str]]:
    """The source or embedded files that a fresh clone lacks, and the embedded folders that hold only a placeholder."""
    ignored = folder.text(".gitignore") if ".gitignore" in folder.files else ""
    if generated := re.findall(r"(?m)^[^#!\n]*(?:\.pb|_templ|[._]gen|generated|bindata)\.go\s*$", ignored):
        return [f"/{name}" for name in generated], []
    # Reading every file would cost too much, and an embedding one lies above what it embeds.
    paths = [*_manifests(folder), *re.findall(r"(?m)^/?(\w[\w/-]*)/[\w.*-]+/?\*?\s*$", ignored)[:_MOST_PLACES]]
    places = dict.fromkeys("/".join(path.split("/")[:depth]) or "." for path in paths for depth in range(4))
    embedded = [
        holder.place(name).removeprefix(folder.place(""))
        for holder in filter(None, map(folder.at, places))
        for text in map(holder.text, holder.matching("*.go")[:_MOST_FILES])
        if not re.search(r"(?m)^//go:build \w+\s*$", text)  # compiled only on request
        for names in re.findall(r"(?m)^\s*//go:embed (.*)", text)
        for name in (word.strip('"').removeprefix("all:") for word in names.split())
    ]
    files = {path: folder.glob(path) + folder.glob(f"{path}/*") for path in embedded}
    empty = [path for path in embedded if files[path] and all("/." in file for file in files[path])]
    return [path for path in embedded if not (files[path] or folder.has(path))], empty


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
