"""What else a command needs, or leaves undone: the few words beside it."""

import re

from perseus_core import code_span, visible
from perseus_plugin_commands.arguments import FIXES
from perseus_plugin_commands.candidates import Candidate
from perseus_plugin_commands.fresh_clone import (
    database_for,
    needs_the_build,
    preparation_for,
    sample_config,
    uninstalled_packages,
)
from perseus_plugin_commands.purposes import Meaning
from perseus_plugin_commands.python_installs import missing_builder
from perseus_plugin_commands.shell import PLACEHOLDER
from perseus_plugin_manifests import Folder

# It builds the client itself, or a tag may leave the client out.
_NEEDS_NO_CLIENT = r"\b(?:npm|pnpm|yarn|bun)\b.* build|-tags\b"
_TELLS_OF_SET_UP = r"(?i)postgres|mysql|database|compose|set.?up|sets up"
_DEMANDS_A_VARIABLE = r"""(?m)^[\w ]+:= *env(?:_var)?\(["']\w+["']\)"""  # without it, just runs no recipe
_FIXES_ON_REQUEST = r"(?m)^if .*\$.*--fix\b"
_READS_THE_BUILD = r"(?m)^(?:(?:npx|bunx|yarn|pnpm(?: exec| dlx)?) )?(?:publint|attw)\b"
_IN_A_CONTAINER = r"(?m)^docker(?:.compose)? run .*"
# A direct dependency that draws on a terminal, which an assistant's shell is not.
_DRAWS_A_SCREEN = r"(?m)^(?:ratatui|tui|cursive)\b|/(?:bubbletea|tview|tcell|gocui)(?:/v\d)? \S+$"
# The end of a framework's own command, a file that shows a database, and what a fresh clone lacks.
_SERVERS = (
    ("artisan serve", "artisan", "once `.env` names a database, after artisan's `key:generate` and `migrate`"),
    ("rails server", "config/database.yml*", "after `bin/rails db:prepare`"),
    ("manage.py runserver", "*/migrations/*.py", "after its `migrate`"),
    ("mix phx.server", "priv/repo/*/*", "once its database is set up"),
)


def note_on(candidate: Candidate, line: str, chosen: list[Candidate], folder: Folder, conditions: list[str]) -> str:
    purpose, stack = candidate.purpose, candidate.meaning.stack
    text = f"{line}\n{candidate.meaning.text}"
    first = preparation_for(candidate, folder)
    packages = uninstalled_packages(candidate, chosen, folder)
    builder = missing_builder(line, chosen, folder)
    database = database_for(candidate, folder)
    sample = sample_config(folder) if purpose == "run" else ""
    is_check = purpose in ("lint", "format", "type check")
    is_built_apart = any(one.purpose == "build" and one.meaning.text not in text for one in chosen)
    notes: dict[str, object] = {
        "after the build": ("test" in purpose and needs_the_build(line, candidate.meaning, folder))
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
        f"may need a copy of {code_span(visible(sample))}": sample and not conditions,
        f"after an install in {' and '.join(packages)}": packages,
    }
    is_set_up = any(one.purpose == "install" and one.meaning.script and "setup" in one.line for one in chosen)
    for end, sign, note in () if is_set_up or conditions else _SERVERS:
        notes[note] = line.endswith(end) and folder.glob(sign)
    return ", ".join([*(note for note, applies in notes.items() if applies), *conditions])


def _rewrites(meaning: Meaning) -> bool:
    """Of a linter, or of a script that runs one or a formatter."""
    if re.search(_FIXES_ON_REQUEST, meaning.text):
        return False
    lines = [*(call.text for call, _, _ in meaning.steps), *re.findall(_IN_A_CONTAINER, meaning.text)]
    formats = any(tool.purpose == "format" for _, tool, _ in meaning.steps) and not meaning.only_checks
    return formats or any(re.search(FIXES, line) for line in lines)
