"""One health check of each kind. Each gives a status, and the seconds it took where that means something."""

import time

from perseus_core import Context, DirectiveError, RefusedError
from perseus_directive_services.entries import Service
from perseus_directive_services.settings import TIMEOUT

Outcome = tuple[str, float | None]
_LONGEST_STATUS = 80


def check(service: Service, ctx: Context) -> Outcome:
    if not service.kind:
        return "— no check", None
    try:
        return _CHECKS[service.kind](service, ctx, ctx.config[TIMEOUT])
    except RefusedError as error:
        ctx.warn(error.message, error.hint, code=error.code)
        return "🔒 command not allowed" if service.kind == "command" else "🔒 remote blocked", None
    except DirectiveError as error:
        return f"❌ {error.message.rpartition(': ')[2]}", None


def _url(service: Service, ctx: Context, timeout: float) -> Outcome:
    import http.client  # noqa: F401 - loaded before the clock starts, or the first check would seem slow

    started = time.monotonic()
    status = ctx.http(service.target, timeout=timeout, max_bytes=0).status
    verdict = "✅" if 200 <= status < 300 else f"⚠ HTTP {status}" if status < 500 else f"❌ HTTP {status}"
    return verdict, time.monotonic() - started


def _port(service: Service, ctx: Context, timeout: float) -> Outcome:
    if not (service.target.isdecimal() and 0 < int(service.target[:6]) < 65536):
        raise DirectiveError(f"{service.target} is not a port")
    started = time.monotonic()
    ctx.connect(service.host, int(service.target), timeout=timeout)
    return "✅", time.monotonic() - started


def _docker(service: Service, ctx: Context, timeout: float) -> Outcome:
    argv = ["docker", "ps", "--filter", f"name={service.target}", "--format", "{{.Status}}"]
    try:
        result = ctx.run_trusted(argv, timeout=timeout)
    except DirectiveError:
        return "❌ docker is not installed", None
    if not result.ok:
        return "❌ docker does not answer", None
    return f"✅ {_first_line(result.stdout, ctx)}" if result.stdout.strip() else "❌ not running", None


def _command(service: Service, ctx: Context, timeout: float) -> Outcome:
    result = ctx.run(service.target, timeout=timeout)
    if result.timed_out:
        return f"❌ timed out after {timeout:g} s", None
    said = _first_line(result.stdout.strip() or result.stderr, ctx)
    return f"✅ {said}".rstrip() if result.ok else f"❌ {said or f'exit {result.code}'}", None


def _first_line(text: str, ctx: Context) -> str:
    return str(ctx.mask(text.strip().partition("\n")[0]))[:_LONGEST_STATUS]


_CHECKS = {"url": _url, "port": _port, "docker": _docker, "command": _command}
