"""The reading methods of a store that keeps an `Index`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from itertools import islice, takewhile
from typing import Generic, TypeVar

from statekeel.store.errors import InvalidValue
from statekeel.store.index import A, Index, IndexedStream
from statekeel.store.interface import PAGE, PAGE_BYTES, size_of
from statekeel.store.positions import check_owner, history_changed, numbers_of
from statekeel.store.records import (
    NO_STAMP,
    Changes,
    Entry,
    Head,
    Page,
    Receipt,
    Record,
    Snapshot,
    Waking,
)

T = TypeVar("T")


class IndexedReader(ABC, Generic[A]):
    """See `Reader`."""

    @abstractmethod
    def _with_index(self, work: Callable[[Index[A]], T]) -> T:
        """Call `work` with the index, up to date and held for this thread."""

    def read(self, machine: str, stream: str, after: int, limit: int) -> Page:
        return self._with_index(
            lambda index: _page(index.stream(machine, stream), after, limit, PAGE_BYTES)[0]
        )

    def read_many(self, wanted: Sequence[tuple[str, str, int]], limit: int) -> list[Page]:
        def read(index: Index[A]) -> list[Page]:
            pages, room = [], PAGE_BYTES
            for machine, stream, after in wanted:
                held = index.stream(machine, stream)
                is_near = len(held.records) - after <= limit
                page, room = _page(held, after, limit if is_near else 0, room)
                pages.append(page)
            return pages

        return self._with_index(read)

    def find(self, wanted: Sequence[tuple[str, str, str]]) -> list[Record | Receipt | None]:
        return self._with_index(
            lambda index: [index.stream(m, stream).by_id.get(id_) for m, stream, id_ in wanted]
        )

    def receipts(
        self, machine: str, after: tuple[str, str], limit: int
    ) -> list[tuple[str, Receipt]]:
        def read(index: Index[A]) -> list[tuple[str, Receipt]]:
            keys = islice(index.receipts(machine).irange(after, inclusive=(False, True)), limit)
            found = [(stream, index.stream(machine, stream).by_id[id_]) for stream, id_ in keys]
            return [(stream, each) for stream, each in found if isinstance(each, Receipt)]

        return self._with_index(read)

    def machines(self) -> list[str]:
        return self._with_index(lambda index: sorted({machine for machine, _ in index.streams}))

    def phases(self, machine: str) -> list[str]:
        return sorted(self._counts(machine, "phase"))

    def tags(self, machine: str) -> list[str]:
        return sorted(self._counts(machine, "tag"))

    def counts(self, machine: str) -> dict[str, int]:
        return self._counts(machine, "phase")

    def heads(
        self,
        machine: str,
        phase: str | None,
        after: str,
        limit: int,
        *,
        prefix: str = "",
        tag: str | None = None,
        noted: bool = False,
    ) -> list[Head]:
        def read(index: Index[A]) -> list[Head]:
            filters = {"note": "" if noted else None, "tag": tag, "phase": phase}
            wanted = [(machine, by, value) for by, value in filters.items() if value is not None]
            first, *others = [
                index.names()[listing] for listing in wanted or [(machine, "name", "")]
            ]
            names: Iterable[str] = first.irange(max(after, prefix), None, (prefix > after, True))
            if prefix:
                names = takewhile(lambda name: name.startswith(prefix), names)
            for other in others:
                names = filter(other.__contains__, names)
            return [index.streams[machine, name].head(name) for name in islice(names, limit)]

        return self._with_index(read)

    def heads_of(self, machine: str, streams: Sequence[str]) -> dict[str, Head]:
        def read(index: Index[A]) -> dict[str, Head]:
            found = [(name, index.stream(machine, name)) for name in streams]
            return {name: held.head(name) for name, held in found if held.records}

        return self._with_index(read)

    def waking(
        self, machine: str, busy: bool, until_ms: int, after: tuple[int, str] | None, limit: int
    ) -> Waking:
        def read(index: Index[A]) -> Waking:
            wakes, end = index.wakes(machine, busy), (until_ms + 1, "")
            due = islice(wakes.irange(after, end, inclusive=(False, False)), limit)
            heads = [index.streams[machine, name].head(name) for _, name in due]
            return Waking(heads, next(wakes.irange(end), (None,))[0])

        return self._with_index(read)

    def follow(self, after: str, limit: int) -> list[Entry]:
        def read(index: Index[A]) -> list[Entry]:
            entries, room = list[Entry](), PAGE_BYTES
            for place in range(_place_of(index, after) + 1, len(index.log)):
                if len(entries) == limit or room <= 0:
                    break
                if isinstance(slot := index.log[place], tuple):
                    entries.append(Entry(f"{index.identity}:{place}:{slot[2].stamp}", *slot))
                    room -= size_of(slot[2])
            return entries

        return self._with_index(read)

    def changes(self, cursor: str) -> Changes:
        def read(index: Index[A]) -> Changes:
            last = index.last
            latest = f"{index.identity}:{last}:{_stamp_at(index, last)}"
            try:
                place = _place_of(index, cursor)
            except InvalidValue:
                return Changes(latest, None)
            if not cursor or last - place > PAGE:
                return Changes(latest, None)
            slots = index.log[place + 1 : last + 1]
            return Changes(latest, {slot[:2] for slot in slots if isinstance(slot, tuple)})

        return self._with_index(read)

    def attachment_keys(self, machine: str, stream: str) -> list[str]:
        return self._with_index(lambda index: sorted(index.stream(machine, stream).attachments))

    def _counts(self, machine: str, by: str) -> dict[str, int]:
        return self._with_index(
            lambda index: {
                listing[2]: len(names)
                for listing, names in index.names().items()
                if names and listing[:2] == (machine, by)
            }
        )


def within_a_page(snapshots: Iterable[tuple[str, Snapshot]]) -> dict[str, Snapshot]:
    """As many as `Reader.snapshots` may give."""
    found, room = {}, PAGE_BYTES
    for stream, snapshot in snapshots:
        found[stream], room = snapshot, room - len(snapshot.state)
        if room <= 0:
            break
    return found


def _page(held: IndexedStream[A], after: int, limit: int, room: int) -> tuple[Page, int]:
    """Also returns the bytes of `room` that are left."""
    records = held.records
    if not records:
        return Page(NO_STAMP, 0, NO_STAMP, None if after else NO_STAMP, ()), room
    some = records[after : after + limit]
    for count, record in enumerate(some):
        if room <= 0:
            del some[count:]
            break
        room -= size_of(record)
    continues = None if after > len(records) else records[after - 1].stamp if after else NO_STAMP
    head = (records[0].stamp, len(records), records[-1].stamp)
    return tuple.__new__(Page, (*head, continues, some)), room


def _stamp_at(index: Index[A], place: int) -> int | None:
    slot = index.log[place] if place < len(index.log) else None
    return slot[2].stamp if isinstance(slot, tuple) else slot if place else NO_STAMP


def _place_of(index: Index[A], position: str) -> int:
    place, *stamp = numbers_of(position)
    check_owner(position, index.identity)
    if stamp == [_stamp_at(index, place)] if stamp else place <= index.migrated:
        return place
    raise history_changed()
