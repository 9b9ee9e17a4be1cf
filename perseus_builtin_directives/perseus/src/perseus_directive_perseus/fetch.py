"""Asking a remote Perseus for its context, and believing the answer only if it checks out."""

import hashlib
import hmac
import json
from functools import partial

from perseus_core import Context, DirectiveError, HttpResponse, RefusedError
from perseus_directive_perseus import settings
from perseus_directive_perseus.address import API_PATH, Address

DEPTH_VARIABLE = "PERSEUS_REMOTE_DEPTH"
"""Set by `perseus serve` from the request's X-Perseus-Depth, so that servers which include each other stop."""
_MAX_DEPTH = 3
_SHORTEST_SECRET = 32
_GATE = "render.allow_remote_services_health"


def fetch(address: Address, ctx: Context) -> str:
    config, workspace = ctx.config, address.quoted_workspace
    if refusal := _closed_gate(ctx) or _unlisted(address, ctx):
        raise ctx.refuse(refusal)
    secret = _secret(ctx) if config[settings.VERIFY] else None
    headers = {"Accept": "application/json", "X-Perseus-Workspace": workspace, "X-Perseus-Depth": str(_depth(ctx))}
    response = ctx.http(
        f"{address.origin}{API_PATH}?workspace={workspace}",
        headers=headers | _authorization(address, ctx),
        timeout=config[settings.TIMEOUT],
        max_bytes=max(config[settings.MAX_BYTES], 1),
        redirects=max(config[settings.MAX_REDIRECTS], 0),
        on_redirect=partial(_check_redirect, address, ctx),
        public_only=_blocks_private(ctx),
        verify_tls=config[settings.TLS_VERIFY],
    )
    if response.status != 200:
        hint = f"put its token in {settings.TOKENS.key}, under {address.origin}" if response.status == 401 else ""
        raise DirectiveError(f"{address.authority} answered HTTP {response.status}", hint)
    if secret is not None:
        _check_signature(response, secret, address)
    return _resolved(response, address)


def _closed_gate(ctx: Context) -> RefusedError | None:
    if not ctx.config[settings.ENABLED]:
        return RefusedError(f"{settings.ENABLED.key} is off")
    if not ctx.config[ctx.config.settings[_GATE]]:  # for loopback too, which `ctx.http` would let pass
        return RefusedError(f"{_GATE} is off", "turn it on to read other contexts")
    if ctx.options.public_only and not ctx.call.literal:
        return RefusedError("this caller may not choose a URL")
    return None


def _unlisted(address: Address, ctx: Context) -> RefusedError | None:
    allowed = ctx.config[settings.ALLOWLIST]
    if allowed and not any(address.is_under(str(prefix)) for prefix in allowed):
        return RefusedError(f"{'/'.join([address.origin, *address.segments])} is not in {settings.ALLOWLIST.key}")
    return None


def _check_redirect(start: Address, ctx: Context, url: str) -> None:
    hop = Address.parse(url)
    refusal = _unlisted(hop, ctx)
    if hop.is_this_machine and not start.is_this_machine and _blocks_private(ctx):
        refusal = RefusedError(f"{start.authority} redirects to this machine")
    if (start.scheme, hop.scheme) == ("https", "http"):
        refusal = RefusedError(f"{start.authority} redirects from https to http")
    if refusal:
        raise ctx.refuse(refusal)


def _blocks_private(ctx: Context) -> bool:
    return bool(ctx.config[settings.BLOCK_PRIVATE] and not ctx.config[settings.ALLOW_INTERNAL])


def _depth(ctx: Context) -> int:
    so_far = ctx.peek_env(DEPTH_VARIABLE) or "0"
    if not so_far.isdecimal() or int(so_far) >= _MAX_DEPTH:
        raise DirectiveError(f"remote contexts are nested {_MAX_DEPTH} deep", "do two servers include each other?")
    return int(so_far) + 1


def _authorization(address: Address, ctx: Context) -> dict[str, str]:
    """Each token has its own server, so that no source can send it elsewhere."""
    tokens = (token for prefix, token in ctx.config[settings.TOKENS].items() if address.is_under(str(prefix)))
    return {"Authorization": f"Bearer {str(token).strip()}"} if (token := next(tokens, None)) else {}


def _secret(ctx: Context) -> bytes:
    secret: str = ctx.config[settings.SECRET]
    if len(secret) < _SHORTEST_SECRET:
        cure = f"give both sides the same one, or turn {settings.VERIFY.key} off"
        raise DirectiveError(f"{settings.SECRET.key} needs at least {_SHORTEST_SECRET} characters", cure)
    return secret.encode()


def _check_signature(response: HttpResponse, secret: bytes, address: Address) -> None:
    claimed = response.headers.get("x-perseus-signature", "").strip().lower()
    if not hmac.compare_digest(claimed.encode(), hmac.new(secret, response.body, "sha256").hexdigest().encode()):
        flaw = "a wrong signature" if claimed else "no signature"
        cure = f"both sides need the same {settings.SECRET.key}"
        raise DirectiveError(f"the answer from {address.authority} has {flaw}", cure)


def _resolved(response: HttpResponse, address: Address) -> str:
    try:
        answer = json.loads(response.body)
        content: bytes = answer["resolved"].encode("utf-8", "replace")
        digest = (answer.get("integrity") or {}).get("sha256")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise DirectiveError(f"the answer from {address.authority} is not a Perseus context") from None
    if digest and digest != hashlib.sha256(content).hexdigest():
        raise DirectiveError(f"the answer from {address.authority} does not match its own SHA-256")
    return content.decode()
