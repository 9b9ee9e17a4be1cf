"""Settings of a project that would make a command for one test fail, or run all of them."""

import re

from perseus_plugin_commands.arguments import arguments_of
from perseus_plugin_commands.candidates import DERIVED, USUAL, Candidate
from perseus_plugin_manifests import Folder

PYTEST_SETTINGS = ("pyproject.toml", "pytest.ini", "setup.cfg", "tox.ini", ".coveragerc")
ADDED_OPTIONS = r"(?m)^addopts\b(?:.*\n[ \t]+)*?[^#\n]*"
_DEMANDS_COVERAGE = r"(?m)^[^#\n]*fail.under\W+[1-9]"
_IN_A_LOOP = r"(?is)\bforeach\b(?:(?!endforeach).)*?test"
_MANY_IN_MESON = r"(?s)\bforeach\b(?:(?!endforeach).)*?(?:executable\s*\(|\bargs\s*:)"
_A_FILE = r" [^\s=]*(?:/|file)[^\s=]*$"
_FEW_SUITES = 4
_APPEND_ARGUMENTS = ("npm", "composer", "hatch", "pdm", "poe", "taskipy", "tox")


def for_one_test(test: Candidate, all_tests: list[Candidate], folder: Folder) -> str:
    """The line with what those settings call for. Empty if nothing can select one test."""
    text = f"{test.line}\n{test.meaning.text}"
    is_reported = test.meaning.script and test.line.startswith(test.meaning.script.line) and "coverage report" in text
    if is_reported and re.search(_DEMANDS_COVERAGE, f"{folder.text_of_all(*PYTEST_SETTINGS)}\n{text}"):
        return ""
    fit = next((fit for tool, fit in _FITS.items() if re.search(rf"(?m)(?:^|[ /])(?:{tool})(?: |$)", text)), None)
    line = fit(test.line, text, folder) if fit else test.line
    if "failIfNo" in line and " -pl " not in line and any(re.search(r"mvnw? .*verify", one.line) for one in all_tests):
        line = line.replace(" -Dtest", " -pl <module> -am -Dtest")  # a later module may need an earlier one's package
    if test.source in (USUAL, DERIVED):
        return _as_wide_as("\n".join(one.meaning.text for one in all_tests), line, folder)
    return "" if _adds_to_all_tests(test, folder) else line


def _adds_to_all_tests(test: Candidate, folder: Folder) -> bool:
    """Whether a guide's example gives a file to a script that always passes the tests' folder too."""
    passed = (one for _, tool, rest in test.meaning.steps if tool.purpose == "test" for one in arguments_of(rest))
    names_a_folder = any(not one.flag and one.value not in ("", ".") and folder.at(one.value) for one in passed)
    return names_a_folder and test.meaning.runner in _APPEND_ARGUMENTS and bool(re.search(_A_FILE, test.line))


def _as_wide_as(scripts: str, line: str, folder: Folder) -> str:
    """It has to reach every test that the project's scripts do, or it would find none and pass."""
    has_all_features = re.search(r"cargo (?:test|nextest run).* --all-features", scripts)
    if has_all_features and "cargo " in line and "features" not in line:
        return line.replace(" <name>", " --all-features <name>")
    if "go test " in line and "ginkgo" in scripts:
        return line.replace("-run <TestName>", "-ginkgo.focus <text>")
    hides_tags = re.search(r"go test .*\$", scripts) and re.search(
        r"(?m)^[^#\n]*FLAGS *\W?=.*-tags", folder.text("Makefile")
    )
    return "" if "go test " in line and "-tags" not in line and hides_tags else line


def _mix(line: str, text: str, folder: Folder) -> str:
    """An alias hands its arguments to its last step alone."""
    goes_on = re.search(r'\btest: \[[^\]]*"test",\s*[&"]', folder.text("mix.exs"))
    return "" if line.startswith("mix test ") and goes_on else line


def _pytest(line: str, text: str, folder: Folder) -> str:
    """One test alone cannot meet a demand for coverage."""
    settings = folder.text_of_all(*PYTEST_SETTINGS)
    is_measured = re.search(rf"{ADDED_OPTIONS}--cov\b(?!-)", settings) or re.search(r"--cov\b(?!-)", text)
    is_demanded = is_measured and re.search(_DEMANDS_COVERAGE, f"{settings}\n{text}")
    return f"{line} --no-cov" if is_demanded and not re.search(r"--no-cov|^make ", line) else line


def _jest(line: str, text: str, folder: Folder) -> str:
    settings = folder.text_of_all("package.json", "jest.config.*")
    is_measured = "--coverage" in (line if "jest" in line else text) or re.search(r"collectCoverage\W+true", settings)
    return f"{line} --coverage=false" if is_measured and "coverageThreshold" in settings and "<file>" in line else line


def _vitest(line: str, text: str, folder: Folder) -> str:
    settings = folder.text_of_all("vite*.config.*")
    is_measured = "--coverage" in (line if "vitest" in line else text) or re.search(
        r"coverage: \{\s*enabled: true", settings
    )
    return f"{line} --coverage.enabled=false" if is_measured and "thresholds" in settings and "<file>" in line else line


def _mocha(line: str, text: str, folder: Folder) -> str:
    """A file is added to those that the settings name."""
    settings = folder.text_of_all(*re.findall(r"mocha .*--config[ =](\S+)", text) or [".mocharc*"])
    names_files = re.search(r"\bspec\W? *:", settings + str(folder.data("package.json").get("mocha")))
    return line.replace("<file>", "--grep <name>") if names_files else line


def _borp(line: str, text: str, folder: Folder) -> str:
    files = folder.text_of_all(".borp.y*ml")
    return line if "files:" not in files else "" if ".ts" in files else "node --test <file>"


def _maven(line: str, text: str, folder: Folder) -> str:
    """A filter fails in each module where it matches nothing."""
    fails = "<modules>" in folder.text("pom.xml") and "-Dtest" in line and not re.search(r" -pl |[fF]ailIfNo", line)
    return f"{line} -Dsurefire.failIfNoSpecifiedTests=false" if fails else line


def _ctest(line: str, text: str, folder: Folder) -> str:
    """Where a whole suite is one entry, ctest knows no test's name."""
    lists = folder.text_of_all("CMakeLists.txt", "*/CMakeLists.txt", "*test*/*/CMakeLists.txt", "cmake/*.cmake")
    entries = re.findall(r"(?i)\badd_test\s*\(\s*(?:NAME\s+)?(\S+)", lists)
    helpers = re.findall(r"(?is)\b(?:function|macro)\s*\(\s*(\w+)(?:(?!\bend[fm][ua]).)*?\badd_test\b", lists)
    count = len(entries) + sum(len(re.findall(rf"\b{name}\s*\(", lists)) for name in helpers)
    programs = [one for name in helpers for one in re.findall(rf"\b(?i:{name})\s*\(\s*([a-z]\w*)\s", lists)]
    if len(programs) > _FEW_SUITES * len(set(programs)):
        return ""  # one program, started in several ways
    is_computed = re.search(r"\$\{(?!PROJECT_NAME)", "".join(entries))
    is_many = is_computed and (count > _FEW_SUITES or re.search(_IN_A_LOOP, lists))
    if not entries or is_many or re.search("discover_tests|_add_tests", lists):
        return line
    if re.search(r"(?i)gtest|gmock", lists) and line.endswith(" -R <name>"):
        return f"GTEST_FILTER=<Suite.Name> {line.removesuffix(' -R <name>')}"
    return line if count > (_FEW_SUITES if re.search("(?i)catch2|doctest", lists) else 1) else ""


def _meson(line: str, text: str, folder: Folder) -> str:
    """As with ctest, an entry may be a whole suite."""
    lists = folder.text_of_all("meson.build", "*test*/meson.build", "*/*test*/meson.build", "*test*/*/meson.build")
    suites = _FEW_SUITES if re.search("(?i)catch2|doctest|gtest", lists) else 1
    return line if "test(" not in lists or lists.count("test(") > suites or re.search(_MANY_IN_MESON, lists) else ""


_FITS = {"pytest|tox": _pytest, "jest": _jest, "vitest": _vitest, "mocha": _mocha, "borp": _borp, "mvnw?": _maven,
         "ctest": _ctest, "meson": _meson, "mix": _mix}  # fmt: skip
