"""A worker that a driver steers: it takes given streams in order, and asks the driver what is due.

This is for work that depends on who asks, as grading depends on the run, and for a caller who
won't wait for other workers. The index of waking times plays no part in it.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import ClassVar, Final, Generic

from statekeel.core.agenda import Agenda, Move
from statekeel.core.due import Due, Released
from statekeel.core.machine import AnyMachine, C, E, Machine, S
from statekeel.host import Batch, Database
from statekeel.host.editor import AnyEditor
from statekeel.store.errors import StoreError, UnknownOutcome
from statekeel.store.interface import check_name
from statekeel.worker.claims import HeldClaim
from statekeel.worker.engine import POLL_MS, WorkerEngine
from statekeel.worker.handlers import Handlers
from statekeel.worker.rounds import Round
from statekeel.worker.runtime import runtime_of
from statekeel.worker.settings import Settings
from statekeel.worker.shell import Shell, ticks

GO_ON: Final = 0
DONE: Final = -1


class Driver(ABC, Generic[S, C, E]):
    """One run over some of a machine's streams, with at most `concurrency` of them in hand.

    The worker calls every hook on its own thread. If one raises, the attempts under way are
    cancelled and released, and the run raises that error.
    """

    may_share_holder: ClassVar[bool] = False
    """Whether a rival may have the same name on its leases, as when users name their runs."""

    def __init__(
        self,
        db: Database,
        machine: Machine[S, C, E],
        handlers: Handlers[object],
        holder: str,
        concurrency: int,
        lease_ms: int,
    ) -> None:
        self.db, self.machine, self.handlers = db, machine, handlers
        self.settings = Settings(
            holder=holder, kinds={*handlers}, concurrency=concurrency, lease_ms=lease_ms, limits={}
        )
        self.error: BaseException | None = None
        """What the run will raise at its end, such as the first stream that was damaged."""

    @abstractmethod
    def streams(self) -> Iterator[str]:
        """The streams in their order. The next is asked for when there is room."""

    @abstractmethod
    def saw(self, stream: str, state: S) -> int:
        """A stream was read or committed to, and this run has no attempt under way in it.

        Returns `GO_ON` to have what is due done, or `DONE` if the run has finished with it, or else
        how many milliseconds it rests. One that rests comes after all that haven't been reached.
        """

    @abstractmethod
    def due(self, stream: str, state: S) -> Iterable[Due[C]]:
        """Takes the place of the machine's. It must change nothing, as a round may be repeated."""

    def ended(self, stream: str, ending: object) -> object:
        """An attempt has ended with a result, `Failed` or `Released`. Returns what to record."""
        return ending

    @abstractmethod
    def moved(self, stream: str, move: Move[S, C, E]) -> None:
        """A command of this run has been committed."""

    def run(self) -> None:
        """Returns once it has finished with every stream. Ctrl-C releases the claims."""
        self._shell().run()
        if self.error:
            raise self.error

    async def run_async(self) -> None:
        """As `run`, with async handlers on the caller's loop. Cancelling releases the claims."""
        await self._shell().run_async()
        if self.error:
            raise self.error

    def _shell(self) -> Shell:
        engine, executor = DrivenEngine(self, ticks), self.db._executor
        return runtime_of(executor).shell(engine, self.handlers, executor, lambda problem: None)


class DrivenEngine(WorkerEngine, Generic[S, C, E]):
    """The engine of a `Driver`'s run.

    A stream that it has reached is *in hand* while it takes up a place in `concurrency`, and
    *resting* while it waits for a time that the driver gave. Otherwise the run is done with it.
    """

    listens = False

    def __init__(self, driver: Driver[S, C, E], ticks: Callable[[], int]) -> None:
        super().__init__(driver.db._executor, [], driver.settings, {}, ticks, until_idle=True)
        self._driver, self._machine = driver, driver.machine
        self._unreached: Iterator[str] | None = driver.streams()
        self._in_hand: set[str] = set()
        self._resting: dict[str, tuple[int, int]] = {}
        """Each rest ends at a tick or at a time by the store's clock, whichever comes first."""
        self._told_ended: set[HeldClaim] = set()

    def idle_until_ms(self) -> int | None:
        if self._unread or self._unreached or self._in_hand:
            return None
        return min((until_ms for _, until_ms in self._resting.values()), default=None)

    def _work(self, ticks: int) -> bool:
        is_idle = super()._work(ticks)
        has_more = self._unreached or self._in_hand or self._resting
        return is_idle and (self.scheduler.is_stopping or not has_more)

    def _read(self, at_ms: int, ticks: int) -> None:
        self._tell_endings()
        if not self.scheduler.is_stopping:
            if self._has_changed and ticks >= self._check_claims_at:
                self._check_claims(ticks)
            self._take_more(at_ms, ticks)
        if self._unread:
            self._look([stream for _, stream in self._unread if stream in self._in_hand])
            self._unread.clear()

    def _tell_endings(self) -> None:
        endings = self.scheduler.claims.endings
        for claim in [each for each in endings if not (each.lost or each in self._told_ended)]:
            self._told_ended.add(claim)
            ending, endings[claim] = endings[claim], Released("interrupted")
            with self._hooks():
                endings[claim] = self._driver.ended(claim.place[1], ending)

    def _take_more(self, at_ms: int, ticks: int) -> None:
        room, taken = self._room(), list[str]()
        if self._unreached:
            with self._hooks():
                for stream in islice(self._unreached, room):
                    check_name(stream, "a stream's name")
                    taken.append(stream)
            if len(taken) < room:
                self._unreached = None
        if not self._unreached:
            resting = self._resting.items()
            rested = (stream for stream, (tick, ms) in resting if tick <= ticks or ms <= at_ms)
            taken += islice(rested, room - len(taken))
        for stream in taken:
            self._resting.pop(stream, None)
            self._in_hand.add(stream)
            self._unread[self._machine, stream] = None

    def _look(self, streams: Sequence[str]) -> None:
        loader = self._executor.loader(self._machine)
        heads = loader.store.heads_of(self._machine.name, streams)
        views = dict(zip(heads, loader.each_at(list(heads.values())), strict=True))
        for stream in streams:
            if isinstance(view := views.get(stream, loader.blank), Exception):
                self._fault(stream, view)
            else:
                self._show(stream, view.life, view.stamp, view.state)

    def _commit(self, round_: Round) -> None:
        round_.edit = self._edit
        super()._commit(round_)

    def _edit(self, batch: Batch, machine: AnyMachine, stream: str) -> AnyEditor:
        editor = batch._editor(machine, stream)
        editor.due, editor.moves = partial(self._driver.due, stream), []
        return editor

    def _committed(self, round_: Round) -> None:
        editors, faults = round_.outcome.editors, round_.outcome.faults
        self._told_ended.difference_update(round_.endings)
        self._unread.update({each.place: None for each in round_.endings if each.lost})
        for place, editor in editors.items():
            with self._hooks():
                for move in editor.moves or ():
                    self._driver.moved(place[1], move)
            if place not in faults and place not in self.scheduler.claims:
                self._show(place[1], *editor.draft.identity(), editor.draft.state)
        for (_, stream), (_, error) in faults.items():
            self._fault(stream, error)

    def _show(self, stream: str, life: int, stamp: int, state: S) -> None:
        scheduler, place, wait_ms = self.scheduler, (self._machine, stream), DONE
        is_busy = place in scheduler.claims
        if not (is_busy or scheduler.is_stopping) and stream in self._in_hand:
            with self._hooks():
                wait_ms = self._driver.saw(stream, state)
        if is_busy or wait_ms == GO_ON:
            agenda = Agenda.given(self._machine, state, self._driver.due(stream, state))
            if scheduler.saw(place, life, stamp, agenda, self._executor.clock()) or is_busy:
                return
            wait_ms = POLL_MS  # Nothing is due after all, as when the clock has just gone back.
        scheduler.forget(place)
        self._in_hand.discard(stream)
        if wait_ms > 0:
            self._resting[stream] = (self._ticks() + wait_ms, self._executor.clock() + wait_ms)

    def _fault(self, stream: str, error: Exception) -> None:
        self._driver.error = self._driver.error or error
        self.scheduler.lose((self._machine, stream))
        self._in_hand.discard(stream)

    def _failed(self, error: StoreError) -> None:
        if isinstance(error, UnknownOutcome):  # The driver may never be told of moves that it made.
            self._driver.error = self._driver.error or error
            if self._driver.may_share_holder:
                self.scheduler.claims.release_unconfirmed()
        super()._failed(error)

    def _wait_ms(self) -> int:
        waits = [super()._wait_ms()]
        if not (self._errors or self.scheduler.is_stopping):
            if self._unread or (self._unreached and self._room()):
                return 0
            if self._resting and self._room():
                waits.append(max(min(self._resting.values())[0] - self._ticks(), 0))
        return min(waits)

    def _room(self) -> int:
        return self._driver.settings.concurrency - len(self._in_hand)

    @contextmanager
    def _hooks(self) -> Iterator[None]:
        """Ends the run if the driver raises, since the claims in hand must still be released."""
        try:
            yield
        except BaseException as error:
            if not self.scheduler.is_stopping:
                self._driver.error = error
            self.stop(0)
            self.scheduler.claims.to_start.clear()
