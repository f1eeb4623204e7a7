"""SQLite as durable as statekeel's, for the peers that are handed a connection."""

import sqlite3

from benchmarks.harness import Trial


def connect(trial: Trial) -> sqlite3.Connection:
    """WAL is the quickest mode that keeps every commit through a power cut."""
    connection = sqlite3.connect(f"{trial.folder}/db", timeout=60, check_same_thread=False)
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")
    return connection
