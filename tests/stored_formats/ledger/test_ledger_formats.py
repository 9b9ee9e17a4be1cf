import gzip
import json
from pathlib import Path

HERE = Path(__file__).parent


def test_a_chain_verifies_against_its_kept_checkpoint_and_can_grow(project):
    project.write(project.perseus_home / "ledger.db", gzip.decompress((HERE / "ledger.db.gz").read_bytes()))
    project.cli("ledger", "record", "--provider", "later")
    verdict = json.loads(project.cli("ledger", "verify", "--json", "--checkpoint", HERE / "checkpoint.jsonl").stdout)
    assert (verdict["ok"], verdict["orgs"][0]["verified"]) == (True, 3)
