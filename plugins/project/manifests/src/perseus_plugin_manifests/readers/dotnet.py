""".NET solutions and projects."""

import re
import shlex
from collections.abc import Iterator
from pathlib import PurePosixPath

from perseus_plugin_manifests.facts import Commands, Reader, Requirement, plain, when
from perseus_plugin_manifests.folders import Folder, section
from perseus_plugin_manifests.sidelines import is_sideline
from perseus_plugin_manifests.stacks import STACKS

_PROJECTS = ("*.csproj", "*.fsproj", "*.vbproj")
_SOURCES = ("src", "source", "sources")
_MOST_PROJECTS = 20
_TEST_PACKAGES = r"(?i)Test\.Sdk|xunit|nunit|mstest"
_IS_A_PROGRAM = r'(?i)<OutputType>(?:Win)?Exe|Sdk="[\w.]+\.(?:Web|Worker)"'
_FILTERS = {
    "tunit": "--treenode-filter '/*/*/*/<Name>'",
    "xunit": "--filter-method <Name>",
    "mstest": "--filter <Name>",
    "nunit": "--filter <Name>",
}


def conventions(folder: Folder) -> dict[str, str]:
    solutions = folder.once(_solutions)
    file = solutions[0] if solutions else min(folder.matching(*_PROJECTS), key=len)
    # dotnet asks which to use when a folder holds several.
    target = when(len(folder.matching("*.sln", "*.slnx", "*.slnf", "*proj")) != 1, f" {shlex.quote(file)}")
    text = folder.text(file)
    has_tests = re.search(r"(?i)(?:test|spec)[^\"\n]*proj\"" if solutions else _TEST_PACKAGES, text)
    # The newer test platform takes other options, which differ by framework.
    is_vstest = not section(_settings(folder), "test").get("runner")
    flag = when(target and not is_vstest, " --solution" if solutions else " --project")
    anywhere = when(solutions and _targets_windows(folder, file), " -p:EnableWindowsTargeting=true")
    test = when(has_tests and not anywhere, f"dotnet test{flag}{target}")
    test = test and _on_any_system(test, folder, folder.once(_test_projects))
    test = test or when(has_tests, _main_tests(folder, is_vstest=is_vstest))
    tools = section(folder.data(".config/dotnet-tools.json") or folder.data("dotnet-tools.json"), "tools")
    formatter = str(section(tools, "csharpier").get("version", ""))
    return {
        "install": f"dotnet restore{target}{anywhere}",
        "also install": when(tools, "dotnet tool restore"),
        "format": when(formatter, f"dotnet csharpier{when(formatter[:2] != '0.', ' format')} ."),
        "test": test,
        "one test": when(test and is_vstest, f"{test} --filter <Name>") or when(not is_vstest, _one_test(folder)),
        "build": f"dotnet build{target}{anywhere}",
        "run": _run(folder),
    }


def _targets_windows(folder: Folder, solution: str) -> bool:
    """Whether it holds a desktop program, for which other systems refuse even to restore."""
    listed = re.findall(r'"([^"\n]*proj)"', folder.text(solution))[:_MOST_PROJECTS]
    patterns = [f"{solution}/../{one}".replace("\\", "/") for one in (*listed, "Directory.Build.props")]
    text = folder.text_of_all(*patterns)
    return bool(re.search(r"<TargetFrameworks?>[^<]*-windows", text)) and "EnableWindowsTargeting" not in text


def _run(folder: Folder) -> str:
    """Of the folder's own program. dotnet asks which framework to use when that has several."""
    projects = folder.matching(*_PROJECTS)
    project = min(projects, key=len, default="")
    text = folder.text(project) if project else ""
    if re.search(_TEST_PACKAGES, text) or not re.search(_IS_A_PROGRAM, text):
        return ""
    run = f"dotnet run{when(len(projects) > 1, f' --project {shlex.quote(project)}')}"
    names = _frameworks(folder, project)
    return _on_the_newest(run, names) if len(names) > 1 else run


def _on_the_newest(line: str, frameworks: set[str]) -> str:
    numbers = [int(found[1]) for name in frameworks if (found := re.fullmatch(r"net(\d+)\.0", name))]
    return f"{line} --framework net{max(numbers)}.0" if numbers else ""


def _solutions(folder: Folder) -> list[str]:
    """The folder's own, or else those that a project keeps with its sources. The main one comes first."""
    own = folder.matching(*STACKS[".NET"])
    places = [] if own or folder.parents else [name for name in sorted(folder.folder_names) if name.lower() in _SOURCES]
    # dotnet looks for its settings where it is started.
    places = [name for name in places if not folder.has(f"{name}/global.json")]
    files = own or [file for name in places for file in folder.glob(f"{name}/*.sln*")]
    files = [file for file in files if file.endswith((".sln", ".slnx"))]
    if len(files) < 2:
        return files
    # The projects of the main solution are named after it.
    namesakes = {
        file: len(re.findall(rf"{re.escape(PurePosixPath(file).stem)}[\w.]*proj", folder.text(file))) for file in files
    }
    return sorted(files, key=lambda file: (is_sideline(PurePosixPath(file).stem), -namesakes[file], len(file)))


def _is_above_its_solution(folder: Folder) -> bool:
    return any("/" in file for file in folder.once(_solutions))


def main_test_project(folder: Folder) -> str:
    """The one that is named as the solution, or that has by far the most files."""
    paths = folder.once(_test_projects)
    names = "|".join(re.escape(PurePosixPath(file).stem) for file in folder.once(_solutions))
    named = [path for path in paths if re.search(rf"(?i)(?:^|/)(?:{names})\.?(?:Unit)?(?:Test|Spec)s?\.\w+$", path)]
    sizes = {path: len(folder.glob(f"{path}/../*") + folder.glob(f"{path}/../*/*")) for path in paths}
    return next(iter(named or [path for path in paths if sizes[path] > 0.75 * sum(sizes.values())]), "")


def _test_projects(folder: Folder) -> list[str]:
    members = folder.matching(*_PROJECTS)
    for file in folder.once(_solutions)[:1]:
        listed = re.findall(r'(?i)"([^"\n]*(?:test|spec)[^"\n]*proj)"', folder.text(file))
        members = [f"{file}/../{one}" for one in listed[:_MOST_PROJECTS]]
    paths = (path for one in members for path in folder.glob(one.replace("\\", "/")))
    return [path for path in paths if re.search(_TEST_PACKAGES, folder.text(path)) or re.search(r"Tests?\.\w+$", path)]


def _main_tests(folder: Folder, *, is_vstest: bool) -> str:
    project = folder.once(main_test_project)
    test = f"dotnet test{when(not is_vstest, ' --project')} {shlex.quote(project)}"
    return project and _on_any_system(test, folder, [project])


def _one_test(folder: Folder) -> str:
    """On the newer platform a filter fails in each project where it matches nothing."""
    test = _main_tests(folder, is_vstest=False)
    text = folder.text(folder.once(main_test_project)).lower() if test else ""
    return next((f"{test} {flag}" for package, flag in _FILTERS.items() if package in text), "")


def _on_any_system(test: str, folder: Folder, projects: list[str]) -> str:
    """Some targets run only on Windows, and older ones need their runtimes, so the newest that all share is named."""
    targets = [names for path in projects if (names := _frameworks(folder, path))]
    is_portable = not any(re.match(r"net4|.*-windows", name) for names in targets for name in names)
    if (is_portable and all(len(names) == 1 for names in targets)) or all(
        name.endswith("-windows") for names in targets for name in names
    ):
        return test
    return _on_the_newest(test, set.intersection(*targets)) or when(is_portable, test)


def _frameworks(folder: Folder, project: str) -> set[str]:
    """Those that hold on every system, also where a shared file or a property gives them."""
    places = ["".join(f"{part}/" for part in project.split("/")[:depth]) for depth in range(project.count("/"), -1, -1)]
    text = "\n".join(map(folder.text, [project, *(f"{place}Directory.Build.props" for place in places)]))
    text += "".join(one.text("Directory.Build.props") for one in folder.parents)
    found = re.search(r"<TargetFrameworks?>([^<]*)", text)
    value = found[1] if found else ""
    for name in re.findall(r"\$\((\w+)\)", value):
        value += "".join(f";{one}" for one in re.findall(rf"<{name}>([^<]*)", text)[:1])
    return set(re.findall(r"net[\d.]+(?:-windows)?", value))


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
        limit = f" <{version[1]}.{int(version[2]) + 1}" if limit and "minor" not in roll else limit
        yield Requirement("dotnet", f">={version[0]}{limit}", "global.json")
        return
    places = ["src/*.props", "test*/*/*proj", "src/*/*proj", "*/*proj"]
    places += [f"{file}/../*/*proj" for file in folder.once(_solutions)[:1]]
    below = [file for name in places for file in folder.glob(name)]
    files = folder.matching("Directory.Build.props", *_PROJECTS) + below[:_MOST_PROJECTS]
    targets = [(int(one), file) for file in files for one in re.findall(r"[>;]net(\d+)\.0", folder.text(file))]
    if targets:
        newest, file = max(targets, key=lambda one: one[0])
        yield Requirement("dotnet", f">={newest}", folder.place(file))
        return
    yield Requirement("dotnet", "", folder.place((folder.matching(*STACKS[".NET"]) or folder.once(_solutions))[0]))


def _settings(folder: Folder) -> dict[str, object]:
    return next((one.data("global.json") for one in (folder, *folder.parents) if "global.json" in one.files), {})


READER = Reader(".NET", STACKS[".NET"], scripts, conventions, requirements, sources=(".cs", ".fs", ".vb"))
ABOVE = Reader(
    ".NET",
    (),
    conventions=lambda folder: conventions(folder) if _is_above_its_solution(folder) else {},
    requirements=lambda folder: requirements(folder) if _is_above_its_solution(folder) else (),
)
