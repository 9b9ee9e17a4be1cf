"""The files that claims may cite, and finding a quote in them."""

from typing import NamedTuple

from perseus_core import Context
from perseus_directive_synthesize.settings import MAX_SOURCE_BYTES


class Source(NamedTuple):
    """`lines` is what the model sees: masked, and cut to the limit."""

    id: str
    label: str
    path: str
    lines: list[str]
    truncated: bool

    def locate(self, quote: str) -> tuple[int, int] | None:
        """The first and last line of a quote. Only white space may differ."""
        filled = [(number, " ".join(line.split())) for number, line in enumerate(self.lines, 1) if line.strip()]
        text, wanted = "\n".join(line for _, line in filled), " ".join(quote.split())
        start = text.replace("\n", " ").find(wanted)
        if start < 0 or not wanted:
            return None
        return filled[text.count("\n", 0, start)][0], filled[text.count("\n", 0, start + len(wanted))][0]

    def describe(self) -> dict[str, object]:
        about = {"id": self.id, "path": self.path, "label": self.label}
        return about | {"line_count": len(self.lines), "truncated": self.truncated}


def read_sources(names: list[str], ctx: Context) -> list[Source]:
    sources: list[Source] = []
    # One file under two names must not pass for two sources that agree or disagree.
    for path, name in {ctx.path(name): name for name in names}.items():
        label = path.relative_to(ctx.workspace).as_posix() if path.is_relative_to(ctx.workspace) else name
        whole = "\n".join(ctx.mask_lines(ctx.read_text(name).rstrip()))
        shown = ctx.clip(whole, MAX_SOURCE_BYTES, label)
        sources.append(Source(f"src{len(sources) + 1}", label, str(path), shown.split("\n"), shown != whole))
    return sources
