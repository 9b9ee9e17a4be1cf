from perseus_plugin_hosts import HOSTS, Limit, fit

CLAUDE = HOSTS["claude-code"]


def numbered(count, word="line"):
    return "".join(f"{word} {number} of some file that is read\n" for number in range(count))


def test_a_hooks_cap_is_kept_with_a_notice(project):
    project.write("big.txt", numbered(360))
    document = project.render("@read big.txt\nNever push to main.\n")
    assert len(document.text) > 12_000
    text = fit(document, CLAUDE, CLAUDE.hook.cap).text
    assert 9_800 < len(text) < 10_000
    assert "`@read big.txt` left out to fit Claude Code; `perseus render .perseus/context.md` prints it all" in text
    assert text.endswith("\n\nNever push to main.\n")


def test_a_hard_limit_cuts_the_authors_text_as_a_last_resort(project):
    document = project.render(f"```\n{numbered(100)}```\n")
    fitted = fit(document, CLAUDE, Limit(1000, "bytes"), hard=True)
    assert 900 < len(fitted.text.encode()) < 1000
    assert "\n```\n> ✂ The rest is left out" in fitted.text
    assert [one.code for one in fitted.diagnostics] == ["too-long"]
