"""What the disk, the database and the parser allow, with no state machine at all.

A `store` option is what has the runner make a PostgreSQL database, so both SQL floors take one.
"""

import os

import apsw
import msgspec

from benchmarks.harness import Trial
from benchmarks.workload import SCRIPT

_LINE, _ROW = b"x" * 250, b"x" * 100


def file(trial: Trial) -> None:
    """One append and one sync for each commit."""
    commits = trial.documents * len(SCRIPT)
    with open(f"{trial.folder}/log", "ab", buffering=0) as log:
        with trial.timing(len(SCRIPT)):
            for _ in range(commits):
                log.write(_LINE)
                os.fsync(log.fileno())
        assert log.tell() == commits * len(_LINE)


def sqlite(trial: Trial, store: str, rows_a_commit: int = 1) -> None:
    """Durable commits of bare, unindexed rows."""
    connection, rows = apsw.Connection(f"{trial.folder}/db"), trial.documents * len(SCRIPT)
    connection.pragma("journal_mode", "WAL")
    connection.pragma("synchronous", "FULL")
    connection.execute("CREATE TABLE t (body)")
    insert = f"INSERT INTO t VALUES {', '.join(['(?1)'] * rows_a_commit)}"
    with trial.timing(len(SCRIPT)):
        for _ in range(rows // rows_a_commit):
            connection.execute(insert, (_ROW,))
    assert connection.execute("SELECT count(*) FROM t").get == rows


def postgres(trial: Trial, store: str, rows_a_commit: int = 1) -> None:
    """Durable commits of bare, unindexed rows, by a prepared statement."""
    import psycopg

    rows = trial.documents * len(SCRIPT)
    insert, values = "INSERT INTO t SELECT unnest(%b)", ([_ROW] * rows_a_commit,)
    if rows_a_commit == 1:
        insert, values = "INSERT INTO t VALUES (%b)", (_ROW,)
    with psycopg.connect(trial.postgres, autocommit=True) as connection:
        cursor = connection.execute("CREATE TABLE t (body bytea)")
        with trial.timing(len(SCRIPT)):
            for _ in range(rows // rows_a_commit):
                cursor.execute(insert, values, prepare=True)
        assert cursor.execute("SELECT count(*) FROM t").fetchone() == (rows,)


class _Written(msgspec.Struct):
    text: str


def replay(trial: Trial) -> None:
    """One column of statekeel's own table, parsed and counted: no checksum, and no state."""
    connection = apsw.Connection(f"{trial.fixture.folder}/db")
    decode, lines = msgspec.json.Decoder(list[_Written]).decode, 0
    query = "SELECT events FROM commits ORDER BY position LIMIT ?"
    with trial.timing(1):
        for (events,) in connection.execute(query, (trial.documents,)):
            for event in decode(events):
                lines, last = lines + 1, event.text
    assert (lines, last) == (trial.documents, f"line {trial.documents - 1}")
