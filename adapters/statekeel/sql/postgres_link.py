"""Ways to send a statement to PostgreSQL: through our pool, or inside a host's transaction."""

import asyncio
import re
import select
from collections.abc import Mapping
from typing import Final, LiteralString, Protocol, TypeAlias

import psycopg
from psycopg import errors
from psycopg.pq import TransactionStatus
from psycopg.rows import TupleRow, tuple_row
from psycopg_pool import ConnectionPool, PoolTimeout

from statekeel.store import waiting
from statekeel.store.errors import Busy, Conflict, Damaged, StoreError, UnknownOutcome, WrongStore
from statekeel.store.forking import PerProcess

Values: TypeAlias = Mapping[str, object]

_POOL_SIZE: Final = 8
# A password with a raw @ or / would be split, and libpq's errors would quote part of it as a host.
_UNAMBIGUOUS: Final = re.compile(r"\w+://([^@/]*@)?[^@/?]*(/[^@?]*)?(\?\w+=.*)?")


class Link(Protocol):
    def query(
        self, sql: LiteralString, values: Values, *, writes: bool = False
    ) -> list[TupleRow]: ...

    def close(self) -> None: ...


def connect_once(url: str) -> psycopg.Connection[TupleRow]:
    try:
        settings = psycopg.conninfo.conninfo_to_dict(url) if _UNAMBIGUOUS.fullmatch(url) else None
    except (psycopg.Error, ValueError):
        settings = None  # Its message may quote the password.
    if settings is None:
        raise WrongStore("the postgresql: URL is malformed; percent-encode any @, / or % in it")
    timeout = settings.get("connect_timeout") or int(waiting.BUSY_SECONDS) or 1
    try:
        return psycopg.connect(
            url, autocommit=True, prepare_threshold=None, connect_timeout=timeout
        )
    except psycopg.Error as error:
        cause = _cause(error)
        refused = re.search("authentication|password|does not exist|pg_hba|invalid", cause)
        raise (WrongStore if refused else Busy)(f"PostgreSQL: {cause}") from None


class PoolLink:
    """Each statement is a transaction of its own."""

    def __init__(self, url: str) -> None:
        self._pools = PerProcess(
            lambda: ConnectionPool(
                url,
                # Prepared statements would break under older PgBouncer.
                kwargs={"autocommit": True, "prepare_threshold": None},
                min_size=1,
                max_size=_POOL_SIZE,
                # Otherwise its retries grow minutes apart, and it sleeps through a recovery.
                reconnect_timeout=4,
                open=True,
            )
        )

    def query(self, sql: LiteralString, values: Values, *, writes: bool = False) -> list[TupleRow]:
        pool = self._pools.get()
        connection = _borrow(pool)
        try:
            return connection.execute(sql, values, binary=True).fetchall()
        except errors.SerializationFailure:  # The server's default isolation is strict.
            raise Conflict("the stream has moved on") from None
        except psycopg.Error as error:
            if connection.broken and writes:
                raise UnknownOutcome(
                    f"PostgreSQL: the commit is in doubt: {_cause(error)}"
                ) from error
            raise translate(error, broken=connection.broken) from error
        finally:
            pool.putconn(connection)

    def close(self) -> None:
        self._pools.get().close()


class HostLink:
    """Statements join the transaction of a connection that isn't ours to commit or close."""

    def __init__(self, connection: object, loop: asyncio.AbstractEventLoop | None) -> None:
        wanted = psycopg.AsyncConnection if loop else psycopg.Connection
        if not isinstance(connection, wanted):
            raise TypeError(
                f"expected a psycopg.{wanted.__name__}, not {type(connection).__name__}"
            )
        self._connection, self._loop = connection, loop

    def query(self, sql: LiteralString, values: Values, *, writes: bool = False) -> list[TupleRow]:
        connection = self._connection
        if connection.autocommit and connection.info.transaction_status == TransactionStatus.IDLE:
            raise StoreError("PostgreSQL: the connection has no open transaction to join")
        # Our own cursor, since the host may have set other cursor and row factories.
        try:
            if isinstance(connection, psycopg.Connection):
                with psycopg.Cursor(connection, row_factory=tuple_row) as cursor:
                    return cursor.execute(sql, values, binary=True).fetchall()

            async def fetch() -> list[TupleRow]:
                async with psycopg.AsyncCursor(connection, row_factory=tuple_row) as cursor:
                    return await (await cursor.execute(sql, values, binary=True)).fetchall()

            assert self._loop is not None
            return asyncio.run_coroutine_threadsafe(fetch(), self._loop).result()
        except psycopg.Error as error:
            raise translate(error, broken=connection.broken) from error

    def close(self) -> None:
        pass


def translate(error: psycopg.Error, *, broken: bool = False) -> StoreError:
    message = f"PostgreSQL: {_cause(error)}"
    if broken or isinstance(error, errors.SerializationFailure | errors.LockNotAvailable):
        return Busy(message)
    if isinstance(error, errors.DataCorrupted | errors.IndexCorrupted):
        return Damaged(message)
    return StoreError(message)


def _borrow(pool: ConnectionPool) -> psycopg.Connection[TupleRow]:
    """A live connection. The pool's own check would cost a round trip every time."""

    def attempt() -> bool:
        try:
            found.append(pool.getconn(timeout=1))
        except PoolTimeout:
            return False
        # An idle connection has nothing to say, unless it is that the server has gone.
        poll = select.poll()
        poll.register(found[0].fileno(), select.POLLIN)
        if poll.poll(0):
            found[0].close()
            pool.putconn(found.pop())
        return bool(found)

    found: list[psycopg.Connection[TupleRow]] = []
    try:
        waiting.wait_until(attempt, "PostgreSQL")
    except Busy:
        raise Busy(f"PostgreSQL: no connection within {waiting.BUSY_SECONDS:g} seconds") from None
    except psycopg.Error as error:
        raise translate(error) from error
    return found[0]


def _cause(error: psycopg.Error) -> str:
    # Only the first line: the details can quote a row.
    return error.diag.message_primary or str(error).strip().partition("\n")[0]
