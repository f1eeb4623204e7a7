"""What a command of the grade machine costs the PostgreSQL server. It needs Linux."""

import os
import time
from pathlib import Path

from benchmarks import ours
from benchmarks.harness import Trial
from statekeel.host import connect
from tests.postgres import sql

_SIZES = """
SELECT pg_current_wal_lsn() - '0/0', sum(pg_total_relation_size(oid))
FROM pg_class WHERE relnamespace = 'statekeel'::regnamespace AND relkind = 'r'
"""


def cpu_seconds(url: str) -> float:
    """Of the server and all its processes, whether they have ended or not."""
    ((folder,),) = sql(url, "SHOW data_directory")
    time.sleep(0.2)  # For the connections that have just closed to be reaped.
    server, *_ = Path(folder, "postmaster.pid").read_text().split()
    children = Path(f"/proc/{server}/task/{server}/children").read_text().split()
    stats = (
        Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2] for pid in (server, *children)
    )
    return sum(int(ticks) for stat in stats for ticks in stat.split()[11:15]) / os.sysconf(
        "SC_CLK_TCK"
    )


def server(trial: Trial, store: str, callers: int) -> None:
    """The figures include one load of each stream before its commands, and one after."""
    connect(trial.postgres).close()
    before = (*sql(trial.postgres, _SIZES)[0], cpu_seconds(trial.postgres))
    ours.stored(trial, store, real=True, callers=callers)
    after = (*sql(trial.postgres, _SIZES)[0], cpu_seconds(trial.postgres))
    ((commands,),) = sql(trial.postgres, "SELECT count(*) FROM statekeel.commits")
    wal, disk, cpu = (float(new - old) / commands for old, new in zip(before, after, strict=True))
    trial.notes |= {"µs of server CPU": cpu * 1e6, "bytes of WAL": wal, "bytes stored": disk}
