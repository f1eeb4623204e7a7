"""Simulated processes. Each has the real host, with its own cache, clock and connection."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import count
from typing import Final, TypeVar, cast

from statekeel.check.simulation.attempts import Agent
from statekeel.check.simulation.choices import Choice
from statekeel.check.simulation.faults import Point
from statekeel.check.simulation.loop import Fiber, Killed
from statekeel.check.simulation.monitor import Monitor
from statekeel.check.simulation.stage import Stage
from statekeel.check.simulation.story import name_of, span_text
from statekeel.core.machine import AnyMachine, C, E, Machine, S
from statekeel.host import Database
from statekeel.host.database import CACHE_SIZE
from statekeel.host.executor import Executor
from statekeel.host.group_commit import GroupCommit
from statekeel.host.loader import Loader
from statekeel.host.notifier import Notifier, Subscriber
from statekeel.store.errors import Busy, UnknownOutcome
from statekeel.store.forking import PerProcess
from statekeel.store.interface import Append, Store
from statekeel.store.records import Head, Key

T = TypeVar("T")

_REFUSED_MS: Final = 200
"""In an outage's last moments, the store refuses at once."""


class Cluster:
    """What the processes of a run share. `stores` are connections to one store."""

    def __init__(self, stage: Stage, stores: Sequence[Store]) -> None:
        self.stage, self.monitor, self.stores = stage, Monitor(stage), stores
        self.numbers = count()
        self.stamps = count(1 << 52 | stage.seed % 2**20 << 32).__next__
        self.watchers: dict[Callable[[bool], None], None] = {}
        """Each is told of a write, and whether it is a commit, which gives a hint."""
        self.written: dict[Key, None] = {}
        self.changed_ms = 0
        """When, since the run began, the store or a clock last changed."""

    def changed(self, *, is_commit: bool) -> None:
        self.changed_ms = self.stage.loop.elapsed_ms
        for watcher in self.watchers:
            watcher(is_commit)


class Process:
    """One life of a process. One that isn't `mortal` has no faults, and its store takes no time."""

    def __init__(
        self,
        cluster: Cluster,
        name: str,
        clock: "Callable[[Process], Callable[[], int]]",
        *,
        mortal: bool,
    ) -> None:
        self.cluster, self.stage, self.name, self.mortal = cluster, cluster.stage, name, mortal
        self.is_dead, self.down_ms = False, 0
        """If it has died or been stopped by a fault, how long until it is started again."""
        self.is_terminated = False
        self.lease_ms, self.skew_ms, self.latest_ms = 30_000, 0, 0
        self.agents: dict[Fiber | None, Agent] = {}
        """The workers that are running in it, by the fiber of each one's engine."""
        self.on_sigterm: dict[Callable[[], None], None] = {}
        self.store_errors = 0
        self._fibers: dict[Fiber, None] = {}
        self._paused_until_ms = self._cut_off_until_ms = 0
        self._store = cluster.stores[next(cluster.numbers) % len(cluster.stores)]
        number = self.stage.choices.number
        self._read_ms = number(f"time to read: {name}", (0, 0, 0, 1)) if mortal else 0
        self._write_ms = 1 + number(f"time to write: {name}", (0, 0, 1, 4)) if mortal else 0
        self.hint_ms = number(f"time to hint: {name}", (0, 5, 50, 150)) if mortal else 0
        self._executor = _Executor(cast("Store", _Connection(self)), clock(self), cluster.stamps)
        self.db = Database(self._executor)

    def now_ms(self) -> int:
        now_ms = self.stage.now_ms() + self.skew_ms
        if now_ms > self.latest_ms:
            self.latest_ms = now_ms
        return now_ms

    def spawn(self, work: Callable[[], object], then: Callable[[], object] | None = None) -> None:
        """Starts a fiber that dies with the process. `then` is called however it ends."""

        def end() -> None:
            del self._fibers[fiber]
            if then:
                then()

        fiber = self.stage.loop.spawn(work, end)
        self._fibers[fiber], fiber.is_killed = None, self.is_dead

    def go_on(self) -> None:
        """Waits out a pause. Raises `Killed` if the process is dead."""
        stage = self.stage
        while not self.is_dead and (left_ms := self._paused_until_ms - stage.now_ms()) > 0:
            stage.loop.sleep(left_ms)
        if self.is_dead:
            raise Killed

    # Faults.

    def strike(self, point: Point, where: str, long_ms: int = 0) -> Choice | None:
        """Deals any fault that strikes the whole process there. It returns any other."""
        if not self.mortal:
            return None
        fault = self.stage.faults.strike(point, where, long_ms or 3 * self.lease_ms)
        if fault is None:
            return None
        what, ms, when = fault.what, fault.amount, _WHEN.get(point, "")
        if point == "in call":
            self.stage.trouble(ms)
            self.stage.loop.after(ms, partial(self.crash if what == "crash" else self.restart, ms))
        elif what == "crash":
            self.crash(ms, when)
        elif what == "restart":
            self.restart(ms)
        elif what == "pause":
            self._fault(ms, f"is paused for {span_text(ms)}{when}")
            self._paused_until_ms = max(self._paused_until_ms, self.stage.now_ms() + ms)
        elif what == "clock_skew":
            self._fault(0, f"has its clock {span_text(abs(ms))} {'ahead' if ms > 0 else 'behind'}")
            self.set_skew(ms)
        else:
            return fault
        self.go_on()
        return None

    def crash(self, down_ms: int, when: str = "") -> None:
        if not self.is_dead:
            self._fault(down_ms, f"crashes{when}")
            self.down_ms = down_ms
            self.end()

    def restart(self, down_ms: int) -> None:
        if not (self.is_dead or self.is_terminated):
            self._fault(down_ms, "gets SIGTERM")
            self.down_ms = down_ms
            self.terminate()

    def terminate(self) -> None:
        """As SIGTERM does: its workers stop gracefully, and with none it just ends."""
        self.is_terminated = True
        for stop in self.on_sigterm:
            stop()
        if not self.on_sigterm:
            self.end()

    def end(self) -> None:
        self.is_dead = True
        for fiber in self._fibers:
            self.stage.loop.kill(fiber)

    def set_skew(self, skew_ms: int) -> None:
        if skew_ms != self.skew_ms:
            self.skew_ms, self.stage.skew_ms = skew_ms, max(self.stage.skew_ms, abs(skew_ms))
            self.stage.trouble()
            self.cluster.changed(is_commit=False)

    def _fault(self, for_ms: int, words: str) -> None:
        self.stage.trouble(for_ms)
        self.stage.tell("fault", None, words, who=self.name)

    # The store, as this process has it.

    def read(self, method: Callable[..., T], *args: object, **options: object) -> T:
        self._reach(self._read_ms)
        return self._outside(method, *args, **options)

    def append(self, batch: Sequence[Append]) -> None:
        first = next((each for each in batch if each.records), None)
        where = (
            f"{name_of((first.machine, first.stream))} {first.records[-1].phase}" if first else ""
        )
        agent = self.agents.get(self.stage.loop.fiber)
        now_ms = self.now_ms()
        if agent:
            agent.latest_ms = self.latest_ms
        self._reach(self._write_ms)
        if fault := self.strike("before commit", where):
            self._fail_commit(fault, "which didn't land")
        self.cluster.written.update({(each.machine, each.stream): None for each in batch})
        self._outside(self._store.append, batch)
        self.cluster.monitor.landed(batch, self._executor.machines, agent, now_ms)
        self.cluster.changed(is_commit=True)
        if fault := self.strike("after commit", where):
            self._fail_commit(fault, "which landed", has_landed=True)

    def reschedule(self, machine: str, heads: Sequence[Head]) -> list[bool]:
        self._reach(self._write_ms)
        stored = self._outside(self._store.reschedule, machine, heads)
        self.cluster.changed(is_commit=False)
        return stored

    def erase(self, machine: str, stream: str) -> bool:
        self._reach(self._write_ms)
        existed = self._outside(self._store.erase, machine, stream)
        self.cluster.monitor.erased((machine, stream))
        self.cluster.changed(is_commit=False)
        return existed

    def _fail_commit(self, fault: Choice, fate: str, *, has_landed: bool = False) -> None:
        if fault.what == "unknown_commit":
            self._fault(0, f"isn't told the outcome of a commit, {fate}")
            self.store_errors += 1
            raise UnknownOutcome("the simulated store didn't answer")
        self._fault(fault.amount, f"can't reach the store for {span_text(fault.amount)}")
        self._cut_off_until_ms = self.stage.now_ms() + fault.amount
        if not has_landed:
            self._reach(0)

    def _reach(self, takes_ms: int) -> None:
        if self.stage.is_over:
            raise Killed
        if self.mortal:
            if takes_ms and self.stage.loop.fiber:
                self.stage.loop.block(takes_ms)
            self.go_on()
            if (left_ms := self._cut_off_until_ms - self.stage.now_ms()) > 0:
                self.store_errors += 1
                if left_ms > _REFUSED_MS and self.stage.loop.fiber:
                    self.stage.loop.block(left_ms // 2)  # As a connection that times out.
                    self.go_on()
                raise Busy("the simulated store is out of reach")

    def _outside(self, method: Callable[..., T], *args: object, **options: object) -> T:
        self.stage.loop.is_outside = True
        try:
            return method(*args, **options)
        finally:
            self.stage.loop.is_outside = False


_WHEN: Mapping[Point, str] = {
    "before call": " just before it calls a handler",
    "after call": " before it has recorded that",
    "before commit": " just before a commit",
    "after commit": " just after that commit",
}


class _Connection:
    """A `Store` whose every call goes through its process."""

    created = False

    def __init__(self, process: Process) -> None:
        self._process, self.now_ms = process, process.now_ms
        self.append, self.reschedule, self.erase = process.append, process.reschedule, process.erase

    def __getattr__(self, name: str) -> object:
        method = partial(self._process.read, getattr(self._process._store, name))
        setattr(self, name, method)
        return method

    def close(self) -> None:
        pass


class _Executor(Executor):
    """The real one, without the two parts that wait on real threads."""

    def __init__(self, store: Store, clock: Callable[[], int], stamps: Callable[[], int]) -> None:
        super().__init__(store, clock, CACHE_SIZE, None, stamps=stamps, telemetry=False)
        self._group, self.notifier = PerProcess(lambda: _Ungrouped(store)), _Deaf(store)
        self.machines: dict[str, AnyMachine] = {}
        """The version of each machine that it has used last."""

    def loader(self, machine: Machine[S, C, E]) -> Loader[S, C, E]:
        self.machines[machine.name] = machine
        return super().loader(machine)


class _Ungrouped(GroupCommit):
    def append(self, batch: Sequence[Append]) -> None:
        self._store.append(batch)


class _Deaf(Notifier):
    """A notifier that hears nothing, since the cluster tells workers of commits itself."""

    def subscribe(self, subscriber: Subscriber) -> None:
        pass

    def unsubscribe(self, subscriber: Subscriber) -> None:
        pass

    def hint(self, stream: Key | None = None) -> None:
        pass
