"""Rust's Cargo."""

import re
from collections.abc import Iterator
from typing import Any

from perseus_plugin_manifests.facts import Commands, Reader, Requirement, each, main_program, named, plain, when
from perseus_plugin_manifests.folders import Folder, section, strings
from perseus_plugin_manifests.stacks import STACKS

_MOST_MEMBERS = 20
_DEMANDS_A_FEATURE = r'#\[cfg\(not\(any\(((?:\s*feature = "[\w-]+",?)+)\s*\)\)\)\]\s*compile_error!([^;]*)'
_NIGHTLY_SETTING = r"(?m)^(?:unstable_features|imports_\w+|group_imports|wrap_comments|format_\w+|\w*brace_style)\b"


def scripts(folder: Folder) -> Iterator[Commands]:
    if not (data := folder.data("Cargo.toml")):
        return
    is_member = any("Cargo.toml" in one.files and "workspace" in one.data("Cargo.toml") for one in folder.parents)
    items = [] if is_member else plain(f"cargo build{_scope(data)}", f"cargo test{_scope(data)}")
    aliases = section(folder.data(".cargo/config.toml"), "alias")
    bodies = {name: f"cargo {' '.join(strings(body))}" for name, body in aliases.items()}
    items += each("cargo run --bin", _binaries(folder, data)) + named("cargo", bodies)
    yield Commands("Rust", "Cargo.toml", items, "cargo", is_complete=False)


def conventions(folder: Folder) -> dict[str, str]:
    data = folder.data("Cargo.toml")
    feature = _needed_feature(folder, data)
    scope, package = _scope(data) + feature, section(data, "package")
    binaries = strings(_binaries(folder, data))
    if folder.has("src/lib.rs") and not folder.has("src/main.rs"):
        binaries = [name for name in binaries if not re.search("gen|xtask|bench|fuzz|test|example|fixture", name)]
    binaries = strings(package.get("default-run")) or binaries
    program = main_program(dict(zip(binaries, binaries, strict=True)), package.get("name"))
    usual = {
        "install": "cargo fetch",
        "test": f"cargo test{scope}",
        "one test": f"cargo test{scope} <name>",
        "lint": f"cargo clippy{scope}",
        "format": f"cargo{when(_formats_nightly(folder), ' +nightly')} fmt{when('workspace' in data, ' --all')}",
        "type check": f"cargo check{scope}",
        "build": f"cargo build{scope}",
        "run": when(program, f"cargo run --bin {program}{feature}"),
    }
    return {purpose: usual[purpose] for purpose in ("lint", "format")} if _is_for_another_host(data) else usual


def _needed_feature(folder: Folder, data: dict[str, Any]) -> str:
    """The flag for a crate that is nearly empty, or refuses to compile, without a feature that is not a default."""
    features = section(data, "features")
    if "full" in features and not features.get("default"):
        return " --features full"
    code = folder.text_of_all("build.rs", "src/lib.rs", "src/main.rs") if features else ""
    for condition, message in re.findall(_DEMANDS_A_FEATURE, code):
        names = re.findall(r'"(.+?)"', condition)
        if _default_features(features).isdisjoint(names):
            return f" --features {[*re.findall(r'--features[ =]([A-Za-z0-9_-]+)', message), *names][0]}"
    return ""


def _is_for_another_host(data: dict[str, Any]) -> bool:
    """A library that a browser or Python loads is built and tested by their tools."""
    features = section(data, "features")
    uses = [data.get("dependencies"), data.get("dev-dependencies"), *map(features.get, _default_features(features))]
    is_loaded = "cdylib" in strings(section(data, "lib").get("crate-type")) and "workspace" not in data
    return is_loaded and bool(re.search("wasm-bindgen-test|extension-module", str(uses)))


def requirements(folder: Folder) -> Iterator[Requirement]:
    data = folder.data("Cargo.toml")
    versions = strings([section(data, *keys).get("rust-version") for keys in (["package"], ["workspace", "package"])])
    stated = dict.fromkeys(versions[:1], "Cargo.toml") or _members_versions(folder, data)
    editions = [section(data, *keys).get("edition") for keys in (["package"], ["workspace", "package"])]
    if not stated and "2024" in editions:
        yield Requirement("rust", ">=1.85", folder.place("Cargo.toml"), is_floor=True)
    newest = max(stated, key=lambda version: [*map(int, re.findall(r"\d+", version))], default="")
    yield Requirement("rust", when(newest, f">={newest}"), folder.place(stated.get(newest, "Cargo.toml")))
    file = folder.first("rust-toolchain.toml", "rust-toolchain")
    if file and (pin := re.search(r'(?m)^(?:channel\s*=\s*")?(\d+\.[\d.]+)', folder.text(file))):
        yield Requirement("rust", pin[1], folder.place(file), is_pin=True)


def has_several_programs(folder: Folder) -> bool:
    """Whether a bare `cargo run` would ask which one is meant."""
    data = folder.data("Cargo.toml")
    chosen = strings(section(data, "workspace").get("default-members"))
    places = chosen or (["."] if "package" in data else strings(section(data, "workspace").get("members")))
    files = [file for place in places[:_MOST_MEMBERS] for file in folder.glob(f"{place}/Cargo.toml")]
    crates = [(one, one.data("Cargo.toml")) for file in files if (one := folder.at(f"{file}/.."))]
    has_default = any("default-run" in section(own, "package") for _, own in crates)
    return not has_default and sum(len(_binaries(*crate)) for crate in crates) > 1


def _members_versions(folder: Folder, data: dict[str, Any]) -> dict[str, str]:
    """The versions of Rust that a workspace's crates ask for, each with a file that does."""
    members = strings(section(data, "workspace").get("members"))[:_MOST_MEMBERS]
    files = [file for member in members for file in folder.glob(f"{member}/Cargo.toml")][:_MOST_MEMBERS]
    return {one: file for file in files for one in strings(section(folder.data(file), "package").get("rust-version"))}


def _formats_nightly(folder: Folder) -> bool:
    """The stable formatter skips these settings, and so would rewrite every file."""
    settings = folder.text_of_all("rustfmt.toml", ".rustfmt.toml")
    pinned = folder.text_of_all("rust-toolchain.toml", "rust-toolchain")
    return bool(re.search(_NIGHTLY_SETTING, settings)) and "nightly" not in pinned


def _scope(data: dict[str, Any]) -> str:
    return " --workspace" if "workspace" in data and "package" in data else ""


def _binaries(folder: Folder, data: dict[str, Any]) -> list[Any]:
    package = section(data, "package")
    declared = [section(one) for one in data["bin"]] if isinstance(data.get("bin"), list) else []
    features = _default_features(section(data, "features"))
    names = [one.get("name") for one in declared if features.issuperset(strings(one.get("required-features")))]
    # Before the 2018 edition, one [[bin]] turns off the discovery of others.
    discovers = package.get("autobins", not declared or package.get("edition", "2015") != "2015")
    paths = {"src/main.rs": package.get("name")} | {
        path: path.split("/")[2].removesuffix(".rs")
        for one in ("*.rs", "*/main.rs")
        for path in folder.glob(f"src/bin/{one}")
    }
    taken = strings([one.get(key) for one in declared for key in ("name", "path")])
    found = [name for path, name in paths.items() if folder.has(path) and path not in taken and name not in taken]
    return found + names if discovers else names


def _default_features(features: dict[str, Any]) -> set[str]:
    found = {"default"}
    while more := {one for name in found for one in strings(features.get(name))} - found:
        found |= more
    return found


READER = Reader("Rust", STACKS["Rust"], scripts, conventions, requirements, sources=(".rs",))
