"""Words that only look like paths, and statements that git or a manifest contradicts."""

import json

import pytest

from tests.plugins.authoring.lint.test_references import check, said


def after_removing(project, text, *names):
    for name in names:
        project.write(name, name)
    project.write("AGENTS.md", text + "\n")
    project.commit()
    project.git("rm", *names)
    project.commit()


def test_words_that_only_look_like_paths_are_left_alone(project):
    project.write("packages/agents/src/client.ts", "")
    text = (
        "Run `task set-status`, or `set-status`. Scopes: `core`, `sync`, `smoke:sync`.\n\n"
        "Import `agents/client` or `github.com/acme/sync`. Tests end in `.spec.ts`.\n\n"
        "In the user's project, tasks are in `tasks/all.json`. Do not import the old `lib/db.ts`.\n\n"
        "Example: [schema](prisma/schema.prisma). Put fixtures in `packages/agents/fixtures/`."
    )
    gone = ("commands/set-status/a.md", "sync/b.py", "vendor/github.com/acme/sync/c.go", "tasks/all.json", "lib/db.ts")
    after_removing(project, text, *gone)
    assert said(check(project)) == []
    assert said(check(project, "Import `agents/client`.\n", "packages/agents/AGENTS.md")) == []


def test_a_file_that_the_program_still_reads_is_its_users(project):
    project.write("app.py", "CONFIG = 'acme.json'\n")
    after_removing(project, "Settings come from `acme.json`.", "acme.json")
    assert len(check(project)) == 1
    project.write("app.py", "CONFIG = 'acme.json'  # wherever it is run\n")
    project.commit()
    assert check(project) == []


def test_a_lone_name_is_still_right_when_its_file_moves(project):
    project.write("parser.py", "x = 1\n")
    project.write("AGENTS.md", "Parsing is in `parser.py`.\n")
    project.commit()
    (project.root / "src").mkdir()
    project.git("mv", "parser.py", "src")
    assert check(project) == []


@pytest.mark.parametrize("committed", [False, True])
def test_names_that_the_code_has_lost(project, committed):
    code = "import os\n\nURL = os.environ['{}']\nserve(port={})\n\n\ndef {}(path):\n    pass\n"
    project.write("app.py", code.format("DB_URL", 3000, "load_config") + "\n\nclass OrderQueue:\n    pass\n")
    text = "Set `DB_URL`, open http://localhost:3000 and call `load_config()` or `OrderQueue`.\n"
    project.write("AGENTS.md", text + "`useEffect`, `NODE_ENV` and port 5432 are other people's.\n")
    project.commit()
    assert check(project) == []
    project.write("app.py", code.format("DATABASE_URL", 8080, "read_config"))
    if committed:
        project.commit()
    assert said(check(project)) == [
        "nothing uses DB_URL any more (git says it is now DATABASE_URL)",
        "port 3000 is no longer used (app.py now has 8080)",
        "load_config is no longer defined (git says it is now read_config)",
        "OrderQueue is no longer defined (git says it was removed from app.py)",
    ]
    assert len(check(project, "Written afterwards: call `load_config()`.\n", "CLAUDE.md")) == 1


@pytest.mark.parametrize(
    ("text", "is_stale"),
    [
        ("Always use yarn.", True),
        ("Package manager: **yarn**", True),
        ("```sh\nnpm ci\n```", True),
        ("Always use `yarn`, never `npm` or `bun`.", True),
        ("Use yarn instead of pnpm.", True),
        ("Do not use yarn instead of npm.", False),
        ("Consumers install it with `npm install`.", False),
        ("In the Lambda build step we use npm.", False),
        ("Never use yarn.", False),
        ("Use yarn or pnpm.", False),
        ("We used to use yarn for this; it was replaced.", False),
        ("Users run `npm install acme` or `npm install -g acme`. We use npm provenance.", False),
        ("Use pnpm.", False),
    ],
)
def test_the_package_manager(project, text, is_stale):
    project.write("pnpm-lock.yaml", "")
    hints = [one.hint for one in check(project, text + "\n")]
    assert hints == ["it uses pnpm: the only lock file is pnpm-lock.yaml"] * is_stale


def test_a_comment_or_a_setting_silences_a_finding(project):
    project.write("src/app.py", "")
    text = (
        "`src/a.py` <!-- perseus:ignore -->\n\n<!-- perseus:ignore -->\n```sh\nls\ncat src/b.py\n```\n\n"
        "`src/c.py` `src/d.py` <!-- perseus:ignore src/c.py -->\n\n`src/e.py` <!-- perseus:ignore dead-link -->\n"
    )
    assert [one.message.split()[0] for one in check(project, text)] == ["src/d.py", "src/e.py"]
    project.configure({"check": {"ignore": ["AGENTS.md src/d.py", "docs/*"]}})
    assert [one.message.split()[0] for one in check(project)] == ["src/e.py"]
    assert check(project, text + "<!-- perseus:ignore-file dead-path -->\n") == []


def test_a_setting_may_name_a_folder_as_the_finding_does(project):
    after_removing(project, "Workers are in `src/jobs/`.", "src/jobs/a.py")
    assert check(project)[0].message == "src/jobs/ no longer exists"
    project.configure({"check": {"ignore": ["AGENTS.md dead-link, src/jobs/"]}})
    assert check(project) == []


def test_comments_above_one_line_add_up_and_cover_all_of_its_block(project):
    project.write("src/app.py", "")
    text = (
        "<!-- perseus:ignore src/a.py -->\n<!-- perseus:ignore src/b.py -->\n"
        "`src/a.py`, `src/b.py`, `src/c.py`, `src/d.py` <!-- perseus:ignore src/c.py -->\n\n"
        "<!-- perseus:ignore -->\n````sh\n```\ncat src/e.py\n````\n\n`src/f.py`\n"
    )
    assert [one.message.split()[0] for one in check(project, text)] == ["src/d.py", "src/f.py"]


def test_a_comment_that_is_only_shown_silences_nothing(project):
    project.write("src/app.py", "")
    text = "`src/a.py`\n\nWrite `<!-- perseus:ignore-file -->`, or:\n\n```md\n<!-- perseus:ignore-file -->\n```\n"
    assert [one.message.split()[0] for one in check(project, text)] == ["src/a.py"]


def test_the_text_of_a_patch_never_reaches_git_as_an_option(project):
    filler = "x = 1\n" * 2000  # git looks for a NUL only at the start of a file
    project.write("app.py", f"{filler}# \0-Otouch${{IFS}}ran;\ndef load_config(path):\n    pass\n")
    project.write("other.py", "def reload_config_now():\n    pass\n")
    project.commit()
    project.write("app.py", filler)
    project.commit()
    found = check(project, "Call `load_config()`.\n")
    assert not (project.root / "ran").exists()
    assert said(found) == ["load_config is no longer defined (git says it was removed from app.py)"]


def test_a_context_file_that_links_to_itself_is_only_unreadable(project):
    project.write("AGENTS.md", "See @CLAUDE.md and [it](CLAUDE.md#top).\n")
    (project.root / "CLAUDE.md").symlink_to("CLAUDE.md")
    project.commit()
    for arguments in ([], ["CLAUDE.md"]):
        done = project.cli("check", *arguments)
        assert "CLAUDE.md" in done.stdout and "[unreadable]" in done.stdout, done.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_fix_changes_the_names_and_no_other_byte(project, encoding):
    text = "Café: `{0}:12`, `{0}` and [{1}]({2}).\r\nAnd `src/gone.py`\r\n"
    for name in ("src/app.py", "src/gone.py", "docs/guide.md"):
        project.write(name, name)
    file = project.write("web/AGENTS.md", text.format("src/app.py", "it", "../docs/guide.md").encode(encoding))
    project.commit()
    project.git("mv", "src/app.py", "src/main.py")
    project.git("mv", "docs/guide.md", "web/manual.md")
    project.git("rm", "src/gone.py")
    done = project.cli("check", "--fix")
    assert file.read_bytes() == text.format("src/main.py", "it", "manual.md").encode(encoding)
    assert "--- a/web/AGENTS.md" in done.stdout
    assert done.stderr == "Fixed 1 file\n1 warning\n"


def test_github_annotations_name_files_from_the_root(project):
    project.write("web/a,b/AGENTS.md", "See [it](100%25.md).\n")
    project.commit()
    assert project.cli("check", "--format", "github", cwd=project.root / "web").stdout == (
        "::warning file=web/a%2Cb/AGENTS.md,line=1,col=10,title=dead-link"
        "::100%25.md does not exist (correct or remove the mention)\n"
    )


def test_a_merge_conflict_is_an_error(project):
    conflict = "<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> main\n"
    project.write("AGENTS.md", conflict)
    project.write("CLAUDE.md", f"Resolve these:\n\n```\n{conflict}```\n")
    findings = json.loads(project.cli("check", "--format", "json").stdout)["findings"]
    assert [(one["file"], one["level"], one["code"]) for one in findings] == [("AGENTS.md", "error", "conflict")]


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("Requires Go 1.24+.", "go.mod requires 1.25"),
        ("- **Go**: 1.24 or later", "go.mod requires 1.25"),
        ("Go 1.24+", "go.mod requires 1.25"),
        ("We use Node.js 18.", ".nvmrc has 22"),
        ("| Python | >= 3.9 |", "pyproject.toml requires 3.11"),
        ("- Framework: React 18 with hooks", "package.json has 19"),
        ("Requires Go 1.25+, Python 3.12+, Node 18+ and React 19.1.", None),
        ("- Node 22, React 19 and Python 3.10.", "pyproject.toml requires 3.11"),
        ("This is a shop built with React 18.", "package.json has 19"),
        ("The backend currently uses Go 1.24.", "go.mod requires 1.25"),
        ("The Docker image uses Node 20. Ansible on the hosts needs Python 3.9.", None),
        ("Our widget supports React 17. Use Node 18 in the Lambda layer.", None),
        ("- Lambda: Node 18", None),
        ("Use Python 3.12 and Node 22.", None),
        ("Use the loop variables that Go 1.22 introduced. Use Python 3.9+ syntax.", None),
        ("Do not use Node 18. Python 3.8 support was dropped.", None),
    ],
)
def test_versions(project, text, hint):
    project.write("go.mod", "module acme\n\ngo 1.25.1\n")
    project.write(".nvmrc", "22.4.0\n")
    project.write("package.json", json.dumps({"dependencies": {"react": "^19.0.0"}}))
    project.write("pyproject.toml", '[project]\nname = "a"\nrequires-python = ">=3.11,<4"\n')
    assert [one.hint for one in check(project, text + "\n")] == ([hint] if hint else [])


def test_fix_writes_the_current_version(project):
    project.write("go.mod", "module acme\n\ngo 1.25.1\n")
    file = project.write("AGENTS.md", "Requires Go 1.24+.\n")
    assert project.cli("check", "--fix", "--strict").returncode == 0
    assert file.read_text() == "Requires Go 1.25+.\n"


def test_a_former_version_of_something_else_is_reported_but_not_fixed(project):
    project.write(".nvmrc", "18\n")
    file = project.write("AGENTS.md", text := "The Lambda functions run on Node 18.\n")
    project.commit()
    project.write(".nvmrc", "22\n")
    assert "Node 18 is out of date" in project.cli("check", "--fix").stdout
    assert file.read_text() == text


def test_a_successor_is_found_below_a_dropped_line(project):
    project.write("app.js", "const old = 1\nconst url = process.env.DB_URL\napp.listen(4000)\n")
    project.write("AGENTS.md", "Set `DB_URL`. It listens on port 4000.\n")
    project.commit()
    project.write("app.js", "const url = process.env.DATABASE_URL\napp.listen(8080)\n")
    project.commit()
    assert {one.hint for one in check(project)} == {"git says it is now DATABASE_URL", "app.js now has 8080"}


def test_a_sample_files_name_is_no_claim(project):
    project.write("tests/Feature/a.php", "")
    text = "All tests in a file: `pytest tests/path.py` or `artisan test tests/Feature/ExampleTest.php`.\n\n"
    assert [one.message for one in check(project, text + "See `tests/path_rules.py`.\n")] == [
        "tests/path_rules.py does not exist"
    ]


def test_a_services_port(project):
    project.write("compose.yaml", "services:\n  api:\n    image: a\n    ports: ['8080:80']\n")
    text = "The API is at localhost:3000. The dev server of the API is on port 5173. The API is on port 8080.\n"
    assert said(check(project, text)) == ["api is not on port 3000 (compose.yaml gives it 8080)"]


def test_targets_with_odd_names_and_of_included_files_are_alive(project):
    project.write("Makefile", "include mk/*.mk\ntest\\:unit:\ndocs/build:\n")
    project.write("mk/ship.mk", "ship:\n")
    findings = check(project, "`make test:unit`, `make docs/build`, `make ship`, `make sail`\n")
    assert [one.message for one in findings] == ["Makefile has no target sail"]


def test_what_no_commit_ever_had_is_reported_only_if_people_write_such_files(project):
    project.write("docs/a.md", "")
    project.commit()
    tree = "```\n├── docs/  # the manual\n│            or so\n│   └── a.md\n```\n"
    findings = check(project, f"See `docs/dark/demo.gif`, `docs/[type]/` and `docs/faq.md`.\n\n{tree}")
    assert [one.message for one in findings] == ["docs/faq.md does not exist"]
