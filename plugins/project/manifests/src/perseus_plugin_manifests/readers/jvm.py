"""Maven and Gradle, for Java and Kotlin."""

import re
from collections.abc import Iterator

from perseus_core import ParseError
from perseus_plugin_manifests.facts import Commands, Reader, Requirement, each, when
from perseus_plugin_manifests.folders import Folder
from perseus_plugin_manifests.sidelines import is_sideline

_MAVEN_GOALS = {"spring-boot-maven-plugin": "spring-boot:run", "quarkus-maven-plugin": "quarkus:dev"}
_GRADLE_BUILDS = ("build.gradle.kts", "build.gradle")
_GRADLE_FILES = (*_GRADLE_BUILDS, "settings.gradle.kts", "settings.gradle")
_JVM_PLUGIN = r"java|java-library|application|groovy|scala|jvm|[\w.]*(?:kotlin\.jvm|android\.(?:application|library))"
_GRADLE_TASK = r"""(?m)^(?:task\s+|(?:task|tasks\.(?:register|create))(?:<\w+>)?[( ]\s*["'])([\w-]+)(?![\w$-])"""
_MAVEN_JAVA = (
    r"<(?:(?:java|jdk)\.version|maven\.compiler\.(?:release|source|testRelease)|release|source|"
    r"requireJavaVersion>\s*<version)>\s*\[?(?:1\.)?(\d\d?)\b"
)
_GRADLE_JAVA = (
    r"(?:JavaLanguageVersion\.of\(|jvmToolchain\(|sourceCompatibility\s*=\s*(?:JavaVersion\.VERSION_|['\"])?)"
    r"(?:1[._])?(\d+)"
)
_REFUSES_OLDER_JAVA = r"(?:!.*isCompatibleWith\(|< *)JavaVersion\.VERSION_(\d\d)\)+ *\{\s*(?:throw|error)"
_CATALOG_JAVA = r'(?m)^(?:jdk|java|jvm-?[tT]oolchain) *= *"(\d\d)"'
_KOTLIN_STYLES = {"ktlint": r"org\.jlleitschuh\.gradle\.ktlint", "ktfmt": r"com\.ncorti\.ktfmt\.gradle"}
_LINTERS = {"detekt": r"io\.gitlab\.arturbosch\.detekt", "checkstyleMain": "checkstyle"}
_WRAPPER = "gradle/wrapper/gradle-wrapper.properties"
_DAEMON = "gradle/gradle-daemon-jvm.properties"  # Gradle downloads its own Java only where this says from where
_MOST_MODULES = 30
_CATALOG = "gradle/libs.versions.toml"
_SOURCES = (".java", ".kt", ".scala", ".groovy")


def maven(folder: Folder) -> Iterator[Commands]:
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
    file, script = folder.first(*_GRADLE_FILES), _script(folder)
    tasks = []
    if not folder.is_part_of(*_GRADLE_FILES):  # a task's name selects it in every subproject
        is_plain = any(map(_is_jvm_project, folder.once(_family)))
        tasks += ["build", "test"] if is_plain and not _has_variants(folder) else ["tasks"]
    tasks += ["run"] * _applies(script, "application") + ["bootRun"] * _applies(script, r"org\.springframework\.boot")
    yield Commands(
        "Java", file, each(_wrapper(folder, "gradlew") or "gradle", tasks + re.findall(_GRADLE_TASK, script))
    )


def maven_conventions(folder: Folder) -> dict[str, str]:
    pom, mvn = folder.text("pom.xml"), _wrapper(folder, "mvnw") or "mvn"
    top = next((one for one in reversed(folder.parents) if "pom.xml" in one.files), None)
    if top:  # a module needs its siblings, which only the top build can give it
        up = "../" * (len(folder.parents) - len(top.parents))
        mvn += f" -f {up}pom.xml -pl {folder.path.removeprefix(top.path).lstrip('/')} -am"
    has_modules = top or "<modules>" in pom
    formatters = {
        "spotless-maven-plugin": "spotless:apply",
        "spring-javaformat-maven-plugin": "spring-javaformat:apply",
    }
    runs = [one.line for found in maven(folder) for one in found.items if ":" in one.line]
    if top and any(f"<artifactId>{name}<" in pom.partition("<dependencies>")[2] for name in top.folder_names):
        runs = []  # it would look for its siblings in the repository
    # A plugin's goals are known only in the module that declares it.
    styled = [file for file in folder.once(_poms) if any(plugin in folder.text(file) for plugin in formatters)]
    style = mvn
    if len(styled) == 1 and "/" in styled[0] and not top:
        pom, style = folder.text(styled[0]), f"{mvn} -pl {styled[0].removesuffix('/pom.xml')}"
    phase = "package" if (top or folder).once(_shares_a_shaded_module) else "test"
    return {
        "test": f"{mvn} {phase}",
        "one test": f"{mvn} {phase} -Dtest=<Class>" + when(has_modules, " -Dsurefire.failIfNoSpecifiedTests=false"),
        "lint": when("spotless-maven-plugin" in pom, f"{style} spotless:check")
        or when("spring-javaformat-maven-plugin" in pom, f"{style} spring-javaformat:validate"),
        "format": next((f"{style} {goal}" for plugin, goal in formatters.items() if plugin in pom), ""),
        "build": f"{mvn} package",
        "run": runs[0] if runs else "",
    }


def gradle_conventions(folder: Folder) -> dict[str, str]:
    gradlew, script = _wrapper(folder, "gradlew") or "gradle", _script(folder)
    family, build_logic = folder.once(_family), _build_logic(folder)
    is_plain = any(map(_is_jvm_project, family)) and not _has_variants(folder)
    # A filter fails in each module where it matches nothing.
    module = when(len(family) > 1 and not folder.has("src/test"), ":<module>:")
    has_spotless = re.search(r"(?m)^\s*spotless\s*\{|spotless(?!.*apply[ (]+false)", script)
    has_spotless = has_spotless or re.search(r"(?m)^\s*(?:spotless|configure<\S*SpotlessExtension>)\s*\{", build_logic)
    styles = (
        name for name, plugin in _KOTLIN_STYLES.items() if _applies(script, plugin) or f'("{name}Format")' in script
    )
    linter = next((task for task, plugin in _LINTERS.items() if _applies(script, plugin) and is_plain), "")
    style = "spotless" if has_spotless else next(styles, "")
    runs = [one.line for found in gradle(folder) for one in found.items if one.line.endswith((" run", " bootRun"))]
    scripts = "\n".join(map(_script, family))
    is_android = any(one.has("src/main/AndroidManifest.xml") for one in family)
    has_flavours = re.search(r"(?i)productFlavors|multiplatform", scripts + build_logic) if is_android else None
    test = "test" if is_plain else when(is_android and not has_flavours, "testDebugUnitTest")
    if re.search(r"(?i)multiplatform", scripts) and re.search(r"(?m)^\s*jvm\s*[({]", scripts + build_logic):
        test = "jvmTest"
    return {
        "test": when(test, f"{gradlew} {test}"),
        "one test": when(test, f"{gradlew} {module}{test} --tests <Class>"),
        "lint": when(style, f"{gradlew} {style}Check")
        or when(linter or (is_android and _has_variants(folder)), f"{gradlew} {linter or 'lint'}"),
        "format": when(style, f"{gradlew} {style}{'Apply' if has_spotless else 'Format'}"),
        "build": when(is_plain, f"{gradlew} build")
        or when(folder.has("app/src/main/AndroidManifest.xml"), f"{gradlew} assembleDebug")
        or when(_has_variants(folder), f"{gradlew} assemble"),
        "run": runs[-1] if runs else "",
    }


def requirements(folder: Folder) -> Iterator[Requirement]:
    """The newest Java that any part of the build asks for."""
    top = folder.first("pom.xml", *_GRADLE_FILES)
    if top == "pom.xml":
        asked = [
            (one, file)
            for file in folder.once(_poms)
            for one in re.findall(_MAVEN_JAVA, _with_properties(_without_profiles(folder, file)))
        ]
    else:
        asked = [(one, top) for one in re.findall(_GRADLE_JAVA, _script(folder))]
        for part in folder.once(_family)[1:_MOST_MODULES]:
            file = part.place(part.first(*_GRADLE_BUILDS)).removeprefix(folder.place(""))
            asked += [(one, file) for one in re.findall(_GRADLE_JAVA, _script(part))[:1] if not is_sideline(file)]
        asked += [(one, _CATALOG) for one in re.findall(_CATALOG_JAVA, folder.text(_CATALOG)) if not asked]
        if "foojay" in folder.text_of_all("settings.gradle", "settings.gradle.kts"):
            asked = []  # Gradle downloads the one that it compiles with
        asked += [
            (one, _DAEMON)
            for one in re.findall(r"(?s)\A(?!.*toolchainUrl).*toolchainVersion=(\d+)", folder.text(_DAEMON))
        ]
        asked += [(one, top) for one in re.findall(_REFUSES_OLDER_JAVA, _script(folder))]
        asked += [("17", _WRAPPER)] * bool(re.search(r"gradle-(?:9|\d\d)\.", folder.text(_WRAPPER)))
    version, file = max(asked, key=lambda one: int(one[0]), default=("", top))
    yield Requirement("java", when(version, f">={version}"), folder.place(file))


def signs_its_build(folder: Folder) -> bool:
    """Whether Maven asks for the publisher's key from `verify` on."""
    pom = re.sub(r"(?s)<pluginManagement>.*?</pluginManagement>", "", _without_profiles(folder, "pom.xml"))
    return "maven-gpg-plugin</artifactId>" in pom and "<gpg.skip>true" not in pom


def _poms(folder: Folder) -> list[str]:
    """The top one, and those of the modules that are always built."""
    files = ["pom.xml"]
    for file in files:
        modules = re.findall(r"<module>([\w./-]+)<", _without_profiles(folder, file))
        files += [f"{file.removesuffix('pom.xml')}{name}/pom.xml" for name in modules][: _MOST_MODULES - len(files)]
    return files


def _shares_a_shaded_module(top: Folder) -> bool:
    """Whether a module depends on a sibling whose relocated classes only the `package` phase makes."""
    poms = [re.sub(r"(?s)<parent>.*?</parent>", "", _without_profiles(top, file)) for file in top.once(_poms)[1:]]
    shaded = [name for pom in poms if "<shadedPattern>" in pom for name in re.findall(r"<artifactId>[^<]+<", pom)[:1]]
    return any(name in pom.partition("<dependencies>")[2] for name in shaded for pom in poms)


def _with_properties(pom: str) -> str:
    values = dict(re.findall(r"<([\w.-]+)>([\d.]+)</", pom))
    return re.sub(r"\$\{([\w.-]+)\}", lambda found: values.get(found[1], found[0]), pom)


def _without_profiles(folder: Folder, file: str) -> str:
    return re.sub(r"(?s)<!--.*?-->|<profiles>.*?</profiles>", "", folder.text(file))


def _family(folder: Folder) -> list[Folder]:
    """It and its subprojects."""
    files = [file for depth in ("*", "*/*") for file in folder.glob(f"{depth}/build.gradle*")]
    return [folder, *filter(None, (folder.at(file.rpartition("/")[0]) for file in files))]


def _build_logic(folder: Folder) -> str:
    """Shared scripts, which can add flavours and so rename the tasks."""
    holders = [one.at(name) for one in (folder, *folder.parents) for name in ("buildSrc", "build-logic")]
    depths = ["*/" * depth for depth in range(12)]
    return "\n".join(
        one.text(file)
        for one in holders
        if one
        for depth in depths
        for ending in ("kt*", "gr*")
        for file in one.glob(f"{depth}*.{ending}")
    )


def _has_variants(folder: Folder) -> bool:
    """Android and multiplatform builds name their tasks by variant, and `test` is then all of them or none."""
    family, plugin = folder.once(_family), r"(?i)android[.-]?(?:application|library)"
    android = [one for one in family if re.search(plugin, _script(one)) or one.has("src/main/AndroidManifest.xml")]
    is_android = len(android) * 4 > len(family)  # a library for the JVM may have a module that tests it there
    return is_android or any(re.search("(?i)multiplatform", _script(one)) for one in family)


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


MAVEN = Reader("Java", ("pom.xml",), maven, maven_conventions, requirements, sources=_SOURCES)
GRADLE = Reader("Java", _GRADLE_FILES, gradle, gradle_conventions, requirements, sources=_SOURCES)
