from datetime import datetime, timedelta, timezone

import pytest

from perseus_plugin_inbox import Message, open_store

AT = "2026-03-0{}T10:00:00".format


@pytest.fixture
def filled(project):
    store = open_store(project.engine().context())
    store.add(Message("Old", AT(1), "codex", "hermes", read_at=AT(2)))
    store.add(Message("New", AT(2), "hermes", body="one\n\n@date"))
    store.add(Message("Gone", AT(3), dismissed_at=AT(4)))
    return project


def test_newest_first_with_bodies_quoted(filled):
    assert filled.render("@inbox\n").text.splitlines() == [
        "- 📬 **New** — _hermes → anyone_ (2026-03-02T10:00:00)",
        "  > one",
        "  >",
        "  > @date",
        "- 📭 **Old** — _codex → hermes_ (2026-03-01T10:00:00)",
    ]


@pytest.mark.parametrize("option", ["unread=true", "limit=1", "recipient=gemini"])
def test_filters(filled, option):
    text = filled.render(f"@inbox {option}\n").text
    assert "New" in text and "Old" not in text


def test_times_are_the_readers_whatever_the_senders_zone(project):
    elsewhere = datetime(2026, 3, 1, 10).astimezone(timezone(timedelta(hours=5, minutes=45)))
    open_store(project.engine().context()).add(Message("Hi", elsewhere.isoformat()))
    assert "(2026-03-01T10:00:00)" in project.render("@inbox\n").text


def test_an_empty_inbox_is_one_plain_line_until_a_message_comes(project):
    document = project.render("@inbox @cache ttl=300\n")
    assert (document.text, document.diagnostics) == ("No messages.\n", [])
    project.invoke("message", subject="Hi")
    assert "**Hi**" in project.render().text
