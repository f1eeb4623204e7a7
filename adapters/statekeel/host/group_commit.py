"""Group commit: one sync to disk for many callers.

Callers stand in a line, and the first writes for all who are in it. There is no timer and no
thread, so a lone caller loses nothing.
"""

from collections.abc import Sequence
from copy import copy
from typing import TypeAlias

from statekeel.store.errors import Busy, Conflict, InvalidValue, StoreError, UnknownOutcome
from statekeel.store.interface import Append, Store
from statekeel.store.line import Ticket, TicketQueue
from statekeel.store.records import Key


class _Request(Ticket):
    is_sent = False
    error: StoreError | None = None

    def __init__(self, batch: Sequence[Append]) -> None:
        self.batch = batch


_Group: TypeAlias = Sequence[_Request]


class GroupCommit:
    def __init__(self, store: Store) -> None:
        self._store, self._line = store, TicketQueue[_Request](1)

    def append(self, batch: Sequence[Append]) -> None:
        """As `Store.append`. Another caller's conflict is never this one's."""
        request = _Request(batch)
        # The wait needs no time limit of its own, since the writer's covers the whole line.
        self._line.take_turn(request, self._lead)
        if request.error:
            raise request.error

    def _lead(self, own: _Request) -> None:
        if own.is_served:
            return
        group = self._line.tickets.copy()
        if len(group) == 1:
            try:
                self._store.append(own.batch)
            except Busy as error:
                self._give_up(error)
            return
        try:
            self._write(group)
            self._line.dismiss_served()
        except BaseException:
            doubted = [request for request in group if request.is_sent]
            _finish(doubted, UnknownOutcome("the commit was interrupted"))
            self._line.dismiss_served()
            raise

    def _give_up(self, error: Busy) -> None:
        """Fail the whole line, or those who came meanwhile would wait as long again."""
        _finish(self._line.tickets.copy(), error)

    def _write(self, group: _Group) -> None:
        while left := [request for request in group if not request.is_served]:
            merged, sent = _merge(left)
            try:
                self._store.append(merged)
            except Conflict as conflict:
                at_fault = [r for r in sent if not conflict.streams.isdisjoint(_keys(r.batch))]
                _finish(at_fault or sent, conflict)
            except Busy as error:
                self._give_up(error)
            except StoreError as error:
                # Batches that each fit the store's limit may be too large together.
                if isinstance(error, InvalidValue) and len(sent) > 1:
                    self._write(sent[: len(sent) // 2])
                else:
                    _finish(sent, error)
            else:
                _finish(sent, None)
            for request in sent:
                request.is_sent = False


def _merge(group: _Group) -> tuple[Sequence[Append], _Group]:
    """One batch of as many requests as can share it, and those requests."""
    merged, sent = dict[Key, Append](), []
    for request in group:
        appends = dict(zip(_keys(request.batch), request.batch, strict=True))
        shared = merged.keys() & appends.keys()
        if all(merged[key] == appends[key] and not merged[key].writes for key in shared):
            merged |= appends
            request.is_sent = True
            sent.append(request)
    return list(merged.values()), sent


def _keys(batch: Sequence[Append]) -> list[Key]:
    return [(append.machine, append.stream) for append in batch]


def _finish(group: _Group, error: StoreError | None) -> None:
    for number, request in enumerate(group):
        if not request.is_served:
            request.error = copy(error) if number else error  # Each thread adds its own traceback.
            request.is_served = True
