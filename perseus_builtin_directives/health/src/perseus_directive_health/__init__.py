"""`@health`: upkeep that the workspace needs."""

from perseus_core import Call, Context, Directive, hookimpl
from perseus_plugin_health import findings, report


def resolve(call: Call, ctx: Context) -> str:
    return report(findings(ctx))


@hookimpl
def perseus_directives() -> list[Directive]:
    return [Directive("health", resolve, "List upkeep that the workspace needs", examples=("@health",), volatile=True)]
