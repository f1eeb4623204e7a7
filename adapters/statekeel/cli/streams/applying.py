"""`apply`: a file's commands in order, many to a transaction."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Final, Generic

from statekeel.cli.output import tell
from statekeel.cli.streams.command_file import NumberedCommand
from statekeel.core import Rejected
from statekeel.core.machine import C, E, Machine, S
from statekeel.host import Batch, Committed, Database
from statekeel.store import Codec, InvalidValue

_LINES_A_BATCH: Final = 256
_BYTES_A_BATCH: Final = 2**20


def apply_all(
    db: Database, machine: Machine[S, C, E], entries: Iterable[NumberedCommand[C]]
) -> Iterator[list[tuple[NumberedCommand[C], Committed[S, E] | Rejected]]]:
    """Each batch's lines and outcomes, once it is durable.

    It comes to the same as executing them one by one: if a line raises, all before it land.
    """
    for left in _batches(entries):
        while left:
            run = _Run(machine, left)
            outcomes = run.commit(db)
            yield list(zip(run.entries, outcomes, strict=False))
            left = left[len(outcomes) :]
            if run.error:
                run.error.add_note(_place(left[:1]))
                raise run.error


def _batches(entries: Iterable[NumberedCommand[C]]) -> Iterator[list[NumberedCommand[C]]]:
    batch, size = [], 0
    for entry in entries:
        batch.append(entry)
        size += entry.size
        if len(batch) == _LINES_A_BATCH or size >= _BYTES_A_BATCH:
            yield batch
            batch, size = [], 0
    yield batch


def tell_outcome(
    entry: NumberedCommand[C],
    outcome: Committed[S, E] | Rejected,
    codec: Codec[S, C, E],
    as_json: bool,
) -> None:
    fields: dict[str, object] = {"line": entry.line, "stream": entry.stream, "id": entry.id}
    if isinstance(outcome, Rejected):
        fields |= {"outcome": "rejected", "code": outcome.code, "message": outcome.message}
        told = f"rejected ({outcome.code}): {outcome.message}"
    else:
        fields |= {
            "outcome": "accepted",
            "repeated": outcome.repeated,
            "version": outcome.version,
            "phase": outcome.state.phase,
            "events": codec.events.embed(outcome.events) if as_json else None,
        }
        events = ", ".join(type(event).__name__ for event in outcome.events) or "no change"
        told = f"{'already applied: ' * outcome.repeated}{events} ({outcome.state.phase})"
    tell(as_json, fields, f"line {entry.line}: {entry.stream}: {told}")


class _Run(Generic[S, C, E]):
    """Lines for one batch. Each retry takes half, so a busy stream can't starve the rest."""

    def __init__(self, machine: Machine[S, C, E], entries: Sequence[NumberedCommand[C]]) -> None:
        self._machine, self.entries, self._tried = machine, entries, False
        self.error: Exception | None = None

    def commit(self, db: Database) -> list[Committed[S, E] | Rejected]:
        while True:
            try:
                return db.atomically(self._decide)
            except Exception as error:
                # Something is past a limit, and nothing was written. Halving finds the line.
                if not (isinstance(error, InvalidValue) and len(self.entries) > 1):
                    error.add_note(_place(self.entries))
                    raise

    def _decide(self, batch: Batch) -> list[Committed[S, E] | Rejected]:
        if self._tried:
            self.entries = self.entries[: (len(self.entries) + 1) // 2]
        self._tried, self.error = True, None
        outcomes = []
        try:
            for entry in self.entries:
                outcomes.append(
                    batch.execute(self._machine, entry.stream, entry.command, command_id=entry.id)
                )
        except Exception as error:
            self.error = error
        return outcomes


def _place(entries: Sequence[NumberedCommand[C]]) -> str:
    if len(entries) > 1:
        return f"(lines {entries[0].line} to {entries[-1].line})"
    return f"(line {entries[0].line}, stream {entries[0].stream!r})"
