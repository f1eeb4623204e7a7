"""A connection of our own, which sends statements through psycopg's libpq layer.

A cursor works out its statement and adapters anew each time, which costs a lone commit more than
deciding and encoding it. Here that is done once. psycopg still loads values and names errors.
"""

import re
import select
import time
from collections.abc import Mapping
from functools import cached_property
from itertools import count
from typing import Final, TypeAlias

import psycopg
import psycopg.abc
from attrs import define
from psycopg.adapt import Transformer
from psycopg.errors import error_from_result
from psycopg.pq import ExecStatus, Format, TransactionStatus
from psycopg.pq.abc import PGresult
from psycopg.rows import TupleRow

from statekeel.store import waiting

Values: TypeAlias = Mapping[str, bytes | str | int | None]

_PLACEHOLDER: Final = re.compile(r"%\((\w+)\)s")
_SILENCE_SECONDS: Final = 2.0
"""How long past its deadline a statement may go with no byte sent or received."""
_numbers: Final = count()


class Overdue(psycopg.OperationalError):
    """The server didn't answer in time. It may be stopped, or be waiting for a lock."""


@define
class _Statement:
    name: bytes
    """Empty, if it isn't prepared."""
    text: bytes
    keys: list[str]
    adapters: psycopg.abc.Transformer
    described: bool = False


class PostgresSession(psycopg.Connection[TupleRow]):
    """It must be in autocommit, and be used by one thread at a time."""

    direct = False
    """Whether it is known to reach the server with no pooler in between."""
    opened = used = 0.0
    """Times by the monotonic clock, for the pool."""
    _deadline: float | None = None
    # psycopg's finalizer only warns, and an interrupt that landed in it would be dropped. Calling a
    # built-in does nothing too, and gives a signal no place to land.
    __del__ = tuple  # type: ignore[assignment]

    def is_idle(self) -> bool:
        return self.pgconn.transaction_status == TransactionStatus.IDLE

    def has_ended(self) -> bool:
        """An idle connection has nothing to say, unless it is that the server has gone."""
        return self._poll(select.POLLIN, 0)

    def fetch(self, sql: str, values: Values, deadline: float | None) -> list[TupleRow]:
        """As `execute(...).fetchall()`, for a statement with named placeholders.

        Raises `Overdue` once the monotonic clock is past `deadline`, if there is one.
        """
        self._deadline = deadline
        statement = self._statements.get(sql) or self._prepare(sql)
        # The server infers the types, so that one prepared statement fits every value.
        given = [values[key] for key in statement.keys]
        dumped = [v if v is None or isinstance(v, bytes) else str(v).encode() for v in given]
        formats = [isinstance(each, bytes) for each in given]  # True is the binary format.
        if statement.name:
            self.pgconn.send_query_prepared(statement.name, dumped, formats, Format.BINARY)
        else:
            self.pgconn.send_query_params(statement.text, dumped, None, formats, Format.BINARY)
        result, adapters = self._result(), statement.adapters
        adapters.set_pgresult(result, set_loaders=not statement.described, format=Format.BINARY)
        statement.described = True
        rows = adapters.load_rows(0, result.ntuples, tuple)
        result.clear()  # Or an idle connection would hold each statement's last rows.
        return rows

    def abandon(self) -> None:
        """Close it. The server wouldn't notice that while it waits for a lock, so it is told."""
        try:
            if self.pgconn.transaction_status == TransactionStatus.ACTIVE:
                self.cancel_safe(timeout=1)
        except psycopg.Error:
            pass
        finally:
            self.close()

    @cached_property
    def _statements(self) -> dict[str, _Statement]:
        return {}

    def _prepare(self, sql: str) -> _Statement:
        keys = list(dict.fromkeys(_PLACEHOLDER.findall(sql)))
        text = _PLACEHOLDER.sub(lambda key: f"${keys.index(key[1]) + 1}", sql).encode()
        # A name is never tried twice, since an interrupt may have hidden that it was taken.
        name = b"statekeel_%d" % next(_numbers) if self.direct else b""
        if name:
            self.pgconn.send_prepare(name, text)
            self._result()
        statement = self._statements[sql] = _Statement(name, text, keys, Transformer(self))
        return statement

    def _result(self) -> PGresult:
        """Waits here rather than in libpq, which an interrupt couldn't stop."""
        pgconn, results = self.pgconn, list[PGresult]()
        try:
            while pgconn.flush():
                self._wait(select.POLLIN | select.POLLOUT)
            while True:
                while pgconn.is_busy():
                    self._wait(select.POLLIN)
                if (result := pgconn.get_result()) is None:
                    break
                results.append(result)
        except psycopg.OperationalError:
            _raise_first_error(results)  # A server that hangs up says why.
            raise
        _raise_first_error(results)  # The commit may fail after its rows are sent.
        return results[0]

    def _wait(self, events: int) -> None:
        timeout_ms = None
        if self._deadline is not None:
            least = min(_SILENCE_SECONDS, waiting.BUSY_SECONDS)
            timeout_ms = max(self._deadline - time.monotonic(), least) * 1000
        if not self._poll(events, timeout_ms):
            raise Overdue(f"no answer within {waiting.BUSY_SECONDS:g} seconds")
        self.pgconn.consume_input()

    def _poll(self, events: int, timeout_ms: float | None) -> bool:
        poll = select.poll()
        poll.register(self.pgconn.socket, events)
        return bool(poll.poll(timeout_ms))


def _raise_first_error(results: list[PGresult]) -> None:
    for result in results:
        if result.status not in (ExecStatus.TUPLES_OK, ExecStatus.COMMAND_OK):
            raise error_from_result(result)
