import hmac
import json

import pytest

from perseus_core import review
from tests.loopback import http_server

WRITE = "echo {{source_path}} {{output_path}} > seen"


@pytest.mark.parametrize(
    "entries", [[WRITE], [{"cmd": WRITE}], [{"command": WRITE}], {"enabled": True, "commands": [WRITE]}]
)
def test_each_form_of_shell_hook(project, entries):
    project.configure_user({"hooks": {"on_render_complete": entries}})
    project.write_source("text\n")
    project.cli("render", "-o", "out.md")
    assert (project.root / "seen").read_text() == f"{project.source} {project.root / 'out.md'}\n"


@pytest.mark.parametrize("slot", ["{{result_truncated}}", '"{{result_truncated}}"', "'{{result_truncated}}'"])
def test_payload_values_are_data_in_any_quoting(project, slot):
    project.env["V"] = "$(touch ran) '; touch ran; \"`touch ran`"
    project.configure_user({"hooks": {"on_directive_resolved": [f"printf %s {slot} > seen"]}})
    project.render("@env V")
    assert (project.root / "seen").read_text() == project.env["V"]
    assert not (project.root / "ran").exists()


def test_a_plugins_function_can_be_named(project):
    project.write(
        project.perseus_home / "plugins/p.py", "def on_render_start(p):\n    open(p['workspace'] + '/seen', 'w')\n"
    )
    project.configure_user({"hooks": {"on_render_start": [{"plugin": "p"}]}})
    project.render("text")
    assert (project.root / "seen").exists()


def test_failing_hooks_never_fail_a_render(project):
    hooks = ["echo noise; exit 1", "sleep 400", {"plugin": "nope"}, 5]
    project.configure_user({"hooks": {"timeout_s": 0.2, "on_render_start": hooks}, "webhooks": {"endpoints": ["x"]}})
    project.write_source("text\n")
    done = project.cli("render", "--strict")
    assert (done.returncode, done.stdout) == (0, "text\n")


def deliveries(project, statuses, configure, **settings):
    received = []

    def answer(request, body):
        received.append((request.headers, body))
        return statuses[len(received) - 1]

    with http_server(answer) as port:
        endpoint = {"url": f"http://127.0.0.1:{port}/", "events": ["on_directive_resolved"], "secret": "${SIGNING}"}
        configure({"webhooks": endpoint | {"retry": {"backoff_s": 0.01}} | settings})
        project.env["SIGNING"] = "s3cret"
        project.write("f", "password: hunter2")
        project.write_source("@read f\n")
        assert project.cli("render").returncode == 0
    return received


def test_a_webhook_is_signed_redacted_and_retried(project):
    _, (headers, body) = deliveries(project, [503, 200], project.configure_user)
    stamp, digest = (part.partition("=")[2] for part in headers["X-Perseus-Signature"].split(","))
    assert digest == hmac.new(b"s3cret", f"{stamp}.".encode() + body, "sha256").hexdigest()
    assert set(json.loads(body)) == {"event", "timestamp", "workspace", "workspace_hash", "version", "data"}
    assert b"hunter2" not in body


def test_a_redirect_is_not_followed(project):
    assert len(deliveries(project, [307, 200], project.configure_user)) == 1


def test_nothing_is_sent_for_a_cloned_config_or_to_an_unlisted_host(project):
    assert deliveries(project, [200], project.configure) == []
    project.configure({})
    assert deliveries(project, [200], project.configure_user, url_allowlist=["hooks.invalid"]) == []


@pytest.mark.parametrize(
    "key",
    ["hooks.enabled", "hooks.on_render_start", "plugins.enabled", "validators.enabled"]
    + [f"webhooks.{name}" for name in ("enabled", "url", "events", "endpoints", "timeout_s")],
)
def test_a_workspace_needs_approval_to_turn_the_users_own_off(project, key):
    webhooks = {"url": "http://localhost:1", "events": ["on_cache_hit"], "endpoints": [{"url": "http://localhost:2"}]}
    project.configure_user({"hooks": {"on_render_start": ["true"]}, "webhooks": webhooks})
    for kind in ("plugins", "validators"):
        project.write(project.perseus_home / kind / "own.py", "")
    [setting] = {one.key: one for one in project.engine().all_settings() if one.key == key}.values()
    users = project.engine().config[setting]
    section, name = key.split(".")
    project.configure({section: {name: (off := type(users)())}})
    engine = project.engine()
    assert engine.config[setting] == users != off
    engine.policy.approvals.add(one.request for one in review(engine, []))
    assert project.engine().config[setting] == off


def test_turning_off_what_the_user_does_not_use_needs_no_approval(project):
    project.configure({section: {"enabled": False} for section in ("hooks", "webhooks", "plugins")})
    project.write_source("text\n")
    assert project.cli("render", "--strict").stderr == ""
