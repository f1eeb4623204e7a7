"""An open store."""

import os
from collections.abc import Callable, Iterator
from typing import Final, Self, TypeVar

from statekeel.core.machine import AnyMachine, C, E, Machine, S
from statekeel.host.batch import Batch
from statekeel.host.command_queue import CommandQueue
from statekeel.host.executor import Executor
from statekeel.host.feeds import Feed, waiting_on
from statekeel.host.following import Follower, FollowerFeed
from statekeel.host.operating import stored_pending
from statekeel.host.repository import Repository
from statekeel.host.results import Followed, Measurement, Pending
from statekeel.host.urls import POOL_SIZE, open_store
from statekeel.store.errors import WrongStore
from statekeel.store.forking import PerProcess
from statekeel.store.interface import Store

T = TypeVar("T")

CACHE_SIZE: Final = 10_000


class Database:
    """A store and a clock, which threads may share. Use `connect` to get one."""

    def __init__(self, executor: Executor, queue: PerProcess[CommandQueue] | None = None) -> None:
        self._executor, self._store, self.now_ms = executor, executor.store, executor.clock
        self._queue = queue
        """None where each command must run on its caller's thread, as in a host's transaction."""
        self._before_close: list[Callable[[], object]] = []

    @property
    def created(self) -> bool:
        """Whether connecting made the store."""
        return self._store.created

    def repository(self, machine: Machine[S, C, E]) -> Repository[S, C, E]:
        """The streams of that machine. Raises `DefinitionError` if its values can't be stored."""
        return Repository(machine, self._executor, self._queue)

    def atomically(self, work: Callable[[Batch], T]) -> T:
        """Commit everything that `work` executes on its batch, or if it raises, nothing.

        Batches are serializable: if any stream that `work` used has changed meanwhile, it is called
        again, and only its last call counts. So it must have no other effect. Raises `TypeError` if
        it is async.
        """
        return self._executor.run(work)

    def follow(
        self,
        after: str = "",
        *,
        machine: AnyMachine | str | None = None,
        wait: bool = False,
        timeout_ms: float | None = None,
    ) -> Iterator[Followed]:
        """Every commit past a saved position, of one `machine` or all, each stream's in order.

        It ends when there are no more. With `wait` it goes on with those that land later, until the
        database is closed, or until none has come for `timeout_ms`, which implies `wait`. The
        workers' own bookkeeping, such as a claim, is left out.

        Raises `HistoryChanged` if a restore or a failover has undone any commit up to the position.
        """
        found = self._follower(after, machine, wait, timeout_ms)
        return waiting_on(found) if isinstance(found, Feed) else found

    def due(self, stream: str | None = None, *, overdue: bool = False) -> Iterator[Pending]:
        """What is due in every machine, as far as the store alone can tell.

        It has each job's attempts, but only the time of a stream's next timer. `Repository.due`
        asks the machine, and tells all.
        """
        return stored_pending(self._store, self.now_ms(), stream, overdue)

    def within(self, connection: object) -> "Database":
        """This PostgreSQL store, as seen in the open transaction of a `psycopg.Connection`.

        Commands then land when that commits, with the host's own changes. Nothing is cached.
        They raise `WrongStore` if the connection is to another database.
        """
        return self._within(connection, None)

    def before_close(self, callback: Callable[[], object]) -> None:
        """Have `close` call this once, while the store can still be used."""
        self._before_close.append(callback)

    def close(self) -> None:
        """Let go of the store's files and connections. Whatever is waiting for commits ends."""
        try:
            while self._before_close:
                self._before_close.pop()()
            if self._queue:
                self._queue.get().drain()
        finally:
            if self._executor.notifier.store is self._store:  # It isn't a view from `within`.
                self._executor.notifier.close()
            self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _follower(
        self, after: str, machine: AnyMachine | str | None, wait: bool, timeout_ms: float | None
    ) -> Iterator[Followed] | Feed[Followed]:
        name, notifier = (
            machine.name if isinstance(machine, Machine) else machine,
            self._executor.notifier,
        )
        if not wait and timeout_ms is None:
            return Follower(self._store, after, name).read()
        return FollowerFeed(notifier, Follower(notifier.store, after, name), timeout_ms)

    def _within(self, connection: object, on_loop: object) -> "Database":
        if (join := getattr(self._store, "within", None)) is None:
            raise WrongStore("only a PostgreSQL store can join a host's transaction")
        return Database(self._executor.within(join(connection, on_loop)))


def connect(
    store: str | Store,
    *,
    create: bool = True,
    cache_size: int = CACHE_SIZE,
    clock: Callable[[], int] | None = None,
    observe: Callable[[Measurement], object] | None = None,
    pool_size: int = POOL_SIZE,
    telemetry: bool = True,
) -> Database:
    """Open a store by its URL, or take one of your own.

    Each machine caches up to `cache_size` streams. `clock` gives UTC milliseconds, for commits and
    drivers; by default it is the store's, which on PostgreSQL is the server's. `observe` is told of
    each command. A process keeps up to `pool_size` connections to PostgreSQL. With `telemetry`,
    commands have spans and metrics if the application has set up OpenTelemetry.

    Raises `WrongStore` if the URL can't be used, and `Busy` if the store can't be reached for now.
    """
    if isinstance(store, os.PathLike):
        raise WrongStore("a store is named by a URL, such as sqlite:///state.db, and not a path")
    if type(pool_size) is not int or pool_size < 1:
        raise ValueError(f"pool_size is a whole number of at least 1, not {pool_size!r}")
    if isinstance(store, str):
        store = open_store(store, create=create, pool_size=pool_size)
    executor = Executor(store, clock or store.now_ms, cache_size, observe, telemetry=telemetry)
    return Database(executor, PerProcess(lambda: CommandQueue(executor)))
