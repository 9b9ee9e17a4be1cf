"""`@skills`: the skills of every assistant, with their age."""

from perseus_core import Call, Context, Directive, Param, code_span, hookimpl, table
from perseus_plugin_records import excerpt
from perseus_plugin_skills import STALE_DAYS, Skill, find_skills

_DESCRIPTION_LENGTH = 60


def resolve(call: Call, ctx: Context) -> str:
    wanted = [name.casefold().strip("/") for name in call["category"]]
    skills = [skill for skill in find_skills(ctx) if not wanted or "all" in wanted or _is_in(skill, wanted)]
    if not skills:
        return "No skills in that category." if wanted else "No skills."
    shown = skills[: call["limit"]]
    rows = [
        (code_span(skill.label), excerpt(ctx, skill.description, _DESCRIPTION_LENGTH), _updated(skill, call, ctx))
        for skill in shown
    ]
    more = f"\n\n… and {len(skills) - len(shown)} more." if len(shown) < len(skills) else ""
    return table(("Skill", "Description", "Last updated"), rows) + more


def _is_in(skill: Skill, categories: list[str]) -> bool:
    return any(f"{skill.label.casefold()}/".startswith(f"{category}/") for category in categories)


def _updated(skill: Skill, call: Call, ctx: Context) -> str:
    is_stale = call["flag_stale"] and skill.age_days > ctx.config[STALE_DAYS]
    return f"{skill.age_days}d ago" + (" ⚠ stale" if is_stale else "")


@hookimpl
def perseus_directives() -> list[Directive]:
    params = (
        Param("flag_stale", bool, default=False, help="Mark those not updated lately"),
        Param("category", list, default=(), aliases=("include",), help="Only these categories"),
        Param("limit", int, default=None, minimum=1, help="Most skills to show"),
    )
    examples = ("@skills", "@skills flag_stale=true category=devops,github limit=20")
    return [Directive("skills", resolve, "List installed skills", params, tier=2, examples=examples, volatile=True)]
