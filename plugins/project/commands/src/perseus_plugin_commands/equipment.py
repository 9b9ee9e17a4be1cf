"""Which stacks and tools a folder has set up, so that a stale guide's commands are passed over."""

import re
from functools import cached_property

from perseus_plugin_commands.shell import NEEDS_A_TERMINAL, Call
from perseus_plugin_commands.tools import Tool
from perseus_plugin_manifests import (
    COMPOSE_FILES,
    STACKS,
    Folder,
    conventions_of,
    declared_ports,
    has_several_programs,
    is_deployment,
    lacks_settings,
    names_files_for_mypy,
    package_manager,
    python_manager,
    scripts_of,
    signs_its_build,
)

_HOLDS_THE_PROJECT = r"""(?m)^\s+build:|^\s+- ['"]?\.[./]*:|^include:"""
_PACKAGES = {"phpcbf": "codesniffer", "phpcs": "codesniffer", "standardrb": "standard", "phpstan": "stan"}
_MOST_SERVICES = 20


class Equipment:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.stacks = {stack for stack, names in STACKS.items() if folder.matching(*names)}
        self.stacks |= {stack for stack, _, _ in folder.once(conventions_of) if stack not in ("", "Git")}

    def can_start(self, call: Call) -> bool:
        """Whether the program is the project's, and not one that it has since left behind."""
        program = call.program
        if "/" in program and not re.match(r"(?:\./)?(?:vendor/|node_modules/|\.?venv/|bin/(?:php|simple-))", program):
            return program[0] not in "/~" and self.folder.has(program)
        if program in ("mvnw", "gradlew"):
            return program in self.folder.files
        if program in ("npm", "pnpm", "yarn", "bun"):
            return package_manager(self.folder) in ("", program)
        if program in ("poetry", "pdm", "pipenv"):
            return python_manager(self.folder) == program
        needs_a_terminal = re.search(NEEDS_A_TERMINAL, call.launcher)
        return "docker" not in call.launcher or ("Docker" in self.stacks and not needs_a_terminal)

    def is_set_up(self, tool: Tool, call: Call, arguments: str) -> bool:
        if tool.stack == "Docker":
            return self.composes_itself or (
                "Docker" in self.stacks and len(re.findall(r"(?<!\S)\w", arguments)) > 1 and len(self.stacks) == 1
            )
        if tool.stack and tool.stack not in self.stacks:
            return False
        if tool.stack == "Java":
            return self._maven_can(tool, call.core) if call.core.startswith("mvn ") else self._gradle_can(call.core)
        if tool[:2] == ("Rust", "run") and not re.search(r"--bin|-p |--package|--manifest", arguments):
            return not has_several_programs(self.folder)
        if tool.stack == "Go" and tool.purpose != "install" and call.core.startswith("go ") and "." not in arguments:
            return bool(self.folder.matching("*.go"))
        if tool.stack == ".NET" and tool.purpose != "run" and len(self.folder.matching(*STACKS[".NET"])) != 1:
            return any(self.folder.has(word) for word in arguments.split())  # it has to be told which project
        if tool.stack == ".NET" and tool.purpose == "run":
            return any(map(self.folder.has, arguments.split())) or bool(self.folder.matching("*proj"))
        if "phpunit" in call.words[0] and re.fullmatch(r"(?:--filter.*)?", arguments):
            return bool(self.folder.glob("phpunit*"))  # or nothing tells it where the tests are
        if re.fullmatch(r"mypy(?: --(?!config)[\w-]+)*", call.core):
            return names_files_for_mypy(self.folder)
        if re.match(r"(?:vue-)?tsc\b(?!.* (?:-[bp]|--build|--project)\b)", call.core):
            settings = self.folder.data("tsconfig.json")  # one that only refers to others checks nothing
            return "tsconfig.json" in self.folder.files and (settings.get("files") != [] or "include" in settings)
        if tool.needs == "=":
            name = call.core.partition(" ")[0].replace(".", "")
            return _PACKAGES.get(name, name) in self._named
        return (
            not tool.needs or bool(self.folder.glob(tool.needs)) or (tool.needs == "test/*" and self.folder.has("test"))
        )

    def _gradle_can(self, line: str) -> bool:
        """`test` passes over a multiplatform module, whose task has another name."""
        usual = (one for _, _, one in self.folder.once(conventions_of))
        return line != "gradle test" or not any(one.endswith(" jvmTest") for one in usual)

    def _maven_can(self, tool: Tool, line: str) -> bool:
        if re.match(r"(?!.*(?i:gpg)).* (?:verify|install)\b", line) and signs_its_build(self.folder):
            return False
        if tool.purpose == "build" and re.search(r" verify\b(?!.*skip)", line):
            return "failsafe" not in self.folder.text("pom.xml")  # which runs the integration tests
        goal = re.match(r"(?!.* -(?:pl|f) ).* (quarkus|spring-boot|jetty|spotless):", line)
        return not goal or any(goal[1] in one.text("pom.xml") for one in (self.folder, *self.folder.parents))

    def starts_only_services(self, script: str) -> bool:
        """Whether it ends in a Compose file that neither builds nor mounts the project."""
        last = script.strip().rpartition("\n")[2]
        files = re.findall(r"(?:-f|--file)[ =](\S+)", last) or COMPOSE_FILES
        is_the_project = re.search(_HOLDS_THE_PROJECT, "".join(map(self.folder.text_if_readable, files)))
        return bool(re.match(r"(?i)(?:docker.|\$\S*)compose.* up\b", last)) and not is_the_project

    @cached_property
    def composes_itself(self) -> bool:
        """Whether a bare `up` runs the project, and not just its database."""
        starts = any(one.line == "docker compose up" for found in scripts_of(self.folder) for one in found.items)
        text = self.folder.text_of_all("*compose*.y*ml")
        # Among dozens of services, one names those that one wants.
        is_small = starts and sum(len(one.services) for one in declared_ports(self.folder)) <= _MOST_SERVICES
        if re.search(r"(?m)^\s+(?:build|context): \W*(?:tests?|examples?|demo|e2e)\b", text):
            return False
        if is_deployment(self.folder) or lacks_settings(self.folder):
            return False
        return is_small and bool(re.search(_HOLDS_THE_PROJECT, text))

    @cached_property
    def _named(self) -> str:
        """Where a project names its tools."""
        parts = []
        for folder in (self.folder, *self.folder.parents):
            lists = [name for stack in ("Python", "Node", "Ruby", "PHP") for name in folder.matching(*STACKS[stack])]
            lists += [
                *folder.glob("*requirements*.*"),
                *folder.glob("requirements/*"),
                *folder.glob(".pre-commit-config.yaml"),
            ]
            parts += [*sorted(folder.files), *map(folder.text, lists)]
        return "\n".join(parts)
