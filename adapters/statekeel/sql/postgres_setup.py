"""Making the schema, or migrating it. Several hosts may try at the same moment."""

from typing import Final

from psycopg import errors

from statekeel.sql.postgres_functions import FUNCTIONS
from statekeel.sql.postgres_schema import FORMAT, HAND_OVER, MIGRATION, SCHEMA
from statekeel.sql.postgres_session import PostgresSession
from statekeel.store.errors import NoStore, WrongStore, must_migrate

_SETUP_LOCK: Final = int.from_bytes(b"keel")
_TABLES: Final = """
SELECT relname::text FROM pg_namespace n LEFT JOIN pg_class ON relnamespace = n.oid
WHERE nspname = 'statekeel'
"""
_NO_SCHEMA, _EMPTY_SCHEMA = -1, 0


def adopt(session: PostgresSession, deadline: float, *, create: bool, as_it_is: bool) -> bool:
    """Leave the database with a store of today's format, and tell whether it had to be made.

    Raises `LockNotAvailable` if others hold the tables for long, since more would queue behind it.
    """
    found = _format(session, deadline)
    if found == FORMAT:
        return False
    if found <= _EMPTY_SCHEMA and not create:
        raise NoStore(f"no store in the database {session.info.dbname}")
    if found == 1 and as_it_is:
        raise WrongStore(
            "PostgreSQL: the store has format 1, and reading it would migrate it, which stops "
            "older hosts. Back it up with pg_dump, or first run `statekeel store migrate`"
        )
    try:
        # Whatever the server's default, so that we see what a rival has just done.
        session.execute("BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL lock_timeout = '2s'")
        session.execute("SET LOCAL statement_timeout = 0; SET LOCAL synchronous_commit = on")
        session.execute("SELECT pg_advisory_xact_lock(%s)", (_SETUP_LOCK,))
        found = _format(session, deadline)
        if found == _NO_SCHEMA:  # An administrator may have made it for a role that isn't allowed.
            session.execute("CREATE SCHEMA statekeel")
        if found != FORMAT:
            session.execute(MIGRATION + FUNCTIONS + HAND_OVER if found == 1 else SCHEMA + FUNCTIONS)
        session.execute("SELECT statekeel.settle(); COMMIT")
    except (errors.InsufficientPrivilege, errors.ReadOnlySqlTransaction):
        if found == 1:
            raise must_migrate("PostgreSQL", "the tables' owner, on the primary server") from None
        raise
    return found <= _EMPTY_SCHEMA


def _format(session: PostgresSession, deadline: float) -> int:
    tables = {name for (name,) in session.fetch(_TABLES, {}, deadline)}
    if tables <= {None}:
        return _EMPTY_SCHEMA if tables else _NO_SCHEMA
    if "format" not in tables:
        raise WrongStore("PostgreSQL: the schema called statekeel is not a statekeel store")
    rows = session.fetch("SELECT version FROM statekeel.format", {}, deadline)
    if len(rows) != 1 or not 1 <= rows[0][0] <= FORMAT:
        found = max(rows, default=(None,))[0]
        raise WrongStore(f"PostgreSQL: the store has format {found}; this statekeel reads {FORMAT}")
    return int(rows[0][0])
