"""Deciding commands, to be committed together."""

from collections.abc import Callable, Mapping, Sequence
from typing import Final, Generic, Protocol, cast

import attrs
from attrs import Factory, define

from statekeel.core import Accepted, Rejected, step
from statekeel.core.machine import C, E, Machine, S
from statekeel.host.loader import SNAPSHOT_EVERY, Loader, View
from statekeel.host.results import Committed
from statekeel.store.errors import InvalidValue, StoreError
from statekeel.store.interface import Append, Record, check_name

_ID_REUSED: Final = Rejected("command_id_reused", "that id was spent on a different command")


class Loaders(Protocol):
    def __call__(self, machine: Machine[S, C, E]) -> Loader[S, C, E]: ...


class _Pending(Protocol):
    def append(self) -> Append | None: ...

    def settle(self, life: int) -> None: ...


@define
class _Draft(Generic[S, C, E]):
    """One stream's part of a batch."""

    loader: Loader[S, C, E]
    stream: str
    base: View[S]
    state: S
    loaded: bool
    records: list[Record] = Factory(list)
    by_id: dict[str, Record] = Factory(dict)
    attachments: dict[str, bytes | None] = Factory(dict)

    @property
    def version(self) -> int:
        return self.base.version + len(self.records)

    def refresh(self) -> None:
        # Once it has a commit, the append will check its base.
        if not self.loaded and not self.records:
            self.base, self.loaded = self.loader.load(self.stream), True
            self.state = self.base.state

    def append(self) -> Append | None:
        if not self.records:
            return None
        name = self.loader.machine.name
        return Append(name, self.stream, self.base.life, self.records, self.attachments)

    def settle(self, life: int) -> None:
        version = self.version
        due = version // SNAPSHOT_EVERY > self.base.version // SNAPSHOT_EVERY
        self.loader.remember(self.stream, View(life, version, self.state), snapshot=due)


class Batch:
    """Commands on any streams of any machines. Each sees those before it, and all land or none.

    Unless it is `careful`, a batch bets that the cache is current and that ids are new, since a
    successful append proves both. What appends nothing (a rejection, a no-op, a fault) proves
    nothing, and is decided again on what the store says.
    """

    def __init__(self, loaders: Loaders, clock: Callable[[], int], *, careful: bool) -> None:
        self._loaders, self._clock, self._careful = loaders, clock, careful
        self._drafts: dict[tuple[str, str], _Pending] = {}
        self._new_in_a_row = 0
        self._has_bets = self._closed = False
        self._told: list[tuple[str, str, str]] = []

    def execute(
        self,
        machine: Machine[S, C, E],
        stream: str,
        command: C,
        *,
        command_id: str | None = None,
        attachments: Mapping[str, bytes | None] | None = None,
    ) -> Committed[S, E] | Rejected:
        """As `Repository.execute`. A rejection doesn't stop the batch: raise, if it should."""
        label = "error"
        try:
            outcome = self._execute(self._draft(machine, stream), command, command_id)
            if isinstance(outcome, Rejected):
                label = outcome.code
            elif outcome.repeated or not outcome.events:
                label = "repeated" if outcome.repeated else "no_op"
            else:
                for key, content in attachments.items() if attachments else ():
                    self.attach(machine, stream, key, content)
                label = "committed"
            return outcome
        finally:
            self._told.append((machine.name, type(command).__name__, label))

    def get(self, machine: Machine[S, C, E], stream: str) -> S:
        """The state, with this batch's commands so far. Reading a stream doesn't lock it."""
        draft = self._draft(machine, stream)
        draft.refresh()
        return draft.state

    def attach(
        self, machine: Machine[S, C, E], stream: str, key: str, content: bytes | None
    ) -> None:
        """Put an attachment, or with None delete it, along with this batch's commit to `stream`."""
        draft = self._draft(machine, stream)
        if not draft.records:
            raise InvalidValue("an attachment changes only together with a commit to its stream")
        draft.attachments[key] = content

    def _commit(self, append: Callable[[Sequence[Append]], list[int]]) -> None:
        self._closed = True
        pending = [(draft, each) for draft in self._drafts.values() if (each := draft.append())]
        if pending:
            for (draft, _), life in zip(
                pending, append([each for _, each in pending]), strict=True
            ):
                draft.settle(life)

    def _draft(self, machine: Machine[S, C, E], stream: str) -> _Draft[S, C, E]:
        if self._closed:
            raise StoreError("a batch can't be used after its function has returned")
        if known := self._drafts.get((machine.name, stream)):
            return cast("_Draft[S, C, E]", known)
        loader = self._loaders(machine)
        base = None if self._careful else loader.cache.get(stream)
        # An import meets one new stream after another, and would read nothing each time.
        if base is None and not self._careful and self._new_in_a_row >= 2:
            base = loader.blank
        loaded = base is None
        if base is None:
            base = loader.load(stream)
            self._new_in_a_row = 0 if base.version else self._new_in_a_row + 1
        draft = self._drafts[machine.name, stream] = _Draft(
            loader, stream, base, base.state, loaded
        )
        return draft

    def _execute(
        self, draft: _Draft[S, C, E], command: C, id_: str | None
    ) -> Committed[S, E] | Rejected:
        loader, machine, outcome = draft.loader, draft.loader.machine, None
        encoded = loader.codec.command.encode(command)
        if id_ is not None:
            check_name(id_, "a command id")
            if id_ in draft.by_id:
                return _repeat(draft, command, draft.by_id[id_])
        if not self._careful:
            try:  # noqa: SIM105 (`suppress` is three more calls for every command)
                outcome = step(machine, draft.state, command)
            except Exception:
                pass
        if isinstance(outcome, Accepted) and outcome.events:
            self._has_bets = True
        else:
            draft.refresh()
            if id_ is not None and draft.base.version:
                first = loader.store.find(machine.name, draft.stream, id_)
                if first and first.version <= draft.base.version:
                    return _repeat(draft, command, first)
            outcome = step(machine, draft.state, command)
            if isinstance(outcome, Rejected):
                return outcome
        state, version = outcome.state, draft.version
        if outcome.events:
            events, version = loader.codec.events.encode(outcome.events), version + 1
            phase = str.__str__(state.phase)  # The text itself, if it is an enum.
            fields = (version, id_, self._clock(), machine.revision, phase, encoded, events)
            record = tuple.__new__(Record, fields)  # `Record(...)` takes twice as long.
            draft.state = state
            draft.records.append(record)
            if id_ is not None:
                draft.by_id[id_] = record
        return Committed(state, outcome.events, version)


def _repeat(draft: _Draft[S, C, E], command: C, first: Record) -> Committed[S, E] | Rejected:
    original = draft.loader.commit(draft.stream, first)
    if _timeless(original.command) != _timeless(command):
        return _ID_REUSED
    return Committed(draft.state, original.events, first.version, repeated=True)


def _timeless(command: object) -> list[object]:
    """What makes two commands the same. An honest retry carries a fresh clock."""
    kind = type(command)
    assert attrs.has(kind)
    return [kind, *(getattr(command, f.name) for f in attrs.fields(kind) if f.name != "at_ms")]
