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
_FILTERS = {
    "tunit": "--treenode-filter '/*/*/*/<Name>'",
    "xunit": "--filter-method <Name>",
    "mstest": "--filter <Name>",
    "nunit": "--filter <Name>",
}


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
    test = test and (_on_any_system(test, folder, _test_projects(folder)) or _main_tests(folder, is_vstest=is_vstest))
    return {
        "install": f"dotnet restore{target}",
        "test": test,
        "one test": when(test and is_vstest, f"{test} --filter <Name>") or when(not is_vstest, _one_test(folder)),
        "build": f"dotnet build{target}",
        "run": when(is_program, f"dotnet run{when(target, ' --project')}{target}"),
    }


def main_test_project(folder: Folder) -> str:
    """The only one, or the one that is named as the solution."""
    paths = _test_projects(folder)
    names = "|".join(re.escape(name.rpartition(".")[0]) for name in folder.matching("*.sln", "*.slnx"))
    named = [path for path in paths if re.search(rf"(?i)(?:^|/)(?:{names})\.?(?:Unit)?(?:Test|Spec)s?\.\w+$", path)]
    return next(iter(named or paths * (len(paths) == 1)), "")


def _test_projects(folder: Folder) -> list[str]:
    solutions = sorted(folder.matching("*.sln", "*.slnx"), key=len)
    listed = re.findall(r'(?i)"([^"\n]*(?:test|spec)[^"\n]*proj)"', folder.text(solutions[0])) if solutions else []
    members = listed[:_MOST_PROJECTS] if solutions else folder.matching(*_PROJECTS)
    paths = (path for one in members for path in folder.glob(one.replace("\\", "/")))
    return [path for path in paths if re.search(_TEST_PACKAGES, folder.text(path)) or re.search(r"Tests?\.\w+$", path)]


def _main_tests(folder: Folder, *, is_vstest: bool) -> str:
    project = main_test_project(folder)
    test = f"dotnet test{when(not is_vstest, ' --project')} {shlex.quote(project)}"
    return project and _on_any_system(test, folder, [project])


def _one_test(folder: Folder) -> str:
    """On the newer platform a filter fails in each project where it matches nothing."""
    test = _main_tests(folder, is_vstest=False)
    text = folder.text(main_test_project(folder)).lower() if test else ""
    return next((f"{test} {flag}" for package, flag in _FILTERS.items() if package in text), "")


def _on_any_system(test: str, folder: Folder, projects: list[str]) -> str:
    """Some targets run only on Windows, so the newest other one that all the projects share is named."""
    targets = [names for path in projects if (names := _frameworks(folder, path))]
    is_portable = not any(re.match(r"net4|.*-windows", name) for names in targets for name in names)
    if is_portable or all(name.endswith("-windows") for names in targets for name in names):
        return test
    shared = [name for name in set.intersection(*targets) if re.fullmatch(r"net\d+\.0", name)]
    return f"{test} --framework {max(shared, key=lambda name: float(name[3:]))}" if shared else ""


def _frameworks(folder: Folder, project: str) -> set[str]:
    """Those that hold on every system, also where a shared file or a property gives them."""
    places = ["".join(f"{part}/" for part in project.split("/")[:depth]) for depth in range(project.count("/"), -1, -1)]
    text = "\n".join(map(folder.text, [project, *(f"{place}Directory.Build.props" for place in places)]))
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
