"""These tests need Windows. Elsewhere they are not collected, and `.ci/windows` runs them under Wine."""

import sys
from pathlib import Path

import pytest

collect_ignore_glob = [] if sys.platform == "win32" else ["test_*.py"]


@pytest.fixture
def project(project):
    """With Python on PATH, and the user's application folders inside the throwaway home."""
    project.env["PATH"] = f"{Path(sys.executable).parent};{project.env['SYSTEMROOT']}\\System32"
    for name, folder in {"APPDATA": "Roaming", "LOCALAPPDATA": "Local"}.items():
        project.env[name] = str(project.home / "AppData" / folder)
    return project


@pytest.fixture
def make_program():
    """Writes a real .exe that runs a line of Python."""
    from distlib.scripts import ScriptMaker

    def make(path, code):
        maker = ScriptMaker(None, str(path.parent))
        maker.variants, maker.script_template = {""}, code.replace("%", "%%")
        path.parent.mkdir(parents=True, exist_ok=True)
        maker.make(f"{path.stem} = unused:unused")
        return path

    return make
