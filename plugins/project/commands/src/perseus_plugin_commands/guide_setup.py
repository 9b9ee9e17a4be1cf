"""The conditions that a guide puts beside a command: the steps before it, and what its sentences ask for."""

import re
import textwrap
from collections.abc import Iterator

from perseus_core import visible
from perseus_plugin_commands.candidates import Candidate, Evidence
from perseus_plugin_commands.guides import ASIDE
from perseus_plugin_commands.prose import Mention, Section
from perseus_plugin_commands.shell import Call
from perseus_plugin_commands.steps import left_undone, quoted, sets_up, started_from

POINTS_TO_A_SECTION = "needs set-up: see"
_TITLES = {
    "install": r"(?i)^\W*(?:(?:dev\w*|local|initial|project|environment) )*(?:set[ -]?up|setting up|getting started)",
    "test": r"(?i)^[\W\d]*(?:(?:run|running|unit|the|all|automated) )*(?:tests?|testing|specs|test suite)\W*$",
    "run": r"(?i)^[\W\d]*(?:run|running|start|starting)(?: (?:the|it|app\w*|server|project|locally|dev\w*))*\W*$",
}
_ASKS = (
    r"(?i)\b(?:needs?|needed|requires?|required|must|ha(?:ve|s) to|make sure|be sure|ensure|first|before|"
    r"assumes?|expects?|depends? on|rel(?:y|ies) on)\b"
)
_OF_THE_MACHINE = (
    r"(?i)postgres|mysql|mariadb|redis|mongo|rabbitmq|kafka|elasticsearch|memcached|\bdocker\b|\bdatabase\b|\bsudo\b|"
    r"privileges|\bas root|root access|environment variable|\.env\b|\b(?:api|access) (?:key|token)|credentials|"
    r"config(?:uration)? file|(?<!you )\b(?:is|are|be) (?:running|built|generated)|\bbuild\b`?(?: \w+){0,2} first"
)
# Whatever it is that these ask for, they ask it for the tests.
_FOR_THE_TESTS = (
    r"(?i)^\W*(?:note\W+)?(?:(?:the|some|most|many|all|full|our|of|unit|running) )*"
    r"(?:tests|specs|test.suite) (?:\w+ )?"
    r"(?:requires?|needs?|expects?|assumes?|depends? on|rel(?:y|ies) on) (?!to (?:pass|be))|"
    r"\b(?:to|before(?: you(?: can)?)?) (?:run|running|execute) "
    r"(?:(?:the|all|our|full|whole|entire|unit|test|(?-i:[A-Z])\w+) ){0,4}(?:tests|specs|suite)\b[^.]{0,30}"
    r"\b(?:need|must|have to|make sure|ensure|first)\b|"
    r"\b(?:required|needed) (?:to run|for|by) (?:running )?(?:the )?(?:tests|specs|test.suite)|"
    r"\b(?:need|must|have to) .{0,30} before testing|"
    r"`\W+starts? (?:the )?(?:\S+ )?test (?:environment|servers|services|databases?|containers)"
)
_OF_SOMETHING_ELSE = (
    r"(?i)pull request|\bPRs?\b|commit|submit|\bpush|\bchang|coverage|\bif\b|\bwhen\b|optional|production|\bwrit|"
    r"\bno \w+ (?:needed|required)|"
    r"\b(?:no|not|without|never) (?:need|requir|have to|necess)|n[’']t\b|as needed|just need|maybe|"
    r"integration|e2e|end.to.end|acceptance|functional|submodule|snapshot|debug log|documentation|`\w+ build`|"
    r"(?:install|have)\w* (?:[\w'’]+ ){0,3}(?:dependencies|requirements)(?! and build)|"
    r"\b(?:tox|nox|pytest|pyenv|autoload|versions?)\b|^\||"
    r"by default|^\W*(?:it|this|that|they)\b(?! (?:project|repo|app))"
)
_AN_ALTERNATIVE = r"(?i)codespace|gitpod|dev ?container|vagrant|pyenv|\bnix\b|offline"
_A_MENU = r"(?i)commands|scripts|tasks|targets|\bchecks\b"
_REACH = 8  # entries before a command; what stands further up is about something else
_LONGEST_SENTENCE = 120
_LONGEST_TITLE = 50


def set_up_by_guides(command: Candidate, chosen: list[Candidate], evidence: Evidence) -> str:
    """Its short steps or sentence, or else the place. It holds wherever the command itself came from."""
    for section in _passages(command, chosen, evidence) if command.purpose in _TITLES else ():
        steps = left_undone(_steps(section, command, evidence), chosen)
        said = [one for one in section.entries if isinstance(one, str) and _is_condition(one, command.purpose)]
        if steps or said:
            return _worded(section, steps, said, is_install=command.purpose == "install")
    for section in evidence.sections if command.purpose == "test" else ():
        is_relevant = section.cost < ASIDE and not _is_about_other_tests(section, command, evidence)
        sentences = (one for one in section.entries if isinstance(one, str) and is_relevant)
        if said := [one for one in sentences if re.search(_FOR_THE_TESTS, one) and _is_condition(one, "test")]:
            return _worded(section, [], said)
        if is_relevant and (build := _build_before(command, section, evidence)):
            return _worded(section, [build], [])
    return ""


def _build_before(test: Candidate, section: Section, evidence: Evidence) -> str:
    """A workspace's packages may load one another's builds, where a guide goes from install to build to tests."""
    if not re.search(r"pnpm .*(?:--filter|-r)\b", test.meaning.text) or "build" in test.meaning.text:
        return ""
    said = [one.call for one in section.entries if isinstance(one, Mention) and not re.search(_A_MENU, section.title)]
    known = [(call.text, meaning) for call in said if (meaning := evidence.interpreter.meaning(call))]
    order = [" ".join(meaning.costs) for _, meaning in known]
    return next((known[at + 1][0] for at in range(len(known)) if order[at:][:3] == ["install", "build", "test"]), "")


def _place_of(section: Section) -> str:
    """By its heading, which a committed briefing can keep when the page's lines move."""
    title = textwrap.shorten(_plain(section.title).strip(":. "), _LONGEST_TITLE, placeholder="…")
    return f'"{title}" in ' * bool(title) + visible(section.file)


def _passages(command: Candidate, chosen: list[Candidate], evidence: Evidence) -> Iterator[Section]:
    """What leads up to the command where a guide gives it, and then the sections that are named for its purpose."""
    named, files = [], set()
    for section in (one for one in evidence.sections if not re.search(_AN_ALTERNATIVE, one.title)):
        entries = section.entries
        index = next((at for at, one in enumerate(entries) if _gives(one, command, evidence)), None)
        is_named = section.cost < ASIDE and re.match(_TITLES[command.purpose], section.title)
        if index is None:
            if is_named and not _is_about_other_tests(section, command, evidence):
                named.append(section._replace(entries=entries[:_REACH]))
        elif command.purpose == "install":
            # Steps that lead on to the tests or the program are given with those.
            later = [one for one in chosen if one.purpose in ("test", "run")]
            ends = [at for at, entry in enumerate(entries) if any(_gives(entry, one, evidence) for one in later)]
            start = max([0, index - _REACH, *ends[:1]])
            if section.cost < ASIDE:
                yield section._replace(entries=entries[start : index + 2 * _REACH])
        elif is_named or (section.file not in files and (section.cost < ASIDE or section.file == command.source)):
            files.add(section.file)  # a page's later sections are mostly for special occasions
            after = [one for one in entries[index + 1 : index + 3] if isinstance(one, str) and one[0] != "#"]
            yield section._replace(entries=[*_leading_to(index, entries), *after])
    yield from named


def _is_about_other_tests(section: Section, test: Candidate, evidence: Evidence) -> bool:
    """As one is that gives `just itest` and never `just test`."""
    told = [one for one in section.entries if isinstance(one, Mention) and not sets_up(one.call)]
    others = test.meaning.script and any(re.match(rf"{test.meaning.runner} \S*test", one.call.text) for one in told)
    return bool(others) and not any(_gives(one, test, evidence) for one in told)


def _leading_to(index: int, entries: list[Mention | str]) -> list[Mention | str]:
    """All the commands before it, but only the nearest sentences."""
    return [one for at, one in enumerate(entries[:index]) if isinstance(one, Mention) or index - at <= _REACH]


def _gives(entry: Mention | str, command: Candidate, evidence: Evidence) -> bool:
    if isinstance(entry, str) or entry.folder != evidence.folder.path:
        return False
    meaning = evidence.interpreter.meaning(entry.call, entry.label)
    return bool(meaning and command.purpose in meaning.costs and meaning.stack in ("", command.meaning.stack))


def _steps(section: Section, command: Candidate, evidence: Evidence) -> Iterator[Call]:
    told = (one for one in section.entries if isinstance(one, Mention) and one.is_advice and sets_up(one.call))
    for one in () if re.search(_A_MENU, section.title) else told:
        is_foreign = re.fullmatch(r"\w[\w-]*/[\w-]+", one.call.text) and not evidence.folder.has(one.call.text)
        if (
            one.call.text not in command.line
            and not is_foreign
            and not evidence.interpreter.meaning(one.call, one.label)
        ):
            yield started_from(evidence.folder.path, one)
    if command.purpose == "run" and command.meaning.runner == "npm":
        # Installing, building and starting are a sequence, where other scripts are a list to choose from.
        said = [one for one in section.entries if isinstance(one, Mention)]
        meanings = [evidence.interpreter.meaning(one.call) for one in said]
        if [[*one.costs] for one in meanings if one] == [["install"], ["build"]] and meanings[-1]:
            yield said[-1].call


def _is_condition(sentence: str, purpose: str) -> bool:
    if purpose == "install" or re.search(_OF_SOMETHING_ELSE, sentence):
        return False
    if re.search(_FOR_THE_TESTS, sentence):
        return purpose == "test"
    is_of_another = re.search(r"(?i)\btest" if purpose == "run" else r"(?i)\bapp(?:lication)?\b", sentence)
    return bool(re.search(_ASKS, sentence) and re.search(_OF_THE_MACHINE, _plain(sentence)) and not is_of_another)


def _worded(section: Section, steps: list[str], sentences: list[str], *, is_install: bool = False) -> str:
    file, sentence = visible(section.file), _plain(sentences[0]).rstrip(".") if sentences else ""
    if not sentences and (text := quoted(steps)):
        return f"{file} {'also' if is_install else 'first'} runs {text}"
    if not steps and len(sentences) == 1 and len(sentence) <= _LONGEST_SENTENCE and sentence[-1] != ":":
        return f'{file} says "{sentence}"'
    return f"{'needs more set-up: see' if is_install else POINTS_TO_A_SECTION} {_place_of(section)}"


def _plain(text: str) -> str:
    """Without links, emphasis, tags, or the mark of a list."""
    text = re.sub(r"\[([^\]]*)\](?:\([^)]*\)|\[[^\]]*\])?", r"\1", text)
    return visible(re.sub(r"^[\W\d]*? (?=[\w`])|\*+|<[^>]*>", "", text).strip())
