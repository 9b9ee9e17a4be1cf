"""What else a command needs, or leaves undone: the few words beside it, and the programs that it starts."""

import re

from perseus_plugin_commands.arguments import FIXES
from perseus_plugin_commands.candidates import Candidate
from perseus_plugin_commands.purposes import Meaning
from perseus_plugin_commands.python_installs import missing_builder
from perseus_plugin_commands.shell import PLACEHOLDER, calls
from perseus_plugin_manifests import LOCK_FILES, Folder, conventions_of

# It builds the client itself, or a tag may leave the client out.
_NEEDS_NO_CLIENT = r"\b(?:npm|pnpm|yarn|bun)\b.* build|-tags\b"
_CARGO_S_OWN = (
    "add|bench|build|check|clean|clippy|doc|fetch|fix|fmt|generate-lockfile|install|metadata|miri|package|run|rustc|"
    "rustdoc|test|tree|uninstall|update|vendor|xtask"
)
_INSTALLED_APART = (
    rf"(?m)^(?:cargo (?:\+\S+ )?(?!(?:{_CARGO_S_OWN})(?: |$))([a-z][\w-]+)|"
    r"(golangci-lint|goimports|gofumpt|gotestsum|staticcheck|revive|"
    r"shellcheck|shfmt|swiftlint|clang-format|wasm-pack|taplo))(?: |$)"
)
_TELLS_OF_SET_UP = r"(?i)postgres|mysql|database|compose|set.?up|sets up"
_DEMANDS_A_VARIABLE = r"""(?m)^[\w ]+:= *env(?:_var)?\(["']\w+["']\)"""  # without it, just runs no recipe
_SAMPLE = r"[.-](?:sample|example|dist|template)\b"
_CONFIG = r"(?:^|/)(?:config|settings)\.\w+$"
_FIXES_ON_REQUEST = r"(?m)^if .*\$.*--fix\b"
_READS_THE_BUILD = r"(?m)^(?:(?:npx|bunx|yarn|pnpm(?: exec| dlx)?) )?(?:publint|attw)\b"
_IN_A_CONTAINER = r"(?m)^docker(?:.compose)? run .*"
_IN_ANOTHER_PACKAGE = r"(?m)^(?:npm|yarn|pnpm) (?:--cwd|--prefix|--dir|-C)[ =]([\w./-]+) "
# A direct dependency that draws on a terminal, which an assistant's shell is not.
_DRAWS_A_SCREEN = r"(?m)^(?:ratatui|tui|cursive)\b|/(?:bubbletea|tview|tcell|gocui)(?:/v\d)? \S+$"
# The end of a framework's own command, a file that shows a database, and what a fresh clone lacks.
_SERVERS = (
    ("artisan serve", "artisan", "once `.env` names a database, after artisan's `key:generate` and `migrate`"),
    ("rails server", "config/database.yml*", "after `bin/rails db:prepare`"),
    ("manage.py runserver", "*/migrations/*.py", "after its `migrate`"),
    ("mix phx.server", "priv/repo/*/*", "once its database is set up"),
)


def programs_of(line: str, meaning: Meaning) -> list[str]:
    """What the shell must find: the line's own, and well-known tools that its script calls and does not install."""
    text = f"{line}\n{meaning.text if meaning.script and line.startswith(meaning.script.line.split()[0]) else ''}"
    text = meaning.text if meaning.runner == "cargo" else text  # an alias is no program
    found = [f"cargo-{one}" if one else other for one, other in re.findall(_INSTALLED_APART, text)]
    inner = [] if re.search(r"\b(?:go|cargo|brew) (?:b?install|get)\b|\bcurl ", text) else found
    return list(dict.fromkeys([*(call.program for call in calls(line)), *inner]))


def note_on(candidate: Candidate, line: str, chosen: list[Candidate], folder: Folder, conditions: list[str]) -> str:
    purpose, stack = candidate.purpose, candidate.meaning.stack
    text = f"{line}\n{candidate.meaning.text}"
    first = _preparation(candidate, folder)
    packages = _uninstalled_packages(candidate, chosen, folder)
    builder = missing_builder(line, chosen, folder)
    database = _database(candidate, folder)
    sample = _sample_config(folder) if purpose == "run" else ""
    is_check = purpose in ("lint", "format", "type check")
    is_built_apart = any(one.purpose == "build" and one.meaning.text not in text for one in chosen)
    notes: dict[str, object] = {
        "after the build": ("test" in purpose and _needs_the_build(line, candidate.meaning, folder))
        or (is_check and is_built_apart and re.search(_READS_THE_BUILD, text) and "build" not in "".join(conditions)),
        "needs an Android device": re.search(r"\bconnected\w*(?:AndroidTest|Check)\b", text),
        "needs Docker": is_check and re.search(_IN_A_CONTAINER, candidate.meaning.text) and "\nif " not in text,
        "`ctest -N` lists the names": re.search(r"^ctest .*-R <", line),
        "after `direnv allow`": line.startswith("just ")
        and ".envrc" in folder.files
        and re.search(_DEMANDS_A_VARIABLE, folder.text_of_all("[jJ]ustfile")),
        "after `docker compose up -d`": re.search(r"^docker.compose exec ", line),
        "after `bundle exec appraisal install`": " appraisal " in line and purpose != "install",
        "pip 25.1 or newer": re.search(r"(?<!uv )pip3? install.* --group", line),
        "an example": purpose == "one test" and not PLACEHOLDER.search(line),
        "rewrites files": purpose in ("lint", "type check") and _rewrites(candidate.meaning),
        "needs Xdebug or PCOV": stack == "PHP" and line.startswith(("composer", "make")) and " --coverage" in text,
        "then activate its virtual environment": purpose == "install" and "-m venv" in candidate.meaning.text,
        "only checks": purpose == "format" and candidate.meaning.only_checks,
        "may need a terminal": purpose == "run"
        and re.search(_DRAWS_A_SCREEN, folder.text_of_all("Cargo.toml", "go.mod")),
        f"after `pip install {builder}`": builder,
        f"after `{first}`": first not in text and not re.search(_NEEDS_NO_CLIENT, " ".join([text, *conditions])),
        f"needs {database}": database and not re.search(_TELLS_OF_SET_UP, " ".join(conditions)),
        f"may need a copy of `{sample}`": sample and not conditions,
        f"after an install in {' and '.join(packages)}": packages,
    }
    is_set_up = any(one.purpose == "install" and one.meaning.script and "setup" in one.line for one in chosen)
    for end, sign, note in () if is_set_up or conditions else _SERVERS:
        notes[note] = line.endswith(end) and folder.glob(sign)
    return ", ".join([*(note for note, applies in notes.items() if applies), *conditions])


def _preparation(command: Candidate, folder: Folder) -> str:
    """What makes the files that its stack's code needs, and that a fresh clone lacks."""
    if command.purpose in ("install", "format") or (command.purpose, command.meaning.stack) == ("lint", "Node"):
        return ""
    kinds = ("prepare", f"prepare to {command.purpose}")
    rows = folder.once(conventions_of)
    return next((line for stack, kind, line in rows if kind in kinds and command.meaning.stack in ("", stack)), "")


def _database(command: Candidate, folder: Folder) -> str:
    """The server that it connects to, unless it brings its own in a container."""
    text = f"{command.line}\n{command.meaning.text}"
    connects = command.purpose in ("test", "one test", "run") or (command.purpose == "install" and "ecto." in text)
    rows = folder.once(conventions_of) if connects and not re.search("(?i)docker|sqlite", text) else ()
    return next((name for stack, kind, name in rows if kind == "database" and command.meaning.stack in ("", stack)), "")


def _sample_config(folder: Folder) -> str:
    """The sample of a config file that git ignores, since each developer makes their own."""
    ignored = [line.rpartition("/")[2].strip() for line in folder.text(".gitignore").split("\n")]
    for file in (*sorted(folder.files), *folder.glob("conf*/*")):
        own = re.sub(_SAMPLE, "", file)
        if own != file and re.search(_CONFIG, own) and own.rpartition("/")[2] in ignored and not folder.has(own):
            return file
    return ""


def _uninstalled_packages(command: Candidate, chosen: list[Candidate], folder: Folder) -> list[str]:
    """The Node packages with a lock file of their own whose scripts it runs, and that nothing installs."""
    installs = "\n".join(one.meaning.text for one in chosen if one.purpose == "install")
    if re.search(r"\b(?:install|ci)\b", command.meaning.text):
        return []
    paths = dict.fromkeys(path.rstrip("/") for path in re.findall(_IN_ANOTHER_PACKAGE, command.meaning.text))
    apart = (path for path in paths if any(folder.has(f"{path}/{lock}") for lock in LOCK_FILES["Node"]))
    return [f"{path}/" for path in apart if path != "." and path not in installs]


def _needs_the_build(line: str, meaning: Meaning, folder: Folder) -> bool:
    """Whether it tests what only a build leaves behind, be that only the Makefile."""
    if line.startswith("make ") and "Makefile.am" in folder.files:
        return "Makefile" not in folder.files
    return bool(re.search(r"ctest |meson test |^\./build/", line) or re.match(r"ctest |meson test ", meaning.text))


def _rewrites(meaning: Meaning) -> bool:
    """Of a linter, or of a script that runs one or a formatter."""
    if re.search(_FIXES_ON_REQUEST, meaning.text):
        return False
    lines = [*(call.text for call, _, _ in meaning.steps), *re.findall(_IN_A_CONTAINER, meaning.text)]
    formats = any(tool.purpose == "format" for _, tool, _ in meaning.steps) and not meaning.only_checks
    return formats or any(re.search(FIXES, line) for line in lines)
