"""What its name shows a folder to hold, other than the product."""

import re

_DOCUMENTATION = r"docs?|documentation|website"
_SHOWS_IT_OFF = rf"{_DOCUMENTATION}|site|examples?|bench\w*"
_SIDELINE = (
    rf"(?i)(?:^|[/._-])(?:{_SHOWS_IT_OFF}|www|guides?|demos?|samples?|playgrounds?|starters?|sandbox|experimental|"
    r"tests?|spec|testing|\w+tests?|e2e|fuzz|perf|\w*migrations|scripts?|support|xtask|tools?|build-logic|buildSrc)"
    r"(?:$|[/._-])|(?-i:(?:Test|Sample|Demo|Example|Benchmark)s?(?![a-z]))"
)


def is_sideline(path: str) -> bool:
    """Documentation, an example, a test bed or a helper."""
    return bool(re.search(_SIDELINE, path))


def is_for_show(path: str) -> bool:
    """A sideline without which the product still builds and passes its tests."""
    return bool(re.search(rf"(?i)\b(?:{_SHOWS_IT_OFF}|themes?|wiki)\b", path))


def is_for_publishing(path: str) -> bool:
    """Documentation or deployment, whose servers a developer does not start."""
    return bool(re.match(rf"(?:{_DOCUMENTATION}|deploy\w*|prod(?:uction)?|contrib)(?:/|$)", path))
