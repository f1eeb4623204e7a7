"""The simulator's own copy of each stream, made from the commits that really landed.

It shares no cache and no agenda with the host. It folds the stored events, asks the machine what is
due, and holds each commit to every invariant, the costly and historical ones too.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Final, NamedTuple

from statekeel.core import Accepted, Trial, fold
from statekeel.core.due import Due
from statekeel.core.machine import AnyMachine, Phased
from statekeel.core.trial import Memories, Rules
from statekeel.host.jobs import has_command
from statekeel.host.loader import AnyLoader, Loader
from statekeel.memory import MemoryStore
from statekeel.store.records import Key, Record

_rules: Final[Callable[[AnyMachine, type], Rules[Phased, object, object]]] = lru_cache(256)(Rules)


class StreamReading(NamedTuple):
    """A stream as one version of its machine sees it."""

    state: Phased
    memories: Memories
    due: Mapping[str, Due[object]]


class DecodedCommit(NamedTuple):
    """One commit, decoded. One that only changes attempts has no command."""

    record: Record
    before: StreamReading
    after: StreamReading
    command: object = None
    events: tuple[object, ...] = ()
    error: Exception | None = None
    """The invariant that it broke, or what the machine raised."""


class ObservedStream:
    def __init__(self, key: Key, machine: AnyMachine) -> None:
        self.key, self.machine, self.records = key, machine, list[Record]()
        self.view = _blank(machine)
        self.changed_ms = 0
        """When it last had a command, by the true clock."""
        self._others: dict[AnyMachine, tuple[int, StreamReading]] = {}

    def add(self, machine: AnyMachine, records: Sequence[Record]) -> list[DecodedCommit]:
        """Takes in the commits that this version of the machine has made."""
        if machine is not self.machine:
            self.machine, self.view = machine, self.seen_by(machine)
        steps = []
        for record in records:
            steps.append(step := _step(machine, self.key[1], self.view, record))
            self.view = step.after
        self.records += records
        return steps

    def seen_by(self, machine: AnyMachine) -> StreamReading:
        """After a deploy, two versions of a machine may each find something else due."""
        if machine is self.machine:
            return self.view
        count, view = self._others.get(machine) or (0, _blank(machine))
        for record in self.records[count:]:
            view = _step(machine, self.key[1], view, record).after
        self._others[machine] = (len(self.records), view)
        return view


def _blank(machine: AnyMachine) -> StreamReading:
    return StreamReading(machine.initial, Trial.of(machine).memories, {})


def _step(machine: AnyMachine, stream: str, before: StreamReading, record: Record) -> DecodedCommit:
    if not has_command(record):
        return DecodedCommit(record, before, before)
    commit, memories, due, error = (
        _decoder(machine).commit(stream, record),
        before.memories,
        {},
        None,
    )
    command, state = commit.command, fold(machine, before.state, commit.events)
    try:
        due = {item.key: item for item in machine.due(state)} if machine.due else {}
        rules, accepted = _rules(machine, type(command)), Accepted(state, commit.events)
        memories = rules.check_acceptance(memories, before.state, command, accepted)
    except Exception as raised:
        error = raised
    return DecodedCommit(
        record, before, StreamReading(state, memories, due), command, commit.events, error
    )


@lru_cache(64)
def _decoder(machine: AnyMachine) -> AnyLoader:
    return Loader(machine, MemoryStore(), 0)
