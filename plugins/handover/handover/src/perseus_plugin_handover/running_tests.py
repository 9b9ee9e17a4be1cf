"""Which shell commands run tests, and what came of one."""

import re

_WRAPPERS = (
    r"\w+=\S*|env|time|nice|timeout \S+|xvfb-run|npx|bunx|(?:pnpm|yarn|npm|bundle) (?:exec|dlx)|pnpm|yarn|php"
    r"|(?:uv|poetry|pdm|hatch|pipenv|pixi|coverage) run|uvx|\S*python[\d.]*|py|-\S+"
)
_RUNNERS = r"pytest|unittest|tox|nox|jest|vitest|mocha|ava|rspec|phpunit|pest|ctest|bats|gotestsum|run_?tests?\S*"
_DRIVERS = (
    r"npm|pnpm|yarn|bun|deno|node|go|cargo|make|just|task|mvnw?|gradlew?|sbt|dotnet|swift|mix|rake|rails|bazel"
    r"|flutter|dart|zig|composer|artisan|manage\.py|playwright|turbo|nx|hatch|pdm|poe|stack|cabal"
)
_START = r"(?:^|[;&|(\n]) *+"
_TEST = (
    rf"{_START}(?:(?:{_WRAPPERS}) +){{0,8}}(?:[\w.\\/-]*[/\\])?"
    rf"(?:(?:{_RUNNERS}|test\.sh)|(?:{_DRIVERS})(?: +(?!add |install |i |get )[^\s;&|]+){{0,4}}?"
    r" +(?:--)?(?:[\w:]*:)?(?:tests?|nextest)(?:[:-][\w:-]+)?)(?![^\s;&|)])"
)
_QUOTED = r"""(?s)<<-? ?['"]?(\w+).*?(?:\n\1\b|\Z)|"(?:[^"\\]|\\.)*"|'[^']*'"""
_LONGEST_CODE = 1000  # the search is quadratic at worst
_FAILURE = r"\b[1-9]\d* (?:fail|error)|(?:Failed|Failures|Errors): +[1-9]|^(?:FAIL|BUILD FAIL|. fail [1-9])"
_SUCCESS = (
    r"\d+ (?:passed|passing|examples?|tests?,)|(?:Tests run|Passed): +\d|^(?:OK\b|PASS|ok\s|BUILD SUCC|. pass \d)"
)
_NO_START = r"command not found|No module named|Missing script|no tests ran|Error: "
_UNFINISHED = r"(?i)\b(?:(?:in|to) (?:the )?background|cancell?ed (?:by|because)|timed out)\b"


def runs_tests(command: str) -> bool:
    # Every shell command comes here, and compiling the pattern is much of that hook's work.
    is_possible = any(word in command for word in ("test", *_RUNNERS.split("|")))
    return is_possible and bool(re.search(_TEST, _without_texts(command)[:_LONGEST_CODE]))


def result_of(command: str, output: str, failed: bool | None) -> str:
    """The runner's own summary, after "passed" or "failed" only where the exit status is surely that of the tests."""
    code = _without_texts(command).rstrip()
    *_, last_test = re.finditer(_TEST, code[:_LONGEST_CODE])
    if re.search(r"[;|\n]|&&|&$", code[last_test.end() :]):
        failed = None
    lines = [line.strip(" =\t") for line in re.sub(r"\x1b\[[\d;]*m", "", output).splitlines() if line.strip()]
    if failed is False:
        # No failure is reported for a command that is still running either.
        summary = _last(_SUCCESS, lines)
        if re.search(_FAILURE, summary):  # some script has swallowed the status
            return summary
        if summary or (lines and not re.search(_UNFINISHED, output)):
            return f"passed{f' ({summary})' if summary else ''}"
        return ""
    summary = _last(_FAILURE, lines) or _last(_SUCCESS, lines) or _last(_NO_START, lines)
    return f"failed{f' ({summary})' if summary else ''}" if failed and not summary.startswith("FAIL") else summary


def _last(pattern: str, lines: list[str]) -> str:
    return next((line for line in reversed(lines) if re.search(pattern, line)), "")


def _without_texts(command: str) -> str:
    """A commit message or a file's content may well name a test command."""
    return re.sub(_QUOTED, "''", command)
