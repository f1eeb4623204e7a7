"""One process's connections to PostgreSQL.

psycopg's own pool doesn't fit: an interrupt can cost it a connection for good, it reports a wrong
password as a time-out, and it hands connections out in turn, so that even a lone caller would wake
a different server process each time.
"""

import math
import time
from collections.abc import Callable
from queue import Empty
from typing import Final, TypeVar

from statekeel.sql.postgres_server import Server
from statekeel.sql.postgres_session import PostgresSession
from statekeel.store import waiting
from statekeel.store.errors import Busy, StoreError
from statekeel.store.interrupts import Mutex
from statekeel.store.line import Ticket, TicketQueue

T = TypeVar("T")

_IDLE_SECONDS: Final = 600.0
_LIFE_SECONDS: Final = 3600.0


class _Loan(Ticket):
    """A connection moves between here and the idle list with no call, and so no signal, between."""

    session: PostgresSession | None = None


class Pool:
    """Up to `size` connections, which are made when they are needed."""

    def __init__(self, server: Server, size: int) -> None:
        self._server, self._line = server, TicketQueue[_Loan](size)
        self._idle: list[PostgresSession] = []  # The one that was used last is at the end.
        self._mutex = Mutex()
        self._closed = False

    def run(self, work: Callable[[PostgresSession], T], deadline: float) -> T:
        """Call `work` with a live connection, which is kept only if it is left idle."""

        def in_turn(loan: _Loan) -> T:
            self._mutex.run(self._take, loan)
            loan.session = loan.session or self._server.connect(deadline)
            try:
                return work(loan.session)
            finally:
                self._give_back(loan, loan.session)

        loan = _Loan()
        try:
            return self._line.take_turn(loan, in_turn, max(deadline - time.monotonic(), 0))
        except BaseException as error:
            if loan.session:
                loan.session.abandon()
            if isinstance(error, Empty):
                seconds = waiting.BUSY_SECONDS
                raise Busy(f"PostgreSQL: no connection within {seconds:g} seconds") from None
            raise

    def renew(self) -> None:
        """Close the idle connections."""
        self._mutex.run(self._close_unused_since, math.inf)

    def close(self) -> None:
        self._closed = True
        self.renew()

    def _take(self, loan: _Loan) -> None:
        if self._closed:
            raise StoreError("PostgreSQL: the store is closed")
        self._close_unused_since(time.monotonic() - _IDLE_SECONDS)
        while self._idle and not loan.session:
            session = loan.session = self._idle[-1]
            del self._idle[-1]
            if session.closed or session.has_ended():
                session.close()
                loan.session = None

    def _give_back(self, loan: _Loan, session: PostgresSession) -> None:
        session.used = time.monotonic()
        if not session.is_idle() or session.used > session.opened + _LIFE_SECONDS:
            session.abandon()
            return
        self._mutex.run(self._put, loan, session)
        if self._closed:
            self.renew()

    def _put(self, loan: _Loan, session: PostgresSession) -> None:
        self._idle, loan.session = [*self._idle, session], None

    def _close_unused_since(self, moment: float) -> None:
        while self._idle and self._idle[0].used < moment:
            self._idle[0].close()
            del self._idle[0]
