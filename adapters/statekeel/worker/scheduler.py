"""What a worker knows, and what it does next. It has no thread, clock, store or handler.

It is told what happened: a stream was read, a handler ended, a round was committed. It answers
with what should happen: streams to read, a round to commit, handlers to start or cancel, and when
to ask again. So the same code runs under threads, under asyncio and in a simulation.
"""

from collections import Counter
from itertools import islice
from typing import Final
from zlib import crc32

from statekeel.core.agenda import AnyAgenda, Outlook
from statekeel.core.attempts import Moment
from statekeel.worker.backlog import Backlog, Parked
from statekeel.worker.claims import Claims, HeldClaim, Place
from statekeel.worker.rounds import Round
from statekeel.worker.settings import Problem, Settings

_ROUND_SIZE: Final = 256
_CONTENDED_ROUNDS: Final = 32
_CHOICES_A_PICK: Final = 16
_WATCH_MS: Final = 200
_UNHANDLED_MS: Final = 5_000
"""How long work that this worker can't do may wait for another, before that is a problem."""


class Scheduler:
    def __init__(self, settings: Settings) -> None:
        self._settings, self._backlog = settings, Backlog()
        self.claims = Claims(settings.lease_ms)
        self.problems: list[Problem] = []
        self.done = Counter[str]()
        self.is_stopping = False
        """Once set, results are still recorded, but nothing is begun."""
        self._urgent: dict[Place, None] = {}
        """The streams with something to do that needs no handler."""
        self._unreported: dict[Place, list[Problem]] = {}
        self._closed_until: dict[type, int] = {}
        self._full: set[type] = set()
        """The kinds of request that have as many attempts under way as their limits allow."""
        self._round_size, self._rounds, self._contended_until = _ROUND_SIZE, 0, 0

    # What the engine tells the scheduler.

    def saw(self, place: Place, life: int, stamp: int, agenda: AnyAgenda, at_ms: int) -> bool:
        """A stream was read, or committed to. Returns whether anything in it is due now."""
        self.claims.check(place, life, agenda)
        outlook = agenda.outlook(Moment(at_ms, ""))
        if not (outlook.next or outlook.ready):
            self.forget(place)
            return False
        if outlook.next:
            self._urgent[place] = None
        else:
            self._urgent.pop(place, None)
        self._park(place, stamp, outlook, at_ms)
        return True

    def lose(self, place: Place) -> None:
        """A stream is gone, or can't be read, so no result for it can be recorded."""
        self.claims.check(place, 0, None)
        self.forget(place)

    def forget(self, place: Place) -> None:
        """A stream needs nothing until the store's index lists it again."""
        self._urgent.pop(place, None)
        self._unreported.pop(place, None)
        self._backlog.remove(place)

    def leave(self, place: Place, stamp: int, alarm_ms: int) -> None:
        """Skip a stream that the index lists as due, until it changes or `alarm_ms` comes."""
        if self._backlog.get(place) is None:
            self._backlog.park(place, Parked(stamp, alarm_ms, (), False))

    def ended(self, claim: HeldClaim, ending: object, at_ms: int) -> None:
        self.claims.end(claim, ending, at_ms)
        self._full.discard(type(claim.request))

    def polled(self) -> None:
        """Some time has passed, or others have committed, so there may be room under a limit."""
        self._full.clear()

    def committed(self, round_: Round, at_ms: int) -> None:
        outcome, claims = round_.outcome, self.claims
        for claim in round_.renewals:
            claims.renewed(claim, at_ms)
        for claim in round_.endings:
            claims.remove(claim)
            self._full.discard(type(claim.request))
        for claim in outcome.claims:
            claims.add(claim)
            self._backlog.remove(claim.place)  # If it has more jobs, it goes to the back.
        if outcome.claims:
            self._backlog.served(type(outcome.claims[0].request))
        for place, editor in outcome.editors.items():
            life, stamp = editor.draft.identity()
            self.saw(place, life, stamp, editor.agenda, at_ms)
        for kind, until_ms in outcome.closed.items():
            if until_ms > at_ms:
                self._closed_until[kind] = until_ms
            else:
                self._full.add(kind)
        self.problems += outcome.problems
        self.done += outcome.done
        self._rounds += 1
        self._round_size = min(self._round_size * 2, _ROUND_SIZE)
        if round_.tries > 1:
            self._contended_until = self._rounds + _CONTENDED_ROUNDS

    def may_have_committed(self, round_: Round) -> None:
        """A round's commit had an unknown outcome.

        Its claims are started only if the next read finds them stored. Its results are sent again.
        """
        for claim in round_.outcome.claims:
            self.claims.add(claim)

    def shrink(self) -> bool:
        """A round was too large to commit. Returns whether a smaller one can be tried."""
        could, self._round_size = self._round_size > 1, max(self._round_size // 2, 1)
        return could

    # What the engine asks the scheduler.

    def is_news(self, place: Place, stamp: int) -> bool:
        """Whether a stream that the index lists, with that stamp, must be read."""
        parked = self._backlog.get(place)
        return parked is None or parked.stamp != stamp

    def alarmed(self, at_ms: int) -> list[Place]:
        """The streams that must be read again, though they may not have changed."""
        return list(islice(self._backlog.ringing(at_ms), _ROUND_SIZE))

    def next_in_line(self, at_ms: int) -> list[Place]:
        """The streams whose jobs it would start next."""
        room = min(self._room(), self._round_size)
        if self.is_stopping or not room or not (kinds := self._open_kinds(at_ms)):
            return []
        if self._rounds >= self._contended_until:
            return self._backlog.first(kinds, room)
        # Other workers have the same streams in the same order, and would all claim the first.
        # So after a conflict, each picks a different sample from the front of the queue.
        salt = crc32(f"{self._settings.holder} {self._rounds}".encode())
        front = self._backlog.first(kinds, room * _CHOICES_A_PICK)
        return sorted(front, key=lambda place: (crc32(place[1].encode()) + salt) % 2**32)[:room]

    def plan(self, at_ms: int) -> Round | None:
        """The next round, if there is anything to put in one."""
        claims, size = self.claims, self._round_size
        endings = dict(islice(claims.endings.items(), size))
        renewals = [claim for claim in islice(claims.renewals, size) if claim not in claims.endings]
        streams = [claim.place for claim in endings if not claim.lost]
        streams = [] if self.is_stopping else [*streams, *islice(self._urgent, size)]
        waiting = self.next_in_line(at_ms)
        if not (endings or renewals or streams or waiting):
            return None
        running = claims.kinds - Counter([type(claim.request) for claim in endings])
        room = min(self._settings.concurrency - running.total(), size)
        return Round(self._settings, endings, renewals, streams, waiting, room, running)

    def wake_ms(self, at_ms: int) -> int | None:
        """When it next has something to do, unless it is told something first."""
        claims = self.claims
        if claims.endings or claims.renewals:
            return at_ms
        if self.is_stopping:
            return claims.alarm_ms
        if self._urgent or (self._room() and self._open_kinds(at_ms)):
            return at_ms
        reopening = (until_ms for until_ms in self._closed_until.values() if until_ms > at_ms)
        times = (claims.alarm_ms, self._backlog.alarm_ms, *reopening)
        return min((time for time in times if time is not None), default=None)

    @property
    def is_idle(self) -> bool:
        """Whether it knows of no work that is under way, or that it could ever begin."""
        if self._urgent or self.claims.endings or not self._backlog.is_idle:
            return False
        return all(claim.lost for claim in self.claims)

    @property
    def waits_for_room(self) -> bool:
        """Whether some kind of request is at its limit, and only a poll may find that it isn't."""
        return bool(self._full)

    def report_unhandled(self) -> None:
        """Waits no longer for another worker to take the jobs that this one can't do."""
        while self._unreported:
            self.problems += self._unreported.popitem()[1]

    def _room(self) -> int:
        return self._settings.concurrency - self.claims.kinds.total() + len(self.claims.endings)

    def _open_kinds(self, at_ms: int) -> list[type]:
        kinds = (kind for kind in self._backlog.kinds() if kind not in self._full)
        return [kind for kind in kinds if self._closed_until.get(kind, at_ms) <= at_ms]

    def _park(self, place: Place, stamp: int, outlook: Outlook[object], at_ms: int) -> None:
        handled = self._settings.kinds
        kinds = {kind: None for _, kind in outlook.ready if kind in handled}
        if self._closed_until and self.is_news(place, stamp):
            for kind in kinds:  # An operator's retry may have ended the hold.
                self._closed_until.pop(kind, None)
        parked = Parked(stamp, outlook.later_ms, kinds, outlook.unfinished)
        if others := [(work.key, kind) for work, kind in outlook.ready if kind not in handled]:
            parked = self._leave_for_others(place, parked, others, at_ms)
        else:
            self._unreported.pop(place, None)
        self._backlog.park(place, parked)

    def _leave_for_others(
        self, place: Place, parked: Parked, jobs: list[tuple[str, type]], at_ms: int
    ) -> Parked:
        """Jobs with no handler here are looked at again, ever more rarely, to see who took them."""
        before = self._backlog.get(place)
        if before and before.stamp == parked.stamp and before.unhandled_ms is not None:
            since_ms = before.unhandled_ms
        else:
            since_ms = at_ms
            self._unreported[place] = [
                Problem.at(place, "no_handler", key, f"no handler takes {kind.__name__}")
                for key, kind in jobs
            ]
        if at_ms - since_ms >= _UNHANDLED_MS:
            self.problems += self._unreported.pop(place, ())
        wait_ms = _WATCH_MS if parked.unfinished else max(at_ms - since_ms, _UNHANDLED_MS)
        alarm_ms = min(at_ms + wait_ms, parked.alarm_ms or at_ms + wait_ms)
        return parked._replace(alarm_ms=alarm_ms, unhandled_ms=since_ms)
