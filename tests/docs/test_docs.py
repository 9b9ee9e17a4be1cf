import re

import pytest

from tests.docs.reference import pages
from tests.support import ROOT
from tests.surface.record import hookspecs

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
INDEX = ROOT / "docs/README.md"
PLUGIN_API = "".join((ROOT / "docs" / name).read_text("utf-8") for name in ("plugins.md", "extending.md"))


def links_of(page):
    prose = re.sub(r"(?ms)^(`{3,}).*?^\1|`[^`\n]*`", "", page.read_text("utf-8"))
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", prose):
        yield (page.parent / target).resolve() if target else page, anchor


def test_the_reference_is_current():
    stale = [file.name for file, text in pages().items() if file.read_text("utf-8") != text]
    assert stale == [], "run `python -m tests.docs.reference`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in links_of(page):
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_every_page_is_linked():
    assert set(PAGES[1:]) - {target for page in PAGES for target, _ in links_of(page) if target != page} == set()


def test_the_readme_leads_to_an_index_of_every_page():
    assert (INDEX, "") in links_of(PAGES[0])
    manual = {page for page in PAGES[1:] if page.parent.name != "benchmarks"}
    assert manual - {target for target, _ in links_of(INDEX)} == {INDEX}


def test_every_hook_is_documented():
    assert [name for name, _ in hookspecs() if name not in PLUGIN_API] == []


def test_the_tutorial_shows_the_real_plugin():
    code = (ROOT / "plugins/example_pack/src/perseus_example_pack/__init__.py").read_text("utf-8")
    assert code in (ROOT / "docs/plugins.md").read_text("utf-8")


def test_ci_calls_the_readmes_test_command():
    (command,) = re.findall(r"(?m)^python3 .*pytest.*$", (ROOT / "README.md").read_text("utf-8"))
    assert command in (ROOT / ".ci/run").read_text("utf-8").splitlines()
