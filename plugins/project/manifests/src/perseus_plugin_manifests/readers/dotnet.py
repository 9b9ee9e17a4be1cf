""".NET solutions and projects."""

import re
import shlex
from collections.abc import Iterator

from perseus_plugin_manifests.facts import Commands, Reader, Requirement, plain, when
from perseus_plugin_manifests.folders import Folder, section
from perseus_plugin_manifests.stacks import STACKS

_PROJECTS = ("*.csproj", "*.fsproj", "*.vbproj")
_MOST_PROJECTS = 20
_TEST_PACKAGES = r"(?i)Test\.Sdk|xunit|nunit|mstest"


def conventions(folder: Folder) -> dict[str, str]:
    solutions = folder.matching("*.sln", "*.slnx")
    file = min(solutions or folder.matching(*_PROJECTS), key=len)
    # dotnet asks which to use when a folder holds several.
    target = when(len(folder.matching("*.sln", "*.slnx", "*.slnf", "*proj")) > 1, f" {shlex.quote(file)}")
    text = folder.text(file)
    has_tests = re.search(r"(?i)(?:test|spec)[^\"\n]*proj\"" if solutions else _TEST_PACKAGES, text)
    is_program = not (solutions or has_tests) and re.search(
        r'(?i)<OutputType>(?:Win)?Exe|Sdk="[\w.]+\.(?:Web|Worker)"', text
    )
    # The newer test platform takes other options, which differ by framework.
    is_vstest = not section(_settings(folder), "test").get("runner")
    test = when(has_tests and (is_vstest or not target), f"dotnet test{target}")
    test = test and _on_any_system(test, folder, file)
    return {
        "install": f"dotnet restore{target}",
        "test": test,
        "one test": when(test and is_vstest, f"{test} --filter <Name>"),
        "build": f"dotnet build{target}",
        "run": when(is_program, f"dotnet run{when(target, ' --project')}{target}"),
    }


def _on_any_system(test: str, folder: Folder, file: str) -> str:
    """Tests for .NET Framework run only on Windows, so the newest target that all test projects share is named."""
    members = re.findall(r'(?i)"([^"\n]*(?:test|spec)[^"\n]*proj)"', folder.text(file)) if ".sln" in file else [file]
    texts = (folder.text(path) for one in members[:_MOST_PROJECTS] for path in folder.glob(one.replace("\\", "/")))
    lists = (re.search(r"<TargetFrameworks?>([^<]*)", text) for text in texts if re.search(_TEST_PACKAGES, text))
    targets = [set(re.findall(r"net[\d.]+", one[1])) for one in lists if one]
    if not any(name.startswith("net4") for names in targets for name in names):
        return test
    shared = [name for name in set.intersection(*targets) if re.fullmatch(r"net\d+\.0", name)]
    return f"{test} --framework {max(shared, key=lambda name: float(name[3:]))}" if shared else ""


def scripts(folder: Folder) -> Iterator[Commands]:
    usual = conventions(folder)
    is_member = any(one.matching("*.sln", "*.slnx") for one in folder.parents)
    lines = [usual[purpose] for purpose in (("run",) if is_member else ("build", "test", "run"))]
    yield Commands(".NET", folder.matching(*STACKS[".NET"])[0], plain(*lines))


def requirements(folder: Folder) -> Iterator[Requirement]:
    sdk = section(_settings(folder), "sdk")
    if version := re.match(r"(\d+)\.(\d+)\.\d+", str(sdk.get("version"))):
        roll = str(sdk.get("rollForward")).lower()
        limit = "" if "major" in roll else f" <{int(version[1]) + 1}"
        yield Requirement("dotnet", f">={version[0]}{limit}", "global.json")
        return
    below = [file for name in ("src/*.props", "test*/*/*proj", "src/*/*proj", "*/*proj") for file in folder.glob(name)]
    files = folder.matching("Directory.Build.props", *_PROJECTS) + below[:_MOST_PROJECTS]
    targets = [(int(one), file) for file in files for one in re.findall(r"[>;]net(\d+)\.0", folder.text(file))]
    if targets:
        newest, file = max(targets, key=lambda one: one[0])
        yield Requirement("dotnet", f">={newest}", folder.place(file))
        return
    yield Requirement("dotnet", "", folder.place(folder.matching(*STACKS[".NET"])[0]))


def _settings(folder: Folder) -> dict[str, object]:
    return next((one.data("global.json") for one in (folder, *folder.parents) if "global.json" in one.files), {})


READER = Reader(".NET", STACKS[".NET"], scripts, conventions, requirements, sources=(".cs", ".fs", ".vb"))
