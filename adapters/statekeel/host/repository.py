"""Load, decide, check and append, for the streams of one machine."""

import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import suppress
from threading import Lock
from typing import Final, Generic, TypeVar

import attrs
from attrs import define, frozen

from statekeel.core import Accepted, Rejected, fold, step
from statekeel.core.machine import C, E, Machine, S
from statekeel.core.outcome import E_co, S_co
from statekeel.store.codec import Codec, Json
from statekeel.store.errors import Busy, Conflict, Damaged, InvalidValue, WrongStore
from statekeel.store.interface import NO_LIFE, Append, Record, Store, check_name

T = TypeVar("T")

CACHED_STREAMS: Final = 10_000
MAX_CONFLICTS: Final = 200
_PAGE: Final = 1_000

_ID_REUSED: Final = Rejected("command_id_reused", "that id was spent on a different command")


@define
class Committed(Accepted[S_co, E_co]):
    """An accepted command, now durable. `version` is its commit's, or for a no-op the stream's.

    If `repeated`, its id had been seen before: the events and version are those of the first time,
    and the state is today's.
    """

    version: int
    repeated: bool = False


@frozen
class Commit(Generic[C, E]):
    version: int
    command_id: str | None
    at_ms: int
    command: C
    events: tuple[E, ...]


@define
class _View(Generic[S]):
    """A state that a stream once had. Only the store can say whether it still does."""

    life: int
    version: int
    state: S


class Repository(Generic[S, C, E]):
    def __init__(self, machine: Machine[S, C, E], store: Store, clock: Callable[[], int]) -> None:
        self._machine, self._store, self._clock = machine, store, clock
        self._codec = Codec(machine)
        self._blank = _View(NO_LIFE, 0, machine.initial)
        self._cache: OrderedDict[str, _View[S]] = OrderedDict()
        self._cache_lock = Lock()

    def execute(
        self, stream: str, command: C, *, command_id: str | None = None
    ) -> Committed[S, E] | Rejected:
        """Decide `command` on the stream's latest state, and commit its events.

        Repeating a `command_id` with the same command, its `at_ms` aside, writes nothing.
        """
        encoded = self._codec.command.encode(command)
        if cached := self._cache.get(stream):
            # A bet that the cache is current, which a successful append proves. Any other result
            # (a fault, too) may come of a stale state, and is decided again below.
            outcome = None
            with suppress(Exception):
                outcome = step(self._machine, cached.state, command)
            if isinstance(outcome, Accepted) and outcome.events:
                with suppress(Conflict):
                    return self._commit(stream, cached, command_id, encoded, outcome)
        if command_id is not None:
            check_name(command_id, "a command id")
        for conflicts in range(MAX_CONFLICTS):
            # In this order: an id that is spent between the two reads is then still found.
            view = self._load(stream)
            if command_id and (first := self._store.find(self._machine.name, stream, command_id)):
                return self._repeat(stream, command, first)
            outcome = step(self._machine, view.state, command)
            if isinstance(outcome, Rejected):
                return outcome
            if not outcome.events:
                return Committed(view.state, (), view.version)
            with suppress(Conflict):
                return self._commit(stream, view, command_id, encoded, outcome)
            # The clock's low digits keep rivals from retrying in step.
            time.sleep(conflicts * (time.monotonic_ns() % 997) / 5e6)
        raise Busy(f"stream {stream!r}: other writers won {MAX_CONFLICTS} times in a row")

    def get(self, stream: str) -> S:
        """The stream's latest state: the initial one, if it has no commit."""
        return self._load(stream).state

    def load(self, stream: str) -> tuple[S, int]:
        """The stream's latest state, and its version: 0, if it has no commit."""
        view = self._load(stream)
        return view.state, view.version

    def history(self, stream: str) -> Iterator[Commit[C, E]]:
        """The stream's commits, oldest first. An unfinished iterator holds no lock."""
        check_name(stream, "a stream's name")
        page = self._store.read(self._machine.name, stream, 0, _PAGE)
        life = page.life
        while page.records and page.life == life:
            for record in page.records:
                command = self._decode(self._codec.command, record.command, stream, record)
                events = self._decode(self._codec.events, record.events, stream, record)
                yield Commit(record.version, record.command_id, record.at_ms, command, events)
            page = self._store.read(self._machine.name, stream, record.version, _PAGE)

    def streams(self, phase: str | None = None) -> Iterator[tuple[str, str]]:
        """Each stream's name and phase, in code point order."""
        if phase is not None and phase not in self._machine.phases:
            known = ", ".join(self._machine.phases)
            raise InvalidValue(f"{self._machine.name} has no phase {phase!r}, only {known}")
        after = ""
        while heads := self._store.heads(self._machine.name, phase, after, _PAGE):
            yield from ((head.stream, head.phase) for head in heads)
            after = heads[-1].stream

    def _load(self, stream: str) -> _View[S]:
        check_name(stream, "a stream's name")
        machine, view = self._machine, self._cache.get(stream, self._blank)
        while True:
            life, version, records = self._store.read(machine.name, stream, view.version, _PAGE)
            if view.version and (life != view.life or version < view.version):
                view = self._blank  # Erased, and perhaps begun again.
                continue
            if records:
                state = view.state
                for record in records:
                    events = self._decode(self._codec.events, record.events, stream, record)
                    state = fold(machine, state, events)
                view = _View(life, record.version, state)
            if view.version == version:
                self._remember(stream, view)
                return view

    def _commit(
        self, stream: str, view: _View[S], id_: str | None, command: bytes, after: Accepted[S, E]
    ) -> Committed[S, E]:
        machine, version, state = self._machine, view.version + 1, after.state
        events = self._codec.events.encode(after.events)
        record = Record(version, id_, self._clock(), machine.revision, state.phase, command, events)
        (life,) = self._store.append((Append(machine.name, stream, view.life, (record,)),))
        self._remember(stream, _View(life, version, state))
        return Committed(state, after.events, version)

    def _repeat(self, stream: str, command: C, first: Record) -> Committed[S, E] | Rejected:
        original = self._decode(self._codec.command, first.command, stream, first)
        if _timeless(original) != _timeless(command):
            return _ID_REUSED
        events = self._decode(self._codec.events, first.events, stream, first)
        return Committed(self.get(stream), events, first.version, repeated=True)

    def _decode(self, json: Json[T], data: bytes, stream: str, record: Record) -> T:
        if record.revision > self._machine.revision:
            raise WrongStore(
                f"{self._place(stream, record)} is from revision {record.revision} of the machine, "
                f"and this code has revision {self._machine.revision}"
            )
        try:
            return json.decode(data)
        except InvalidValue as error:
            raise Damaged(f"{self._place(stream, record)} no longer fits: {error}") from None

    def _place(self, stream: str, record: Record) -> str:
        return f"commit {record.version} of {self._machine.name} stream {stream!r}"

    def _remember(self, stream: str, view: _View[S]) -> None:
        with self._cache_lock:
            self._cache.pop(stream, None)
            if view.version:
                self._cache[stream] = view
            if len(self._cache) > CACHED_STREAMS:
                self._cache.popitem(last=False)


def _timeless(command: object) -> list[object]:
    """What makes two commands the same. An honest retry carries a fresh clock."""
    kind = type(command)
    assert attrs.has(kind)
    return [kind, *(getattr(command, f.name) for f in attrs.fields(kind) if f.name != "at_ms")]
