import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from perseus_core import ParseError, parse_data
from perseus_plugin_records import parse_mapping, split_front_matter, to_yaml
from perseus_plugin_records.flat_yaml import parse_flat

PIECES = [*"ab01 :#'\"\\,[]{}-.~!&*|>%@`?/né\t", "null", "True", "\\n", "\\u00e9", ", ", ": ", "\nk: ", "\n "]


@settings(max_examples=600)
@given(st.sampled_from(["{}", "'{}'", '"{}"', "[{}]"]), st.lists(st.sampled_from(PIECES), max_size=5))
def test_the_quick_parser_agrees_with_the_real_one_or_declines(shape, pieces):
    text = "key: " + shape.format("".join(pieces)) + "\n"
    if (quick := parse_flat(text)) is not None:
        assert repr(quick) == repr(parse_data(text, "yaml"))


@given(st.text(), st.lists(st.text(), max_size=3))
def test_what_is_written_reads_back_here_and_in_pyyaml(text, items):
    record = {"text": text, "items": items}
    assert parse_mapping(to_yaml(record), "it") == yaml.safe_load(to_yaml(record)) == record


def test_an_ordinary_record_needs_no_real_parser():
    record = {"version": 1, "at": "2026-03-01T10:00:00", "task": "Fix: it's é", "notes": 'a\n"b"', "files": ["a/b.py"]}
    assert parse_flat(to_yaml(record)) == record


def test_a_front_matter_error_has_the_line_of_the_file():
    with pytest.raises(ParseError, match=r"task\.md:3"):
        split_front_matter("---\nid: a\ntitle: b: c\n---\n", "task.md")
