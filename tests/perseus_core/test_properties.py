import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from perseus_core import Text

FRAGMENTS = [
    "@if ", "@elif ", "@else", "@endif", "@end", "@read ", "@env ", "@date", "@prompt", "@services",
    "@validate schema=s",
    "@cache ", "@tier:", "@{", "}", "env.set A", " and ", "(", '"', "'", "\\", "|", "=", "`", "```",
    "~~~", "- a: b", " ", "é",
    "\n", "\n", "\n", "\n",
]  # fmt: skip
DATA = [
    "```",
    "````",
    "~~~",
    "<!--",
    "-->",
    "<script>",
    "<pre",
    "|",
    "`",
    " ",
    "  ",
    "- ",
    "x",
    "\n",
    "\n",
    '@query "touch ran"',
]


def made_of(fragments):
    return st.lists(
        st.sampled_from(fragments) | st.text(st.characters(codec="utf-8", exclude_characters="\r\0"), max_size=2),
        max_size=30,
    ).map("".join)


@given(body=made_of(FRAGMENTS))
def test_the_parser_never_raises_and_never_loses_text(project, body):
    (tree,) = project.engine().survey(text=f"@perseus\n{body}").trees
    assert "".join(node.source for node in tree.nodes) == body


@given(body=made_of([*FRAGMENTS, "@macro m %a%\n", "@macro n\n", "@endmacro\n", "@m ", "@n", "%a%"]))
def test_any_source_renders_and_keeps_its_last_words(project, body):
    assert (
        project.engine().render(text=f"@perseus\n{body}\n@end\n\nThe last words.\n").text.count("The last words.") == 1
    )


@given(body=made_of([fragment for fragment in FRAGMENTS if "@" not in fragment] + ["a@b.c", "@alice"]))
def test_text_without_directives_comes_out_unchanged(project, body):
    engine = project.engine()
    assert all(isinstance(node, Text) for node in engine.survey(text=f"@perseus\n{body}").trees[0].nodes)
    assert engine.render(text=f"@perseus\n{body}").text == body


@pytest.mark.parametrize(
    "line", ["@read f", "@env V", "@{env V}", "@env V | @env fallback=x", "| a |\n|---|\n| @{env V} |"]
)
@given(data=made_of(DATA))
def test_data_never_runs_and_never_breaks_the_structure(project, line, data):
    project.open_gates()
    project.write("f", data)
    project.env["V"] = data
    tokens = MarkdownIt("commonmark").enable("table").parse(project.render(f"{line}\n\n# The end\n").text)
    assert [(token.type, token.level) for token in tokens[-3:-1]] == [("heading_open", 0), ("inline", 1)]
    assert tokens[-2].content == "The end"
    assert not (project.root / "ran").exists()


@given(
    parts=st.lists(st.sampled_from(["..", ".", "", "~", "in", "out", "up", "loop", "project", "private"]), max_size=6)
)
def test_no_path_leaves_the_workspace(project, parts):
    project.write("../private/f", "private text")
    project.write("../f", "private text")
    project.write("in/f", "public")
    for name, target in {"out": "../private", "in/up": "../..", "loop": "loop"}.items():
        if not (project.root / name).is_symlink():
            (project.root / name).symlink_to(target)
    assert "private text" not in project.invoke("read", path="/".join([*parts, "f"])).output


@given(
    secret=st.text("abcdefXYZ0123456789&!%+/", min_size=10, max_size=30).map("Q7".__add__),
    key=st.sampled_from(["DB_PASSWORD", "apiKey", "client-secret", "AUTH_TOKEN"]),
    form=st.sampled_from(["{}={}", 'export {}="{}"', "{}: {}", '{{"{}": "{}"}}', "  {} = '{}'"]),
)
def test_a_planted_secret_reaches_no_output_and_no_file_that_we_write(project, secret, key, form):
    project.write("f", form.format(key, secret))
    project.env["SOME_TOKEN"], project.env["ECHO"] = secret[::-1], f"<{secret[::-1]}>"
    document = project.render(f"@read f @cache\n@include f\n@read f path={key}\n@list f\n@env ECHO @cache\n")
    written = (file.read_text() for file in project.perseus_home.rglob("*") if file.is_file())
    for text in itertools.chain([document.text, str(document.trace())], written):
        assert secret not in text
        assert secret[::-1] not in text
