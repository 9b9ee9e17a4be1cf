"""C and C++: CMake, Meson and Autotools."""

import re
from collections.abc import Iterator

from perseus_plugin_manifests.facts import Commands, Reader, Requirement, plain, when
from perseus_plugin_manifests.folders import Folder
from perseus_plugin_manifests.readers.pre_commit import hook_command
from perseus_plugin_manifests.stacks import STACKS

_CMAKE_BLOCKS = ("if", "foreach", "while", "function", "macro")


def cmake(folder: Folder) -> Iterator[Commands]:
    if "CMakeLists.txt" not in folder.files or folder.is_part_of("CMakeLists.txt"):
        return
    text = re.sub(r'(?s)#\[(=*)\[.*?\]\1\]|"(?:[^"\\]|\\.)*"|#[^\n]*', " ", folder.text("CMakeLists.txt"))
    calls = [(name.lower(), first) for name, first in re.findall(r"(?m)^[ \t]*(\w+)\s*\(\s*([^\s)]*)", text)]
    if "project" not in dict(calls):
        return
    lines, depth = [f"cmake -S . -B build{_test_switch(folder.text('CMakeLists.txt'))}", "cmake --build build"], 0
    if "enable_testing" in dict(calls) or ("include", "CTest") in calls:
        lines.append("ctest --test-dir build")
    for name, first in calls:
        depth += (name in _CMAKE_BLOCKS) - (name.startswith("end") and name[3:] in _CMAKE_BLOCKS)
        if name == "add_custom_target" and depth == 0 and re.fullmatch(r"\w[\w.-]*", first):
            lines.append(f"cmake --build build --target {first}")
    yield Commands("C/C++", "CMakeLists.txt", plain(*lines))


def _test_switch(text: str) -> str:
    """Without its option, a build has no tests for ctest to find."""
    options = re.findall(r'(?i)option\s*\(\s*(\w+)\s+"[^"]*"\s*(\w*)', text)
    plain_name = (
        r"(?i)(?:(?:\w+_)?(?:BUILD|ENABLE|WITH)_(?:UNIT_?)?|(?!DISABLE|SKIP|NO_|INSTALL)[a-z\d]+_)TEST(?:S|ING)?"
    )
    found = [(name, default) for name, default in options if re.fullmatch(plain_name, name)]
    return f" -D{found[0][0]}=ON" if found and found[0][1].upper() != "ON" else ""


def meson(folder: Folder) -> Iterator[Commands]:
    if "meson.build" in folder.files and re.search(r"(?m)^project\s*\(", folder.text("meson.build")):
        yield Commands(
            "C/C++", "meson.build", plain("meson setup build", "meson compile -C build", "meson test -C build")
        )


def autotools(folder: Folder) -> Iterator[Commands]:
    if "configure.ac" in folder.files and not folder.is_part_of("configure.ac"):
        generate = "./autogen.sh" if "autogen.sh" in folder.files else "autoreconf -i"
        lines = ["./configure"] if "configure" in folder.files else [generate, "./configure"]
        lines += ["make"] if folder.first("Makefile.am", "Makefile.in") else []
        yield Commands("C/C++", "configure.ac", plain(*lines, when("Makefile.am" in folder.files, "make check")))


def c_scripts(folder: Folder) -> list[Commands]:
    return [*cmake(folder), *meson(folder), *autotools(folder)]


def c_conventions(folder: Folder) -> dict[str, str]:
    is_c = any(folder.glob(f"{place}*.{ending}") for place in ("", "src/") for ending in ("c", "cc", "cpp"))
    if is_c and "Makefile" in folder.files and not re.search(r"cmake|DEFAULT_GOAL\W+help", folder.text("Makefile")):
        return {"build": "make"}
    if not folder.matching(*STACKS["C/C++"]):
        return {}
    lines = [one.line for found in c_scripts(folder)[:1] for one in found.items if "--target" not in one.line]
    test = next((line for line in lines if re.match("ctest|meson test|make check", line)), "")
    if test == "make check" and not re.search(r"TESTS|check-local|SUBDIRS.*test", folder.text("Makefile.am")):
        lines.remove(test)
        test = ""
    selector = {"ctest": " -R <name>", "meson": " <name>"}.get(test.partition(" ")[0], "")
    return {
        "install": when(".gitmodules" in folder.files and lines, "git submodule update --init --recursive"),
        "build": " && ".join(line for line in lines if line != test),
        "test": test,
        "one test": when(selector, test + selector),
        "format": hook_command(folder, "clang-format")
        or when(".clang-format" in folder.files, "clang-format -i <file>"),
    }


def c_requirements(folder: Folder) -> Iterator[Requirement]:
    if "CMakeLists.txt" not in folder.files or "Makefile" in folder.files:
        return
    if found := re.search(
        r"(?i)cmake_minimum_required\s*\(\s*VERSION\s+(\d+(?:\.\d+)*)", folder.text("CMakeLists.txt")
    ):
        yield Requirement("cmake", f">={found[1]}", folder.place("CMakeLists.txt"))


READER = Reader(
    "C/C++",
    (*STACKS["C/C++"], "Makefile"),
    c_scripts,
    c_conventions,
    c_requirements,
    sources=(".c", ".cc", ".cpp", ".cxx", ".h", ".hpp"),
)
