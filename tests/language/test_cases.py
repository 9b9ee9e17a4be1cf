"""Each NAME.in.md, rendered in a copy of workspace/, gives NAME.out.md. Those in same/ do so in perseus-ctx too."""

import shutil
from pathlib import Path

import pytest

from tests.support import run_published

HERE = Path(__file__).parent


def cases(pattern):
    files = sorted(HERE.glob(f"{pattern}/*.in.md"))
    return pytest.mark.parametrize("case", files, ids=[file.name.removesuffix(".in.md") for file in files])


@pytest.fixture
def expected(project, case):
    shutil.copytree(HERE / "workspace", project.root, dirs_exist_ok=True)
    shutil.copy(case, project.source)
    project.env |= {"GREETING": "hello", "PERSEUS_ALLOW_DANGEROUS": "1"}
    return case.with_name(case.name.replace(".in.", ".out.")).read_text("utf-8")


@cases("*")
def test_renders_as_written(project, expected):
    assert project.render().text == expected


@cases("same")
def test_perseus_ctx_agrees(project, expected):
    assert run_published(project, "render", project.source).stdout == expected
