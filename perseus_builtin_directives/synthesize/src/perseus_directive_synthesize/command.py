"""`perseus synthesize`."""

from pathlib import Path

import click

from perseus_core import (
    PerseusError,
    echo_json,
    echo_text,
    hookimpl,
    json_option,
    listed_under,
    open_engine,
    report,
    workspace_option,
)


@listed_under("Authoring")
@click.command()
@click.argument("question")
@click.option("--source", "sources", multiple=True, required=True, metavar="FILE", help="A file to cite. Repeatable.")
@click.option("--consistency-mode", is_flag=True, help="Look for contradictions between the sources.")
@click.option("--enable-generation", is_flag=True, help="Ask the model, as generation.enabled does.")
@click.option("--model", metavar="NAME", help="The model for this run.")
@click.option("--model-url", metavar="URL", help="The endpoint for this run.")
@workspace_option
@json_option
def synthesize(
    question: str,
    sources: tuple[str, ...],
    consistency_mode: bool,
    enable_generation: bool,
    model: str | None,
    model_url: str | None,
    workspace: Path | None,
    as_json: bool,
) -> None:
    """Answer a question from files, with checked quotes.

    Without generation.enabled and a model, it prints a cited prompt for you to use elsewhere.
    """
    overrides = {"llm": {"model": model, "url": model_url}, "generation": {"enabled": enable_generation or None}}
    engine = open_engine(workspace, overrides=overrides)
    names = [str(Path(name).absolute()) if not workspace and Path(name).exists() else name for name in sources]
    record = engine.invoke("synthesize", {"question": question, "source": names, "consistency_mode": consistency_mode})
    if record.failed:
        failure = record.diagnostics[-1]
        raise PerseusError(failure.message.removeprefix("@synthesize: "), failure.hint)
    report([*engine.config.diagnostics, *record.diagnostics])
    if as_json:
        echo_json(record.data)
    else:
        echo_text(record.output + "\n")


@hookimpl
def perseus_commands() -> list[click.Command]:
    return [synthesize]
