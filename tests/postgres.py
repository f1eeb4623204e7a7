"""Real PostgreSQL servers and databases, for tests and benchmarks."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg


def sql(url, statement):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


@contextmanager
def database(server):
    name = f"statekeel_test_{os.urandom(6).hex()}"
    sql(server, f"CREATE DATABASE {name}")
    try:
        yield f"{server}{'&' if '?' in server else '?'}dbname={name}"
    finally:
        sql(server, f"DROP DATABASE {name} WITH (FORCE)")


class Cluster:
    """A throwaway server that listens only on a socket in its own folder."""

    @staticmethod
    def binaries():
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = debian[-1] if debian else shutil.which("initdb")
        return initdb and Path(initdb).parent

    def __enter__(self):
        # PostgreSQL refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None
        self.folder = tempfile.mkdtemp(prefix="statekeel-", dir="/var/tmp")
        if self.user:
            shutil.chown(self.folder, self.user)
        self.url = f"postgresql://postgres@/postgres?host={self.folder}"
        self._make_data()
        self.start()
        return self

    def __exit__(self, *error):
        if Path(self.folder, "data", "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self.folder)

    def _make_data(self):
        options = ("--no-sync", "-A", "trust", "-U", "postgres", "-E", "UTF8", "--locale=C")
        self.run("initdb", *options, "data")

    def start(self):
        options = f"-c listen_addresses= -k {self.folder}"
        self.run("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)

    def stop(self):
        """Without a checkpoint, as in a crash."""
        self.run("pg_ctl", "stop", "-D", "data", "-m", "immediate")

    def run(self, program, *words):
        command = [self.binaries() / program, *words]
        return subprocess.run(
            command, cwd=self.folder, user=self.user, check=True, stdout=subprocess.PIPE
        ).stdout

    def crash_and_restart(self):
        self.stop()
        self.start()

    def spend_transaction_ids(self, count):
        loop = f"FOR i IN 1..{count} LOOP PERFORM pg_current_xact_id(); COMMIT; END LOOP"
        sql(self.url, f"DO 'BEGIN {loop}; END'")

    def start_afresh(self):
        """A new and empty cluster at the same address."""
        self._discard_data()
        self._make_data()
        self.start()

    def copy_to_replica(self):
        """Make a replica that gets no further than this moment."""
        shutil.rmtree(Path(self.folder, "replica"), ignore_errors=True)
        self.run("pg_basebackup", "--no-sync", "-c", "fast", "-d", self.url, "-D", "replica")

    def fail_over(self):
        """The primary dies, and the replica comes up at its address and is then promoted."""
        self._discard_data()
        Path(self.folder, "replica").rename(Path(self.folder, "data"))
        Path(self.folder, "data", "standby.signal").touch()
        self.start()
        self.run("pg_ctl", "promote", "-D", "data")

    def take_data_of(self, other):
        """Stop both, and serve the other's cluster at this address."""
        other.stop()
        self._discard_data()
        Path(other.folder, "data").rename(Path(self.folder, "data"))
        self.start()

    def _discard_data(self):
        self.stop()
        shutil.rmtree(Path(self.folder, "data"))
