"""`perseus warmup`, `prefetch` and `explain`."""

import sys
from collections import Counter
from pathlib import Path
from typing import Any

import click

from perseus_core import (
    Call,
    Options,
    UsageError,
    echo_json,
    echo_text,
    hookimpl,
    json_option,
    listed_under,
    no_cache_option,
    open_engine,
    report,
    source_argument,
    tier_option,
    workspace_option,
)
from perseus_plugin_records import counted, finish, one_line
from perseus_plugin_warming import settings
from perseus_plugin_warming.lines import Outcome, warm
from perseus_plugin_warming.rules import configured_rules
from perseus_plugin_warming.speculation import requested_by
from perseus_plugin_warming.trace_table import trace_table


@listed_under("Authoring")
@click.command()
@source_argument
@tier_option
@workspace_option
def warmup(source: Path | None, tier: int | None, workspace: Path | None) -> None:
    """Fill the cache for a source's `@cache` lines, and write no output."""
    document = open_engine(workspace, source).resolve(source, Options(tier))
    report(document.diagnostics)
    missed = [record for record in document.records if record.cacheable and not record.cached]
    stored = sum(record.storable and not any(one.is_problem for one in record.diagnostics) for record in missed)
    counts = f"{sum(record.cached for record in document.records)} already cached, {stored} newly cached"
    failed = f", {len(missed) - stored} failed" if stored < len(missed) else ""
    click.echo(f"Warmup complete: {counted(len(document.records), 'directive')}, {counts}{failed}")


@listed_under("Authoring")
@click.command()
@source_argument
@workspace_option
@json_option
def prefetch(source: Path | None, workspace: Path | None, as_json: bool) -> None:
    """Fill the cache by the prefetch.rules that a source triggers. Exits 1 if a line fails."""
    ctx = open_engine(workspace, source).context()
    engine = ctx.engine
    calls, rules = engine.survey(source).calls, configured_rules(engine)
    matches = [(rule, call) for rule in rules if (call := next(filter(rule.is_triggered_by, calls), None))]
    results = [_result(rule.name, call, warm(engine, line)) for rule, call in matches for line in rule.lines]
    statuses = Counter(result["status"] for result in results)
    summary = {"rules_configured": len(rules), "matches": len(matches)}
    summary |= {status: statuses[status] for status in ("ran", "skipped", "failed")}
    if engine.config[settings.ENABLED]:
        results += [_result(f"speculate:{task}", None, outcome) for task, outcome in requested_by(ctx, calls).run()]
    about = {"source": str((source or engine.source).absolute()), "workspace": str(engine.workspace)}
    finish(ctx, about | {"results": results, "summary": summary} if as_json else _prefetch_text(summary, results))
    sys.exit(1 if summary["failed"] else 0)


def _result(rule: str, trigger: Call | None, outcome: Outcome) -> dict[str, Any]:
    cause = {"trigger_directive": trigger and f"@{trigger.name}", "trigger_line": trigger and trigger.line}
    return {"rule": rule, **cause, "line": outcome.line, "status": outcome.status, "reason": outcome.reason}


def _prefetch_text(summary: dict[str, int], results: list[dict[str, Any]]) -> str:
    counts = "Rules: {rules_configured}  Matches: {matches}  Ran: {ran}  Skipped: {skipped}  Failed: {failed}"
    rows = [one_line("- {status}: {rule} -> {line} ({reason})".format_map(result)) for result in results]
    return "\n".join([counts.format_map(summary) if summary["rules_configured"] else "No prefetch rules.", *rows])


@listed_under("Authoring")
@click.command()
@source_argument
@click.option("--speculate", is_flag=True, help="Show the predicted next tasks, and how often they were right.")
@click.option("--table", is_flag=True, help="Print a table of the calls, with why each is shared or local.")
@tier_option
@no_cache_option
@workspace_option
@json_option
def explain(
    source: Path | None,
    speculate: bool,
    tier: int | None,
    no_cache: bool,
    workspace: Path | None,
    as_json: bool,
    table: bool = False,
) -> None:
    """Trace every call of a render, as JSON or a table, or show what speculation predicts."""
    if table and (as_json or speculate):
        raise UsageError("--table goes with neither --json nor --speculate", "give one of them")
    engine = open_engine(workspace, source)
    if speculate:
        calls = engine.survey(source).calls if source or engine.source.exists() else []
        ctx = engine.context()
        described = requested_by(ctx, calls).describe()
        finish(ctx, described if as_json else _speculation_text(described))
    else:
        document = engine.resolve(source, Options(tier, use_cache=not no_cache))
        report(document.diagnostics)
        if table:
            echo_text(f"{trace_table(document)}\n")
        else:
            echo_json(document.trace())


def _speculation_text(about: dict[str, Any]) -> str:
    state, stats = "on" if about["enabled"] else f"off ({settings.ENABLED.key})", about["stats"]
    lines = [f"Speculation is {state}: {about['backend']}, k={about['k']}, threshold {about['confidence_threshold']:g}"]
    if about["current_intent"] is None:
        lines.append("No checkpoints to predict from.")
    else:
        lines.append(
            f"After {counted(about['history_length'], 'checkpoint')}, last: {one_line(about['current_intent'])}"
        )
    for rank, one in enumerate(about["predicted"], 1):
        remark = "" if one["meets_threshold"] else "  (below the threshold)"
        lines.append(f"  {rank}. {one_line(one['intent'])}  p={one['probability']:.2f}{remark}")
        lines += [f"       {'warm' if line['warm'] else 'cold'}  {line['line']}" for line in one["candidates"]]
    rate = "n/a" if stats["hit_rate"] is None else f"{stats['hit_rate']:.0%}"
    return "\n".join([*lines, f"Past speculation: hits={stats['hits']} misses={stats['misses']} hit_rate={rate}"])


@hookimpl
def perseus_commands() -> list[click.Command]:
    return [warmup, prefetch, explain]
