"""A line of threads that take turns in the order that they came."""

from collections.abc import Callable
from queue import SimpleQueue
from typing import Generic, TypeVar

T = TypeVar("T")


class Ticket:
    """One thread's place in a line. A subclass may carry something for those ahead of it."""

    is_served = False
    """Whether another thread has done its work for it."""
    calls: SimpleQueue[None] | None = None
    """Made only if it has to wait."""


V = TypeVar("V", bound=Ticket)


class TicketQueue(Generic[V]):
    """The first `width` threads have their turn. An interrupt never costs the line a turn.

    It needs no lock, since each operation on a list is atomic.
    """

    def __init__(self, width: int) -> None:
        self._width = width
        self.tickets: list[V] = []

    def take_turn(self, ticket: V, work: Callable[[V], T], seconds: float | None = None) -> T:
        """Call `work` once the ticket has its turn or is served. Raises `queue.Empty` if late."""
        try:
            try:
                self.tickets.append(ticket)
                if len(self.tickets) > self._width:
                    self._wait(ticket, seconds)
                return work(ticket)
            finally:
                self._leave(ticket)
        except BaseException:
            self._leave(ticket)  # Again, in case the interrupt came while it was leaving.
            raise

    def dismiss_served(self) -> None:
        """Let go those behind the first that are served. It is safe to repeat."""
        for ticket in self.tickets[1:]:
            if ticket.is_served:
                if ticket.calls:
                    ticket.calls.put(None)
                self._remove(ticket)

    def _wait(self, ticket: V, seconds: float | None) -> None:
        ticket.calls = SimpleQueue()
        # Only now can it be called, so it may have missed its call.
        if not (ticket in self.tickets[: self._width] or ticket.is_served):
            ticket.calls.get(timeout=seconds)

    def _leave(self, ticket: V) -> None:
        self._remove(ticket)
        for each in self.tickets[: self._width]:
            if each.calls:
                each.calls.put(None)  # To call one that has its turn already does no harm.

    def _remove(self, ticket: V) -> None:
        try:  # noqa: SIM105 (`suppress` is three more calls for every commit)
            self.tickets.remove(ticket)
        except ValueError:
            pass
