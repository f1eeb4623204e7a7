"""The streams whose time has come, but which a worker can't finish with yet.

The store's index goes on listing them. Remembering why each one waits lets the worker skip it
there without loading it, so a long queue for one handler delays no timer and no other handler.
"""

import heapq
from collections import OrderedDict
from collections.abc import Collection, Iterable, Iterator
from itertools import count, islice
from typing import NamedTuple

from statekeel.worker.claims import Place


class Parked(NamedTuple):
    """Why a stream is waiting."""

    stamp: int
    """The stream's stamp when it was read. If that changes, it must be read again."""
    alarm_ms: int | None
    """When it must be looked at again in any case."""
    kinds: Collection[type]
    """The kinds of request that it has ready for this worker."""
    unfinished: bool
    """Whether it has other work that is running, or waiting for a retry."""
    unhandled_ms: int | None = None
    """Since when it has been seen with a job that this worker has no handler for."""


class Backlog:
    def __init__(self) -> None:
        self._parked: dict[Place, Parked] = {}
        self._queues: dict[type, OrderedDict[Place, None]] = {}
        self._alarms: list[tuple[int, int, Place]] = []
        self._numbers = count()  # They break ties in the heap, as machines have no order.
        self._unfinished = 0

    def get(self, place: Place) -> Parked | None:
        return self._parked.get(place)

    @property
    def is_idle(self) -> bool:
        """Whether no stream here has work that this worker should wait for."""
        return not self._queues and not self._unfinished

    @property
    def alarm_ms(self) -> int | None:
        return self._alarms[0][0] if self._alarms else None

    def kinds(self) -> list[type]:
        return list(self._queues)

    def park(self, place: Place, parked: Parked) -> None:
        """A stream that is in a queue already keeps its turn."""
        before = self._parked.get(place)
        for kind in parked.kinds:
            if kind not in self._queues:
                self._queues[kind] = OrderedDict()
            self._queues[kind][place] = None
        if before:
            self._leave(place, before, [kind for kind in before.kinds if kind not in parked.kinds])
        self._parked[place] = parked
        self._unfinished += parked.unfinished
        if parked.alarm_ms is not None and not (before and before.alarm_ms == parked.alarm_ms):
            heapq.heappush(self._alarms, (parked.alarm_ms, next(self._numbers), place))
            if len(self._alarms) > 2 * len(self._parked) + 1_000:
                self._alarms = sorted({a[::2]: a for a in self._alarms if self._is_set(a)}.values())

    def remove(self, place: Place) -> None:
        if parked := self._parked.pop(place, None):
            self._leave(place, parked, parked.kinds)

    def ringing(self, at_ms: int) -> Iterator[Place]:
        """The streams whose alarms have come. Each alarm is given once."""
        while self._alarms and self._alarms[0][0] <= at_ms:
            if self._is_set(alarm := heapq.heappop(self._alarms)):
                place = alarm[2]
                self._parked[place] = self._parked[place]._replace(alarm_ms=None)
                yield place

    def first(self, kinds: Iterable[type], limit: int) -> list[Place]:
        """Up to `limit` streams from the front of those kinds' queues, each kind in its turn."""
        queues = [iter(self._queues[kind]) for kind in kinds]
        if len(queues) == 1:
            return list(islice(queues[0], limit))
        chosen: dict[Place, None] = {}
        while queues and len(chosen) < limit:
            queue = queues.pop(0)
            if place := next(queue, None):
                chosen[place] = None
                queues.append(queue)
        return list(chosen)

    def served(self, kind: type) -> None:
        """Sends a kind to the back, so that the others come first when there is little room."""
        if kind in self._queues:
            self._queues[kind] = self._queues.pop(kind)

    def _leave(self, place: Place, parked: Parked, kinds: Iterable[type]) -> None:
        self._unfinished -= parked.unfinished
        for kind in kinds:
            del self._queues[kind][place]
            if not self._queues[kind]:
                del self._queues[kind]

    def _is_set(self, alarm: tuple[int, int, Place]) -> bool:
        parked = self._parked.get(alarm[2])
        return parked is not None and parked.alarm_ms == alarm[0]
