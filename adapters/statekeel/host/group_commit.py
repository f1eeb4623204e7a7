"""Group commit: one sync to disk for many callers.

Callers stand in a line, and the first writes for all who are in it. There is no timer and no
thread, so a lone caller loses nothing.
"""

from collections.abc import Sequence
from copy import copy
from typing import TypeAlias

from attrs import define

from statekeel.store.errors import Busy, Conflict, InvalidValue, StoreError, UnknownOutcome
from statekeel.store.interface import Append, Store
from statekeel.store.line import Line, Ticket
from statekeel.store.records import Key


@define(eq=False)
class _Request:
    batch: Sequence[Append]
    is_sent: bool = False
    is_done: bool = False
    error: StoreError | None = None


_Group: TypeAlias = Sequence[_Request]


class GroupCommit:
    def __init__(self, store: Store) -> None:
        self._store, self._line = store, Line[_Request](1)

    def append(self, batch: Sequence[Append]) -> None:
        """As `Store.append`. Another caller's conflict is never this one's."""
        request = _Request(batch)
        # The wait needs no time limit of its own, since the writer's covers the whole line.
        self._line.take_turn(Ticket(request), None, lambda _: self._lead(request))
        if request.error:
            raise request.error

    def _lead(self, own: _Request) -> None:
        if own.is_done:
            return
        tickets = self._line.tickets()
        try:
            self._write([ticket.value for ticket in tickets])
            self._dismiss()
        except BaseException:
            doubted = [t.value for t in tickets if t.value.is_sent and not t.value.is_done]
            _finish(doubted, UnknownOutcome("the commit was interrupted"))
            self._dismiss()
            raise

    def _dismiss(self) -> None:
        """Let go the callers that have their answer. The leader leaves the line by itself."""
        if others := self._line.tickets()[1:]:
            self._line.serve([ticket for ticket in others if ticket.value.is_done])

    def _write(self, group: _Group) -> None:
        while left := [request for request in group if not request.is_done]:
            merged, sent = _merge(left)
            try:
                self._store.append(merged)
            except Conflict as conflict:
                at_fault = [r for r in sent if not conflict.streams.isdisjoint(_keys(r.batch))]
                _finish(at_fault or sent, conflict)
            except Busy as error:
                # Those who came meanwhile would wait as long again, when their turn came.
                _finish([t.value for t in self._line.tickets() if not t.value.is_done], error)
            except StoreError as error:
                if (
                    isinstance(error, InvalidValue) and len(sent) > 1
                ):  # Together they are too large.
                    self._write(sent[: len(sent) // 2])
                else:
                    _finish(sent, error)
            else:
                _finish(sent, None)
            for request in sent:
                request.is_sent = False


def _merge(group: _Group) -> tuple[Sequence[Append], _Group]:
    """One batch of as many requests as can share it, and those requests."""
    if len(group) == 1:
        group[0].is_sent = True
        return group[0].batch, group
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
        request.error = copy(error) if number else error  # Each thread adds its own traceback.
        request.is_done = True
