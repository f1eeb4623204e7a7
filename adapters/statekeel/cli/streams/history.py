"""`statekeel history`."""

from collections.abc import Iterator
from typing import Generic

import msgspec

from statekeel.cli.output import say_json, say_row, say_table, warn
from statekeel.core.machine import C, E, Machine, S
from statekeel.drivers.text import timestamp
from statekeel.host import Commit, Database, JobChange
from statekeel.host.feeds import waiting_on
from statekeel.host.jobs import has_command
from statekeel.store import Codec, Record

_HEADER = ("version", "time", "command", "events", "id", "metadata")


class HistoryPrinter(Generic[S, C, E]):
    """A stream's commits, and with `attempts` the changes to its jobs among them."""

    def __init__(
        self, db: Database, machine: Machine[S, C, E], stream: str, attempts: bool, as_json: bool
    ) -> None:
        self._repository, self._codec = db.repository(machine), Codec(machine)
        self._stream, self._attempts, self._as_json = stream, attempts, as_json
        self._widths: list[int] = []
        self.version = 0

    def show(self, *, wide: bool) -> None:
        """Unless it is `wide`, the table has a column for metadata only if there is some."""
        rows = []
        for record in self._repository._records(self._stream, 0):
            self.version = record.version
            for entry in self._entries(record):
                if self._as_json:
                    say_json(self._json(entry))
                else:
                    rows.append(_row(entry))
        columns = len(_HEADER) - (not wide and not any(row[-1] for row in rows))
        self._widths = say_table(_HEADER[:columns], [row[:columns] for row in rows])

    def follow(self) -> None:
        """Show each later commit as it lands, until the process is interrupted."""
        print(end="", flush=True)
        if not self.version:
            warn(f"waiting for the first commit of {self._stream!r}")
        feed = self._repository._watcher(self._stream, self.version, self._entries, None)
        for entry in waiting_on(feed):
            if self._as_json:
                say_json(self._json(entry))
            elif self._widths:
                say_row(_row(entry), self._widths)
            else:
                self._widths = say_table(_HEADER, [_row(entry)])
            print(end="", flush=True)

    def _entries(self, record: Record) -> Iterator[Commit[C, E] | JobChange]:
        loader = self._repository._loader
        if has_command(record):
            yield loader.commit(self._stream, record)
        for job in loader.job_changes(self._stream, record) if self._attempts else ():
            yield JobChange(record.version, record.at_ms, job)

    def _json(self, entry: Commit[C, E] | JobChange) -> dict[str, object]:
        place = {"stream": self._stream, "version": entry.version}
        if isinstance(entry, JobChange):
            return {**place, "at_ms": entry.at_ms, "job": entry.job._asdict()}
        return {
            **place,
            "id": entry.command_id,
            "at_ms": entry.at_ms,
            "command": None if entry.command is None else self._codec.command.embed(entry.command),
            "events": self._codec.events.embed(entry.events),
            "metadata": dict(entry.metadata),
        }


def _row(entry: Commit[C, E] | JobChange) -> tuple[object, ...]:
    when = (entry.version, timestamp(entry.at_ms))
    if isinstance(entry, JobChange):
        return (*when, f"job {entry.job.key}", _change(entry), None, None)
    command = None if entry.command is None else type(entry.command).__name__
    events = ", ".join(type(event).__name__ for event in entry.events)
    metadata = msgspec.json.encode(dict(entry.metadata)).decode() if entry.metadata else None
    return (*when, command, events, entry.command_id, metadata)


def _change(change: JobChange) -> str:
    job = change.job
    if job.status == "running":
        return f"attempt {job.failures + 1} running on {job.holder}"
    if job.failures and job.status in ("waiting", "exhausted"):
        return f"{job.status} after attempt {job.failures}: {job.error:.60}"
    return f"gave up: {job.error:.60}" if job.status == "gave_up" else job.status
