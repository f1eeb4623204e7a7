"""Reading streams for the scheduler, and keeping their entries in the index true."""

from collections.abc import Sequence
from typing import Final

from statekeel.core.agenda import AnyAgenda
from statekeel.core.machine import AnyMachine
from statekeel.core.values import MAX_INT
from statekeel.host.executor import Executor
from statekeel.host.jobs import is_newer, set_aside, wake_tag
from statekeel.host.redaction import describe, storable
from statekeel.store.errors import WrongStore
from statekeel.store.records import Head, Wake
from statekeel.worker.claims import Place
from statekeel.worker.scheduler import Scheduler
from statekeel.worker.settings import Problem

_OTHER_CODE_MS: Final = 60_000
"""How long workers of another version get to do work that only their code knows to be due."""
_LOCKED_MS: Final = 1_000


class StreamReader:
    def __init__(self, executor: Executor, scheduler: Scheduler) -> None:
        self._executor, self._store, self._scheduler = executor, executor.store, scheduler

    def refresh(self, places: Sequence[Place], at_ms: int, *, only_news: bool = False) -> int:
        """Reads these streams as they are now, and returns how many it told the scheduler of."""
        names: dict[AnyMachine, list[str]] = {}
        for machine, stream in places:
            names.setdefault(machine, []).append(stream)
        count = 0
        for machine, streams in names.items():
            heads = self._store.heads_of(machine.name, streams)
            for stream in streams:
                if stream not in heads:
                    self._scheduler.lose((machine, stream))
            is_news = self._scheduler.is_news
            news = [
                head
                for head in heads.values()
                if not only_news or is_news((machine, head.stream), head.stamp)
            ]
            self.read(machine, news, at_ms)
            count += len(news)
        return count

    def read(self, machine: AnyMachine, heads: Sequence[Head], at_ms: int) -> None:
        """Tells the scheduler of the streams with these heads."""
        loader, changed = self._executor.loader(machine), list[Head]()
        for head, view in zip(heads, loader.each_at(heads), strict=True):
            place, wake = (machine, head.stream), None
            if isinstance(view, Exception):
                self._scheduler.lose(place)
                wake = self._fault(place, head, None, view, at_ms)
            else:
                agenda = loader.agenda(view)
                is_due = self._scheduler.saw(place, view.life, view.stamp, agenda, at_ms)
                if not view.is_at(head):
                    continue  # It has had a commit since, which brought a waking time of its own.
                if agenda.fault or _is_set_aside(machine, head, at_ms):
                    wake = self._fault(place, head, None, agenda.fault, at_ms)
                else:
                    wake = self._correct(place, head, agenda, is_due, at_ms)
            if wake:
                changed.append(head._replace(wake=wake))
        self._reschedule(machine, changed, at_ms)

    def set_aside(
        self, place: Place, stamp: int | None, key: str | None, error: Exception, at_ms: int
    ) -> None:
        """A round couldn't take a stream further. `stamp` is None if it couldn't be read."""
        machine, stream = place
        if stamp is None:
            self._scheduler.lose(place)
        self._scheduler.forget(place)
        head = self._store.heads_of(machine.name, [stream]).get(stream)
        if head and stamp in (None, head.stamp):
            wake = self._fault(place, head, key, error, at_ms)
            self._reschedule(machine, [head._replace(wake=wake)] if wake else [], at_ms)

    def _fault(
        self, place: Place, head: Head, key: str | None, error: Exception | None, at_ms: int
    ) -> Wake | None:
        scheduler, machine = self._scheduler, place[0]
        scheduler.forget(place)
        if error is None or _is_set_aside(machine, head, at_ms):
            return None
        reason = storable(describe(error))
        if isinstance(error, WrongStore) or is_newer(head.wake.tag, machine):
            scheduler.leave(place, head.stamp, at_ms + 10 * _OTHER_CODE_MS)
            scheduler.problems.append(Problem.at(place, "newer_code", key, reason, error))
            return None
        scheduler.problems.append(Problem.at(place, "set_aside", key, reason, error))
        return set_aside(machine, head.wake, reason, at_ms, head.stream)

    def _correct(
        self, place: Place, head: Head, agenda: AnyAgenda, is_due: bool, at_ms: int
    ) -> Wake | None:
        """What the index should say of a stream instead, if anything."""
        stored, wanted = head.wake, self._executor.loader(place[0]).wake(agenda)
        stored_ms = MAX_INT if stored.at_ms is None else stored.at_ms
        wanted_ms = MAX_INT if wanted.at_ms is None else wanted.at_ms
        if is_newer(stored.tag, place[0]):
            self._scheduler.leave(place, head.stamp, min(wanted_ms, at_ms + _OTHER_CODE_MS))
            return None
        if is_due:
            # The commit that is coming will replace it. Until then its note counts the set-asides.
            return None if stored.tag == wanted.tag and stored_ms <= at_ms else wanted
        until_ms = max(stored_ms, head.at_ms) + _OTHER_CODE_MS
        if stored_ms < wanted_ms and at_ms < until_ms and not stored.note:
            # Workers of another version may know why it is earlier, and get time to act on that.
            wanted = Wake(stored_ms, stored.busy or wanted.busy, wanted.tag)
            if stored_ms <= at_ms:
                self._scheduler.leave(place, head.stamp, min(wanted_ms, until_ms))
        return None if wanted == stored else wanted

    def _reschedule(self, machine: AnyMachine, heads: Sequence[Head], at_ms: int) -> None:
        stored = self._store.reschedule(machine.name, heads) if heads else []
        for head, is_stored in zip(heads, stored, strict=True):
            if not is_stored:  # If it is only locked, the index goes on listing it.
                self._scheduler.leave((machine, head.stream), head.stamp, at_ms + _LOCKED_MS)


def _is_set_aside(machine: AnyMachine, head: Head, at_ms: int) -> bool:
    """Only the code that set it aside waits out the delay. Other code may have fixed the fault."""
    wake = head.wake
    return wake.note is not None and wake.tag == wake_tag(machine) and (wake.at_ms or 0) > at_ms
