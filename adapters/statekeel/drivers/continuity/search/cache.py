"""The indexes of the tasks that were searched last."""

from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import TYPE_CHECKING, Final
from weakref import WeakSet

from statekeel.continuity import State
from statekeel.drivers.continuity.embedding import Embedder
from statekeel.drivers.continuity.search.index import SearchIndex
from statekeel.store import StoreError

if TYPE_CHECKING:
    from statekeel.drivers.continuity.search.dense import PassageVectors


class Indexes:
    _all: Final["WeakSet[Indexes]"] = WeakSet()
    _lock: Final = Lock()

    def __init__(self, size: int, embedder: Embedder | None, load: Callable[[str], State]) -> None:
        self._size, self._load = size, load
        self._vectors: Callable[[], PassageVectors | None] = lambda: None
        if embedder:
            from statekeel.drivers.continuity.search import dense

            self._vectors = lambda: dense.PassageVectors(embedder)
        self._indexes: OrderedDict[str, SearchIndex] = OrderedDict()
        self._turn = 0
        with self._lock:
            self._all.add(self)

    @contextmanager
    def using(self, task: str) -> Iterator[SearchIndex]:
        with self._lock:
            index = self._indexes[task] = self._indexes.get(task) or SearchIndex(self._vectors())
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
