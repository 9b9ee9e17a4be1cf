"""The answer to an outright question: `@relevant`, `perseus_relevant` and `perseus find`."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from perseus_core import ArgumentError, Context, Output, code_span, visible
from perseus_plugin_code_index import Index, with_index
from perseus_plugin_find.finding import may_show, rank_for, text_of
from perseus_plugin_find.handovers import edited_in, handovers_for
from perseus_plugin_find.pairing import tests_for
from perseus_plugin_find.places import places_in
from perseus_plugin_find.ranking import Ranking
from perseus_plugin_find.reasons import reasons
from perseus_plugin_find.task import Task

_UNFINISHED = "The index is still being built, so files may be missing. Ask again, or run `perseus find` to finish it."
_UNSURE = "These are weak matches. An identifier, a path or an error message would narrow them."
_SURE_ENOUGH = 0.3


def relevant_files(ctx: Context, query: str, limit: int) -> Output:
    """The files for a task, best first, as a list in markdown and as data."""
    if not query.strip():
        raise ArgumentError("the task is empty", 'say what you want to do, as in "retry failed uploads"')

    def answer(index: Index) -> Output:
        ranking = rank_for(ctx, index, Task.of(query), edited_in(handovers_for(ctx)))
        files = list(islice(_described(ctx, index, ranking), limit))
        text = "\n".join(f"{place}. {_line(file)}" for place, file in enumerate(files, 1))
        if not index.is_current:
            ctx.skip_cache()
            text += f"\n\n{_UNFINISHED}"
        elif not files:
            text = "No file matches the words of this task."
        elif not ranking.files[0].named and ranking.confidence() < _SURE_ENOUGH:
            text += f"\n\n{_UNSURE}"
        return Output(
            text.strip(), "\n".join(file["path"] for file in files), {"files": files, "complete": index.is_current}
        )

    return with_index(ctx, ctx.time_left() / 2, answer)


def _described(ctx: Context, index: Index, ranking: Ranking) -> Iterator[dict[str, Any]]:
    shown_tests = set()
    for one in ranking.matches():
        path = one.file.path
        if (path in shown_tests and not one.named) or not may_show(ctx, path):
            continue
        test = next((test for test in tests_for(index, one.file) if may_show(ctx, test)), "")
        shown_tests.add(test)
        yield {
            "path": visible(path),
            "definitions": [place._asdict() for place in places_in(index, ranking, one, text_of(ctx, path))],
            "test": visible(test) or None,
            "why": reasons(index, ranking, one),
        }


def _line(file: dict[str, Any]) -> str:
    places = ", ".join(
        f"{code_span(one['name'])}:{one['line']}" if one["name"] else f"line {one['line']}"
        for one in file["definitions"]
    )
    test = f" Test: {code_span(file['test'])}" if file["test"] else ""
    return f"{code_span(file['path'])}{f' at {places}' if places else ''} ({file['why']}).{test}"
