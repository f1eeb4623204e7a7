"""A task's archive and live messages, ready to search. It is a cache: the ledger rules it."""

import logging
import re
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import ceil
from threading import Lock
from typing import TYPE_CHECKING, Final
from weakref import WeakSet

import msgspec

from statekeel.continuity import Batch, Hit, Recall, State
from statekeel.continuity.state import MAX_HITS
from statekeel.drivers.continuity.embedding import Embedder
from statekeel.drivers.continuity.excerpts import Excerpt, around_match
from statekeel.drivers.continuity.ranking import Ranker
from statekeel.drivers.continuity.records import Fetch, Record, load
from statekeel.drivers.continuity.terms import Query
from statekeel.store import StoreError

if TYPE_CHECKING:
    from statekeel.drivers.continuity.dense import Vectors

_EXCERPT_CHARS: Final = (600, 300, 150, 75)
_DEPTH: Final = 2  # Each ranking goes on until it could fill the budget this many times.

_logger: Final = logging.getLogger("statekeel")


class Index:
    def __init__(self, vectors: "Vectors | None") -> None:
        self.lock = Lock()
        self._ranker, self._vectors = Ranker(), vectors
        # By digest, which no other text has, even in a task that is erased and begun again.
        self._batches: dict[str, list[Record]] = {}
        self._live: Mapping[str, Record] = {}
        self._ledger: tuple[Batch, ...] = ()

    def update(self, state: State, live: Mapping[str, Record], fetch: Fetch) -> tuple[int, ...]:
        """Hold just what the task has now. Returns the numbers of the batches that are damaged."""
        self.prune(state)
        ledger = state.archive.batches
        loaded = ((b.digest, self._batches.get(b.digest) or load(b, fetch)) for b in ledger)
        batches = {digest: records for digest, records in loaded if records}
        if (list(batches), list(live.values())) != (list(self._batches), list(self._live.values())):
            self._hold(batches, live)
        self._ledger = ledger
        return tuple(batch.number for batch in ledger if batch.digest not in batches)

    def prune(self, state: State) -> None:
        """Let go of what has been evicted, and read nothing."""
        if state.archive.batches[:1] != self._ledger[:1]:
            # A message that was live may have been archived, and evicted, since.
            held, self._ledger = set(state.archive.ids), state.archive.batches
            live = {id_: record for id_, record in self._live.items() if id_ in held}
            digests = {batch.digest for batch in self._ledger}
            self._hold({d: each for d, each in self._batches.items() if d in digests}, live)
            self._ranker.keywords.purge()

    def is_of(self, state: State) -> bool:
        """Not if the task has opted out, or has been erased, whether or not it was begun again."""
        last = self._ledger[-1] if self._ledger else None
        ledger = state.archive.batches
        goes_on = not last or last in ledger or (bool(ledger) and ledger[0].number > last.number)
        return state.enabled and goes_on

    def search(
        self, text: str, tokens: int, count_tokens: Callable[[str], float]
    ) -> tuple[Recall, dict[str, Excerpt]]:
        """The rankings for the kernel to pack, and an excerpt of each record in them."""
        query, records = self._ranker.keywords.parse(text), self._ranker.records
        excerpts: dict[str, Excerpt] = {}
        hits: dict[int, Hit] = {}

        def hit(record: Record) -> Hit:
            # Only a hit that costs at most half the budget can be protected.
            for chars in _EXCERPT_CHARS:
                excerpt = around_match(record, chars, query, self._ranker.keywords.stems)
                cost = max(ceil(count_tokens(msgspec.json.encode(excerpt).decode())), 1)
                if cost <= tokens // 2:
                    break
            excerpts[record.id] = excerpt
            return Hit(record.id, cost)

        def costed(ranking: Sequence[int]) -> Iterator[Hit]:
            room = tokens * _DEPTH
            for position in ranking[:MAX_HITS]:
                hits[position] = hits.get(position) or hit(records[position])
                yield hits[position]
                if (room := room - min(hits[position].tokens, tokens)) <= 0:
                    return

        keyword, dense = self._ranker.rank(query), self._by_meaning(query)
        return Recall(tuple(costed(keyword)), tuple(costed(dense)), tokens), excerpts

    def _by_meaning(self, query: Query) -> list[int]:
        if not self._vectors or not query.words:
            return []
        named, text = self._ranker.named(query), query.text
        for name in named:  # A name would outweigh the question, and it counts by itself.
            text = re.sub(rf"(?i)\b{re.escape(name)}\b('s)?", "", text)
        positions = (at for each in named.values() for at in each)
        try:
            return self._vectors.rank(text if text.strip() else query.text, positions)
        except Exception as error:
            # An embedder may be a remote service, and keywords alone are better than no answer.
            _logger.warning(
                "a search used keywords alone: embedding raised %s", type(error).__name__
            )
            return []

    def _hold(self, batches: dict[str, list[Record]], live: Mapping[str, Record]) -> None:
        archived = {record.id: record for each in batches.values() for record in each}
        every = (*archived.values(), *(each for each in live.values() if each.id not in archived))
        records = [each for each in every if each.echo < len(each.text) or each.failed]
        self._ranker.hold(records)
        if self._vectors:
            self._vectors.hold(records)
        self._batches, self._live = batches, live


class Indexes:
    """Those of the tasks that were searched last, one for each."""

    _all: Final["WeakSet[Indexes]"] = WeakSet()
    _lock: Final = Lock()

    def __init__(self, size: int, embedder: Embedder | None, load: Callable[[str], State]) -> None:
        self._size, self._load = size, load
        self._vectors: Callable[[], Vectors | None] = lambda: None
        if embedder:
            from statekeel.drivers.continuity import dense

            self._vectors = lambda: dense.Vectors(embedder)
        self._indexes: OrderedDict[str, Index] = OrderedDict()
        self._turn = 0
        with self._lock:
            self._all.add(self)

    @contextmanager
    def using(self, task: str) -> Iterator[Index]:
        with self._lock:
            index = self._indexes[task] = self._indexes.get(task) or Index(self._vectors())
            self._indexes.move_to_end(task)
            if len(self._indexes) > self._size:
                self._indexes.popitem(last=False)
        with index.lock:
            yield index

    def prune(self, task: str, state: State, *, wait: bool = True) -> None:
        index = self._indexes.get(task)
        if index and index.lock.acquire(blocking=wait):
            try:
                if index.is_of(state):
                    index.prune(state)
                else:
                    with self._lock:
                        self._indexes.pop(task, None)
            finally:
                index.lock.release()

    def sweep(self, but: str) -> None:
        """Check one other index, in turn: another process may have erased its task."""
        with self._lock:
            others, self._turn = sorted(self._indexes.keys() - {but}), self._turn + 1
        if others:
            task = others[self._turn % len(others)]
            try:
                state = self._load(task)
            except StoreError:  # One task's damage mustn't fail another's search.
                state = State()
            self.prune(task, state, wait=False)

    @classmethod
    def drop_everywhere(cls, task: str) -> None:
        """In the whole process. A task of that name in another store merely loses its cache."""
        with cls._lock:
            for each in cls._all:
                each._indexes.pop(task, None)
