"""Real assistants against a stand-in model. `.ci/assistants` installs them and runs these tests."""

import os
import socket
import sys
from pathlib import Path

import pytest

from tests.assistants.model import start_model
from tests.assistants.programs import PROGRAMS

FOLDER = os.environ.get("PERSEUS_TEST_ASSISTANTS")


def pytest_ignore_collect(config):
    return None if FOLDER and config.option.markexpr == "assistants" else True


def pytest_configure(config):
    config.addinivalue_line("markers", "assistants: runs a real assistant; see .ci/assistants")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker("assistants")


@pytest.fixture
def start(project):
    """`start("codex")` is that assistant, in a git project on `old-branch`, with Perseus installed for it."""
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run these by .ci/assistants, which cuts the network"
    programs = [f"{FOLDER}/node_modules/.bin", f"{FOLDER}/node/bin", str(Path(sys.executable).parent), os.defpath]
    project.env |= {"PATH": os.pathsep.join(programs), "LANG": "C.UTF-8", "NODE_COMPILE_CACHE": f"{FOLDER}/cache/node"}
    del project.env["PERSEUS_HOME"]  # as most people run it; the folder is the same
    project.write("src/app.py", "print('APP_BODY')\n")
    project.write_source("## State\n\n@git show=branch\n")
    project.commit()
    project.git("branch", "-m", "old-branch")
    models = []

    def started(name, install=True, trusted=True):
        models.append(start_model())
        assistant = PROGRAMS[name](project, models[-1], Path(FOLDER, "cache"), trusted)
        if install:
            done = project.cli("install", "--target", name)
            assert done.returncode == 0, done.stderr
        return assistant

    yield started
    for model in models:
        model.shutdown()
        model.server_close()


@pytest.fixture(params=PROGRAMS)
def assistant(request, start):
    return start(request.param)
