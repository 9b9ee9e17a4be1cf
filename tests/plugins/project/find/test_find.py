"""What `@relevant`, `perseus find` and the offer at a prompt say."""

import json

import pytest

from perseus_core import Options
from perseus_plugin_code_index import was_complete
from perseus_plugin_conversation import Moment, ToolUse
from perseus_plugin_find.moments import perseus_moment
from perseus_plugin_handover.moments import perseus_moment as note_for_handover
from perseus_plugin_hosts import find_host

FILES = {
    "shop/cart.py": "class Cart:\n    def add_item(self, item):\n        self.items.append(item)\n\n"
    "    def apply_discount(self, coupon):\n        return self.total * coupon.rate\n",
    "shop/upload.py": "def send_file(file):\n    return post(file)\n\n\ndef retry_upload(file):\n"
    "    budget.spare_attempts -= 1\n    return send_file(file)\n",
    "shop/net.py": "def connect(host):\n    return open_socket(host)\n",
    "shop/east/report.py": "def print_report():\n    pass\n",
    "shop/west/report.py": "def print_report():\n    pass\n",
    "tests/test_cart.py": "def test_discount():\n    assert Cart().apply_discount(coupon)\n",
    "tests/sample_app/upload.py": "x = 1\n",
    "tests/west/test_report.py": "def test_it():\n    print_report()\n",
    **{f"shop/part{number}.py": f"def step{number}(value):\n    return value\n" for number in range(20)},
}


@pytest.fixture
def shop(project):
    for name, text in FILES.items():
        project.write(name, text)
    project.commit("Begin")
    project.git("branch", "-M", "main")
    return project


def found(project, query, **arguments):
    record = project.invoke("relevant", query=query, **arguments)
    assert not record.failed, record.output
    return record.data["files"]


def paths(project, query, **arguments):
    return [file["path"] for file in found(project, query, **arguments)]


def moment(project, kind, prompt="", notes=None, seconds=30):
    one = Moment(kind, None, project.root, project.perseus_home, project.engine, seconds)
    one.conversation, one.prompt, one.notes = "this", prompt, {} if notes is None else notes
    return perseus_moment(one)


@pytest.fixture
def unhurried(monkeypatch):
    monkeypatch.setattr("perseus_plugin_find.moments._INDEXING_SECONDS", dict.fromkeys(("start", "prompt", "pause"), 9))


def test_a_file_comes_with_its_definitions_its_test_and_why(shop):
    text = shop.render('@relevant "coupon discounts are wrong in the cart" limit=1').text
    assert "1. `shop/cart.py` at `apply_discount`:5" in text
    assert "(path has cart; mentions coupon, discounts). Test: `tests/test_cart.py`" in text


def test_a_test_belongs_to_the_nearer_of_two_namesakes(shop):
    tests = {file["path"]: file["test"] for file in found(shop, "print_report", limit=2)}
    assert tests == {"shop/west/report.py": "tests/west/test_report.py", "shop/east/report.py": None}
    assert found(shop, "retry_upload")[0]["test"] is None  # a fixture of the same name is no test


@pytest.mark.parametrize(
    ("mention", "why", "place"),
    [
        ("`connect`", "defines connect", ("connect", 1)),
        ("open_socket", "uses open_socket", ("connect", 2)),
        ("net.py:2", "named in the task", ("connect", 2)),
        ('File "/srv/app/shop/net.py", line 2, in x', "named in the task", ("connect", 2)),
        (r"at x (C:\work\shop\net.py:2:9)", "named in the task", ("connect", 2)),
    ],
)
def test_what_is_named_exactly_comes_first(shop, mention, why, place):
    first = found(shop, f"the cart applies a coupon discount twice to an item {mention}")[0]
    assert (first["path"], tuple(first["definitions"][0].values())) == ("shop/net.py", place)
    assert first["why"].startswith(why)


def test_a_python_trace_is_read_from_its_end_and_libraries_are_not_ours(shop):
    frames = ["/app/shop/cart.py", "/app/shop/upload.py", "/usr/lib/python3/asyncio/net.py"]
    trace = "Traceback (most recent call last):\n" + "".join(f'  File "{frame}", line 2\n' for frame in frames)
    named = [file["path"] for file in found(shop, trace) if "named" in file["why"]]
    assert named == ["shop/upload.py", "shop/cart.py"]


def test_what_every_trace_has_is_no_evidence(shop):
    shop.write("shop/noise.py", "# most recent call, home, usr, decoder\nraise KeyError\n")
    trace = (
        'Traceback (most recent call last):\n  File "/home/ann/shop/net.py", line 2, in connect\n'
        '  File "/usr/lib/python3.12/json/decoder.py", line 3, in decode\nKeyError: 1'
    )
    why = {file["path"]: file["why"] for file in found(shop, trace)}.get("shop/noise.py", "")
    assert "KeyError" not in why and "mentions" not in why
    assert paths(shop, trace)[0] == "shop/net.py"
    assert paths(shop, "KeyError", limit=1) == ["shop/noise.py"]


def test_a_frame_of_compiled_code_names_its_source_but_not_a_line(shop):
    shop.write("src/core/basket.ts", "export function total() {}\n")
    [first] = found(shop, "Error: no\n    at total (/app/dist/core/basket.js:90:1)", limit=1)
    assert (first["path"], first["definitions"]) == ("src/core/basket.ts", [{"name": "total", "line": 1}])
    assert "named in the task" in first["why"]


def test_history_finds_a_file_that_lacks_the_words(shop):
    shop.write("shop/net.py", FILES["shop/net.py"] + "x = 1\n")
    shop.commit("Survive a flaky proxy")
    [first] = found(shop, "the proxy is flaky", limit=1)
    assert (first["path"], first["why"]) == (
        "shop/net.py",
        f"changed in similar commit {shop.git('rev-parse', 'HEAD')[:8]}",
    )


@pytest.mark.parametrize("side", ["east", "west"])
@pytest.mark.parametrize("committed", [False, True])
def test_the_branch_decides_between_equals(shop, side, committed):
    shop.git("checkout", "-qb", "work")
    shop.write(f"shop/{side}/report.py", "def print_report():\n    ...\n")
    if committed:
        shop.commit("Work")
    first = found(shop, "the report is late")[0]
    assert first["path"] == f"shop/{side}/report.py" and "changed on this branch" in first["why"]


def test_files_that_change_together_are_found_together(shop):
    for number in range(4):
        shop.write("shop/upload.py", FILES["shop/upload.py"] + f"x = {number}\n")
        shop.write("shop/part7.py", f"x = {number}\n")
        shop.commit("Work")
    assert paths(shop, "retry an upload", limit=2) == ["shop/upload.py", "shop/part7.py"]


def test_a_lone_identifier_gets_only_the_files_that_have_it(shop):
    shop.write("shop/jobs.py", "retry_upload(file)\n")
    for number in range(4):
        shop.write("shop/upload.py", FILES["shop/upload.py"] + f"x = {number}\n")
        shop.write("shop/part7.py", f"retry = {number}\n")
        shop.commit("Retry")
    assert paths(shop, "retry_upload") == ["shop/upload.py", "shop/jobs.py"]
    assert paths(shop, "upload_later")[0] == "shop/upload.py"


def test_a_script_without_a_suffix_is_found_by_its_first_line(shop):
    shop.write("bin/deploy", "#!/usr/bin/env python3\n\ndef feed_walrus(): ...\n")
    shop.write("bin/setup", "#!/bin/bash\nwash_walrus() {\n  :\n}\n")
    shop.write("NOTICE", "walrus\n")
    shop.write("bin/credentials", "#!/bin/sh\nwalrus=1\n")
    assert {file["path"]: file["definitions"] for file in found(shop, "walrus")} == {
        "bin/deploy": [{"name": "feed_walrus", "line": 3}],
        "bin/setup": [{"name": "wash_walrus", "line": 2}],
    }
    outline = shop.invoke("outline", path=".").output
    assert "bin/deploy\n  3: def feed_walrus()" in outline and "NOTICE" not in outline


@pytest.mark.parametrize("query", ["zebra quagga", '" OR * NEAR(', "\udce9 \0", "the of and"])
def test_no_match_is_said_plainly(shop, query):
    assert shop.invoke("relevant", query=query).output.strip() == "No file matches the words of this task."


def test_a_caller_who_is_not_the_user_sees_no_dotfile_or_ignored_file(shop):
    shop.write(".tools/walrus.py", "def walrus(): ...\n")
    shop.write("private/walrus.py", "def walrus(): ...\n")
    assert sorted(paths(shop, "walrus", limit=2)) == [".tools/walrus.py", "private/walrus.py"]
    shop.write(".gitignore", "private/\n")
    assert paths(shop, "walrus") == [".tools/walrus.py"]
    assert "walrus.py" not in shop.engine().invoke("relevant", {"query": "walrus"}, Options(public_only=True)).output


def test_the_command_takes_words_or_stdin_from_any_folder(shop):
    assert shop.cli("find", "retry", "uploads", cwd=shop.root / "tests").stdout.startswith("1. `shop/upload.py`")
    answer = json.loads(shop.cli("find", "-", "--json", "-n", "1", stdin="retry uploads").stdout)
    assert answer["complete"] and [file["path"] for file in answer["files"]] == ["shop/upload.py"]
    empty = shop.cli("find", " ")
    assert empty.returncode and "the task is empty" in empty.stderr


def test_the_offer_is_short_and_made_once(shop, unhurried):
    notes = {}
    text = moment(shop, "prompt", "apply_discount ignores the coupon in the cart", notes)
    assert text.splitlines()[1] == "- `shop/cart.py`:5 apply_discount"
    assert moment(shop, "prompt", "the cart's apply_discount is still wrong", notes) is None
    assert "shop/upload.py" in moment(shop, "prompt", "retry_upload should back off", notes)


def test_long_paths_stay_under_600_bytes(shop, unhurried):
    for number in range(3):
        shop.write(f"{'ü' * 100}{number}/walrus.py", "def feed_walrus(): ...\n")
    text = moment(shop, "prompt", "feed_walrus starves the walrus")
    assert text.count("walrus.py") == 2 and len(text.encode()) < 600


@pytest.mark.parametrize("prompt", ["yes", "Go on.", "ok, do it please", "/review the cart", ""])
def test_a_go_ahead_costs_nothing(shop, prompt):
    assert moment(shop, "prompt", prompt) is None
    assert not (shop.perseus_home / "index").exists()


@pytest.mark.parametrize("prompt", ["what do you think about all this?", "fix the coupon in shop/cart.py"])
def test_nothing_is_offered_when_unsure_or_already_known(shop, unhurried, prompt):
    assert moment(shop, "prompt", prompt) is None


def test_a_prompt_never_waits_for_the_index_and_a_pause_builds_it(shop, monkeypatch):
    monkeypatch.setattr("perseus_plugin_find.moments._INDEXING_SECONDS", {"prompt": 0, "pause": 9})
    assert moment(shop, "prompt", "apply_discount ignores the coupon") is None
    assert moment(shop, "pause") is None
    assert "shop/cart.py" in moment(shop, "prompt", "apply_discount ignores the coupon")


def test_a_start_leaves_a_complete_index_alone(shop, unhurried, monkeypatch):
    moment(shop, "start")
    monkeypatch.setattr("perseus_plugin_code_index.updating.read_worktree", lambda ctx: pytest.fail("git was asked"))
    assert moment(shop, "start") is None


def test_a_prompt_that_gets_no_offer_does_not_ask_git_again(shop, unhurried, monkeypatch):
    notes = {}
    assert moment(shop, "prompt", "what do you think about all this?", notes) is None
    monkeypatch.setattr("perseus_plugin_code_index.updating.read_worktree", lambda ctx: pytest.fail("git was asked"))
    assert moment(shop, "prompt", "and what would you rather have?", notes) is None


def test_a_follow_up_on_an_offer_does_not_ask_git_again(shop, unhurried, monkeypatch):
    notes = {}
    assert "shop/cart.py" in moment(shop, "prompt", "apply_discount ignores the coupon in the cart", notes)
    monkeypatch.setattr("perseus_plugin_code_index.updating.read_worktree", lambda ctx: pytest.fail("git was asked"))
    assert moment(shop, "prompt", "the cart's apply_discount is still wrong", notes) is None


def test_an_offer_is_never_made_from_a_stale_index(shop, unhurried):
    notes = {}
    moment(shop, "prompt", "what do you think about all this?", notes)
    (shop.root / "shop/cart.py").rename(shop.root / "shop/basket.py")
    assert "`shop/basket.py`" in moment(shop, "prompt", "apply_discount ignores the coupon", notes)


def test_a_commit_during_the_conversation_is_found(shop, unhurried):
    notes = {}
    moment(shop, "prompt", "what do you think about all this?", notes)
    shop.write("shop/zoo.py", "def feed_walrus(): ...\n")
    shop.commit("Open a zoo")
    assert "`shop/zoo.py`" in moment(shop, "prompt", "feed_walrus starves the walrus", notes)


@pytest.mark.parametrize(("arguments", "is_ready"), [((), True), (("--dry-run",), False), (("--no-install",), False)])
def test_quickstart_readies_the_index_for_the_first_prompt(shop, arguments, is_ready):
    shop.write("CLAUDE.md", "Be brief.\n")
    assert shop.cli("quickstart", *arguments).returncode == 0
    assert was_complete(shop.engine().context()) == is_ready


def test_one_setting_turns_it_all_off(shop):
    shop.configure({"find": {"offer": False}})
    assert moment(shop, "start") is None and moment(shop, "prompt", "apply_discount ignores the coupon") is None
    assert not (shop.perseus_home / "index").exists()


def converse(project, name, tool, kinds=("prompt", "tool", "pause")):
    notes = {}
    for kind in kinds:
        one = Moment(kind, find_host("claude-code"), project.root, project.perseus_home, project.engine, 30)
        one.conversation, one.prompt, one.tool, one.notes = name, "Go on", tool, notes
        note_for_handover(one)
    return notes


@pytest.mark.parametrize("side", ["east", "west"])
def test_a_recent_conversation_decides_between_equals_for_the_user_alone(shop, side):
    converse(shop, "earlier", ToolUse("edit", (f"shop/{side}/report.py",)))
    first = found(shop, "the report is late")[0]
    assert first["path"] == f"shop/{side}/report.py" and "recent conversation" in first["why"]
    assert "conversation" not in shop.engine().invoke("relevant", {"query": "report"}, Options(public_only=True)).output


def test_a_file_that_this_conversation_has_read_is_not_offered(shop, unhurried):
    converse(shop, "this", ToolUse("read", ("shop/cart.py",)))
    assert moment(shop, "prompt", "apply_discount ignores the coupon in the cart") is None
    assert moment(shop, "prompt", "retry_upload should back off")


@pytest.mark.parametrize("ending", [["pause"], []], ids=["ended", "interrupted"])
def test_a_file_that_was_read_on_another_branch_is_not_offered(shop, unhurried, ending):
    notes = converse(shop, "this", ToolUse("read", ("shop/cart.py",)), ["prompt", "tool", *ending])
    shop.git("switch", "-qc", "other")
    assert moment(shop, "prompt", "apply_discount ignores the coupon in the cart", notes) is None
    assert moment(shop, "prompt", "retry_upload should back off", notes)


def test_a_follow_up_on_a_file_just_read_does_not_ask_git_again(shop, unhurried, monkeypatch):
    notes = {}
    assert moment(shop, "prompt", "what do you think about all this?", notes) is None
    notes |= converse(shop, "this", ToolUse("read", ("shop/cart.py",)))
    monkeypatch.setattr("perseus_plugin_code_index.updating.read_worktree", lambda ctx: pytest.fail("git was asked"))
    assert moment(shop, "prompt", "apply_discount ignores the coupon in the cart", notes) is None


def test_a_plugins_own_find_command_still_runs(shop):
    plugin = "import click\nfrom perseus_core import hookimpl\n\n@hookimpl\ndef perseus_commands():\n"
    plugin += "    return [click.Command('find', params=[click.Argument(['x'])], callback=lambda x: print('OWN', x))]\n"
    shop.write(shop.perseus_home / "plugins/own.py", plugin)
    assert shop.cli("find", "cart").stdout == "OWN cart\n"


def test_hooks_do_not_index_a_home_that_is_a_repository(project, unhurried):
    project.git("init", "-q", str(project.home))
    project.write("cart.py", FILES["shop/cart.py"])
    assert moment(project, "start") is None
    assert not (project.perseus_home / "index").exists()


def test_a_conversation_stops_waiting_for_a_slow_git(shop, unhurried, monkeypatch):
    monkeypatch.setattr("perseus_plugin_find.moments._TOO_SLOW_SECONDS", 0)
    notes = {}
    prompts = ("apply_discount ignores the coupon", "print_report is late", "retry_upload should back off")
    assert moment(shop, "prompt", prompts[0], notes)
    moment(shop, "prompt", prompts[1], notes)
    assert moment(shop, "prompt", prompts[2], notes) is None
    assert moment(shop, "prompt", prompts[2])


@pytest.mark.parametrize(
    ("bystander", "other"),
    [("db/migrate/refunds.py", "db/queries/refunds.py"), ("locales/de/refunds.py", "locales/en/refunds.py")],
)
def test_a_migration_or_a_translation_follows_its_equal(shop, bystander, other):
    for path in (bystander, other):
        shop.write(path, "refund_window = 30\n")
    assert paths(shop, "lengthen the refund window")[:2] == [other, bystander]


def test_small_talk_leads_nowhere_unless_it_is_all_or_is_code(shop):
    shop.write("shop/musings.py", "# I think something is probably weird here\ndef maybe_guess():\n    pass\n")
    shop.commit("Muse")
    assert "shop/musings.py" not in paths(shop, "I think something is probably weird with the coupon")
    assert paths(shop, "something weird")[0] == "shop/musings.py"
    assert paths(shop, "maybe_guess drops the coupon")[0] == "shop/musings.py"


def test_a_release_is_not_taken_for_an_identifier(shop):
    shop.write("shop/locks.py", "def release(lock):\n    lock.open()\n")
    for number in range(3):
        shop.write("shop/about.py", f'VERSION = "1.{number}"\n')
        shop.commit(f"Release 1.{number}")
    assert paths(shop, "release") == ["shop/locks.py"]
    assert "shop/about.py" in paths(shop, "Release 1.3")
    assert paths(shop, "1.3")[0] == "shop/about.py"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_language_that_is_vendored_as_a_whole_is_still_the_projects_own(shop, newline):
    marks = ["*.js linguist-vendored", "web/made.js linguist-generated", "lib/** linguist-vendored", ""]
    (shop.root / ".gitattributes").write_bytes(newline.join(marks).encode())
    for name in ("web/basket.js", "web/made.js", "lib/basket.py"):
        shop.write(name, "showBasket()\n")
    shop.commit()
    assert paths(shop, "showBasket") == ["web/basket.js"]
