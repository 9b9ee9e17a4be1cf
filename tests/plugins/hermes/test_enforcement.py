"""Authority modes in the real Hermes, with its real terminal, against the real Vault and Ledger."""

import json
import subprocess
import time
from functools import partial

import pytest

pytestmark = pytest.mark.slow

SCOPE = "github:acme/app"
RAN = {"ran": True}
PUSH = {"command": "git push origin main"}
TERMS = {"merchant_ref": "shop", "amount_minor": 500, "currency": "EUR", "expires_at": "2999-01-01T00:00:00Z"}


def git(directory, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.test"]
    command = ["git", "-C", directory, *identity, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def blocked(result, why=""):
    return result.keys() == {"error"} and result["error"].startswith("Blocked by Perseus") and why in result["error"]


@pytest.fixture
def remotes(checkout):
    git(checkout, "init", "-qb", "main")
    git(checkout, "commit", "--allow-empty", "-m", "First")
    for name in ("origin", "fork"):
        git(checkout.parent, "init", "-q", "--bare", name)
        git(checkout, "remote", "add", name, checkout.parent / name)
    return lambda: [name for name in ("origin", "fork") if git(checkout.parent / name, "branch")]


@pytest.fixture
def allow(vault, workspace):
    def set_manifest(*capabilities, **fields):
        principals = {"approver_principals": ["lead"], "allowed_inbound_principals": ["lead"]}
        fields |= {"allowed_capabilities": capabilities, "scope_anchors": [SCOPE], **principals}
        vault.call("authority_set", agent_id="hermes", workspace_hash=workspace, **fields)

    return set_manifest


@pytest.fixture
def actions(vault, workspace):
    def listed():
        items = vault.call("action_list", agent_id="hermes", workspace_hash=workspace)["items"]
        return [(item["capability"], item["status"]) for item in reversed(items)]

    return listed


@pytest.fixture
def enforcing(start):
    settings = {"AUTHORITY_MODE": "enforce", "AUTHORITY_SCOPE": SCOPE, "APPROVER_PRINCIPAL": "lead"}
    return partial(start, **{f"PERSEUS_VAULT_{name}": value for name, value in settings.items()})


def test_enforce_lets_an_authorised_push_through_and_blocks_the_rest(enforcing, allow, actions, remotes, checkout):
    hermes = enforcing()
    assert blocked(hermes.tool("terminal", **PUSH), "has no manifest")
    allow("shell_command")
    for command in ("true && git push origin main", "echo $(git push origin main)", "sh -c 'git push origin main'"):
        assert blocked(hermes.tool("terminal", command=command), "does not allow git_push")
    assert blocked(hermes.tool("terminal", command="G=git; $G push origin main"), "decided at run time")
    assert hermes.tool("terminal", command="echo fine")["output"] == "fine"
    assert remotes() == []

    allow("git_push", capability_constraints_json=json.dumps({"git_push": {"resource_ref": SCOPE}}))
    for command in ("git push fork main", "git push --force origin main", "git push origin main; rm -r .git", "ls"):
        assert blocked(hermes.tool("terminal", command=command))
    assert blocked(hermes.tool("write_file", path="new.txt", content="x"), "filesystem_write")
    assert remotes() == [] and not (checkout / "new.txt").exists()
    assert "refs/heads/main" in hermes.tool("read_file", path=str(checkout / ".git/HEAD"))["content"]

    assert hermes.tool("terminal", **PUSH)["exit_code"] == 0
    assert remotes() == ["origin"]
    assert hermes.tool("terminal", command="git push origin no-such-branch")["exit_code"] != 0
    assert actions()[-2:] == [("git_push", "executed"), ("git_push", "failed")]


def test_a_push_is_judged_where_an_earlier_cd_left_the_terminal(enforcing, allow, remotes, checkout):
    git(checkout.parent, "init", "-q", "other")
    git(checkout.parent / "other", "remote", "add", "origin", "https://git.invalid/acme/other")
    allow("shell_command", "git_push")
    hermes = enforcing()
    hermes.tool("terminal", command="cd ../other")
    assert blocked(hermes.stand_in_tool("terminal", PUSH), "git:git.invalid/acme/other")


def test_the_vault_going_away_blocks_enforce_but_not_shadow(enforcing, second_hermes, allow, actions, vault):
    allow("git_push")
    strict, lenient = enforcing(), enforcing(second_hermes, PERSEUS_VAULT_AUTHORITY_MODE="shadow")
    assert strict.stand_in_tool("terminal", PUSH) == RAN
    vault.kill()
    try:
        assert blocked(strict.stand_in_tool("terminal", PUSH), "unavailable")
        assert strict.stand_in_tool("read_file", {}) == lenient.stand_in_tool("terminal", PUSH) == RAN
    finally:
        vault.start()
    assert strict.stand_in_tool("terminal", PUSH) == RAN
    assert actions() == [("git_push", "executed")] * 2


def test_shadow_records_but_never_blocks_or_prompts_and_off_records_nothing(enforcing, allow, actions):
    allow("shell_command", "git_push", approval_required_capabilities=["git_push"])
    assert enforcing(PERSEUS_VAULT_AUTHORITY_MODE="").stand_in_tool("terminal", PUSH) == RAN
    hermes = enforcing(PERSEUS_VAULT_AUTHORITY_MODE="shadow")
    hermes.answer_prompts("deny")
    assert hermes.stand_in_tool("terminal", {"command": "rm -r a; ls; git push"}) == RAN
    assert hermes.prompts_shown() == []
    assert actions() == [
        ("destructive_command", "denied"),
        ("shell_command", "executed"),
        ("git_push", "approval_requested"),
    ]


def test_approval_needs_a_person_who_says_yes(enforcing, allow, actions):
    allow("git_push", approval_required_capabilities=["git_push"])
    hermes = enforcing()
    assert blocked(hermes.stand_in_tool("terminal", PUSH), "approval was not given")
    hermes.answer_prompts("deny")
    assert blocked(hermes.stand_in_tool("terminal", PUSH), "approval was not given")
    hermes.answer_prompts("once")
    assert hermes.stand_in_tool("terminal", PUSH, passes=2) == RAN
    assert hermes.prompts_shown() == [f"git_push, resource_ref {SCOPE}: git push origin main"] * 2
    assert [status for _, status in actions()] == ["approval_denied", "approval_denied", "executed"]


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ({"config": {"approvals": {"mode": "off"}}}, "asks no one"),
        ({"config": {"approvals": {"cron_mode": "approve"}}, "HERMES_CRON_SESSION": "1"}, "asks no one"),
        ({"PERSEUS_VAULT_APPROVER_PRINCIPAL": ""}, "is not set"),
        ({"PERSEUS_VAULT_APPROVER_PRINCIPAL": "visitor"}, "must be in both"),
    ],
)
def test_an_approval_that_no_listed_person_gave_does_not_count(enforcing, allow, options, why):
    allow("git_push", approval_required_capabilities=["git_push"])
    hermes = enforcing(**options)
    hermes.answer_prompts("once")
    assert blocked(hermes.stand_in_tool("terminal", PUSH), why)


def test_a_payment_stays_within_its_bounds(enforcing, allow):
    allow("payment", capability_constraints_json=json.dumps({"payment": TERMS}))
    hermes = enforcing(PERSEUS_VAULT_AUTHORITY_TOOL_CAPABILITIES_JSON='{"pay": "payment"}')
    hermes.answer_prompts("once")
    for change in ({"amount_minor": 501}, {"currency": "USD"}, {"merchant_ref": "other"}, {"expires_at": None}):
        assert blocked(hermes.stand_in_tool("pay", TERMS | change), next(iter(change)))
    assert hermes.stand_in_tool("pay", TERMS | {"amount_minor": 499}) == RAN
    assert len(hermes.prompts_shown()) == 1


@pytest.mark.parametrize(
    "environment",
    [
        {"PERSEUS_VAULT_AUTHORITY_MODE": "enforced"},
        {"PERSEUS_VAULT_AUTHORITY_TOOL_CAPABILITIES_JSON": "{"},
        {"PERSEUS_VAULT_MCP_TOKEN": ""},
        {"PERSEUS_VAULT_MCP_TOKEN": "wrong\nline"},
        {"PERSEUS_VAULT_URL": "not a url"},
        {"PERSEUS_VAULT_AUTHORITY_EXTERNAL_REF": "github:acme/app-fork"},
    ],
    ids=lambda environment: "=".join(*environment.items())[14:],
)
def test_enforce_fails_closed_on_a_wrong_setting(enforcing, allow, environment):
    allow("git_push")
    assert blocked(enforcing(**environment).stand_in_tool("terminal", PUSH))


def without(*names):
    return lambda result: {name: value for name, value in result.items() if name not in names}


@pytest.mark.parametrize("step", ["action_intent", "action_approve", "action_lease_acquire"])
def test_enforce_fails_closed_on_any_reply_that_is_not_a_clear_yes(enforcing, allow, relay, step):
    hermes = enforcing(PERSEUS_VAULT_URL=relay.url)
    hermes.answer_prompts("once")
    allow("git_push", approval_required_capabilities=["git_push"])
    replies = [(500, b""), (200, b"<html>"), (200, b"[]"), (200, b'{"result": {}}'), {}, [], {"error": "no"}]
    rewrites = [lambda result, reply=reply: reply for reply in replies]
    if step != "action_lease_acquire":
        rewrites += [without("status"), without("resource_constraints", "resource_constraints_json")]
        rewrites += [lambda result: result | {"resource_constraints": {"resource_ref": "other"}}]
    for number, rewrite in enumerate(rewrites):
        relay.rewrites[step] = rewrite
        assert blocked(hermes.stand_in_tool("terminal", {**PUSH, "timeout": number})), number
    assert len(relay.arguments_of(step)) >= len(rewrites)


@pytest.mark.parametrize("absent", ["resource_constraints", "resource_constraints_json"])
def test_either_form_of_the_constraints_is_accepted(enforcing, allow, relay, absent):
    allow("git_push", approval_required_capabilities=["git_push"])
    hermes = enforcing(PERSEUS_VAULT_URL=relay.url)
    hermes.answer_prompts("once")
    relay.rewrites = dict.fromkeys(("action_intent", "action_approve"), without(absent))
    assert hermes.stand_in_tool("terminal", PUSH) == RAN


def test_the_lease_is_given_back_when_the_tool_raises_or_the_vault_misses_the_end(enforcing, allow, actions, relay):
    allow("git_push")
    hermes = enforcing(PERSEUS_VAULT_URL=relay.url)
    with pytest.raises(RuntimeError, match="the tool broke"):
        hermes.stand_in_tool("terminal", PUSH, raises=True)
    relay.rewrites["action_complete"] = lambda result: (503, b"")
    assert hermes.stand_in_tool("terminal", PUSH) == RAN
    relay.rewrites.clear()
    assert hermes.stand_in_tool("terminal", PUSH) == RAN
    assert [status for _, status in actions()] == ["failed", "executed", "executed"]


def test_enforce_survives_a_search_for_plugins_and_an_edit_of_the_config(start):
    hermes = start(own_config={"authority_mode": "enforce"})
    (hermes.home / "config.yaml").write_text("{}")
    hermes.rediscover_plugins()
    assert blocked(hermes.stand_in_tool("terminal", PUSH))


def test_a_process_with_no_memory_provider_such_as_a_cron_job_is_guarded_too(enforcing):
    assert blocked(enforcing(context={"load_memory": False}).stand_in_tool("terminal", PUSH), "has no manifest")


def test_the_vault_and_the_ledger_get_hashes_only(enforcing, allow, relay, ledger_server):
    allow("shell_command", approval_required_capabilities=["shell_command"])
    provenance = {"LEDGER_PROVENANCE_URL": ledger_server.url, "LEDGER_API_KEY": ledger_server.key}
    hermes = enforcing(PERSEUS_VAULT_URL=relay.url, **provenance)
    hermes.answer_prompts("once")
    assert hermes.tool("terminal", command="echo aardvark")["output"] == "aardvark"
    assert blocked(hermes.tool("terminal", command="rm aardvark"))
    deadline = time.monotonic() + 60
    while len((audit := ledger_server.request(f"/api/audit?external_ref={SCOPE}")[1])["events"]) < 5:
        assert time.monotonic() < deadline, audit
        time.sleep(0.05)
    statuses = [event["action_status"] for event in audit["events"]]
    assert statuses == ["approval_requested", "approved", "executed", "denied", "cancelled"]
    assert audit["verification"]["chain_ok"]
    assert audit["events"][2]["action_intent_hash"] == relay.arguments_of("action_intent")[0]["intent_hash"]
    assert audit["events"][2]["result_hash"] == relay.arguments_of("action_complete")[0]["outcome_hash"]
    assert "aardvark" not in json.dumps([audit, relay.calls])


def test_a_ledger_that_fails_stops_nothing(enforcing, allow):
    allow("git_push")
    hermes = enforcing(LEDGER_PROVENANCE_URL="not a url", LEDGER_API_KEY="ledger_sk_x")
    assert hermes.stand_in_tool("terminal", PUSH) == RAN
