"""From a question and its sources to a cited prompt, or to checked claims."""

from collections import Counter
from typing import Any

from perseus_core import ArgumentError, Call, Context, Output, code_span
from perseus_directive_synthesize import settings
from perseus_directive_synthesize.claims import Claim, check_claim
from perseus_directive_synthesize.prompt import answer_schema, cited_prompt
from perseus_directive_synthesize.sources import Source, read_sources
from perseus_plugin_llm import Model, ModelError, configured_model

_TOKENS_PER_CLAIM = 200


def synthesize(call: Call, ctx: Context) -> Output:
    question, compare = " ".join(call["question"].split()), call["consistency_mode"]
    sources = read_sources([*(call["source"] or ()), *_body_sources(call.body)], ctx)
    if not question:
        raise ArgumentError("the question is empty")
    if len(sources) < 1 + compare:
        problem = "comparing needs two sources" if compare else "there is no source"
        raise ArgumentError(problem, "name files with source=a.md,b.md, or one a line in the body")
    prompt = cited_prompt(question, sources, ctx.config[settings.MAX_CLAIMS], compare=compare)
    heading = f"### {call['label'] or question}"
    data: dict[str, Any] = {
        "question": question,
        "consistency_mode": compare,
        "generated": False,
        "model": {"model": None},
        "claims": [],
        "dropped_claims": [],
        "sources": [source.describe() for source in sources],
        "prompt": prompt,
    }
    try:
        model, claims = _generate(prompt, sources, ctx, compare=compare)
    except ModelError as error:
        footer = f"This is a prompt and not an answer, because {error}."
        return Output(f"{heading}\n\n{prompt}\n\n{footer}", data=data | {"footer": footer})
    kept = [claim for claim in claims if not claim.fault][: ctx.config[settings.MAX_CLAIMS]]
    dropped = [claim for claim in claims if claim.fault]
    footer = _footer(model, dropped)
    data |= {"generated": True, "model": {"model": model.name}, "footer": footer}
    data |= {"claims": [one.describe() for one in kept], "dropped_claims": [one.describe() for one in dropped]}
    listing = "\n".join(map(_shown, kept)) or "The model made no claim that a quote from the sources backs."
    return Output(f"{heading}\n\n{listing}\n\n{footer}", data=data)


def _body_sources(body: str) -> list[str]:
    names = (line.strip().removeprefix("- ").strip("\"' ") for line in body.splitlines())
    return [name for name in names if name and not name.startswith("#")]


def _generate(prompt: str, sources: list[Source], ctx: Context, *, compare: bool) -> tuple[Model, list[Claim]]:
    if not ctx.config[settings.ENABLED]:
        raise ModelError(f"{settings.ENABLED.key} is off")
    limit = ctx.config[settings.MAX_CLAIMS]
    try:
        model = configured_model(ctx)
        offered = model.ask(ctx, prompt, answer_schema(sources, limit), max_tokens=limit * _TOKENS_PER_CLAIM)["claims"]
        if not isinstance(offered, list):
            raise ModelError("the model's reply has no list of claims")
    except ModelError as error:
        ctx.warn(f"no model answered, because {error}", "the prompt is shown instead", code="model")
        raise
    return model, list(dict.fromkeys(check_claim(claim, sources, compare=compare) for claim in offered))


def _shown(claim: Claim) -> str:
    quotes = (f"  - {code_span(citation.place)}: {code_span(citation.quote)}" for citation in claim.citations)
    return "\n".join([f"- {claim.text}", *quotes])


def _footer(model: Model, dropped: list[Claim]) -> str:
    faults = ", ".join(f"{count} with {fault}" for fault, count in Counter(claim.fault for claim in dropped).items())
    origin = f"Written by the model {code_span(model.name)}. Quotes are checked against the sources; reasoning is not."
    return f"{origin} Dropped: {faults}." if dropped else origin
