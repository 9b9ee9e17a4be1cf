"""What a command needs that neither a fresh clone nor its install has."""

import re

from perseus_plugin_commands.candidates import Candidate
from perseus_plugin_commands.purposes import Meaning
from perseus_plugin_manifests import LOCK_FILES, Folder, conventions_of

_SAMPLE = r"[.-](?:sample|example|dist|template)\b"
_CONFIG = r"(?:^|/)(?:config|settings)\.\w+$"
_IN_ANOTHER_PACKAGE = r"(?m)^(?:npm|yarn|pnpm) (?:--cwd|--prefix|--dir|-C)[ =]([\w./-]+) "


def preparation_for(command: Candidate, folder: Folder) -> str:
    """What makes the files that its stack's code needs, and that a fresh clone lacks."""
    if command.purpose in ("install", "format") or (command.purpose, command.meaning.stack) == ("lint", "Node"):
        return ""
    return _convention_for(command, folder, "prepare", f"prepare to {command.purpose}")


def database_for(command: Candidate, folder: Folder) -> str:
    """The server that it connects to, unless it brings its own in a container."""
    text = f"{command.line}\n{command.meaning.text}"
    connects = command.purpose in ("test", "one test", "run") or (command.purpose == "install" and "ecto." in text)
    return _convention_for(command, folder, "database") if connects and not re.search("(?i)docker|sqlite", text) else ""


def _convention_for(command: Candidate, folder: Folder, *kinds: str) -> str:
    rows = folder.once(conventions_of)
    return next((line for stack, kind, line in rows if kind in kinds and command.meaning.stack in ("", stack)), "")


def sample_config(folder: Folder) -> str:
    """The sample of a config file that git ignores, since each developer makes their own."""
    ignored = [line.rpartition("/")[2].strip() for line in folder.text(".gitignore").split("\n")]
    for file in (*sorted(folder.files), *folder.glob("conf*/*")):
        own = re.sub(_SAMPLE, "", file)
        if own != file and re.search(_CONFIG, own) and own.rpartition("/")[2] in ignored and not folder.has(own):
            return file
    return ""


def uninstalled_packages(command: Candidate, chosen: list[Candidate], folder: Folder) -> list[str]:
    """The Node packages with a lock file of their own whose scripts it runs, and that nothing installs."""
    installs = "\n".join(one.meaning.text for one in chosen if one.purpose == "install")
    if re.search(r"\b(?:install|ci)\b", command.meaning.text):
        return []
    paths = dict.fromkeys(path.rstrip("/") for path in re.findall(_IN_ANOTHER_PACKAGE, command.meaning.text))
    apart = (path for path in paths if any(folder.has(f"{path}/{lock}") for lock in LOCK_FILES["Node"]))
    return [f"{path}/" for path in apart if path != "." and path not in installs]


def needs_the_build(line: str, meaning: Meaning, folder: Folder) -> bool:
    """Whether it tests what only a build leaves behind, be that only the Makefile."""
    if line.startswith("make ") and "Makefile.am" in folder.files:
        return "Makefile" not in folder.files
    return bool(re.search(r"ctest |meson test |^\./build/", line) or re.match(r"ctest |meson test ", meaning.text))
