"""The files that give a stack away."""

import re
from collections.abc import Sequence

from perseus_plugin_manifests.folders import Folder
from perseus_plugin_manifests.sidelines import is_sideline

COMPOSE_FILES = ("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
"""In the order in which Docker Compose looks for them."""

ENV_EXAMPLES = (".env.example", ".env.sample", ".env.template", ".env.dist", "example.env", "env.example")

STACKS = {
    "Python": ("pyproject.toml", "setup.py", "setup.cfg", "requirements.txt", "Pipfile", "manage.py", "tox.ini"),
    "Node": ("package.json",),
    "Rust": ("Cargo.toml",),
    "Go": ("go.mod",),
    "Java": ("pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"),
    "Deno": ("deno.json", "deno.jsonc"),
    ".NET": ("*.sln", "*.slnx", "*.csproj", "*.fsproj", "*.vbproj"),
    "Ruby": ("Gemfile", "*.gemspec"),
    "PHP": ("composer.json",),
    "Elixir": ("mix.exs",),
    "Swift": ("Package.swift",),
    "Dart": ("pubspec.yaml",),
    "C/C++": ("CMakeLists.txt", "meson.build", "configure.ac"),
    "Docker": ("Dockerfile", *COMPOSE_FILES),
}
LOCK_FILES = {
    "Node": ("pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "package-lock.json"),
    "Python": ("uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock"),
    "PHP": ("composer.lock",),
    "Elixir": ("mix.lock",),
    "Dart": ("pubspec.lock",),
}
_C_SOURCES = (".c", ".cc", ".cpp", ".cxx")


def stacks_of(folders: Sequence[Folder]) -> list[str]:
    """The stacks of a project, those of its top folder first."""
    found = []
    for folder in (one for one in folders if not is_sideline(one.path)):
        own = [stack for stack, names in STACKS.items() if folder.matching(*names)]
        found += [stack for stack in own if not _is_stray(stack, own, folder)]
        is_made = any("Makefile" in one.files for one in (folder, *folder.parents))
        if is_made and folder.path in ("", "src") and any(name.endswith(_C_SOURCES) for name in folder.files):
            found.append("C/C++")
    return list(dict.fromkeys(found))


def _is_stray(stack: str, own: list[str], folder: Folder) -> bool:
    """A solution of C++ projects, or a package.json that only brings tools to a package of another stack."""
    if stack == "Node" and folder.parents and {*own} - {"Node", "Docker"}:
        return folder.data("package.json").keys() & {"dependencies", "devDependencies"} == {"devDependencies"}
    return stack == ".NET" and {*re.findall(r"\.(vcx|cs|fs|vb)proj", folder.text_of_all("*.sln*"))} == {"vcx"}
