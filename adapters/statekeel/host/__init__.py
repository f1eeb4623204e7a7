"""Run any machine on any store. `statekeel.host.aio` has the same names for asyncio."""

from statekeel.host.batch import Batch
from statekeel.host.database import Database, connect
from statekeel.host.repository import Repository
from statekeel.host.results import Commit, Committed, Followed, JobChange, Measurement, Pending

__all__ = [
    "Batch",
    "Commit",
    "Committed",
    "Database",
    "Followed",
    "JobChange",
    "Measurement",
    "Pending",
    "Repository",
    "connect",
]
