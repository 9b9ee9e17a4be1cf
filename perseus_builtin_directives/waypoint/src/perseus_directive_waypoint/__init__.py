"""`@waypoint`: this branch's last checkpoint, its age, and what has changed since."""

import sys
import time

from perseus_core import Call, Context, Directive, Param, code_span, hookimpl
from perseus_plugin_checkpoints import age, latest, since
from perseus_plugin_records import ago, excerpt, local_minute

_BRIEF_LENGTH = 160


def resolve(call: Call, ctx: Context) -> str:
    checkpoint = latest(ctx, any_branch=call["any_branch"])
    if checkpoint is None:
        return "" if call["quiet"] else "No checkpoint for this workspace yet."
    if call["ttl"] is not None and time.time() - checkpoint.written_at > call["ttl"]:
        return "" if call["quiet"] else f"No recent checkpoint: the last was written {ago(checkpoint.written_at)}."
    length = _BRIEF_LENGTH if call["brief"] else sys.maxsize
    written = local_minute(checkpoint.written_at) if call["brief"] else checkpoint.written
    fields = {
        "Checkpoint written": f"{written} ({age(checkpoint)})",
        "Task": checkpoint.task,
        "Status": checkpoint.status,
        "Next": checkpoint.next,
        "Workspace": "" if call["brief"] else checkpoint.workspace,
        "Notes": checkpoint.notes,
        "Agent": "" if call["brief"] else checkpoint.agent,
        "Branch": " at ".join(code_span(part) for part in (checkpoint.branch, checkpoint.commit[:7]) if part),
        "Since then": since(ctx, checkpoint) if call["changes"] else "",
    }
    return "\n".join(f"**{label}:** {excerpt(ctx, value, length)}" for label, value in fields.items() if value.strip())


@hookimpl
def perseus_directives() -> list[Directive]:
    params = (
        Param("ttl", float, default=None, minimum=0, help="Ignore one older than this many seconds"),
        Param("changes", bool, default=True, help="Compare it with the repository"),
        Param("brief", bool, default=False, help="Shorten it"),
        Param("any_branch", bool, default=False, help="The newest of all branches"),
        Param("quiet", bool, default=False, help="Say nothing if there is none"),
    )
    summary = "Show the last checkpoint and what has changed since"
    examples = ("@waypoint", "@waypoint brief=true", "@waypoint ttl=86400 changes=false")
    aliases = {"wp": "", "chk": ""}
    return [Directive("waypoint", resolve, summary, params, examples=examples, aliases=aliases, volatile=True)]
