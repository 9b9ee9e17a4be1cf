import threading

import pytest

from perseus_vault_client import (
    CircuitBreaker,
    InProcessTransport,
    State,
    VaultClient,
    VaultRefusedError,
    VaultUnavailableError,
)


class Flaky:
    def __init__(self, error):
        self.error, self.calls, self.now = error, 0, 1000.0

    def handle(self, tool, arguments):
        self.calls += 1
        if self.error:
            raise self.error
        return {"items": []}

    def client(self, state_file=None):
        breaker = CircuitBreaker(threshold=2, cooldown=60, state_file=state_file, clock=lambda: self.now)
        return VaultClient(transport=InProcessTransport(self.handle), breaker=breaker)


def test_it_opens_after_repeated_outages_and_closes_after_a_good_try():
    vault = Flaky(VaultUnavailableError("down"))
    client = vault.client()
    reasons = [client.recall("x").reason for _ in range(3)]
    assert (vault.calls, reasons[-1]) == (2, "the Vault failed 2 times in a row; the next try is in 60 s")
    vault.now += 60
    assert [client.recall("x").reason == "down" for _ in range(2)] == [True, False]
    vault.now, vault.error = vault.now + 60, None
    assert [client.recall("x").state for _ in range(2)] == [State.EMPTY] * 2


def test_clients_share_it_through_a_file_even_a_damaged_one(tmp_path):
    vault, file = Flaky(VaultUnavailableError("down")), tmp_path / "breaker"
    file.write_text("[2, ")
    for _ in range(4):
        vault.client(file).recall("x")
    assert vault.calls == 2


def test_a_refusal_is_no_outage():
    vault = Flaky(VaultRefusedError("bad argument"))
    client = vault.client()
    for _ in range(3):
        with pytest.raises(VaultRefusedError):
            client.recall("x")
    assert vault.calls == 3


def test_a_call_in_process_times_out_too():
    release = threading.Event()
    with VaultClient(transport=InProcessTransport(lambda *_: release.wait(60)), timeout=0.05) as client:
        assert client.recall("x").state is State.TIMED_OUT
    release.set()
