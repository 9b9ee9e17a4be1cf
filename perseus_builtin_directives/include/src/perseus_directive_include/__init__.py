"""`@include`: markdown as part of the source, and any other file in a fence."""

from perseus_core import (
    Call,
    Context,
    Directive,
    FenceTracker,
    Output,
    Param,
    Segment,
    code_span,
    expand_home,
    hookimpl,
    is_markdown,
    keep_lines,
    language_of,
    real_path,
)
from perseus_directive_include.excerpt import wanted_lines
from perseus_directive_include.settings import HOST_LOADED, MAX_BYTES


def resolve(call: Call, ctx: Context) -> str | Output | list[Segment]:
    path = call["path"]
    if call["mode"] == "reference" or _is_loaded_by_host(path, ctx):
        ctx.read_text(path)
        return f"> 📎 {code_span(path)} — not repeated here; the assistant loads this file itself."
    if call["since"]:
        ctx.record.volatile = True  # it depends on the clock
    if is_markdown(path):
        return _markdown(call, ctx)
    text = ctx.read_text(path).rstrip()
    if call["since"] or call["last"] is not None:
        lines = ctx.mask_lines(text)
        text = "\n".join(lines[index] for index in sorted(wanted_lines(lines, call["since"], call["last"])))
    return Output.code(ctx.clip(text, MAX_BYTES, path), language_of(path))


def _markdown(call: Call, ctx: Context) -> list[Segment]:
    segments = ctx.render_source(call["path"])
    lines = _joined(segments).rstrip("\n").split("\n")
    wanted = wanted_lines(lines, call["since"], call["last"])
    segments = keep_lines(segments, wanted.__contains__)
    if (limit := ctx.config[MAX_BYTES]) is not None:
        segments = _cut(segments, limit, call["path"], ctx)
    while segments and not (text := segments[-1].text.rstrip("\n")):
        segments.pop()
    if segments:
        segments[-1] = segments[-1]._replace(text=text)
    # An excerpt can start or end inside a fence, which must not swallow the rest of the document.
    if opener := _fences_after(lines[: min(wanted, default=0)]).open_fence:
        segments.insert(0, Segment(f"{opener}\n", ctx.record, True))
    if closer := _fences_after(_joined(segments).split("\n")).closer:
        segments.append(Segment(f"\n{closer}", ctx.record, True))
    return segments


def _cut(segments: list[Segment], limit: int, path: str, ctx: Context) -> list[Segment]:
    room = limit
    for index, segment in enumerate(segments):
        data = segment.text.encode("utf-8", "replace")
        if len(data) > room:
            ctx.note_cut(path, limit, MAX_BYTES.key)
            return [*segments[:index], segment._replace(text=data[:room].decode("utf-8", "ignore"))]
        room -= len(data)
    return segments


def _joined(segments: list[Segment]) -> str:
    return "".join(segment.text for segment in segments)


def _fences_after(lines: list[str]) -> FenceTracker:
    fences = FenceTracker()
    for line in lines:
        fences.covers(line)
    return fences


def _is_loaded_by_host(path: str, ctx: Context) -> bool:
    loaded = (expand_home(str(name), ctx.engine.environ) for name in ctx.config[HOST_LOADED])
    return any(real_path(name, ctx.workspace) == ctx.path(path) for name in loaded)


@hookimpl
def perseus_directives() -> list[Directive]:
    params = (
        Param("path", positional=True, role="source", help="The file"),
        Param("last", int, default=None, minimum=0, help="Keep the last N lines"),
        Param("since", default=None, help="Drop sections whose heading has an older date: 12h, 7d, 2w"),
        Param("mode", default="inline", choices=("inline", "reference"), help="`reference` only points to the file"),
    )
    examples = ("@include docs/conventions.md", "@include CHANGELOG.md since=2w last=40")
    return [Directive("include", resolve, "Include a file, resolving its directives", params, 3, examples=examples)]
