"""`@git`: the branch, the changed files and recent commits. It needs no gate."""

from perseus_core import Call, Context, Directive, DirectiveError, Output, Param, code_span, git_root, hookimpl, visible

_SHOWN_FILES = 20
_LONGEST_SUBJECT = 120


def resolve(call: Call, ctx: Context) -> str | Output:
    if git_root(ctx.workspace) is None:
        ctx.track(ctx.workspace / ".git")
        return "Not a git repository."
    show = call["show"]
    lines, branch = [], ""
    if "status" in show or "branch" in show:
        untracked = "--untracked-files=normal" if "status" in show else "--untracked-files=no"
        heading, *changes = _git(ctx, "status", "--porcelain", "--branch", untracked).rstrip("\n").split("\n")
        branch, about = _branch(heading.removeprefix("## "), ctx)
        if "branch" in show:
            lines.append(f"- Branch: {code_span(branch)}{about}")
        if "status" in show:
            lines.append(_changes(changes))
    if "log" in show:
        lines += _commits(ctx, call["count"])
    # In a sentence, the branch alone is its name.
    return Output("\n".join(lines), raw=branch if list(show) == ["branch"] else None)


def _git(ctx: Context, *arguments: str) -> str:
    result = ctx.git(*arguments)
    if not result.ok and not result.truncated:
        cause = "it timed out" if result.timed_out else result.stderr.strip().partition("\n")[0]
        raise DirectiveError(f"git {arguments[0]} failed: {cause}")
    return result.stdout


def _branch(heading: str, ctx: Context) -> tuple[str, str]:
    if heading.startswith("No commits yet on "):
        return heading.rpartition(" ")[2], ""
    if heading.startswith("HEAD (no branch)"):
        return _git(ctx, "rev-parse", "--short", "HEAD").strip(), " (detached)"
    names, _, distance = heading.partition(" [")
    branch, _, upstream = names.partition("...")
    return branch, f" ({code_span(upstream)}: {distance.rstrip(']') or 'in step'})" if upstream else ""


def _changes(changes: list[str]) -> str:
    if not changes:
        return "- Working tree: clean"
    files = [code_span(f"{change[:2].strip()} {visible(change[3:])}") for change in changes[:_SHOWN_FILES]]
    more = f" and {len(changes) - _SHOWN_FILES} more" if len(changes) > _SHOWN_FILES else ""
    return f"- Changed files ({len(changes)}): {', '.join(files)}{more}"


def _commits(ctx: Context, count: int) -> list[str]:
    log = _git(ctx, "log", f"--max-count={count}", "--format=%h %s", "--ignore-missing", "HEAD", "--")
    subjects = [
        line if len(line) <= _LONGEST_SUBJECT else f"{ctx.mask(line)[:_LONGEST_SUBJECT]}…" for line in log.split("\n")
    ]
    commits = [f"  - {code_span(subject)}" for subject in subjects if subject]
    return ["- Recent commits:", *commits] if commits else ["- No commits yet"]


@hookimpl
def perseus_directives() -> list[Directive]:
    parts = ("branch", "status", "log")
    params = (
        Param("show", list, default=parts, choices=parts, help="Which parts to show"),
        Param("count", int, default=5, minimum=1, maximum=1000, help="Number of commits"),
    )
    examples = ("@git", "@git show=branch,log count=3", "We are on @{git show=branch}.")
    return [Directive("git", resolve, "Show the branch, changed files and recent commits", params, examples=examples)]
