"""One render, from the source to the finished document."""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import Any

from perseus_core.context.context import Context, SourceContext
from perseus_core.directive import Call, Directive
from perseus_core.document import Document, Input, Record
from perseus_core.errors import ArgumentError
from perseus_core.rendering.calls import Caller, warning
from perseus_core.rendering.evaluator import Evaluator
from perseus_core.rendering.finishing import finish
from perseus_core.rendering.run import Run
from perseus_core.rendering.sources import SourceReader
from perseus_core.syntax.binding import Signature
from perseus_core.syntax.nodes import Use


class Render:
    """Wires one run's parts together. Each method is used once."""

    def __init__(self, run: Run, record: Record | None = None) -> None:
        self._engine = run.engine
        self._run = run
        self._caller = Caller(run)
        self.context = Context(run, record or run.own_record())
        self.sources = SourceReader(run, SourceContext(run, self.context.record))
        top = run.document.source and run.document.source.resolve()
        self.evaluator = self.context.evaluator = Evaluator(run, self._caller, self.sources, (top,), None)

    def document(self, text: str | None) -> Document:
        engine, document = self._engine, self._run.document
        if text is None:
            assert document.source is not None
            text = self.sources.read(document.source)
        tree = self.sources.parse(text, document.source)
        document.live = tree.live
        document.segments = self.evaluator.evaluate(tree.nodes)
        self._caller.finish()
        configs = [Input("file", str(file), seen) for file, seen in engine.config.stamps.items()]
        document.own_inputs += [*self.context.record.inputs, *configs]
        finish(self._run)
        own = [*engine.config.diagnostics, *self.context.record.diagnostics, *tree.diagnostics]
        of_calls = [diagnostic for record in document.records for diagnostic in record.diagnostics]
        document.diagnostics = list(dict.fromkeys([*own, *document.diagnostics, *of_calls, *engine.plugins.failures]))
        document.duration_ms = (time.time() - document.started) * 1000
        return document

    def invocation(self, directive: Directive, values: Mapping[str, Any], body: str) -> Record:
        call = Call(directive, {}, " ".join(f"{name}={value}" for name, value in values.items()))
        call.body = body
        ctx = self.evaluator.context(record := Record(call, call.text, self._run.redact, directive.tier))
        record.plugin = self._engine.directives.origin(directive).name
        try:
            call.arguments = Signature(directive).bind_values(values)
        except ArgumentError as error:
            ctx.warn(error.message, error.hint, code=error.code)
            record.failed, record.output = True, warning(record.diagnostics[-1].message)
            return record
        self._caller.resolve(Use([call], "", 0, call.text), ctx)
        self._caller.finish()
        for inner in self._run.document.records:
            record.diagnostics += inner.diagnostics
            record.inputs += inner.inputs
        return record
