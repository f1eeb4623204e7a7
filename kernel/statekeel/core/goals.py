"""What must eventually be reached, and what may be assumed on the way."""

from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

from attrs import frozen

S = TypeVar("S")


class WorkerMove:
    """Anything that a worker does with what is due, such as firing a timer or giving up a job.

    Name this class among a goal's commands, or an assumption's, to count all such moves.
    """

    __slots__ = ()


@frozen
class Fairness:
    """An assumption that some commands aren't put off for ever."""

    commands: tuple[type, ...]
    strong: bool
    unless: Callable[..., bool] | None
    each: Callable[..., Hashable] | None

    def covers(self, state: object, command: object) -> bool:
        return _is_among(self.commands, self.unless, state, command)


@frozen
class Goal(Generic[S]):
    """From each state that is `whenever`, every fair path of progress comes to a `reached` one.

    If `fair` is None, the one assumption is that progress goes on for as long as it can.
    """

    name: str
    statement: str
    reached: Callable[[S], bool]
    by: tuple[type, ...]
    unless: Callable[..., bool] | None
    whenever: Callable[..., bool] | None = None
    fair: tuple[Fairness, ...] | None = None

    @property
    def named(self) -> tuple[type, ...]:
        """The classes that it names as progress, or in an assumption."""
        return *self.by, *(kind for fairness in self.fair or () for kind in fairness.commands)

    def is_progress(self, state: S, command: object) -> bool:
        return _is_among(self.by, self.unless, state, command)


def goal(
    statement: str,
    *,
    by: Iterable[type],
    unless: Callable[..., bool] | None = None,
    whenever: Callable[..., bool] | None = None,
) -> Callable[[Callable[[S], bool]], Goal[S]]:
    """From every state, every path made only of the commands in `by` reaches the target.

    `unless(state, command)` leaves out those of them that are no progress. With `whenever`, only
    the paths from a state of which it is true count.
    """
    return lambda reached: Goal(reached.__name__, statement, reached, tuple(by), unless, whenever)


def eventually(
    statement: str, *, fair: Iterable[Fairness], whenever: Callable[..., bool] | None = None
) -> Callable[[Callable[[S], bool]], Goal[S]]:
    """Whenever `whenever` is true (by default, always), the target is reached then or later.

    This is TLA+'s "leads to". Any command may come at any time, or none for ever, as far as the
    assumptions in `fair` allow. List it among the machine's goals.
    """
    return lambda reached: Goal(
        reached.__name__, statement, reached, (object,), None, whenever, tuple(fair)
    )


def weakly_fair(
    *commands: type,
    unless: Callable[..., bool] | None = None,
    each: Callable[..., Hashable] | None = None,
) -> Fairness:
    """If one of `commands` can change the state from some point on, then one eventually does.

    `unless(state, command)` leaves some out. `each(command)` splits them into groups, such as one
    for each worker, and then every group is treated fairly.
    """
    return Fairness(commands, False, unless, each)


def strongly_fair(
    *commands: type,
    unless: Callable[..., bool] | None = None,
    each: Callable[..., Hashable] | None = None,
) -> Fairness:
    """As `weakly_fair`, but it is enough that one of `commands` is possible again and again."""
    return Fairness(commands, True, unless, each)


def _is_among(
    kinds: tuple[type, ...], unless: Callable[..., bool] | None, state: object, command: object
) -> bool:
    return isinstance(command, kinds) and not (unless and unless(state, command))
