import pytest


def test_it_shows_what_git_sees(project):
    project.write(".gitignore", "*.log\n!keep.log\nbuild/\n/top.txt\ndocs/**/gen\n")
    project.write("src/.gitignore", "local.txt\n")
    top = ["a.log", "keep.log", "build/x", "top.txt", "docs/a/gen/x", "docs/a/y"]
    for name in [*top, "src/top.txt", "src/local.txt", "src/b.log", "src/build"]:
        project.write(name, "")
    project.git("init", "-q")
    project.write(".git/info/exclude", "y\n")
    by_git = project.git("ls-files", "--others", "--exclude-standard").split()
    listed = project.render("@list . type=files depth=9").text.replace("- ", "").split()
    assert sorted(listed) == sorted([*by_git, ".perseus/context.md"])
    assert project.render("@tree src").text == "```\nsrc/\n  .gitignore\n  build\n  top.txt\n```\n"
    everything = project.render("@tree . all=true").text
    assert "a.log" in everything
    assert ".git/" not in everything


@pytest.mark.parametrize(
    "rules",
    ["*\n!*/\n!*.py", "a/*", "a/**", "**/b", "**/b/c.py", "a/**/c.py", "/a/b/",
     "*.p[xy]", "?.txt ", "\\#x", "a*a", "[^c].*", "b/\n!a/b/"],
)  # fmt: skip
def test_each_kind_of_rule_means_what_it_means_to_git(project, rules):
    for name in ("a/b/c.py", "a/b/d.txt", "a/c.py", "b/c.py", "b/a", "#x", "aa", "e.txt"):
        project.write(name, "")
    project.write(".gitignore", rules + "\n")
    project.git("init", "-q")
    by_git = project.git("ls-files", "--others", "--exclude-standard").split()
    listed = [entry.path for entry in project.engine().context().walk() if not entry.is_folder]
    assert sorted(listed) == sorted(str(project.root / name) for name in by_git)


def test_ignored_folders_and_links_are_not_entered(project):
    project.write(".gitignore", "node_modules\n")
    project.write("node_modules/pkg/index.js", "")
    (project.root / "link").symlink_to("node_modules")
    document = project.render("@tree .")
    assert "pkg" not in document.text
    assert not any("node_modules" in seen.name for seen in document.inputs)


def test_the_limit_says_how_many_are_left(project):
    for number in range(510):
        project.write(f"many/{number}", "")
    assert project.render("@tree many").text.endswith("\n… 10 more (raise limit=)\n```\n")


def test_list_sorts_by_size(project):
    project.write("d/a", "1")
    project.write("d/b", "123")
    assert project.render("@list d sort=size").text == "- b\n- a\n"
