"""A value from a data file as bullets or a table."""

from typing import Any

from perseus_core import Call, Context, show_value, table
from perseus_directive_list.folders import with_limit


def list_value(call: Call, ctx: Context) -> str:
    value = ctx.pick(ctx.read_data(call["path"]), call["select"])
    if value in (None, [], {}):
        return "> (nothing to list)"
    if not isinstance(value, dict | list):
        return f"- {_one_line(value)}"
    if call["sort"] == "name":
        value = dict(sorted(value.items())) if isinstance(value, dict) else sorted(value, key=show_value)
    if call["as"] == "table" and (isinstance(value, dict) or all(isinstance(row, dict) for row in value)):
        return _table(value, call["columns"], call["limit"])
    if isinstance(value, dict):
        return with_limit([f"- **{_one_line(key)}**: {_one_line(item)}" for key, item in value.items()], call["limit"])
    return with_limit([f"- {_one_line(item)}" for item in value], call["limit"])


def _table(value: dict[str, Any] | list[dict[str, Any]], columns: list[str], limit: int) -> str:
    if isinstance(value, dict):
        rows = [(item if isinstance(item, dict) else {}) | {"key": key, "value": item} for key, item in value.items()]
        labels = {"key": "Key", "value": "Value"}
    else:
        rows = value
        labels = {key: key for row in rows[:limit] for key in row}
    labels = {key.strip(): (label or key).strip() for key, _, label in (c.partition(":") for c in columns)} or labels
    text = table(list(labels.values()), [[show_value(row.get(key, "")) for key in labels] for row in rows[:limit]])
    return text + (f"\n\n… {len(rows) - limit} more (raise limit=)" if len(rows) > limit else "")


def _one_line(value: Any) -> str:
    return " ".join(show_value(value).splitlines())
