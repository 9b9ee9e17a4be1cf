"""Building the index during `perseus quickstart`, so that the very first prompt can get an offer."""

from collections.abc import Iterator
from contextlib import suppress

from perseus_core import DirectiveError, Engine, hookimpl
from perseus_plugin_code_index import with_index
from perseus_plugin_find.settings import may_index_unasked

_SECONDS = 10


@hookimpl
def perseus_prepare(engine: Engine) -> Iterator[str]:
    if may_index_unasked(engine):
        with suppress(DirectiveError):  # `perseus find` names the cause
            if not with_index(engine.context(), _SECONDS, lambda index: index.is_current):
                yield "The code is indexed in part. Hooks do the rest bit by bit, and `perseus find WORD` at once."
