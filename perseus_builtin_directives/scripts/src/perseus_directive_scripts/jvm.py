"""Maven and Gradle."""

import re
from collections.abc import Iterator

from perseus_core import ParseError
from perseus_directive_scripts.commands import Commands, each
from perseus_plugin_manifests import Folder

_MAVEN_GOALS = {"spring-boot-maven-plugin": "spring-boot:run", "quarkus-maven-plugin": "quarkus:dev"}
_GRADLE_BUILDS = ("build.gradle.kts", "build.gradle")
_GRADLE_FILES = (*_GRADLE_BUILDS, "settings.gradle.kts", "settings.gradle")
_JVM_PLUGIN = r"java|java-library|application|groovy|scala|jvm|[\w.]*(?:kotlin\.jvm|android\.(?:application|library))"
_GRADLE_TASK = r"""(?m)^(?:task\s+|(?:task|tasks\.(?:register|create))(?:<\w+>)?[( ]\s*["'])([\w-]+)(?![\w$-])"""


def maven(folder: Folder) -> Iterator[Commands]:
    if "pom.xml" not in folder.files:
        return
    from xml.etree import ElementTree

    try:
        pom = ElementTree.fromstring(folder.text("pom.xml").lstrip())
    except ElementTree.ParseError as error:
        folder.skip("pom.xml", ParseError(f"{folder.place('pom.xml')} is not usable XML: {error}"))
        return
    goals = [] if folder.is_part_of("pom.xml") else ["compile", "test", "package"]
    if pom.findtext("{*}packaging", "jar").strip() != "pom":
        plugins = (one.text or "" for one in pom.iterfind("{*}build/{*}plugins/{*}plugin/{*}artifactId"))
        goals += [_MAVEN_GOALS[name] for name in map(str.strip, plugins) if name in _MAVEN_GOALS]
    yield Commands("Java", "pom.xml", each(_wrapper(folder, "mvnw") or "mvn", goals))


def gradle(folder: Folder) -> Iterator[Commands]:
    if not (file := folder.first(*_GRADLE_FILES)):
        return
    script = _script(folder)
    tasks = []
    if not folder.is_part_of(*_GRADLE_FILES):  # a task's name selects it in every subproject
        family = [folder, *(one for child in folder.children for one in (child, *child.children))]
        tasks += ["build", "test"] if any(map(_is_jvm_project, family)) else ["tasks"]
    tasks += ["run"] * _applies(script, "application") + ["bootRun"] * _applies(script, r"org\.springframework\.boot")
    yield Commands(
        "Java", file, each(_wrapper(folder, "gradlew") or "gradle", tasks + re.findall(_GRADLE_TASK, script))
    )


def _is_jvm_project(folder: Folder) -> bool:
    # The plugin is often applied by a shared script, so the conventional folders count too.
    has_sources = "src" in folder.folder_names and any(folder.has(f"src/main/{name}") for name in ("java", "kotlin"))
    return has_sources or _applies(_script(folder), _JVM_PLUGIN)


def _script(folder: Folder) -> str:
    file = folder.first(*_GRADLE_BUILDS)
    return re.sub(r"(?ms)^[ \t]*(?://[^\n]*|/\*.*?\*/)", "", folder.text(file)) if file else ""


def _applies(script: str, plugin: str) -> bool:
    by_name = rf"""(?:\bid|\bkotlin|\bplugin\s*[:=])[ (]*["'](?:{plugin})["'](?!.*apply[ (]+false)"""
    return bool(re.search(rf"(?m){by_name}|^\s*(?:plugins\s*\{{\s*)?`?(?:{plugin})`?[ \t]*\}}?$", script))


def _wrapper(folder: Folder, name: str) -> str:
    """The path to the project's own launcher, if it has one."""
    levels = next((up for up, one in enumerate((folder, *folder.parents)) if name in one.files), None)
    return "" if levels is None else f"{'../' * levels or './'}{name}"
