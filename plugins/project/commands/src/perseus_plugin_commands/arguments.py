"""What its arguments make of a command: the same, a part of it, one test, or something else."""

import re
from typing import NamedTuple

from perseus_plugin_commands.shell import PLACEHOLDER
from perseus_plugin_manifests import Folder

PARTIAL = 6.0  # so much that the usual command for the whole project wins
_UNKNOWN = 4.0  # so much that a plainly named script wins, as it is there for some reason that we cannot see
_OTHER_JOB = re.compile(
    r"--(?:help|version|watch\w*|update[\w-]*|no-run|bench\w*|ui|inspect[\w-]*|list[\w-]*|global|production|prod|no-dev|"
    r"package-lock-only|lockfile-only|collect-only|pdb|lf|last-failed|ignored|snapshot-update|inline-snapshot|init|"
    r"print-config|clear[\w-]*|generate-baseline|auto-gen-config|upgrade[\w-]*|resolution|omit|shard|no-install-project)|"
    r"-(?:h|g|u|V|update|bench|fuzz|list)"
)
_SELECTS = re.compile(
    r"-k|-t|-R|--?run|--(?:filter|tests|testNamePattern|grep|plain-name|name|test-name-pattern)|-Dtest"
)
NARROWS = re.compile(
    r"-p|-pl|-P(?:[\w,-]*[a-z])?$|--(?:package|projects?|activate-profiles|target|doc|lib|bins?|test|examples?|no-default-features|only[\w-]*|"
    r"manifest-path|testsuite|suite|framework|browser|changed|python|sanitize|platform|no-group|filter|workspace=.*)"
)
_COSTLY = re.compile(
    r"-m|--?tags|--(?:features|exclude[\w-]*|release|fix|cov[\w-]*|enable-code-coverage|collect|logger|junit[\w-]*|ignore-scripts)|-cover\w*"
)
# These leave a command the everyday one. Any other flag may be there for one occasion.
SWITCH = re.compile(
    r"-[vqxswlaAiB]+|-r[aAfEsx]+|-j\d+|-race|-short|-trimpath|-Dwarnings|--|--(?:fix|write|check|diff|verbose|quiet|"
    r"silent|strict[\w-]*|compact|run|workspace|locked|release|all[\w-]*|frozen[\w-]*|immutable|dev|lib|bail|exit|cache|"
    r"no-(?:interaction|progress|ansi|fail-fast|daemon|root|audit|fund|cache|color)|ansi|prefer-[\w-]+|non-interactive|"
    r"recursive|init|in-place|noEmit|parallel|reload|output-on-failure|show-diff-on-failure|set-exit-if-changed|"
    r"warnings-as-errors|check-formatted|verify-no-changes|dry-run|auto-?correct[\w-]*|experimental-[\w-]+|"
    r"batch-mode|continue|tests|display-[\w-]+)"
)
CONFIGURES = re.compile(
    r"-[cCrI]|--?tags|--(?:config\w*|bootstrap|require|import|loader|test-dir|preset|features|settings|ds|env-file|environment|allow-\w+)"
)
"""Without these, a tool may not find or understand the project."""
_TUNES = re.compile(
    r"-[ejnoDWEG]|-count|--?timeout|-shuffle|--(?:group|extras?|with|editable|project|solution|color|jobs|numprocesses|"
    r"dist|tb|port|host|bin|verbosity|max-warnings|ext|memory-limit|deny)|-DskipTests"
)
_EVERYDAY_SETTING = r"CI|PYTHONPATH|CGO_ENABLED|NODE_OPTIONS|NODE_ENV|TZ|\w+_LOG|RUST_BACKTRACE|DEBUG"
_NOT_THE_PRODUCT = r"(?i)bench|sample|example|demo|tests?\b|\b(?:docs?|tools?|build)\b|gen(?:erator)?\b"
_WHOLE = frozenset({".", "./...", "...", "test", "tests", "spec", "src", "lib", "app", "--"})
_EVERYDAY_LIST = re.compile(
    r"(?:(?:requirements|reqs|dev\w*|test\w*|base|all|local|common|main|full|ci|lock)[-_.])+txt"
)
_TEST_FILE = re.compile(r"[\w./<>{}-]*(?:\.(?:py|[cm]?[jt]sx?|rb|php|exs|dart|go|feature)\b|::\w)")
FIXES = r" (?:--fix(?:-unsafely)?|--write|--auto-?correct\S*)(?= |$)"
"""With these, a linter rewrites files."""
_CHECK_FLAGS = (
    r" (?:-- --check|--check(?:-formatted)?|--verify-no-changes|--set-exit-if-changed|--dry-run|--diff|--test)(?= |$)"
)


class Argument(NamedTuple):
    flag: str
    """Empty for an operand."""
    value: str
    text: str
    """As written."""


def arguments_of(text: str) -> list[Argument]:
    """A flag that is not known to stand alone takes the next word as its value."""
    found: list[Argument] = []
    for word in re.findall(r"""(?:"[^"]*"|'[^']*'|<[^>]*>|\S)+""", text):
        bare, last = word.strip("\"'"), found[-1] if found else None
        if bare.startswith(("-", "/p:")):
            flag, value = [*re.split("[=:]", bare, maxsplit=1), ""][:2]
            found.append(Argument(flag, value.strip("\"'"), word))
        elif last and last.flag == last.text and not SWITCH.fullmatch(last.flag):
            flag = "--jobs" if last.flag == "-p" and len(bare) == 1 and bare.isdigit() else last.flag  # as in Go
            found[-1] = Argument(flag, bare, f"{last.text} {word}")
        else:
            found.append(Argument("", bare, word))
    return found


def without_checking(line: str) -> str:
    """The same formatter, with the same files, told to write."""
    return re.sub(_CHECK_FLAGS, "", re.sub(r"(prettier.*?) (?:--check|-c|--list-different|-l)\b", r"\1 --write", line))


def setting_cost(launcher: str) -> float:
    """A variable set in front of a command mostly picks a variant of it."""
    names = re.findall(r"(?:^| )([A-Za-z_]\w*)=", launcher)
    return 0.5 * len(names) if all(re.fullmatch(_EVERYDAY_SETTING, name) for name in names) else _UNKNOWN


def judge(purpose: str, text: str, folder: Folder, label: str, *, takes_names: bool) -> tuple[str, float] | None:
    """The purpose and the added cost. None if it does another job, or names a path that is not there.

    `label` is the purpose that a guide gives it. `takes_names` is for a runner that reads a word as a test's name.
    """
    arguments = arguments_of(text)
    is_test = purpose == "test"
    selects = is_test and any(_SELECTS.fullmatch(one.flag) and one.value for one in arguments)
    selects |= is_test and bool(re.search(r"--tests [\"']?\*", text))  # Gradle's pattern, where Cargo has a switch
    cost, doubt, is_one = 0.0, 0.0, selects
    for flag, value, written in arguments:
        is_skipping = is_test and re.match(r"-D(?:skipTests|maven.test.skip)", flag)
        is_aside = purpose == "run" and flag in ("", "--project", "-p", "--bin") and re.search(_NOT_THE_PRODUCT, value)
        is_cut_short = is_test and written in ("-k", "-R", "--filter", "--grep")
        if is_cut_short or value.strip("[]") in ("...", "…") or _OTHER_JOB.fullmatch(flag) or is_skipping or is_aside:
            return None
        if flag and not (is_test and _SELECTS.fullmatch(flag)):
            added = _flag_cost(flag, purpose)
            cost += PARTIAL if is_test and flag == "-m" and not value.startswith("not ") else added or 0  # a marker
            doubt = doubt if added is not None else 0.5 if label == purpose else _UNKNOWN
        is_test_file = _TEST_FILE.match(value) and "*" not in value and not written.startswith(f"{flag}=")
        is_setting = CONFIGURES.fullmatch(flag) or _COSTLY.fullmatch(flag)
        if is_test and not is_setting and (PLACEHOLDER.search(f" {value}") or is_test_file):
            is_one = True
        elif purpose == "install" and flag in ("--group", "--extra", "--with", "-E", "-G"):
            cost += 0 if re.search("dev|test|all|main", value) else PARTIAL / 2
        elif value and flag in ("", "-r", "-e", "--project"):
            added = _operand_cost(value, purpose, folder)
            is_name = "/" not in value and (takes_names or is_one or re.fullmatch(r"\w+(?:\.\w+)+", value))
            if added is None and not (is_test and is_name):
                return None
            is_one |= added is None
            cost += 0 if selects else (added or 0) / (2 if label == purpose else 1)
    paths = [one for one in arguments if not one.flag and folder.has(one.value)]
    if is_one and not selects and len(paths) > 1:
        return None  # several files are neither one test nor all
    if not is_one and PLACEHOLDER.search(f" {text}"):
        return None
    return "one test" if is_one else purpose, cost + doubt


def _flag_cost(flag: str, purpose: str) -> float | None:
    """None for one that is not known."""
    if purpose in ("install", "run") and flag in ("--project", "-p"):
        return 0
    if purpose == "run" and flag in ("--", "-c", "-e"):
        return None  # what follows is one job for the program
    costs = ((NARROWS, PARTIAL), (_COSTLY, 1), (SWITCH, 0.15), (CONFIGURES, 0.15), (_TUNES, 0.15))
    return next((cost for pattern, cost in costs if pattern.fullmatch(flag)), None)


def _operand_cost(word: str, purpose: str, folder: Folder) -> float | None:
    path = re.sub(r"/\.\.\.$|\[[\w, -]+\]$", "", word).rstrip("/")
    if re.fullmatch(r"\w+=\S*|:[\w:-]+", word) or "*" in word:
        return 0.5
    if purpose == "run" and word in ("serve", "server", "start"):
        return 0  # the program's own subcommand
    if not path or path[0] in "/~" or not folder.has(path):
        return None
    if purpose == "install":
        if "[" in word and not re.search("dev|test|all", word):
            return PARTIAL
        if path.endswith(".txt") and not _EVERYDAY_LIST.fullmatch(path.rpartition("/")[2]):
            return PARTIAL
        return PARTIAL if re.search(r"doc|lint|typ|release|publish|build|bench|example", word) else 0
    is_whole = word in _WHOLE or path.removeprefix("./") in _WHOLE or path.endswith((".sln", ".slnx"))
    return 0 if is_whole or purpose == "run" else PARTIAL if purpose == "test" else 0.5
