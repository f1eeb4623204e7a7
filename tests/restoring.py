"""Backing up and restoring each kind of store with its own tools, as the manual says to."""

import fcntl
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

from statekeel.host.urls import local_path
from tests.postgres import Cluster

# In a process of its own, as `sqlite3 .backup` and `.restore` would be.
_SQLITE_COPY = """
import sqlite3, sys
source, target = (sqlite3.connect(path, timeout=60) for path in sys.argv[1:])
source.backup(target, sleep=0.001)
target.close()
"""


def back_up(url, path):
    if url.startswith("sqlite:"):
        _run(sys.executable, "-S", "-c", _SQLITE_COPY, local_path(url), path)
    elif url.startswith("file:"):
        with _between_writes(local_path(url)):
            shutil.copytree(local_path(url), path)
    else:
        _run(Cluster.binaries() / "pg_dump", "-Fc", "-Z0", "-n", "statekeel", "-f", path, url)
    return path


def restore(url, path, *, older=False):
    """With `older`, the backup is of another format than the store."""
    if url.startswith("sqlite:"):
        _run(sys.executable, "-S", "-c", _SQLITE_COPY, path, local_path(url))
    elif url.startswith("file:"):
        folder = local_path(url)
        shutil.copytree(path, f"{folder}.new")
        with _between_writes(folder):
            os.rename(folder, f"{folder}.old")
            os.rename(f"{folder}.new", folder)
        shutil.rmtree(f"{folder}.old")
    elif older:
        script = subprocess.check_output([Cluster.binaries() / "pg_restore", "-f", "-", path])
        psql = [Cluster.binaries() / "psql", "-q1", "-o", os.devnull, "-v", "ON_ERROR_STOP=1", url]
        subprocess.run(psql, input=b"DROP SCHEMA statekeel CASCADE;" + script, check=True)
    else:
        words = [Cluster.binaries() / "pg_restore", "--clean", "--if-exists", "-1", "-d", url, path]
        # It may lose a deadlock with a host, and has then changed nothing.
        while (done := subprocess.run(words, capture_output=True, text=True)).returncode:
            assert "deadlock detected" in done.stderr, done.stderr


@contextmanager
def _between_writes(folder):
    """As `flock FOLDER COMMAND` does."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


def _run(*words):
    subprocess.run(words, check=True)
