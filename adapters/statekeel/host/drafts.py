"""One stream's part of a batch: what was read of it, and what would be added."""

from typing import Generic, NamedTuple

from attrs import Factory, define

from statekeel.core import Accepted, Rejected
from statekeel.core.machine import C, E, S
from statekeel.core.values import fields, identical
from statekeel.host.loader import SNAPSHOT_EVERY, Loader, View
from statekeel.host.receipts import ID_REUSED, Sent
from statekeel.host.results import Committed
from statekeel.store.interface import Append
from statekeel.store.records import NO_WAKE, Receipt, Record


class Savepoint(NamedTuple, Generic[S]):
    state: S
    records: int
    receipts: int
    attachments: dict[str, bytes | None]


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

    @property
    def version(self) -> int:
        return self.base.version + len(self.records)

    def add_commit(
        self, id_: str | None, command: bytes, outcome: Accepted[S, E], at_ms: int, stamp: int
    ) -> Committed[S, E]:
        """Raises `InvalidValue`, and adds nothing, if the events or the state can't be encoded."""
        codec, state = self.loader.codec, outcome.state
        version = self.base.version + len(self.records) + 1
        events = codec.events.encode(outcome.events)
        codec.state.check(state, self.state)
        phase = str.__str__(state.phase)  # The text itself, if it is an enum.
        revision = self.loader.machine.revision
        values = (version, id_, at_ms, revision, phase, command, events, stamp, 0, b"", b"")
        record = tuple.__new__(Record, values)  # `Record(...)` takes twice as long.
        self.state = state
        self.records.append(record)
        if id_ is not None:
            self.by_id[id_] = record
        return Committed(state, outcome.events, version)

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
        return tuple.__new__(Savepoint, (self.state, *counts, self.attachments.copy()))

    def roll_back(self, to: Savepoint[S] | None) -> None:
        """With no savepoint, undo everything."""
        to = to or Savepoint(self.base.state, 0, 0, {})
        undone: list[Record | Receipt] = [
            *self.records[to.records :],
            *self.receipts[to.receipts :],
        ]
        for each in undone:
            self.by_id.pop(each.command_id or "", None)
        del self.records[to.records :], self.receipts[to.receipts :]
        self.state, self.attachments = to.state, to.attachments

    def append(self) -> Append:
        base, loader = self.base, self.loader
        wake = loader.wake(self.state) if self.records else NO_WAKE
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

    def remember(self) -> None:
        """Once its append has landed, cache the new state, and save a snapshot if one is due."""
        if self.records:
            base, last = self.base, self.records[-1]
            view = View(base.life or last.stamp, last.version, last.stamp, self.state)
            due = last.version // SNAPSHOT_EVERY > base.version // SNAPSHOT_EVERY
            self.loader.remember(self.stream, view, snapshot=due)


def _same(one: object, other: object) -> bool:
    """Whether two commands are the same. An honest retry carries a fresh clock."""
    names = [field.name for field in fields(type(one)) if field.name != "at_ms"]
    return type(one) is type(other) and all(
        identical(getattr(one, name), getattr(other, name)) for name in names
    )
