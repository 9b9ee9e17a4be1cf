import time

import pytest

COUNT = '@agent "echo x >> ../runs; wc -l < ../runs"'


@pytest.fixture(autouse=True)
def gates(project):
    project.open_gates()


def twice(project, body, between=lambda: None, **options):
    first = project.render(body, **options).text.strip()
    between()
    return first, project.render(body, **options).text.strip()


def test_nothing_is_cached_unless_the_source_asks(project):
    assert twice(project, COUNT) == ("1", "2")


@pytest.mark.parametrize("mode", ["ttl=60", "persist", "fingerprint", "nofingerprint ttl=60", "session"])
def test_each_mode_serves_the_first_value(project, mode):
    assert twice(project, f"{COUNT} @cache {mode}") == ("1", "1")


@pytest.mark.parametrize("mode", ["ttl=0", "nofingerprint"])
def test_modes_that_keep_nothing(project, mode):
    assert twice(project, f"{COUNT} @cache {mode}") == ("1", "2")


@pytest.mark.parametrize(("mode", "second"), [("session", "2\n"), ("ttl=60", "1\n")])
def test_only_the_disk_outlives_the_process(project, mode, second):
    project.write_source(f"{COUNT} @cache {mode}")
    assert [project.cli("render").stdout for _ in range(2)] == ["1\n", second]


def test_no_cache_neither_reads_nor_writes(project):
    body = f"{COUNT} @cache ttl=60"
    seen = [project.render(body, use_cache=use).text for use in (False, True, False, True)]
    assert seen == ["1\n", "2\n", "3\n", "2\n"]


@pytest.mark.parametrize(
    "body", ["@read d/f", "@include outer.md", "@tree d", "@list d", '@agent "echo d/f" | @read |']
)
def test_a_changed_input_invalidates(project, body):
    project.write("d/f", "old")
    project.write("outer.md", "@perseus\n@read d/f\n")

    def change():
        assert project.render().records[0].cached
        project.write("d/f", "newer")
        project.write("d/newer", "")

    assert "newer" in twice(project, f"{body} @cache ttl=60", change)[1]


def test_a_missing_file_a_condition_and_a_variable_are_inputs(project):
    project.write("inner.md", "@perseus\n@if file.exists flag\nflag\n@endif\n@env NAME fallback=nobody\n")
    body = "@include inner.md @cache ttl=60"
    assert twice(project, body, lambda: project.write("flag", "")) == ("nobody", "flag\nnobody")
    project.env["NAME"] = "somebody"
    assert project.render(body).text == "flag\nsomebody\n"


def test_nofingerprint_ignores_changes(project):
    project.write(".env", "K=old")
    body = "@read .env key=K @cache nofingerprint ttl=60"
    assert twice(project, body, lambda: project.write(".env", "K=newer")) == ("old", "old")


@pytest.mark.parametrize("fallback", ["", 'fallback="none"'])
def test_a_failure_is_never_stored(project, fallback):
    body = f'@query "cat f" {fallback} @cache ttl=300'
    assert "content" in twice(project, body, lambda: project.write("f", "content"))[1]


@pytest.mark.parametrize("body", ['@agent "echo hid$((1+1))den"', "@include inner.md"])
def test_closing_a_gate_hides_cached_output(project, body):
    project.write("inner.md", '@perseus\n@agent "echo hid$((1+1))den"\n')
    first, second = twice(
        project, f"{body} @cache nofingerprint ttl=60", lambda: project.env.pop("PERSEUS_ALLOW_DANGEROUS")
    )
    assert first == "hid2den"
    assert "hid2den" not in second


def test_age_is_judged_by_the_ttl_now_in_the_source_and_shown_after_a_minute(project, monkeypatch):
    project.render(f"{COUNT} @cache ttl=10")
    later = time.time() + 200
    monkeypatch.setattr(time, "time", lambda: later)
    assert project.render(f"{COUNT} @cache ttl=300").text == "1 _(cached 3m ago)_\n"
    assert project.render(f"{COUNT} @cache ttl=100").text == "2\n"


def test_a_cached_include_keeps_its_constraints(project):
    project.write("rules.md", "@perseus\n@constraint id=a\nBe kind.\n@end\n")
    assert "Be kind." in twice(project, "@include rules.md @cache ttl=60")[1]


@pytest.mark.parametrize("damage", ["", "[1]", "{", '{"a": 1}'])
def test_a_damaged_cache_is_a_miss(project, damage):
    def spoil():
        next(project.perseus_home.glob("cache/values-*")).write_text(damage)

    assert twice(project, f"{COUNT} @cache ttl=60", spoil) == ("1", "2")


def test_the_cache_stays_within_its_size(project):
    project.write("f", "x" * 1000)
    for number in range(12):
        project.open_gates(max_cache_bytes=10_000, query_timeout_s=number + 1)
        project.render("".join(f"@read f fallback={index} @cache ttl=60\n" for index in range(20)))
    assert 0 < sum(file.stat().st_size for file in project.perseus_home.glob("cache/values-*")) <= 10_000
