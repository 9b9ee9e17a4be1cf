"""A process's connections to one server.

psycopg_pool connects in the background, so a caller learns of a refusal only as a timeout, without its cause.
Nor does it give connections up when a server with hundreds of clients runs short.
"""

import atexit
import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus

from perseus_core import Job
from perseus_plugin_postgres import schema
from perseus_plugin_postgres.address import Address
from perseus_plugin_postgres.connecting import Session, connect, is_alive, is_full, is_lasting, reason
from perseus_plugin_postgres.outage import ConnectionLost, ServerError, Unreachable
from perseus_plugin_postgres.transactions import LOCK_WAIT_S
from perseus_plugin_postgres.watch import Watch

SIZE = 8
_IDLE_S = 30.0
_CROWDED_IDLE_S = 0.25
_CROWDED_LIFE_S = 5.0
_TRUSTED_FOR_S = 0.25
_LAST_TRY_S = 0.4
_UNCERTAIN = "a write may or may not have been stored"
_REFUSED = "it is running, but refuses this URL: check the user, password, database and sslmode"


class Pool:
    def __init__(self, address: Address) -> None:
        self._address = address
        self._slots = threading.Semaphore(SIZE)
        self._changed = threading.Condition()
        self._idle: list[Session] = []
        self._is_reaping = False
        self._overdue: Job[Any] | None = None

    @contextmanager
    def session(self, wait_s: float, *, patient: bool) -> Iterator[Session]:
        """A working connection within `wait_s`. A patient caller also waits for a server that is not listening."""
        location = self._address.location
        # While the server keeps one caller waiting, the rest of that render need not wait too.
        if not patient and self._overdue and self._overdue.thread.is_alive():
            raise self._silence(wait_s)
        if not self._slots.acquire(timeout=LOCK_WAIT_S):
            raise Unreachable(location, f"all {SIZE} of this process's connections stay busy")
        session, watch = None, Watch(wait_s, partial(is_alive, self._address))
        try:
            session = self._obtain(wait_s, patient)
            session.watch = watch
            if session.schema_version != schema.VERSION:
                schema.migrate(session, self._address)
                session.schema_version = schema.VERSION
            yield session
        except (psycopg.Error, UnicodeEncodeError) as error:
            if watch.has_given_up:
                self._overdue = watch.probing
                self.close()
                raise self._silence(wait_s, is_writing=patient) from None
            if session and (session.closed or isinstance(error, psycopg.errors.AdminShutdown)):
                self.close()  # the others are as dead
                raise ConnectionLost(location, f"the connection broke: {reason(error)}", _UNCERTAIN) from None
            raise ServerError(f"the team store at {location} failed: {reason(error)}") from None
        finally:
            if session:
                self._rest(session)
            self._slots.release()

    def close(self) -> None:
        with self._changed:
            while self._idle:
                self._idle.pop().close()
            self._changed.notify_all()

    def _obtain(self, wait_s: float, patient: bool) -> Session:
        started, pause = time.monotonic(), 0.05
        deadline = started + wait_s
        while True:
            session = self._take_idle()
            if session and time.monotonic() - session.rested_at < _TRUSTED_FOR_S:
                return session
            try:
                return self._in_time(session, deadline, wait_s)
            except psycopg.OperationalError as error:
                may_pass, longest_pause = patient or is_full(error), 1.0
                if patient and is_full(error):
                    # A full server is busy, not down, and each refusal costs it a process: wait longer, ask less.
                    deadline, longest_pause = max(deadline, started + LOCK_WAIT_S), 4.0
                    pause, wait_s = max(pause, 0.4), deadline - started
                left = deadline - time.monotonic()
                if is_lasting(error):
                    raise Unreachable(self._address.location, reason(error), _REFUSED) from None
                if not may_pass or left < _LAST_TRY_S:
                    raise Unreachable(self._address.location, reason(error)) from None
            with self._changed:
                self._changed.wait_for(lambda: self._idle, min(random.uniform(pause / 2, pause), left / 2))
            pause = min(pause * 2, longest_pause)

    def _in_time(self, idle: Session | None, deadline: float, wait_s: float) -> Session:
        """On a thread, since libpq's own limit is 2 s at least, for each address, and leaves out the name lookup."""
        job = Job(lambda: idle if idle and _answers(idle, self._address) else connect(self._address))
        if job.finishes_within(max(deadline - time.monotonic(), 0)):
            self._overdue = None
            return job.result()
        self._overdue = job
        Job(lambda: self._rest(job.result()))
        raise self._silence(wait_s)

    def _silence(self, wait_s: float, *, is_writing: bool = False) -> Unreachable:
        return Unreachable(self._address.location, f"no answer within {wait_s:.3g} s", *[_UNCERTAIN] * is_writing)

    def _take_idle(self) -> Session | None:
        with self._changed:
            return self._idle.pop() if self._idle else None

    def _rest(self, session: Session) -> None:
        if session.info.transaction_status in (TransactionStatus.INTRANS, TransactionStatus.INERROR):
            with suppress(psycopg.Error):
                session.execute("ROLLBACK")
        session.rested_at, session.watch = time.monotonic(), None
        had_its_turn = session.crowded and session.rested_at - session.opened_at > _CROWDED_LIFE_S
        with self._changed:
            if had_its_turn or session.info.transaction_status != TransactionStatus.IDLE or len(self._idle) >= SIZE:
                session.close()
                return
            self._idle.append(session)
            if not self._is_reaping:
                self._is_reaping = True
                Job(self._reap)
            self._changed.notify_all()

    def _reap(self) -> None:
        with self._changed:
            while self._idle:
                first = min(self._idle, key=_expiry)
                if (left := _expiry(first) - time.monotonic()) > 0:
                    self._changed.wait(left)
                else:
                    self._idle.remove(first)
                    first.close()
            self._is_reaping = False


@cache
def pool_for(address: Address) -> Pool:
    """One for the process, since a server makes a new engine for each workspace and each change of config."""
    pool = Pool(address)
    atexit.register(pool.close)
    return pool


def _expiry(session: Session) -> float:
    return session.rested_at + (_CROWDED_IDLE_S if session.crowded else _IDLE_S)


def _answers(session: Session, address: Address) -> bool:
    try:
        session.schema_version = schema.stored_version(session, address)
    except psycopg.Error:
        session.close()
        return False
    return True
