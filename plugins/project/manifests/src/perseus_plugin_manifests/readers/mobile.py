"""Swift packages, and Dart with Flutter."""

import re
from collections.abc import Iterator

from perseus_plugin_manifests.facts import Commands, Reader, Requirement, named, plain, when
from perseus_plugin_manifests.folders import Folder, section
from perseus_plugin_manifests.sidelines import is_sideline
from perseus_plugin_manifests.stacks import STACKS


def swift_conventions(folder: Folder) -> dict[str, str]:
    text = folder.text("Package.swift")
    # A package that names only iOS is built through Xcode.
    if ".iOS(" in text and ".macOS(" not in text:
        return {"install": "swift package resolve", "lint": when(".swiftlint.yml" in folder.files, "swiftlint")}
    has_tests = ".testTarget" in text
    programs = re.findall(r'\.executable\(\s*name: "([\w-]+)"', text)
    programs = [name for name in programs if not is_sideline(name)]
    return {
        "install": "swift package resolve",
        "test": when(has_tests, "swift test"),
        "one test": when(has_tests, "swift test --filter <Name>"),
        "lint": when(".swiftlint.yml" in folder.files, "swiftlint"),
        "format": when(".swiftformat" in folder.files, "swiftformat .")
        or when(".swift-format" in folder.files, "swift format --in-place --recursive ."),
        "build": "swift build",
        "run": when(len(programs) == 1, f"swift run {''.join(programs)}")
        or when(text.count(".executableTarget") == 1 and ".library(" not in text, "swift run"),
    }


def swift_scripts(folder: Folder) -> Iterator[Commands]:
    usual = swift_conventions(folder)
    yield Commands("Swift", "Package.swift", plain(*(usual.get(one, "") for one in ("build", "test", "run"))))


def swift_requirements(folder: Folder) -> list[Requirement]:
    file = min(folder.glob("Package@swift-*.swift"), default="Package.swift")  # a manifest for older compilers
    found = re.search(r"swift-tools-version:\s*([\d.]+)", folder.text(file))
    return [Requirement("swift", f">={found[1]}" if found else "", folder.place(file))]


def _is_flutter(folder: Folder) -> bool:
    data = folder.data("pubspec.yaml")
    return "flutter" in section(data, "dependencies") or "flutter" in section(data, "environment")


def dart_conventions(folder: Folder) -> dict[str, str]:
    tool = "flutter" if _is_flutter(folder) else "dart"
    has_tests = "test" in folder.folder_names
    if "workspace" in folder.data("pubspec.yaml") and folder.has(".gitmodules"):
        return {"install": f"{tool} pub get"}  # from here, its tools would reach into the submodules
    return {
        "install": f"{tool} pub get",
        "prepare": when(
            re.search(r"(?m)^[^#!\n]*\.(?:g|freezed)\.dart", folder.text(".gitignore")), "dart run build_runner build"
        ),
        "test": when(has_tests, f"{tool} test"),
        "one test": when(has_tests, f"{tool} test <file>"),
        "lint": f"{tool} analyze",
        "format": "dart format .",
        "type check": f"{tool} analyze",
        "run": when(tool == "flutter" and folder.has("lib/main.dart"), "flutter run")
        or when(folder.has(f"bin/{folder.data('pubspec.yaml').get('name')}.dart"), "dart run"),
    }


def dart_scripts(folder: Folder) -> Iterator[Commands]:
    usual = dart_conventions(folder)
    yield Commands("Dart", "pubspec.yaml", plain(*(usual.get(one, "") for one in ("test", "lint", "run"))))
    melos = folder.data("melos.yaml") if "melos.yaml" in folder.files else section(folder.data("pubspec.yaml"), "melos")
    bodies = {
        name: section(one).get("run") or section(one).get("exec") or one
        for name, one in section(melos, "scripts").items()
    }
    if bodies:
        yield Commands("Dart", folder.first("melos.yaml", "pubspec.yaml"), named("melos run", bodies), "melos")


def dart_requirements(folder: Folder) -> Iterator[Requirement]:
    wanted, file = section(folder.data("pubspec.yaml"), "environment"), folder.place("pubspec.yaml")
    yield Requirement("dart", str(wanted.get("sdk") or ""), file)
    if _is_flutter(folder):
        yield Requirement("flutter", str(wanted.get("flutter") or ""), file)
    if ".fvmrc" in folder.files and (pinned := folder.data(".fvmrc", "json").get("flutter")):
        yield Requirement("flutter", str(pinned), folder.place(".fvmrc"), is_pin=True)


SWIFT = Reader("Swift", STACKS["Swift"], swift_scripts, swift_conventions, swift_requirements, sources=(".swift",))
DART = Reader("Dart", STACKS["Dart"], dart_scripts, dart_conventions, dart_requirements, sources=(".dart",))
