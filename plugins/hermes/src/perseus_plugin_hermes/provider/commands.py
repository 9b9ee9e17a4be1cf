"""What a command line would do. Every command in it counts, whether or not its branch would be taken."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from . import rules
from .shell import Command, Unreadable, Word, simple_commands

_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*(\[.*\])?\+?=", re.DOTALL)
_MOVES_GIT = re.compile(r"^(GIT_(?!TERMINAL_PROMPT|TRACE)\w+|HOME|XDG_CONFIG_HOME|CDPATH)\b|\.git/config|\.gitconfig")
_HARMLESS_REDIRECTION = re.compile(r"\d|-|/dev/null")
_PROSE_OPTIONS = ("-m", "--message", "--body", "--title", "--notes", "--description")
_GIT_VALUE_OPTIONS = ("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source")
_PUSH_FLAG = re.compile(
    r"-[ufdnqv46]+|--(no-)?(set-upstream|force[a-z-]*|delete|tags|follow-tags|all|mirror|prune|atomic|dry-run|porcelain"
    r"|quiet|verbose|progress|verify|signed|thin|push-option)(=.*)?"
)
_MAX_DEPTH = 8


class Push(NamedTuple):
    """`remote` is a name or URL; empty for git's default; None when the text does not show it."""

    remote: str | None
    directories: tuple[str, ...] = ()


@dataclass
class Effects:
    capabilities: set[str] = field(default_factory=set)
    pushes: list[Push] = field(default_factory=list)
    directory_changes: list[str] = field(default_factory=list)
    # Something in the line may change where a remote's name leads.
    redirects_git: bool = False
    unreadable: str = ""

    def add(self, capabilities: set[str]) -> None:
        """What a rule found. A rule does not say where a push goes."""
        self.capabilities |= capabilities
        if rules.PUSH in capabilities:
            self.pushes.append(Push(None))

    def opaque(self, reason: str) -> None:
        self.capabilities.add(rules.OPAQUE)
        self.unreadable = self.unreadable or reason


def effects_of_line(line: str) -> Effects:
    effects = Effects()
    _read_line(line, effects, 0)
    if not effects.capabilities:
        effects.capabilities.add(rules.SHELL)
    return effects


def effects_of_text(text: str) -> Effects:
    """For source code and other text that is not shell: the commands that it spells out."""
    effects = Effects()
    _read_mentions(text, effects)
    return effects


def _read_line(line: str, effects: Effects, depth: int) -> None:
    try:
        if depth > _MAX_DEPTH:
            raise Unreadable("it is nested too deeply")
        for command in simple_commands(line):
            _read_command(command, effects, depth)
    except Unreadable as error:
        effects.opaque(str(error))
        _read_mentions(line, effects)


def _read_command(command: Command, effects: Effects, depth: int) -> None:
    words = _without_prose(command.words)
    for word in (*words, *command.redirected):
        effects.redirects_git |= bool(_MOVES_GIT.search(word.text))
        if rules.SECRET_WORD.search(word.text):
            effects.capabilities.add(rules.SECRET)
    if any(not _HARMLESS_REDIRECTION.fullmatch(target.text) for target in command.redirected):
        effects.capabilities.add(rules.SHELL)
    while words and (words[0].text in rules.KEYWORDS or _ASSIGNMENT.match(words[0].text)):
        if words[0].text not in rules.KEYWORDS:
            effects.capabilities.add(rules.SHELL)
            _read_mentions(words[0].text, effects)
        words = words[1:]
    if words:
        _read_program(words, effects, depth)
        if _name(words[0]) not in rules.INERT | {"git", "gh"}:
            _read_mentions("\n".join(command.here_text), effects)


def _without_prose(words: list[Word]) -> list[Word]:
    """A commit message or a pull request's body may mention anything."""
    if not words or _name(words[0]) not in ("git", "gh", "glab") or not _is_prose_command(words):
        return words
    before = ["", *(word.text for word in words)]
    return [word for word, option in zip(words, before, strict=False) if option not in (*_PROSE_OPTIONS, "-am")]


def _is_prose_command(words: list[Word]) -> bool:
    return len(words) > 1 and words[1].text in {*rules.GIT_PROSE, "pr", "mr", "issue"}


def _read_program(words: list[Word], effects: Effects, depth: int) -> None:
    name, arguments = _name(words[0]), words[1:]
    matched = _matching_rules(words)
    effects.add(matched)
    if words[0].computed or name in rules.REBINDERS:
        effects.opaque("the program's name is decided at run time")
        _read_mentions(_joined(words), effects)
    elif _joined(arguments) == "--version" or (name == "command" and _joined(arguments[:1]) == "-v"):
        effects.capabilities.add(rules.SHELL)
    elif name == "git":
        _read_git(arguments, effects, depth, named=bool(matched))
    elif name in rules.SHELLS or name == "eval":
        _read_shell(name, arguments, effects, depth)
    elif name in rules.WRAPPERS:
        _read_wrapped(name, arguments, effects, depth)
    else:
        effects.capabilities |= _own_capabilities(name, arguments) or matched or {rules.SHELL}
        _read_arguments(name, arguments, effects, depth)


def _own_capabilities(name: str, arguments: list[Word]) -> set[str]:
    texts = [word.text for word in arguments]
    if name in ("set", "export", "declare") and texts in ([], ["-p"], ["-x"]):
        return {rules.SECRET}
    inline = not texts or any(re.fullmatch(r"-|-[a-zA-Z]*[ceE]|-[pr]|--eval.*|eval", text) for text in texts[:3])
    is_sourced = name in ("source", ".") and not (texts and texts[0].endswith("/bin/activate"))
    is_script = is_sourced or name.endswith((".sh", ".bash"))
    return {rules.CODE} if is_script or (inline and rules.INTERPRETER.fullmatch(name)) else set()


def _read_arguments(name: str, arguments: list[Word], effects: Effects, depth: int) -> None:
    if name in ("cd", "pushd", "popd"):
        plain = len(arguments) == 1 and not arguments[0].computed and arguments[0].text[:1] not in "-+"
        effects.redirects_git |= not plain
        effects.directory_changes += [word.text for word in arguments]
    elif name in ("source", "."):
        effects.redirects_git = True
        _refuse_piped_script(arguments, effects)
    elif name == "find":
        starts = [index for index, word in enumerate(arguments) if re.fullmatch("-(exec|ok)(dir)?", word.text)]
        for start in starts:
            _read_wrapped("xargs", arguments[start + 1 :], effects, depth)
    elif name not in rules.INERT:
        _read_mentions(_joined(arguments), effects)


def _read_shell(name: str, arguments: list[Word], effects: Effects, depth: int) -> None:
    operands = [word for word in arguments if not word.text.startswith("-")]
    options = _joined([word for word in arguments if word.text.startswith("-")])
    if any(word.computed for word in arguments):
        effects.opaque("a shell is given text that is decided at run time")
    if name == "eval":
        _read_line(_joined(arguments), effects, depth + 1)
    elif re.search(r"(^| )-[a-z]*c", options) and operands:
        # Later operands are its $0, $1…; an option's value may come first.
        for operand in operands:
            _read_line(operand.text, effects, depth + 1)
    elif operands and re.fullmatch(r"(-[euxv]+ ?)*", options):
        effects.capabilities.add(rules.CODE)
        effects.redirects_git = True
        _refuse_piped_script(operands, effects)
        _read_mentions(_joined(arguments), effects)
    else:
        effects.opaque("a shell reads its commands from its input")


def _refuse_piped_script(operands: list[Word], effects: Effects) -> None:
    if operands and (operands[0].computed or re.search(r"(^|/)(dev|proc)/", operands[0].text)):
        effects.opaque("a shell reads its commands from its input")


def _read_wrapped(name: str, arguments: list[Word], effects: Effects, depth: int) -> None:
    """Wrappers' options differ, so each argument is tried as the start of the command."""
    effects.redirects_git |= name not in rules.PLAIN_WRAPPERS
    effects.capabilities.add(rules.SHELL if arguments or name != "env" else rules.SECRET)
    if depth > _MAX_DEPTH or any(word.computed for word in arguments):
        effects.opaque(f"what {name} would run is decided at run time")
        _read_mentions(_joined(arguments), effects)
        return
    for index, word in enumerate(arguments):
        if re.search(r"[\s;&|`$<>(\\'\"]", word.text):
            _read_line(re.sub(r"^--[a-z-]+=|^-[a-zA-Z]", "", word.text), effects, depth + 1)
        elif _runs_others(word):
            if name in ("xargs", "parallel"):
                effects.opaque(f"{_name(word)} takes its arguments from input")
            _read_program(arguments[index:], effects, depth + 1)
            if _name(word) in rules.WRAPPERS:
                break
        else:
            effects.add(_matching_rules(arguments[index:]) | _own_capabilities(_name(word), arguments[index + 1 :]))
    if name in ("ssh", "watch", "su", "script", "tmux", "screen", "parallel", "env"):
        _read_mentions(_joined(arguments), effects)


def _runs_others(word: Word) -> bool:
    return _name(word) in {"git", "eval", "find", "source", "cd", *rules.SHELLS, *rules.WRAPPERS, *rules.REBINDERS}


def _read_git(arguments: list[Word], effects: Effects, depth: int, *, named: bool) -> None:
    directories: list[str] = []
    while arguments and arguments[0].text.startswith("-"):
        width = 2 if arguments[0].text in _GIT_VALUE_OPTIONS else 1
        option, arguments = arguments[:width], arguments[width:]
        if any(word.computed and not word.quoted for word in option):
            effects.opaque("git's options are decided at run time")
        if option[0].text == "-C" and not option[-1].computed:
            directories.append(option[-1].text)
        elif option[0].text not in ("--no-pager", "-P"):
            effects.redirects_git = True
            effects.capabilities.add(rules.SHELL)
            _read_mentions(_joined(option), effects)
    subcommand = arguments[0].text if arguments else "help"
    if subcommand in rules.GIT_PUSHES:
        effects.capabilities.add(rules.PUSH)
        effects.pushes.append(Push(_remote_of(arguments[1:]), tuple(directories)))
    elif not named:
        effects.capabilities.add(rules.SHELL)
    _read_git_arguments(subcommand, arguments[1:], effects, depth)


def _read_git_arguments(subcommand: str, arguments: list[Word], effects: Effects, depth: int) -> None:
    texts = {word.text for word in arguments}
    effects.redirects_git |= subcommand in ("config", "clone") or (subcommand == "remote" and bool(texts - {"-v"}))
    if subcommand not in rules.GIT_SUBCOMMANDS:
        effects.opaque(f"git {subcommand} may be an alias")
    elif subcommand in rules.GIT_RUNNERS:
        _read_wrapped(f"git {subcommand}", arguments, effects, depth + 1)
    elif subcommand in rules.GIT_HELPERS and (
        texts & {"push", "dcommit", "submit"} or any(w.computed for w in arguments)
    ):
        effects.add({rules.PUSH})
    elif subcommand not in rules.GIT_PROSE:
        _read_mentions(_joined(arguments), effects)


def _remote_of(arguments: list[Word]) -> str | None:
    operands = [word for word in arguments if not _PUSH_FLAG.fullmatch(word.text)]
    # A variable before the remote may be the remote, and an unknown option (--repo, --exec) may replace it.
    if any(word.text.startswith("-") for word in operands) or (operands and operands[0].computed):
        return None
    return operands[0].text if operands else ""


def _read_mentions(text: str, effects: Effects) -> None:
    """Look for commands in text that another program might run. One word alone is too weak a sign."""
    for line in re.split(r"[\n;&|]", text.replace("\\\n", "")):
        words = [Word(word) for word in re.findall(r"[\w./+:-]+", re.sub(r"['\"\\]", "", line))]
        for index, word in enumerate(words):
            following = words[index : index + 12]
            found = _matching_rules(following, least_words=2)
            if _name(word) == "git" and _git_subcommand(following) in rules.GIT_PUSHES:
                found.add(rules.PUSH)
            effects.add(found)


def _git_subcommand(words: list[Word]) -> str | None:
    return next((word.text for word in words[1:] if word.text in rules.GIT_SUBCOMMANDS), None)


def _matching_rules(words: list[Word], least_words: int = 1) -> set[str]:
    name = _name(words[0])
    if name == "git" and _git_subcommand(words) == "stash":
        words = [word for word in words if word.text != "push"]
    return {
        capability
        for capability, (program, *wanted) in rules.COMMAND_RULES
        if len(wanted) + 1 >= least_words and program.fullmatch(name) and _follow(wanted, words[1:])
    }


def _follow(wanted: list[re.Pattern[str]], arguments: list[Word]) -> bool:
    """Whether the wanted words occur in order. A variable where a subcommand could stand may be any of them."""
    matched = operands = 0
    after_option = False
    for word in arguments:
        if matched == len(wanted):
            break
        could_be = word.computed and operands <= matched and not wanted[matched].pattern.startswith(("-", ".", "("))
        if could_be and not word.quoted:
            return True
        matched += bool(could_be or wanted[matched].fullmatch(word.text))
        operands += not (after_option or word.text.startswith("-"))
        after_option = word.text.startswith("-")
    return matched == len(wanted)


def _name(word: Word) -> str:
    return word.text.rpartition("/")[2].lower().removesuffix(".exe")


def _joined(words: list[Word]) -> str:
    return " ".join(word.text for word in words)
