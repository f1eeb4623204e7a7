"""The server that a URL names: connecting to it, reading its clock, and naming its errors."""

import math
import re
import time
from typing import Final

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from statekeel.sql.postgres_session import Overdue, PostgresSession
from statekeel.store.errors import Busy, Damaged, StoreError, WrongStore

# Without these, a server that vanishes is waited for for hours.
_TIME_LIMITS: Final = {
    "tcp_user_timeout": 30_000,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
}
# A password with a raw @ or /, or no @ after it, would be quoted in errors as a host or a port.
_UNAMBIGUOUS: Final = re.compile(r"\w+://([^@/]*@)?[^@/?]*(/[^@?]*)?(\?(?P<query>\w+=.*))?")
# libpq gives no code for a connection that fails, so its words are all that there is to go by.
_PERMANENT: Final = re.compile(
    "authentication|password|does not exist|pg_hba|invalid|permission denied|not permitted|"
    "unrecognized|unsupported|no such (database|user)|certificate|not support SSL|SSL.* required|"
    "GSSAPI|service file|definition of service|could not (match|parse)|is too long|must be|"
    "outside the valid range|cannot be changed|bad value",
    re.IGNORECASE,
)
_CLOCK: Final = "SELECT (extract(epoch FROM clock_timestamp()) * 1000000)::bigint"
_CLOCK_SECONDS: Final = 10.0
"""How long a reading of the server's clock is carried forward by ours, while it is in use."""
RETRYABLE: Final = (errors.SerializationFailure, errors.DeadlockDetected)


class Server:
    """Raises `WrongStore` for a URL that is malformed."""

    def __init__(self, url: str) -> None:
        given = _parameters(url)
        self._has_timeout = "connect_timeout" in given
        self._conninfo = make_conninfo("", **{**_TIME_LIMITS, **given, "client_encoding": "utf8"})
        self._clock_offset_us, self._clock_read = 0, -math.inf

    def connect(self, deadline: float) -> PostgresSession:
        """Raises `WrongStore` if trying again won't help, and otherwise `Busy`."""
        seconds = None if self._has_timeout else math.ceil(max(deadline - time.monotonic(), 2))
        try:
            session = PostgresSession.connect(
                self._conninfo, autocommit=True, prepare_threshold=None, connect_timeout=seconds
            )
        except psycopg.Error as error:
            cause = cause_of(error)
            kind = WrongStore if _PERMANENT.search(re.sub('".*?"', "", cause)) else Busy
            raise kind(f"PostgreSQL: {cause}") from None
        try:
            # Older PgBouncer can't follow prepared statements. Like others, it makes up the pid.
            ((pid,),) = session.fetch("SELECT pg_backend_pid()", {}, deadline)
            if pid == session.info.backend_pid:
                session.fetch("SET jit = off", {}, deadline)  # It takes longer than our queries do.
                session.direct = True
            self._read_clock(session, deadline)  # After a failover it is another's.
        except BaseException as error:
            session.close()
            if isinstance(error, psycopg.Error):
                raise Busy(f"PostgreSQL: {cause_of(error)}") from error
            raise
        session.opened = time.monotonic()
        return session

    def now_ms(self) -> int:
        """The server's time, with no round trip: its last reading, and the time since then."""
        return (_elapsed_us() + self._clock_offset_us) // 1000

    def refresh_clock(self, session: PostgresSession, deadline: float) -> None:
        if time.monotonic() > self._clock_read + _CLOCK_SECONDS:
            self._read_clock(session, deadline)

    def _read_clock(self, session: PostgresSession, deadline: float) -> None:
        asked = _elapsed_us()
        ((now_us,),) = session.fetch(_CLOCK, {}, deadline)
        # The server read it at some moment of the round trip. An offset that fits that is kept, so
        # that a slow answer doesn't make the time jump.
        least, most = now_us - _elapsed_us(), now_us - asked
        self._clock_offset_us = min(max(self._clock_offset_us, least), most)
        self._clock_read = time.monotonic()


def _elapsed_us() -> int:
    """Unlike Linux's monotonic clock, this goes on while the computer sleeps."""
    return time.clock_gettime_ns(getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC)) // 1000


def _parameters(url: str) -> dict[str, str | int | None]:
    url = re.sub(r"^(\w+)\+\w+:", r"\1:", url)  # SQLAlchemy's URLs name a driver.
    parts = _UNAMBIGUOUS.fullmatch(url)
    try:
        given = conninfo_to_dict(url) if parts else None
    except (psycopg.Error, ValueError) as error:
        given = None  # Its message may quote the password, so only a parameter's name is repeated.
        unknown = re.search(r'query parameter: "(\w{1,40})"', str(error))
        if parts and unknown and str(error).startswith("invalid URI query parameter"):
            # A raw & in a password would make the rest of it look like a parameter.
            after_password = re.search(f"password=.*&{unknown[1]}=", parts["query"] or "")
            which = "one of the URL's parameters" if after_password else repr(unknown[1])
            raise WrongStore(f"PostgreSQL has no connection parameter such as {which}") from None
    if given is None or not re.fullmatch(r"[\d,]*", str(given.get("port", ""))):
        raise WrongStore("the postgresql: URL is malformed; percent-encode any @, / or % in it")
    return dict(given)


def translate(error: psycopg.Error, *, broken: bool = False) -> StoreError:
    message = f"PostgreSQL: {cause_of(error)}"
    if broken or isinstance(error, (*RETRYABLE, Overdue, errors.LockNotAvailable)):
        return Busy(message)
    if isinstance(error, errors.DataCorrupted | errors.IndexCorrupted):
        return Damaged(message)
    return StoreError(message)


def cause_of(error: psycopg.Error) -> str:
    # Only the first line: the details can quote a row.
    return error.diag.message_primary or str(error).strip().partition("\n")[0]
