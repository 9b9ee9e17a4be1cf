"""The commands that a project's guides name, where each is to be run, and those that they warn against."""

import posixpath
import re
from typing import NamedTuple

from perseus_plugin_commands.blocks import blocks_of
from perseus_plugin_commands.guides import ASIDE, README, authors_text, guides_of
from perseus_plugin_commands.names import purpose_of_label
from perseus_plugin_commands.shell import Call, calls
from perseus_plugin_manifests import Folder

_FOR_DEVELOPERS = r"(?i)develop|contribut|\btest(?:s|ing)?\b|\bbuild(?:ing)?\b|from source|hacking|local|lint|compil"
_OTHER_SUBJECT = (
    r"(?i)releas|deploy|publish|troubleshoot|benchmark|profiling|translat|windows|fuzz|\bdocs\b|documentation|website|"
    r"upgrad|migrat|debugging|\bexamples?\b|production|packaging|reporting|bug report"
)
_AGAINST = re.compile(
    r"(?i)(?:\b(?:never|not|avoid|forbidden|instead of|rather than)\b|n[’']t\b|❌)"
    r"(?:[\s*_:]+(?:run|use|call|invoke|execute|try|using|running|calling|invoking|ever|the|a|bare|plain|raw|directly|just|full))*[\s*_:]*$"
)
_AGAINST_A_PROGRAM = (
    r"(?i)\b(?:never|do not|don't)(?: use)? (pip|npm|yarn|pnpm|poetry)\b(?! \w+ )|"
    r"\b(?:never|not|don't)(?: use| run| call)? (pytest|jest|vitest|rspec|phpunit) directly"
)
_FAILS = re.compile(
    r"(?i)[\s*_]*(?:(?:directly|alone|command|task|will|would|currently|always|is)\s+)*"
    r"(?:fails?\b(?![\w ]{0,20} (?:if|when|on|with)\b)|"
    r"(?:does not|doesn't|won't|not) work|broken|deprecated|(?:not |un)supported)"
)
_IN_FOLDER = (
    r"(?i)\b(?:from|in|inside|within|into|to)\s+(?:the\s+)?(?:root of the (?:\w+ )?)?`(?:\./)?([\w./-]+?)/?`"
    r"(?=\s*(?:dir|folder|sub|[,:.)]|unless|run|and|start|$))"
)
_IN_REPOSITORY = r"(?i) *(?:in|from) (?:the|your) `?(?!root|main)([\w.-]+)`? (?:repo|repository|project)$"
_FOR_A_TIME = r"(?:\s*(?:[/,]|or|and)\s*`[^`]+`)*\s+(?:between|after (?:each|every)|repeatedly|twice|in parallel)\b"
_TELLS_TO_RUN = r"(?i)(?:\b(?:run|use|with|via)|:)\W*$"
_ADVISES = r"(?i)^[\W\d]*$|\b(?:run(?:ning)?|use|using|execute|with|via|ensure)\b|[:|]"
_SPEAKS_OF = r"(?i)(?:\b(?:since|because|whereas)|\w's) $|\b(?:never|not|no|avoid|only)\b|n[’']t\b"
_DESCRIBES_A_PATH = r"[\s*-]*`([\w-]+/[\w./-]*)`\** ?[-–—:] "  # an entry in a map of the project
_ONLY_A_PART = r"(?i)^[^`.(]*\b(?:tests only|only (?:the )?(?!the )\w+ tests)\b"
# A secret or a path is the reader's own, so a guide's value for it is only an example.
_EXPORT = r"export (?!\w*(?:KEY|TOKEN|SECRET|PASS|PATH|HOME|DIR))(\w+)=(\w[\w.:-]*)"
_STARTS_A_PROJECT = r"go mod init|cargo (?:new|init)|(?:mix|rails) new|mix phx\.new|django-admin startproject"
_BETWEEN_SENTENCES = r"(?<=\D[.!?])(?<!e\.g\.)(?<!i\.e\.)\s+"
_ESSAY = 700  # in a paragraph of so many characters, a command is mostly the subject and not the advice


class Job(NamedTuple):
    """What CI has set up for a step."""

    name: str = ""
    services: tuple[str, ...] = ()
    variables: tuple[tuple[str, str], ...] = ()
    condition: str = ""
    """What leaves the step out of some runs on Linux."""


class Mention(NamedTuple):
    call: Call
    folder: str
    """Where it is to be run, from the workspace's root."""
    file: str
    cost: float
    label: str = ""
    """The purpose that the words beside it name. Of a warning, the use that it is limited to."""
    is_advice: bool = True
    """False where a sentence only speaks of it."""
    settings: str = ""
    """The variables that its section or job has set before it, as they would stand in front of it."""
    job: Job = Job()

    @property
    def is_in_ci(self) -> bool:
        return is_ci_file(self.file)


def is_ci_file(file: str) -> bool:
    return file.endswith((".yml", ".yaml"))


class Section(NamedTuple):
    """What stands between two headings."""

    file: str
    title: str
    cost: float
    entries: list[Mention | str]
    """Its commands and sentences, in their order."""


class Prose(NamedTuple):
    mentions: list[Mention]
    warnings: list[Mention]
    demands: list[tuple[str, str]]
    """A program, and a flag that it must always be given."""
    sections: list[Section]


def prose_of(folder: Folder) -> Prose:
    prose = Prose([], [], [], [])
    for name, cost in guides_of(folder).items():
        _Page(folder, name, cost, prose).read()
    # A page that gives a command as the one for a purpose warns against it only for some occasion.
    given = {(one.file, one.call.text) for one in prose.mentions if one.label}
    advised = {(one.file, one.call.text) for one in prose.mentions if one.is_advice}
    standing = (one for one in prose.warnings if (one.file, one.call.text) not in (advised if one.label else given))
    return prose._replace(warnings=list(standing))


class _Page:
    def __init__(self, folder: Folder, name: str, cost: float, prose: Prose) -> None:
        self._folder, self._name, self._cost, self._prose = folder, name, cost, prose
        self._headings: dict[int, str] = {}
        self._here: str | None = "."  # None in a folder that is not the project's
        self._has_cloned = False
        self._is_a_tutorial = False  # the rest of the section is about the reader's own project
        self._lead_in = ""
        self._exported: dict[str, tuple[int, str]] = {}  # each with the level of its section
        self._entries: list[Mention | str] = []

    def read(self) -> None:
        self._begin_section()
        for kind, lines in blocks_of(authors_text(self._folder, self._name)):
            if kind == "heading":
                level = len(lines[0]) - len(lines[0].lstrip("#"))
                self._headings = {above: title for above, title in self._headings.items() if above < level}
                self._headings[level] = lines[0]
                self._exported = {name: one for name, one in self._exported.items() if one[0] < level}
                self._here, self._has_cloned, self._is_a_tutorial, self._lead_in = ".", False, False, ""
                self._follow_words(lines[0].replace("(`", " in `"))
                self._begin_section()
            elif kind == "code":
                self._code(lines)
            else:
                self._paragraph(" ".join(lines).replace("``", "`"))

    def _begin_section(self) -> None:
        self._entries = []
        if (cost := self._cost_here()) is not None:
            title = self._headings[max(self._headings)].strip("# ") if self._headings else ""
            self._prose.sections.append(Section(self._file, title, cost, self._entries))

    def _code(self, lines: list[str]) -> None:
        is_wrong = bool(_AGAINST.search(self._lead_in[-80:]))
        has_prompts = any(line.startswith("$ ") for line in lines)
        for above, line in zip([self._lead_in if len(lines) == 1 else "", *lines], lines, strict=False):
            comment = line.partition("#")[2]
            says_wrong = re.match(
                r"(?i)\W*(?:❌|wrong|bad\b|incorrect|never\b|do not (?:run|use)|don't (?:run|use|do))", comment
            )
            self._entries += [f"# {comment.strip()}"] * bool(comment)
            if line.startswith("#") or not line:
                self._here = None if self._is_elsewhere(comment) else self._here
                is_wrong = bool(says_wrong)
            elif is_wrong or says_wrong:
                self._warn(line.removeprefix("$ "))
            elif line.startswith("$ ") or not has_prompts:
                self._command(re.sub(r"^[$%>❯] ", "", line), 2 * ("indows" in comment), comment or above)

    def _is_elsewhere(self, comment: str) -> bool:
        found = re.match(_IN_REPOSITORY, comment)
        return bool(found and not self._folder.has(found[1]))

    def _paragraph(self, text: str) -> None:
        self._lead_in = text
        self._entries += (one for one in re.split(_BETWEEN_SENTENCES, text) if 0 < len(one) < _ESSAY)
        self._follow_words(text)
        for program in re.findall(_AGAINST_A_PROGRAM, text):
            self._warn("".join(program))
        for flag in re.findall(r"(?i)\b(?:always|must)\b[^.]{0,60}?`(--?[\w-]+)[^`]*`", text):
            self._prose.demands.extend((program, flag) for program in re.findall(r"`(?:\./)?(\w+) \w[^`]*`", text))
        was_against, end = False, 0
        is_of_a_path = (path := re.match(_DESCRIBES_A_PATH, text)) and self._folder.has(path[1])
        for span in re.finditer(r"`([^`]+)`", text):
            before = re.split(r"[.;!]\s", text[max(span.start() - 120, 0) : span.start()])[-1]
            is_listed = was_against and re.fullmatch(r"[\s*,/]*(?:or|and|nor)?[\s*]*", text[end : span.start()])
            is_conditional = re.search(r"(?i)\b(?:if|when|unless|for faster)\b", before)
            is_against = _AGAINST.search(before) or _FAILS.match(
                re.sub(r"^(?:\s*(?:[/,]|or|and)\s*`[^`]+`)+", "", text[span.end() :][:200])
            )
            is_conditional = is_conditional or re.match(_FOR_A_TIME, text[span.end() :])
            was_against, end = bool(is_listed or (is_against and not is_conditional)), span.end()
            if was_against:
                self._warn(span[1], "".join(re.findall(r"^ for (\w+)", text[end:])))
            elif re.match(r"\W*fail", text[end:]):
                continue
            elif re.search(_TELLS_TO_RUN, before) or (
                re.search("[ /]", span[1]) and len(text) < _ESSAY and not re.search(_SPEAKS_OF, before)
            ):
                here, label = self._here, before if re.search(r"\w", before) else text[end:]
                doubt, is_advice = 0.25 + bool(is_conditional or is_against), bool(re.search(_ADVISES, before))
                self._command(span[1].removeprefix("$ "), doubt, label, is_advice=is_advice and not is_of_a_path)
                self._here = here if "&&" in span[1] else self._here

    def _follow_words(self, text: str) -> None:
        """As in "Run these from `app/`"."""
        if re.search(r"(?i)\b(?:from|in|at) the (?:\w+ )?root", text):
            self._here = "."
        for found in re.finditer(_IN_FOLDER, text):
            is_about_running = text[0] == "#" or re.search(
                r"(?i)\b(?:run|start|go|navigate|change|execute|commands?)\b|^\W*from", text
            )
            if (
                is_about_running
                and (other := self._folder.at(found[1]))
                and found[1] not in ("test", "tests", "src", "spec")
            ):
                self._here = posixpath.relpath(other.path or ".", self._folder.path or ".")

    def _command(self, line: str, doubt: float, label: str, *, is_advice: bool = True) -> None:
        for call in calls(line):
            if call.words[0] in ("cd", "pushd") and len(call.words) > 1:
                self._change_folder(call.words[1].strip("\"'"))
            elif found := re.fullmatch(_EXPORT, call.text):
                self._exported[found[1]] = (max([2, *self._headings]), f"{found[1]}={found[2]} ")
                self._entries.append(Mention(call, self._folder.path, self._file, self._cost))
            elif call.core.startswith(("git clone", "gh repo clone")):
                self._has_cloned = True
            elif self._is_a_tutorial or re.match(_STARTS_A_PROJECT, call.core):
                self._is_a_tutorial = True
            elif self._here is not None and (cost := self._cost_here()) is not None:
                path = posixpath.normpath(self._folder.place(self._here))
                path, purpose = "" if path == "." else path, purpose_of_label(label[:80])
                cost += doubt + 2.5 * bool(re.search(_ONLY_A_PART, label[:80]))
                settings = "".join(text for _, text in self._exported.values())
                self._prose.mentions.append(Mention(call, path, self._file, cost, purpose, is_advice, settings))
                self._entries.append(self._prose.mentions[-1])

    def _change_folder(self, name: str) -> None:
        if self._has_cloned:
            self._has_cloned, self._here = False, "."
            name = name.removeprefix("./").partition("/")[2] or "."
        choices = [posixpath.join(start, name) for start in (self._here, ".") if start is not None]
        self._here = next((posixpath.normpath(one) for one in choices if self._folder.at(one)), None)

    def _cost_here(self) -> float | None:
        titles = [title for level, title in self._headings.items() if level > 1]
        if (
            titles
            and re.search(_OTHER_SUBJECT, " ".join(titles))
            and not re.search(r"(?i)command|test|setup", titles[-1])
        ):
            return None
        return ASIDE if self._cost == README and not re.search(_FOR_DEVELOPERS, " ".join(titles)) else self._cost

    def _warn(self, line: str, use: str = "") -> None:
        for call in calls(line)[:1]:
            self._prose.warnings.append(Mention(call, self._folder.path, self._file, self._cost, use))

    @property
    def _file(self) -> str:
        return self._folder.place(self._name)
