"""What words say that a command is for: the name of a script, or the label beside it in a guide."""

import re

from perseus_plugin_commands.tools import NARROW

# By the name of a script or target, with its parts joined by `-`.
_NAMES = (
    ("install", 0, r"install|setup|bootstrap|(?:install|setup)-(?:dev-)?(?:dev|deps|dependencies)"),
    ("install", 1, r"dev-(?:setup|install)|deps|dependencies|sync|init|develop|venv|install-all"),
    ("test", 0, r"(?:run-?)?tests?"),
    ("test", 1.5, r"tests?-(?:unit|run|all|once)|unit(?:-?tests?)?|all-tests|specs?|pytest|jest|vitest|phpunit|rspec"),
    ("test", NARROW, r"tests?-(?:ci|only|fast|quick|short|local|sqlite)"),
    ("test", NARROW, r"tests?-(?:app|node|js|py|python|go|rust|php|backend|frontend)"),
    ("test", NARROW, r"cibuild|run-(?:unit|go|py|js)-tests"),
    ("test", NARROW, r"test-(?:spec|jest|vitest|mocha|ava|phpunit|pest|pytest|rspec)"),
    ("lint", 0, r"lint"),
    ("lint", 1, r"linters?|linting|quality|clippy|eslint|rubocop|phpcs"),
    ("lint", 1, r"lint-(?:check|all|code)|(?:check|test|run)-(?:es)?lint|cs-check|check-cs"),
    ("lint", 2, r"lint-(?:js|ts|py|python|go|rust|php|eslint|src)|vet|style"),
    ("lint", 3, r"lint-fix"),
    ("format", 0, r"format|fmt|reformat"),
    ("format", 1, r"(?:format|fmt|prettier|cs|style)-(?:fix|write|all)|fix-(?:format|fmt|cs|style)|prett(?:if)?y"),
    ("format", 1, r"(?:run-)?clang-format"),
    ("type check", 0, r"type-?check(?:ing|s)?|check-?types?|types?-check|typing|(?:test|lint)-(?:typecheck|tsc)"),
    ("type check", 1, r"mypy|pyright|phpstan|psalm|dialyzer|ts-?check|check-(?:ts|tsc)|test-types"),
    ("type check", 1.5, r"lint-types|test-typescript"),
    ("type check", NARROW, r"type-?check-(?:all|packages|src)"),
    ("build", 0, r"build"),
    ("build", 1.5, r"compile|build-(?:all|dev|debug)"),
    ("build", NARROW + 0.5, r"build-(?:frontend|client|web|ui|app|lib|js|css|assets|prod(?:uction)?)"),
    ("run", 0, r"dev"),
    ("run", 0.5, r"start|run|serve|server|runserver|(?:start|run)-(?:dev|server|app|local)|dev-(?:server|start)"),
    ("run", 0.5, r"serve-dev"),
    ("run", 2, r"up|cli|(?:dev|run)-cli"),
)  # fmt: skip
_PART = r"^(?:py|python|go|rust|php|backend|common)-|-(?:py|python|go|rust|php|backend)$"
_LABELS = {
    "install": r"install(?: all| the)?(?: dev\w*)? (?:dependencies|deps)",
    "test": r"(?:all |the |full |whole |entire |unit )*(?:tests?|testing|test suite)",
    "lint": r"lint(?:ing|ers?)?",
    "format": r"(?:auto-?)?format(?:ting|ters?)?",
    "type check": r"(?:typescript |static )?type[ -]?check(?:ing|ers?|s)?|check types|static analysis",
    "build": r"build",
    "run": r"(?:local )?dev(?:elopment)? server|(?:app(?:lication)?|cli)(?: locally| from source)?",
}
_STACK_WORDS = {
    "Node": "js|ts|node|ui|frontend|eslint|jest|vitest",
    "Python": "py|python|pytest|mypy",
    "Go": "go",
    "Rust": "rust|clippy",
    "PHP": "php|phpcs|phpunit|phpstan",
}
RELEASE_NAME = re.compile(r"(?i)(?:^|[\W_])(?:release|deploy|publish|upload)")


def purpose_of_name(name: str) -> dict[str, float]:
    name = re.sub(r"[:_./]+", "-", name.lower())
    name = re.sub(r"^(\w+)-\1$", r"\1", name)  # an environment and its script
    for spelling, extra in ((name, 0), (re.sub(_PART, "", name), 1.5)):
        if found := [{purpose: cost + extra} for purpose, cost, pattern in _NAMES if re.fullmatch(pattern, spelling)]:
            return found[0]
    return {}


def whole_of(name: str) -> str:
    """`dev` for `dev:backend`."""
    return re.sub(_PART, "", name.replace(":", "-"))


def purpose_of_label(label: str) -> str:
    """From the few words that stand beside a command, such as "Run the linter"."""
    words = re.sub(r"\(.*|[*_:.|#]|^\W+", "", label.lower()).strip()
    words = re.sub(
        r"^(?:to )?(?:run |start )?(?:the )?| (?:the |all |across all )?(?:code\w*|project|packages|files)$", "", words
    )
    return next((purpose for purpose, pattern in _LABELS.items() if re.fullmatch(pattern, words)), "")


def stack_of_name(name: str) -> str:
    """As in `lint-js`."""
    words = re.split(r"[-:_./]", name)
    return next((stack for stack, pattern in _STACK_WORDS.items() if set(words) & set(pattern.split("|"))), "")
