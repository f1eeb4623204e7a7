"""One stream's part of a batch: what was read of it, and what would be added."""

from typing import Any, Final, Generic, NamedTuple

from attrs import Factory, define

from statekeel.core import Accepted, Rejected
from statekeel.core.agenda import Agenda, Move
from statekeel.core.attempts import JobState, Moment
from statekeel.core.machine import C, E, S
from statekeel.core.values import fields, identical
from statekeel.host.jobs import NO_COMMAND, NO_EVENTS, encode_jobs
from statekeel.host.loader import SNAPSHOT_EVERY, Loader, View
from statekeel.host.metadata import Stored
from statekeel.host.receipts import ID_REUSED, Sent
from statekeel.host.results import Committed
from statekeel.store.errors import InvalidValue
from statekeel.store.interface import MAX_VALUE_BYTES, Append
from statekeel.store.records import NO_WAKE, Receipt, Record

_ROOM_FOR_JOBS: Final = 2**16


class Savepoint(NamedTuple, Generic[S]):
    state: S
    records: int
    receipts: int
    attachments: dict[str, bytes | None]
    agenda: Agenda[S, Any, Any] | None


@define(eq=False)
class Draft(Generic[S, C, E]):
    loader: Loader[S, C, E]
    stream: str
    base: View[S]
    state: S
    records: list[Record] = Factory(list)
    receipts: list[Receipt] = Factory(list)
    by_id: dict[str, Record | Receipt] = Factory(dict)
    attachments: dict[str, bytes | None] = Factory(dict)
    _agenda: Agenda[S, C, E] | None = None
    """None until a commit is added to a stream whose machine has a `due`."""
    _job_changes: dict[int, dict[str, JobState]] | None = None
    """By the index of their commit, and then by occurrence. They are encoded last of all."""

    @property
    def agenda(self) -> Agenda[S, C, E]:
        return self._agenda or self.loader.agenda(self.base)

    @property
    def version(self) -> int:
        return self.base.version + len(self.records)

    def moment(self, at_ms: int, stamp: int, trace: str = "") -> Moment:
        """What the kernel is told of the next commit, in a batch with that stamp."""
        version = self.base.version + len(self.records)
        return Moment(at_ms, f"{stamp} {version} {self.loader.machine.name} {self.stream}", trace)

    def add_commit(
        self,
        id_: str | None,
        command: C,
        encoded: bytes,
        outcome: Accepted[S, E],
        at_ms: int,
        stamp: int,
        metadata: Stored,
    ) -> Committed[S, E]:
        """Raises `InvalidValue`, and adds nothing, if the events or the state can't be encoded."""
        events, move = self.loader.codec.events.encode(outcome.events), None
        if self.loader.machine.due:
            move = self.agenda.after(command, outcome, self.moment(at_ms, stamp, metadata.trace))
        version = self._add(id_, encoded, events, outcome.state, at_ms, stamp, metadata.json)
        if move:
            self._note(move)
        return Committed(outcome.state, outcome.events, version)

    def add_move(self, move: Move[S, C, E], at_ms: int, stamp: int, metadata: bytes = b"") -> None:
        """Adds a worker's move. Raises `InvalidValue`, and adds nothing, if it can't be stored.

        One with no command joins the commit before it, so that a job's result and the claim of the
        next job cost one commit. Rolling back to a savepoint doesn't undo such a join.
        """
        if move.events and move.command is not None:
            codec = self.loader.codec
            command, events = codec.command.encode(move.command), codec.events.encode(move.events)
            if len(command) + len(events) + _ROOM_FOR_JOBS > MAX_VALUE_BYTES:
                raise InvalidValue(f"a commit is limited to {MAX_VALUE_BYTES >> 20} MiB")
            self._add(None, command, events, move.agenda.state, at_ms, stamp, metadata)
        elif not move.changes:
            return
        elif not self.records:
            self._add(None, NO_COMMAND, NO_EVENTS, self.state, at_ms, stamp, b"")
        self._note(move)

    def _note(self, move: Move[S, C, E]) -> None:
        self._agenda = move.agenda
        if move.changes:
            self._job_changes = self._job_changes or {}
            changes = self._job_changes.setdefault(len(self.records) - 1, {})
            for job in move.changes:
                changes[job.occurrence] = job

    def _add(
        self,
        id_: str | None,
        command: bytes,
        events: bytes,
        state: S,
        at_ms: int,
        stamp: int,
        metadata: bytes,
    ) -> int:
        self.loader.codec.state.check(state, self.state)
        version = self.base.version + len(self.records) + 1
        phase = str.__str__(state.phase)  # The text itself, if it is an enum.
        revision, size = self.loader.machine.revision, self.loader.definition
        values = (version, id_, at_ms, revision, phase, command, events, stamp, size, b"", metadata)
        record = tuple.__new__(Record, values)  # `Record(...)` takes twice as long.
        self.state = state
        self.records.append(record)
        if id_ is not None:
            self.by_id[id_] = record
        return version

    def add_receipt(self, id_: str, command: C, encoded: bytes, rejected: Rejected | None) -> None:
        sent = Sent(id_, command, encoded, self.loader.machine.revision)
        self.receipts.append(receipt := sent.receipt(self.version, rejected))
        self.by_id[id_] = receipt

    def repeat(
        self, first: Record | Receipt, command: C, encoded: bytes
    ) -> Committed[S, E] | Rejected:
        """The answer to a command whose id `first` has spent."""
        if isinstance(first, Receipt):
            sent = Sent(first.command_id, command, encoded, self.loader.machine.revision)
            if isinstance(answer := sent.answer(first), Rejected):
                return answer
            return Committed(self.state, (), answer, repeated=True)
        original = self.loader.commit(self.stream, first)
        if not _same(original.command, command):
            return ID_REUSED
        return Committed(self.state, original.events, first.version, repeated=True)

    def savepoint(self) -> Savepoint[S]:
        counts = (len(self.records), len(self.receipts))
        return tuple.__new__(
            Savepoint, (self.state, *counts, self.attachments.copy(), self._agenda)
        )

    def roll_back(self, to: Savepoint[S] | None) -> None:
        """With no savepoint, undo everything."""
        to = to or Savepoint(self.base.state, 0, 0, {}, None)
        undone: list[Record | Receipt] = [
            *self.records[to.records :],
            *self.receipts[to.receipts :],
        ]
        for each in undone:
            self.by_id.pop(each.command_id or "", None)
        del self.records[to.records :], self.receipts[to.receipts :]
        self.state, self.attachments, self._agenda = to.state, to.attachments, to.agenda
        if changes := self._job_changes:
            self._job_changes = {index: changes[index] for index in changes if index < to.records}

    def append(self) -> Append:
        base, loader = self.base, self.loader
        wake = NO_WAKE
        if self._agenda:
            wake = loader.wake(self._agenda) if loader.machine.due else NO_WAKE
            for index, changes in self._job_changes.items() if self._job_changes else ():
                *start, _, metadata = self.records[index]
                fields = (*start, encode_jobs(changes.values()), metadata)
                self.records[index] = tuple.__new__(Record, fields)
        return Append(
            loader.machine.name,
            self.stream,
            base.version,
            base.stamp,
            self.records,
            self.attachments,
            self.receipts,
            wake,
        )

    def identity(self) -> tuple[int, int]:
        """The stream's life and stamp, once the append has landed."""
        stamp = self.records[-1].stamp if self.records else self.base.stamp
        return self.base.life or stamp, stamp

    def view(self) -> View[S]:
        """The stream as it will be once the append has landed."""
        base, agenda = self.base, self._agenda
        if not self.records:
            return base
        last, jobs = self.records[-1], agenda.jobs if agenda else base.jobs
        return View(base.life or last.stamp, last.version, last.stamp, self.state, jobs, agenda)

    def remember(self) -> None:
        """Once its append has landed, cache the new state, and save a snapshot if one is due."""
        if self.records:
            view = self.view()
            due = view.version // SNAPSHOT_EVERY > self.base.version // SNAPSHOT_EVERY
            self.loader.remember(self.stream, view, snapshot=due)


def _same(one: object, other: object) -> bool:
    """Whether two commands are the same. An honest retry carries a fresh clock."""
    names = [field.name for field in fields(type(one)) if field.name != "at_ms"]
    return type(one) is type(other) and all(
        identical(getattr(one, name), getattr(other, name)) for name in names
    )
