"""Storing a compaction, or else the fact that it couldn't be stored."""

import logging
import os
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from typing import Final

import msgspec
from attrs import evolve, frozen
from msgspec.structs import replace

from statekeel import continuity, host
from statekeel.continuity import MACHINE, BatchEvicted, BatchStored, Entry, State
from statekeel.continuity.deciders.memory import DISABLED
from statekeel.continuity.identity import digest, is_convincing
from statekeel.core import Rejected
from statekeel.drivers.continuity.gaps import Gaps
from statekeel.drivers.continuity.messages.history import History
from statekeel.drivers.continuity.messages.values import date_of
from statekeel.drivers.continuity.records import digest_of, encode, key_of, vectors_key_of
from statekeel.store import StoreError, UnknownOutcome

_logger: Final = logging.getLogger("statekeel")


@frozen
class Archived:
    """What came of a compaction. The task goes on in any case."""

    ids: tuple[str, ...] = ()
    """Of all its records, in order. `stored` counts those that were new."""
    stored: int = 0
    evicted: int = 0
    malformed: tuple[tuple[int, str], ...] = ()
    """The position of each message that couldn't be read whole, and the cause."""
    error: StoreError | None = None
    """Why the capture failed, if it did."""


class Capturer:
    """`changed` is told of a task's state after a compaction."""

    def __init__(self, db: host.Database, changed: Callable[[str, State], None]) -> None:
        self._db, self._tasks, self._changed = db, db.repository(MACHINE), changed
        self.gaps = Gaps(db)

    def capture(self, task: str, history: History) -> Archived | Rejected:
        try:
            self.gaps.record(task)
            state, result = self._commit(task, history)
        except StoreError as error:
            _logger.warning("continuity: a capture failed: %s", type(error).__name__)
            self.gaps.leave(task, history.stems)
            # Its traceback would keep the messages alive.
            return Archived(malformed=tuple(history.malformed), error=type(error)(*error.args))
        self._changed(task, state)
        return result

    def _commit(self, task: str, history: History) -> tuple[State, Archived | Rejected]:
        tries, command_id = [], _command_id(history)

        def attempt(batch: host.Batch) -> tuple[State, Archived | Rejected]:
            tries.append(self._capture(batch, task, history, command_id))
            return tries[-1]

        try:
            return self._db.atomically(attempt)
        except UnknownOutcome:
            # The command id settles it: if there is nothing left to store, the first try landed.
            _, doubted = tries[-1]
            state, result = self._db.atomically(attempt)
            return state, doubted if isinstance(result, Archived) and not result.stored else result

    def _capture(
        self, batch: host.Batch, task: str, history: History, command_id: str
    ) -> tuple[State, Archived | Rejected]:
        before = batch.get(MACHINE, task)
        if not before.enabled:  # Now, since placing the messages may read the archive's text.
            return before, DISABLED
        now = date_of(datetime.fromtimestamp(self._db.now_ms() // 1000, UTC))
        entries, encoded = [], dict[str, bytes]()
        for entry, record in history.place(before, partial(self._tasks.attachment, task)):
            if record:
                data = encoded.setdefault(
                    record.id, encode(replace(record, date=record.date or now))
                )
                entry = Entry(entry.kind, record.id, digest_of(data), entry.hidden, record.cut > 0)
            entries.append(entry)
        command = continuity.Capture(tuple(entries))
        outcome = batch.execute(MACHINE, task, command, command_id=command_id, retryable=True)
        result = Archived(tuple(encoded), malformed=tuple(history.malformed))
        if isinstance(outcome, Rejected):
            return before, result if outcome.code == "command_id_reused" else outcome
        stored = 0
        for event in () if outcome.repeated else outcome.events:
            if isinstance(event, BatchStored):
                content = encode([msgspec.Raw(encoded[each]) for each in event.batch.ids])
                batch.attach(MACHINE, task, key_of(event.batch.number), content)
                stored += len(event.batch.ids)
            elif isinstance(event, BatchEvicted):
                batch.attach(MACHINE, task, key_of(event.number), None)
                batch.attach(MACHINE, task, vectors_key_of(event.number), None)
        evicted = outcome.state.archive.evicted - before.archive.evicted
        return outcome.state, evolve(result, stored=stored, evicted=evicted)


def _command_id(history: History) -> str:
    """The ledger forgets what it has evicted, but the store never forgets a command id.

    So the same messages get the same id, unless they are so few that they may really recur.
    """
    if history.stems and not is_convincing(history.stems):
        return f"capture/{os.urandom(16).hex()}"
    return "capture/" + digest(*(f"{e.kind} {e.hidden:d} {e.id}" for e in history.entries))
