"""Storing a compaction, or else the fact that it couldn't be stored."""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import Final

import msgspec
from attrs import evolve, frozen
from msgspec.structs import replace

from statekeel import continuity, host
from statekeel.continuity import MACHINE, BatchEvicted, BatchStored, State
from statekeel.continuity.identity import digest, record_ids
from statekeel.core import Rejected
from statekeel.drivers.continuity.messages import History
from statekeel.drivers.continuity.records import digest_of, encode, key_of
from statekeel.drivers.continuity.values import date_of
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
        # Gaps that the store was in no state to record either, by task and command id.
        self._owed: dict[tuple[str, str], list[tuple[str, bool]]] = {}

    def capture(self, task: str, history: History) -> Archived | Rejected:
        try:
            self.record_gaps(task)
            state, result = self._commit(task, history)
        except StoreError as error:
            _logger.warning("continuity: a capture failed: %s", type(error).__name__)
            self._owed[task, f"gap/{os.urandom(8).hex()}"] = history.stems
            with suppress(StoreError):
                self.record_gaps(task)
            # Its traceback would keep the messages alive.
            return Archived(malformed=tuple(history.malformed), error=type(error)(*error.args))
        self._changed(task, state)
        return result

    def record_gaps(self, task: str) -> None:
        for key, stems in self._owed.copy().items():
            # A task that has opted out takes no gap, so it stays owed until the task is back.
            if key[0] == task and (state := self._tasks.get(task)).consent != "opted_out":
                lost = continuity.FailCapture(tuple(record_ids(state.archive, stems)))
                self._tasks.execute(task, lost, command_id=key[1])
                self._owed.pop(key, None)

    def forget(self, task: str) -> None:
        for key in [key for key in self._owed.copy() if key[0] == task]:
            self._owed.pop(key, None)

    def _commit(self, task: str, history: History) -> tuple[State, Archived | Rejected]:
        tries = []

        def attempt(batch: host.Batch) -> tuple[State, Archived | Rejected]:
            tries.append(self._capture(batch, task, history))
            return tries[-1]

        try:
            return self._db.atomically(attempt)
        except UnknownOutcome:
            # The command id settles it: if there is nothing left to store, the first try landed.
            _, doubted = tries[-1]
            state, result = self._db.atomically(attempt)
            return state, doubted if isinstance(result, Archived) and not result.stored else result

    def _capture(
        self, batch: host.Batch, task: str, history: History
    ) -> tuple[State, Archived | Rejected]:
        before = batch.get(MACHINE, task)
        now = date_of(datetime.fromtimestamp(self._db.now_ms() // 1000, UTC))
        entries, encoded = [], dict[str, bytes]()
        for piece in history.place(before):
            entry, record = piece.entry, piece.record
            if record:
                data = encoded.setdefault(
                    record.id, encode(replace(record, date=record.date or now))
                )
                entry = evolve(entry, digest=digest_of(data))
            entries.append(entry)
        # The ledger forgets what it has evicted, but the store never forgets a command id.
        said = digest(*(f"{e.kind} {e.hidden:d} {e.id}" for e in history.entries))
        command = continuity.Capture(tuple(entries))
        outcome = batch.execute(MACHINE, task, command, command_id=f"capture/{said}")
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
        evicted = outcome.state.archive.evicted - before.archive.evicted
        return outcome.state, evolve(result, stored=stored, evicted=evicted)
