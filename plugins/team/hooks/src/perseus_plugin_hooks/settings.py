"""Settings of hooks and webhooks."""

from perseus_core import EVENTS, Setting, hookimpl, when_false

HOOKS_ENABLED = Setting("hooks.enabled", bool, True, "Run hooks, drop-in ones too", "code", when_false)
TIMEOUT = Setting("hooks.timeout_s", float, 5.0, "Time for one shell hook", "code")
HANDLERS = {
    event: Setting(f"hooks.{event}", object, [], "Commands, or `{plugin: name}`, for this event", "code")
    for event in EVENTS
}

ENABLED = Setting("webhooks.enabled", bool, True, "Send webhooks", "code", when_false)
URL = Setting("webhooks.url", str, "", "One endpoint's URL", "dangerous")
SECRET = Setting("webhooks.secret", str, "", "Its signing secret; `${VAR}` expands", "dangerous")
SENT_EVENTS = Setting("webhooks.events", list, [], "The events that it gets", "dangerous")
ENDPOINTS = Setting("webhooks.endpoints", list, [], "More: `{url, events, secret, headers, timeout_s}`", "dangerous")
SEND_TIMEOUT = Setting("webhooks.timeout_s", float, 10.0, "Time for one attempt", "dangerous")
ALLOWLIST = Setting("webhooks.url_allowlist", list, [], "If set, the only host names to send to", "dangerous")
ATTEMPTS = Setting("webhooks.retry.max_attempts", int, 3, "Attempts after a 5xx or a network error", "dangerous")
BACKOFF = Setting("webhooks.retry.backoff_s", float, 5.0, "Wait before the second attempt; it doubles", "dangerous")


@hookimpl
def perseus_settings() -> list[Setting]:
    webhooks = (ENABLED, URL, SECRET, SENT_EVENTS, ENDPOINTS, SEND_TIMEOUT, ALLOWLIST, ATTEMPTS, BACKOFF)
    return [HOOKS_ENABLED, TIMEOUT, *HANDLERS.values(), *webhooks]
