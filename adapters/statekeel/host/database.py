"""An open store."""

import time
from collections.abc import Callable
from typing import Self

from statekeel.core.machine import C, E, Machine, S
from statekeel.host.repository import Repository
from statekeel.host.urls import open_store
from statekeel.store.interface import Store


def _now_ms() -> int:
    return time.time_ns() // 1_000_000


class Database:
    """A store and a clock, which threads may share. Use `connect` to get one."""

    def __init__(self, store: Store, clock: Callable[[], int] = _now_ms) -> None:
        self._store = store
        self.now_ms = clock

    @property
    def created(self) -> bool:
        """Whether connecting made the store."""
        return self._store.created

    def repository(self, machine: Machine[S, C, E]) -> Repository[S, C, E]:
        """The streams of `machine`. Keep the result: it has a compiled codec and a cache."""
        return Repository(machine, self._store, self.now_ms)

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()


def connect(url: str, *, create: bool = True, clock: Callable[[], int] = _now_ms) -> Database:
    """Open `sqlite:///relative.db`, `sqlite:////absolute.db` or `memory:`.

    `clock` gives UTC milliseconds, for the times of commits and for drivers.
    """
    return Database(open_store(url, create=create), clock)
