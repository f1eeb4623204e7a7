"""What a checker needs in order to try a machine."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

from attrs import field, frozen

S = TypeVar("S")
C = TypeVar("C")


@frozen
class Bound(Generic[S]):
    """A search goes no further from a state whose `measure` has reached `limit`."""

    name: str
    limit: int
    measure: Callable[[S], int]


@frozen
class Model(Generic[S, C]):
    """The commands worth trying in a state: small domains, stale and illegal ones included.

    For a machine with jobs, `answers` gives the results worth trying for a job's request.
    `canonical(state)` gives a value that is the same for states which behave alike, such as those
    that differ only in a token, a time or the order of their members. A search visits one of them.
    `queries(state)` gives calls, each a `partial`, whose answers a port should give too.
    `retired` has the classes of command that are kept only for stored history, and so needn't ever
    be accepted. `recurring` has the classes of command that a worker is meant to execute for ever,
    such as a timer's or a poll's. With `worker=False` the checkers add no moves for what is due,
    since `commands` has them.
    """

    commands: Callable[[S], Iterable[C]]
    bounds: Sequence[Bound[S]] = ()
    answers: Callable[..., Iterable[C]] | None = field(default=None, kw_only=True)
    canonical: Callable[[S], object] | None = field(default=None, kw_only=True)
    queries: Callable[[S], Iterable[Callable[[], object]]] | None = field(
        default=None, kw_only=True
    )
    retired: Sequence[type] = field(default=(), kw_only=True)
    recurring: Sequence[type] = field(default=(), kw_only=True)
    worker: bool = field(default=True, kw_only=True)

    def at_bound(self, state: S) -> bool:
        """Whether a search stops here by choice, which doesn't make the state a dead end."""
        return any(bound.measure(state) >= bound.limit for bound in self.bounds)
