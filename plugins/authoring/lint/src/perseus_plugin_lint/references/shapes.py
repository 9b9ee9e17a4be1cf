"""What a word's spelling alone says about whether it is a path."""

import posixpath
import re

PROGRAM_SUFFIXES = (
    *(".py", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".go", ".rs", ".rb", ".java", ".kt", ".swift", ".dart"),
    *(".php", ".c", ".cpp", ".cs", ".ex", ".scala", ".lua", ".vue", ".svelte"),
)

_FILE_SUFFIX = re.compile(
    r"[\w\])-]\.(?:md|mdx|mdc|rst|txt|adoc|pyi?|ipynb|[cm]?[jt]sx?|vue|svelte|astro|go|rs|rb|erb|rake|java|kts?|swift"
    r"|dart|scala|php|cs|csproj|sln|[ch]|cc|[ch]pp|zig|exs?|lua|sh|ps1|bat|sql|prisma|graphql|proto|tf|toml|ya?ml"
    r"|json[c5l]?|ini|cfg|conf|xml|html|s?css|png|svg|jpe?g|gif|mk|cmake|gradle|nix|lock|mod|sum|pkl|example|properties)$"
)
_PROJECT_FILE = re.compile(r"Makefile|Dockerfile|[Jj]ustfile|Gemfile|Rakefile|Procfile|Pipfile|Jenkinsfile|LICENSE")
_PATTERN_PART = re.compile(r"[*<>{}$%]|\.\.\.")
_HOST = re.compile(r"[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|io|dev|ai|in|land|app|co)/")
_LONGEST_PATH = 300


def path_in(text: str) -> str:
    """The name without its decoration; of a pattern, the folders before it."""
    if text.startswith(("-", "~", "$", "%", "//", "\\")) or len(text) > _LONGEST_PATH or _HOST.match(text):
        return ""
    parts = (text if "/" in text else text.replace("\\", "/")).split("/")
    fixed = next((index for index, part in enumerate(parts) if _PATTERN_PART.search(part)), len(parts))
    name = posixpath.normpath("/".join(parts[:fixed]).rstrip("."))
    return name if name.strip("./") else ""


def is_file_name(name: str) -> bool:
    return bool(_FILE_SUFFIX.search(name) or _PROJECT_FILE.fullmatch(posixpath.basename(name)))


def is_program(name: str) -> bool:
    return name.endswith(PROGRAM_SUFFIXES)


def is_written_by_hand(name: str) -> bool:
    """A data file is as likely one that a build or a run makes."""
    return is_program(name) or name.endswith((".md", ".sh"))


def is_in_a_tools_folder(name: str) -> bool:
    """Each user has other files there."""
    return bool(re.match(r"\.(?!github/)[\w-]+/", name))


def is_only_a_suffix(name: str) -> bool:
    """As `.spec.ts` and `_test.go` are."""
    return "/" not in name and name.startswith((".", "_")) and is_program(name)
