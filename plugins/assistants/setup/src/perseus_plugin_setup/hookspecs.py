"""The extension point of `perseus quickstart`."""
# mypy: disable-error-code="empty-body"

from collections.abc import Iterable

from perseus_core import Engine, hookspec


@hookspec
def perseus_prepare(engine: Engine) -> Iterable[str]:
    """Group `perseus.setup`: do slow work before the first hook runs, outside the workspace. Gives lines to print."""
