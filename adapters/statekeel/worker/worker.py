"""The worker's front door."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from inspect import iscoroutinefunction
from typing import TYPE_CHECKING, Final, TypeAlias, TypeVar

from attrs import frozen

from statekeel.core import Machine
from statekeel.core.limits import Limit
from statekeel.core.machine import AnyMachine
from statekeel.host import Database
from statekeel.inputs import InputError
from statekeel.store.interface import check_name
from statekeel.worker.engine import WorkerEngine
from statekeel.worker.handlers import Handler
from statekeel.worker.runtime import runtime_of
from statekeel.worker.settings import Problem, Settings
from statekeel.worker.shell import Shell, ticks

if TYPE_CHECKING:
    from statekeel.host import aio

K = TypeVar("K", bound=type)
L = TypeVar("L", bound=type)

Streams: TypeAlias = Iterable[str | tuple[AnyMachine, str]]

_PROBLEMS_KEPT: Final = 1_000

_logger: Final = logging.getLogger("statekeel.worker")


@frozen
class Summary:
    """What one run did: how many results it recorded, timers it fired and sends it made."""

    jobs: int
    timers: int
    sends: int
    problems: tuple[Problem, ...]
    """The first 1,000."""


class Worker:
    """Does what is due in the streams of `machines`. Any number of workers may share a store.

    `handlers` has a function for each class of request. It takes the request and an `Attempt`,
    returns a command, and may be async. Up to `concurrency` run at once. If a worker dies, others
    take over its jobs after `lease_ms`. `limits` hold across all workers. On being stopped, a
    worker gives its handlers `grace_ms` to finish. `notify` is told of each `Problem`, which by
    default is logged.

    Raises `InputError` if an argument is amiss.
    """

    def __init__(
        self,
        db: "Database | aio.Database",
        machines: Sequence[AnyMachine],
        handlers: Mapping[K, object] | None = None,
        *,
        concurrency: int = 16,
        lease_ms: int = 30_000,
        limits: Mapping[L, Limit] | None = None,
        grace_ms: int = 8_000,
        notify: Callable[[Problem], object] | None = None,
    ) -> None:
        self._db = db if isinstance(db, Database) else db.blocking
        self._machines, self._handlers = _checked_machines(machines), _checked(handlers or {})
        self._limits: dict[type, Limit] = dict((limits or {}).items())
        self._concurrency, self._lease_ms, self._grace_ms = concurrency, lease_ms, grace_ms
        self._notify = notify or (lambda problem: _logger.warning("%s", problem))
        self._shells: set[Shell] = set()
        self._is_stopped = False
        self._check()

    def run_until_idle(self, streams: Streams | None = None) -> Summary:
        """Work until no job is running, claimed by another worker or waiting for a retry.

        A timer that isn't yet due doesn't hold it. With `streams`, it works on those alone: each is
        a name, or a machine and a name. Raises a `StoreError` if the store goes on failing.
        """
        with self._run(streams, until_idle=True) as run:
            run.shell.run()
        return run.summary()

    def serve(self, streams: Streams | None = None) -> Summary:
        """Work until `stop` is called or SIGTERM comes, riding out any outage of the store."""
        with self._run(streams, until_idle=False) as run:
            run.shell.run()
        return run.summary()

    async def run_until_idle_async(self, streams: Streams | None = None) -> Summary:
        """As `run_until_idle`, with async handlers on the caller's event loop."""
        with self._run(streams, until_idle=True) as run:
            await run.shell.run_async()
        return run.summary()

    async def serve_async(self, streams: Streams | None = None) -> Summary:
        """As `serve`, with async handlers on the caller's event loop."""
        with self._run(streams, until_idle=False) as run:
            await run.shell.run_async()
        return run.summary()

    def stop(self) -> None:
        """Begin nothing more, and let each run return once its handlers have ended.

        Those still running after `grace_ms` are cancelled, at no cost in attempts. It may be called
        from any thread, and doesn't wait. A worker that has been stopped stays so.
        """
        self._is_stopped = True
        for shell in self._shells.copy():
            shell.stop(self._grace_ms)

    @contextmanager
    def _run(self, streams: Streams | None, *, until_idle: bool) -> Iterator["_Run"]:
        runtime = runtime_of(self._db._executor)
        settings = Settings(
            holder=runtime.holder(),
            kinds=self._handlers.keys(),
            concurrency=self._concurrency,
            lease_ms=self._lease_ms,
            limits=self._limits,
        )
        executor, named = self._db._executor, None if streams is None else self._named(streams)
        engine = WorkerEngine(
            executor, self._machines, settings, named, ticks, until_idle=until_idle
        )
        problems: list[Problem] = []

        def notify(problem: Problem) -> None:
            if len(problems) < _PROBLEMS_KEPT:
                problems.append(problem)
            self._notify(problem)

        shell = runtime.shell(engine, self._handlers, executor, notify)
        self._shells.add(shell)
        try:
            if self._is_stopped:
                shell.stop(0)
            with runtime.on_sigterm(lambda: shell.stop(self._grace_ms), then_exit=until_idle):
                yield _Run(shell, engine, problems)
        finally:
            self._shells.discard(shell)

    def _named(self, streams: Streams) -> dict[AnyMachine, list[str]]:
        if isinstance(streams, str):
            raise InputError(f"streams is a list of names, such as [{streams!r}]")
        named: dict[AnyMachine, list[str]] = {machine: [] for machine in self._machines}
        for each in dict.fromkeys(streams):
            machines, name = ([each[0]], each[1]) if isinstance(each, tuple) else (named, each)
            check_name(name, "a stream's name")
            for machine in machines:
                if machine not in named:
                    raise InputError(f"{machine!r} is not one of this worker's machines")
                named[machine].append(name)
        return named

    def _check(self) -> None:
        numbers = (self._concurrency - 1, self._lease_ms - 1, self._grace_ms)
        if not all(type(number) is int and number >= 0 for number in numbers):
            raise InputError("concurrency and lease_ms are whole numbers from 1, grace_ms from 0")
        for kind, limit in self._limits.items():
            if not (isinstance(kind, type) and isinstance(limit, Limit)):
                raise InputError(f"limits maps a request's class to a Limit, unlike {kind!r}")
        if iscoroutinefunction(self._notify):
            raise InputError("notify is called on the worker's thread, and can't be async")


@frozen
class _Run:
    shell: Shell
    engine: WorkerEngine
    problems: list[Problem]

    def summary(self) -> Summary:
        done = self.engine.scheduler.done
        return Summary(done["jobs"], done["timers"], done["sends"], tuple(self.problems))


def _checked(handlers: Mapping[K, object]) -> dict[type, Handler[object]]:
    checked: dict[type, Handler[object]] = {}
    for kind, handler in handlers.items():
        if not (isinstance(kind, type) and callable(handler)):
            raise InputError(f"handlers maps a request's class to a function, unlike {kind!r}")
        checked[kind] = handler
    return checked


def _checked_machines(machines: Sequence[AnyMachine]) -> list[AnyMachine]:
    if not isinstance(machines, Iterable) or not all(isinstance(m, Machine) for m in machines):
        raise InputError("machines is a list of Machine")
    distinct = list(dict.fromkeys(machines))
    if len({machine.name for machine in distinct}) < len(distinct):
        raise InputError("two of the machines have the same name")
    return distinct
