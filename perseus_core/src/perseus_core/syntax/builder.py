"""Assembling nodes into nested branches."""

from perseus_core.errors import LimitError, PerseusError
from perseus_core.syntax.nodes import Branch, If, Node, Text
from perseus_core.syntax.uses import UseReader


class TreeBuilder:
    """Collects nodes into the innermost open branch, joining neighbouring text."""

    def __init__(self, reader: UseReader, max_nesting: int) -> None:
        self.open: list[list[Branch]] = []
        self._reader = reader
        self._max_nesting = max_nesting
        self._top: list[Node] = []
        self._current = self._top
        self._text: list[str] = []
        self._text_line = 0

    def add_text(self, text: str, number: int) -> None:
        if text:
            if not self._text:
                self._text_line = number
            self._text.append(text)

    def add(self, node: Node) -> None:
        if self._text:
            self._flush()
        self._current.append(node)

    def takes_branch(self) -> bool:
        return bool(self.open) and self.open[-1][-1].condition is not None

    def begin(self, branch: Branch, *, new_block: bool) -> None:
        self._flush()
        if new_block:
            self.open.append([])
        if len(self.open) > self._max_nesting:
            message = f"@if nests deeper than the limit of {self._max_nesting} (render.max_nesting)"
            raise LimitError(message, "flatten the conditions", file=self._reader.file, line=branch.line)
        self.open[-1].append(branch)
        self._current = branch.children

    def close(self, end: str) -> None:
        self._flush()
        branches = self.open.pop()
        self._current = self.open[-1][-1].children if self.open else self._top
        if not end:
            error = PerseusError(f"@if on line {branches[0].line} is never closed", "add @endif")
            error.code = "unclosed"
            self._current.append(self._reader.invalid(error, "", branches[0].line))
        self._current.append(If(branches, end))

    def finish(self) -> list[Node]:
        while self.open:
            self.close("")
        self._flush()
        return self._top

    def _flush(self) -> None:
        if self._text:
            self._current.append(Text("".join(self._text), self._text_line))
            self._text = []
