"""A pooled connection, which sends statements through psycopg's libpq layer.

A cursor works out its statement and adapters anew each time, which costs a lone commit more than
deciding and encoding it. Here that is done once. psycopg still converts values and names errors.
"""

import re
import select
from collections.abc import Mapping
from functools import cached_property
from itertools import count
from typing import Final, TypeAlias

import psycopg
import psycopg.abc
from attrs import define
from psycopg.adapt import PyFormat, Transformer
from psycopg.errors import error_from_result
from psycopg.pq import ExecStatus, Format
from psycopg.pq.abc import PGresult
from psycopg.rows import TupleRow

Values: TypeAlias = Mapping[str, object]

_PLACEHOLDER: Final = re.compile(r"%\((\w+)\)s")
_numbers: Final = count()


@define
class _Statement:
    name: bytes
    """Empty, if it isn't prepared."""
    text: bytes
    keys: list[str]
    adapters: psycopg.abc.Transformer
    described: bool = False


class Session(psycopg.Connection[TupleRow]):
    """It must be in autocommit, and be used by one thread at a time."""

    direct = False
    """Whether it is known to reach the server with no pooler in between."""
    due_back = 0.0
    """When the pool should next see it, by the monotonic clock."""

    def has_ended(self) -> bool:
        """An idle connection has nothing to say, unless it is that the server has gone."""
        return self._wait(select.POLLIN, 0)

    def fetch(self, sql: str, values: Values) -> list[TupleRow]:
        """As `execute(...).fetchall()`, for a statement with named placeholders."""
        statement = self._statements.get(sql) or self._prepare(sql)
        adapters, given = statement.adapters, [values[key] for key in statement.keys]
        # The server infers the types, so that one prepared statement fits every value.
        formats = [PyFormat.BINARY if type(each) is bytes else PyFormat.TEXT for each in given]
        dumped, sent = adapters.dump_sequence(given, formats), (adapters.formats, Format.BINARY)
        if statement.name:
            self.pgconn.send_query_prepared(statement.name, dumped, *sent)
        else:
            self.pgconn.send_query_params(statement.text, dumped, None, *sent)
        result = self._result()
        adapters.set_pgresult(result, set_loaders=not statement.described, format=Format.BINARY)
        statement.described = True
        rows = adapters.load_rows(0, result.ntuples, tuple)
        result.clear()  # Or an idle connection would hold each statement's last rows.
        return rows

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
                pgconn.consume_input()
            while True:
                while pgconn.is_busy():
                    self._wait(select.POLLIN)
                    pgconn.consume_input()
                if (result := pgconn.get_result()) is None:
                    return results[0]
                results.append(result)
        finally:
            # The commit may fail after its rows are sent, and a server that hangs up says why.
            for result in results:
                if result.status not in (ExecStatus.TUPLES_OK, ExecStatus.COMMAND_OK):
                    raise error_from_result(result)

    def _wait(self, events: int, timeout_ms: int | None = None) -> bool:
        poll = select.poll()
        poll.register(self.pgconn.socket, events)
        return bool(poll.poll(timeout_ms))
