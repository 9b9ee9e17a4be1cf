"""Walking a tree into segments, in document order, whatever order the calls finish in."""

from __future__ import annotations

from collections import deque
from pathlib import Path

from perseus_core.config import keys
from perseus_core.context import Context
from perseus_core.document import Record, Segment
from perseus_core.errors import DirectiveError
from perseus_core.rendering.calls import Caller, warning
from perseus_core.rendering.conditions import decide
from perseus_core.rendering.run import UNITS_PER_SOURCE, Run
from perseus_core.rendering.sources import SourceReader
from perseus_core.syntax.nodes import Branch, If, Invalid, Node, Text, Use
from perseus_core.syntax.parser import header_span
from perseus_core.threads import Job

_CALLS_AT_ONCE = 32
Part = Segment | Job[list[Segment]]


class Evaluator:
    """Evaluates one file's nodes. `owner` is the record of the call that brought them in."""

    def __init__(
        self, run: Run, caller: Caller, sources: SourceReader, files: tuple[Path | None, ...], owner: Record | None
    ) -> None:
        self._run = run
        self._caller = caller
        self._sources = sources
        self._files = files
        self._owner = owner
        self._conditions: tuple[Record, ...] = ()  # those that were asked on the way to the present branch
        self._running: deque[Job[list[Segment]]] = deque()
        self._parallel_commands: bool = run.engine.config[keys.PARALLEL_COMMANDS]

    def evaluate(self, nodes: list[Node]) -> list[Segment]:
        parts: list[Part] = []
        self._add_nodes(nodes, parts)
        segments: list[Segment] = []
        for part in parts:
            segments += (part,) if isinstance(part, Segment) else part.result()
        return segments

    def context(self, record: Record) -> Context:
        ctx = Context(self._run, record)
        ctx.evaluator = self
        return ctx

    def nested_source(self, ctx: Context, file: Path, text: str) -> list[Segment]:
        self._run.spend(UNITS_PER_SOURCE)
        if header_span(text) is None:
            return [Segment(self._run.redact(text, authored=True), ctx.record, True, file, 1)]
        if file in self._files:
            chain = " → ".join(one.name for one in (*self._files, file) if one)
            raise DirectiveError(f"{file.name} includes itself in a cycle ({chain})", "remove one of the includes")
        if len(self._files) > (limit := ctx.config[keys.MAX_INCLUDE_DEPTH]):
            raise DirectiveError(f"{file.name} is past the depth limit of {limit} ({keys.MAX_INCLUDE_DEPTH.key})")
        self._run.spend(0, len(text))
        tree = self._sources.parse(text, file)
        ctx.record.diagnostics += tuple(tree.diagnostics)
        return Evaluator(self._run, self._caller, self._sources, (*self._files, file), ctx.record).evaluate(tree.nodes)

    def nested_nodes(self, ctx: Context, nodes: list[Node]) -> list[Segment]:
        return Evaluator(self._run, self._caller, self._sources, self._files, ctx.record).evaluate(nodes)

    def _add_nodes(self, nodes: list[Node], parts: list[Part]) -> None:
        for node in nodes:
            if isinstance(node, Use):
                self._add_use(node, parts)
            elif isinstance(node, Text):
                parts.append(self._prose(node.source, node.line))
            elif isinstance(node, Invalid):
                parts.append(self._warning(node.diagnostic.message, node.diagnostic.line, node.inline))
            else:
                self._add_if(node, parts)

    def _add_use(self, use: Use, parts: list[Part]) -> None:
        run, call = self._run, use.calls[0]
        directive = call.directive
        record = Record(call, use.args, run.redact, use.tier or directive.tier, len(self._files) - 1)
        record.plugin, record.inline = run.engine.directives.origin(directive).name, use.inline
        record.causes = (self._owner, *self._conditions) if self._owner else self._conditions
        if record.tier > run.document.tier:
            run.document.skipped.append(record)
            return
        if run.options.only and not (run.options.only(directive.name) or call.holds_directives):
            return
        run.document.records.append(record)
        segments = self._caller.recall(use, record) if use.cache else None
        if segments is None and self._runs_alongside(use):
            parts.append(self._start(use, record))
        else:
            parts += self._caller.resolve(use, self.context(record)) if segments is None else segments
        if not use.inline and not (directive.silent and not record.output):
            parts.append(Segment("\n", self._owner, True, self._files[-1], 0, self._conditions))

    def _runs_alongside(self, use: Use) -> bool:
        """Network checks do. Commands can depend on each other unseen, so they do only when the config says so."""
        effects = {effect for call in use.calls for effect in call.directive.effects}
        if "write" in effects or effects <= {"read"} or any(call.holds_directives for call in use.calls):
            return False
        try:
            return self._parallel_commands or not any(call.commands() for call in use.calls)
        except DirectiveError:
            return False

    def _start(self, use: Use, record: Record) -> Job[list[Segment]]:
        if len(self._running) >= _CALLS_AT_ONCE:
            self._running.popleft().result()
        ctx = self.context(record)
        self._running.append(job := Job(lambda: self._caller.resolve(use, ctx)))
        return job

    def _add_if(self, node: If, parts: list[Part]) -> None:
        settled, outer = False, self._conditions
        for branch in node.branches:
            verdict = False if settled else self._decide(branch, parts)
            settled = settled or verdict is not False
            if verdict:
                self._add_nodes(branch.children, parts)
            elif not node.end:  # with no @endif, the rest of the file is likely not meant to be conditional
                parts.append(self._prose("".join(child.source for child in branch.children), branch.line + 1))
        parts.append(self._prose("", node.branches[0].line))  # marks where another machine may have text
        self._conditions = outer

    def _decide(self, branch: Branch, parts: list[Part]) -> bool | None:
        """None for a bad condition, which gives a warning and no branch at all."""
        if branch.condition is None:
            return True
        if isinstance(branch.condition, Invalid):
            parts.append(self._warning(branch.condition.diagnostic.message, branch.line))
            return None
        self._run.spend(1)
        ctx = self.context(self._run.own_record("if", self._files[-1], branch.line))
        self._conditions += (ctx.record,)
        try:
            return bool(decide(branch.condition, ctx, self._caller))
        except DirectiveError as error:
            ctx.warn(error.message, error.hint, code=error.code)
            parts.append(self._warning(f"@if: {error.message}", branch.line))
            return None
        finally:
            self._adopt(ctx.record)

    def _adopt(self, record: Record) -> None:
        """What a condition touched counts for the call that holds it, or else for the document."""
        if self._owner:
            self._owner.diagnostics += record.diagnostics
            self._owner.inputs += record.inputs
        else:
            self._run.document.diagnostics += record.diagnostics
            self._run.document.own_inputs += record.inputs

    def _prose(self, text: str, line: int) -> Segment:
        return Segment(
            self._run.redact(text, authored=True), self._owner, True, self._files[-1], line, self._conditions
        )

    def _warning(self, message: str, line: int, inline: bool = False) -> Segment:
        text = warning(self._run.redact(message), inline=inline) + ("" if inline else "\n")
        return Segment(text, self._owner, False, self._files[-1], line)
