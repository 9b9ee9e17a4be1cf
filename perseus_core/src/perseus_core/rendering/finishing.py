"""The last steps of a render: plugins' additions, the tier manifest, the integrity check and duplicate removal."""

from collections import Counter

from perseus_core.config import keys
from perseus_core.diagnostics import Diagnostic
from perseus_core.document import Document, Segment, keep_lines
from perseus_core.files.text import stamp
from perseus_core.markdown import FenceTracker, code_span
from perseus_core.rendering.calls import warning
from perseus_core.rendering.run import Run

TIER_NAMES = {1: "Always", 2: "Conditional", 3: "On-Demand"}
_LONGEST_ARGUMENTS = 60


def finish(run: Run) -> None:
    document, engine = run.document, run.engine
    if not document.live:
        return
    resolved = len(document.segments)
    engine.plugins.emit("perseus_finish", engine=engine, document=document)
    if document.skipped:
        document.append(_manifest(document))
    if engine.config[keys.INTEGRITY_CHECK]:
        _check_integrity(document)
    added = document.segments[resolved:]
    document.segments[resolved:] = [one._replace(text=run.redact(one.text, authored=one.authored)) for one in added]
    if engine.config[keys.DEDUP]:
        document.segments = _without_repeated_lines(document)


def _manifest(document: Document) -> str:
    lines = ["> ---", f"> 📋 **Context Manifest** — Tier limit: {document.tier}", ">"]
    for record in document.skipped:
        args = record.args if len(record.args) <= _LONGEST_ARGUMENTS else record.args[:_LONGEST_ARGUMENTS] + "…"
        about = ": ".join(filter(None, (record.call.directive.summary, args and code_span(args))))
        lines.append(f"> • `@{record.name}` (Tier {record.tier} / {TIER_NAMES.get(record.tier, 'Other')}) — {about}")
    higher = " or ".join(f"`--tier {tier}`" for tier in TIER_NAMES if tier > document.tier)
    return "\n".join([*lines, ">", f"> Run `perseus render` with {higher} for more."])


def _check_integrity(document: Document) -> None:
    changed = (seen.name for seen in document.inputs if seen.kind == "file" and seen.stamp != stamp(seen.name))
    prefix = str(document.workspace / "_")[:-1]
    if names := sorted({name.removeprefix(prefix) for name in changed if not (document.workspace / name).is_dir()}):
        message = f"integrity check: {', '.join(map(code_span, names))} changed during the render"
        document.diagnostics.append(Diagnostic("warning", message, "render again", document.source, code="integrity"))
        document.append(warning(message))


def _without_repeated_lines(document: Document) -> list[Segment]:
    fences, seen = FenceTracker(), Counter[str]()
    dropped = set()
    for number, line in enumerate(document.text.split("\n")):
        # Rules and the dashes of a table carry no fact, and the structure needs them.
        if not fences.covers(line) and any(map(str.isalnum, line)):
            seen[line.strip()] += 1
            if seen[line.strip()] > 2:
                dropped.add(number)
    return keep_lines(document.segments, lambda number: number not in dropped)
