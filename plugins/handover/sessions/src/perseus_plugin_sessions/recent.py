"""The newest conversations of all assistants together."""

from typing import NamedTuple

from perseus_core import Context, DirectiveError
from perseus_plugin_records import note_damage, note_place
from perseus_plugin_sessions import claude_code, codex, copilot, gemini, hermes, opencode, qwen
from perseus_plugin_sessions.conversation import OPENING_MESSAGES, Conversation, UnknownFormatError

_READERS = (claude_code, codex, gemini, copilot, qwen, opencode, hermes)
_NAMED_FILES = 5


class Recent(NamedTuple):
    conversations: list[Conversation]
    """The one last active comes first."""
    unknown_formats: list[str]
    """The assistants with a transcript, as new as those, in a format that this version does not know."""


def recent_conversations(ctx: Context, count: int, topic: str = "") -> Recent:
    """This workspace's. Transcripts are opened newest first, until there are enough."""
    candidates = [one for reader in _READERS for one in reader.find(ctx)]
    found: list[Conversation] = []
    failures: list[tuple[str, DirectiveError]] = []
    for candidate in sorted(candidates, key=lambda one: -one.last_active):
        if len(found) >= count:
            break
        ctx.time_left()
        try:
            conversation = candidate.read(OPENING_MESSAGES if topic else 1)
        except OSError as error:
            failures.append((candidate.assistant, DirectiveError(f"{error.filename} cannot be read: {error.strerror}")))
        except DirectiveError as error:
            failures.append((candidate.assistant, error))
        else:
            if conversation and conversation.asked and conversation.mentions(topic):
                found.append(conversation._replace(assistant=candidate.assistant))
    if found:
        note_place(ctx.engine)
    for _, failure in failures[:_NAMED_FILES]:
        if isinstance(failure, UnknownFormatError):
            ctx.note(failure.message, "a newer Perseus may read it", code="unknown-format")
        else:
            note_damage(ctx, "transcript", failure)
    return Recent(found, sorted({name for name, failure in failures if isinstance(failure, UnknownFormatError)}))
