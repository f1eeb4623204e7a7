"""One process's connections to PostgreSQL.

psycopg's pool hands its connections out in turn, so even a lone caller would wake a different
server process each time. The one that was used last is kept at hand instead, unless someone waits.
"""

import time
from contextlib import suppress
from itertools import count
from threading import Lock
from typing import Final

from psycopg.pq import TransactionStatus
from psycopg_pool import ConnectionPool, PoolTimeout

from statekeel.sql.postgres_session import Session
from statekeel.store import waiting
from statekeel.store.errors import Busy

_SIZE: Final = 8
_KEEP_SECONDS: Final = 60.0  # Then it passes through the pool, which retires old connections.


class Pool:
    def __init__(self, conninfo: str) -> None:
        self._pool = ConnectionPool(
            conninfo,
            connection_class=Session,
            kwargs={"autocommit": True, "prepare_threshold": None},
            configure=_prepare_if_direct,
            # With 1, the first caller would start a second connection too. Its thread would then
            # draw on the global `random` after the call, for which Hypothesis blames a strategy.
            min_size=0,
            max_size=_SIZE,
            # Otherwise its retries grow minutes apart, and it sleeps through a recovery.
            reconnect_timeout=4,
            open=True,
        )
        self._lock, self._waiters = Lock(), 0
        self._at_hand: Session | None = None

    def borrow(self) -> Session:
        """A live connection. The pool's own check would cost a round trip every time."""
        patience, tries = waiting.Patience(), count()
        while True:
            if session := self._take():
                if not session.has_ended():
                    return session
                session.close()
                self._pool.putconn(session)
            if not patience(next(tries)):
                raise Busy(f"PostgreSQL: no connection within {waiting.BUSY_SECONDS:g} seconds")

    def give_back(self, session: Session) -> None:
        sound = session.pgconn.transaction_status == TransactionStatus.IDLE
        if sound and time.monotonic() < session.due_back:
            with self._lock:
                if not (self._at_hand or self._waiters or self._pool.closed):
                    self._at_hand = session
                    return
        self._pool.putconn(session)

    def close(self) -> None:
        self._pool.close()
        with self._lock:
            session, self._at_hand = self._at_hand, None
        if session:
            self._pool.putconn(session)

    def _take(self) -> Session | None:
        with self._lock:
            session, self._at_hand = self._at_hand, None
            if session:
                return session
            self._waiters += 1
        try:
            with suppress(PoolTimeout):
                session = self._pool.getconn(timeout=1)
                session.due_back = time.monotonic() + _KEEP_SECONDS
            return session
        finally:
            with self._lock:
                self._waiters -= 1


def _prepare_if_direct(session: Session) -> None:
    """Older PgBouncer can't follow prepared statements. Like other poolers, it makes up the pid."""
    found = session.execute("SELECT pg_backend_pid()").fetchone()
    session.direct = found == (session.info.backend_pid,)
