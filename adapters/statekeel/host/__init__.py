"""Run any machine on any store."""

from statekeel.host.database import Database, connect
from statekeel.host.repository import Commit, Committed, Repository

__all__ = ["Commit", "Committed", "Database", "Repository", "connect"]
