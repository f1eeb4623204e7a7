"""From one machine's stored commits to states, by way of a cache, snapshots and upcasters."""

import logging
from collections import OrderedDict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from typing import Final, Generic, TypeVar

import msgspec
from attrs import define

from statekeel.core import fold
from statekeel.core.machine import C, E, Machine, S
from statekeel.host.fingerprint import fingerprint
from statekeel.host.results import Commit
from statekeel.store.codec import Codec, Json
from statekeel.store.errors import Damaged, InvalidValue, StoreError, WrongStore
from statekeel.store.interface import (
    MAX_VALUE_BYTES,
    NO_LIFE,
    PAGE,
    Head,
    Record,
    Snapshot,
    Store,
    check_name,
)

T = TypeVar("T")

SNAPSHOT_EVERY: Final = 64

_logger: Final = logging.getLogger("statekeel")


@define
class View(Generic[S]):
    """A state that a stream once had. Only the store can say whether it still does."""

    life: int
    version: int
    state: S


class Loader(Generic[S, C, E]):
    def __init__(self, machine: Machine[S, C, E], store: Store, cache_size: int) -> None:
        self.machine, self.store, self._cache_size = machine, store, cache_size
        self.codec = Codec(machine)
        self.blank = View(NO_LIFE, 0, machine.initial)
        # It needs no lock: each operation is atomic, and whichever view wins a race is checked.
        self.cache: OrderedDict[str, View[S]] = OrderedDict()
        self.saves_snapshots = True

    def within(self, store: Store) -> "Loader[S, C, E]":
        """A loader for a transaction that may be rolled back, and so must leave nothing behind."""
        loader = copy(self)
        loader.store, loader.cache, loader._cache_size = store, OrderedDict(), 0
        loader.saves_snapshots = False
        return loader

    def load(self, stream: str, until: int | None = None, start: View[S] | None = None) -> View[S]:
        """The stream as it is now, or as it was at version `until`."""
        check_name(stream, "a stream's name")
        view, replayed = start or self.cache.get(stream, self.blank), 0
        if until is not None and until < view.version:
            view = self.blank
        name, limit = self.machine.name, SNAPSHOT_EVERY // 2
        while True:
            life, version, records = self.store.read(name, stream, view.version, limit)
            if view.version and (life != view.life or version < view.version):
                view = self.blank  # Erased, and perhaps begun again.
                continue
            target = version if until is None else min(until, version)
            first_page, limit = limit < PAGE, PAGE
            if first_page and target - view.version > len(records):
                saved = self._view(self.store.snapshots(name, [stream]).get(stream), life)
                if saved and view.version < saved.version <= target:
                    view = saved
                    continue
            if records := records[: target - view.version]:
                view = View(life, records[-1].version, self._fold(stream, view.state, records))
                replayed += len(records)
            if view.version == target:
                break
        if until is None:
            self.remember(stream, view, snapshot=replayed > SNAPSHOT_EVERY)
        return view

    def at(self, heads: Sequence[Head]) -> Iterator[tuple[str, View[S]]]:
        """Each stream at its head or later. A head shows, with no read, if a view is current."""
        uncached = [head.stream for head in heads if head.stream not in self.cache]
        saved = self.store.snapshots(self.machine.name, uncached) if uncached else {}
        for stream, life, version, _ in heads:
            view = self.cache.get(stream) or self._view(saved.get(stream), life)
            if view is None or view.life != life or view.version != version:
                view = self.load(stream, start=view)
            yield stream, view

    def remember(self, stream: str, view: View[S], *, snapshot: bool) -> None:
        self.cache.pop(stream, None)
        if view.version:
            self.cache[stream] = view
        if len(self.cache) > self._cache_size:
            with suppress(KeyError):
                self.cache.popitem(last=False)
        if snapshot and view.version and self.saves_snapshots:
            self._save_snapshot(stream, view)

    def commit(self, stream: str, record: Record) -> Commit[C, E]:
        command = self._decode(self.codec.command, record.command, stream, record)
        events = self._decode(self.codec.events, record.events, stream, record)
        return Commit(record.version, record.command_id, record.at_ms, command, events)

    def _fold(self, stream: str, state: S, records: Iterable[Record]) -> S:
        json, events = self.codec.events, list[E]()
        for record in records:
            events += self._decode(json, record.events, stream, record)
        return fold(self.machine, state, events)

    def _view(self, saved: Snapshot | None, life: int) -> View[S] | None:
        if not (saved and saved.life == life and saved.fingerprint == fingerprint(self.machine)):
            return None
        try:
            return View(life, saved.version, self.codec.state.decode(saved.state))
        except InvalidValue:
            return None

    def _save_snapshot(self, stream: str, view: View[S]) -> None:
        try:
            state = self.codec.state.encode(view.state)
            if len(state) <= MAX_VALUE_BYTES:
                snapshot = Snapshot(view.life, view.version, fingerprint(self.machine), state)
                self.store.save_snapshot(self.machine.name, stream, snapshot)
        except StoreError as error:  # The commits are safe, and the next load will try again.
            _logger.warning(
                "%s: a snapshot wasn't saved: %s", self.machine.name, type(error).__name__
            )

    def _decode(self, json: Json[T], data: bytes, stream: str, record: Record) -> T:
        machine = self.machine
        if record.revision > machine.revision:
            raise WrongStore(
                f"{self._place(stream, record)} is from revision {record.revision} of the machine, "
                f"and this code has revision {machine.revision}"
            )
        try:
            return json.decode(
                data if record.revision == machine.revision else self._upcast(data, record)
            )
        except Exception as error:
            cause = error if isinstance(error, InvalidValue) else f"an upcaster raised {error!r}"
            raise Damaged(f"{self._place(stream, record)} no longer fits: {cause}") from error

    def _upcast(self, data: bytes, record: Record) -> bytes:
        for revision in range(record.revision, self.machine.revision):
            if upcast := self.machine.upcasters.get(revision):
                old = msgspec.json.decode(data)
                data = msgspec.json.encode(
                    [*map(upcast, old)] if isinstance(old, list) else upcast(old)
                )
        return data

    def _place(self, stream: str, record: Record) -> str:
        return f"commit {record.version} of {self.machine.name} stream {stream!r}"
