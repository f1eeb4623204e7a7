"""One sync to disk for many callers.

A caller that finds nobody writing writes for everyone who is waiting. There is no timer and no
thread, so a lone caller loses nothing.
"""

from collections.abc import Sequence
from threading import Condition, Lock

from attrs import define

from statekeel.store.errors import Conflict, InvalidValue, StoreError, UnknownOutcome
from statekeel.store.interface import Append, Store


@define(eq=False)
class _Ticket:
    batch: Sequence[Append]
    result: list[int] | StoreError | None = None


class SharedCommits:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = Lock()
        self._turn = Condition(self._lock)
        self._waiting: list[_Ticket] = []
        self._writer: _Ticket | None = None

    def append(self, batch: Sequence[Append]) -> list[int]:
        """As `Store.append`. Another caller's conflict is never this one's."""
        ticket, group = _Ticket(batch), []
        try:
            with self._lock:
                self._waiting.append(ticket)
                while self._writer and ticket.result is None:
                    self._turn.wait()
                if ticket.result is None:
                    self._writer, group, self._waiting = ticket, self._waiting, []
            self._write(group)
        finally:
            with self._lock:
                if self._writer is ticket:
                    # Left without a result only if this caller was interrupted.
                    for each in group:
                        if each.result is None:
                            each.result = UnknownOutcome("the commit was interrupted")
                    self._writer = None
                    if self._waiting or len(group) > 1:
                        self._turn.notify_all()
                elif ticket.result is None and ticket in self._waiting:
                    self._waiting.remove(ticket)
        if isinstance(ticket.result, StoreError):
            raise ticket.result
        assert ticket.result is not None
        return ticket.result

    def _write(self, group: Sequence[_Ticket]) -> None:
        if not group:
            return
        try:
            if len(group) == 1:
                group[0].result = self._store.append(group[0].batch)
                return
            lives = self._store.append([append for ticket in group for append in ticket.batch])
        except StoreError as error:
            if len(group) > 1 and isinstance(error, Conflict | InvalidValue):
                # Nothing was written. Halving finds whose fault it was, and lets the rest through.
                self._write(group[: len(group) // 2])
                self._write(group[len(group) // 2 :])
                return
            for ticket in group:
                ticket.result = error if len(group) == 1 else type(error)(*error.args)
        else:
            rest = iter(lives)
            for ticket in group:
                ticket.result = [next(rest) for _ in ticket.batch]
