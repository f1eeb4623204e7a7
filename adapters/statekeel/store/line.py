"""A line of threads that take turns in the order that they came."""

from collections.abc import Callable
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

from statekeel.store.interrupts import Mutex

T = TypeVar("T")
V = TypeVar("V")


class Ticket(Generic[V]):
    """One thread's place in a line, with a value for the threads ahead of it to see."""

    def __init__(self, value: V) -> None:
        self.value = value
        self.calls = SimpleQueue[None]()


class Line(Generic[V]):
    """The first `width` threads have their turn. An interrupt never costs the line a turn."""

    def __init__(self, width: int) -> None:
        self._width, self._mutex = width, Mutex()
        self._tickets: list[Ticket[V]] = []

    def take_turn(self, ticket: Ticket[V], seconds: float | None, work: Callable[[bool], T]) -> T:
        """Wait for a turn, or until `serve`d, and call `work`, which is told if time ran out."""
        try:
            late = False
            if not self._mutex.run(self._join, ticket):
                try:
                    ticket.calls.get(timeout=seconds)
                except Empty:
                    late = True
            result = work(late)
            self._mutex.run(self._remove, [ticket])
        except BaseException:
            self._mutex.run(self._remove, [ticket])
            raise
        return result

    def tickets(self) -> list[Ticket[V]]:
        """Those in the line now, first to last."""
        return self._tickets.copy()

    def serve(self, tickets: list[Ticket[V]]) -> None:
        """Let these threads go without a turn of their own. It is safe to repeat."""
        for ticket in tickets:
            ticket.calls.put(None)
        self._mutex.run(self._remove, tickets)

    def _join(self, ticket: Ticket[V]) -> bool:
        self._tickets.append(ticket)
        return len(self._tickets) <= self._width

    def _remove(self, tickets: list[Ticket[V]]) -> None:
        for ticket in tickets:
            if ticket in self._tickets:
                self._tickets.remove(ticket)
        for ticket in self._tickets[: self._width]:
            ticket.calls.put(None)  # To call one that has its turn already does no harm.
