"""How a project's guides want a command spelled, and which commands they forbid."""

import re

from perseus_plugin_commands.guides import GUIDE
from perseus_plugin_commands.prose import Mention, prose_of
from perseus_plugin_commands.provisions import PHP_PROGRAMS, PYTHON_PROGRAMS, php_packages
from perseus_plugin_commands.shell import Call, calls
from perseus_plugin_commands.tools import tools_of
from perseus_plugin_manifests import Folder, node_launcher, python_manager, python_tool, section

_KEEPS_THE_LOCK = ("--frozen", "--locked", "--no-sync")


class HouseRules:
    """Those of a folder and of the folders above it."""

    def __init__(self, folder: Folder) -> None:
        pages = [one.once(prose_of) for one in (folder, *folder.parents)]
        self.said = [one for page in pages for one in page.mentions]
        self.sections = pages[0].sections
        self._folder = folder
        self._in_context_files = [one.call for one in self.said if one.cost < GUIDE]
        self._warnings = [one for page in pages for one in page.warnings]
        self._demands = [one for page in pages for one in page.demands]

    def warning_against(self, line: str, *, is_authors: bool) -> Mention | None:
        found = (one for call in calls(line) for one in self._warnings if _rules_out(one.call, call, is_authors))
        return next(found, None)

    def lacks_a_flag(self, line: str) -> bool:
        return any(flag not in line and program in re.split(r"[ /]", line) for program, flag in self._demands)

    def spelled(self, line: str) -> str:
        """Where the project starts a program in one way only, as `fvm flutter` or `uv run --frozen`."""
        if len(found := calls(line)) != 1:
            return line
        if not found[0].launcher:
            line = (self._usual_launcher(found[0].words[0]) or self._environment(found[0])) + line
        elif re.fullmatch(r"(?:\w+=\S* )+", settings := found[0].launcher):
            line = settings + self._environment(found[0]) + line.removeprefix(settings)
        elif re.fullmatch(r"python3? -m ", found[0].launcher):
            line = self._environment(found[0]) + line
        for flag in _KEEPS_THE_LOCK:
            uses = [flag in one.text for one in self._in_context_files if one.text.startswith("uv run ")]
            is_usual = sum(uses) * 2 > len(uses) or ("uv", flag) in self._demands
            if is_usual and not any(one in line for one in _KEEPS_THE_LOCK):
                line = re.sub(r"^uv (run|sync)\b" if flag != "--no-sync" else r"^uv (run)\b", rf"uv \1 {flag}", line)
        return line

    def _usual_launcher(self, program: str) -> str:
        launchers = [*{one.launcher for one in self._in_context_files if one.words[0] == program and one.words[1:]}]
        return launchers[0] if len(launchers) == 1 and not re.search("=|coverage|--python", launchers[0]) else ""

    def _environment(self, call: Call) -> str:
        """A guide takes an activated environment for granted, and an assistant's shell has none."""
        program = call.words[0]
        if "/" in program:
            return ""
        if program in ("mvnw", "gradlew"):
            return "./"
        if program in ("rspec", "rubocop", "standardrb", "rake", "rails"):
            gems = self._folder.text_of_all("Gemfile", "*.gemspec")
            return "bundle exec " if re.search(rf"""["']{program[:7]}""", gems) else ""
        if program == "gulp" or any(tool.stack == "Node" and tool.needs for tool, _ in tools_of(call.core)):
            return f"{node_launcher(self._folder)} "
        if program in PHP_PROGRAMS:
            data = self._folder.data("composer.json")
            is_required = PHP_PROGRAMS[program] in self._folder.once(php_packages)
            return f"{str(section(data, 'config').get('bin-dir', 'vendor/bin')).strip('/')}/" * is_required
        manager = python_manager(self._folder) if program in PYTHON_PROGRAMS else ""
        if not any(one.call.program == manager for one in self.said):
            return ""
        package = "poethepoet" if program == "poe" else program
        return python_tool(self._folder, package).removesuffix(package)


def _rules_out(warning: Call, call: Call, is_authors: bool) -> bool:
    """The author's own longer form of a command stands: a warning is often against leaving a flag out."""
    banned, words = _plain(warning), _plain(call)
    if len(banned) == 1 and banned[0] in ("make", "tox", "nox", "just", "task", "rake"):
        return words == banned
    if words[: len(banned)] != banned:
        return False
    return len(banned) == len(words) or not is_authors or banned in (["npm"], ["yarn"], ["pnpm"], ["pip"])


def _plain(call: Call) -> list[str]:
    text = re.sub(r"^(npm|pnpm|yarn|composer) run ", r"\1 ", call.text)
    return re.sub(r"^(?:\.\.?/)+", "", text).split()
