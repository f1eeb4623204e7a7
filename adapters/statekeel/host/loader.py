"""From one machine's stored commits to states, by way of a cache, snapshots and upcasters."""

import logging
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from copy import copy
from typing import Any, Final, Generic, TypeAlias, TypeVar

import msgspec
from attrs import define

from statekeel.core import fold
from statekeel.core.agenda import NO_JOBS, Agenda, Jobs, with_changes
from statekeel.core.attempts import JobState
from statekeel.core.machine import C, E, Machine, Phased, S
from statekeel.host.fingerprint import fingerprint
from statekeel.host.jobs import decode_jobs, encode_jobs, wake_tag
from statekeel.host.metadata import read_metadata
from statekeel.host.newer import NewerData, size_of_definition
from statekeel.host.results import Commit
from statekeel.store.codec import CommitCodec, Json
from statekeel.store.codec.upcasting import upcast
from statekeel.store.errors import Busy, Damaged, InvalidValue, StoreError, WrongStore
from statekeel.store.interface import MAX_VALUE_BYTES, PAGE, Reader, Store, check_name
from statekeel.store.interrupts import is_interrupt
from statekeel.store.records import NO_STAMP, Head, Page, Record, Snapshot, Wake

T = TypeVar("T")

SNAPSHOT_EVERY: Final = 64

_logger: Final = logging.getLogger("statekeel")


@define
class View(Generic[S]):
    """A state that a stream once had. Only the store can say whether it still does."""

    life: int
    version: int
    stamp: int
    state: S
    jobs: Jobs = NO_JOBS
    agenda: Agenda[S, Any, Any] | None = None
    """Kept here by `Loader.agenda`, so that the machine is asked only once what is due."""

    def is_at(self, head: Head | Page | Record) -> bool:
        return self.version == head.version and self.stamp == head.stamp


class Loader(Generic[S, C, E]):
    """It reads from `store`, and saves snapshots to `saver` if there is one."""

    def __init__(
        self, machine: Machine[S, C, E], store: Reader, cache_size: int, saver: Store | None = None
    ) -> None:
        self.machine, self.store, self._cache_size, self._saver = machine, store, cache_size, saver
        self.codec, self.definition = CommitCodec(machine), size_of_definition(machine)
        self.blank = View(NO_STAMP, 0, NO_STAMP, machine.initial)
        # It needs no lock: each operation is atomic, and whichever view wins a race is checked.
        self.cache: OrderedDict[str, View[S]] = OrderedDict()

    def within(self, store: Reader) -> "Loader[S, C, E]":
        """A loader for a transaction that may be rolled back, and so must leave nothing behind."""
        loader = copy(self)
        loader.store, loader.cache, loader._cache_size = store, OrderedDict(), 0
        loader._saver = None
        return loader

    def agenda(self, view: View[S]) -> Agenda[S, C, E]:
        """What is due in a view. Nothing is, in a stream that has no commit."""
        if view.agenda is None:
            blank = Agenda(self.machine, view.state, NO_JOBS, {})
            view.agenda = Agenda.of(self.machine, view.state, view.jobs) if view.version else blank
        return view.agenda

    def wake(self, agenda: Agenda[S, C, E]) -> Wake:
        """When a worker should next look at a stream with that agenda."""
        return Wake(*agenda.wake(), wake_tag(self.machine))

    def load(self, stream: str, until: int | None = None) -> View[S]:
        """The stream as it is now, or as it was at version `until`."""
        check_name(stream, "a stream's name")
        view = self.cache.get(stream, self.blank)
        if until is not None and until < view.version:
            view = self.blank
        if until is None:
            (page,) = self.store.read_many(
                [(self.machine.name, stream, view.version)], SNAPSHOT_EVERY
            )
        else:
            page = self.store.read(self.machine.name, stream, view.version, SNAPSHOT_EVERY)
        target = page.version if until is None else min(until, page.version)
        if not reaches(view, page, target):
            start = self.best_start(view, page, target, self.snapshots([stream]).get(stream))
            if start is not view:
                view, page = start, self.store.read(self.machine.name, stream, start.version, PAGE)
        return self.catch_up(stream, view, page, until, keep=until is None)

    def at(self, heads: Sequence[Head]) -> Iterator[tuple[str, View[S]]]:
        """Each stream at its head or later, less any that only newer code can read.

        A head shows, with no read, if a view is current.
        """
        known = {head.stream: view for head in heads if (view := self.cache.get(head.stream))}
        if uncached := [head.stream for head in heads if head.stream not in known]:
            known |= self.snapshots(uncached)
        for head in heads:
            view = known.pop(head.stream, self.blank)
            try:
                view = view if view.is_at(head) else self._brought_to(head, view)
            except NewerData:
                continue
            yield head.stream, view

    def _brought_to(self, head: Head, view: View[S]) -> View[S]:
        if head.version - view.version > SNAPSHOT_EVERY:
            return self.load(head.stream)
        page = self.store.read(self.machine.name, head.stream, view.version, PAGE)
        return self.catch_up(head.stream, view, page, None, keep=True)

    def each_at(self, heads: Sequence[Head]) -> list[View[S] | Exception]:
        """As `at`, in a few queries. A stream that can't be loaded gives its error instead."""
        views = {h.stream: v for h in heads if (v := self.cache.get(h.stream)) and v.is_at(h)}
        try:
            if rest := [head.stream for head in heads if head.stream not in views]:
                loaded: list[View[Any]] = load_many(self.store, [(self, each) for each in rest])[0]
                views.update(zip(rest, loaded, strict=True))
        except Exception as error:
            if not is_stream_fault(error):
                raise
            if len(heads) == 1:
                return [error]
            return [view for head in heads for view in self.each_at([head])]
        return [views[head.stream] for head in heads]

    def snapshots(self, streams: Sequence[str]) -> dict[str, View[S]]:
        """Those that this code saved. Each may be of a history that the stream no longer has."""
        views = {}
        saved = self.store.snapshots(self.machine.name, streams, fingerprint(self.machine))
        for stream, (life, version, stamp, _, content) in saved.items():
            state, _, jobs = content.partition(b"\n")
            with suppress(ValueError):
                known = with_changes(NO_JOBS, decode_jobs(jobs))
                views[stream] = View(life, version, stamp, self.codec.state.decode(state), known)
        return views

    def best_start(self, view: View[S], page: Page, target: int, saved: View[S] | None) -> View[S]:
        """What to replay from to reach `target`. `page` was read after `view`."""
        start = view if page.continues == view.stamp else self.blank
        return saved if saved and start.version < saved.version <= target else start

    def catch_up(
        self, stream: str, view: View[S], page: Page, until: int | None, *, keep: bool
    ) -> View[S]:
        """Replay from `view`, starting with the `page` after it. With `keep`, cache the result."""
        replayed = 0
        while True:
            if page.continues == view.stamp:
                target = page.version if until is None else min(until, page.version)
                if records := page.records[: target - view.version]:
                    last = records[-1]
                    state, jobs = self._fold(stream, view, records)
                    view = View(page.life, last.version, last.stamp, state, jobs)
                    replayed += len(records)
                if view.version == target:
                    break
            else:
                view = self.blank  # It was erased, or a restore has undone what we had read.
            page = self.store.read(self.machine.name, stream, view.version, PAGE)
        if keep:
            self.remember(stream, view, snapshot=replayed > SNAPSHOT_EVERY)
        return view

    def remember(self, stream: str, view: View[S], *, snapshot: bool) -> None:
        self.cache.pop(stream, None)
        if view.version:
            self.cache[stream] = view
        if len(self.cache) > self._cache_size:
            with suppress(KeyError):
                self.cache.popitem(last=False)
        if snapshot and view.version and self._saver:
            self._save_snapshot(self._saver, stream, view)

    def commit(self, stream: str, record: Record) -> Commit[C, E]:
        command = self._decode(self.codec.command, record.command, stream, record)
        events = self._decode(self.codec.events, record.events, stream, record)
        metadata = self._read(read_metadata, record.metadata, stream, record)
        return Commit(record.version, record.command_id, record.at_ms, command, events, metadata)

    def job_changes(self, stream: str, record: Record) -> list[JobState]:
        return self._read(decode_jobs, record.work, stream, record)

    def is_newer(self, record: Record) -> bool:
        """Whether a later version of the machine wrote it. It may be readable all the same."""
        return (record.revision, record.definition) > (self.machine.revision, self.definition)

    def _read(self, read: Callable[[bytes], T], data: bytes, stream: str, record: Record) -> T:
        """A part of a commit whose form is statekeel's own. It has passed its checksum."""
        try:
            return read(data)
        except ValueError as error:
            place = self._place(stream, record)
            raise NewerData(f"{place} is from a newer statekeel: it has {error}") from None

    def _fold(self, stream: str, view: View[S], records: Sequence[Record]) -> tuple[S, Jobs]:
        events = self._events(stream, records)
        changes = [job for each in records if each.work for job in self.job_changes(stream, each)]
        if (last := records[-1]).definition > self.definition:
            self._check_phase(stream, last)
        return fold(self.machine, view.state, events), with_changes(view.jobs, changes)

    def _events(self, stream: str, records: Sequence[Record]) -> Sequence[E]:
        """Arrays that need no upcaster are joined and decoded at once, which saves a fifth."""
        json, revision = self.codec.events, self.machine.revision
        arrays = [
            r.events[1:-1] for r in records if r.revision == revision and r.events[:1] == b"["
        ]
        if len(arrays) == len(records):
            with suppress(InvalidValue):  # They are then decoded singly, to name the one at fault.
                return json.decode(b"[%b]" % b",".join(filter(None, arrays)))
        return [e for record in records for e in self._decode(json, record.events, stream, record)]

    def _check_phase(self, stream: str, record: Record) -> None:
        """Newer code may reach a new phase by way of events that this code has too."""
        known = (*self.machine.phases, *self.machine.renamed_phases)
        if record.phase not in known and self.is_newer(record):
            place = self._place(stream, record)
            raise NewerData(f"{place} is from newer code: it led to phase {record.phase!r}")

    def _save_snapshot(self, store: Store, stream: str, view: View[S]) -> None:
        try:
            state = self.codec.state.encode(view.state)
            if view.jobs:
                state += b"\n" + encode_jobs(view.jobs.values())
            if len(state) <= MAX_VALUE_BYTES:
                code = fingerprint(self.machine)
                snapshot = Snapshot(view.life, view.version, view.stamp, code, state)
                store.save_snapshot(self.machine.name, stream, snapshot)
        except Busy:
            pass  # It isn't worth waiting for.
        except StoreError as error:  # The commits are safe, and the next load will try again.
            _logger.warning(
                "%s: a snapshot wasn't saved: %s", self.machine.name, type(error).__name__
            )

    def _decode(self, json: Json[T], data: bytes, stream: str, record: Record) -> T:
        machine = self.machine
        if record.revision > machine.revision:
            raise NewerData(
                f"{self._place(stream, record)} is from revision {record.revision} of the machine, "
                f"and this code has revision {machine.revision}"
            )
        try:
            return json.decode(
                data
                if record.revision == machine.revision
                else upcast(machine, data, record.revision)
            )
        except (InvalidValue, msgspec.DecodeError) as error:
            place = self._place(stream, record)
            if self.is_newer(record):
                cause = "is from newer code, or has something that this code has dropped"
                raise NewerData(f"{place} {cause}: {error}") from error
            raise Damaged(f"{place} no longer fits: {error}") from error

    def _place(self, stream: str, record: Record) -> str:
        return f"commit {record.version} of {self.machine.name} stream {stream!r}"


AnyLoader: TypeAlias = Loader[Any, Any, Any]


def is_stream_fault(error: Exception) -> bool:
    """Whether an error is one stream's, from its data or its machine, and not the whole store's."""
    if isinstance(error, StoreError):
        return isinstance(error, Damaged | WrongStore | InvalidValue)
    return not is_interrupt(error)


def reaches(view: View[S], page: Page, target: int) -> bool:
    """Whether `page` has all that lies between `view` and version `target`."""
    return page.continues == view.stamp and view.version + len(page.records) >= target


def load_many(
    store: Reader, wanted: Sequence[tuple[AnyLoader, str]]
) -> tuple[list[View[Phased]], bool]:
    """Load streams together, and tell whether the views are all of one moment.

    It takes one query if they are cached or short. Otherwise it takes one more, and one for each
    machine's snapshots. Only a stream with much to replay takes any of its own.
    """

    def read(some: Iterable[int], limit: int) -> list[Page]:
        asked = [(wanted[n][0].machine.name, wanted[n][1], views[n].version) for n in some]
        return store.read_many(asked, limit)

    for _, stream in wanted:
        check_name(stream, "a stream's name")
    views = [loader.cache.get(stream, loader.blank) for loader, stream in wanted]
    heads = read(range(len(wanted)), SNAPSHOT_EVERY)
    pages = heads.copy()
    if behind := [n for n, page in enumerate(heads) if not reaches(views[n], page, page.version)]:
        for loader in dict.fromkeys(wanted[n][0] for n in behind):
            own = {wanted[n][1]: n for n in behind if wanted[n][0] is loader}
            saved = loader.snapshots(list(own))
            for stream, n in own.items():
                views[n] = loader.best_start(
                    views[n], heads[n], heads[n].version, saved.get(stream)
                )
        for n, page in zip(behind, read(behind, 2 * SNAPSHOT_EVERY), strict=True):
            pages[n] = page
    loaded = [
        loader.catch_up(stream, view, page, head.version, keep=True)
        for (loader, stream), view, page, head in zip(wanted, views, pages, heads, strict=True)
    ]
    return loaded, all(map(View.is_at, loaded, heads))
