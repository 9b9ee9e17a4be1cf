"""How a hook names a failure on stderr, where `doctor` looks for it."""

import sys

from perseus_core import visible
from perseus_plugin_conversation.settings import FAILURE_PREFIX


def print_failure(cause: str) -> None:
    print(FAILURE_PREFIX + visible(cause), file=sys.stderr, flush=True)
