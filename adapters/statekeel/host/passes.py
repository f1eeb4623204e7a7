"""The two ways to decide a batch.

A *pass* is one try at a batch: its function is called, and what it executed is committed. The first
is an `OptimisticPass`, which assumes that the cache is current and that command ids are new. If it
conflicts, each later one is a `VerifiedPass`, which asks the store about both.

Either way, nothing counts until the store has confirmed, at one moment, every stream that the pass
read. An append does that as it writes, and a pass that writes nothing reads the heads again. So
batches are serializable.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from types import MappingProxyType
from typing import Any, Protocol, TypeAlias

from statekeel.core.machine import C, E, Machine, S
from statekeel.host.drafts import Draft
from statekeel.host.loader import AnyLoader, Loader, View, load_many
from statekeel.store.errors import Busy, Conflict, Damaged
from statekeel.store.interface import Append, Store
from statekeel.store.interrupts import is_interrupt
from statekeel.store.records import Key, Receipt, Record

AnyDraft: TypeAlias = Draft[Any, Any, Any]
_IdKey: TypeAlias = tuple[str, str, str]


class Setting(Protocol):
    """What a pass needs of the database that it runs on."""

    store: Store
    clock: Callable[[], int]
    stamps: Callable[[], int]

    def loader(self, machine: Machine[S, C, E]) -> Loader[S, C, E]: ...


class Pass(ABC):
    has_failed_call = False
    """Whether a function raised. Its commands are undone, so no append will check their ids."""
    _prefetched: Mapping[Key, View[Any]] = MappingProxyType({})
    _moments = 0
    """At how many different moments the streams were read.

    Above one, the reads may not agree with each other, so the store must confirm them even if
    nothing is written. Anything that was assumed, and not read, adds two to force that.
    """

    def __init__(self, setting: Setting) -> None:
        self.setting, self.stamp = setting, setting.stamps()
        self.drafts: dict[Key, AnyDraft] = {}
        self.ids: list[_IdKey] = []
        """Those that its commands came under."""

    def begin(self) -> None:  # noqa: B027
        """It is called before the batch's function is."""

    def add_draft(self, machine: Machine[S, C, E], stream: str, fresh: bool) -> Draft[S, C, E]:
        """A draft for a stream that has none. With `fresh`, it starts from what the store has."""
        key, loader = (machine.name, stream), self.setting.loader(machine)
        base = self._prefetched.get(key) or (self._load if fresh else self._base)(loader, stream)
        draft = self.drafts[key] = Draft(loader, stream, base, base.state)
        return draft

    def prefetch(self, streams: Iterable[tuple[AnyLoader, str]]) -> None:
        """Load many streams in a few queries. One counts as read only if it is then used."""
        wanted = {(loader.machine.name, stream): (loader, stream) for loader, stream in streams}
        for key in wanted.keys() & (self.drafts.keys() | self._prefetched.keys()):
            del wanted[key]
        if not wanted:
            return
        try:
            views, at_one_moment = load_many(self.setting.store, list(wanted.values()))
        except Exception as error:
            if isinstance(error, Busy) or is_interrupt(error):
                raise
            return  # Each is then loaded when it is used, and only a bad one's user gets the error.
        self._prefetched = {**self._prefetched, **dict(zip(wanted, views, strict=True))}
        self._moments += 1 if at_one_moment else 2

    @abstractmethod
    def before_deciding(self, draft: Draft[S, C, E], id_: str) -> Record | Receipt | None:
        """What spent the id, if that is known before the command is decided."""

    @abstractmethod
    def unless_committing(self, draft: Draft[S, C, E], id_: str) -> Record | Receipt | None:
        """What spent the id, asked about a command that turned out to make no commit."""

    def _confirm_ids(self) -> None:  # noqa: B027
        """Raises `Conflict` if an id was wrongly taken to be new."""

    def commit(self, append: Callable[[Sequence[Append]], None]) -> None:
        """Write what was decided. Raises `Conflict` if any stream that was read has moved on."""
        if self.has_failed_call:
            self._confirm_ids()
        drafts, appends, writes = self.drafts.values(), [], False
        for draft in drafts:
            appends.append(draft.append())
            writes = writes or bool(draft.records or draft.receipts)
        if writes:
            append(appends)
            for draft in drafts:
                draft.remember()
        elif self._moments > 1:
            bases = {key: draft.base for key, draft in self.drafts.items()}
            pages = self.setting.store.read_many(
                [(*key, base.version) for key, base in bases.items()], 0
            )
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
        (first,) = self.setting.store.find([(draft.loader.machine.name, draft.stream, id_)])
        return self._spent_by(draft, first)

    def _confirm_ids(self) -> None:
        found = zip(self.ids, self.setting.store.find(self.ids) if self.ids else (), strict=True)
        if spent := [key[:2] for key, first in found if first]:
            raise Conflict(spent)

    def _base(self, loader: Loader[S, C, E], stream: str) -> View[S]:
        # After two new streams in a row, as in an import, assume that the next is new as well.
        # That saves a read, and the append fails if the assumption was wrong.
        assumed = loader.cache.get(stream) or (loader.blank if self._new_in_a_row >= 2 else None)
        if assumed:
            self._moments += 2
            return assumed
        view = self._load(loader, stream)
        self._new_in_a_row = 0 if view.version else self._new_in_a_row + 1
        return view


class VerifiedPass(Pass):
    """It starts by reading together all that the pass before it used, as it will likely need to."""

    def __init__(self, before: Pass) -> None:
        super().__init__(before.setting)
        self._streams = [(draft.loader, draft.stream) for draft in before.drafts.values()]
        self._expected_ids = before.ids
        self._found: dict[_IdKey, Record | Receipt | None] = {}

    def begin(self) -> None:
        self.prefetch(self._streams)
        # Ids are looked up after the streams are read, so no commit that was read can be missed.
        if ids := self._expected_ids:
            with suppress(Damaged):  # As in `prefetch`.
                self._found.update(zip(ids, self.setting.store.find(ids), strict=True))

    def before_deciding(self, draft: Draft[S, C, E], id_: str) -> Record | Receipt | None:
        self.ids.append(key := (draft.loader.machine.name, draft.stream, id_))
        first = self._found[key] if key in self._found else self.setting.store.find([key])[0]
        return self._spent_by(draft, first)

    def unless_committing(self, draft: Draft[S, C, E], id_: str) -> None:
        pass

    def _base(self, loader: Loader[S, C, E], stream: str) -> View[S]:
        return self._load(loader, stream)
