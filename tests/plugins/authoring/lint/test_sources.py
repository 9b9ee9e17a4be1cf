import pytest

from perseus_plugin_lint.checker import Checker


def check(project, body):
    project.write_source(body)
    return Checker(project.engine()).check_file(project.source)


def places(findings):
    return sorted((one.line, one.column, one.level, one.code) for one in findings)


@pytest.mark.parametrize(
    ("body", "place", "cure"),
    [
        ("@raed notes.txt", (2, 1, "error", "near-miss"), "@read"),
        ("@read notes.txt lnes=1", (2, 17, "error", "arguments"), "lines"),
        ("Port @{read notes.txt kye=A}.", (2, 23, "error", "arguments"), "key"),
        ("@if file.exist x\n@endif", (2, 5, "error", "arguments"), "file.exists"),
        ("@read", (2, 1, "error", "missing-argument"), "file"),
        ("\n@if env.set A\ntext", (3, 1, "error", "unclosed"), "@endif"),
        ("@prompt\ntext", (2, 1, "error", "unclosed"), "@end"),
        ("@macro m\ntext", (2, 1, "error", "unclosed"), "@endmacro"),
        ("@read note.txt", (2, 7, "error", "missing-file"), "notes.txt"),
        ("@tree Docs", (2, 7, "error", "missing-file"), "file.exists"),
        ("@if env.set CI\n@include gone.md\n@endif", (3, 10, "error", "missing-file"), "file.exists"),
        ("@macro m %f%\n@read %f%\n@endmacro\n@m gone.txt", (5, 4, "error", "missing-file"), "fallback"),
        ("@read notes.txt schema=nope", (2, 24, "error", "missing-file"), "schemas"),
        ("@read ../outside.txt", (2, 7, "warning", "refused"), "allow_outside_workspace"),
        ('@query "echo hi"', (2, 9, "warning", "unapproved"), "perseus trust allow"),
        ('@if query("true") matches /x/\n@endif', (2, 12, "warning", "unapproved"), "perseus trust allow"),
        ("@endif", (2, 1, "warning", "stray"), "above"),
        ("@tokens", (2, 1, "warning", "not-offered"), "prompt-size"),
        ('@research "papers"', (2, 1, "warning", "not-offered"), "@query"),
        ("@memory mode=vault-mem", (2, 14, "warning", "not-offered"), "query="),
        ("@memory federation alias=a", (2, 9, "warning", "not-offered"), "query="),
    ],
)
def test_each_mistake_has_a_place_and_a_cure(project, body, place, cure):
    project.write("notes.txt", "A=1")
    findings = check(project, body + "\n")
    assert places(findings) == [place]
    assert cure in findings[0].hint


@pytest.mark.parametrize(
    "body",
    [
        "@read gone.txt fallback=none",
        "@read gone.txt @cache mock",
        '@query "true" @cache mock',
        "@if file.exists gone.md\n@include gone.md\nSee `docs/gone.md`.\n@endif",
        "@if file.missing gone.md\nnone\n@else\n@include gone.md\n@endif",
        "@if env.set CI and not file.missing gone.md\n@include gone.md\n@endif",
        "@env HOME | @read",
        "@alice owns this\n```\n@raed x\n@tokens\n```",
        "@macro focus\nmine\n@endmacro\n@focus",
        "Port @{read docs/gone.json path=port fallback=80}",
    ],
)
def test_what_renders_cleanly_is_not_reported(project, body):
    project.write("docs/kept.md", "")
    assert check(project, body + "\n") == []


def test_included_files_are_checked_under_their_own_names(project):
    part = project.write("docs/part.md", "@perseus\n@read gone.txt\nSee `docs/lost.md`.\n")
    findings = check(project, "@include docs/part.md\n")
    assert [(one.file, one.line, one.code) for one in findings] == [(part, 2, "missing-file"), (part, 3, "dead-path")]


def test_prose_in_a_block_and_a_commands_words_are_checked(project):
    project.open_gates()
    project.write("Makefile", "test:\n")
    project.write("docs/kept.md", "")
    findings = check(project, '@prompt\nRead `docs/lost.md`.\n@end\n@query "make lint"\n@{env HOME} has `docs/x2.md`\n')
    assert places(findings) == [
        (3, 7, "warning", "dead-path"),
        (5, 14, "warning", "dead-script"),
        (6, 18, "warning", "dead-path"),
    ]


def test_a_missing_file_is_followed_through_a_rename(project):
    project.write("old.txt", "content\n")
    project.commit()
    project.git("mv", "old.txt", "renamed.txt")
    assert [one.hint for one in check(project, "@read old.txt\n")] == ["git says it is now renamed.txt"]


def test_nothing_runs_even_with_the_gates_open(project):
    project.open_gates()
    project.write(".perseus/schemas/mine.py", "open('validated', 'w')")
    body = '@query "touch ran" schema=plugin:mine\n@if query("touch if") matches /x/\n@endif\n'
    project.write_source(body + "@services\n- name: a\n  command: touch service\n@end\n")
    assert project.cli("check", "--strict").returncode == 0
    assert [path.name for path in project.root.iterdir()] == [".perseus"]


def test_an_approval_settles_commands_and_validators(project):
    project.write(".perseus/schemas/mine.py", "def validate(value, schema): return True, ''")
    assert [one.code for one in check(project, '@query "echo a" schema=plugin:mine\n')] == ["unapproved"] * 2
    project.cli("trust", "allow", "--yes")
    assert Checker(project.engine()).check_file(project.source) == []


def test_a_secret_in_a_finding_is_masked(project):
    token = "ghp_" + "a1B2" * 9
    (finding,) = check(project, f'@query "login {token}"\n')
    assert token not in finding.message


def test_config_keys(project):
    project.write(".perseus/config.yaml", "render:\n  defalt_tier: 2\n  allow_outside_workspace: true\nmystery: 1\n")
    findings = Checker(project.engine()).check_config()
    assert places(findings) == [
        (2, 3, "warning", "unknown-key"),
        (3, 1, "warning", "unapproved"),
        (4, 1, "warning", "unknown-key"),
    ]
    assert all(one.hint for one in findings)


def test_a_name_too_long_for_the_disk_is_only_missing(project):
    project.write_source(f"@read {'a' * 300}\n")
    assert [one.code for one in Checker(project.engine()).check_file(project.source)] == ["missing-file"]


@pytest.mark.parametrize("is_saved", [True, False])
def test_a_lone_carriage_return_ends_a_line(project, is_saved):
    text = "@perseus\n\r@read gone.txt\r```\r*"
    file = project.write(project.source, text if is_saved else "")
    found = Checker(project.engine(), {} if is_saved else {file: text}).check_file(file)
    assert (3, "missing-file") in [(one.line, one.code) for one in found]
