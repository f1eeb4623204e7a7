"""An open store."""

import os
import time
from collections.abc import Callable, Iterator
from typing import Final, Self, TypeVar

from statekeel.core.machine import C, E, Machine, S
from statekeel.host.batch import Batch
from statekeel.host.executor import Executor
from statekeel.host.repository import Repository
from statekeel.host.results import Followed, Measurement
from statekeel.host.urls import open_store
from statekeel.store.errors import InvalidValue, WrongStore
from statekeel.store.interface import PAGE, Store

T = TypeVar("T")

CACHE_SIZE: Final = 10_000


def now_ms() -> int:
    return time.time_ns() // 1_000_000


class Database:
    """A store and a clock, which threads may share. Use `connect` to get one."""

    def __init__(self, executor: Executor) -> None:
        self._executor, self._store, self.now_ms = executor, executor.store, executor.clock

    @property
    def created(self) -> bool:
        """Whether connecting made the store."""
        return self._store.created

    def repository(self, machine: Machine[S, C, E]) -> Repository[S, C, E]:
        return Repository(machine, self._executor)

    def atomically(self, work: Callable[[Batch], T]) -> T:
        """Commit everything that `work` executes on its batch, or if it raises, nothing.

        `work` is called again after a conflict, and only its last call counts. So it must have no
        other effect.
        """
        return self._executor.run(work)

    def follow(self, after: str = "") -> Iterator[Followed]:
        """Every commit past a saved position, each stream's in order, until there is no more."""
        identity, _, digits = (after or f"{self._store.identity}:0").partition(":")
        if identity != self._store.identity or not (digits.isascii() and digits.isdigit()):
            raise InvalidValue("that is not a position in this store")
        position = int(digits)
        while entries := self._store.follow(position, PAGE):
            for position, machine, stream, record in entries:
                yield Followed(f"{identity}:{position}", machine, stream, record)

    def within(self, connection: object) -> "Database":
        """This PostgreSQL store, as seen in the open transaction of a `psycopg.Connection`.

        Commands then land when that commits, with the host's own changes. Nothing is cached.
        """
        return self._within(connection, None)

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _within(self, connection: object, on_loop: object) -> "Database":
        if (join := getattr(self._store, "within", None)) is None:
            raise WrongStore("only a PostgreSQL store can join a host's transaction")
        return Database(self._executor.within(join(connection, on_loop)))


def connect(
    store: str | Store,
    *,
    create: bool = True,
    cache_size: int = CACHE_SIZE,
    clock: Callable[[], int] = now_ms,
    observe: Callable[[Measurement], object] | None = None,
) -> Database:
    """Open a store by its URL, or take one of your own.

    Each machine caches up to `cache_size` streams. `clock` gives UTC milliseconds, for commits and
    drivers. `observe` is told of each command.
    """
    if isinstance(store, os.PathLike):
        raise WrongStore("a store is named by a URL, such as sqlite:///state.db, and not a path")
    opened = open_store(store, create=create) if isinstance(store, str) else store
    return Database(Executor(opened, clock, cache_size, observe))
