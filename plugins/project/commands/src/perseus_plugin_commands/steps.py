"""Which steps of a guide or a CI job prepare something that the briefed install does not."""

import posixpath
import re
from collections.abc import Iterable

from perseus_core import code_span, visible
from perseus_plugin_commands.candidates import Candidate
from perseus_plugin_commands.names import RELEASE_NAME
from perseus_plugin_commands.prose import Mention
from perseus_plugin_commands.shell import PLACEHOLDER, Call
from perseus_plugin_commands.tools import RELEASES

# The shell's own words, and programs that only look, print or tidy up.
_CHANGES_NOTHING = (
    r"(?:echo|printf|if|then|else|elif|fi|for|while|until|do|done|case|esac|set|unset|exit|true|false|test|popd|"
    r"ls|cat|pwd|env|printenv|which|grep|jq|sleep|tree|df|uname|date|rm|chmod|sed|source|ulimit|sysctl|timeout|"
    r"mkdir|dockerize|putenv|find|file|php -m|autoreconf)(?: |$)|\W|git (?!clone|lfs)|"
    r".*(?:GITHUB_[A-Z]+|--help|--list|--info|--strict| -[vV]+$)|(?!cp ).*\b(?:\w*version|info|graph|validate|check|"
    r"verify|audit|\w*lint\w*|clean|clear|shutdown|erase|cache|outdated|cov|coverage|coveralls|codecov|sarif|"
    r"\w*docs?|go-offline|\w*bench|evals?|snapshots?|generate-lockfile)\b"
)
# `@toolchain` and the install speak for runtimes, package managers, environments and dependencies.
_GETS_THE_TOOLS = (
    r"(?:corepack|rustup|nvm|fnm|pyenv|rbenv|rvm|asdf|mise|sdk|pipx?|venv|virtualenv|conda|brew|snap|choco|gem|epmd)\b|"
    r"(?:uv|poetry|pdm|pipenv|hatch|flit|composer|php \S*composer\S*|"
    r"bundle|npm|pnpm|yarn|bun|go|dotnet|mix do|mix)(?: --?\S+)* "
    r"(?:python|pip|venv|env|config|self|set|tool|sync|lock|install|i|ci|add|get|mod|update|require|remove|global|"
    r"link|rebuild|restore|nuget|compile|deps\S*|local\.\w+)\b(?![:-])|apt(?:-get)? (?!.*install)|"
    r"(?:pre-commit|prek|lefthook|husky) |.*(?:hooks?|pre-commit|appraisal)\b|.*\b(?:curl|irm)\b.*install|"
    r"cargo install.* --path|(?:make|rake) install$|.*\bsetup\.py |(?:cmake|meson|ninja|tox|configure)\b"
)
_SETS_UP = (
    r"(?:cp|mv|ln|createdb|createuser|psql|mysql|openssl|redis-server|export \w+=\S+)(?: |$)|git lfs|"
    r"(?:docker|podman)(?:.compose)?(?: -\S+ \S+)* (?:up|run.* -d)\b|(?:systemctl|service) .*start(?! docker)|apt\S* |"
    r"(?:make|just|task) \S*start$|"
    r"[a-z][\w./-]* (?:.*[ :_./-])?(?:set-?up|init|bootstrap|configure|prepare|migrate|seed|create\w*|"
    r"generate(?![ -]\w)|codegen|download|fetch|install|db|database|up|pack|\w*config|fixtures|tools)(?:[ :_.-]|$)"
)
_OWN_SCRIPT = r"\S*/(?!__)[\w-]+(?:\.(?:sh|bash|py|rb))?"
_IS_PROSE = r"^from |\b(?:and|the|we|you|it) "  # a list item's paragraph is indented as code is
GENERATES = r"generate|codegen|prepare|proto|copy|\btools|\b(?:cargo|go) b?install"
"""A step that code may need even to be compiled or checked."""
_MOST_QUOTED = 2
_LONGEST = 60


def left_undone(steps: Iterable[Call], chosen: list[Candidate]) -> list[str]:
    """Those that may change something, and that no briefed install runs."""
    done = "\n".join(f"{one.line}\n{one.meaning.text}" for one in chosen if one.purpose.endswith("install"))
    found = []
    for call in steps:
        core = call.core.removeprefix("sudo ")
        is_a_word = len(call.words) == 1 and "/" not in call.text  # mostly what is left of `node --version`
        is_idle = is_a_word or re.match(f"{_CHANGES_NOTHING}|{_GETS_THE_TOOLS}", core)
        if not (is_idle or core in done or RELEASES.search(call.text) or RELEASE_NAME.search(call.text)):
            found.append(call.text)
    return list(dict.fromkeys(found))


def sets_up(call: Call) -> bool:
    """Whether its words show that it does."""
    # The name of a project's own script counts as an argument does.
    words = f"sh {call.core}" if re.fullmatch(_OWN_SCRIPT, call.words[0]) else call.core.removeprefix("sudo ")
    return bool(re.match(_SETS_UP, words)) and not re.search(_IS_PROSE, call.text)


def started_from(here: str, step: Mention) -> Call:
    folder = posixpath.relpath(f"/{step.folder}", f"/{here}")
    return step.call._replace(text=f"cd {folder} && " * (folder != ".") + step.call.text)


def quoted(lines: list[str]) -> str:
    """Empty where they are too many or too long for a note, or cannot be typed as they stand."""
    are_plain = all(len(line) <= _LONGEST and "$" not in line and not PLACEHOLDER.search(line) for line in lines)
    return " and ".join(code_span(visible(line)) for line in lines) if are_plain and len(lines) <= _MOST_QUOTED else ""
