"""Whether all that a command calls is there: its scripts, targets, environments, files and dependencies' programs."""

import re
from fnmatch import fnmatchcase
from itertools import product

from perseus_plugin_commands.briefing import BROUGHT_BY_PIP, PYTHON_CHECKERS
from perseus_plugin_commands.names import purpose_of_name
from perseus_plugin_commands.purposes import Meaning
from perseus_plugin_commands.shell import NEEDS_A_TERMINAL, Call, calls
from perseus_plugin_manifests import LOCK_FILES, Folder, python_manager, requirements_of, satisfies, scripts_of, section

PYTHON_PROGRAMS = (*BROUGHT_BY_PIP, "poe")
PHP_PROGRAMS = {name: name for name in ("phpunit", "pest", "paratest", "php-cs-fixer", "pint", "psalm")}
PHP_PROGRAMS |= {"phpcs": "cod", "phpcbf": "cod", "phpstan": "stan"}
"""Each with a part of the name of the packages that bring it."""
OWN_ENVIRONMENTS = ("tox", "nox", "hatch", "pixi")

# After these, or on a condition, the files no longer tell what a script will find.
_UNFORESEEABLE = r"(?m)^\W*(?:cd|pushd|if|case|curl|wget)\b|\bcomposer (?:bin|global|require)\b"
# Since Go 1.18, `go get` only changes go.mod.
_GETS_A_PROGRAM = r"(?ms)^(?:then )?(?:go|\$\W?GO\W?) get (?:-[uv] )*\S+/([\w-]+)$.*^(?:do )?\1\b"
_CALLS_BY_NAME = {"make": r"make (\w[\w-]*)", "npm": r"npm run ([\w:-]+)", "composer": r"composer run ([\w:-]+)"}
_CALLS_A_FILE = r"(?:(?:bash|sh|python3?|node) )?((?:\./)?(?:scripts?|tools|hack|tests?)/[\w/-]+\.(?:sh|py|[mc]?js))"
_CALLS_INTO_A_FOLDER = r"(?:\./)?(\w[\w/-]*)/vendor/bin/\S+"
_GEM_LISTS = ("Gemfile*", "*.gemspec", "gems.rb", "gemfiles/*")
# A command, what shows the package that brings it if that is not its own name, and where that is declared.
_DEPENDENCIES = (
    (r"bundle exec (rspec|steep)", "", _GEM_LISTS),
    (r"bundle exec (?:rubocop|standardrb)", "rubocop|standard|style", _GEM_LISTS),
    (r"(?:npx )?ng test", '"test":', ("angular.json",)),
    (r"mix credo", "credo", ("mix.exs",)),
    (r"mix dialyzer", "dialyx", ("mix.exs",)),
    (r"pnpm exec (eslint|prettier|vitest|jest|mocha|biome|oxlint)", "", ("package.json",)),
)
# A file, and a name in a command that has to stand in it.
_NAMED_IN = {
    "Appraisals": r"\bappraisal (?!install)([\w.-]+) (?:rake|rspec)",
    ".pre-commit-config.yaml": r"\b(?:pre-commit|prek) run (\w[\w-]*)",
}
_ANY_PYTHON = r"py(?:py|thon)?[\d.]*t?|[\d.]+t?|ALL"


def is_provided(line: str, meaning: Meaning, folder: Folder) -> bool:
    text = meaning.without_messages
    if re.search(rf"(?m)^(?:docker|podman) (?:run|exec)\b.*{NEEDS_A_TERMINAL}", text):
        return False
    if re.search(_GETS_A_PROGRAM, text) and not re.search(r"\binstall\b", text):
        return False
    if re.search(_UNFORESEEABLE, text):
        return True
    if _lacks_its_environment(text, folder):
        return False
    steps = [call for part in (line, *text.split("\n")) for call in calls(part)]
    checks = [_has_script, _has_turbo_task, _has_file, _has_tox_environment, _has_what_it_names]
    checks += [_has_php_program, _has_dependency, _has_maven_plugin]
    if meaning.runner not in OWN_ENVIRONMENTS and not re.search(r"\b(?:pip3?|pipx|tool) install", text):
        checks.append(_has_python_program)
    return all(check(call, folder) for call in steps for check in checks)


def _lacks_its_environment(script: str, folder: Folder) -> bool:
    """Whether it activates a virtual environment that neither it nor an install makes."""
    if not re.search(r"(?m)^(?:\.|source) (?:\./)?v?env/bin/activate", script):
        return False
    if re.search(r"(?m)^(?:\$[({]\w*ENV\w*[)}]|v?env)\S*:", folder.text("Makefile")):
        return False  # a rule for its files, which other targets depend on
    installs = (
        one.body for found in scripts_of(folder) for one in found.items if "install" in purpose_of_name(one.name)
    )
    return not any(re.search(r"-m venv|virtualenv|uv venv|make v?env", text) for text in (script, *installs))


def _has_maven_plugin(call: Call, folder: Folder) -> bool:
    """A formatter's prefix is known only where a pom declares it, which a parent from elsewhere may do."""
    if not (found := re.match(r"mvn (?:-\S+ )*([\w-]+):format(?: |$)", call.core)):
        return True
    return bool(
        re.search(rf"{found[1]}|<parent>(?!\s*<groupId>org.sonatype)", folder.text_of_all("pom.xml", "*/pom.xml"))
    )


def _has_script(call: Call, folder: Folder) -> bool:
    for defined in (one for one in scripts_of(folder) if one.runner in _CALLS_BY_NAME and one.is_complete):
        if found := re.fullmatch(_CALLS_BY_NAME[defined.runner], call.text):
            names = (*(one.name for one in defined.items), *defined.patterns)
            return folder.has(found[1]) or any(fnmatchcase(found[1], name) for name in names)
    return True


def _has_turbo_task(call: Call, folder: Folder) -> bool:
    """Turborepo passes a task that no package has a script for."""
    if not (found := re.fullmatch(r"turbo (?:run )?(\w[\w:-]*)", call.core)):
        return True
    packages = folder.once(_package_manifests)
    return not packages or f'"{found[1]}"' in packages or f"//#{found[1]}" in folder.text("turbo.json")


def _package_manifests(folder: Folder) -> str:
    files = (file for depth in ("*", "*/*", "*/*/*") for file in folder.glob(f"{depth}/package.json"))
    return "".join(map(folder.text, files))


def _has_file(call: Call, folder: Folder) -> bool:
    line = " ".join(call.words)
    found = re.match(rf"{_CALLS_A_FILE}(?: |$)", line) or re.match(_CALLS_INTO_A_FOLDER, line)
    # git lists a submodule as it does a file.
    return not found or folder.has(found[1]) or found[1].removeprefix("./").split("/")[0] in folder.text(".gitmodules")


def _has_tox_environment(call: Call, folder: Folder) -> bool:
    """tox takes any mix of the factors that its settings name."""
    if not (found := re.match(r"tox(?: run| r)? -e ?([\w.,-]+)(?: (?!-c)|$)", call.core)):
        return True
    settings = "\n".join(folder.text(one.file) for one in scripts_of(folder) if one.runner == "tox")
    factors = (re.sub(r"[\d.]+$", "", one) for one in re.split("[,-]", found[1]) if not re.fullmatch(_ANY_PYTHON, one))
    wanted = [one.wanted for one in requirements_of(folder) if one.tool == "python" and not one.is_pin]
    versions = [f"3.{minor}" for minor in re.findall(r"\b(?:py3|3\.)(\d+)", found[1])]
    return all(factor in settings for factor in factors) and all(satisfies(*one) for one in product(versions, wanted))


def _has_what_it_names(call: Call, folder: Folder) -> bool:
    found = ((file, re.search(pattern, call.text)) for file, pattern in _NAMED_IN.items())
    texts = ((name[1], folder.text(file)) for file, name in found if name)
    return all(not text or re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text) for name, text in texts)


def _has_php_program(call: Call, folder: Folder) -> bool:
    name = call.core.partition(" ")[0]
    if name not in PHP_PROGRAMS or not re.match(r"(?:\./)?vendor/bin/", call.words[0]):
        return True
    return PHP_PROGRAMS[name] in folder.once(php_packages)


def php_packages(folder: Folder) -> str:
    """The names of those that `composer install` brings."""
    data = folder.data("composer.json")
    names = [*section(data, "require"), *section(data, "require-dev")]
    names += re.findall(r'"name": "([^"]+/[^"]+)"', folder.text_if_readable("composer.lock"))
    if section(data, "extra", "bamarni-bin").get("forward-command") or "bin all" in str(data.get("scripts")):
        names += map(folder.text, folder.glob("vendor-bin/*/composer.json"))
    return " ".join(names)


def _has_dependency(call: Call, folder: Folder) -> bool:
    for pattern, package, files in _DEPENDENCIES:
        if found := re.match(rf"(?:{pattern})(?: |$)", call.text):
            texts = (one.text_of_all(*files) for one in (folder, *folder.parents))
            return any(re.search(package or found[1], text) for text in texts)
    return True


def _has_python_program(call: Call, folder: Folder) -> bool:
    """A manager installs only what is locked. pip's install can be added to."""
    name = call.words[0]
    if name not in PYTHON_CHECKERS or re.search(r"uvx|--with|docker|mise|devbox", call.launcher):
        return True
    locked = folder.once(_python_lock) if python_manager(folder) else ""
    return not locked or f'"{name}"' in locked or name in folder.text("mise.toml") + folder.text(".mise.toml")


def _python_lock(folder: Folder) -> str:
    places = ((one, one.matching(*LOCK_FILES["Python"])) for one in (folder, *folder.parents))
    return next(("".join(map(one.text_if_readable, names)) for one, names in places if names), "")
