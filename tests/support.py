"""Outside programs and environments that tests share."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from uv import find_uv_bin

ROOT = Path(__file__).resolve().parent.parent
# Taken before any test swaps HOME: installers need the real one's caches and certificates.
INSTALLER_ENV = {name: value for name, value in os.environ.items() if name not in ("VIRTUAL_ENV", "PYTHONPATH")}


def uv(*arguments, cwd=None, **env):
    done = subprocess.run(
        [find_uv_bin(), *map(str, arguments)], cwd=cwd, env=INSTALLER_ENV | env, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done


def environment(name, *requirements):
    """The `bin` folder of a virtual environment with these packages, made once under .test-envs."""
    folder = ROOT / ".test-envs" / name
    folder.parent.mkdir(exist_ok=True)
    marker, wanted = folder / "requirements.txt", "\n".join(requirements)
    with FileLock(f"{folder}.lock"):
        if not marker.exists() or marker.read_text() != wanted:
            shutil.rmtree(folder, ignore_errors=True)
            uv("venv", "--no-project", "--python", sys.executable, folder, cwd=folder.parent)
            uv("pip", "install", "--no-config", "--python", folder, *requirements)
            marker.write_text(wanted)
    return folder / "bin"


def published_perseus():
    """The `perseus` script of perseus-ctx 1.0.26, with its bytecode compiled."""
    return environment("perseus-ctx", "--compile-bytecode", "perseus-ctx==1.0.26") / "perseus"


def run_published(project, *arguments):
    """Run perseus-ctx in a project's throwaway home."""
    argv = [published_perseus(), *map(str, arguments)]
    return subprocess.run(argv, cwd=project.root, env=project.env, capture_output=True, encoding="utf-8", timeout=120)


def hermes_python():
    """The interpreter of an environment with the real Hermes Agent."""
    return environment("hermes", "hermes-agent[mcp]==0.19.0") / "python"


def require_program(name):
    """The program's path. Where it is missing, CI fails and anyone else skips."""
    path = shutil.which(name)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def shared_data(name):
    folder = os.environ.get("PERSEUS_TEST_DATA")
    if not folder:
        pytest.skip(f"PERSEUS_TEST_DATA does not name a folder with {name}")
    return Path(folder, name)
