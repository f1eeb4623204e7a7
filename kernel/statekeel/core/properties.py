"""What must always hold, must sometimes happen, and must eventually be reached.

Each decorator turns a function into a property that has the function's name and a one-sentence
statement. Functions that look at a step take `(before, command, after)`: the earlier state, the
command, and the `Accepted` outcome. Rejections change nothing, so no property sees them.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeAlias, TypeVar

from attrs import frozen

from statekeel.core.errors import DefinitionError
from statekeel.core.outcome import Accepted

S = TypeVar("S")
C = TypeVar("C")
E = TypeVar("E")
M = TypeVar("M", bound=Hashable)


@frozen
class StateInvariant(Generic[S]):
    name: str
    statement: str
    holds: Callable[[S], bool]
    costly: bool


@frozen
class StepInvariant(Generic[S]):
    name: str
    statement: str
    holds: Callable[..., bool]
    costly: bool
    on: type


@frozen
class HistoryInvariant(Generic[S]):
    name: str
    statement: str
    remember: Callable[..., tuple[bool, Hashable]]
    start: Hashable


Invariant: TypeAlias = StateInvariant[S] | StepInvariant[S] | HistoryInvariant[S]


@frozen
class Witness(Generic[S]):
    name: str
    statement: str
    happens: Callable[..., bool]


@frozen
class Goal(Generic[S]):
    name: str
    statement: str
    reached: Callable[[S], bool]
    by: tuple[type, ...]
    unless: Callable[..., bool] | None

    def is_progress(self, state: S, command: object) -> bool:
        return isinstance(command, self.by) and not (self.unless and self.unless(state, command))


def invariant(
    statement: str, *, costly: bool = False
) -> Callable[[Callable[[S], bool]], StateInvariant[S]]:
    """True of every state. `step` checks it, unless it is `costly`: then only a `Trial` does."""
    return lambda holds: StateInvariant(holds.__name__, statement, holds, costly)


def step_invariant(
    statement: str, *, on: type = object, costly: bool = False
) -> Callable[[Callable[[S, C, Accepted[S, E]], bool]], StepInvariant[S]]:
    """True of every accepted step, or of those whose command is an `on`."""
    return lambda holds: StepInvariant(holds.__name__, statement, holds, costly, on)


def history_invariant(
    statement: str, *, start: Hashable
) -> Callable[[Callable[[M, S, C, Accepted[S, E]], tuple[bool, M]]], HistoryInvariant[S]]:
    """True of every history, as told by a memory of its own. Only a `Trial` checks it.

    The function takes its memory (at first, `start`) and a step, and returns whether the step was
    allowed and what to remember. It needn't trust the state, which is where a fault would lie.
    """
    if not isinstance(start, Hashable):
        raise DefinitionError(f"a memory must be hashable, which a {type(start).__name__} is not")
    return lambda remember: HistoryInvariant(remember.__name__, statement, remember, start)


def witness(statement: str) -> Callable[[Callable[[S, C, Accepted[S, E]], bool]], Witness[S]]:
    """A step that must be possible, so that a check which reaches nothing can't pass."""
    return lambda happens: Witness(happens.__name__, statement, happens)


def goal(
    statement: str, *, by: Iterable[type], unless: Callable[..., bool] | None = None
) -> Callable[[Callable[[S], bool]], Goal[S]]:
    """From every state, every path made only of the commands in `by` reaches the target.

    `unless(state, command)` leaves out those of them that are no progress.
    """
    return lambda reached: Goal(reached.__name__, statement, reached, tuple(by), unless)
