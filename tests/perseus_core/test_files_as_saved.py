import io
import json

import pytest
from dotenv import dotenv_values
from hypothesis import given, settings
from hypothesis import strategies as st

from perseus_core import parse_data
from perseus_core.files.data import DEFAULT_LIMITS
from perseus_core.files.plain_yaml import NotPlainError, read_plain
from perseus_core.files.yaml_reader import YamlReader

SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_source_config_and_data_read_as_the_clean_file_under_the_c_locale(project, form):
    save = SAVED_AS[form]
    project.env["LC_ALL"] = "C"
    project.write(project.source, save("@perseus\ncafé\n@name\n@read d.json path=a\n"))
    project.write(".perseus/config.yaml", save('directives:\n  aliases:\n    "@name": "@read .env key=N"\n'))
    project.write(".env", save("N=rené\n"))
    project.write("d.json", save('{"a": "é"}\n'))
    done = project.cli("render", "--strict")
    assert done.stdout == "café\nrené\né\n"
    assert ("Windows-1252" in done.stderr) == (form == "windows-1252")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("export K=ok", "ok"),
        ('K="ok" # note', "ok"),
        ("K=ok # note", "ok"),
        ('K="one\ntwo"', "one\ntwo"),
        ("K=first\nK=ok", "ok"),
        ("K=${HOME}", "${HOME}"),
    ],
)
def test_dotenv_rules(project, text, value):
    project.write(".env", text + "\n")
    assert project.render("@read .env key=K").text == value + "\n"


@given(st.text("AB_=#\n 1/:.\"'", max_size=20))
def test_plain_dotenv_files_read_as_python_dotenv_reads_them(text):
    expected = dotenv_values(stream=io.StringIO(text), interpolate=False)
    assert parse_data(text, "dotenv") == {key: value for key, value in expected.items() if value is not None}


@pytest.mark.parametrize("written", ["3.10", "NO", "22:22", "01234", "2024-01-02", "1e3", "0x1F", "1_000"])
@pytest.mark.parametrize("key", ["on", "8080", "a.b"])
def test_yaml_scalars_and_keys_stay_as_written(project, key, written):
    project.write("c.yaml", f"{key}: {written}\n")
    assert project.render(f"@read c.yaml path={key}").text == written + "\n"


YAML_VALUES = st.lists(
    st.sampled_from([*"a1 0.-#:'\"[],~/e_\\", "no", "true", "Null", "inf", " #", ", ", "1.5", "é"]), max_size=3
).map("".join)
YAML_LINES = st.tuples(
    st.sampled_from(["", "", "  ", "  ", "    ", " "]), st.sampled_from(["a:", "b: ", "on: ", "- ", "#"]), YAML_VALUES
)


@settings(max_examples=1500)
@given(st.lists(YAML_LINES.map("".join), max_size=4), st.booleans())
def test_plain_yaml_reads_as_the_real_parser_reads_it(lines, as_written):
    text = "\n".join(["top:", *lines])
    try:
        plain = read_plain(text, as_written)
    except NotPlainError:
        return
    reader = YamlReader(as_written, DEFAULT_LIMITS)
    assert repr(plain) == repr((reader.read(text), reader.lines))


def test_yaml_merge_keys_work(project):
    project.write("c.yaml", "base: &b {port: 1, host: h}\napp:\n  <<: *b\n  port: 2\n")
    assert project.render("@read c.yaml path=app").text == '{"port": 2, "host": "h"}\n'


def test_json_with_comments_and_trailing_commas(project):
    project.write("tsconfig.json", '{// c\n"a": {"url": "http://x/*y*/,}", /* d */ "n": null, "v": 3.10,},}')
    body = "@read tsconfig.json path=a.url\n@read tsconfig.json path=a.n\n@read tsconfig.json path=a.v"
    assert project.render(body).text == "http://x/*y*/,}\nnull\n3.10\n"


def test_the_cap_is_on_output_not_on_parsing(project):
    project.write("big.json", json.dumps({"pad": "x" * 750_000, "name": "found"}))
    assert project.render("@read big.json path=name").text == "found\n"


def test_a_file_that_does_not_parse_gives_the_fallback_and_the_cause(project):
    project.write("bad.json", '{\n"a": oops}')
    document = project.render('@read bad.json path=a fallback="none"')
    assert document.text == "none\n"
    assert "bad.json:2 is not usable JSON: Expecting value" in document.diagnostics[0].message


def test_utf16_without_a_mark_is_named(project):
    project.write(".env", "K=value\n".encode("utf-16-le"))
    assert "looks like UTF-16" in project.render("@read .env key=K").text


def test_directives_without_a_header_are_pointed_out(project):
    project.write(project.source, "# Title\n@date\n")
    done = project.cli("render")
    assert (done.returncode, done.stdout) == (0, "# Title\n@date\n")
    assert "context.md:2" in done.stderr
    assert "no header" in done.stderr


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("f.yaml", "a:\xa01\n", "no-break space"),
        ("f.yaml", "a:\xa01\nb: 2\n", "no-break space"),
        ("f.toml", "a\xa0= 1\n", "no-break space"),
        ("f.json", "{“a”: 1}", "double quotation mark"),
        ("f.json", '```json\n{"a": 1}\n```\n', "markdown fence"),
    ],
)
def test_what_pasting_left_behind_is_named(project, name, text, cause):
    project.write(name, text)
    assert cause in project.render(f"@read {name} path=a").problems[0].describe()
