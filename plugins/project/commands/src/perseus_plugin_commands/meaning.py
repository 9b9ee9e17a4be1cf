"""What a command would do in one folder, if it would work there at all."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from perseus_plugin_commands.arguments import PARTIAL, judge, setting_cost
from perseus_plugin_commands.equipment import Equipment
from perseus_plugin_commands.names import RELEASE_NAME, purpose_of_name, stack_of_name, whole_of
from perseus_plugin_commands.purposes import SERVES, Meaning, script_costs
from perseus_plugin_commands.shell import Call, calls
from perseus_plugin_commands.tools import RELEASES, Tool, tools_of
from perseus_plugin_manifests import Command, Folder, main_test_project, scripts_of, section

_RUNNERS = {
    "npm": r"npm(?= (?:test|start)(?: |$))|npm run(?:-script)?(?: -s| --silent)?|(?:pnpm|yarn)(?: run)?|bun run|"
    r"bun(?! test| b)|node --run",
    "make": r"g?make(?: -j ?\d*| -s)*",
    "just": "just",
    "task": "task",
    "taskipy": "task",
    "mise": "mise(?: run| r)?",
    "deno": "deno task",
    "composer": "composer(?: run(?:-script)?)?",
    "poe": "poe",
    "hatch": "hatch run",
    "pixi": "pixi run",
    "tox": "tox(?: run| r)? -e",
    "nox": r"nox(?: -[rR]| --reuse\S*)* (?:-r?s|-e|--sessions?)",
    "rake": "rake",
    "mix": "mix",
    "cargo": "cargo",
    "melos": "melos(?: run)?",
}
_STACKS = {
    "npm": "Node",
    "deno": "Deno",
    "composer": "PHP",
    "rake": "Ruby",
    "mix": "Elixir",
    "cargo": "Rust",
    "melos": "Dart",
}
_STACKS |= dict.fromkeys(("poe", "hatch", "tox", "nox", "pdm", "pipenv", "rye", "taskipy"), "Python")
# These hand a name on to scripts that we do not follow, so the name alone says what they do.
_DISPATCHER = (
    r"(?P<Node>pnpm (?:-r|--recursive)(?: run)?|(?:pnpm |yarn )?(?:nx run-many -t|turbo(?: run)?|lerna run))"
    r"|(?P<Rust>cargo xtask)"
)
_IN_CODE = {
    "mage": ("magefile.go", "Go"),
    "invoke": ("tasks.py", "Python"),
    "inv": ("tasks.py", "Python"),
    "gulp": ("gulpfile.*js", ""),
}
_NEEDS_ARGUMENTS = (
    r'\$\{1:?\?|(?:\$#"? +(?:-eq +0|==? +0|-lt +[1-9]|-ne +[1-9])|-z "\$\{?1)(?:(?!\belse\b|\bfi\b)[\s\S]){0,400}?'
    r"(?:exit|[uU]sage)"
)
DELEGATES = r"(?<![\w-])(?:turbo|lerna|nx run-many)\b|pnpm .*(?:-r|--recursive|--parallel)\b|workspaces"
_ONLY_CHECKS = 7.2  # so much that any formatter that writes wins
_ONLY_STAGED = r"git diff.* --(?:cached|staged)|lint-staged|pretty-quick"
_MOST_STEPS = 60


class Interpreter:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.equipment = Equipment(folder)
        self._meanings: dict[tuple[Call, str], Meaning | None] = {}
        self.scripts: dict[tuple[str, str], Command] = {}
        for runner, command in ((one.runner, command) for one in scripts_of(folder) for command in one.items):
            if command.name and (known := self.scripts.setdefault((runner, command.name), command)).systems:
                best = command if "linux" in command.systems else known
                self.scripts[runner, command.name] = best._replace(systems=known.systems | command.systems)

    def meaning(self, call: Call, label: str = "") -> Meaning | None:
        """`label` is the purpose that a guide gives it."""
        if (call, label) not in self._meanings:
            self._meanings[call, label] = self._worked_out(call, label)
        return self._meanings[call, label]

    def _worked_out(self, call: Call, label: str) -> Meaning | None:
        if (
            re.search(r"[$`]|\s>|^sudo |\\\w", call.text)
            or RELEASES.search(call.text)
            or not self.equipment.can_start(call)
        ):
            return None
        if re.search(r"(?i)=[\"']?(?:prod|staging)|\bGO(?:OS|ARCH)=", call.launcher):
            return None
        costs = {}
        found = [(tool, rest) for tool, rest in tools_of(call.core) if self.equipment.is_set_up(tool, call, rest)]
        is_tool = found and ("/" in call.words[0] or "manage.py" in call.core)
        if not is_tool and (script := self._script(call)):
            meaning = self.script_meaning(*script, label) or self._dispatched(call)
            added = setting_cost(call.launcher)
            return meaning and meaning._replace(costs={key: cost + added for key, cost in meaning.costs.items()})
        for tool, rest in found:
            rest = re.sub(r"(?<!\S)\w[\w-]*", "", rest) if tool.stack == "Docker" else rest  # the names of services
            if (tool.stack, tool.purpose) == (".NET", "test"):
                rest = self._less_the_usual_target(rest)
            if tool.stack == "Java":  # flags may stand before the task
                rest = " ".join([*re.findall(r"(?<= )-\S+", call.core.removesuffix(rest)), rest]).strip()
            # A dependency's program is not on PATH, so the script that calls it serves better.
            is_dependency = tool.stack in ("Node", "PHP") and tool.needs in ("=", "tsconfig*")
            is_bare = is_dependency and not call.launcher and "/" not in call.words[0]
            detour = (
                1.5 * bool(re.search("docker|coverage", call.launcher)) + 3.5 * is_bare + setting_cost(call.launcher)
            )
            if verdict := judge(tool.purpose, rest, self.folder, label, takes_names=tool.stack == "Rust"):
                costs[verdict[0]] = tool.cost + verdict[1] + detour + PARTIAL * _misses_packages(tool, verdict[0], rest)
        if not costs:
            return self._dispatched(call)
        return Meaning(costs, found[0][0].stack, found[0][0].pattern, tuple((call, *row) for row in found))

    def _less_the_usual_target(self, arguments: str) -> str:
        """A current framework, or the main test project, is how .NET's tests are run on any system."""
        project = self.folder.once(main_test_project)
        target = rf"(?:--project )?(?:\./)?{re.escape(posixpath.dirname(project))}(?:/(?:[\w.-]+proj)?)?"
        usual = r"(?:-f|--framework) net\d+\.0" + f"|{target}" * ("/" in project)
        return re.sub(rf"(?<!\S)(?:{usual})(?!\S)", "-v", arguments)

    def _dispatched(self, call: Call) -> Meaning | None:
        """Such as `pnpm -r test`, `cargo xtask lint` or `./dev.sh build`."""
        head, _, name = call.core.rpartition(" ")
        costs = {
            purpose: cost + 1 for purpose, cost in purpose_of_name(name).items() if purpose not in ("install", "run")
        }
        if (found := re.fullmatch(_DISPATCHER, head)) and found.lastgroup in self.equipment.stacks:
            return Meaning(costs, str(found.lastgroup), call.core)
        file, stack = _IN_CODE.get(head.removesuffix(" -v"), ("", ""))
        code = self.folder.text_of_all(file) if file else ""
        if re.search(rf"(?im)^(?:(?:func|def) |(?:gulp\.)?task\(.|exports\.){re.escape(name)}(?![\w:-])", code):
            return Meaning(costs, stack, call.core)
        is_own = re.fullmatch(r"\./(?!gradlew|mvnw|manage)[\w.-]+ \S+", call.text)
        return Meaning(costs, "", call.core) if is_own and name in self.folder.text_if_readable(head) else None

    def script_meaning(self, runner: str, script: Command, arguments: str = "", label: str = "") -> Meaning | None:
        if runner == "script" and not arguments and re.search(_NEEDS_ARGUMENTS, script.body):
            return None
        if script.needs and f"{script.needs}=" not in arguments:
            return None
        if RELEASE_NAME.search(script.name) or (script.systems and not script.systems >= {"linux", "macos"}):
            return None
        reached = list(self._reached(script, {(runner, script.name)}, runner))
        text = "\n".join(call.text for call in reached)
        if RELEASES.search(text):
            return None
        steps = tuple((call, *row) for call in reached for row in tools_of(_without_runner(call.core)))
        own_stacks = {tool.stack for _, tool, _ in steps if tool.stack not in ("", "Docker")}
        own_stacks = own_stacks or {_STACKS.get(runner) or stack_of_name(script.name)}
        stack = own_stacks.pop() if len(own_stacks) == 1 else ""
        meaning = Meaning({}, stack, f"{runner} {script.name}", steps, runner, script, text)
        name = "cli" if runner == "npm" and script.name in self._own_programs else script.name
        for purpose, cost in script_costs(meaning, name, label).items():
            if purpose == "run" and re.search(DELEGATES, text) and not self._a_package_serves(script.name, text):
                continue
            if purpose == "run" and self._only_serves_the_tests(script, meaning):
                continue
            verdict = judge(purpose, arguments, self.folder, label, takes_names=False)
            if re.search(r"(?:^| )(?:-w|--workspace|--filter|-F)[ =]", arguments) and runner == "npm":
                continue  # another package's script of that name
            if verdict and (verdict[0] == "one test" or "<" not in script.line):
                # Whatever it runs, a `format` beside a `format:fix` is not the one that writes.
                writer = any((runner, f"{script.name}{end}") in self.scripts for end in (":fix", "-fix", ":write"))
                only_checks = purpose == "format" and (meaning.only_checks or (writer and not steps))
                whole = self.scripts.get((runner, whole_of(script.name)), script)
                is_part = purpose == "run" and whole.name != script.name and script.name in whole.body
                is_part |= (runner, script.name) == ("rake", "test") and (runner, "all_tests") in self.scripts
                is_part |= purpose in ("lint", "format") and bool(re.search(_ONLY_STAGED, text))
                meaning.costs[verdict[0]] = cost + verdict[1] + _ONLY_CHECKS * only_checks + PARTIAL * is_part
        return meaning if meaning.costs else None

    def _only_serves_the_tests(self, script: Command, meaning: Meaning) -> bool:
        """As a `make start` does that the tests depend on, or that starts only a database."""
        tests = (
            one.body.split("\n")
            for (runner, name), one in self.scripts.items()
            if runner == "make" and name.startswith("test")
        )
        return any(script.line in lines for lines in tests) or self.equipment.starts_only_services(
            meaning.without_messages
        )

    def _script(self, call: Call) -> tuple[str, Command, str] | None:
        """The runner, the script and its arguments."""
        for runner in dict.fromkeys(runner for runner, _ in self.scripts):
            text = call.text if runner in ("pdm", "pipenv", "rye") else call.core
            prefix = _RUNNERS.get(runner) or f"{runner} run"
            if found := re.fullmatch(rf"(?:{prefix})(?: (?!\w+=)([^\s-]\S*))?(?: (.*))?", text):
                name = (found[1] or "(default)").strip("\"'")
                if runner == "make" and (runner, found[2]) in self.scripts and self._only_prepares(name):
                    return runner, self.scripts[runner, found[2]], ""
                if script := self.scripts.get((runner, name)):
                    is_default = name == "(default)" and (runner, script.body[5:]) in self.scripts
                    return runner, self.scripts[runner, script.body[5:]] if is_default else script, found[2] or ""
        words = call.words[1:] if call.words[0] in ("bash", "sh", "python", "python3", "node") else call.words
        path = posixpath.normpath(words[0]) if words else ""
        is_own = re.fullmatch(
            r"(?:(?:\.?\w+/)?(?:(?:dev-)?[sS]cripts?|bin|hack|tools|ci|dev|tests?)/)?[\w-]+(?:\.(?:sh|py|[mc]?[jt]s))?",
            path,
        )
        if is_own and ("/" in words[0] or words != call.words) and self.folder.glob(path):
            name = posixpath.splitext(posixpath.basename(path))[0]
            body = self.folder.text_if_readable(path)
            # A program in another language is not read as shell, but it may still show that it releases.
            is_shell = not re.search(r"\.(?:py|[mc]?[jt]s)$", path) and not re.match(r"#!.*(?:python|node|perl)", body)
            body = body if is_shell or RELEASES.search(body) else call.text
            return "script", Command(call.text, name, body), " ".join(words[1:])
        return None

    def _only_prepares(self, target: str) -> bool:
        """As `clean` does in `make clean test`."""
        script = self.scripts.get(("make", target))
        return bool(
            script and not (purpose_of_name(target) or RELEASE_NAME.search(target) or RELEASES.search(script.body))
        )

    def _reached(self, script: Command, seen: set[tuple[str, str]], runner: str) -> Iterator[Call]:
        """The commands that a script runs, through the scripts that it calls."""
        hooks = [self.scripts.get((runner, when + script.name)) for when in ("pre", "post") if runner == "npm"]
        body = "\n".join([script.body, *(one.body for one in hooks if one and RELEASES.search(one.body))])
        for call in (call for line in body.replace("\\\n", " ").split("\n")[:300] for call in calls(line)):
            found = None if "/" in call.words[0] and tools_of(call.core) else self._script(call)
            if (
                found
                and found[0] == "script"
                and re.match(r"[a-z][\w:-]*(?: |$)", found[2])
                and not self.folder.has(found[2])
            ):
                found = None  # one file for many jobs, of which this is one
            inner = [(found[0], _given(*found))] if found else self._run_together(call)
            fresh = [(kind, one) for kind, one in inner if (kind, one.name) not in seen and len(seen) < _MOST_STEPS]
            if not fresh:
                yield call
            for kind, one in fresh:
                seen.add((kind, one.name))
                yield from self._reached(one, seen, kind)

    def _run_together(self, call: Call) -> list[tuple[str, Command]]:
        if call.words[0] not in ("npm-run-all", "npm-run-all2", "run-s", "run-p", "concurrently"):
            return []
        patterns = [re.sub(r"^(?:npm|pnpm|yarn)(?::| run | )", "", word.strip("\"'")) for word in call.words[1:]]
        return [("npm", one) for (runner, name), one in self.scripts.items()
                if runner == "npm" and any(fnmatchcase(name, pattern) for pattern in patterns)]  # fmt: skip

    def _a_package_serves(self, name: str, text: str) -> bool:
        files = [file for depth in ("*", "*/*") for file in self.folder.glob(f"{depth}/package.json")]
        for sign, path in re.findall(r"""(?:--filter|-F)[ =]["']?(!?)\./([\w*/-]+)""", text):
            if sign or text.count("./") - text.count("!./") == 1:  # several filters add up
                files = [file for file in files if fnmatchcase(file, f"{path}/*") != bool(sign)]
        own = [file for file in files if not re.match("example|playground|doc|test|demo", file)][:_MOST_STEPS]
        return any(SERVES.search(str(section(self.folder.data(file), "scripts").get(name))) for file in own)

    @cached_property
    def _own_programs(self) -> set[str]:
        package = self.folder.data("package.json")
        return {str(package.get("name"))} if isinstance(package.get("bin"), str) else set(section(package, "bin"))


def _misses_packages(tool: Tool, purpose: str, arguments: str) -> bool:
    """Without `./...`, Go's own checks see one folder."""
    is_by_package = (
        tool.stack == "Go"
        and purpose in ("test", "one test", "lint", "format")
        and "golangci-lint run" not in tool.pattern
    )
    return is_by_package and not re.search("[./]", re.sub(r"-\S+=\S+", "", arguments))


def _given(runner: str, script: Command, arguments: str) -> Command:
    return (
        script._replace(body=f"{script.body} {arguments.removeprefix('-- ')}")
        if runner in ("npm", "composer")
        else script
    )


def _without_runner(core: str) -> str:
    """In a script, `yarn jest` and `go tool golangci-lint` are the tools themselves."""
    return re.sub(r"^(?:(?:yarn|pnpm)(?: run)? (?!install|i\b|-)|go tool |\$\{\w+\}(?=[a-z]))", "", core)
