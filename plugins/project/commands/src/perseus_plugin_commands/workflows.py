"""The commands that a project's CI runs on every change."""

import posixpath
import re
from collections.abc import Iterator
from typing import Any

from perseus_plugin_commands.guides import WORKFLOW
from perseus_plugin_commands.prose import Job, Mention
from perseus_plugin_commands.shell import Call, calls
from perseus_plugin_manifests import Folder, package_manager, section, strings

SERVICES = r"postgres|mysql|mariadb|redis|mongo|rabbitmq|elasticsearch|memcached"
SECRET = "<secret>"
GEMFILE = "BUNDLE_GEMFILE"
FOR_CI_ALONE = r"(?:^|[ /.])(?:ci|github)/"
"""The folders of scripts that expect CI's machines."""
_OTHER_JOB = re.compile(
    r"(?i)release|deploy|publish|docs?\b|documentation|pages|website|nightly|bench|fuzz|codeql|label|stale|docker|"
    r"windows|wasm|miri|e2e|integration|preview|translat|security|downstream|ecosystem|msrv|cross|example|perf|sanitiz|"
    r"min(?:imal)?.versions|apple|\bios\b|endian|qemu"
)
_EVERY_CHANGE = frozenset({"push", "pull_request", "merge_group", "workflow_call"})
# Flags that lean on an earlier step, or that only fill a log.
_ONLY_FOR_CI = (
    r" (?:--no-(?:build|restore|sync|daemon|transfer-progress|progress)|--colors?[= ]always|--verbose|-v+|--stacktrace|"
    r"--verbosity \w+|--ansi|--output-format[= ]github|--prefer-dist|--no-suggest|"
    r"--(?:coverage-(?:clover|cobertura|html|xml|php)|log-junit)[= ](?!-)\S+|--coverage(?:-text(?:=\S+)?)?|"
    r"(?:-p|--python) \$\{\{[^}]*python[^}]*\}\}|"
    r"--cov(?:-report|-config|-fail-under)?[= ](?!-)\S+|--cov(?:-branch|-append)?)(?= |$)"
)
_MAVEN_LOG = r" (?:-[BVXqeU]|-ff|-ntp|--batch-mode|--show-version|--errors|(?:-f|--file) pom\.xml)(?= |$)"
# Actions that only run one program, with the arguments that it gets unless the step gives others.
_ACTIONS = {
    "actions-rs/cargo": ("cargo", ""),
    "astral-sh/ruff-action": ("ruff", "check"),
    "chartboost/ruff-action": ("ruff", "check"),
    "golangci/golangci-lint-action": ("golangci-lint", "run"),
    "gradle/gradle-build-action": ("./gradlew", ""),
    "pre-commit/action": ("pre-commit run", "--all-files"),
}
_NOT_ON_WINDOWS = r"(?:!= *'|!\w+\([\w.-]+, *')[wW]indows"
_ON_LINUX = rf"(?i)^[^&]*{_NOT_ON_WINDOWS}[^&]*$|^[^!&]*(?:linux|ubuntu)[^!&]*$|^.*cache-hit.*"
# Without these variables, a command would load other settings or compile other code.
_CHOOSES_THE_CODE = ("DJANGO_SETTINGS_MODULE", "GOEXPERIMENT")
_MOST_FILES = 12


def workflow_mentions(root: Folder) -> list[Mention]:
    names = [name for host in (".github", ".forgejo", ".gitea") for name in root.glob(f"{host}/workflows/*.y*ml")]
    names = [name for name in names if not _OTHER_JOB.search(posixpath.basename(name))]
    names.sort(
        key=lambda name: (not re.search(r"\b(?:ci|tests?|main|build|lint|checks?|pr)\b", name.lower()), len(name))
    )
    found = [one for name in names[:_MOST_FILES] for one in _actions(root, name)]
    for name, job in root.data(".gitlab-ci.yml").items():
        if not _OTHER_JOB.search(f"{name} {section(job).get('stage')}"):
            lines = strings(section(job).get("before_script")) + strings(section(job).get("script"))
            found += _script(root, "\n".join(lines), ".", ".gitlab-ci.yml", Job(name))
    for name, job in section(root.data(".circleci/config.yml"), "jobs").items():
        for run in () if _OTHER_JOB.search(name) else (step.get("run") for step in _steps(job)):
            script = "\n".join(strings(section(run).get("command", run)))
            folder = str(section(run).get("working_directory", "."))
            found += _script(root, script, folder, ".circleci/config.yml", Job(name))
    return found


def _actions(root: Folder, file: str) -> Iterator[Mention]:
    data = root.data(file)
    events = data.get("on")
    triggers = set(section(events) or strings(events)) & _EVERY_CHANGE
    if not triggers or (triggers == {"push"} and section(events, "push").keys() == {"tags"}):
        return
    for name, job in section(data, "jobs").items():
        if _OTHER_JOB.search(f"{name} {section(job).get('runs-on')}") or _is_for_a_variant(section(job)):
            continue
        defaults = section(data, "defaults", "run") | section(job, "defaults", "run")
        steps = [inner for step in _steps(job) for inner in _composite(root, step)]
        services = _services(job, steps)
        is_nightly = any("nightly" in f"{step.get('uses')} {section(step, 'with').get('toolchain')}" for step in steps)
        for step in steps:
            options = section(step, "with")
            if "checkout" in str(step.get("uses")) and "repository" in options and "path" not in options:
                break  # the rest is about another project
            if isinstance(script := step.get("run") or _action_command(step), str) and not _is_occasional(step):
                folder = str((defaults | options | step).get("working-directory") or ".")
                # The two formatters differ, which holds for no other command of Cargo's.
                script = script.replace("cargo fmt", "cargo +nightly fmt") if is_nightly else script
                doubt = 0.5 * ("if" in step) + 0.5 * ("env" in step) + ("uses" in step)
                condition = re.sub(_ON_LINUX, "", str(step.get("if", "")))
                set_up = Job(name, services, _variables(data, job, step), condition)
                yield from _script(root, script, folder, file, set_up, doubt)


def _services(job: Any, steps: list[dict[str, Any]]) -> tuple[str, ...]:
    """An action such as `setup-postgres` starts a server as `services` does."""
    own = (
        re.findall(SERVICES, f"{name} {section(one).get('image')}") or [name]
        for name, one in section(job, "services").items()
    )
    return (*(names[0][:30] for names in own), *re.findall(SERVICES, " ".join(str(step.get("uses")) for step in steps)))


def _variables(workflow: dict[str, Any], job: Any, step: dict[str, Any]) -> tuple[tuple[str, str], ...]:
    """Those with a short plain value, or with such values from the job's matrix, and the step's own secrets."""
    found = [
        (name, SECRET) for name, value in section(step, "env").items() if re.match(r"\$\{\{ *secrets\.", str(value))
    ]
    for name, value in (section(workflow, "env") | section(job, "env") | section(step, "env")).items():
        key = re.fullmatch(r"\$\{\{ *matrix\.([\w-]+) *\}\}", str(value))
        text = "|".join(strings(section(job, "strategy", "matrix").get(key[1]))) if key else str(value)
        text = _other_gemfile(str(value), section(job, "strategy", "matrix")) if name == GEMFILE else text
        found += [(str(name), text)] * bool(re.fullmatch(r"[\w./-]+" if name == GEMFILE else r"[\w.|-]{1,40}", text))
    return tuple(found)


def _other_gemfile(value: str, matrix: dict[str, Any]) -> str:
    """The last that a job chooses. Empty if it also uses the plain one."""
    path = re.sub(r"^(?:\$\{\{ *github\.workspace *\}\}|\.)/", "", value)
    key = re.search(r"\$\{\{ *matrix\.([\w-]+) *\}\}", path)
    paths = [path.replace(key[0], one) for one in strings(matrix.get(key[1]))] if key else [path]
    return paths[-1] if paths and "Gemfile" not in paths else ""


def _composite(root: Folder, step: dict[str, Any]) -> list[dict[str, Any]]:
    """The steps of an action that the project keeps itself, or else the step."""
    path = str(step.get("uses"))
    files = root.glob(f"{path}/action.y*ml") if path.startswith("./") and not _is_occasional(step) else []
    return _steps(root.data(files[0]).get("runs")) if files else [step]


def _action_command(step: dict[str, Any]) -> str:
    other = str(section(step, "with").get("repository"))
    if "checkout" in str(step.get("uses")) and re.fullmatch(r"[\w.-]+/[\w.-]+", other):
        return f"git clone https://github.com/{other}"
    command, usual = _ACTIONS.get(str(step.get("uses")).partition("@")[0].lower(), ("", ""))
    given = " ".join(strings([section(step, "with").get(key) for key in ("command", "args", "arguments")]))
    given = "" if given.startswith("-") else given  # flags for CI alone
    return f"{command} {given or usual}" if command and (given or usual) else ""


def _is_occasional(step: dict[str, Any]) -> bool:
    return "indows" in re.sub(_NOT_ON_WINDOWS, "", str(step.get("if", ""))) or _is_for_a_variant(step)


def _is_for_a_variant(part: dict[str, Any]) -> bool:
    """Whether a job or step has Rust compile other code than the rest do, or waits for a tag or a release."""
    if "--cfg" in str(section(part, "env").get("RUSTFLAGS")):
        return True
    condition = str(part.get("if", ""))
    return bool(re.search(r"refs/tags|== *'(?:tag|release)'", condition)) and not re.search(
        r"!|pull_request", condition
    )


def _steps(job: Any) -> list[dict[str, Any]]:
    steps = section(job).get("steps")
    listed = map(section, steps) if isinstance(steps, list) else ()
    return [one for step in listed for one in _steps({"steps": step.get("parallel")}) or [step]]


def _script(root: Folder, script: str, folder: str, file: str, job: Job, doubt: float = 0) -> Iterator[Mention]:
    here = root.at(folder)
    script = re.sub(r"(?m)^nr ", f"{package_manager(root) or 'npm'} run ", script)  # a shorthand for any manager
    settings = "".join(f"{name}={value} " for name, value in job.variables if name in _CHOOSES_THE_CODE)
    settings = "" if "|" in settings else settings  # a matrix gives several
    for line in re.sub(r"[ \t]*\\\n\s*", " ", script).split("\n"):
        plain = re.sub(f"{_ONLY_FOR_CI}|{_MAVEN_LOG}" if "mvn" in line else _ONLY_FOR_CI, "", line)
        for call in calls(plain.rstrip().removesuffix(" --")):
            if call.words[0] in ("cd", "pushd", "popd"):
                here = here.at(call.words[1]) if here and len(call.words) > 1 else None
            elif here and "/tmp/" not in call.text:  # a place that only a later step looks in
                for one in _task_by_task(call):
                    yield Mention(one, here.path, file, WORKFLOW + doubt, settings=settings, job=job)


def _task_by_task(call: Call) -> list[Call]:
    """CI gives Gradle all its tasks at once, and each serves another purpose."""
    tasks = [word for word in call.words[1:] if word[0] != "-"]
    has_values = any(re.fullmatch(r"-[a-zA-Z]|--(?:tests|exclude-task|project-dir)", word) for word in call.words)
    if not call.core.startswith("gradle ") or len(tasks) < 2 or has_values or "$" in call.text:
        return [call]
    return [one for task in tasks for one in calls(f"{call.words[0]} {task}")]
