"""`perseus serve`."""

from pathlib import Path

import click

from perseus_core import UsageError, build_cli, hookimpl, listed_under, open_engine, report, workspace_option

TOKEN_VARIABLE = "PERSEUS_SERVE_TOKEN"


@listed_under("Servers")
@click.command()
@workspace_option
@click.option("--port", type=click.IntRange(0, 65535), default=7991, show_default=True, help="0 takes a free one.")
@click.option("--host", help="The address to listen on. Default: serve.bind_host, else 127.0.0.1.")
@click.option("--i-understand-no-auth", "insecure", is_flag=True, help="Listen beyond loopback without a token.")
@click.option("--generate-token", is_flag=True, help="Print a token for serve.auth_token, and exit.")
@click.option("--lsp", is_flag=True, help="Run the language server instead.")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # editors add it by themselves
def serve(workspace: Path | None, port: int, host: str | None, insecure: bool, generate_token: bool, lsp: bool) -> None:
    """Show the context in a browser, and offer it to other machines."""
    if generate_token:
        import secrets

        click.echo(secrets.token_urlsafe(32))
    elif lsp:
        _hand_over_to_lsp(workspace)
    else:
        _listen(workspace, host, port, insecure)


def _hand_over_to_lsp(workspace: Path | None) -> None:
    context = click.get_current_context()
    command = build_cli().get_command(context, "lsp")
    if command is None:
        raise UsageError("the language server is not installed", "install again with the extra: '.[lsp]'")
    context.invoke(command, workspace=workspace)


def _listen(workspace: Path | None, host: str | None, port: int, insecure: bool) -> None:
    from perseus_mcp import Listener, is_loopback, listen
    from perseus_plugin_serve import settings
    from perseus_plugin_serve.app import View

    engine = open_engine(workspace)
    config = engine.config
    host = host or config[settings.BIND_HOST]
    listener = Listener(
        port,
        host,
        engine.environ.get(TOKEN_VARIABLE) or config[settings.TOKEN],
        allow_no_auth=is_loopback(host) or insecure or config[settings.INSECURE],
        no_token_hint=f"set {TOKEN_VARIABLE} or {settings.TOKEN.key}, or pass --i-understand-no-auth",
        allowed_hosts=tuple(map(str, config[settings.HOSTS])),
        browser_login=True,
    )
    report(config.diagnostics)
    listen(View(engine, needs_token=bool(listener.token)).app, listener, "perseus serve")


@hookimpl
def perseus_commands() -> list[click.Command]:
    return [serve]
