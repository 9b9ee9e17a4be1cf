"""What CI sets up before it runs the tests. Without that, they may fail on a fresh clone."""

import re

from perseus_plugin_commands.candidates import Candidate, Evidence
from perseus_plugin_commands.habits import in_all
from perseus_plugin_commands.names import RELEASE_NAME
from perseus_plugin_commands.prose import Mention

_PREPARES = (
    r"(?:make|just|task|mix|rake|rails|composer|npm|pnpm|yarn|bun)(?: run)? "
    r"(?:tests?[\W_](?:setup|prepare|dep\w+)|(?:setup|prepare)[\W_]tests?|codegen|generate|compile-protos?|"
    r"(?:db|ecto|prisma)[\W_]\S*(?:setup|prepare|create|load|migrate|generate))$|"
    r"(?:(?:pnpm|yarn) )?(?:playwright install|prisma generate)|go generate "
)
_SET_UP_FILES = ("phpunit*.php", "conftest.py", "test*/conftest.py", "test*/bootstrap.php", "test/test_helper.*",
                 "spec/spec_helper.rb", "test*/settings.py")  # fmt: skip
_SERVICES = r"postgres|mysql|mariadb|redis|mongo|rabbitmq|elasticsearch|memcached"
_NO_SETTING = r"(?i)^CI$|cov|key|token|secret|pass|user"
_MOST = 2


def set_up_by_ci(test: Candidate, evidence: Evidence) -> str:
    """What all the jobs that run such tests have in common, as a few words."""
    runs = _runs_of(test, evidence)
    steps = [line for line in in_all([_steps_before(one, test, evidence) for one in runs]) if line not in test.line]
    services = in_all([re.findall(_SERVICES, " ".join(one.job.services)) for one in runs])
    read = evidence.folder.text_of_all(*_SET_UP_FILES) if runs else ""
    given = [dict(one.job.variables) for one in runs]
    variables = [
        f"`{name}={'|'.join(dict.fromkeys(value for one in given for value in one[name].split('|')))}`"
        for name in in_all([list(one) for one in given])
        if re.search(rf"""["']{re.escape(name)}["']""", read)
        and not re.search(_NO_SETTING, name)
        and name not in test.line
    ]
    parts = {"first runs": [f"`{line}`" for line in steps], "sets": variables, "starts": services}
    return "; ".join(f"{verb} {' and '.join(items[:_MOST])}" for verb, items in parts.items() if items)


def _runs_of(test: Candidate, evidence: Evidence) -> list[Mention]:
    """CI's runs of that very command, or else of any test of its stack."""
    meanings = ((one, evidence.interpreter.meaning(one.call)) for one in evidence.mentions if one.job.name)
    tests = [(one, meaning) for one, meaning in meanings if meaning and "test" in meaning.costs]
    same = [one for one, meaning in tests if meaning.identity == test.meaning.identity]
    return same or [one for one, meaning in tests if meaning.stack == test.meaning.stack]


def _steps_before(run: Mention, test: Candidate, evidence: Evidence) -> list[str]:
    earlier = evidence.mentions[: evidence.mentions.index(run)]
    lines = []
    for call in (one.call for one in earlier if (one.file, one.job.name) == (run.file, run.job.name)):
        meaning = evidence.interpreter.meaning(call)
        # Other stacks' test runners build what they need.
        builds = meaning and meaning.runner == "npm" and meaning.costs.get("build", 9) < 2
        builds = builds and meaning and meaning.text not in test.meaning.text and test.meaning.stack == "Node"
        if (builds or re.match(_PREPARES, call.core)) and "$" not in call.text and not RELEASE_NAME.search(call.text):
            lines.append(call.text)
    return lines
