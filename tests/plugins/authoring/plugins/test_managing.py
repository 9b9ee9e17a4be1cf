import pytest


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("install", "some-name"), "a name on a package index may be anyone's"),
        (("uninstall", "click"), "no plugin is named click"),
        (("uninstall", "perseus-directive-env"), "is part of Perseus"),
    ],
)
def test_what_is_no_plugin_of_the_users_is_refused(project, arguments, said):
    done = project.cli("plugins", *arguments)
    assert done.returncode == 2
    assert said in done.stderr


def test_new_says_how_to_get_pytest_where_it_is_missing(project):
    project.write(project.home / "site/sitecustomize.py", "import sys\nsys.modules['pytest'] = None\n")
    assert " pytest\n  " not in project.cli("plugins", "new", "first-one").stdout
    project.env["PYTHONPATH"] = str(project.home / "site")
    project.stand_in("uv", "exit 1")
    installing, testing = project.cli("plugins", "new", "second-one").stdout.splitlines()[-2:]
    assert " install " in installing and installing.endswith(" pytest") and testing.endswith(" -m pytest")
