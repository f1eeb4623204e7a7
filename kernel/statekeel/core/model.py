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
    """

    commands: Callable[[S], Iterable[C]]
    bounds: Sequence[Bound[S]] = ()
    answers: Callable[..., Iterable[C]] | None = field(default=None, kw_only=True)

    def at_bound(self, state: S) -> bool:
        """Whether a search stops here by choice, which doesn't make the state a dead end."""
        return any(bound.measure(state) >= bound.limit for bound in self.bounds)
