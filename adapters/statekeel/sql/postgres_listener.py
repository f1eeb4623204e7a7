"""Hints of commits on PostgreSQL, by LISTEN and NOTIFY.

A transaction that has run NOTIFY holds a server-wide lock while it commits, so such transactions
can't share a sync to disk. So a writer notifies only while some listener is asleep, which the
listener shows by holding a shared advisory lock. On a busy store listeners let go of it, and poll.
"""

import time
from typing import Final

import psycopg

from statekeel.sql.postgres_server import Server
from statekeel.sql.postgres_session import PostgresSession
from statekeel.store.errors import StoreError

_LOCK: Final = int.from_bytes(b"bell")
_RETRY_SECONDS: Final = 2.0
_HEARTBEAT_SECONDS: Final = 20.0

IS_AWAITED: Final = f"""
CASE WHEN pg_try_advisory_lock({_LOCK}) THEN NOT pg_advisory_unlock({_LOCK}) ELSE true END
"""
"""An expression that tells whether a listener is asleep. It never waits, and keeps no lock."""
NOTIFY: Final = "pg_notify('statekeel', '')"

# The server drops a listener that has stopped, which would have writers notify for ever.
_TIME_LIMITS: Final = """
SELECT set_config(name, '60s', false) FROM pg_settings
WHERE name IN ('idle_session_timeout', 'tcp_user_timeout')
"""


class PostgresListener:
    """See `Listener`. It has a connection of its own, unless a pooler is in between."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._session: PostgresSession | None = None
        self._is_armed = False
        self._next_try = 0.0

    def arm(self) -> int | None:
        if self._session is None and time.monotonic() >= self._next_try:
            self._connect()
        if not self._is_armed:
            self._is_armed = self._ask(f"SELECT pg_try_advisory_lock_shared({_LOCK})")
        elif self._session and time.monotonic() > self._session.used + _HEARTBEAT_SECONDS:
            self._ask("SELECT true")
        return self._session.fileno() if self._session and self._is_armed else None

    def disarm(self) -> None:
        if self._is_armed:
            self._is_armed = False
            self._ask(f"SELECT pg_advisory_unlock_shared({_LOCK})")

    def drain(self) -> None:
        try:
            if self._session:
                self._session.pgconn.consume_input()
                while self._session.pgconn.notifies():
                    pass
        except psycopg.Error:
            self.close()

    def close(self) -> None:
        session, self._session, self._is_armed = self._session, None, False
        if session:
            session.close()

    def _connect(self) -> None:
        try:
            self._session = self._server.connect(time.monotonic() + _RETRY_SECONDS)
        except StoreError:
            return
        finally:
            self._next_try = time.monotonic() + _RETRY_SECONDS
        if self._session.direct:
            self._ask(_TIME_LIMITS)
            self._ask("LISTEN statekeel")
        else:  # A pooler would leave the LISTEN and the lock with a connection that others use.
            self._next_try = float("inf")
            self.close()

    def _ask(self, statement: str) -> bool:
        """Whether it gave true. After any error, such as a standby's, the connection is dropped."""
        if self._session is None:
            return False
        try:
            self._session.used = time.monotonic()
            rows = self._session.fetch(statement, {}, self._session.used + _RETRY_SECONDS)
        except psycopg.Error:
            self.close()
            return False
        self.drain()  # Those that came with the answer would pile up unread.
        return rows == [(True,)]
