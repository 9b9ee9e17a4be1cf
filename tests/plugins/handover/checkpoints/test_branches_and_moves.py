import json
import os
import shutil

import pytest

from perseus_core.testing import Project
from perseus_plugin_checkpoints import history, latest, save
from perseus_plugin_records import earlier_paths


def note(project, task):
    return save(project.engine().context(), task)


def tasks(project):
    return [one.task for one in history(project.engine().context())]


def moved(project, name):
    project.root.rename(project.home / name)
    return Project(project.home, name)


def test_each_branch_is_given_its_own_checkpoint(project):
    project.commit()
    for branch in ("feat", "hotfix"):
        project.git("switch", "-qc", branch)
        note(project, f"Work on {branch}")
    project.git("switch", "-q", "feat")
    assert "Work on feat" in project.render("@waypoint").text
    assert "Work on feat" in project.invoke("recover").output
    assert "Work on hotfix" in project.render("@waypoint any_branch=true").text
    assert "Work on hotfix" in project.cli("recover", "--any-branch").stdout

    project.git("switch", "-q", "main")
    assert "now on branch `main`" in project.render("@waypoint").text


def test_a_branch_takes_its_checkpoint_along_to_another_worktree(project):
    project.commit()
    project.git("switch", "-qc", "feat")
    note(project, "Work on feat")
    project.git("switch", "-q", "main")
    note(project, "Work on main")
    project.git("worktree", "add", "-q", "../second", "feat")
    second = Project(project.home, "second")
    assert "Work on feat" in second.render("@waypoint").text
    second.git("switch", "-qc", "new")
    assert latest(second.engine().context()) is None
    note(second, "Work on new")
    second.git("switch", "-q", "feat")
    assert "Work on feat" in second.cli("recover").stdout
    assert "Work on main" in project.cli("recover").stdout
    project.git("switch", "-q", "new")
    assert "Work on new" in project.cli("recover").stdout


def test_a_repository_cannot_claim_another_project_as_its_worktree(project):
    project.commit()
    note(project, "private")
    stranger = Project(project.home, "stranger")
    stranger.commit()
    stranger.write(".git/worktrees/claimed/gitdir", f"{project.root / '.git'}\n")
    assert latest(stranger.engine().context()) is None


def test_a_busy_branch_leaves_another_its_last_checkpoint(project):
    project.configure_user({"checkpoints": {"max_keep": 2}})
    project.commit()
    note(project, "old")
    note(project, "paused")
    project.git("switch", "-qc", "busy")
    for number in "123":
        note(project, number)
    assert tasks(project) == ["3", "2", "paused"]


def test_an_unapproved_clone_cannot_have_checkpoints_deleted(project):
    project.configure({"checkpoints": {"max_keep": 1}})
    for number in "123":
        note(project, number)
    assert tasks(project) == ["3", "2", "1"]


def test_a_task_needs_no_flag_and_checkpoints_can_be_listed(project):
    assert project.cli("checkpoint", "Fix the", "login", "--next", "Test it").returncode == 0
    for word in ("--list", "list"):
        assert "| Fix the login |" in project.cli("checkpoint", word).stdout
    assert [one["next"] for one in json.loads(project.cli("checkpoint", "--list", "--json").stdout)] == ["Test it"]
    assert "in quotes" in project.cli("checkpoint", "--task", "Fix", "it").stderr
    assert tasks(project) == ["Fix the login"]


@pytest.mark.parametrize("has_git", [True, False])
def test_checkpoints_follow_a_project_through_two_moves(project, has_git):
    if has_git:
        project.commit()
    note(project, "first")
    note(project, "second")
    renamed = moved(project, "renamed")
    assert tasks(renamed) == ["second", "first"]
    note(renamed, "third")
    again = moved(renamed, "again")
    assert tasks(again) == ["third", "second", "first"]
    assert earlier_paths(again.engine()) == [renamed.root, project.root]

    newcomer = Project(project.home)
    assert tasks(newcomer) == []
    assert earlier_paths(again.engine()) == [renamed.root]


def test_neither_a_clone_nor_a_copy_gets_a_projects_checkpoints(project):
    project.write_source("Hello")
    project.commit()
    note(project, "private")
    shutil.copytree(project.root, project.home / "copy")
    copy = Project(project.home, "copy")
    assert tasks(copy) == []
    shutil.rmtree(project.root)
    copy.git("clone", "-q", ".", "../clone")  # which may well get the inode that has just become free
    assert tasks(Project(project.home, "clone")) == []


def test_a_checkpoint_is_recovered_in_a_folder_whose_name_is_not_utf8(project):
    odd = Project(project.home, os.fsdecode(b"caf\xe9"))
    assert odd.cli("checkpoint", "Order beans").returncode == 0
    assert latest(odd.engine().context()).task == "Order beans"
    recovered = odd.cli("recover")
    assert ("Order beans" in recovered.stdout, recovered.stderr) == (True, "")
