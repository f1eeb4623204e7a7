"""A worker's own notes of the attempts that it has claimed."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final, TypeAlias

from attrs import define

from statekeel.core.agenda import Agenda
from statekeel.core.attempts import Moment
from statekeel.core.due import Claimable, Failed, Released
from statekeel.core.machine import AnyMachine, C, E, S
from statekeel.core.values import MAX_INT
from statekeel.worker.handlers import Attempt, Handler

if TYPE_CHECKING:
    from statekeel.host.otel import AttemptSpan

Place: TypeAlias = tuple[AnyMachine, str]
"""A machine, and the name of one of its streams."""

_RENEWALS_A_LEASE: Final = 3
_ANY_TIME: Final = Moment(0, "")


@define(eq=False)
class HeldClaim:
    place: Place
    life: int
    holder: str
    token: int
    occurrence: str
    request: object
    attempt: Attempt
    trace: str
    started_ms: int
    renewed_ms: int
    started: bool = False
    """Whether its handler has been called, which waits until the claim is known to be stored."""
    lost: bool = False
    """Whether it has stopped being the current attempt. It holds its place until it ends."""
    span: "AttemptSpan | None" = None

    def call(self, handler: Handler[object]) -> object:
        """Call it in a context that is this attempt's alone, since its span stays current there."""
        if self.span:
            self.span.activate()
        return handler(self.request, self.attempt)

    def current(self, life: int, agenda: Agenda[S, C, E]) -> Claimable[object] | None:
        """The work in a stream as it is now, provided that this is still the attempt at it.

        A token isn't enough, since it counts from 1 again for a later job under the same key, and
        in a stream that was erased and begun anew.
        """
        work = agenda.work(self.attempt.job, _ANY_TIME) if life == self.life else None
        if work is None:
            return None
        progress = work.progress()
        lease = progress.lease
        ours = lease is not None and lease.token == self.token and lease.holder == self.holder
        return work if ours and progress.occurrence == self.occurrence else None


class Claims:
    """All of a worker's claims, from their commit until the commit that says how they ended."""

    def __init__(self, lease_ms: int) -> None:
        self._renew_ms = max(lease_ms // _RENEWALS_A_LEASE, 1)
        self._by_place: dict[Place, list[HeldClaim]] = {}
        self.kinds = Counter[type]()
        self.endings: dict[HeldClaim, object] = {}
        """For each that has ended, its handler's result, or a `Failed` or a `Released`."""
        self.renewals: dict[HeldClaim, None] = {}
        self.alarm_ms: int | None = None
        """None of them times out, or needs renewing, before this."""
        self.to_start: list[HeldClaim] = []
        self.to_cancel: list[HeldClaim] = []

    def __iter__(self) -> Iterator[HeldClaim]:
        return (claim for claims in self._by_place.values() for claim in claims)

    def __contains__(self, place: Place) -> bool:
        return place in self._by_place

    def add(self, claim: HeldClaim) -> None:
        """Its handler starts once `check` has found it in the stream."""
        self._by_place.setdefault(claim.place, []).append(claim)
        self.kinds[type(claim.request)] += 1
        self._set_alarm(claim)

    def remove(self, claim: HeldClaim) -> None:
        (claims := self._by_place[claim.place]).remove(claim)
        if not claims:
            del self._by_place[claim.place]
        self.kinds[type(claim.request)] -= 1
        self.endings.pop(claim, None)
        self.renewals.pop(claim, None)

    def check(self, place: Place, life: int, agenda: Agenda[S, C, E] | None) -> None:
        """Starts the claims that a stream has, and cancels those that it hasn't."""
        for claim in self._by_place.get(place, ()):
            if claim.lost or claim in self.endings:
                continue
            if agenda is None or claim.current(life, agenda) is None:
                claim.lost = True
                if claim.started:
                    self.to_cancel.append(claim)
                else:
                    self.endings[claim] = Released("interrupted")
            elif not claim.started:
                claim.started = True
                self.to_start.append(claim)

    def end(self, claim: HeldClaim, ending: object, at_ms: int) -> None:
        """A handler ended at that time. If its attempt had ended already, that stands."""
        if claim not in self.endings and claim in self._by_place.get(claim.place, ()):
            is_late = at_ms > claim.attempt.deadline_ms
            self.endings[claim] = _timed_out(claim) if is_late else ending

    def interrupt(self) -> None:
        """Cancels every handler, and releases its claim at no cost in attempts."""
        for claim in self:
            if claim not in self.endings:
                self.endings[claim] = Released("interrupted", in_doubt=claim.started)
                self.to_cancel.append(claim)

    def release_unconfirmed(self) -> None:
        """Starts none that may not have been stored, since a rival's could look just the same."""
        for claim in self:
            if not claim.started:
                self.endings.setdefault(claim, Released("interrupted"))

    def renewed(self, claim: HeldClaim, at_ms: int) -> None:
        del self.renewals[claim]
        claim.renewed_ms = at_ms
        self._set_alarm(claim)

    def tick(self, at_ms: int) -> None:
        """Finds those that have timed out, and those whose leases need renewing."""
        if self.alarm_ms is None or at_ms < self.alarm_ms:
            return
        self.alarm_ms = None
        for claim in self:
            if claim in self.endings:
                continue
            if at_ms >= claim.attempt.deadline_ms:
                self.endings[claim] = _timed_out(claim)
                self.to_cancel.append(claim)
            elif at_ms >= claim.renewed_ms + self._renew_ms * 3 // 4:
                self.renewals[claim] = None  # A little early, so that many share a round.
                self.alarm_ms = min(self.alarm_ms or MAX_INT, claim.attempt.deadline_ms)
            else:
                self._set_alarm(claim)

    def _set_alarm(self, claim: HeldClaim) -> None:
        at_ms = min(claim.attempt.deadline_ms, claim.renewed_ms + self._renew_ms)
        if self.alarm_ms is None or at_ms < self.alarm_ms:
            self.alarm_ms = at_ms


def _timed_out(claim: HeldClaim) -> Failed:
    seconds = (claim.attempt.deadline_ms - claim.started_ms) / 1000
    return Failed("timeout", f"timed out after {seconds:g} s", in_doubt=True)
