"""The pages in which a project tells its developers what to do, and how much each source counts."""

import re

from perseus_core import REGION_BEGIN, REGION_END
from perseus_plugin_manifests import Folder

CONTEXT, GUIDE, README, WORKFLOW, RUNNER, ASIDE, CONVENTION = 0.0, 1.0, 1.5, 2.75, 3.5, 4.0, 6.0
"""What each source adds to a command's cost. An aside is the part of a README that is not for developers."""

_CONTEXT_FILES = (
    "AGENTS.md",
    "agents.md",
    "CLAUDE.md",
    "claude.md",
    ".claude/CLAUDE.md",
    "GEMINI.md",
    ".github/copilot-instructions.md",
    ".cursorrules",
)
_GUIDE_FOLDER = r"(?i)\.github|(?:dev[-_]?)?docs?|documentation|dev|contribut\w+|website"
_FOR_CONTRIBUTORS = (
    r"(?:how.to.)?(?:(?:contribut(?:ing|e|ors?)|develop(?:ment|ing)|hacking)(?:[-_](?:guide|setup|environment))?|"
    r"(?:develop(?:ing)?|hack(?:ing)?)[-_]on[-_][\w-]+|dev(?:eloper)?[-_](?:setup|environment)|local[-_]development)"
)
# Under docs/, a page on testing or building is mostly about the users' own projects.
_GUIDE = re.compile(
    rf"(?i)(?:(?:.*/)?contributing|(?:[^/]+/){{0,2}}{_FOR_CONTRIBUTORS}|"
    r"(?:\.github/)?(?:(?:how.?to.?)?build(?:ing)?|testing|developers?)(?=\.)"
    rf"|(?:.*/)?(?:{_FOR_CONTRIBUTORS}|dev|dev[-_/]?docs|developers?-guide)/"
    r"(?:index|readme|getting.started|[\w-]*(?:basics|code|quick.?start|workflow|local|pull.request)[\w-]*|"
    r"[\w-]*dev-server|[\w-]*(?:setup|testing|tests|building|environment))"
    r")(?:\.(?:mdx?|markdown|rst|adoc)|(?<=[gt])\.txt)"
)
_TRANSLATED = re.compile(r"(?i)/(?:i18n|zh[\w-]*|ja|ko|fr|de|es|pt[\w-]*|ru|it|tr|versioned\w*|blog|ISSUE_TEMPLATE)/")
_STRUCK_OUT = r"<(strike|del|s)>.{0,1000}?</\1>|(?<!~)~~[^~\n]+~~(?!~)"
_MOST_GUIDES = 8
_README = r"(?i)readme(?:\.(?:md|markdown|rst|txt|adoc))?"


def guide_texts(folder: Folder) -> dict[str, str]:
    """A folder's context files, guides for contributors and README, by their paths."""
    return {folder.place(name): authors_text(folder, name) for name in guides_of(folder)}


def authors_text(folder: Folder, name: str) -> str:
    # What Perseus wrote there came from these very answers.
    region = rf"{re.escape(REGION_BEGIN)}.*?(?:{re.escape(REGION_END)}|\Z)"
    return re.sub(rf"(?s){region}|<!--.*?-->|{_STRUCK_OUT}", "", folder.text(name))


def guides_of(folder: Folder) -> dict[str, float]:
    """Each with the cost of its advice."""
    files = {name: CONTEXT for name in _CONTEXT_FILES if folder.glob(name)}
    places = [name for name in sorted(folder.folder_names) if re.fullmatch(_GUIDE_FOLDER, name)]
    pages = [
        *sorted(folder.files),
        *(page for depth in ("*", "*/*", "*/*/*") for one in places for page in folder.glob(f"{one}/{depth}")),
    ]
    guides = [name for name in pages if _GUIDE.fullmatch(name) and not _TRANSLATED.search(name)]
    # The README beside a documentation site's own manifest is about that site.
    guides = [name for name in guides if "readme" not in name.lower() or not folder.has(f"{name}/../package.json")]
    files |= dict.fromkeys(guides[:_MOST_GUIDES], GUIDE)
    files |= {name: README for name in sorted(folder.files) if re.fullmatch(_README, name)}
    return files
