"""Cargo, Go, CMake, Meson and Autotools."""

import re
from collections.abc import Iterator
from typing import Any

from perseus_directive_scripts.commands import Commands, each
from perseus_plugin_manifests import Folder, section

_CMAKE_BLOCKS = ("if", "foreach", "while", "function", "macro")


def cargo(folder: Folder) -> Iterator[Commands]:
    if "Cargo.toml" not in folder.files or not (data := folder.data("Cargo.toml")):
        return
    is_member = any("Cargo.toml" in one.files and "workspace" in one.data("Cargo.toml") for one in folder.parents)
    scope = " --workspace" if "workspace" in data and "package" in data else ""
    lines = [] if is_member else [f"cargo build{scope}", f"cargo test{scope}"]
    lines += each("cargo run --bin", _binaries(folder, data))
    yield Commands("Rust", "Cargo.toml", lines + each("cargo", section(folder.data(".cargo/config.toml"), "alias")))


def _binaries(folder: Folder, data: dict[str, Any]) -> list[Any]:
    package = section(data, "package")
    declared = [section(one) for one in data["bin"]] if isinstance(data.get("bin"), list) else []
    names = [one.get("name") for one in declared if not one.get("required-features")]
    # Before the 2018 edition, one [[bin]] turns off the discovery of others.
    discovers = package.get("autobins", not declared or package.get("edition", "2015") != "2015")
    is_declared = any(one.get("path") == "src/main.rs" or one.get("name") == package.get("name") for one in declared)
    return [package.get("name"), *names] if discovers and not is_declared and folder.has("src/main.rs") else names


def go(folder: Folder) -> Iterator[Commands]:
    if "go.mod" not in folder.files:
        return
    candidates = {".": folder}
    for holder in (child for child in folder.children if child.path == folder.place("cmd")):
        candidates |= {f"./cmd{one.path.removeprefix(holder.path)}": one for one in (holder, *holder.children)}
    programs = (path for path, one in candidates.items() if _is_program(one))
    yield Commands("Go", "go.mod", ["go build ./...", "go test ./...", *each("go run", programs)])


def _is_program(folder: Folder) -> bool:
    file = folder.first("main.go", f"{folder.path.rpartition('/')[2]}.go")
    text = folder.text(file) if file else ""
    return bool(re.search(r"(?m)^package main\b", text)) and "//go:build" not in text


def cmake(folder: Folder) -> Iterator[Commands]:
    if "CMakeLists.txt" not in folder.files or folder.is_part_of("CMakeLists.txt"):
        return
    text = re.sub(r'(?s)#\[(=*)\[.*?\]\1\]|"(?:[^"\\]|\\.)*"|#[^\n]*', " ", folder.text("CMakeLists.txt"))
    calls = [(name.lower(), first) for name, first in re.findall(r"(?m)^[ \t]*(\w+)\s*\(\s*([^\s)]*)", text)]
    if "project" not in dict(calls):
        return
    lines, depth = ["cmake -S . -B build", "cmake --build build"], 0
    if "enable_testing" in dict(calls) or ("include", "CTest") in calls:
        lines.append("ctest --test-dir build")
    for name, first in calls:
        depth += (name in _CMAKE_BLOCKS) - (name.startswith("end") and name[3:] in _CMAKE_BLOCKS)
        if name == "add_custom_target" and depth == 0 and re.fullmatch(r"\w[\w.-]*", first):
            lines.append(f"cmake --build build --target {first}")
    yield Commands("C/C++", "CMakeLists.txt", lines)


def meson(folder: Folder) -> Iterator[Commands]:
    if "meson.build" in folder.files and re.search(r"(?m)^project\s*\(", folder.text("meson.build")):
        yield Commands("C/C++", "meson.build", ["meson setup build", "meson compile -C build", "meson test -C build"])


def autotools(folder: Folder) -> Iterator[Commands]:
    if "configure.ac" in folder.files and not folder.is_part_of("configure.ac"):
        lines = ["./configure"] if "configure" in folder.files else ["autoreconf -i", "./configure"]
        lines += ["make"] if folder.first("Makefile.am", "Makefile.in") else []
        yield Commands("C/C++", "configure.ac", lines + ["make check"] * ("Makefile.am" in folder.files))
