"""One turn of a worker: read what is new, commit a round, and say what a shell must do.

This is where the scheduler meets the store. It never waits, and starts no handler itself.
"""

import logging
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import ClassVar, Final, NamedTuple

from statekeel.core import Retry
from statekeel.core.limits import LIMITS
from statekeel.core.machine import AnyMachine
from statekeel.host.executor import Executor
from statekeel.store.errors import Damaged, InvalidValue, StoreError, UnknownOutcome, WrongStore
from statekeel.store.records import Key
from statekeel.worker.claims import HeldClaim, Place
from statekeel.worker.reading import StreamReader
from statekeel.worker.rounds import Round
from statekeel.worker.scanning import DeployScan, NamedScan, Scan, WakingScan
from statekeel.worker.scheduler import Scheduler
from statekeel.worker.settings import Problem, Settings

POLL_MS: Final = 200
_OUTAGE_MS: Final = 30_000
_AFTER_ERRORS: Final = Retry(first_ms=20, max_ms=2_000)
_CLAIMS_A_MS: Final = 5
"""With many attempts under way, their streams are checked for changes less often."""

_logger: Final = logging.getLogger("statekeel.worker")


class ShellActions(NamedTuple):
    """What the shell must do after a turn."""

    start: list[HeldClaim]
    cancel: list[HeldClaim]
    problems: list[Problem]
    wait_ms: int | None
    """How long until the next turn, unless something happens first. None, if the run is over."""


class WorkerEngine:
    """With `streams`, it looks at those alone. `ticks` gives milliseconds that only go forward."""

    listens: ClassVar[bool] = True
    """Whether it is worth telling it of others' commits, between its polls."""

    def __init__(
        self,
        executor: Executor,
        machines: Sequence[AnyMachine],
        settings: Settings,
        streams: Mapping[AnyMachine, Sequence[str]] | None,
        ticks: Callable[[], int],
        *,
        until_idle: bool,
    ) -> None:
        self._executor, self._ticks, self.until_idle = executor, ticks, until_idle
        self._holder, self.scheduler = settings.holder, Scheduler(settings)
        self._reader, self._scans = StreamReader(executor, self.scheduler), list[Scan]()
        store = executor.store
        for machine in (machine for machine in machines if machine.due):
            if streams is None:
                self._scans += [WakingScan(store, machine, busy=busy) for busy in (False, True)]
                self._scans.append(DeployScan(store, machine))
            elif machine in streams:
                self._scans.append(NamedScan(store, machine, names=streams[machine]))
        self._names: dict[str, Collection[str] | None] = {LIMITS.name: None}
        for machine in machines:
            self._names[machine.name] = None if streams is None else {*streams.get(machine, ())}
        self._unread: dict[Place, None] = {}
        self.poll_ms = POLL_MS
        """A simulation lengthens it while it knows that nothing is being committed."""
        self._polled_at, self._check_claims_at = ticks(), 0
        self._checked: set[HeldClaim] = set()
        self._has_changed = False
        self._interrupt_at: int | None = None
        self._errors, self._failing_since, self._retry_at = 0, 0, 0

    def concerns(self, key: Key) -> bool:
        """Whether a commit to that stream may matter to it. Any thread may ask."""
        machine, stream = key
        names = self._names.get(machine, ())
        return names is None or stream in names

    def nudge(self) -> None:
        """Someone has committed."""
        self._has_changed = True
        self.scheduler.polled()
        for scan in self._scans:
            scan.ask()

    def stop(self, grace_ms: int) -> None:
        """Begin nothing more, and after `grace_ms` release whatever is still under way."""
        self.scheduler.is_stopping, at = True, self._ticks() + grace_ms
        self._interrupt_at = at if self._interrupt_at is None else min(at, self._interrupt_at)

    def idle_until_ms(self) -> int | None:
        """When it next has something to do, by the store's clock. None, if it is still looking."""
        if not all(scan.is_quiet for scan in self._scans):
            return None
        at_ms = self._executor.clock()
        times = [self.scheduler.wake_ms(at_ms), *(scan.next_ms for scan in self._scans)]
        return min((time for time in times if time is not None), default=at_ms + self.poll_ms)

    def turn(self) -> ShellActions:
        """Raises a `StoreError` that waiting can't mend."""
        scheduler, claims, ticks = self.scheduler, self.scheduler.claims, self._ticks()
        if ticks >= self._polled_at + self.poll_ms:
            self._polled_at = ticks
            self.nudge()
        is_last_try = self._interrupt_at is not None and ticks >= self._interrupt_at
        if is_last_try:
            claims.interrupt()
        claims.tick(self._executor.clock())
        is_over = False
        if ticks >= self._retry_at or is_last_try:
            try:
                is_over = self._work(ticks)
                self._errors = 0
            except StoreError as error:
                self._failed(error)
                is_over = is_last_try  # The leases will expire, and others take the work over.
        turn = ShellActions(
            claims.to_start,
            claims.to_cancel,
            scheduler.problems,
            None if is_over else self._wait_ms(),
        )
        claims.to_start, claims.to_cancel, scheduler.problems = [], [], []
        return turn

    def _work(self, ticks: int) -> bool:
        """Returns whether the run is over."""
        scheduler, clock = self.scheduler, self._executor.clock
        self._read(clock(), ticks)
        if round_ := scheduler.plan(clock()):
            self._commit(round_)
            for scan in self._scans:
                scan.ask()
                scan.quiet_passes = 0
        if scheduler.is_stopping:
            return all(claim.lost for claim in scheduler.claims) and not scheduler.claims.endings
        if not (self.until_idle and scheduler.is_idle):
            return False
        for scan in (restless := [scan for scan in self._scans if not scan.is_quiet]):
            scan.ask()
        if restless or any(scan.has_jobs_to_come for scan in self._scans):
            return False
        scheduler.report_unhandled()
        return True

    def _read(self, at_ms: int, ticks: int) -> None:
        scheduler, reader = self.scheduler, self._reader
        if self._has_changed and ticks >= self._check_claims_at:
            self._check_claims(ticks)
        self._unread.update(dict.fromkeys(scheduler.alarmed(at_ms)))
        if self._unread:
            reader.refresh(list(self._unread), at_ms)
            self._unread.clear()
        if scheduler.is_stopping:
            return
        # A rival may have taken these since they were read. Then others move up, which may be too.
        for _ in range(3):
            if not reader.refresh(scheduler.next_in_line(at_ms), at_ms, only_news=True):
                break
        for scan in self._scans:
            if scan.wait_ms(at_ms, ticks) == 0:
                reader.read(scan.machine, scan.read(at_ms, ticks, scheduler.is_news), at_ms)

    def _check_claims(self, ticks: int) -> None:
        """Finds the attempts that are no longer wanted. Most end too soon to be worth asking."""
        claims = self.scheduler.claims
        live = [claim for claim in claims if not claim.lost and claim not in claims.endings]
        self._unread.update({claim.place: None for claim in live if claim in self._checked})
        self._has_changed = not self._checked.issuperset(live)
        self._checked, self._check_claims_at = set(live), ticks + 10 + len(live) // _CLAIMS_A_MS

    def _commit(self, round_: Round) -> None:
        scheduler = self.scheduler
        try:
            self._executor.run(round_)
        except UnknownOutcome:
            scheduler.may_have_committed(round_)
            self._unread.update({claim.place: None for claim in round_.outcome.claims})
            raise
        except InvalidValue:
            if scheduler.shrink():
                return
            raise
        scheduler.committed(round_, self._executor.clock())
        self._committed(round_)

    def _committed(self, round_: Round) -> None:
        for place, (key, error) in round_.outcome.faults.items():
            editor = round_.outcome.editors.get(place)
            stamp = editor.draft.identity()[1] if editor else None
            self._reader.set_aside(place, stamp, key, error, self._executor.clock())

    def _failed(self, error: StoreError) -> None:
        ticks = self._ticks()
        self._failing_since = self._failing_since if self._errors else ticks
        has_lasted = self.until_idle and ticks - self._failing_since >= _OUTAGE_MS
        if has_lasted or isinstance(error, Damaged | WrongStore | InvalidValue):
            raise error
        self._errors += 1
        self._retry_at = ticks + _AFTER_ERRORS.wait_ms(self._errors, self._holder)
        self.nudge()
        _logger.warning("the store failed, and will be tried again: %s", error)

    def _wait_ms(self) -> int:
        at_ms, ticks = self._executor.clock(), self._ticks()
        waits: list[int | None] = [self._polled_at + self.poll_ms - ticks]
        if self._interrupt_at is not None:
            waits.append(self._interrupt_at - ticks)
        if self._errors:
            waits.append(self._retry_at - ticks)
        else:
            wake_ms = self.scheduler.wake_ms(at_ms)
            waits.append(None if wake_ms is None else wake_ms - at_ms)
            if self._has_changed and self.scheduler.claims.kinds.total():
                waits.append(self._check_claims_at - ticks)
            if not self.scheduler.is_stopping:
                waits += [scan.wait_ms(at_ms, ticks) for scan in self._scans]
        return max(min(wait for wait in waits if wait is not None), 0)
