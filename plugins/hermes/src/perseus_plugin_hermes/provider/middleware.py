"""The `tool_execution` middleware. Hermes runs the tool when a middleware raises, so this blocks by returning."""

import json
import logging
import threading
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from . import host
from .action import Action
from .guard import Guard, ToolCall, outcome_of
from .settings import Settings, load_settings

logger = logging.getLogger(__name__)

_KIND = "tool_execution"
# On its concurrent path Hermes passes one call through the middleware twice, the second inside the first.
_admitted: ContextVar[tuple[str, str] | None] = ContextVar("perseus_admitted_call", default=None)


class AuthorityMiddleware:
    """One serves the whole process: its subagents, its cron jobs and each profile of a gateway."""

    def __init__(self) -> None:
        self._guards: dict[Settings, Guard] = {}
        self._enforced: set[Path] = set()
        self._lock = threading.Lock()

    def current_settings(self) -> Settings:
        """`enforce` lasts until Hermes exits, so that editing or breaking config.yaml cannot lift it."""
        settings, home = load_settings(), host.home()
        if settings.authority_mode == "enforce":
            self._enforced.add(home)
        return settings._replace(authority_mode="enforce") if home in self._enforced else settings

    def __call__(self, tool_name: str, args: Any, next_call: Callable[[Any], Any], **context: Any) -> Any:
        mode = "enforce" if self._enforced else "shadow"
        try:
            settings = self.current_settings()
            mode = settings.authority_mode
            call = ToolCall(tool_name, args)
            identity = (str(context.get("tool_call_id")), call.hash)
            guard = None if mode == "off" or _admitted.get() == identity else self._guard_for(settings)
            actions = guard.admit(call, str(context.get("task_id") or "")) if guard else []
        except Exception as error:  # noqa: BLE001 - whatever went wrong, the mode decides
            if mode not in ("off", "shadow"):
                return json.dumps({"error": f"Blocked by Perseus authority: {error}. The tool did not run."})
            logger.warning("Perseus authority (shadow) failed on %s: %s", tool_name, error)
            guard = None
        if guard is None:
            return next_call(args)
        return _run(guard, actions, identity, lambda: next_call(args))

    def _guard_for(self, settings: Settings) -> Guard:
        with self._lock:
            if settings not in self._guards:
                self._guards[settings] = Guard(settings)
            return self._guards[settings]


def _run(guard: Guard, actions: list[Action], identity: tuple[str, str], tool: Callable[[], Any]) -> Any:
    outer = _admitted.set(identity)
    try:
        result = tool()
    except BaseException as error:
        guard.finish(actions, "failed", str(error))
        raise
    finally:
        _admitted.reset(outer)
    guard.finish(actions, outcome_of(result), result)
    return result


class _LastingMiddleware(dict[str, list[Any]]):
    """Hermes empties its middleware when it looks for plugins again, which a tool call can bring about."""

    def __init__(self, existing: dict[str, list[Any]], authority: AuthorityMiddleware) -> None:
        super().__init__(existing)
        self.perseus_authority = authority
        self.setdefault(_KIND, []).append(authority)

    def clear(self) -> None:
        # Never empty, even for a moment: another thread may be starting a tool.
        self[_KIND] = [self.perseus_authority]
        for kind in self.keys() - {_KIND}:
            del self[kind]


def install_middleware() -> None:
    """Hermes imports this folder once for each of its two loaders, so an earlier install is found by name."""
    manager = host.plugin_manager()
    if not hasattr(manager._middleware, "perseus_authority"):
        manager._middleware = _LastingMiddleware(manager._middleware, AuthorityMiddleware())
    manager._middleware.perseus_authority.current_settings()
