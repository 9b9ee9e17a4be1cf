"""Settings of `@tool`."""

from perseus_core import Setting, hookimpl, when_false

ENABLED = Setting("tools.enabled", bool, True, "Let `@tool` run", "dangerous", when_false)
ALLOWLIST = Setting(
    "tools.allowlist",
    list,
    [],
    "Programs for `@tool`: `{name, path, allowed_args, args_allowlist, timeout_s, max_output_bytes}`",
    "dangerous",
    when_false,
)


@hookimpl
def perseus_settings() -> list[Setting]:
    return [ENABLED, ALLOWLIST]
