"""Ways to send a statement to PostgreSQL: through our pool, or inside a host's transaction."""

import re
from collections.abc import Awaitable, Callable
from itertools import count
from typing import Final, LiteralString, Protocol, TypeAlias

import psycopg
from psycopg import errors
from psycopg.abc import Buffer
from psycopg.adapt import AdaptersMap, Loader
from psycopg.conninfo import conninfo_to_dict, make_conninfo
from psycopg.pq import Format, TransactionStatus
from psycopg.rows import TupleRow, tuple_row

from statekeel.sql.postgres_pool import Pool
from statekeel.sql.postgres_session import Values
from statekeel.store import waiting
from statekeel.store.errors import Busy, Damaged, StoreError, UnknownOutcome, WrongStore
from statekeel.store.forking import PerProcess

OnLoop: TypeAlias = Callable[[Callable[[], Awaitable[list[TupleRow]]]], list[TupleRow]]
"""Runs a query on an async host's event loop, from another thread."""

# Without these, a server that vanishes is waited for for hours.
_TIME_LIMITS: Final = {
    "connect_timeout": 30,
    "tcp_user_timeout": 30_000,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
}
# A password with a raw @ or /, or no @ after it, would be quoted in errors as a host or a port.
_UNAMBIGUOUS: Final = re.compile(r"\w+://([^@/]*@)?[^@/?]*(/[^@?]*)?(\?\w+=.*)?")
_RETRYABLE: Final = (errors.SerializationFailure, errors.DeadlockDetected)


class Link(Protocol):
    patience: str
    """How long an append waits for a stream that another transaction holds."""

    def query(
        self, sql: LiteralString, values: Values, *, writes: bool = False
    ) -> list[TupleRow]: ...

    def check_retry(self) -> None:
        """Raise if deciding again after a conflict would be in vain."""

    def close(self) -> None: ...


def _conninfo(url: str) -> str:
    try:
        given = conninfo_to_dict(url) if _UNAMBIGUOUS.fullmatch(url) else None
    except (psycopg.Error, ValueError):
        given = None  # Its message may quote the password.
    if given is None or not re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
        raise WrongStore("the postgresql: URL is malformed; percent-encode any @, / or % in it")
    return make_conninfo("", **{**_TIME_LIMITS, **given, "client_encoding": "utf8"})


def connect_once(url: str) -> psycopg.Connection[TupleRow]:
    try:
        return psycopg.connect(_conninfo(url), autocommit=True, prepare_threshold=None)
    except psycopg.Error as error:
        cause = _cause(error)
        refused = re.search("authentication|password|does not exist|pg_hba|invalid", cause)
        raise (WrongStore if refused else Busy)(f"PostgreSQL: {cause}") from None


class PoolLink:
    """Each statement is a transaction of its own."""

    patience = "250ms"  # Other callers may be sharing this commit. The host retries it alone.

    def __init__(self, url: str) -> None:
        self._pools = PerProcess(lambda: Pool(_conninfo(url)))

    def query(self, sql: LiteralString, values: Values, *, writes: bool = False) -> list[TupleRow]:
        pool, patience, tries = self._pools.get(), waiting.Patience(), count()
        while True:
            try:
                session = pool.borrow()
            except psycopg.Error as error:
                raise translate(error) from error
            try:
                return session.fetch(sql, values)
            except psycopg.Error as error:
                if session.broken and writes:
                    doubt = f"PostgreSQL: the commit is in doubt: {_cause(error)}"
                    raise UnknownOutcome(doubt) from error
                # These come of a server whose default isolation is strict.
                if not (isinstance(error, _RETRYABLE) and patience(next(tries))):
                    raise translate(error, broken=session.broken) from error
            finally:
                pool.give_back(session)

    def check_retry(self) -> None:
        pass

    def close(self) -> None:
        self._pools.get().close()


class HostLink:
    """Statements join the transaction of a connection that isn't ours to commit or close."""

    patience = "30s"  # Long enough for the server to find a deadlock between two hosts.

    def __init__(self, connection: object, on_loop: OnLoop | None) -> None:
        wanted = psycopg.AsyncConnection if on_loop else psycopg.Connection
        if not isinstance(connection, wanted):
            raise TypeError(
                f"expected a psycopg.{wanted.__name__}, not {type(connection).__name__}"
            )
        self._connection, self._on_loop = connection, on_loop

    def query(self, sql: LiteralString, values: Values, *, writes: bool = False) -> list[TupleRow]:
        connection = self._connection
        if connection.autocommit and connection.info.transaction_status == TransactionStatus.IDLE:
            raise StoreError("PostgreSQL: the connection has no open transaction to join")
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
        except psycopg.Error as error:
            raise translate(error, broken=connection.broken) from error

    def check_retry(self) -> None:
        ((isolation,),) = self.query("SELECT current_setting('transaction_isolation')", {})
        if not isolation.startswith("read"):
            raise Busy("PostgreSQL: a rival wrote after this transaction began; run it again")

    def close(self) -> None:
        pass

    def _adapt(self, adapters: AdaptersMap) -> None:
        if self._connection.info.encoding == "ascii":  # SQL_ASCII, for which psycopg gives bytes.
            adapters.register_loader("text", _Utf8)


class _Utf8(Loader):
    format = Format.BINARY

    def load(self, data: Buffer) -> str:
        return bytes(data).decode()


def translate(error: psycopg.Error, *, broken: bool = False) -> StoreError:
    message = f"PostgreSQL: {_cause(error)}"
    if broken or isinstance(error, (*_RETRYABLE, errors.LockNotAvailable)):
        return Busy(message)
    if isinstance(error, errors.DataCorrupted | errors.IndexCorrupted):
        return Damaged(message)
    return StoreError(message)


def _cause(error: psycopg.Error) -> str:
    # Only the first line: the details can quote a row.
    return error.diag.message_primary or str(error).strip().partition("\n")[0]
