"""`@inbox`: messages from other agents, newest first."""

import time
from itertools import islice

from perseus_core import Call, Context, Directive, Param, code_span, hookimpl, quoted
from perseus_plugin_inbox import Message, messages
from perseus_plugin_records import one_line, printable


def resolve(call: Call, ctx: Context) -> str:
    found = list(islice(messages(ctx, unread=call["unread"], recipient=call["recipient"]), call["limit"]))
    # A tool's caller goes on to read or dismiss, and needs the ids for that.
    items = [_item(message, ctx, with_id=not call.literal) for message in found]
    if items or call["quiet"]:
        return "\n".join(items)
    return "No unread messages." if call["unread"] else "No messages."


def _item(message: Message, ctx: Context, *, with_id: bool) -> str:
    subject, route = one_line(ctx.mask(message.subject)), one_line(f"{message.sender} → {message.recipient}")
    sent = time.strftime("%Y-%m-%dT%H:%M:%S", time.localtime(message.sent))
    head = f"- {'📭' if message.read_at else '📬'} **{subject}** — _{route}_ ({sent})"
    body = quoted(printable(ctx.mask(message.body)).strip()).splitlines()
    return "\n  ".join([f"{head} {code_span(message.id)}" if with_id else head, *body])


@hookimpl
def perseus_directives() -> list[Directive]:
    params = (
        Param("unread", bool, default=False, help="Only unread ones"),
        Param("limit", int, default=10, minimum=1, maximum=100_000, help="Most messages to show"),
        Param("recipient", default="", help="Only to this agent or to anyone"),
        Param("quiet", bool, default=False, help="Say nothing if there is none"),
    )
    examples = ("@inbox", "@inbox unread=true limit=5 recipient=codex")
    return [Directive("inbox", resolve, "Show messages from other agents", params, tier=2, examples=examples)]
