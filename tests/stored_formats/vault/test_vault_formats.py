import gzip
import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def unpack(project, name):
    project.write(project.perseus_home / name, gzip.decompress((HERE / f"{Path(name).name}.gz").read_bytes()))


@pytest.mark.parametrize("stored_as", ["database", "export"])
def test_a_memory_opens_with_its_history(project, stored_as):
    if stored_as == "database":
        unpack(project, "vault/memory.db")
    else:
        project.cli("vault", "import", HERE / "export.jsonl")
    assert "port 3002" in project.cli("vault", "recall", "listens").stdout
    assert "port 3001" in project.cli("vault", "export").stdout


def test_an_authority_manifest_opens(project):
    unpack(project, "authority.db")
    assert json.loads(project.cli("authority", "show", "hermes").stdout)["approver_principals"] == ["lead"]
