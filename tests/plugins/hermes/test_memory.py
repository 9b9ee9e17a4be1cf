"""The provider in the real Hermes, against the real Vault."""

import hashlib
import json
import threading

import pytest
import yaml

pytestmark = pytest.mark.slow

DIALOGUE = [
    {"role": "system", "content": "We decided that system text stays out."},
    {"role": "user", "content": "<memory-context>We decided to repeat old notes.</memory-context>Which queue?"},
    {"role": "tool", "content": "We decided that tool output stays out."},
    {"role": "assistant", "content": [{"type": "text", "text": "We decided to use RabbitMQ for the billing queue."}]},
]


def recalled(hermes, query, **options):
    result = hermes.memory_tool("perseus_recall", query=query, **options)
    assert result["success"] and result["count"] == len(result["items"]), result
    return sorted(item["text"] for item in result["items"])


def test_one_instance_remembers_and_a_second_recalls_across_a_restart_of_the_vault(start, second_hermes, vault):
    first, second = start(), start(second_hermes)
    fact = "Staging listens on port 3001"
    key = "fact-" + hashlib.sha1(fact.encode()).hexdigest()[:8]
    assert first.memory_tool("perseus_remember", content=fact)["key"] == key
    assert second.memory_tool("perseus_recall", query="staging port")["items"] == [
        {"category": "general", "key": key, "text": fact}
    ]
    nothing = {"success": True, "count": 0, "items": []}
    assert second.memory_tool("perseus_recall", query="zeppelin") == nothing
    assert second.memory_manager("prefetch_all", "zeppelin") == ""

    vault.kill()
    try:
        outage = second.memory_tool("perseus_recall", query="zeppelin")
        assert (outage["success"], outage["unavailable"]) == (False, True)
        assert "unavailable" in second.memory_manager("prefetch_all", "zeppelin")
        assert not first.memory_tool("perseus_remember", content="Lost")["success"]
        first.builtin_memory(action="add", target="user", content="Prefers tabs")
    finally:
        vault.start()

    assert f"- [general/{key}] {fact}" in second.memory_manager("prefetch_all", "which port is staging on?")
    assert first.memory_tool("perseus_forget", category="general", key=key)["success"]
    assert recalled(second, "staging port") == []
    assert recalled(second, "tabs") == ["Prefers tabs"]


def test_a_repeated_fact_can_be_forgotten_under_the_key_that_the_model_was_given(start):
    hermes = start()
    hermes.memory_tool("perseus_remember", content="The nightly build runs on the big runner")
    key = hermes.memory_tool("perseus_remember", content="The nightly build runs on the big runner.")["key"]
    assert hermes.memory_tool("perseus_forget", category="general", key=key)["success"]


def test_workspaces_are_kept_apart(start, second_hermes):
    first, second = start(), start(second_hermes, PERSEUS_VAULT_WORKSPACE="elsewhere")
    first.memory_tool("perseus_remember", content="The walrus is ours", category="zoo", key="k")
    assert recalled(second, "walrus") == []
    assert not second.memory_tool("perseus_forget", category="zoo", key="k")["success"]
    assert recalled(first, "walrus", category="zoo") == ["The walrus is ours"]
    assert recalled(first, "walrus", category="other") == []


def test_one_connection_serves_every_call(start, relay):
    hermes = start(PERSEUS_VAULT_URL=relay.url)
    hermes.memory_tool("perseus_remember", content="One line")
    relay.as_event_stream = True
    assert [recalled(hermes, "line", limit=99) for _ in range(3)] == [["One line"]] * 3
    assert (relay.connections, len(relay.arguments_of("initialize"))) == (1, 1)
    assert relay.arguments_of("recall")[0]["limit"] == 20


def test_a_lost_session_is_retried_once(start, relay):
    hermes = start(PERSEUS_VAULT_URL=relay.url)
    relay.rewrites["recall"] = lambda result: (404, b"")
    assert hermes.memory_tool("perseus_recall", query="x")["unavailable"]
    assert len(relay.arguments_of("recall")) == len(relay.arguments_of("initialize")) == 2


def test_a_vault_that_shares_one_session_among_its_clients_is_usable(start, relay):
    already_initialised = {"jsonrpc": "2.0", "id": 1, "error": {"code": -32002, "message": "Already initialized"}}
    relay.rewrites["initialize"] = lambda result: (200, json.dumps(already_initialised).encode())
    assert recalled(start(PERSEUS_VAULT_URL=relay.url), "x") == []


def test_a_timed_out_search_and_a_write_held_for_review_are_reported(start, relay):
    hermes = start(PERSEUS_VAULT_URL=relay.url)
    relay.rewrites["recall"] = lambda result: {"items": [], "outcome": {"status": "timeout"}}
    relay.rewrites["remember"] = lambda result: result | {"proposed": True, "serveable": False}
    assert hermes.memory_tool("perseus_recall", query="x")["unavailable"]
    assert hermes.memory_tool("perseus_remember", content="x")["pending_review"]


@pytest.mark.parametrize(
    ("tool", "args"),
    [("remember", {"content": " "}), ("recall", {"query": "x", "limit": "all"}), ("forget", {"key": 1})],
)
def test_bad_arguments_are_not_called_an_outage(start, tool, args):
    assert start().memory_tool(f"perseus_{tool}", **args).keys() == {"success", "error"}


def test_the_token_comes_only_from_the_environment_or_its_own_setting(start, vault):
    others = {
        "mcp_servers": {"perseus-vault": {"url": vault.url, "headers": {"Authorization": f"Bearer {vault.token}"}}}
    }
    refused = start(config=others, PERSEUS_VAULT_MCP_TOKEN="").memory_tool("perseus_recall", query="x")
    assert "rejected the token" in refused["error"]
    own = {"token": vault.token, "url": vault.url}
    assert recalled(start(own_config=own, PERSEUS_VAULT_MCP_TOKEN="", PERSEUS_VAULT_URL=""), "x") == []


def test_setup_offers_the_local_vault_and_saves_no_token_in_the_config(start):
    hermes = start()
    fields = {field["key"]: field for field in hermes.provider("get_config_schema")}
    assert (fields["url"]["default"], fields["token"]["secret"]) == ("http://127.0.0.1:8767/message", True)
    hermes.provider("save_config", {"workspace_hash": "team", "token": "t"}, str(hermes.home))
    memory = yaml.safe_load((hermes.home / "config.yaml").read_text())["memory"]
    assert (memory["provider"], memory["perseus-vault"]) == ("perseus-vault", {"workspace_hash": "team"})


def test_the_block_has_at_most_eight_distinct_lines_with_triggered_memories_first(start, vault, workspace):
    hermes = start()
    for number in range(7):
        hermes.memory_tool("perseus_remember", content=f"Deploy step {number}\n" + "long " * 200, key=f"step-{number}")
    for number in range(4):
        body = json.dumps({"summary": f"Freeze rule {number}"})
        fields = {"category": "rule", "key": str(number), "body_json": body, "workspace_hash": workspace}
        vault.call("remember", **fields, recall_when=["blackfriday"], skip_dedup=True)
    heading, *lines = hermes.memory_manager("prefetch_all", "deploy on friday").splitlines()
    assert heading.startswith("## ") and len(set(lines)) == len(lines) == 8
    assert all(line.startswith("- [rule/") for line in lines[:4])
    assert all("] Deploy step" in line and len(line) < 450 for line in lines[4:])
    assert hermes.memory_manager("prefetch_all", "freeze on friday").count("Freeze rule") == 4


def warm(hermes, query="kiwi"):
    hermes.memory_manager("queue_prefetch_all", query, session_id="s1")
    hermes.settle()


def test_a_warmed_block_is_used_once_and_only_for_the_same_request(start, relay):
    hermes = start(PERSEUS_VAULT_URL=relay.url)
    hermes.memory_tool("perseus_remember", content="kiwi is a bird")

    def searches_made_by(query, session_id):
        before = len(relay.arguments_of("recall"))
        assert "kiwi is a bird" in hermes.memory_manager("prefetch_all", query, session_id=session_id)
        return len(relay.arguments_of("recall")) - before

    warm(hermes)
    assert [searches_made_by("kiwi", "s1"), searches_made_by("kiwi", "s1")] == [0, 1]
    for query, session_id in (("bird", "s1"), ("kiwi", "s2")):
        warm(hermes)
        assert searches_made_by(query, session_id) == 1


INVALIDATIONS = {
    "forget": lambda hermes: hermes.memory_tool("perseus_forget", category="general", key="k"),
    "built-in write": lambda hermes: hermes.builtin_memory(action="add", target="memory", content="Other"),
    "session switch": lambda hermes: hermes.memory_manager("on_session_switch", "s1", rewound=True),
    "shutdown": lambda hermes: hermes.provider("shutdown"),
}


@pytest.mark.parametrize("in_flight", [False, True], ids=["warmed", "in flight"])
@pytest.mark.parametrize("event", INVALIDATIONS)
def test_a_change_discards_what_was_fetched_before_it(start, relay, event, in_flight):
    hermes = start(PERSEUS_VAULT_URL=relay.url)
    arrived, release = threading.Event(), threading.Event()

    def stale(result):
        arrived.set()
        release.wait(60 if in_flight else 0)
        return {"items": [{"category": "general", "key": "k", "body_json": '{"summary": "stale kiwi"}'}]}

    relay.rewrites["recall"] = stale
    hermes.memory_manager("queue_prefetch_all", "kiwi", session_id="s1")
    assert arrived.wait(60)
    del relay.rewrites["recall"]
    if not in_flight:
        hermes.settle()
    INVALIDATIONS[event](hermes)
    release.set()
    hermes.settle()
    assert hermes.memory_manager("prefetch_all", "kiwi", session_id="s1") == ""


def test_a_primary_conversation_is_distilled_once_into_its_workspace(start, relay, workspace):
    hermes = start(PERSEUS_VAULT_URL=relay.url)
    hermes.memory_manager("on_session_end", DIALOGUE)
    hermes.memory_manager("on_session_end", DIALOGUE)
    text = "user: Which queue?\nassistant: We decided to use RabbitMQ for the billing queue."
    assert relay.arguments_of("capture") == [{"text": text, "max_entities": 5, "workspace_hash": workspace}]
    assert "RabbitMQ" in recalled(hermes, "billing queue", category="capture")[0]


def test_a_session_that_ends_without_its_messages_is_distilled_from_its_turns(start, relay):
    hermes = start(PERSEUS_VAULT_URL=relay.url)
    hermes.memory_manager("sync_all", "Hello", "word " * 5000)
    hermes.settle()
    hermes.memory_manager("on_session_end", [])
    assert len(relay.arguments_of("capture")[0]["text"]) == 8000


@pytest.mark.parametrize("agent_context", ["subagent", "cron", "flush"])
def test_other_conversations_are_not_distilled(start, relay, agent_context):
    start(context={"agent_context": agent_context}, PERSEUS_VAULT_URL=relay.url).memory_manager(
        "on_session_end", DIALOGUE
    )
    assert relay.calls == []


@pytest.fixture
def mirrored(vault, workspace):
    def entries():
        items = vault.call("scan", category="hermes-memory", workspace_hash=workspace)["items"]
        return sorted((item["target"], item.get("content", item["summary"])) for item in items if not item["archived"])

    return entries


def test_the_mirror_follows_each_add_replace_and_remove(start, mirrored):
    hermes = start()
    long_entry = "Long " * 150 + "tail"
    for content in ("Uses port 3001", "Uses port 3002", long_entry):
        hermes.builtin_memory(action="add", target="memory", content=content)
    hermes.builtin_memory(action="add", target="user", content="Uses port 3001")
    hermes.builtin_memory(action="remove", target="memory", old_text="3001")
    assert mirrored() == [("memory", long_entry), ("memory", "Uses port 3002"), ("user", "Uses port 3001")]
    hermes.builtin_memory(
        target="memory",
        operations=[
            {"action": "replace", "old_text": "3002", "content": "Uses port 3003"},
            {"action": "replace", "old_text": "3003", "content": "Uses port 3004"},
            {"action": "remove", "old_text": "tail"},
        ],
    )
    assert mirrored() == [("memory", "Uses port 3004"), ("user", "Uses port 3001")]
    hermes.builtin_memory(action="replace", target="memory", old_text="3004", content="Uses port 3001")
    assert mirrored() == [("memory", "Uses port 3001"), ("user", "Uses port 3001")]


def test_a_removal_in_a_later_session_spares_another_instances_entry(start, second_hermes, mirrored):
    start(second_hermes).builtin_memory(action="add", target="memory", content="Likes green tea")
    hermes = start()
    hermes.builtin_memory(action="add", target="memory", content="Likes black tea")
    start(home=hermes.home).builtin_memory(action="remove", target="memory", old_text="tea")
    assert mirrored() == [("memory", "Likes green tea")]


def test_an_entry_added_by_another_process_on_the_same_home_can_be_removed(start, second_hermes, mirrored):
    hermes = start()
    start(second_hermes, home=hermes.home).builtin_memory(action="add", target="user", content="Lives in Oslo")
    assert mirrored() == [("user", "Lives in Oslo")]
    hermes.builtin_memory(action="remove", target="user", old_text="Oslo")
    assert mirrored() == []
