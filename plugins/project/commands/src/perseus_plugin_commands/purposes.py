"""What a project's own script is for: by its name, by its body, or by what a guide calls it."""

import re
from typing import NamedTuple

from perseus_plugin_commands.names import purpose_of_name
from perseus_plugin_commands.shell import Call
from perseus_plugin_commands.tools import NARROW, Tool
from perseus_plugin_manifests import Command

SERVES = re.compile(
    r"(?<!pre)(?<!ob)serve|nodemon|"
    r"\b(?:tsx|vite|next|nuxt|astro|wrangler|bun|deno|electron|air)\b(?! build)|node --watch"
)
_INSTALLS = (
    r"\binstall (?:-\S+ )*(?:-[re]|--editable) |\bbundle (?:install|check)|\bdeps\.get|\bmod download|"
    r"\b(?:uv|UV\W*) sync"
)
_INSTALLS_THE_PRODUCT = r"(?m)^(?:sudo )?(?:install|cp) .*(?:/usr/|PREFIX|DESTDIR)"
_STARTS = r"serve|\b(?:run|start|up|dev|air|reflex|watchexec|foreman|overmind|uvicorn)\b"
_STARTS_THE_PROGRAM = r"(?:\w+ run )?(?:python3?|node) (?:\./)?(?:main|app)\.(?:py|m?js)"
_STARTS_A_FIXTURE = r"(?m)^(?:node|php|python3?|ruby) (?:\./|-m )?(?:tests?|spec)[/.]"
_OPENS_A_PROMPT = r"(?:tsx|ts-node|node|python3?)(?: -[\w-]+(?:[ =]@\S+)?)*"
_ACCEPTS_ALL_FINDINGS = r" --(?:generate|set|update)-baseline| --auto-gen-config"
# Only whether an API has annotations, or only one folder of helpers or deep in the package.
_CHECKS_LITTLE = (
    r"--verifytypes|--manifest-path.fuzz|"
    r"(?:mypy|pyright|deno check) (?:\./)?(?:_?(?:tools|scripts)/\S*|(?:\w+/){3}\S+)$"
)
_ONLY_CHECKS = (
    r" (?:--check[\w-]*|--list-different|--dry-run|--diff|--test|--verify-no-changes|-o none|--lint)\b|dprint check"
)
_MAY_WRITE = r"(?i)fix|write|apply|correct| -[aw]\b|f(?:or)?ma?t|prett|sort|cbf|yapf|pep8|pre.commit|prek"
_SPECIAL = r"watch|wasm|doc|e2e|bench|example|staged|changed|diff|update|snap|^pre(?!tt)|^post|clean|gen|cov|debug|^\("
_TIDIES = r"(?:(?:fix|f(?:or)?ma?t|style|prett\w+|lint|code|cs|all|check|write|run|composer)[\W_]*)+"
_DOCUMENTATION = r"docs|website|docusaurus|storybook|sphinx|vitepress"
_TARGET_SYSTEM = r"(?:GOOS=|[-_])(linux|darwin|windows)\b"


class Meaning(NamedTuple):
    costs: dict[str, float]
    """By purpose."""
    stack: str
    identity: str
    """The same for two spellings of one command."""
    steps: tuple[tuple[Call, Tool, str], ...] = ()
    """The known tools that it comes down to, each with its arguments."""
    runner: str = ""
    script: Command | None = None
    text: str = ""
    """All that the script runs, through the scripts that it calls."""

    @property
    def without_messages(self) -> str:
        return re.sub(r"(?m)^(?:echo|printf)\b.*", "", self.text)

    @property
    def only_checks(self) -> bool:
        """Whether, as a formatter, it changes nothing."""
        formatters = [call.core for call, tool, _ in self.steps if tool.purpose == "format"]
        return bool(formatters) and all(map(_only_checks, formatters))


def _only_checks(core: str) -> bool:
    if core.startswith(("prettier", "biome")):
        return not re.search(r" (?:--write|-w|--fix)\b", core)
    if core.startswith("php-cs-fixer"):  # its --diff only shows what it has changed
        return "--dry-run" in core
    return bool(re.search(_ONLY_CHECKS, core))


def script_costs(meaning: Meaning, name: str, label: str) -> dict[str, float]:
    """A script's name says what it is for, unless its body says otherwise."""
    does, text = {tool.purpose for _, tool, _ in meaning.steps}, meaning.text
    costs = purpose_of_name("dev" if (meaning.runner, name) == ("npm", "develop") else name)
    if meaning.script and re.fullmatch(_STARTS_THE_PROGRAM, meaning.script.line):
        return {"run": 1.5}
    is_all_known = len(meaning.steps) > text.count("\n")
    is_code = meaning.runner in ("rake", "nox")  # so its body may be hidden from us
    if not is_code and not re.search(r"(?m)^(?!echo|exit|true|printf|Composer.Config::)\S", text):
        return {}
    if "test" in costs and does and does <= {"lint", "format", "type check"} and is_all_known:
        costs = {}
    if name == "style" and "format" in does and not meaning.only_checks:
        return {"format": 1.0, "lint": 2 * NARROW} if "lint" in does else {"format": 1.0}
    if "lint" in costs and does == {"format"} and not meaning.only_checks and is_all_known:
        return {"format": 2.0}
    if not costs and not re.search(_SPECIAL, name):
        # A generator that formats its output is no formatter, and `api-fmt` is there for a tool that we do not know.
        is_tidying_up = does - {"install", "build", "run"} == {"format"} and ("build" in does or not is_all_known)
        is_named_so = re.fullmatch(_TIDIES, name) or any(
            call.core.startswith(f"{name} ") for call, _, _ in meaning.steps
        )
        by_body = {} if is_tidying_up and not is_named_so else _by_body(meaning, name, does)
        costs = by_body or ({label: NARROW} if label else {})
    if ("lint" in costs or name == "fix") and "format" in does and not meaning.only_checks:
        costs.setdefault("format", NARROW + min(costs.get("lint", 0), 1))
    if re.match(r"lint|cs\b", name) and does == {"format"} and meaning.only_checks:
        costs.setdefault("lint", NARROW + 1)  # for want of any other linter
    if "lint" in costs and "type check" in does:
        rewrites = "format" in does and not meaning.only_checks
        costs.setdefault("type check", NARROW + costs["lint"] + 1.5 * rewrites)
    kept = (purpose for purpose in costs if not _contradicts(purpose, meaning, name, does))
    return {purpose: costs[purpose] + _detour(purpose, name, text) for purpose in kept}


def _detour(purpose: str, name: str, text: str) -> float:
    """The cost of a script that does the job, but not in the way that a developer wants."""
    if purpose == "lint" and name.startswith("fix"):
        return NARROW  # its sibling only checks
    if purpose == "build" and "goreleaser" in text:
        return NARROW  # it makes packages, which is more than a developer waits for
    if purpose == "run" and re.fullmatch(r"(?:(?:docker|echo)\b.*\n?)+", text):
        return 3  # as Compose does by itself: it may be a shell to work in, or only the database
    if purpose == "run" and re.search(r"next start|NODE_ENV=production|\bnode \S*(?:dist|build)/", text):
        return 3.5  # it serves a build, which a developer has yet to make
    return 0


def _by_body(meaning: Meaning, name: str, does: set[str]) -> dict[str, float]:
    checks = does - {"install", "build", "run"}
    if name == "all" and does == {"build"}:
        return {"build": 0.5}
    if (meaning.runner, name) == ("make", "check") and not does and re.search(r"\./\S*test", meaning.text):
        return {"test": 0.5}  # GNU's name for the tests
    if meaning.runner == "script" and name != "check":
        return {}
    compiles = [call.text for call, tool, _ in meaning.steps if tool.purpose == "build" and tool.stack == "Go"]
    if len(compiles) == 1 and meaning.text.endswith(compiles[0]) and not checks and "GOOS" not in meaning.text:
        return {"build": 3.0}  # behind the convention, but it prepares what the convention would lack
    if len(checks) == 1 and (checks != {"test"} or name in ("check", "ci")):
        return dict.fromkeys(checks, NARROW if checks == {"test"} else 2.0)
    if "test" not in checks and re.match(r"check|verify|validate|style|qa$", name):
        return dict.fromkeys(sorted(checks - ({"format"} if meaning.only_checks else set())), NARROW)
    return {}


def _contradicts(purpose: str, meaning: Meaning, name: str, does: set[str]) -> bool:
    text = meaning.text
    line, body = (meaning.script.line, meaning.script.body) if meaning.script else ("", "")
    if purpose == "install":
        # `make install` mostly installs the product, and a package's own script needs its dependencies first.
        is_setup = meaning.runner == "script" and re.search(r"(?:[sS]cripts?|bin)/(?:bootstrap|setup)\b", line)
        is_setup = is_setup and re.search(r"\b(?:install|bundle|bootstrap|sync|download|restore|yarn)\b", text)
        is_setup = is_setup or (name != "install" and re.search(r"\bpip3? install |\bgo install \S+@", text))
        if meaning.runner == "npm" or (name == "install" and re.search(_INSTALLS_THE_PRODUCT, text)):
            return True
        return not (is_setup or "install" in does or re.search(_INSTALLS, text))
    if purpose == "build":
        # One that only installs builds nothing, and one for several systems is the release's.
        only_installs = does == {"install"} and len(meaning.steps) > text.count("\n")
        systems = re.findall(_TARGET_SYSTEM, f"{text}\n{body}")
        only_an_image = "build" not in does and re.search(r"(?m)^docker.* build\b", text)
        for_all_systems = re.search(r"goreleaser (?:build|release)(?!.*--single-target)", text)
        only_a_test_bed = "build" not in does and "workbench:build" in text
        return only_installs or bool(only_an_image or for_all_systems or only_a_test_bed) or len(set(systems)) > 1
    if purpose in ("lint", "type check") and re.search(_ACCEPTS_ALL_FINDINGS, text):
        return True
    if purpose == "format":
        commands = meaning.without_messages
        only_lists = re.search(r"\bgofmt (?:-s )?-[ld]\b", commands) and not re.search(
            r" -[a-z]?w\b|go fmt|write", commands
        )
        return "format" not in does and bool(only_lists or (does == {"lint"} and not re.search(_MAY_WRITE, commands)))
    if purpose == "type check":
        checkers = [call.text for call, tool, _ in meaning.steps if tool.purpose == purpose] or [text]
        return all(re.search(_CHECKS_LITTLE, one) for one in checkers)
    if purpose == "test":
        return bool(re.search(r"(?im)no tests? specified| --watch(?:All)?(?: |$)", text))
    return purpose == "run" and _starts_no_product(meaning, name, does)


def _starts_no_product(meaning: Meaning, name: str, does: set[str]) -> bool:
    text = meaning.text
    if re.fullmatch(r"(?:uv|poetry|pdm) run(?: --)? \{\{.*|nps", text) or re.search(_STARTS_A_FIXTURE, text):
        return True  # it starts whatever it is given, or a server for the tests
    if does >= {"lint", "test"} or re.search(r"\$! *>", text):
        return True  # it checks the project, or leaves a server in the background for another script
    is_the_build = meaning.script and re.fullmatch(r"\w+ (?:run )?build", meaning.script.body)
    if is_the_build or re.fullmatch(_OPENS_A_PROMPT, text):
        return True
    is_vague = meaning.runner in ("make", "task", "just", "mise") and not re.search("run|serve|start", name)
    if (is_vague or name == "up") and "run" not in does and not re.search(_STARTS, text):
        return True  # `dev` as often sets a machine up, and `up` updates the dependencies
    only_builds = (
        not SERVES.search(text) and "run" not in does and (does or re.search(r"watch|--stub|^[^\"']*\s-w\b", text))
    )
    is_docs = re.search(_DOCUMENTATION, text) and not re.search(r"\bgo (?:run|tool air)\b", text)
    return meaning.runner in ("tox", "nox") or bool(only_builds or is_docs)
