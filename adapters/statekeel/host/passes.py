"""The two ways to decide a batch.

A *pass* is one try at a batch: its function is called, and what it executed is committed. The first
is an `OptimisticPass`, which assumes that the cache is current and that command ids are new. If it
conflicts, each later one is a `VerifiedPass`, which asks the store about both.

Either way, nothing counts until the store has confirmed, at one moment, every stream that the pass
read. An append does that as it writes, and a pass that writes nothing reads the heads again. So
batches are serializable.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeAlias, cast

from statekeel.core.machine import C, E, Phased, S
from statekeel.host.drafts import Draft
from statekeel.host.loader import AnyLoader, Loader, View, load_many
from statekeel.store.errors import Busy, Conflict, Damaged
from statekeel.store.interface import Append, Store
from statekeel.store.interrupts import is_interrupt
from statekeel.store.records import Key, Receipt, Record

AnyDraft: TypeAlias = Draft[Phased, object, object]
_IdKey: TypeAlias = tuple[str, str, str]


class Pass(ABC):
    def __init__(self, store: Store, stamp: int) -> None:
        self.stamp, self._store = stamp, store
        self.drafts: dict[Key, AnyDraft] = {}
        self.ids: list[_IdKey] = []
        """Those that its commands came under."""
        self._prefetched: dict[Key, View[Phased]] = {}
        self._moments = 0
        """At how many moments the streams were read. Anything in doubt counts as two."""

    def begin(self) -> None:  # noqa: B027
        """It is called before the batch's function is."""

    def draft(self, loader: Loader[S, C, E], stream: str, *, fresh: bool) -> Draft[S, C, E]:
        """The stream's draft. With `fresh`, a new one starts from what the store has."""
        key = (loader.machine.name, stream)
        if key not in self.drafts:
            base = cast("View[S] | None", self._prefetched.get(key))
            base = base or (self._load(loader, stream) if fresh else self._base(loader, stream))
            self.drafts[key] = cast("AnyDraft", Draft(loader, stream, base, base.state))
        return cast("Draft[S, C, E]", self.drafts[key])

    def prefetch(self, streams: Iterable[tuple[AnyLoader, str]]) -> None:
        """Load many streams in a few queries. One counts as read only if it is then used."""
        wanted = {(loader.machine.name, stream): (loader, stream) for loader, stream in streams}
        for key in wanted.keys() & (self.drafts.keys() | self._prefetched.keys()):
            del wanted[key]
        if not wanted:
            return
        try:
            views, at_one_moment = load_many(self._store, list(wanted.values()))
        except Exception as error:
            if isinstance(error, Busy) or is_interrupt(error):
                raise
            return  # Each is then loaded when it is used, and only a bad one's user gets the error.
        self._prefetched.update(zip(wanted, views, strict=True))
        self._moments += 1 if at_one_moment else 2

    @abstractmethod
    def before_deciding(self, draft: Draft[S, C, E], id_: str) -> Record | Receipt | None:
        """What spent the id, if that is known before the command is decided."""

    @abstractmethod
    def unless_committing(self, draft: Draft[S, C, E], id_: str) -> Record | Receipt | None:
        """What spent the id, asked about a command that turned out to make no commit."""

    def confirm_ids(self) -> None:  # noqa: B027
        """Raises `Conflict` if an id was wrongly taken to be new. A commit needs no such check."""

    def commit(self, append: Callable[[Sequence[Append]], None]) -> None:
        """Write what was decided. Raises `Conflict` if any stream that was read has moved on."""
        drafts = self.drafts.values()
        if [draft for draft in drafts if draft.records or draft.receipts]:
            append([draft.append() for draft in drafts])
            for draft in drafts:
                draft.remember()
        elif self._moments > 1:
            bases = {key: draft.base for key, draft in self.drafts.items()}
            pages = self._store.read_many([(*key, base.version) for key, base in bases.items()], 0)
            now = dict(zip(bases, pages, strict=True))
            if stale := [key for key, base in bases.items() if not base.is_at(now[key])]:
                raise Conflict(stale)

    @abstractmethod
    def _base(self, loader: Loader[S, C, E], stream: str) -> View[S]: ...

    def _load(self, loader: Loader[S, C, E], stream: str) -> View[S]:
        self._moments += 1
        return loader.load(stream)

    def _spent_by(
        self, draft: Draft[S, C, E], first: Record | Receipt | None
    ) -> Record | Receipt | None:
        if isinstance(first, Record) and first.version > draft.base.version:
            self._moments += 2  # It came after the stream was read.
        return first


class OptimisticPass(Pass):
    """With a warm cache, its append is the only trip to the store."""

    _new_in_a_row = 0

    def before_deciding(self, draft: Draft[S, C, E], id_: str) -> None:
        self.ids.append((draft.loader.machine.name, draft.stream, id_))

    def unless_committing(self, draft: Draft[S, C, E], id_: str) -> Record | Receipt | None:
        # A repeat is often refused by the state that its first sending made, so this may be one.
        (first,) = self._store.find([(draft.loader.machine.name, draft.stream, id_)])
        return self._spent_by(draft, first)

    def confirm_ids(self) -> None:
        found = zip(self.ids, self._store.find(self.ids) if self.ids else (), strict=True)
        if spent := [key[:2] for key, first in found if first]:
            raise Conflict(spent)

    def _base(self, loader: Loader[S, C, E], stream: str) -> View[S]:
        # An import meets one new stream after another, and would read nothing each time.
        assumed = loader.cache.get(stream) or (loader.blank if self._new_in_a_row >= 2 else None)
        if assumed:
            self._moments += 2
            return assumed
        view = self._load(loader, stream)
        self._new_in_a_row = 0 if view.version else self._new_in_a_row + 1
        return view


class VerifiedPass(Pass):
    """It starts by reading together all that the pass before it used, as it will likely need to."""

    def __init__(self, store: Store, stamp: int, before: Pass) -> None:
        super().__init__(store, stamp)
        self._streams = [(draft.loader, draft.stream) for draft in before.drafts.values()]
        self._expected_ids = before.ids
        self._found: dict[_IdKey, Record | Receipt | None] = {}

    def begin(self) -> None:
        self.prefetch(self._streams)
        # After the streams, so that every commit that they have is among those that are found.
        if ids := self._expected_ids:
            with suppress(Damaged):  # As in `prefetch`.
                self._found.update(zip(ids, self._store.find(ids), strict=True))

    def before_deciding(self, draft: Draft[S, C, E], id_: str) -> Record | Receipt | None:
        self.ids.append(key := (draft.loader.machine.name, draft.stream, id_))
        first = self._found[key] if key in self._found else self._store.find([key])[0]
        return self._spent_by(draft, first)

    def unless_committing(self, draft: Draft[S, C, E], id_: str) -> None:
        pass

    def _base(self, loader: Loader[S, C, E], stream: str) -> View[S]:
        return self._load(loader, stream)
