"""Ways to send a statement to PostgreSQL: through our pool, or in a transaction that stays open."""

from collections.abc import Awaitable, Callable
from typing import Final, LiteralString, Protocol, TypeAlias
from weakref import WeakSet

import psycopg
from psycopg import errors
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Loader
from psycopg.pq import Format, TransactionStatus
from psycopg.rows import TupleRow, tuple_row

from statekeel.sql.postgres_arrays import Array, ArrayDumper
from statekeel.sql.postgres_pool import Pool
from statekeel.sql.postgres_server import RETRYABLE, Server, cause_of, translate
from statekeel.sql.postgres_session import Overdue, PostgresSession, Values
from statekeel.sql.postgres_setup import adopt
from statekeel.store import waiting
from statekeel.store.errors import Busy, StoreError, UnknownOutcome, WrongStore
from statekeel.store.forking import PerProcess
from statekeel.store.interrupts import Mutex

OnLoop: TypeAlias = Callable[[Callable[[], Awaitable[list[TupleRow]]]], list[TupleRow]]
"""Runs a query on an async host's event loop, from another thread."""

# A copy of a database has the same content, so only this tells two apart.
_DATABASE: Final = "extract(epoch FROM pg_postmaster_start_time()) || ' ' || current_database()"
# A new connection may mend these: a failover has left ours on a server that is read-only, or a
# restore has brought back other tables than its statements were prepared for, perhaps of format 1.
_MENDABLE: Final = (psycopg.ProgrammingError, psycopg.NotSupportedError, psycopg.InternalError)


class Link(Protocol):
    def query(
        self, sql: LiteralString, values: Values, *, writes: bool = False, seconds: float = 0
    ) -> list[TupleRow]:
        """`seconds` is the time that the statement's own work may take, on top of any waiting."""


class PoolLink:
    """Each statement is a transaction of its own."""

    def __init__(self, server: Server, pool_size: int, *, as_it_is: bool = False) -> None:
        self.server, self._pools = server, PerProcess(lambda: Pool(server, pool_size))
        self._database, self._as_it_is = "", as_it_is
        self.joined = WeakSet[object]()
        """Hosts' connections that are known to reach the same database."""

    def open(self, *, create: bool) -> bool:
        """Check the store, or make or migrate it, and tell whether it was made."""
        backoff = waiting.Backoff()
        while True:
            try:
                return self._pools.get().run(
                    lambda session: adopt(
                        session, backoff.deadline, create=create, as_it_is=self._as_it_is
                    ),
                    backoff.deadline,
                )
            except psycopg.Error as error:
                is_contended = isinstance(error, (*RETRYABLE, errors.LockNotAvailable))
                if not (is_contended and backoff.sleep()):
                    broken = isinstance(error, psycopg.OperationalError)
                    raise translate(error, broken=broken) from error

    def query(
        self, sql: LiteralString, values: Values, *, writes: bool = False, seconds: float = 0
    ) -> list[TupleRow]:
        backoff, renewed = waiting.Backoff(), False
        while True:
            try:
                return self._try(sql, values, backoff.deadline, seconds, writes)
            except Busy:
                if not backoff.sleep():
                    raise
            except RETRYABLE as error:  # These come of a server whose default isolation is strict.
                if not backoff.sleep():
                    raise translate(error) from error
            except _MENDABLE as error:
                self._pools.get().renew()
                if renewed:
                    if isinstance(error, errors.ReadOnlySqlTransaction):
                        cause = f"the server is a replica, or is read-only: {cause_of(error)}"
                        raise Busy(f"PostgreSQL: {cause}") from error
                    raise translate(error) from error
                self.open(create=False)
                renewed = True
            except psycopg.Error as error:
                raise translate(error) from error

    def try_once(self, sql: LiteralString, values: Values) -> None:
        """For a statement that may as well fail."""
        try:
            self._try(sql, values, waiting.Backoff(waiting.BRIEF_SECONDS).deadline, 0, False)
        except psycopg.Error as error:
            raise translate(error) from error

    def reaches(self, database: str) -> bool:
        """Whether the pool's database is that one."""
        if database != self._database:
            # A host's transaction that settled the base would hold up all writers until it ended.
            self._database = self.query(f"SELECT {_DATABASE}, statekeel.settle()", {})[0][0]
        return database == self._database

    def close(self) -> None:
        self._pools.get().close()

    def _try(
        self, sql: str, values: Values, deadline: float, seconds: float, writes: bool
    ) -> list[TupleRow]:
        def fetch(session: PostgresSession) -> list[TupleRow]:
            sent = False
            try:
                self.server.refresh_clock(session, deadline)
                sent = True
                return session.fetch(sql, values, deadline + seconds)
            except psycopg.Error as error:
                if not (session.broken or isinstance(error, Overdue)):
                    raise
                if writes and sent:
                    doubt = f"PostgreSQL: the commit is in doubt: {cause_of(error)}"
                    raise UnknownOutcome(doubt) from error
                raise translate(error, broken=True) from error

        return self._pools.get().run(fetch, deadline)


class FrozenLink:
    """Every statement sees the same commits. It has a connection of its own, and must be closed."""

    def __init__(self, server: Server) -> None:
        self._session, self._mutex = server.connect(waiting.Backoff().deadline), Mutex()
        try:
            self.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", {})
            self.query("SELECT set_config('lock_timeout', '30s', true)", {})
        except BaseException:
            self.close()
            raise

    def query(
        self, sql: LiteralString, values: Values, *, writes: bool = False, seconds: float = 0
    ) -> list[TupleRow]:
        deadline = waiting.Backoff().deadline + seconds
        try:
            return self._mutex.run(self._session.fetch, sql, values, deadline)
        except psycopg.Error as error:
            raise translate(error, broken=self._session.broken) from error

    def close(self) -> None:
        self._session.abandon()


class HostLink:
    """Statements join the transaction of a connection that isn't ours to commit or close."""

    def __init__(self, pool: PoolLink, connection: object, on_loop: OnLoop | None) -> None:
        wanted = psycopg.AsyncConnection if on_loop else psycopg.Connection
        if not isinstance(connection, wanted):
            raise TypeError(
                f"expected a psycopg.{wanted.__name__}, not {type(connection).__name__}"
            )
        self._pool, self._connection, self._on_loop = pool, connection, on_loop

    def query(
        self, sql: LiteralString, values: Values, *, writes: bool = False, seconds: float = 0
    ) -> list[TupleRow]:
        connection = self._connection
        if connection.autocommit and connection.info.transaction_status == TransactionStatus.IDLE:
            raise StoreError("PostgreSQL: the connection has no open transaction to join")
        if connection not in self._pool.joined:
            if not self._pool.reaches(self._fetch(f"SELECT {_DATABASE}", {})[0][0]):
                raise WrongStore(
                    "PostgreSQL: that connection is to another database than the store"
                )
            self._pool.joined.add(connection)
        return self._fetch(sql, values)

    def _fetch(self, sql: LiteralString, values: Values) -> list[TupleRow]:
        connection = self._connection
        # Our own cursor, since the host may have set other cursor and row factories.
        try:
            if isinstance(connection, psycopg.Connection):
                with psycopg.Cursor(connection, row_factory=tuple_row) as cursor:
                    self._adapt(cursor.adapters)
                    return cursor.execute(sql, values, binary=True).fetchall()

            async def fetch() -> list[TupleRow]:
                async with psycopg.AsyncCursor(connection, row_factory=tuple_row) as cursor:
                    self._adapt(cursor.adapters)
                    return await (await cursor.execute(sql, values, binary=True)).fetchall()

            assert self._on_loop is not None
            return self._on_loop(fetch)
        except errors.SerializationFailure as error:
            raise outrun() from error
        except psycopg.Error as error:
            raise translate(error, broken=connection.broken) from error

    def _adapt(self, adapters: AdaptersMap) -> None:
        adapters.register_dumper(Array, ArrayDumper)
        if self._connection.info.encoding == "ascii":  # SQL_ASCII, for which psycopg gives bytes.
            adapters.register_loader("text", _Utf8)


def outrun() -> Busy:
    """The error for a host's transaction that can't see what it conflicts with."""
    return Busy("PostgreSQL: a rival wrote after this transaction began; run it again")


class _Utf8(Loader):
    format = Format.BINARY

    def load(self, data: Buffer) -> str:
        return bytes(data).decode()
