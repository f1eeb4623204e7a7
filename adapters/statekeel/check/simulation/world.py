"""What a scenario sees."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import cached_property, partial
from inspect import isawaitable
from typing import Final, TypedDict, TypeVar, Unpack

from statekeel.check.simulation.processes import Cluster, Process
from statekeel.check.simulation.programs import Program
from statekeel.check.simulation.settling import Settling
from statekeel.check.simulation.shell import ProcessRuntime
from statekeel.check.simulation.stage import WHO
from statekeel.check.simulation.story import name_of, span_text
from statekeel.core import Rejected, System
from statekeel.core.machine import AnyMachine, C, E, Machine, S
from statekeel.core.system import Stream
from statekeel.host import Committed, Database, aio
from statekeel.inputs import InputError
from statekeel.store.errors import WrongStore
from statekeel.worker import Limit, Summary, Worker

T = TypeVar("T")
K = TypeVar("K", bound=type)
L = TypeVar("L", bound=type)

_HOUR_MS: Final = 3_600_000
_HORIZON_MS: Final = 3_650 * 24 * _HOUR_MS
_REPEATED_WITHIN_MS: Final = 60_000
_MOST_EVENTS: Final = (3, 8, 30)


class Duration(TypedDict, total=False):
    """A length of time, which is the sum of these."""

    ms: int
    seconds: float
    minutes: float
    hours: float
    days: float


class World:
    """One run of a simulation. Its methods are called from the scenario and from its clients."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster, self._stage, self._monitor = cluster, cluster.stage, cluster.monitor
        self.db: Database = Process(cluster, "scenario", ProcessRuntime, mortal=False).db
        """The store, with no faults. Clients and fakes may use it too."""
        self._workers: list[Program[Summary]] = []
        self._programs: list[Program[object]] = []
        self._clients = self._clients_running = 0
        self._settled_at: int | None = None
        """How long the story was when it last came to rest."""

    @cached_property
    def async_db(self) -> aio.Database:
        """`db`, for async code."""
        return aio.Database(self.db, aio._Threads(1))

    def now_ms(self) -> int:
        """The true time, in UTC milliseconds. A run begins at 2030-01-01T00:00:00Z."""
        return self._stage.now_ms()

    def start_workers(
        self,
        machines: Sequence[AnyMachine],
        handlers: Mapping[K, object] | None = None,
        *,
        count: int = 2,
        concurrency: int = 16,
        lease_ms: int = 30_000,
        limits: Mapping[L, Limit] | None = None,
        grace_ms: int = 8_000,
    ) -> list[Program[Summary]]:
        """Starts `count` processes that each serve a `Worker`, and again whenever one dies."""
        if type(count) is not int or count < 1:
            raise InputError("count is a whole number, from 1")

        def worker(db: Database) -> Worker:
            return Worker(
                db,
                machines,
                handlers,
                concurrency=concurrency,
                lease_ms=lease_ms,
                limits=limits,
                grace_ms=grace_ms,
            )

        worker(self.db)  # A bad argument is the caller's error, and not some process's.
        self._monitor.served |= {machine.name: (machine, self.now_ms()) for machine in machines}
        names = [f"worker-{len(self._workers) + number + 1}" for number in range(count)]
        started = [Program(self._cluster, name, lambda db: worker(db).serve()) for name in names]
        self._workers += started
        return started

    def start_process(self, main: Callable[[Database], T | Awaitable[T]]) -> Program[T]:
        """Calls `main(db)` in a process with faults, and again after a crash, until it returns."""
        program: Program[T] = Program(self._cluster, f"process-{len(self._programs) + 1}", main)
        self._programs.append(program)
        return program

    def start_client(self, client: Callable[..., object], *args: object) -> None:
        """Calls `client(*args)`, which may be async, alongside the caller."""
        self._clients += 1
        self._spawn(f"client-{self._clients}", partial(client, *args))

    def execute(
        self, machine: Machine[S, C, E], stream: str, command: C, *, command_id: str | None = None
    ) -> Committed[S, E] | Rejected:
        """A client's command. As a fault it may arrive a second time, with the same id or none."""
        stage, key = self._stage, (machine.name, stream)

        def send() -> Committed[S, E] | Rejected:
            outcome = self.db.repository(machine).execute(stream, command, command_id=command_id)
            if isinstance(outcome, Rejected):
                stage.tell("refusal", key, "{} is rejected as {}", command, outcome.code)
            return outcome

        def repeat(after_ms: int) -> None:
            stage.loop.block(after_ms)
            stage.tell("fault", key, "repeats {} after {}", command, span_text(after_ms))
            with suppress(WrongStore):  # After a deploy, old code is refused.
                send()

        outcome, where = send(), f"{name_of(key)} {type(command).__name__}"
        if fault := stage.faults.strike("command", where, _REPEATED_WITHIN_MS):
            self._spawn(WHO.get(), partial(repeat, fault.amount))
        return outcome

    def play(self, system: System, *, commands: int = 6) -> None:
        """Executes what a system is given, and holds every commit from then on to its invariants.

        A client then sends up to so many of the commands that it offers, at any moments.
        """
        for stream in system.streams:
            for command in stream.given:
                outcome = self.db.repository(stream.machine).execute(stream.name, command)
                if isinstance(outcome, Rejected):
                    raise InputError(f"{stream.name} rejects {command!r} as {outcome.code}")
        self._monitor.hold_to(system)

        def client() -> None:
            for _ in range(commands):
                self.sleep_up_to(days=2)
                offers = [(each, c) for each in system.streams for c in self._offered(each)]
                if offer := self.choose([None, *offers]):
                    self.execute(offer[0].machine, offer[0].name, offer[1])

        self.start_client(client)

    def choose(self, options: Sequence[T]) -> T:
        """One of `options`, by the seed. A failure shrinks towards the first."""
        if not options:
            raise InputError("there is nothing to choose from")
        index = self._stage.choices.number(f"choice: {WHO.get()}", range(len(options)))
        return options[index % len(options)]

    def sleep(self, **span: Unpack[Duration]) -> None:
        """Lets that much time pass."""
        self._stage.loop.block(_ms_of(span, 0))

    def sleep_up_to(self, **span: Unpack[Duration]) -> None:
        """Waits until a moment that the seed picks. Most are just after something has happened."""
        stage, most_ms = self._stage, _ms_of(span, _HOUR_MS)
        chance = stage.choices.random

        def draw() -> tuple[str, int]:
            if chance.random() < 0.75:
                return "events", chance.randint(1, chance.choice(_MOST_EVENTS))
            return "sleep", chance.choice((most_ms, chance.randint(0, most_ms)))

        if not (choice := stage.choices.make(f"sleep: {WHO.get()}", draw)):
            return
        if choice.what == "sleep":
            stage.loop.block(min(choice.amount, most_ms))
        else:
            events = len(stage.story) + choice.amount
            self.wait_until(lambda: len(stage.story) >= events, ms=most_ms)

    def wait_until(self, condition: Callable[[], object], **span: Unpack[Duration]) -> bool:
        """Waits for `condition`, by default for an hour at most, and tells whether it came true."""
        until_ms = self.now_ms() + _ms_of(span, _HOUR_MS)
        while not condition():
            if self.now_ms() >= until_ms:
                return False
            self._stage.news.wait(until_ms - self.now_ms())
        return True

    def settle(self, *, moves: int | None = None, **horizon: Unpack[Duration]) -> None:
        """Lets the clients and the work finish, heals every fault, and demands rest.

        Timers within the horizon, ten years by default, must fire. The run fails if something is
        still due after so many `moves`, which are commands and attempts, with no fault.
        """
        if WHO.get() != "scenario":
            raise InputError("only the scenario itself can settle, since that waits for clients")
        stage = self._stage
        while not self._are_clients_done():
            stage.news.wait()
        horizon_ms = self.now_ms() + _ms_of(horizon, _HORIZON_MS)
        settling = Settling(stage, self._monitor, horizon_ms)
        moves = moves or settling.usual_moves()
        settling.wait(moves // 4, self._are_clients_done)
        stage.faults.is_healed = True
        for program in (*self._workers, *self._programs):
            program._heal()
        broken = settling.wait(moves, self._are_clients_done)
        # A process drives what it likes, and may leave the rest.
        if broken := broken or (None if self._programs else settling.unserved()):
            stage.fail(broken)
            raise broken
        stage.tell("note", None, "finds everything at rest")
        stage.faults.is_healed, self._settled_at = False, len(stage.story)

    def _are_clients_done(self) -> bool:
        return not self._clients_running and all(each.is_done for each in self._programs)

    def _spawn(self, name: str, work: Callable[[], object]) -> None:
        def run() -> None:
            WHO.set(name)
            if isawaitable(result := work()):
                self._stage.loop.wait_for(result)
            self._clients_running -= 1
            self._stage.news.ring()

        self._clients_running += 1
        self._stage.loop.spawn(run)

    def _offered(self, stream: Stream) -> list[object]:
        offered, model = stream.commands, stream.machine.model
        if offered is None:
            offered = model.commands if model else ()
        state = self._monitor.state(stream.machine, stream.name)
        return list(offered(state) if callable(offered) else offered)


def _ms_of(span: Duration, default_ms: int) -> int:
    if not span:
        return default_ms
    if unknown := span.keys() - Duration.__optional_keys__:
        raise InputError(f"a time is in ms, seconds, minutes, hours or days, not {min(unknown)}")
    length = timedelta(
        days=span.get("days", 0),
        hours=span.get("hours", 0),
        minutes=span.get("minutes", 0),
        seconds=span.get("seconds", 0),
        milliseconds=span.get("ms", 0),
    )
    if length < timedelta():
        raise InputError("a time can't be negative")
    return round(length / timedelta(milliseconds=1))
