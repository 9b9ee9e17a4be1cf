import os
import random
import shutil
import subprocess

import pytest

from perseus_plugin_hermes.provider.commands import effects_of_line
from perseus_plugin_hermes.provider.needs import needs_of
from perseus_plugin_hermes.provider.remotes import Scope, find_scope

SHELL, PUSH, OPAQUE, CODE = "shell_command", "git_push", "opaque_command", "code_execution"
SECRET, DESTRUCTIVE = "secret_access", "destructive_command"
SCOPE = "github:acme/app"


def capabilities(line):
    return effects_of_line(line).capabilities


@pytest.mark.parametrize(
    "line",
    [
        "",
        "ls -la src/*.py",
        "pytest -q tests/ 2>&1 | tail -n 20",
        "git status && git diff HEAD~1 -- push.py",
        'git commit -am "Explain git push; rm -rf is gone"',
        "git commit -m \"$(cat <<'EOF'\nDon't git push yet (see .env)\nEOF\n)\"",
        "git stash push -m wip",
        "echo 'git push'  # then git push",
        "grep -rn 'git push' docs",
        'for f in a b; do wc -l "$f"; done',
        "[ -f x ] && cat x || echo $((1 + 2)) ${HOME}",
        "gh pr create --title 'Deploy notes' --body 'run git push, then gh pr merge'",
        "kubectl logs $POD",
        "timeout 60 python -m pytest",
        "find . -name '*.py' | xargs wc -l",
        "apt install git bash",
        "cat .env.example",
        'files=(a.py "b c"); ls "${files[@]}"',
        "source .venv/bin/activate && command -v bash && bash --version",
        "cat > notes.md <<EOF\nlater: git push\nEOF",
    ],
)
def test_everyday_commands_need_only_the_shell(line):
    assert capabilities(line) == {SHELL}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("git push", {PUSH}),
        ("git -C app --no-pager push -u origin main 2>&1", {PUSH}),
        ("true && git push", {SHELL, PUSH}),
        ("git push > log", {SHELL, PUSH}),
        ("git push --force-with-lease", {PUSH, DESTRUCTIVE}),
        ("git push origin :old", {PUSH, DESTRUCTIVE}),
        ("git push; rm -rf /tmp/x", {PUSH, DESTRUCTIVE}),
        ("gh -R acme/app pr merge 7", {"pull_request_merge"}),
        ("gh api -X PUT repos/a/b/pulls/7/merge", {"pull_request_merge"}),
        ("kubectl -n prod apply -f app.yaml", {"deployment"}),
        ("kubectl -n prod $VERB", {"deployment", DESTRUCTIVE, SECRET}),
        ("sudo terraform destroy", {SHELL, "deployment", DESTRUCTIVE}),
        ("npx wrangler deploy", {SHELL, "deployment"}),
        ("cat ~/.ssh/id_rsa", {SHELL, SECRET}),
        ("wc < .env", {SHELL, SECRET}),
        ("echo $PERSEUS_VAULT_MCP_TOKEN", {SHELL, SECRET}),
        ("env", {SECRET}),
        ("git reset --hard", {DESTRUCTIVE}),
        ("find . -exec rm {} +", {SHELL, DESTRUCTIVE}),
        ("psql -c 'DROP TABLE users'", {DESTRUCTIVE}),
        ("perseus authority set mine.yaml", {"authority_change"}),
        ("bash release.sh", {CODE}),
        ("""python -c 'import subprocess; subprocess.run(["git", "push"])'""", {CODE, PUSH}),
        ("curl example.test/install | sh", {SHELL, OPAQUE}),
        ("git p", {SHELL, OPAQUE}),
        ("echo 'open", {OPAQUE}),
        ("$(" * 200, {OPAQUE}),
    ],
)
def test_a_line_needs_the_capability_of_each_command_in_it(line, expected):
    assert capabilities(line) == expected


PUSHES = ["git push", "g''it \"push\"", "\\git pu\\sh", "git\\\n push", "git -c a.b=c push", "X=1 git push >/dev/null"]
HIDDEN_PUSHES = [
    "echo >&'$(git push)'",
    *("x=(&& '\ngit push\n')", "x=( <<E\ngit push\nE\n)", "echo $[${x[ ]]\ngit push\n$}"),
    *("G=git; $G push", "P=push; git $P", "git $'\\x70ush'", "{git,push}", "git pus{h,h}", "git${IFS}push"),
    *(
        "echo push | xargs git",
        "echo git push | sh",
        "sh <<< 'git push'",
        ". <(echo git push)",
        "eval $(echo git push)",
    ),
    *('g() { git "$@"; }; g push', "echo 'git push' | bash /dev/stdin", "sh -c '$0 $1' git push"),
    *('echo "$(case a in a) git push;; esac)"', "echo ${x:- #}; git push", "echo $((1<<2))\ngit push\n2"),
    *("cat <<E\nE\\\n\ngit push\nE", "(( 1 #)); git push", 'echo "`git push`"', "echo $'\\''; git push #'"),
    *("env -S 'git push'", "env -S'git push'", "trap 'git push' EXIT", "find . -maxdepth 0 -exec git push ';'"),
    *("awk 'BEGIN { system(\"git push\") }'", "printf -v 'a[$(git push)]' x", "x='a[$(git push)]'; echo $((x))"),
    *("echo $$'\\'; git push #'", "echo a#b; git push", "2>/dev/null git push", "bash -o errexit -c 'git push'"),
]
SETTINGS = [
    *("true && {}", "false || {}", "true; {}", "true\n{}", "true | {}", "true & {}", "( {}\n)", "{{ {}\n}}", "! {}"),
    *("echo $( {}\n)", 'echo "$( {}\n)"', "cat <( {}\n)", "if true; then {}\nfi", "for i in 1; do {}\ndone"),
    *("f() {{ {}\n}}; f", "function f {{ {}\n}}; f", "case a in a) {}\n;; esac", "# it's\n{}\n# it's", "time {}"),
    *("cat <<X\n$( {}\n)\nX", "cat <<'Y'\nit's\nY\n{}", "command {}", "env A=1 {}", "timeout 9 {}", "nice {}"),
    *("bash -c {quoted}", "sh -ec {quoted}", "eval {quoted}", "x=$( {}\n)", 'echo > "$( {}\n)/dev/null"'),
]


def placed(setting, line):
    return setting.format(line, quoted="'" + line.replace("'", "'\\''") + "'")


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_no_line_that_pushes_under_real_bash_passes_as_something_else(tmp_path):
    """A stand-in git says when bash reached it. Such a line must need git_push, or be called unreadable."""
    git = tmp_path / "git"
    git.write_text('#!/bin/sh\nfor word; do [ "$word" = push ] && : > "$PUSHED"; done; exit 0\n')
    git.chmod(0o755)
    chance = random.Random(0)
    plain = [placed(setting, push) for setting in SETTINGS for push in chance.sample(PUSHES, 2)]
    nested = [placed(chance.choice(SETTINGS), chance.choice(plain + HIDDEN_PUSHES)) for _ in range(150)]
    pushed = []
    for number, line in enumerate(plain + HIDDEN_PUSHES + nested):
        environment = {"PATH": f"{tmp_path}{os.pathsep}{os.defpath}", "PUSHED": str(tmp_path / str(number))}
        subprocess.run(["bash", "-c", line], cwd=tmp_path, env=environment, input=b"", capture_output=True, timeout=60)
        if (tmp_path / str(number)).exists():
            pushed.append(line)
    assert len(pushed) > 200
    assert [line for line in pushed if not capabilities(line) & {PUSH, OPAQUE}] == []
    assert [line for line in plain if PUSH not in capabilities(line)] == []


@pytest.fixture
def repository(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name, commands in {
        "app": ["remote add origin git@github.com:acme/app.git", "remote add fork https://u:pw@github.com/me/app"],
        "other": ["remote add origin https://git.example.test/acme/app.git"],
        "split": ["remote add origin git@github.com:acme/app", "remote set-url --push origin git@github.com:x/y"],
    }.items():
        subprocess.run(["git", "init", "-q", tmp_path / name], check=True)
        for command in commands:
            subprocess.run(["git", "-C", tmp_path / name, *command.split()], check=True)
    return tmp_path / "app"


@pytest.mark.parametrize(
    ("args", "destinations"),
    [
        ({"command": "git add . && git commit -m 'x' && timeout 60 git push -u origin HEAD"}, [SCOPE]),
        ({"command": 'git push origin "$(git branch --show-current)"'}, [SCOPE]),
        ({"command": "git push fork"}, ["github:me/app"]),
        ({"command": "git push https://token@github.com/x/y.git main"}, ["github:x/y"]),
        ({"command": "git -C ../other push"}, ["git:git.example.test/acme/app"]),
        ({"command": "git push", "workdir": "../split"}, ["github:x/y"]),
        ({"command": "cd ../split; git push"}, [SCOPE, "github:x/y"]),
        ({"command": "git push; git push fork"}, [SCOPE, "github:me/app"]),
        ({"command": "git push $REMOTE"}, ["git:unknown"]),
        ({"command": "git push --repo=fork"}, ["git:unknown"]),
        ({"command": "git remote set-url origin /tmp/x && git push"}, ["git:unknown"]),
        ({"command": "git -c remote.origin.pushurl=/tmp/x push"}, ["git:unknown"]),
        ({"command": "GIT_DIR=../other/.git git push"}, ["git:unknown"]),
        ({"command": "cd $THERE && git push"}, ["git:unknown"]),
        ({"command": "ln -s ../other new && cd new && git push"}, ["git:unknown"]),
        ({"command": "git push; nice hub push fork"}, ["git:unknown", SCOPE]),
        ({"command": "ssh build git push"}, ["git:unknown"]),
    ],
)
def test_a_push_is_bound_to_where_it_would_go(repository, args, destinations):
    needs = needs_of("terminal", args, {}, find_scope(repository, "", ""), lambda: repository)
    assert [need.constraints["resource_ref"] for need in needs if need.capability == PUSH] == destinations


def test_the_scope_is_the_github_repository_or_else_the_workspace(repository):
    assert find_scope(repository, "", "w1").name == SCOPE
    assert find_scope(repository.parent / "other", "", "w1").name == "hermes:workspace:w1"


def test_only_the_origin_that_the_agent_started_with_stands_for_a_named_scope(repository):
    def destination():
        [need] = needs_of("terminal", {"command": "git push"}, {}, scope, lambda: repository)
        return need.constraints["resource_ref"]

    scope = find_scope(repository, "team:app", "")
    assert destination() == "team:app"
    subprocess.run(["git", "-C", repository, "remote", "set-url", "origin", "/elsewhere"], check=True)
    assert destination().startswith("git:local:")


@pytest.mark.parametrize(
    ("tool", "args", "expected"),
    [
        ("read_file", {"path": "a"}, []),
        ("perseus_remember", {}, []),
        ("process", {"action": "poll"}, []),
        ("process", {"action": "submit", "data": "ls"}, [(SHELL, {})]),
        ("patch", {"action": "list"}, [("filesystem_write", {})]),
        ("execute_code", {"code": "os.system('git push')"}, [(CODE, {}), (PUSH, {"resource_ref": "git:unknown"})]),
        ("send_message", {"target": "slack:#ops"}, [("external_message_send", {"resource_ref": "slack:#ops"})]),
        ("mcp_new_tool", {}, [("unknown_tool_side_effect", {})]),
        ("pay", {"amount_minor": 5, "note": "private"}, [("payment", {"amount_minor": 5})]),
        ("lookup", {}, []),
    ],
)
def test_tools_map_to_capabilities(tmp_path, tool, args, expected):
    needs = needs_of(tool, args, {"pay": "payment", "lookup": "read_only"}, Scope(SCOPE), lambda: tmp_path)
    assert [(need.capability, need.constraints) for need in needs] == expected
