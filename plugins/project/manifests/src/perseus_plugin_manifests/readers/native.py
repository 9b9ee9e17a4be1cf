"""C and C++: CMake, Meson and Autotools."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from perseus_plugin_manifests.facts import Commands, Reader, Requirement, plain, when
from perseus_plugin_manifests.folders import Folder
from perseus_plugin_manifests.readers.pre_commit import hook_command
from perseus_plugin_manifests.stacks import STACKS

_MOST_MODULES = 20
_TEST_OPTION = r"(?:(?:\w+_)?(?:BUILD|ENABLE|WITH)_(?:UNIT_?)?|(?!DISABLE|SKIP|NO_|INSTALL)[a-z\d]+_)TEST(?:S|ING)?"
_DOWNLOAD_OPTION = r"(?:\w+_)?(?:DOWNLOAD|FETCH)_(?:DEPENDENCIES|DEPS|GTEST|GOOGLETEST|CATCH2?)"
_CMAKE_BLOCKS = ("if", "foreach", "while", "function", "macro")


def cmake(folder: Folder) -> Iterator[Commands]:
    if "CMakeLists.txt" not in folder.files or folder.is_part_of("CMakeLists.txt"):
        return
    text = re.sub(r'(?s)#\[(=*)\[.*?\]\1\]|"(?:[^"\\]|\\.)*"|#[^\n]*', " ", folder.text("CMakeLists.txt"))
    calls = [(name.lower(), first) for name, first in re.findall(r"(?m)^[ \t]*(\w+)\s*\(\s*([^\s)]*)", text)]
    if "project" not in dict(calls):
        return
    lines, depth = [f"cmake -S . -B build{_test_switch(folder.text('CMakeLists.txt'))}", "cmake --build build"], 0
    lines += [f"ctest --test-dir build{place}" for place in _places_of_tests(folder)[:1]] or [_test_program(folder)]
    for name, first in calls:
        depth += (name in _CMAKE_BLOCKS) - (name.startswith("end") and name[3:] in _CMAKE_BLOCKS)
        if name == "add_custom_target" and depth == 0 and re.fullmatch(r"\w[\w.-]*", first):
            lines.append(f"cmake --build build --target {first}")
    yield Commands("C/C++", "CMakeLists.txt", plain(*lines))


def _places_of_tests(folder: Folder) -> list[str]:
    """ctest looks in the build's copy of a folder that turns testing on."""
    lists = {file.rpartition("/")[0]: folder.text(file) for file in folder.glob("*test*/CMakeLists.txt")}
    top = "\n".join(map(folder.text, ["CMakeLists.txt", *folder.glob("cmake/*.cmake")[:_MOST_MODULES]]))
    if lists and not re.search(
        r"(?i)add_\w*test|discover_tests|add_subdirectory",
        "\n".join(lists.values()) + re.sub("(?i)add_subdirectory", "", top),
    ):
        return []  # its tests are programs that ctest is not told of
    texts = {"": top} | {f"/{name}": text for name, text in lists.items()}
    return [
        name for name, text in texts.items() if re.search(r"(?im)^\s*(?:enable_testing|include\s*\(\s*CTest)\b", text)
    ]


def _test_program(folder: Folder) -> str:
    """Where ctest is not told of the tests, the one program that their folder builds."""
    files = folder.glob("test*/CMakeLists.txt")
    top, own = folder.text("CMakeLists.txt"), "".join(map(folder.text, files))
    names = re.findall(r"(?im)^\s*add_executable\s*\(\s*(\S+)", own)
    if len(files) != 1 or len(names) != 1 or re.search(r"OUTPUT_(?:DIRECTORY|PATH|NAME)", top + own):
        return ""
    place = files[0].partition("/")[0]
    is_built = re.search(rf"(?im)^\s*add_subdirectory\s*\(\s*{re.escape(place)}\s*\)", top)
    return when(is_built and re.fullmatch(r"[\w-]+", names[0]), f"./build/{place}/{names[0]}")


def _test_switch(text: str) -> str:
    """Without its options, a build has no tests for ctest to find, or lacks their framework."""
    options = re.findall(r'(?i)option\s*\(\s*(\w+)\s+"[^"]*"\s*(\w*)', text)
    found = [(name, default) for name, default in options if re.fullmatch(_TEST_OPTION, name, re.IGNORECASE)]
    if (
        not found
        and re.search(r"(?i)if\s*\(BUILD_TESTING\)", text)
        and not re.search(r"(?i)include\s*\(\s*CTest", text)
    ):
        found = [("BUILD_TESTING", "OFF")]  # only the CTest module turns it on
    downloads = [one for one in options if found and re.fullmatch(_DOWNLOAD_OPTION, one[0])]
    return "".join(f" -D{name}=ON" for name, default in found[:1] + downloads[:1] if default.upper() != "ON")


def meson(folder: Folder) -> Iterator[Commands]:
    if "meson.build" in folder.files and re.search(r"(?m)^project\s*\(", folder.text("meson.build")):
        options = folder.text_of_all("meson.options", "meson_options.txt")
        off = re.search(
            rf"(?i)option\(\s*'({_TEST_OPTION}|(?:unit_?)?tests?)'[^)]*value\s*:\s*(false|'disabled')", options
        )
        switch = f" -D{off[1]}={'true' if off[2] == 'false' else 'enabled'}" if off else ""
        lines = (f"meson setup build{switch}", "meson compile -C build", "meson test -C build")
        yield Commands("C/C++", "meson.build", plain(*lines))


def autotools(folder: Folder) -> Iterator[Commands]:
    if "configure.ac" in folder.files and not folder.is_part_of("configure.ac"):
        generate = "./autogen.sh" if "autogen.sh" in folder.files else "autoreconf -i"
        lines = ["./configure"] if "configure" in folder.files else [generate, "./configure"]
        lines += ["make"] if folder.first("Makefile.am", "Makefile.in") else []
        yield Commands("C/C++", "configure.ac", plain(*lines, when("Makefile.am" in folder.files, "make check")))


def _conventions(system: Callable[[Folder], Iterator[Commands]], folder: Folder) -> dict[str, str]:
    lines = [one.line for found in system(folder) for one in found.items if "--target" not in one.line]
    if not lines or _is_built_by_make(folder):
        return {}
    test = next((line for line in lines if re.match(r"ctest|meson test|make check|\./build/", line)), "")
    build = " && ".join(line for line in lines if line != test)
    if test == "make check" and not re.search(r"TESTS|check-local|SUBDIRS.*test", folder.text("Makefile.am")):
        test = ""
    selector = {"ctest": " -R <name>", "meson": " <name>"}.get(test.partition(" ")[0], "")
    return {"build": build, "test": test, "one test": when(selector, test + selector)}


def _is_built_by_make(folder: Folder) -> bool:
    is_c = any(folder.glob(f"{place}*.{ending}") for place in ("", "src/") for ending in ("c", "cc", "cpp"))
    return is_c and "Makefile" in folder.files and not re.search(r"cmake|DEFAULT_GOAL\W+help", folder.text("Makefile"))


def c_conventions(folder: Folder) -> dict[str, str]:
    if _is_built_by_make(folder):
        return {"build": "make"}
    formatter = hook_command(folder, "clang-format") or when(".clang-format" in folder.files, "clang-format -i <file>")
    return {"format": when(folder.matching(*STACKS["C/C++"]), formatter)}


def c_requirements(folder: Folder) -> Iterator[Requirement]:
    if least := re.search(r"meson_version\s*:\s*'([^']+)'", folder.text("meson.build")):
        yield Requirement("meson", least[1], folder.place("meson.build"))
    if "CMakeLists.txt" not in folder.files or ("Makefile" in folder.files and "cmake" not in folder.text("Makefile")):
        return
    if found := re.search(
        r"(?i)cmake_minimum_required\s*\(\s*VERSION\s+(\d+(?:\.\d+)*)", folder.text("CMakeLists.txt")
    ):
        yield Requirement("cmake", f">={found[1]}", folder.place("CMakeLists.txt"))


READER = Reader(
    "C/C++",
    (*STACKS["C/C++"], "Makefile"),
    conventions=c_conventions,
    requirements=c_requirements,
    sources=(".c", ".cc", ".cpp", ".cxx", ".h", ".hpp"),
)
BUILD_SYSTEMS = tuple(
    Reader("C/C++", (file,), system, partial(_conventions, system))
    for file, system in (("CMakeLists.txt", cmake), ("meson.build", meson), ("configure.ac", autotools))
)
